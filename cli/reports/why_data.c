#include "cli/reports/why.h"

#include "replay/analyses/floor.h"
#include "replay/explanation/headline.h"

/* The JSON is built in memory, at about 2 kB an eviction. The CSV lists any number. */
#define MOST_IN_JSON 15000

static json_t *tile_json(const Run *run, uint32_t copy)
{
    const char *name = run_copy_name(run, copy);
    return name ? json_string(name) : json_null();
}

static Time needed_after(const Run *run, const Eviction *eviction)
{
    return eviction->needed_by == NONE ? UNKNOWN : eviction_needed_after(run, eviction);
}

static Time stall_of(const Summary *summary, const Eviction *eviction)
{
    return summary_knows_stalls(summary) ? eviction->stall : UNKNOWN;
}

static json_t *eviction_json(const Summary *summary, const Eviction *eviction, guint number)
{
    const Run *run = summary->run;
    return json_pack("{si so so so ss? so so so so}", "number", number, "node",
                     report_json_node(run, run->copies[eviction->victim].node), "tile",
                     tile_json(run, eviction->victim), "time_ms", report_json_time(eviction->time),
                     "kind", eviction_kind_name(eviction->kind), "made_room_for",
                     tile_json(run, eviction->made_room_for), "better_victim",
                     tile_json(run, eviction->better_victim), "needed_after_ms",
                     report_json_time(needed_after(run, eviction)), "stall_ms",
                     report_json_time(stall_of(summary, eviction)));
}

static gboolean is_listed(const Summary *summary, const Eviction *eviction, const Eviction *only)
{
    return only ? eviction == only : summary_has_eviction(summary, eviction);
}

static json_t *evictions_json(const Summary *summary, const Eviction *only)
{
    if (!summary->hindsight)
        return json_null();
    json_t *array = json_array();
    g_autoptr(GPtrArray) ranked = hindsight_rank(summary->hindsight, summary->run);
    for (guint i = 0; i < ranked->len && json_array_size(array) < MOST_IN_JSON; i++)
        if (is_listed(summary, ranked->pdata[i], only))
            json_array_append_new(array, eviction_json(summary, ranked->pdata[i], i + 1));
    return array;
}

static json_t *causes_json(const Summary *summary)
{
    const NodeSummary *total = &summary->total;
    return json_pack("{so so so so so so}", "total", report_json_count(summary->worked_loads),
                     "first", report_json_count(total->first_loads), "placement",
                     report_json_count(total->placement_loads), "order",
                     report_json_count(total->order_loads), "choices",
                     report_json_count(total->choice_loads), "migrations",
                     report_json_count(total->migration_loads));
}

static json_t *eviction_counts_json(const Summary *summary)
{
    const NodeSummary *total = &summary->total;
    const uint32_t *counts = summary->eviction_counts;
    int64_t unjudged = summary->hindsight ? (int64_t)counts[EVICTION_UNJUDGED] : UNKNOWN;
    int64_t forced = unjudged == 0 ? (int64_t)counts[EVICTION_FORCED] : UNKNOWN;
    return json_pack("{so so so so so so}", "total", report_json_count(total->evictions),
                     "harmless", report_json_count(total->harmless_evictions), "needless",
                     report_json_count(total->needless_evictions), "forced",
                     report_json_count(forced), "requested",
                     report_json_count(total->requested_evictions), "unknown",
                     report_json_count(unjudged));
}

void report_why_json(const Summary *summary, const Eviction *only, const Gap *gap)
{
    const Run *run = summary->run;
    const NodeSummary *total = &summary->total;

    json_t *warnings = report_json_lines(run->public_warnings);
    if (!only && summary->hindsight && total->evictions > MOST_IN_JSON)
        json_array_append_new(
            warnings, json_sprintf("only the %s costliest evictions are listed; --csv lists all",
                                   format_count(MOST_IN_JSON).text));
    g_autoptr(PathTotals) path = path_totals_new(run, summary->window);
    g_autoptr(json_t) json = json_pack(
        "{ss? so so so so sb so so ss? so so}", "bound_by", bound_name(path_bound(run, path)),
        "makespan_ms", report_json_makespan(summary), "floor_ms",
        report_json_time(floor_of(summary).time), "time_ms", report_json_activities(total),
        "allocating_ms", report_json_time(total->allocating), "time_is_estimate",
        total->time_is_estimate, "loads", causes_json(summary), "eviction_counts",
        eviction_counts_json(summary), "simulated", run->simulation, "warnings", warnings, "scope",
        report_json_scope(summary));
    json_object_set_new(json, "headline", json_pack("s?", headline_of_run(summary, NULL).text));
    report_add_time(json, summary, path);
    report_add_levers(json, summary);
    json_t *against = gap ? report_json_gap(gap) : json_null();
    if (gap)
        report_add_levers_of_gap(against, gap);
    json_object_set_new(json, "against", against);
    json_object_set_new(json, "evictions", evictions_json(summary, only));
    report_print_json(json);
}

static void add_tile(Table *table, const Run *run, uint32_t copy)
{
    const char *name = run_copy_name(run, copy);
    table_text(table, name ? name : "");
}

void report_why_csv(const Summary *summary, const Eviction *only)
{
    const Run *run = summary->run;
    g_autoptr(GPtrArray) ranked = hindsight_rank(summary->hindsight, run);
    Table *table = table_new(
        TRUE, "number,node,tile,time_ms,kind,made_room_for,better_victim,needed_after_ms,stall_ms");
    for (guint i = 0; i < ranked->len; i++) {
        const Eviction *eviction = ranked->pdata[i];
        if (!is_listed(summary, eviction, only))
            continue;
        table_count(table, i + 1);
        table_text(table, node_id(&run->nodes[run->copies[eviction->victim].node]).text);
        add_tile(table, run, eviction->victim);
        table_moment(table, eviction->time);
        table_text(table,
                   eviction->kind == EVICTION_UNJUDGED ? "" : eviction_kind_name(eviction->kind));
        add_tile(table, run, eviction->made_room_for);
        add_tile(table, run, eviction->better_victim);
        table_span(table, needed_after(run, eviction));
        table_span(table, stall_of(summary, eviction));
    }
    table_finish(table);
}
