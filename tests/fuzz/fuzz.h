/* What the fuzz targets share. A target is a file fuzz_NAME.c that defines the function below.
 * `scripts/fuzz NAME` fuzzes it, and the ordinary build replays corpus/NAME/ through it. */
#pragma once

#include "replay/build/build.h"

/* Parts one input into several files. */
#define FUZZ_SEPARATOR "\n--next--\n"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Writes the input's parts to the files `names`, a list that ends in NULL, and returns their
 * folder. The last name takes all that is left; names with no part left get no file. A name may
 * hold folders. The files last until the next call. */
const char *fuzz_write(const uint8_t *data, size_t size, const char *const *names);

/* Reads a file or folder as the commands do. Aborts on a failure that gives no message. */
void fuzz_read(const char *path);

/* Summarises the run and moves a cursor through it. Aborts where their figures disagree. */
void fuzz_replay(const Run *run);

/* A reader's whole target: `return FUZZ_FILES(data, size, "paje.trace", "data.rec");` */
#define FUZZ_FILES(data, size, ...)                                                                \
    (fuzz_read(fuzz_write(data, size, (const char *const[]){__VA_ARGS__, NULL})), 0)
