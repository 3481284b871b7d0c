#include "cli/runs.h"

#include "cli/console.h"
#include "cli/labels.h"

/* The second would silently win, where the user may have meant to compare the two. */
static gboolean check_rooms(const GArray *rooms, GError **error)
{
    unsigned for_all = 0;
    for (guint i = 0; i < rooms->len; i++)
        for_all += g_array_index(rooms, RoomChoice, i).node == NULL;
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

/* Leaves out those that `known`, which may be NULL, has too. `label` may be NULL. */
static void print_warnings(const Run *run, const Run *known, const char *label)
{
    for (guint i = 0; i < run->warnings->len; i++) {
        const char *warning = run->warnings->pdata[i];
        if (!known ||
            !g_ptr_array_find_with_equal_func(known->warnings, warning, g_str_equal, NULL))
            console_warn("%s%s%s", label ? label : "", label ? ": " : "", warning);
    }
}

static Run *read_recording(const char *const *paths, const Options *options, const char *label,
                           GError **error)
{
    if (!options->quiet)
        console_status("Reading", paths[0]);
    Run *run = run_read(paths, &options->run, error);
    console_clear_status();
    if (run)
        print_warnings(run, NULL, label);
    return run;
}

static Run *simulate_recording(const Run *recording, const Policy *policy, const Options *options,
                               const char *path, const char *label, GError **error)
{
    Run *run = simulate(recording, policy, options->rooms, error);
    if (run)
        print_warnings(run, recording, label);
    else
        g_prefix_error(error, "%s: ", path);
    return run;
}

Run *runs_read_one(const Options *options, GError **error)
{
    const char *const *paths = (const char *const *)options->operands;
    Run *run = read_recording(paths, options, NULL, error);
    if (run && POLICY(options, 0)) {
        g_autoptr(Run) recording = run;
        run = simulate_recording(recording, POLICY(options, 0), options, paths[0], NULL, error);
    }
    /* Most tables of CSV have no place to say it. */
    if (run && run->simulation && options->csv && !options->quiet)
        console_report("This run is simulated: %s", run->simulation);
    return run;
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

/* Adds the run under each policy. */
static gboolean add_runs(const Options *options, const GArray *operands, unsigned index,
                         RunSet *set, GError **error)
{
    const char *path = RUN_OPERAND(operands, index)->path,
               *name = RUN_OPERAND(operands, index)->name;
    g_autoptr(Run) owned = read_recording((const char *const[]){path, NULL}, options, name, error);
    const Run *recording = owned;
    for (guint i = 0; recording && i < options->policies->len; i++) {
        const Policy *policy = POLICY(options, i);
        const Run *run = policy ? simulate_recording(recording, policy, options, path, name, error)
                                : g_steal_pointer(&owned);
        if (!run)
            return FALSE;
        set->labels[set->n_runs] = runs_label(options, operands, index, i);
        set->runs[set->n_runs++] = run;
    }
    return recording != NULL;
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
    for (guint i = 0; i < operands->len; i++)
        if (!add_runs(options, operands, i, set, error))
            return FALSE;
    set->title = runs_title(options, operands);
    for (unsigned i = options->policies->len; i < set->n_runs; i += options->policies->len) {
        g_autoptr(GPtrArray) warnings =
            comparison_warnings(set->runs[0], set->labels[0], set->runs[i], set->labels[i]);
        for (guint w = 0; w < warnings->len; w++)
            console_warn("%s", (const char *)warnings->pdata[w]);
    }
    return TRUE;
}
