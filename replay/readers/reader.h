/* A format is one Reader, and one row of the table in reader.c. */
#pragma once

#include "replay/readers/input.h"
#include "replay/readers/trace.h"

typedef struct {
    Input *input;
    GPtrArray *sources;   /* those that the reader's probe took: at least one */
    GPtrArray *others;    /* the rest of what the user named, or of the run's folder */
    gboolean want_states; /* fill in the trace's `states` too */
} Reading;

typedef struct {
    const char *name;
    gboolean has_states;

    /* Judges by the source's head. */
    gboolean (*probe)(const Source *source);

    /* An error set here names its file. One left in the trace (trace_fail) gets the run's name. */
    gboolean (*read)(const Reading *reading, Trace *trace, GError **error);
} Reader;

/* Reads one run from `paths`, with the best reader for what is there. */
Trace *trace_read(const char *const *paths, gboolean want_states, GError **error);

/* The error for `sources` that belong to different runs. Always FALSE. */
gboolean reader_refuse_several(const GPtrArray *sources, GError **error);
