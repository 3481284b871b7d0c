#include "cli/runs.h"

#include "base/text_list.h"
#include "cli/console.h"
#include "cli/labels.h"

/* The second would silently win, where the user may have meant to compare the two. */
static gboolean check_rooms(const GArray *rooms, GError **error)
{
    unsigned for_all = 0;
    for (guint i = 0; i < rooms->len; i++)
        for_all += g_array_index(rooms, NodeSize, i).node == NULL;
    return for_all < 2 ||
           misuse(error,
                  "--room was given twice for all nodes; to compare two sizes, write each run "
                  "with `tilereel export --room`, and compare those");
}

gboolean runs_settle_policies(Options *options, gboolean compares, GError **error)
{
    GArray *policies = options->policies;
    if (policies->len == 0) {
        const Policy *implied = options->rooms->len > 0 ? policy_named("starpu") : NULL;
        g_array_append_val(policies, implied);
    }
    if (policies->len > 1 && !compares)
        return misuse(error,
                      "--policy was given %u times; `tilereel compare` sets policies side by side",
                      policies->len);
    if (!check_rooms(options->rooms, error))
        return FALSE;
    gboolean simulates = FALSE;
    for (guint i = 0; i < policies->len; i++) {
        simulates |= POLICY(options, i) != NULL;
        for (guint j = 0; j < i; j++)
            if (POLICY(options, i) == POLICY(options, j))
                return misuse(error, "the same --policy was given twice; give each once");
    }
    return simulates || options->rooms->len == 0 ||
           misuse(error, "--room is for a simulated run, and --policy recorded is the run as it "
                         "was; give another --policy");
}

gboolean runs_apply_policies(const Run *recording, const char *path, const Options *options,
                             RunReceiver receiver, GError **error)
{
    text_list_add_all(receiver.warnings, recording->warnings);
    for (guint i = 0; i < options->policies->len; i++) {
        const Policy *policy = POLICY(options, i);
        g_autoptr(Run) run =
            policy ? simulate(recording, policy, options->rooms, error) : run_ref(recording);
        if (!run) {
            g_prefix_error(error, "%s: ", path);
            return FALSE;
        }
        text_list_add_all(receiver.warnings, run->warnings);
        receiver.take(run, receiver.data);
    }
    return TRUE;
}

static void add_to_set(const Run *run, void *data)
{
    RunSet *set = data;
    set->runs[set->n_runs++] = run_ref(run);
}

/* Adds the run under each policy, and prints the warnings. `name` may be NULL. */
static gboolean add_runs(const char *const *paths, const char *name, const Options *options,
                         RunSet *set, GError **error)
{
    if (!options->quiet)
        console_status("Reading", paths[0]);
    g_autoptr(Run) recording = run_read(paths, &options->run, error);
    console_clear_status();
    if (!recording)
        return FALSE;
    g_autoptr(GPtrArray) warnings = text_list_new();
    gboolean added = runs_apply_policies(recording, paths[0], options,
                                         (RunReceiver){add_to_set, set, warnings}, error);
    for (guint i = 0; i < warnings->len; i++)
        runs_warn(name, warnings->pdata[i]);
    return added;
}

void runs_warn(const char *name, const char *warning)
{
    console_warn("%s%s%s", name ? name : "", name ? ": " : "", warning);
}

Run *runs_read_one(const Options *options, GError **error)
{
    RunSet set = {0};
    if (!add_runs((const char *const *)options->operands, NULL, options, &set, error))
        return NULL;
    Run *run = (Run *)set.runs[0];
    /* Most tables of CSV have no place to say it. */
    if (run->simulation && options->csv && !options->quiet)
        console_report("This run is simulated: %s", run->simulation);
    return run;
}

Run *runs_read_other(const char *path, const char *name, const Options *options, GError **error)
{
    RunSet set = {0};
    if (!add_runs((const char *const[]){path, NULL}, name, options, &set, error))
        return NULL;
    return (Run *)set.runs[0];
}

const char *runs_label(const Options *options, const GArray *operands, unsigned operand,
                       unsigned policy)
{
    const GArray *given = options->picture.labels;
    const RunOperand *own = RUN_OPERAND(operands, operand);
    const Policy *simulated = POLICY(options, policy);
    if (options->policies->len > 1 && given->len > 0)
        return g_array_index(given, const char *, operand * options->policies->len + policy);
    if (!own->name && options->policies->len > 1)
        return simulated ? text_intern_printf("simulated %s", simulated->name) : "recorded";
    const char *name = own->name ? own->name : label_of_path(own->path);
    return simulated ? text_intern_printf("%s, simulated %s", name, simulated->name) : name;
}

const char *runs_title(const Options *options, const GArray *operands)
{
    if (options->policies->len == 1 && !POLICY(options, 0))
        return NULL;
    g_autoptr(GString) title = g_string_new(NULL);
    for (guint i = 0; i < operands->len; i++) {
        const RunOperand *operand = RUN_OPERAND(operands, i);
        g_string_append_printf(title, "%s%s", i ? " vs " : "",
                               operand->name ? operand->name : label_of_path(operand->path));
    }
    for (guint i = 0; i < options->policies->len; i++)
        g_string_append_printf(title, "%s%s", i ? " vs " : ": ", runs_policy_name(options, i));
    return text_intern(title->str);
}

gboolean runs_read_all(const Options *options, const GArray *operands, RunSet *set, GError **error)
{
    for (guint i = 0; i < operands->len; i++) {
        const RunOperand *operand = RUN_OPERAND(operands, i);
        if (!add_runs((const char *const[]){operand->path, NULL}, operand->name, options, set,
                      error))
            return FALSE;
    }
    for (unsigned i = 0, count = options->policies->len; i < set->n_runs; i++)
        set->labels[i] = runs_label(options, operands, i / count, i % count);
    set->title = runs_title(options, operands);
    for (unsigned i = options->policies->len; i < set->n_runs; i += options->policies->len) {
        Problem first = run_problem(set->runs[0]), own = run_problem(set->runs[i]);
        g_autofree char *of_problems =
            comparison_warn_of_problems(&first, set->labels[0], &own, set->labels[i]);
        g_autofree char *of_workers =
            comparison_warn_of_workers(set->runs[0], set->labels[0], set->runs[i], set->labels[i]);
        if (of_problems)
            runs_warn(NULL, of_problems);
        if (of_workers)
            runs_warn(NULL, of_workers);
    }
    return TRUE;
}
