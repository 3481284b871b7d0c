#include "render/context/run_set.h"

#include "replay/analyses/comparison.h"
#include "replay/model/laws.h"
#include "replay/model/settings.h"

#include <string.h>

static gboolean has_mixed_sizes(const Run *run)
{
    for (const Tile *tile = run->tiles; tile < run->tiles + run->n_tiles; tile++)
        if (tile->bytes != run->tiles[0].bytes || tile->most_bytes != tile->bytes)
            return TRUE;
    return FALSE;
}

void run_set_select(RunSet *set, const Selection *selection)
{
    for (unsigned i = 0; i < set->n_runs; i++) {
        const Run *run = set->runs[i];
        if (i > 0) {
            Problem first = run_problem(set->runs[0]), own = run_problem(run);
            set->mixes_problems |= !problems_match(&first, &own);
        }
        set->has_mixed_sizes |= has_mixed_sizes(run);
        set->selected_tiles[i] = selection_tiles(selection, run);
        set->selected_nodes[i] = g_new(uint8_t, run->n_nodes + 1);
        for (uint32_t node = 0; node < run->n_nodes; node++)
            set->selected_nodes[i][node] = selection_has_node(selection, &run->nodes[node]);
    }
}

void run_set_deselect(RunSet *set)
{
    for (unsigned i = 0; i < set->n_runs; i++) {
        g_clear_pointer(&set->selected_tiles[i], g_free);
        g_clear_pointer(&set->selected_nodes[i], g_free);
    }
}

/* The settings that all the runs had, less those that the title names already. */
static void append_settings(GString *title, const RunSet *set)
{
    const char *settings[LIMIT_RUNS] = {NULL};
    unsigned shared = ~0U;
    for (unsigned i = 0; i < set->n_runs; i++) {
        settings[i] = set->runs[i]->settings;
        shared &= settings_in_effect(set->runs[i]);
    }
    if (!settings[0] || !shared)
        return;
    shared &= ~settings_that_differ(settings, set->n_runs);
    if (strstr(title->str, setting_value(settings[0], SETTING_SCHEDULER)))
        shared &= ~(1U << SETTING_SCHEDULER);
    if (shared)
        g_string_append_printf(title, " (%s)", settings_phrase(settings[0], shared));
}

const char *run_set_title(const RunSet *set)
{
    if (set->title)
        return set->title;
    g_autoptr(GString) title = g_string_new(NULL);
    for (unsigned i = 0; i < set->n_runs; i++)
        g_string_append_printf(title, "%s%s", i ? " vs " : "", set->labels[i]);
    append_settings(title, set);
    return text_intern(title->str);
}

gboolean run_sets_have_same_runs(const RunSet *a, const RunSet *b)
{
    gboolean same = a->n_runs == b->n_runs && a->is_difference == b->is_difference;
    for (unsigned i = 0; same && i < a->n_runs; i++)
        same = a->runs[i] == b->runs[i];
    return same;
}

Headline run_set_headline(const RunSet *set, const GArray *limits)
{
    if (set->n_runs == 1)
        return headline_of_run(run_totals_summary(set->runs[0]), limits);
    Competitor runs[LIMIT_RUNS];
    for (unsigned i = 0; i < set->n_runs; i++)
        runs[i] = (Competitor){set->runs[i], set->labels[i], set->changes[i]};
    return headline_of_race(runs, set->n_runs);
}

unsigned run_set_knows(const RunSet *set)
{
    unsigned knows = ~0U;
    for (unsigned i = 0; i < set->n_runs; i++)
        knows &= set->runs[i]->knows;
    return knows;
}

unsigned run_set_trusts(const RunSet *set)
{
    unsigned doubts = 0;
    for (unsigned i = 0; i < set->n_runs; i++)
        doubts |= ~laws_trust(set->runs[i], NONE);
    return run_set_knows(set) & ~(doubts & TRUST_LOADS ? KNOWS_TRANSFERS : 0) &
           ~(doubts & (TRUST_RESIDENCY | TRUST_PEAKS) ? KNOWS_RESIDENCY : 0);
}

gboolean run_set_is_sizeless(const RunSet *set)
{
    gboolean sizeless = FALSE;
    for (unsigned i = 0; i < set->n_runs; i++)
        sizeless |= set->runs[i]->sizeless;
    return sizeless;
}

static gboolean has_owning_ranks(const Run *run)
{
    for (uint32_t i = 0; i < run->n_tiles && run->n_ranks > 1; i++)
        if (run->tiles[i].owner != NONE)
            return TRUE;
    return FALSE;
}

gboolean run_set_has_owners(const RunSet *set)
{
    gboolean all = TRUE;
    for (unsigned i = 0; i < set->n_runs; i++)
        all &= has_owning_ranks(set->runs[i]);
    return all;
}

gboolean run_set_shows_event(const RunSet *set, unsigned run, const Event *event)
{
    const Run *own = set->runs[run];
    const uint8_t *nodes = set->selected_nodes[run], *tiles = set->selected_tiles[run];
    if (event->kind == EVENT_EVICT)
        return nodes[own->copies[event->index].node] &&
               tile_is_selected(tiles, own->copies[event->index].tile);
    if (event->kind == EVENT_LOAD_START)
        return nodes[own->transfers[event->index].to] &&
               selected_load(tiles, own, &own->transfers[event->index]).counts;
    return event->kind == EVENT_TASK_START && nodes[task_node(own, &own->tasks[event->index])] &&
           task_is_selected(tiles, own, &own->tasks[event->index]);
}

NodeState run_set_sum(const RunSet *set, const NodeState *counts, unsigned run)
{
    NodeState sum = {0};
    for (uint32_t node = 0; node < set->runs[run]->n_nodes; node++)
        if (set->selected_nodes[run][node])
            node_state_add(&sum, &counts[node]);
    return sum;
}

uint64_t run_set_moved(const RunSet *set, const NodeState *counts, unsigned run)
{
    NodeState sum = run_set_sum(set, counts, run);
    return run_set_is_sizeless(set) ? sum.loads : sum.loaded_bytes;
}

Divergence run_set_divergence(const RunSet *set, unsigned *other)
{
    Divergence earliest = {.time = NEVER};
    for (unsigned i = 1; i < set->n_runs; i++) {
        Divergence found = divergence_of(set->runs[0], set->runs[i]);
        if (found.time < earliest.time) {
            earliest = found;
            *other = i;
        }
    }
    return earliest;
}

GapStretch run_set_gap(const RunSet *set, unsigned *slowest, unsigned *fastest)
{
    *slowest = *fastest = 0;
    for (unsigned i = 1; i < set->n_runs; i++) {
        Time length = interval_length(set->runs[i]->window);
        if (length > interval_length(set->runs[*slowest]->window))
            *slowest = i;
        if (length <= interval_length(set->runs[*fastest]->window))
            *fastest = i;
    }
    return comparison_gap_opens(set->runs[*slowest], set->runs[*fastest], (GapStretch){0, 1, 0});
}
