/* Runs libfxt in child processes, since on a damaged file it may exit, crash or hang. */
#pragma once

#include "replay/readers/fxt/fxt_events.h"
#include "replay/readers/io/input.h"

typedef enum {
    FXT_UNREADABLE, /* libfxt gave no event */
    FXT_BROKEN,     /* it stopped, crashed or hung after some */
    FXT_WHOLE,
} FxtOutcome;

typedef struct {
    Source *source;
    FxtProcess *process;
    FxtOutcome outcome;
} FxtFile;

/* Feeds each file's events to its process, several files at a time, and sets its outcome. */
gboolean fxt_read_files(FxtFile *files, size_t count, GError **error);
