/* Runs libotf2 in a child process, since on a damaged archive it may print, abort, crash or hang.
 * The child hands over the records that matter, as words. */
#pragma once

#include "replay/readers/otf2/otf2_records.h"

/* `archive` is the anchor's path less ".otf2", and `label` is for errors. Gives `run` each
 * record until it wants no more or the child stops, for whatever reason. */
gboolean otf2_child_read(const char *archive, const char *label, Otf2Run *run, GError **error);
