/* The keys of `why --json` on what would help. */
#include "cli/reports/why.h"

static json_t *lever_json(const Run *run, const Lever *lever)
{
    const Trial *trial = &lever->trial;
    return json_pack("{ss so so so sb ss ss?}", "flags", trial_flags(trial), "makespan_ms",
                     report_json_time(trial->makespan), "low_ms",
                     report_json_time(trial->forecast.low), "high_ms",
                     report_json_time(trial->forecast.high), "helps", lever->helps, "name",
                     lever_name(lever, FALSE), "starpu", lever_starpu_setting(run, lever));
}

void report_add_levers(json_t *report, const Summary *summary)
{
    const Run *run = summary->run;
    const Levers *levers = summary_has_levers(summary) ? run_levers(run) : NULL;
    const EnoughRoom *room = levers ? run_enough_room(run) : NULL;
    json_t *list = levers ? json_array() : json_null();
    for (unsigned i = 0; levers && i < levers->count; i++)
        json_array_append_new(list, lever_json(run, &levers->all[i]));
    report_add_forecast(report, run);
    if (summary_has_levers(summary) && !levers)
        json_object_set_new(report, "no_forecast", json_string(run_replay_check(run)->obstacle));
    json_object_set_new(report, "levers", list);
    json_object_set_new(report, "enough_room_bytes",
                        report_json_count(room ? (int64_t)room->enough.room.amount : UNKNOWN));
}

void report_add_levers_of_gap(json_t *against, const Gap *gap)
{
    const Run *slower = gap->summaries[gap->slower]->run;
    const Levers *levers = gap_has_levers(gap) ? run_levers(slower) : NULL;
    json_t *list = levers ? json_array() : json_null();
    for (unsigned i = 0; levers && i < levers->count; i++) {
        json_t *lever = lever_json(slower, &levers->all[i]);
        json_object_set_new(
            lever, "closes",
            report_json_real(lever_closes(&levers->all[i], slower, gap->whole.growth)));
        json_array_append_new(list, lever);
    }
    json_object_set_new(against, "levers", list);
    json_object_set_new(
        against, "order_and_placement_ms",
        report_json_time(levers ? levers_leave(slower, gap->whole.growth) : UNKNOWN));
}
