#include "replay/analyses/sweep.h"

unsigned sweep_rooms(const Demand *demand, uint32_t node, uint64_t peak, uint64_t ample,
                     SweepPoint points[SWEEP_POINTS])
{
    /* With tiles of one size, room for a part of one is of no use. */
    uint64_t tile = demand_largest_tile(demand, node);
    uint64_t unit = demand_has_mixed_sizes(demand, node) ? 1 : tile;
    uint64_t needed = MAX(demand_largest_step(demand, node, &(uint32_t){0}), unit);
    double least = (double)needed / (double)unit;
    double own = (double)MAX(peak, needed) / (double)unit;
    double last = fmax((double)ample / (double)unit, own), factor = M_SQRT2;
    while (log(last / least) / log(factor) > SWEEP_POINTS - 3)
        factor *= factor;

    unsigned count = 0;
    for (int step = -(int)floor(log(own / least) / log(factor)); count < SWEEP_POINTS; step++) {
        double units = round(fmin(own * pow(factor, step), last));
        int64_t room = (int64_t)MIN((uint64_t)fmin(units, 0x1p62) * unit, INT64_MAX);
        if (count == 0 || room > points[count - 1].room) {
            int64_t loads = (int64_t)optimum_of(demand, node, room).loads;
            if (count > 0) /* a plan for less room fits in more */
                loads = MIN(loads, points[count - 1].loads);
            points[count++] =
                (SweepPoint){room, room / (int64_t)tile, loads, (uint64_t)room == peak};
        }
        if (units >= last)
            break;
    }
    return count;
}
