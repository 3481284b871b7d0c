#include "cli/measures.h"

const Measure measures[N_MEASURES] = {
    [MAKESPAN] = {"makespan_ms", "makespan", report_json_time, table_span},
    [MOVED] = {"moved_bytes", "moved", report_json_count, table_bytes},
    [LOADS] = {"loads", "loads", report_json_count, table_count},
    [RELOADS] = {"reloads", "reloads", report_json_count, table_count},
    [AVOIDABLE] = {"avoidable_reloads", "avoidable", report_json_count, table_count},
    [EVICTIONS] = {"evictions", "evictions", report_json_count, table_count},
    [EXCESS] = {"loads_above_optimal", "above optimal", report_json_count, table_count},
};

int64_t measure_of(const Summary *summary, int which)
{
    const NodeSummary *total = &summary->total;
    return (int64_t[N_MEASURES]){
        interval_length(summary->window), total->loaded_bytes, total->loads,       total->reloads,
        total->avoidable_reloads,         total->evictions,    total->choice_loads}[which];
}

json_t *measures_json(const Summary *summary)
{
    json_t *totals = json_object();
    for (int m = 0; m < N_MEASURES; m++)
        json_object_set_new(totals, measures[m].key, measures[m].to_json(measure_of(summary, m)));
    json_object_set_new(totals, "times_optimal", report_json_real(summary_times_optimal(summary)));
    return totals;
}
