/* A lack of memory or of file descriptors. GLib aborts on one, and so callers check for none. Other
 * libraries crash, draw nothing, or report a damaged file: errno is all that tells the true cause.
 */
#pragma once

#include <glib.h>

/* Gets ENOMEM or EMFILE, and ends the process. It may return only if it finds no shortage after
 * all. It runs on any thread, and perhaps in a signal handler. */
typedef void (*ShortageHandler)(int cause);

/* From now on, GLib's fatal errors and shortage_check() go to `handler`. */
void shortage_set_handler(ShortageHandler handler);

/* Call this where a library has just failed or crashed, before blaming its input. */
void shortage_check(void);

/* Whether the largest block that a library asks for, on a sound input, can no longer be had. */
gboolean shortage_memory_is_low(void);

/* The cause and its cure, for the user. */
const char *shortage_message(int cause);
