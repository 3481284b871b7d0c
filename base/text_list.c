#include "base/text_list.h"

GPtrArray *text_list_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

void text_list_add_valist(GPtrArray *list, const char *format, va_list arguments)
{
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    if (!g_ptr_array_find_with_equal_func(list, line, g_str_equal, NULL))
        g_ptr_array_add(list, g_steal_pointer(&line));
}

void text_list_add(GPtrArray *list, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_list_add_valist(list, format, arguments);
    va_end(arguments);
}

void text_list_add_all(GPtrArray *list, const GPtrArray *lines)
{
    for (guint i = 0; i < lines->len; i++)
        text_list_add(list, "%s", (const char *)lines->pdata[i]);
}
