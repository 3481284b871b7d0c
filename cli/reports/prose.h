/* Sentences on standard output, wrapped to fit a terminal. */
#pragma once

#include <glib.h>

/* Prints the text after `lead`, which may be blanks, and indents further lines as far. */
void prose_print(const char *lead, const char *format, ...) G_GNUC_PRINTF(2, 3);
