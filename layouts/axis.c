#include "layouts/axis.h"

#include <math.h>

#define WIDEST_LINEAR_RATIO 200 /* of the greatest value to the least */
/* An axis whose least value is below this share of its greatest starts at 0. */
#define NEAR_ZERO 0.35

double axis_step(double range, int most)
{
    double least = range / MAX(most, 1), power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static Axis logarithmic_axis(double least, double greatest, int most_ticks, unsigned style)
{
    double first = floor(log10(least)), last = ceil(log10(greatest)),
           stride = ceil((last - first) / most_ticks);
    Axis axis = {pow(10, first), style & AXIS_ENDS_ON_TICK ? pow(10, last) : greatest,
                 .logarithmic = TRUE};
    while (pow(10, first + axis.n_ticks * stride) <= axis.high) {
        axis.ticks[axis.n_ticks] = pow(10, first + axis.n_ticks * stride);
        axis.n_ticks++;
    }
    return axis;
}

Axis axis_covering(double least, double greatest, int most_ticks, unsigned style)
{
    most_ticks = CLAMP(most_ticks, 2, MOST_TICKS - 3);
    if (least > 0 && greatest > WIDEST_LINEAR_RATIO * least)
        return logarithmic_axis(least, greatest, most_ticks, style);
    if ((style & AXIS_FROM_ZERO) || least < NEAR_ZERO * greatest ||
        greatest - least <= 1e-9 * fabs(greatest))
        least = fmin(least, 0);
    greatest = greatest > least ? greatest : least < 0 ? 0 : 1;
    double step = axis_step(greatest - least, most_ticks);
    step = style & AXIS_WHOLE ? ceil(step) : step;
    Axis axis = {step * floor(least / step),
                 .high = style & AXIS_ENDS_ON_TICK ? step * ceil(greatest / step) : greatest};
    while (axis.n_ticks < MOST_TICKS && axis.low + axis.n_ticks * step <= axis.high + step / 1e6) {
        axis.ticks[axis.n_ticks] = step * round(axis.low / step + axis.n_ticks);
        axis.n_ticks++;
    }
    return axis;
}

double axis_share(const Axis *axis, double value)
{
    return axis->logarithmic ? log(fmax(value, axis->low) / axis->low) / log(axis->high / axis->low)
                             : (value - axis->low) / (axis->high - axis->low);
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
