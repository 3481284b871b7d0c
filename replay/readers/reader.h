/* A format is one Reader, and one row of the table in reader.c. */
#pragma once

#include "replay/model/trace.h"
#include "replay/readers/io/input.h"

/* What a reader is given. All of it is borrowed, and lasts until `read` returns. */
typedef struct {
    Input *input;
    GPtrArray *sources;   /* those that the reader's probe took: at least one */
    GPtrArray *others;    /* the rest of what the user named, or of the run's folder */
    gboolean want_states; /* fill in the trace's `states` too */
} Reading;

/* A kind of file that a format's tools leave beside a trace, and that is no trace itself. A user
 * who names one gets the trace beside it, or else the advice. */
typedef struct {
    gboolean (*probe)(const Source *source);
    const char *advice;    /* follows the file's name in the error */
    gboolean is_tarball;   /* so `probe` may be shown its members, and the error names the whole */
    gboolean stands_alone; /* a trace beside it may be of another run, and is not read for it */
} Companion;

typedef struct {
    const char *name;    /* of the format, as `stats` prints it */
    const char *files;   /* for the list of what tilereel reads; NULL to stay out of that list */
    gboolean has_states; /* it can fill in the trace's `states` */
    const Companion *companions; /* ended by a NULL `probe`; may be NULL */
    /* Whether the source is of this format, judging by its head. */
    gboolean (*probe)(const Source *source);
    /* An error set here names its file. One left in the trace (trace_fail) gets the run's name. */
    gboolean (*read)(const Reading *reading, Trace *trace, GError **error);
} Reader;

/* Reads one run from the input that was opened on `paths`, with the best reader for what is there.
 * The caller owns the trace. */
Trace *trace_read(Input *input, const char *const *paths, gboolean want_states, GError **error);

/* The settings that trace_read() would find, without reading the trace. NULL if there are none, or
 * they cannot be read, which trace_read() reports. */
const char *reader_find_settings(Input *input);

/* Whether the file is a trace, or a companion of one. */
gboolean reader_recognises(const Source *source);

/* What tilereel reads, for people: "paje.trace, OTF2 or TAU". The caller frees it. */
char *reader_list_formats(void);

/* The error for `sources` that belong to different runs. Always FALSE. */
gboolean reader_refuse_several(const GPtrArray *sources, GError **error);
