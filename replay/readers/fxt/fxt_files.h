/* From FxT files to their decoded processes. */
#pragma once

#include "replay/readers/fxt/fxt_events.h"
#include "replay/readers/io/input.h"

typedef struct {
    Source *source;
    FxtProcess *process;
    FxtOutcome outcome;
} FxtFile;

/* Feeds each file's events to its process, and sets its outcome. */
gboolean fxt_read_files(FxtFile *files, size_t count, GError **error);
