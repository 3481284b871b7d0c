/* Makes a trace of the records of an OTF2 archive. */
#pragma once

#include "replay/readers/otf2/otf2_child.h"

typedef struct Otf2Run Otf2Run;

/* How far the records got. */
typedef struct {
    gboolean defined, located, ended;
    uint64_t location; /* the last one begun, if `located` */
} Otf2Progress;

Otf2Run *otf2_run_new(Trace *trace);
void otf2_run_free(Otf2Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Otf2Run, otf2_run_free)

/* `data` is an Otf2Run. Any words are safe. FALSE once no more records are of use. */
gboolean otf2_run_take(const Otf2Record *record, void *data);

Otf2Progress otf2_run_progress(const Otf2Run *run);

/* Fills the trace, or fails it. */
void otf2_run_finish(Otf2Run *run);
