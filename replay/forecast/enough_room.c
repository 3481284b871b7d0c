#include "replay/forecast/enough_room.h"

#include "replay/model/final_nodes.h"

/* The search ends within one tile, or within this share of the room. */
#define PRECISION 0.05

#define CURVE_POINTS 12

static Trial with_room(uint64_t room)
{
    return (Trial){.room.amount = room};
}

static gboolean measure_nodes(const Run *run, EnoughRoom *room)
{
    g_autofree NodeRoom *rooms = rooms_choose(run, &(WhatIf){0}, NULL);
    const Demand *demand = run_demand(run);
    gboolean is_mixed = FALSE;
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        if (rooms[i].room == UNLIMITED || !demand_exists(demand, i))
            continue;
        uint64_t tile = demand_largest_tile(demand, i);
        is_mixed |= demand_has_mixed_sizes(demand, i) || (room->tile && room->tile != tile);
        room->tile = tile;
        room->least = MAX(room->least, demand_largest_step(demand, i, &(uint32_t){0}));
        room->recorded =
            MAX(room->recorded, demand_room_at_peak(demand, i, &run_final_nodes(run)[i]));
        room->evicted |= rooms[i].room != AMPLE_ROOM;
    }
    room->tile = is_mixed ? 0 : room->tile;
    return room->least > 0;
}

static uint64_t in_whole_tiles(const EnoughRoom *room, double amount)
{
    uint64_t unit = MAX(room->tile, 1);
    return (uint64_t)llround(MIN(amount, 0x1p62) / (double)unit) * unit;
}

static gboolean is_enough(const EnoughRoom *room, const Trial *trial)
{
    return trial->makespan != UNKNOWN &&
           (double)trial->makespan <= (1 + ENOUGH_WITHIN) * (double)room->unlimited.makespan;
}

/* Time falls with room, by and large. So each round tries two rooms between one that is too little
 * and one that is enough. Where those are far apart, it tries small ones. */
static void search(const Run *run, EnoughRoom *room, uint64_t too_little)
{
    uint64_t unit = MAX(room->tile, 1);
    for (;;) {
        uint64_t enough = room->enough.room.amount;
        if (enough <= too_little + MAX(unit, (uint64_t)(PRECISION * (double)enough)))
            return;
        double low = (double)too_little, third = (double)(enough - too_little) / 3;
        double step = too_little >= room->recorded ? MIN(third, low) : third;
        Trial trials[2];
        for (int i = 0; i < 2; i++)
            trials[i] = with_room(CLAMP(in_whole_tiles(room, low + step * (i + 1)),
                                        too_little + unit, enough - unit));
        trials_run(run, trials, 2);
        int first = is_enough(room, &trials[0]) ? 0 : is_enough(room, &trials[1]) ? 1 : 2;
        if (first < 2)
            room->enough = trials[first];
        if (first > 0)
            too_little = trials[first - 1].room.amount;
    }
}

static gpointer enough_room_new(const Run *run)
{
    EnoughRoom room = {0};
    if (!measure_nodes(run, &room) || run->sizeless)
        return NULL;
    room.recorded = MAX(room.recorded, room.least);
    Trial first[] = {with_room(AMPLE_ROOM), with_room(room.recorded)};
    trials_run(run, first, 2);
    if (first[0].makespan == UNKNOWN)
        return NULL;
    room.unlimited = first[0];
    room.unlimited.room.amount = MAX(first[0].most_taken, room.least);
    gboolean had_enough = is_enough(&room, &first[1]);
    room.enough =
        had_enough && room.recorded < room.unlimited.room.amount ? first[1] : room.unlimited;
    search(run, &room, had_enough ? room.least - MAX(room.tile, 1) : room.recorded);
    return g_memdup2(&room, sizeof room);
}

const EnoughRoom *run_enough_room(const Run *run)
{
    return run_replay_check(run)->obstacle ? NULL : run_analysis(run, enough_room_new, g_free);
}

ShortText enough_room_format(const EnoughRoom *room, uint64_t amount)
{
    if (!room->tile)
        return format_bytes(amount);
    return short_text("%s tile%s", format_count(amount / room->tile).text,
                      plural(amount / room->tile));
}

static int by_room(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const Trial *)a)->room.amount, ((const Trial *)b)->room.amount);
}

GArray *enough_room_curve(const Run *run)
{
    const EnoughRoom *room = run_enough_room(run);
    double enough = (double)room->enough.room.amount, recorded = (double)room->recorded;
    double low = MAX((double)room->least, MIN(enough, recorded) / 2),
           high = MAX(2 * enough, 1.25 * recorded);
    GArray *curve = g_array_new(FALSE, FALSE, sizeof(Trial));
    for (int i = 0; i < CURVE_POINTS; i++) {
        Trial trial =
            with_room(in_whole_tiles(room, low * pow(high / low, i / (CURVE_POINTS - 1.0))));
        g_array_append_val(curve, trial);
    }
    Trial as_recorded = with_room(room->recorded);
    g_array_append_val(curve, as_recorded);
    trials_run(run, (Trial *)curve->data, curve->len);
    g_array_append_val(curve, room->enough);
    for (guint i = curve->len; i-- > 0;)
        if (g_array_index(curve, Trial, i).makespan == UNKNOWN)
            g_array_remove_index(curve, i);
    g_array_sort(curve, by_room);
    return curve;
}
