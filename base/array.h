/* From a growing GArray to a plain array. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Takes the elements, which the caller frees, and leaves `array` empty. Never NULL, since C allows
 * no arithmetic on that, not even the adding of a count of 0. */
static inline gpointer array_steal(GArray *array, uint32_t *count)
{
    *count = array->len;
    g_array_set_size(array, MAX(array->len, 1));
    return g_array_steal(array, NULL);
}
