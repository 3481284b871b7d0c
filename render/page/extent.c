#include "render/page/extent.h"

#include <string.h>

void page_extent_free(PageExtent *extent)
{
    g_clear_pointer(&extent->playback, playback_free);
    schedule_clear(&extent->schedule);
    run_set_deselect(&extent->set);
    g_array_unref(extent->options.selection.nodes);
    g_ptr_array_unref(extent->omissions);
    g_free(extent);
}

static When when_at(const Schedule *schedule, Time time)
{
    return (When){WHEN_TIME, .amount = time - schedule->origin};
}

/* Keeps the first tiles of a run that has too many. */
static void limit_tiles(PageExtent *extent, unsigned index)
{
    RunSet *set = &extent->set;
    const Run *run = set->runs[index];
    uint32_t most = LIMIT_PAGE_TILES / set->n_runs,
             all = scope_count_tiles((Scope){.selected_tiles = set->selected_tiles[index]}, run);
    if (all <= most)
        return;
    uint8_t *selected_tiles = g_new(uint8_t, run->n_tiles);
    for (uint32_t i = 0, kept = 0; i < run->n_tiles; kept += selected_tiles[i++])
        selected_tiles[i] = kept < most && tile_is_selected(set->selected_tiles[index], i);
    g_free(set->selected_tiles[index]);
    set->selected_tiles[index] = selected_tiles;
    text_list_add(extent->omissions,
                  "This page shows and counts only the first %s of the %s tiles of %s. To choose "
                  "others, make the page with --matrix or --region.",
                  format_count(most).text, format_count(all).text, set->labels[index]);
}

/* Of all runs, from the start of the window up to a time of the lead. */
static uint64_t count_events(const Schedule *schedule, Time end)
{
    uint64_t count = 0;
    for (unsigned r = 0; r < schedule->set->n_runs; r++) {
        const Run *run = schedule->set->runs[r];
        count +=
            run_count_events(run, schedule_from_lead(schedule, run, end)) -
            run_count_events(run, schedule_from_lead(schedule, run, schedule->window.start) - 1);
    }
    return count;
}

/* The latest end that keeps to `most_events`, though never one that leaves the window empty. */
static Time find_end(const Schedule *schedule, Time end, uint64_t most_events)
{
    Time low = schedule->window.start + 1;
    while (low < end) {
        Time middle = end - (end - low) / 2;
        if (count_events(schedule, middle) <= most_events)
            low = middle;
        else
            end = middle - 1;
    }
    return low;
}

static gboolean plan(PageExtent *extent, GError **error)
{
    Schedule *schedule = &extent->schedule;
    schedule_clear(schedule);
    if (!schedule_init(schedule, &extent->set, &extent->options, error))
        return FALSE;
    /* A lone run's clock covers its whole trace, with what comes before and after the tasks. */
    gboolean lone = extent->set.n_runs == 1;
    extent->range =
        (Interval){lone && !extent->options.from.kind ? 0 : schedule->window.start,
                   lone && !extent->options.to.kind ? MAX(schedule->lead->end, schedule->window.end)
                                                    : schedule->window.end};
    extent->n_events = count_events(schedule, extent->range.end);
    return TRUE;
}

static gboolean limit_events(PageExtent *extent, uint64_t most_events, GError **error)
{
    const Schedule *schedule = &extent->schedule;
    const EvictionStory *story = extent->page->story;
    if (extent->n_events <= most_events)
        return TRUE;
    if (story) {
        extent->options.from = when_at(schedule, story->window.start);
        if (!plan(extent, error))
            return FALSE;
    }
    Time wanted = extent->range.end;
    extent->options.to = when_at(schedule, find_end(schedule, wanted, most_events));
    if (!plan(extent, error))
        return FALSE;
    ShortText end = format_exact_ms(extent->range.end - schedule->origin);
    text_list_add(
        extent->omissions,
        "This page has room for %s events, so it covers only %s ms to %s ms of a run that "
        "goes on to %s ms. To choose another window, make the page with --from and --to, "
        "as in --from %sms.",
        format_count(most_events).text,
        format_exact_ms(extent->range.start - schedule->origin).text, end.text,
        format_exact_ms(wanted - schedule->origin).text, end.text);
    return TRUE;
}

static Interval find_kept(const PageExtent *extent, const Run *run)
{
    const Schedule *schedule = &extent->schedule;
    Time start = schedule_from_lead(schedule, run, extent->range.start),
         end = schedule_from_lead(schedule, run, extent->range.end);
    /* A run that finishes in a comparison shows its totals, which take its last events. */
    gboolean to_the_end =
        !extent->options.to.kind || (extent->set.n_runs > 1 && end >= run->window.end);
    return (Interval){extent->options.from.kind ? start : LONG_AGO, to_the_end ? NEVER : end};
}

PageExtent *page_extent_new(const Page *page, uint64_t most_events, GError **error)
{
    const RenderContext *given = &page->state.context;
    g_autoptr(PageExtent) extent = g_new(PageExtent, 1);
    *extent = (PageExtent){page, .options = *given->options, .set = *given->set,
                           .omissions = text_list_new()};
    RunSet *set = &extent->set;
    extent->options.at = (When){0};
    run_set_select(set, &given->options->selection);
    extent->options.selection.nodes = g_array_new(FALSE, FALSE, sizeof(char *));
    for (unsigned r = 0; r < set->n_runs; r++)
        limit_tiles(extent, r);
    /* The steps of --pace events are those on the nodes that --nodes picked. */
    if (!plan(extent, error) || !limit_events(extent, most_events, error))
        return NULL;
    if (!extent->options.to.kind || set->n_runs > 1)
        schedule_end_on_totals(&extent->schedule);
    for (unsigned r = 0; r < set->n_runs; r++) {
        memset(set->selected_nodes[r], TRUE, set->runs[r]->n_nodes);
        extent->kept[r] = find_kept(extent, set->runs[r]);
    }
    extent->playback = playback_new(set);
    extent->context =
        (RenderContext){&extent->options, set, &extent->schedule, extent->playback, given->theme};
    return g_steal_pointer(&extent);
}
