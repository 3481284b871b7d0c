#include "layouts/axis.h"

#include <glib.h>
#include <math.h>

double axis_step(double range, int most)
{
    double least = range / MAX(most, 1), power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static int by_place(gconstpointer a, gconstpointer b)
{
    return **(int *const *)a - **(int *const *)b;
}

void axis_part_labels(int *places, unsigned count, int height, int low, int high)
{
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    for (unsigned i = 0; i < count; i++)
        g_ptr_array_add(order, &places[i]);
    g_ptr_array_sort(order, by_place);
    for (unsigned i = 0; i < count; i++) {
        int *place = order->pdata[i];
        *place = MAX(*place, low);
        low = *place + height;
    }
    for (unsigned i = count; i-- > 0;) {
        int *place = order->pdata[i];
        high = *place = MIN(*place, high - height);
    }
}
