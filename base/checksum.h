/* A last line in a file that tilereel writes for users to edit. It shows whether they have. */
#pragma once

#include <glib.h>

/* The text with that line, which starts with the format's sign for a comment. The caller frees it.
 */
char *checksum_append(const char *text, char comment);

gboolean checksum_is_present(const char *text, char comment);
/* Whether the text is just as checksum_append() left it. */
gboolean checksum_holds(const char *text, char comment);
