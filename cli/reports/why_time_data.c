/* The keys of `why --json` that say where the time went. docs/why.md defines them. */
#include "cli/reports/why.h"

#include "replay/analyses/time_account.h"

#include "replay/path/idle_causes.h"
#include "replay/path/late_loading.h"
#include "replay/path/task_graph.h"

#define MEMORY_SLICES 20

static json_t *shares_json(const Run *run, const GArray *shares)
{
    json_t *list = json_array();
    for (guint i = 0; i < shares->len; i++) {
        const PathShare *share = &g_array_index(shares, PathShare, i);
        json_t *entry = share->kernel
                            ? json_pack("{ss}", "name", share->kernel)
                            : json_pack("{so so}", "from", report_json_node(run, share->from), "to",
                                        report_json_node(run, share->to));
        json_object_set_new(entry, "ms", report_json_time(share->time));
        json_array_append_new(list, entry);
    }
    return list;
}

static json_t *unrecorded_json(const Run *run)
{
    json_t *keys = json_array();
    if (!path_kind_is_recorded(run, PATH_LOAD))
        json_array_append_new(keys, json_string("transfers_ms"));
    if (!path_kind_is_recorded(run, PATH_MAKING_ROOM))
        json_array_append_new(keys, json_string("making_room_ms"));
    if (!path_kind_is_recorded(run, PATH_SUBMISSION))
        json_array_append_new(keys, json_string("submission_ms"));
    return keys;
}

static json_t *path_json(const Run *run, const PathTotals *path)
{
    if (!path)
        return json_null();
    const Time *times = path->times;
    return json_pack("{so so so so so so so so si so}", "computing_ms",
                     report_json_time(times[PATH_COMPUTING]), "transfers_ms",
                     report_json_time(times[PATH_LOAD] + times[PATH_MESSAGE]), "making_room_ms",
                     report_json_time(times[PATH_MAKING_ROOM]), "submission_ms",
                     report_json_time(times[PATH_SUBMISSION]), "unexplained_ms",
                     report_json_time(times[PATH_UNEXPLAINED]), "kernels",
                     shares_json(run, path->kernels), "links", shares_json(run, path->links),
                     "messages_ms", report_json_time(times[PATH_MESSAGE]), "messages",
                     path->counts[PATH_MESSAGE], "unrecorded", unrecorded_json(run));
}

static json_t *graph_json(const Run *run)
{
    if (!task_graph_is_known(run))
        return json_null();
    const TaskGraph *graph = run_task_graph(run);
    return json_pack("{ss si si}", "from", run->n_dependencies > 0 ? "trace" : "operands",
                     "dependencies", graph->n_dependencies, "depth", task_graph_depth(run));
}

static json_t *idle_json(const Summary *summary)
{
    g_autoptr(IdleTotals) idle = idle_totals_new(summary);
    if (!idle)
        return json_null();
    json_t *ranks = json_array();
    for (guint i = 0; i < idle->pairs[IDLE_FOR_MESSAGE]->len; i++) {
        const IdlePair *pair = &g_array_index(idle->pairs[IDLE_FOR_MESSAGE], IdlePair, i);
        json_array_append_new(ranks, json_pack("{si si so}", "rank", pair->waiting, "for_rank",
                                               pair->awaited, "ms", report_json_time(pair->time)));
    }
    return json_pack("{so so so so so}", "task_ms", report_json_time(idle->times[IDLE_FOR_TASK]),
                     "message_ms", report_json_time(idle->times[IDLE_FOR_MESSAGE]), "submission_ms",
                     report_json_time(idle->times[IDLE_FOR_SUBMISSION]), "unexplained_ms",
                     report_json_time(idle->times[IDLE_UNEXPLAINED]), "ranks", ranks);
}

static void add_memory(json_t *report, const Summary *summary)
{
    g_autoptr(MemoryAccount) account =
        memory_account_new(summary->run, summary->scope, MEMORY_SLICES);
    MemoryShares whole = memory_account_shares(account, NONE, NONE);
    json_t *slices = memory_shares_are_known(whole) ? json_array() : json_null();
    for (unsigned i = 0; i < MEMORY_SLICES && memory_shares_are_known(whole); i++)
        json_array_append_new(slices, report_json_memory(memory_account_shares(account, NONE, i)));
    json_object_set_new(report, "memory_use", report_json_memory(whole));
    json_object_set_new(report, "memory_use_over_time", slices);
}

static json_t *rank_shares_json(const Summary *summary)
{
    if (summary->total.in_collectives == UNKNOWN)
        return json_null();
    RankShares shares = time_account_ranks(summary);
    return json_pack("{sf sf}", "waiting", shares.waiting, "in_collectives", shares.in_collectives);
}

void report_add_time(json_t *report, const Summary *summary, const PathTotals *path)
{
    const Run *run = summary->run;
    json_object_set_new(report, "path", path_json(run, path));
    json_object_set_new(report, "longest_chain_ms",
                        report_json_time(task_graph_longest_chain(run, summary->window).time));
    json_object_set_new(report, "graph", graph_json(run));
    json_object_set_new(report, "idle_by", idle_json(summary));
    json_object_set_new(report, "late_loading_ms", report_json_time(late_loading(summary)));
    json_object_set_new(report, "rank_shares", rank_shares_json(summary));
    add_memory(report, summary);
}

json_t *report_json_gap(const Gap *gap)
{
    double sign = gap->slower == 0 ? 1 : -1;
    json_t *parts = json_object(), *differences = json_array();
    for (Activity activity = 0; activity < N_ACTIVITIES; activity++)
        json_object_set_new(
            parts, report_activity_keys[activity],
            report_json_real((gap->times[0][activity] - gap->times[1][activity]) / MILLISECOND));
    for (const Difference *at = gap->differences; at < gap->differences + gap->n_differences; at++)
        json_array_append_new(differences, json_pack("{ss sf sf}", "name", at->key, "run",
                                                     at->values[0], "other", at->values[1]));
    json_t *opens =
        json_pack("{sf sf sf}", "from_share", gap->opens.from, "to_share", gap->opens.to, "gap_ms",
                  sign * (double)gap->opens.growth / MILLISECOND);
    return json_pack("{sf so so so so so}", "gap_ms",
                     sign * (double)gap->whole.growth / MILLISECOND, "gap_by", parts, "makespan_ms",
                     report_json_time(interval_length(gap->summaries[1]->window)), "opens", opens,
                     "differences", differences, "warnings",
                     report_json_lines(gap->summaries[1]->run->public_warnings));
}
