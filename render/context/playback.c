#include "render/context/playback.h"

struct Playback {
    const RunSet *set;
    Cursor *cursors[LIMIT_RUNS], *bases[LIMIT_RUNS];
    NodeState *totals[LIMIT_RUNS], *peaks[LIMIT_RUNS];
};

static NodeState *final_counts(Cursor *cursor)
{
    cursor_seek(cursor, cursor->run->end);
    return g_memdup2(cursor->nodes, cursor->run->n_nodes * sizeof(NodeState));
}

Playback *playback_new(const RunSet *set)
{
    Playback *playback = g_new0(Playback, 1);
    playback->set = set;
    for (unsigned i = 0; i < set->n_runs; i++) {
        const Run *run = set->runs[i];
        playback->cursors[i] = cursor_new_selecting(run, set->selected_tiles[i]);
        playback->totals[i] = final_counts(playback->cursors[i]);
        g_autoptr(Cursor) of_all_tiles = set->selected_tiles[i] ? cursor_new(run) : NULL;
        playback->peaks[i] = final_counts(of_all_tiles ? of_all_tiles : playback->cursors[i]);
    }
    return playback;
}

void playback_free(Playback *playback)
{
    for (unsigned i = 0; i < playback->set->n_runs; i++) {
        cursor_free(playback->cursors[i]);
        g_clear_pointer(&playback->bases[i], cursor_free);
        g_free(playback->totals[i]);
        g_free(playback->peaks[i]);
    }
    g_free(playback);
}

void playback_seek(Playback *playback, const Moment *moment)
{
    for (unsigned i = 0; i < playback->set->n_runs; i++)
        if (moment->stops_at_step && moment->step->run == i)
            cursor_seek_event(playback->cursors[i], moment->step->event);
        else
            cursor_seek(playback->cursors[i], moment->time[i]);
}

void playback_count_from(Playback *playback, const Moment *start)
{
    for (unsigned i = 0; i < playback->set->n_runs; i++) {
        playback->bases[i] =
            cursor_new_selecting(playback->set->runs[i], playback->set->selected_tiles[i]);
        cursor_seek(playback->bases[i], start->time[i] - 1);
    }
}

const Cursor *playback_cursor(const Playback *playback, unsigned run)
{
    return playback->cursors[run];
}

const Cursor *playback_base(const Playback *playback, unsigned run)
{
    return playback->bases[run];
}

const NodeState *playback_totals(const Playback *playback, unsigned run)
{
    return playback->totals[run];
}

const NodeState *playback_peaks(const Playback *playback, unsigned run)
{
    return playback->peaks[run];
}

const NodeState *playback_counts(const Playback *playback, const Moment *moment, unsigned run)
{
    return moment->finished[run] ? playback->totals[run] : playback->cursors[run]->nodes;
}

NodeState playback_greatest(const Playback *playback)
{
    NodeState most = {0};
    for (unsigned r = 0; r < playback->set->n_runs; r++) {
        NodeState sum = run_set_sum(playback->set, playback->totals[r], r);
        most.loads = MAX(most.loads, sum.loads);
        most.prefetches = MAX(most.prefetches, sum.prefetches);
        most.reloads = MAX(most.reloads, sum.reloads);
        most.evictions = MAX(most.evictions, sum.evictions);
    }
    return most;
}
