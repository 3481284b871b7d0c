#include "cli/reports/stats.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/runs.h"

static void print_json(const Summary *summary, const Options *options, uint32_t tile)
{
    g_autoptr(json_t) json = report_json(summary);
    if (options->run.want_states)
        json_object_set_new(json, "states", report_json_states(summary->run));
    if (tile != NONE)
        json_object_set_new(json, "tile", report_json_tile_history(summary, tile));
    report_print_json(json);
}

static gboolean check_usage(const Options *options, GError **error)
{
    gboolean follows = options->picture.tile != NULL;
    if (!options->json && options->run.want_states + options->links + options->sweep + follows > 1)
        return misuse(
            error,
            "--states, --links, --sweep and --tile each print one table; give one, or add --json");
    static const char *const narrowing[] = {"from", "to", "matrix", "region"};
    for (size_t i = 0; i < G_N_ELEMENTS(narrowing); i++)
        if (options_given(options, narrowing[i]) && (options->sweep || options->run.want_states))
            return misuse(error, "--%s covers the whole run, so leave out --%s",
                          options->sweep ? "sweep" : "states", narrowing[i]);
    return TRUE;
}

static gboolean run_stats(const Options *options, GError **error)
{
    gboolean follows = options->picture.tile != NULL;
    if (!check_usage(options, error))
        return FALSE;
    g_autoptr(Run) run = runs_read_one(options, error);
    uint32_t tile = NONE;
    if (!run || (follows && !run_find_tile(run, options->picture.tile, &tile, error)))
        return FALSE;
    if (options->sweep && !options->json && !(run->knows & KNOWS_OPERANDS))
        return fail(error,
                    "%s: does not say which tiles each task used, so there is no optimum to sweep; "
                    "give the FxT file, or tasks.rec beside paje.trace",
                    options->operands[0]);
    if (options->run.want_states && run->n_states == 0 && (run->knows & KNOWS_TASKS))
        console_warn("this trace gives kernels and waits only; for every worker state, give "
                     "paje.trace or trace.rec from starpu_fxt_tool");

    Scope scope = WHOLE_RUN;
    if (!selection_check(&options->picture.selection, (const Run *const[]){run}, 1, error) ||
        !when_resolve_scope(run, options->picture.from, options->picture.to, &scope, error))
        return FALSE;
    g_autofree uint8_t *selected_tiles = selection_tiles(&options->picture.selection, run);
    scope.selected_tiles = selected_tiles;
    g_autoptr(Summary) summary = summary_new_within(run, scope);
    if (!options->json && !options->csv) {
        report_simulation(run);
        report_scope(summary);
    }
    if (options->json)
        print_json(summary, options, tile);
    else if (follows)
        report_tile_history(summary, tile, options->csv);
    else if (options->run.want_states)
        report_states(run, options->csv);
    else if (options->links)
        report_links(summary, options->csv);
    else if (options->sweep)
        report_sweep(summary, options->csv);
    else if (options->csv)
        report_nodes_csv(summary);
    else
        report_text(summary);
    return TRUE;
}

const Command stats_command = {
    .name = "stats",
    .operands = "TRACE... [--json|--csv]",
    .summary = "Count what moved where, node by node",
    .examples = "  tilereel stats prof_file_me_0\n"
                "  tilereel stats run/ --json\n"
                "  tilereel stats run/ --tile A:3,5\n"
                "  tilereel stats run/ --from iteration:3 --to iteration:3 --region 4-9,10-15\n"
                "  tilereel stats trace.rec --states --csv\n",
    .audience = FOR_STATS,
    .least = 1,
    .most = LIMIT_FILES,
    .run = run_stats,
};
