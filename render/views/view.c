#include "render/views/view.h"

GPtrArray *view_names(void)
{
    return g_ptr_array_new();
}
