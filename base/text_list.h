/* Lines for the user, such as notes and warnings, each said once. */
#pragma once

#include <glib.h>

/* An array that owns its strings. */
GPtrArray *text_list_new(void);
/* Both append the line, unless the list has it already. */
void text_list_add(GPtrArray *list, const char *format, ...) G_GNUC_PRINTF(2, 3);
void text_list_add_valist(GPtrArray *list, const char *format, va_list arguments)
    G_GNUC_PRINTF(2, 0);
void text_list_add_all(GPtrArray *list, const GPtrArray *lines);
