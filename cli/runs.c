#include "cli/runs.h"

#include "cli/console.h"
#include "cli/labels.h"
#include "replay/simulation/simulate.h"

#define POLICY(options, i) g_array_index((options)->policies, const Policy *, i)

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

unsigned runs_count(const Options *options)
{
    return g_strv_length(options->operands) * options->policies->len;
}

/* `name` is NULL where all runs come from one recording. */
static const char *label_under(const char *name, const Policy *policy)
{
    if (!policy)
        return name ? name : "recorded";
    return name ? text_intern_printf("%s, simulated %s", name, policy->name)
                : text_intern_printf("simulated %s", policy->name);
}

/* Adds the run under each policy. */
static gboolean add_runs(const Options *options, const char *path, const char *name, RunSet *set,
                         GError **error)
{
    g_autoptr(Run) owned = read_recording((const char *const[]){path, NULL}, options, name, error);
    const Run *recording = owned;
    for (guint i = 0; recording && i < options->policies->len; i++) {
        const Policy *policy = POLICY(options, i);
        const Run *run = policy ? simulate_recording(recording, policy, options, path, name, error)
                                : g_steal_pointer(&owned);
        if (!run)
            return FALSE;
        set->labels[set->n_runs] = label_under(name, policy);
        set->runs[set->n_runs++] = run;
    }
    return recording != NULL;
}

/* "dmdas vs darts: recorded vs lru". `names` has one for each operand. */
static const char *title_under_policies(const Options *options, const char *const *names)
{
    g_autoptr(GString) title = g_string_new(NULL);
    for (unsigned i = 0; options->operands[i]; i++)
        g_string_append_printf(title, "%s%s", i ? " vs " : "", names[i]);
    for (guint i = 0; i < options->policies->len; i++)
        g_string_append_printf(title, "%s%s", i ? " vs " : ": ",
                               POLICY(options, i) ? POLICY(options, i)->name : "recorded");
    return text_intern(title->str);
}

gboolean runs_read_all(const Options *options, RunSet *set, GError **error)
{
    const char *const *paths = (const char *const *)options->operands;
    const GArray *given = options->picture.labels;
    unsigned n_paths = g_strv_length(options->operands);
    const char *names[LIMIT_RUNS] = {NULL};
    if (n_paths > 1)
        labels_of_paths(paths, n_paths, names);
    if (n_paths > 1 && options->output)
        labels_shorten(names, n_paths);
    for (unsigned i = 0; i < n_paths; i++) {
        if (given->len == n_paths)
            names[i] = g_array_index(given, const char *, i);
        if (!add_runs(options, paths[i], names[i], set, error))
            return FALSE;
    }
    for (unsigned i = 0; options->policies->len > 1 && i < given->len; i++)
        set->labels[i] = g_array_index(given, const char *, i);
    if (n_paths == 1)
        names[0] = label_of_path(paths[0]);
    if (options->policies->len > 1 || POLICY(options, 0))
        set->title = title_under_policies(options, names);
    return TRUE;
}
