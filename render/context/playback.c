#include "render/context/playback.h"

struct Playback {
    const RunSet *set;
    Cursor *cursors[LIMIT_RUNS], *bases[LIMIT_RUNS];
    NodeState *totals[LIMIT_RUNS];
};

Playback *playback_new(const RunSet *set)
{
    Playback *playback = g_new0(Playback, 1);
    playback->set = set;
    for (unsigned i = 0; i < set->n_runs; i++) {
        const Run *run = set->runs[i];
        Cursor *cursor = playback->cursors[i] = cursor_new(run);
        cursor_seek(cursor, run->end);
        playback->totals[i] = g_memdup2(cursor->nodes, run->n_nodes * sizeof(NodeState));
    }
    return playback;
}

void playback_free(Playback *playback)
{
    for (unsigned i = 0; i < playback->set->n_runs; i++) {
        cursor_free(playback->cursors[i]);
        g_clear_pointer(&playback->bases[i], cursor_free);
        g_free(playback->totals[i]);
    }
    g_free(playback);
}

void playback_seek(Playback *playback, const Moment *moment)
{
    for (unsigned i = 0; i < playback->set->n_runs; i++)
        cursor_seek(playback->cursors[i], moment->time[i]);
}

void playback_count_from(Playback *playback, const Moment *start)
{
    for (unsigned i = 0; i < playback->set->n_runs; i++) {
        playback->bases[i] = cursor_new(playback->set->runs[i]);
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

const NodeState *playback_counts(const Playback *playback, const Moment *moment, unsigned run)
{
    return moment->finished[run] ? playback->totals[run] : playback->cursors[run]->nodes;
}
