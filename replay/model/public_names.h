/* What stands for a file in outputs that are passed on, which must hold no path and no user's name.
 */
#pragma once

#include "base/text.h"

/* A warning, in place of one that says which file and why. */
#define UNREADABLE_FILE "a file that could not be read was passed over"

/* A name that a tool gave, such as tasks.rec; or the rank of an FxT file, whose name has its
 * user's; or else "the input". */
ShortText public_file_name(const char *path);

/* Releases 1.0 and 1.1 stored a warning with the path of its file. This gives it as it is stored
 * today. The caller frees it. */
char *public_stored_warning(const char *warning);
