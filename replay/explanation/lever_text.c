#include "replay/explanation/lever_text.h"

#include "replay/model/settings.h"

const char *lever_name(const Lever *lever, gboolean starts_sentence)
{
    static const char *const names[N_LEVER_KINDS] = {[LEVER_ROOM] = "twice the memory",
                                                     [LEVER_BANDWIDTH] = "links twice as fast",
                                                     [LEVER_EVICTIONS] = "optimal evictions",
                                                     [LEVER_LOOKAHEAD] = "fetching nothing ahead",
                                                     [LEVER_GPU_SPEED] = "GPUs twice as fast"};
    unsigned ahead = lever->trial.what_if.lookahead;
    const char *name =
        ahead > 0 ? text_intern_printf("fetching just %u task%s ahead", ahead, plural(ahead))
                  : names[lever->kind];
    return starts_sentence ? text_intern_printf("%c%s", g_ascii_toupper(*name), name + 1) : name;
}

/* Where all the nodes that do the work have one known limit. */
static const char *twice_the_limit(const Run *run)
{
    NodeLimit common = {0};
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        if (!node_kind_does_work(run->nodes[i].kind, run->busy_kinds))
            continue;
        NodeLimit limit = settings_limit(run, i);
        if (!limit.variable || (common.variable && common.variable != limit.variable))
            return NULL;
        common = limit;
    }
    return common.variable
               ? text_intern_printf("%s=%" G_GUINT64_FORMAT, common.variable, 2 * common.mebibytes)
               : NULL;
}

const char *lever_starpu_setting(const Run *run, const Lever *lever)
{
    gboolean on_gpus = explanation_gpus_work(run);
    if (lever->kind == LEVER_ROOM && twice_the_limit(run))
        return twice_the_limit(run);
    if (lever->kind == LEVER_ROOM)
        return on_gpus ? "twice the STARPU_LIMIT_CUDA_MEM" : "twice the STARPU_LIMIT_CPU_MEM";
    if (lever->kind != LEVER_LOOKAHEAD)
        return NULL;
    return on_gpus ? text_intern_printf("STARPU_PREFETCH=0 STARPU_CUDA_PIPELINE=%u",
                                        lever->trial.what_if.lookahead + 1)
                   : "STARPU_PREFETCH=0";
}

const char *explanation_of_replay_error(double error)
{
    return text_intern_printf("replayed unchanged, the run is off by %s",
                              fabs(error) < 0.01 ? "under 1%"
                                                 : explanation_percent(fabs(error)).text);
}

static void tell_lever(GArray *lines, const Run *run, const Lever *lever)
{
    const char *setting = lever_starpu_setting(run, lever);
    explanation_add_row(lines, forecast_format_time(lever->trial.makespan), "(%s) %s%s%s",
                        forecast_format_range(lever->trial.forecast).text, lever_name(lever, FALSE),
                        setting ? ": " : "", setting ? setting : "");
}

const EnoughRoom *levers_only_more_room(const Run *run)
{
    const EnoughRoom *room = run_levers(run)->n_helpful == 0 ? run_enough_room(run) : NULL;
    return room && room->evicted && trial_helps(run, &room->enough) ? room : NULL;
}

static void tell_of_no_help(GArray *lines, const Run *run)
{
    const Levers *levers = run_levers(run);
    gboolean is_alone = levers->n_helpful == 0;
    const char *names[N_LEVER_KINDS];
    unsigned count = 0;
    for (unsigned i = levers->n_helpful; i < levers->count; i++)
        names[count++] = lever_name(&levers->all[i], FALSE);
    g_autofree char *list = text_join_choices(names, count);
    if (is_alone && count == 0)
        explanation_start(lines, "Nothing that a forecast can change would help: the run moves no "
                                 "data, and has no GPU at work.");
    else if (is_alone)
        explanation_start(lines,
                          "%s would help while the tasks keep their workers and their order. "
                          "By forecast (%s), no clear gain would come from %s.",
                          levers_only_more_room(run) ? "Only much more memory" : "Nothing",
                          explanation_of_replay_error(levers->all[0].trial.forecast.replay_error),
                          list);
    else if (count > 0)
        explanation_add(lines, "No clear gain would come from %s.", list);
}

static void tell_enough_room(GArray *lines, const Run *run)
{
    const EnoughRoom *room = run_enough_room(run);
    if (!room)
        return;
    uint64_t enough = room->enough.room.amount;
    explanation_add(lines,
                    "Enough memory for %s, to come within %s of the time with no limit, is %s%s. "
                    "The run %s %s.",
                    explanation_gpus_work(run) ? "a GPU" : "RAM",
                    explanation_percent(ENOUGH_WITHIN).text, enough_room_format(room, enough).text,
                    room->tile ? short_text(" (%s)", format_bytes(enough).text).text : "",
                    room->evicted ? "had" : "used up to",
                    enough_room_format(room, room->recorded).text);
}

void explain_levers(GArray *lines, const Run *run, LeverCommand *command, const void *data)
{
    const Levers *levers = run_levers(run);
    if (!levers) {
        explanation_start(lines, "There is no forecast of what would help, as %s.",
                          run_replay_check(run)->obstacle);
        return;
    }
    if (levers->n_helpful > 0)
        explanation_start(lines, "What would help, by forecast (%s):",
                          explanation_of_replay_error(levers->all[0].trial.forecast.replay_error));
    for (const Lever *lever = levers->all; lever < levers->all + levers->n_helpful; lever++) {
        tell_lever(lines, run, lever);
        explanation_add_command(lines, command(lever, data));
    }
    tell_of_no_help(lines, run);
    tell_enough_room(lines, run);
    if (levers->n_helpful > 0 && (run->n_ranks > 1 || !explanation_gpus_work(run)))
        explanation_add(
            lines, "Forecasts for a disk or for messages have not been checked against real runs.");
}

double lever_closes(const Lever *lever, const Run *slower, Time gap)
{
    double saved = (double)(interval_length(slower->window) - lever->trial.makespan);
    return lever->helps && gap > 0 ? MIN(saved / (double)gap, 1) : 0;
}

Time levers_leave(const Run *slower, Time gap)
{
    const Levers *levers = run_levers(slower);
    double most = 0;
    for (const Lever *lever = levers->all; lever < levers->all + levers->count; lever++)
        if (lever->kind == LEVER_EVICTIONS || lever->kind == LEVER_LOOKAHEAD)
            most = MAX(most, lever_closes(lever, slower, gap));
    return llround((1 - most) * (double)gap);
}

/* Whether most of the gap is that the same tasks computed for longer, on all workers together. */
static gboolean is_due_to_kernels(const Gap *gap)
{
    const Summary *slow = gap->summaries[gap->slower], *fast = gap->summaries[!gap->slower];
    double longer =
        gap->times[gap->slower][ACTIVITY_COMPUTING] - gap->times[!gap->slower][ACTIVITY_COMPUTING];
    return 2 * longer > (double)gap->whole.growth &&
           summary_real(slow->total.time[ACTIVITY_COMPUTING]) >
               1.1 * summary_real(fast->total.time[ACTIVITY_COMPUTING]);
}

void explain_levers_of_gap(GArray *lines, const Gap *found, const char *label)
{
    const Run *slower = found->summaries[found->slower]->run;
    Time gap = found->whole.growth;
    const char *kernels = "the kernels' own time, which changes with the workers that run them, "
                          "and with what else the machine does: repeat both runs";
    const Levers *levers = run_levers(slower);
    if (!levers) {
        explanation_start(lines, "There is no forecast of what would close the gap, as for %s %s.",
                          label, run_replay_check(slower)->obstacle);
        return;
    }
    if (levers->n_helpful == 0) {
        explanation_start(
            lines,
            "By forecast, no change of memory, links, evictions, fetching or GPUs would clearly "
            "help %s. That leaves %s.",
            label, is_due_to_kernels(found) ? kernels : "the order and placement of its tasks");
        return;
    }
    explanation_start(lines,
                      "How much of the gap one change to %s would close, by forecast:", label);
    for (const Lever *lever = levers->all; lever < levers->all + levers->n_helpful; lever++) {
        double share = lever_closes(lever, slower, gap);
        /* The range is wider than a tenth of most gaps. */
        explanation_add_row(lines,
                            share < 1 ? short_text("%.0f%%", CLAMP(round(10 * share), 1, 9) * 10)
                                      : short_text("all"),
                            "with %s: %s (%s), by %s", lever_name(lever, FALSE),
                            forecast_format_time(lever->trial.makespan).text,
                            forecast_format_range(lever->trial.forecast).text,
                            trial_flags(&lever->trial));
    }
    Time rest = levers_leave(slower, gap);
    if (rest == 0)
        explanation_add(
            lines,
            "Evictions or fetching alone would close it, with the same order and placement.");
    else
        explanation_add(lines,
                        "Better evictions or fetching would leave about %s of it. On the same "
                        "machine, that rest is %s.",
                        forecast_format_time(rest).text,
                        is_due_to_kernels(found) ? kernels
                                                 : "the order and placement of the tasks");
}
