/* One run's names and totals, with its tables. */
#include "render/page/page_private.h"

#include "render/views/gauge.h"

static json_t *activities_json(const PageRun *self, const NodeSummary *node)
{
    json_t *list = json_array();
    for (Activity activity = 0; activity < N_ACTIVITIES; activity++)
        if (node->time[activity] > 0)
            json_array_append_new(list, json_pack("{ss ss}", "name", activity_name(activity),
                                                  "time", format_span(node->time[activity]).text));
    if (node->in_collectives > 0)
        json_array_append_new(list, json_pack("{ss ss}", "name", "in collectives", "time",
                                              format_span(node->in_collectives).text));
    if (node->waited > 0 && self->run->n_tasks == 0)
        json_array_append_new(list, json_pack("{ss ss}", "name", "waiting for a sender", "time",
                                              format_span(node->waited).text));
    return list;
}

static json_t *node_json(const PageRun *self, uint32_t index)
{
    const Node *node = &self->run->nodes[index];
    const NodeSummary *counts = &self->counts->nodes[index];
    uint64_t limit = gauge_limit(&self->extent->context, self->run, index);
    return json_pack(
        "{ss si si si sb so so so so so so so sI so sb}", "name", node->name, "rank", node->rank,
        "column", node->column, "row", node->row, "works",
        node_kind_does_work(node->kind, self->run->busy_kinds), "tasks", page_count(counts->tasks),
        "loads", page_count(counts->loads), "bytes", page_count(counts->loaded_bytes), "reloads",
        page_count(counts->reloads), "evictions", page_count(counts->evictions), "peakTiles",
        page_count(self->whole->nodes[index].peak_tiles), "peakBytes",
        page_count(self->whole->nodes[index].peak_bytes), "limit", (json_int_t)limit, "activities",
        activities_json(self, counts), "timeIsEstimate", counts->time_is_estimate);
}

static json_t *link_json(const PageRun *self, uint32_t index)
{
    const Link *link = &self->run->links[index];
    const LinkState *sent = &self->counts->end->links[index];
    const LinkSummary *time = &self->counts->links[index];
    ShortText busy = format_span(time->busy), rate = format_rate(time->rate);
    return json_pack("{si si sI sI ss? ss?}", "from", link->from, "to", link->to, "transfers",
                     (json_int_t)sent->transfers, "bytes", (json_int_t)sent->bytes, "busy",
                     time->busy == UNKNOWN ? NULL : busy.text, "rate",
                     time->rate > 0 ? rate.text : NULL);
}

static json_t *workers_json(const Run *run)
{
    g_autofree const char **names = run_worker_names(run);
    json_t *list = json_array();
    for (uint32_t i = 0; i < run->n_workers; i++)
        json_array_append_new(list,
                              json_pack("{ss si}", "name", names[i], "node", run->workers[i].node));
    return list;
}

static json_t *list_json(const PageRun *self, uint32_t count,
                         json_t *(*entry)(const PageRun *, uint32_t))
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++)
        json_array_append_new(list, entry(self, i));
    return list;
}

static json_t *worst_json(const PageRun *self)
{
    Interval interval = {0};
    const char *what = NULL;
    return worst_interval(self->run, &interval, &what)
               ? json_pack("{sI ss}", "time",
                           (json_int_t)(interval_at(interval, 0.5) - self->origin), "what", what)
               : json_null();
}

static void add_frame_events(const PageRun *self, json_t *frames)
{
    const Schedule *schedule = &self->extent->schedule;
    for (size_t i = 0; schedule->steps && i < json_array_size(frames); i++) {
        const PacedEvent *step = page_frame_moment(self->extent, i).step;
        if (step && step->run == self->index)
            json_object_set_new(json_array_get(frames, i), "step",
                                json_pack("{si si}", "run", step->run, "event",
                                          page_tables_renumber(self->tables, step->event)));
    }
}

json_t *page_run_json(const PageExtent *extent, unsigned index, const MatrixGrids *grids,
                      json_t *frames, GByteArray *bytes)
{
    const Run *run = extent->set.runs[index];
    const uint8_t *selected_tiles = extent->set.selected_tiles[index];
    Time origin = run_set_origin(&extent->set, run),
         totals_time = extent->schedule.totals_time[index];
    Interval kept = extent->kept[index];
    const Summary *whole = run_summary(run);
    g_autoptr(Summary) part =
        selected_tiles ? summary_new_within(run, (Scope){WHOLE_RUN.interval, selected_tiles})
                       : NULL;
    g_autoptr(PageTables) tables = page_tables_new(run, kept, origin);
    g_autofree uint32_t *tile_numbers = g_new(uint32_t, run->n_tiles + 1);
    g_autofree uint32_t *copy_numbers = g_new(uint32_t, run->n_copies + 1);
    PageRun self = {extent,
                    index,
                    run,
                    selected_tiles,
                    origin,
                    whole,
                    part ? part : whole,
                    tables,
                    tile_numbers,
                    copy_numbers,
                    0,
                    0};

    json_t *json =
        json_pack("{ss si si sb so so sb so so so so so}", "label", extent->set.labels[index],
                  "taskCount", run->n_tasks, "rankCount", run->n_ranks, "knowsResidency",
                  run->knows & KNOWS_RESIDENCY, "window", page_interval(run->window, origin),
                  "kept", page_interval(interval_intersect(kept, (Interval){0, run->end}), origin),
                  "isWhole", scope_is_whole((Scope){kept, NULL}), "totalsTime",
                  totals_time ? json_integer(totals_time - origin) : json_null(), "worst",
                  worst_json(&self), "nodes", list_json(&self, run->n_nodes, node_json), "links",
                  list_json(&self, run->n_links, link_json), "workers", workers_json(run));
    json_object_set_new(json, "isCut", json_boolean(run->cut != NEVER));
    json_object_set_new(json, "phrases", page_add_tile_tables(&self, grids));
    json_object_set_new(json, "kernels", page_add_node_tables(&self));
    page_add_pace_table(&self);
    json_object_set_new(json, "packedTables", page_tables_pack(tables, bytes));
    json_object_set_new(json, "why", page_why_json(&self));
    add_frame_events(&self, frames);
    return json;
}
