#include "tests/bench/generate.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name, *size, *summary;
    uint64_t most;
    void (*write)(FILE *out, uint64_t size);
} kinds[] = {
    {"sweep", "SIDE", "event log: an out-of-core sweep over SIDE x SIDE tiles", 4000, write_sweep},
    {"ranks", "RANKS", "event log: a block-cyclic Cholesky", 1024, write_ranks},
    {"messages", "RANKS", "event log: Fox's matrix product, with no tiles", 4096, write_messages},
    {"broadcast", "RANKS", "event log: 100 tiles that every rank loads", 4096, write_broadcast},
    {"fxt", "SIDE", "FxT: a Cholesky of SIDE x SIDE tiles on 4 GPUs", 400, write_fxt},
    {"paje", "SIDE", "Paje: the same run", 400, write_paje},
};
#define KINDS (sizeof kinds / sizeof *kinds)

int main(int argc, char **argv)
{
    for (size_t i = 0; i < KINDS && argc == 4; i++) {
        uint64_t size = strtoull(argv[2], NULL, 10);
        if (strcmp(argv[1], kinds[i].name) != 0 || size == 0 || size > kinds[i].most)
            continue;
        FILE *out = fopen(argv[3], "w+b");
        if (out)
            kinds[i].write(out, size);
        if (out && !ferror(out) && fclose(out) == 0)
            return 0;
        perror(argv[3]);
        return 1;
    }
    for (size_t i = 0; i < KINDS; i++)
        fprintf(stderr, "generate %-9s %-5s FILE   %s\n", kinds[i].name, kinds[i].size,
                kinds[i].summary);
    return 2;
}
