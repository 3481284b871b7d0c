#include "cli/reports/stats.h"

#include "replay/analyses/problem.h"
#include "replay/analyses/tile_history.h"
#include "replay/model/laws.h"
#include "replay/model/settings.h"

#include <math.h>
#include <stddef.h>
#include <stdio.h>

#define FIELD(name)                                                                                \
    {                                                                                              \
#name, offsetof(NodeSummary, name)                                                         \
    }
static const struct {
    const char *key;
    size_t offset;
} node_fields[] = {
    FIELD(loads),         FIELD(loaded_bytes),       FIELD(evictions),
    FIELD(reloads),       FIELD(avoidable_reloads),  FIELD(peak_tiles),
    FIELD(optimal_loads), FIELD(compulsory_loads),   FIELD(order_loads),
    FIELD(choice_loads),  FIELD(peak_bytes),         FIELD(invalidations),
    FIELD(prefetches),    FIELD(wasted_prefetches),  FIELD(sent_bytes),
    FIELD(tasks),         FIELD(harmless_evictions), FIELD(needless_evictions),
    FIELD(first_loads),   FIELD(placement_loads),
};

/* Columns of a CSV file keep their places, so wait_ms and collective_ms follow this many fields. */
#define FIELDS_BEFORE_WAITS 16

static int64_t node_field(const NodeSummary *node, size_t field)
{
    return G_STRUCT_MEMBER(int64_t, node, node_fields[field].offset);
}

json_t *report_json_count(int64_t count)
{
    return count == UNKNOWN ? json_null() : json_integer(count);
}

static json_t *bytes_json(const Run *run, uint64_t bytes)
{
    return report_json_count(summary_bytes(run, (int64_t)bytes));
}

json_t *report_json_time(Time time)
{
    return time == UNKNOWN ? json_null() : json_real((double)time / MILLISECOND);
}

json_t *report_json_real(double value)
{
    return isnan(value) ? json_null() : json_real(value);
}

const char *const report_activity_keys[N_ACTIVITIES] = {"computing", "loading", "making_room",
                                                        "idle"};

json_t *report_json_activities(const NodeSummary *node)
{
    json_t *times = json_object();
    for (Activity activity = 0; activity < N_ACTIVITIES; activity++)
        json_object_set_new(times, report_activity_keys[activity],
                            report_json_time(node->time[activity]));
    return times;
}

json_t *report_json_memory(MemoryShares shares)
{
    if (!memory_shares_are_known(shares))
        return json_null();
    json_t *uses = json_object();
    for (MemoryUse use = 0; use < N_MEMORY_USES; use++)
        json_object_set_new(uses, memory_use_name(use), json_real(shares.of[use]));
    return uses;
}

json_t *report_json_node(const Run *run, uint32_t node)
{
    return node == NONE ? json_null() : json_string(node_id(&run->nodes[node]).text);
}

static json_t *nodes_json(const Summary *summary)
{
    g_autoptr(MemoryAccount) memory = memory_account_new(summary->run, summary->scope, 1);
    json_t *nodes = json_array();
    for (uint32_t i = 0; i < summary->run->n_nodes; i++) {
        const Node *node = &summary->run->nodes[i];
        const NodeSummary *totals = &summary->nodes[i];
        json_t *object = json_pack("{so ss ss}", "id", report_json_node(summary->run, i), "name",
                                   node->name, "kind", node_kind_name(node->kind));
        for (size_t field = 0; field < G_N_ELEMENTS(node_fields); field++)
            json_object_set_new(object, node_fields[field].key,
                                report_json_count(node_field(totals, field)));
        json_object_set_new(object, "optimal_is_approximate", json_boolean(totals->approximate));
        json_t *sweep = json_array();
        for (const SweepPoint *point = totals->sweep; point < totals->sweep + totals->n_sweep;
             point++)
            json_array_append_new(sweep, json_pack("{sI so sI}", "tiles", (json_int_t)point->tiles,
                                                   "bytes", bytes_json(summary->run, point->room),
                                                   "optimal_loads", (json_int_t)point->loads));
        json_object_set_new(object, "sweep", sweep);
        json_object_set_new(object, "wait_ms", report_json_time(totals->waited));
        json_object_set_new(object, "collective_ms", report_json_time(totals->in_collectives));
        json_object_set_new(object, "evicting_ms", report_json_time(totals->evicting));
        json_object_set_new(object, "time_ms", report_json_activities(totals));
        json_object_set_new(object, "time_is_estimate", json_boolean(totals->time_is_estimate));
        json_object_set_new(object, "allocating_ms", report_json_time(totals->allocating));
        json_object_set_new(object, "requested_evictions",
                            report_json_count(totals->requested_evictions));
        json_object_set_new(object, "migration_loads", report_json_count(totals->migration_loads));
        json_object_set_new(object, "memory_use",
                            report_json_memory(memory_account_shares(memory, i, NONE)));
        json_array_append_new(nodes, object);
    }
    return nodes;
}

static json_t *matrices_json(const Run *run)
{
    json_t *matrices = json_array();
    for (const Matrix *matrix = run->matrices; matrix < run->matrices + run->n_matrices; matrix++)
        json_array_append_new(matrices, json_pack("{ss si si si sb ss sb}", "name", matrix->name,
                                                  "columns", matrix->columns, "rows", matrix->rows,
                                                  "tiles", matrix->n_tiles, "inferred",
                                                  matrix_grid_is_inferred(matrix), "grid_from",
                                                  grid_origin_name(matrix->origin), "transposed",
                                                  matrix->transposed));
    return matrices;
}

static json_t *links_json(const Summary *summary)
{
    const Run *run = summary->run;
    json_t *links = json_array();
    for (uint32_t i = 0; i < run->n_links; i++)
        json_array_append_new(
            links,
            json_pack("{so so sI so so so}", "from", report_json_node(run, run->links[i].from),
                      "to", report_json_node(run, run->links[i].to), "transfers",
                      (json_int_t)summary->end->links[i].transfers, "bytes",
                      bytes_json(run, summary->end->links[i].bytes), "busy_ms",
                      report_json_time(summary->links[i].busy), "bytes_per_second",
                      report_json_count(summary->links[i].rate > 0
                                            ? llround(MIN(summary->links[i].rate, 1e18))
                                            : UNKNOWN)));
    return links;
}

static json_t *workers_json(const Summary *summary)
{
    const Run *run = summary->run;
    gboolean tasks = run->knows & KNOWS_TASKS;
    json_t *workers = json_array();
    for (uint32_t i = 0; i < run->n_workers; i++) {
        const WorkerSummary *worker = &summary->workers[i];
        gboolean waits = summary->nodes[run->workers[i].node].waited != UNKNOWN;
        json_array_append_new(
            workers,
            json_pack("{ss? so so so so so}", "name", run->workers[i].name, "node",
                      report_json_node(run, run->workers[i].node), "tasks",
                      report_json_count(tasks ? (int64_t)worker->tasks : UNKNOWN), "busy_ms",
                      report_json_time(tasks ? worker->busy : UNKNOWN), "wait_ms",
                      report_json_time(waits ? worker->waited : UNKNOWN), "collective_ms",
                      report_json_time(waits && !tasks ? worker->in_collectives : UNKNOWN)));
    }
    return workers;
}

static json_t *interval_json(Time start, Time end)
{
    return json_pack("{so so}", "from_ms", report_json_time(start), "to_ms", report_json_time(end));
}

static void append_merged(json_t *array, json_t *object, json_t *more)
{
    json_object_update(object, more);
    json_decref(more);
    json_array_append_new(array, object);
}

static json_t *worst_json(const Summary *summary)
{
    const Run *run = summary->run;
    json_t *bursts = json_array(), *waits = json_array(), *findings = json_array();
    for (const Burst *burst = summary->bursts; burst < summary->bursts + summary->n_bursts; burst++)
        append_merged(bursts, interval_json(burst->interval.start, burst->interval.end),
                      json_pack("{sI so}", "reloads", (json_int_t)burst->count, "bytes",
                                bytes_json(run, burst->bytes)));
    for (const Wait *wait = summary->waits; wait < summary->waits + summary->n_waits; wait++)
        append_merged(waits, interval_json(wait->start, wait->end),
                      json_pack("{ss? so ss}", "worker", run->workers[wait->worker].name, "node",
                                report_json_node(run, run->workers[wait->worker].node), "for",
                                wait->kind == WAIT_SENDER ? "sender" : "data"));
    for (const Finding *finding = run->findings; finding < run->findings + run->n_findings;
         finding++)
        append_merged(
            findings, interval_json(finding->start, finding->end),
            json_pack("{ss ss so so}", "tool", finding->tool, "name", finding->name, "duration_ms",
                      report_json_time(finding->duration), "rank",
                      report_json_count(finding->rank == NONE ? UNKNOWN : (int64_t)finding->rank)));
    json_t *worst =
        json_pack("{so so so}", "reloading", bursts, "waits", waits, "reported", findings);
    if (summary->total.reloads == UNKNOWN)
        json_object_set_new(worst, "reloading", json_null());
    if (summary->total.waited == UNKNOWN)
        json_object_set_new(worst, "waits", json_null());
    return worst;
}

static json_t *tile_json(const Run *run, uint32_t index)
{
    const Tile *tile = &run->tiles[index];
    return json_pack("{ss si si}", "matrix", run->matrices[tile->matrix].name, "x", tile->x, "y",
                     tile->y);
}

static json_t *most_reloaded_json(const Summary *summary)
{
    if (summary->total.reloads == UNKNOWN)
        return json_null();
    json_t *tiles = json_array();
    for (const TileSummary *tile = summary->most_reloaded;
         tile < summary->most_reloaded + summary->n_most_reloaded; tile++)
        append_merged(tiles, tile_json(summary->run, tile->tile),
                      json_pack("{sI sI sI}", "reloads", (json_int_t)tile->reloads, "loads",
                                (json_int_t)tile->loads, "evictions", (json_int_t)tile->evictions));
    return tiles;
}

static json_t *failed_laws_json(const Run *run)
{
    json_t *laws = json_array();
    for (Law law = 0; law < N_LAWS; law++) {
        Violation first = law_violations(run, law);
        if (first.count == 0)
            continue;
        json_t *place = json_pack("{so so so}", "time_ms",
                                  report_json_time(first.time == NEVER ? UNKNOWN : first.time),
                                  "node", report_json_node(run, first.node), "tile",
                                  first.tile == NONE ? json_null() : tile_json(run, first.tile));
        json_array_append_new(laws,
                              json_pack("{si ss sI so}", "law", law + 1, "rule", law_text(law),
                                        "count", (json_int_t)first.count, "first", place));
    }
    return laws;
}

static json_t *thrashing_json(const Run *run)
{
    if (run->thrashing_reloads == 0)
        return json_null();
    json_t *thrashing = interval_json(run->work.end, run->window.end);
    json_object_set_new(thrashing, "reloads", json_integer((json_int_t)run->thrashing_reloads));
    return thrashing;
}

json_t *report_json_lines(const GPtrArray *lines)
{
    json_t *array = json_array();
    for (guint i = 0; i < lines->len; i++) {
        g_autofree char *clean = text_clean(lines->pdata[i], -1);
        json_array_append_new(array, json_string(clean));
    }
    return array;
}

json_t *report_json_scope(const Summary *summary)
{
    Scope scope = summary->scope;
    if (scope_is_whole(scope))
        return json_null();
    return json_pack(
        "{so so so}", "from_ms",
        report_json_time(scope.interval.start == LONG_AGO ? UNKNOWN : scope.interval.start),
        "to_ms", report_json_time(scope.interval.end == NEVER ? UNKNOWN : scope.interval.end),
        "tiles", report_json_count(scope_count_tiles(scope, summary->run)));
}

json_t *report_json_totals(const double figures[N_COLUMNS])
{
    json_t *totals = json_object();
    for (Column column = 0; column < N_COLUMNS; column++) {
        Quantity quantity = column_table[column].quantity;
        double value = figures[column];
        gboolean whole =
            (quantity == QUANTITY_COUNT || quantity == QUANTITY_BYTES) && value < 0x1p63;
        if (!column_is_relative(column))
            json_object_set_new(totals, column_table[column].key,
                                whole ? json_integer(llround(value)) : report_json_real(value));
    }
    return totals;
}

json_t *report_json_caveats(unsigned kinds)
{
    json_t *names = json_array();
    for (unsigned bit = 0; caveat_names[bit]; bit++)
        if (kinds & 1U << bit)
            json_array_append_new(names, json_string(caveat_names[bit]));
    return names;
}

json_t *report_json_makespan(const Summary *summary)
{
    return report_json_time(run_knows(summary->run, KNOWS_TIMES) ? interval_length(summary->window)
                                                                 : UNKNOWN);
}

void report_add_forecast(json_t *report, const Run *run)
{
    Forecast forecast = run->forecast;
    json_object_set_new(report, "forecast",
                        forecast_exists(forecast)
                            ? json_pack("{so so so}", "low_ms", report_json_time(forecast.low),
                                        "high_ms", report_json_time(forecast.high), "replay_error",
                                        report_json_real(forecast.replay_error))
                            : json_null());
    json_object_set_new(report, "no_forecast",
                        run->no_forecast ? json_string(run->no_forecast) : json_null());
}

static json_t *settings_json(const Run *run)
{
    if (!run->settings)
        return json_null();
    json_t *object = json_object();
    g_auto(GStrv) variables = settings_split(run->settings);
    for (char **variable = variables; *variable; variable++) {
        g_auto(GStrv) parts = g_strsplit(*variable, "=", 2);
        json_object_set_new(object, parts[0], json_string(parts[1]));
    }
    return object;
}

json_t *report_json(const Summary *summary)
{
    const Run *run = summary->run;
    json_t *report = json_pack(
        "{ss so so so so so so so so so so so so so so}", "format", run->format, "tasks",
        report_json_count(summary->total.tasks), "window",
        interval_json(summary->window.start, summary->window.end), "makespan_ms",
        report_json_makespan(summary), "moved_bytes",
        report_json_count(summary->total.loaded_bytes), "matrices", matrices_json(run), "nodes",
        nodes_json(summary), "links", links_json(summary), "workers", workers_json(summary),
        "most_reloaded", most_reloaded_json(summary), "worst", worst_json(summary), "notes",
        report_json_lines(run->notes), "warnings", report_json_lines(run->public_warnings),
        "failed_laws", failed_laws_json(run), "thrashing", thrashing_json(run));
    double figures[N_COLUMNS];
    columns_of_summary(summary, figures);
    json_t *totals = report_json_totals(figures);
    json_object_set(report, "flops", json_object_get(totals, "flops"));
    json_object_set_new(report, "scope", report_json_scope(summary));
    json_object_set_new(report, "working_set_bytes", report_json_count(summary->working_set_bytes));
    json_object_set_new(report, "totals", totals);
    json_object_set_new(report, "simulated",
                        run->simulation ? json_string(run->simulation) : json_null());
    unsigned part = scope_is_whole(summary->scope) ? 0 : CAVEAT_PART;
    json_object_set_new(report, "caveats", report_json_caveats(run_caveats(run).kinds | part));
    double reducing = part ? NAN : run_problem(run).reducing_tasks;
    json_object_set_new(report, "reducing_tasks",
                        report_json_count(isnan(reducing) ? UNKNOWN : llround(reducing)));
    report_add_forecast(report, run);
    json_object_set_new(report, "settings", settings_json(run));
    return report;
}

json_t *report_json_states(const Run *run)
{
    g_autoptr(GArray) states = summary_states(run);
    json_t *array = json_array();
    for (guint i = 0; i < states->len; i++) {
        const StateTotal *state = &g_array_index(states, StateTotal, i);
        json_array_append_new(array, json_pack("{ss ss? sI so}", "name", state->name, "type",
                                               state->category, "count", (json_int_t)state->count,
                                               "duration_ms", report_json_time(state->duration)));
    }
    return array;
}

json_t *report_json_tile_history(const Summary *summary, uint32_t tile)
{
    const Run *run = summary->run;
    g_autoptr(GArray) history = tile_history(run, tile);
    json_t *events = json_array(), *object = tile_json(run, tile);
    for (guint i = 0; i < history->len; i++) {
        const TileEvent *event = &g_array_index(history, TileEvent, i);
        if (!scope_has_time(summary->scope, event->time))
            continue;
        json_array_append_new(events, json_pack("{so ss so so ss? sb}", "time_ms",
                                                report_json_time(event->time), "event", event->what,
                                                "node", report_json_node(run, event->node), "from",
                                                report_json_node(run, event->from), "task",
                                                event->task, "prefetch", event->prefetch));
    }
    json_object_set_new(object, "events", events);
    return object;
}

void report_print_json(const json_t *json)
{
    json_dumpf(json, stdout, REPORT_JSON_STYLE);
    putchar('\n');
}

void report_nodes_csv(const Summary *summary)
{
    g_autoptr(GString) headings = g_string_new("id,name");
    for (size_t field = 0; field < G_N_ELEMENTS(node_fields); field++)
        g_string_append_printf(headings, "%s,%s",
                               field == FIELDS_BEFORE_WAITS ? ",wait_ms,collective_ms" : "",
                               node_fields[field].key);
    for (Activity activity = 0; activity < N_ACTIVITIES; activity++)
        g_string_append_printf(headings, ",%s_ms", report_activity_keys[activity]);
    Table *table = table_new(
        TRUE,
        g_string_append(headings, ",simulated,allocating_ms,requested_evictions,migration_loads")
            ->str);
    for (uint32_t i = 0; i < summary->run->n_nodes; i++) {
        const NodeSummary *node = &summary->nodes[i];
        table_text(table, node_id(&summary->run->nodes[i]).text);
        table_text(table, summary->run->nodes[i].name);
        for (size_t field = 0; field < G_N_ELEMENTS(node_fields); field++) {
            if (field == FIELDS_BEFORE_WAITS) {
                table_span(table, node->waited);
                table_span(table, node->in_collectives);
            }
            table_count(table, node_field(node, field));
        }
        for (Activity activity = 0; activity < N_ACTIVITIES; activity++)
            table_span(table, node->time[activity]);
        table_text(table, summary->run->simulation ? summary->run->simulation : "");
        table_span(table, node->allocating);
        table_count(table, node->requested_evictions);
        table_count(table, node->migration_loads);
    }
    table_finish(table);
}
