/* How the process meets signals and the system's limits. */
#pragma once

#include <glib.h>

/* Call this first. From then on, a signal that ends the process removes its temporary files. It is
 * an error if too few files may be open. */
gboolean process_prepare(GError **error);

/* Removes the temporary files, prints `message` as the one error, and exits. It allocates nothing,
 * and any thread may call it. */
void G_GNUC_NORETURN process_give_up(const char *message);
