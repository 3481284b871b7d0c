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
           misuse(error, "--room was given twice for all nodes; to compare two sizes, use "
                         "`tilereel compare` with a --what-if for each, as in --what-if room=2x");
}

static gboolean add_variant(Options *options, Variant variant, GError **error)
{
    for (guint i = 0; i < options->variants->len; i++)
        if (VARIANT(options, i)->name == variant.name)
            return misuse(error, "the same --policy or --what-if was given twice; give each once");
    g_array_append_val(options->variants, variant);
    return !variant.what_if.rooms || check_rooms(variant.what_if.rooms, error);
}

/* A run of --policy goes by that name, whatever its room. */
static Variant variant_of_policy(const Options *options, const Policy *policy)
{
    WhatIf what_if = options->changes;
    what_if.policy = policy;
    WhatIf named = what_if;
    named.rooms = NULL;
    return (Variant){what_if, what_if_name(&named)};
}

/* What it does not change itself is as the other flags say. */
static Variant variant_of_what_if(const Options *options, WhatIf own)
{
    const WhatIf *flags = &options->changes;
    own.rooms = what_if_sets_rooms(&own) ? own.rooms : flags->rooms;
    own.bandwidth = own.bandwidth > 0 ? own.bandwidth : flags->bandwidth;
    own.gpu_speed = own.gpu_speed > 0 ? own.gpu_speed : flags->gpu_speed;
    own.lookahead = own.sets_lookahead ? own.lookahead : flags->lookahead;
    own.sets_lookahead |= flags->sets_lookahead;
    return (Variant){own, what_if_name(&own)};
}

gboolean runs_settle_variants(Options *options, gboolean compares, GError **error)
{
    const GArray *policies = options->policies;
    if (policies->len > 1 && !compares)
        return misuse(error,
                      "--policy was given %u times; `tilereel compare` sets policies side by side",
                      policies->len);
    const Policy *implied = what_if_sets_rooms(&options->changes) ? policy_named("starpu") : NULL;
    const Variant recorded = {.name = text_intern("recorded")};
    gboolean valid =
        policies->len > 0 ||
        add_variant(options,
                    options->what_ifs->len > 0 ? recorded : variant_of_policy(options, implied),
                    error);
    for (guint i = 0; i < policies->len && valid; i++) {
        const Policy *policy = g_array_index(policies, const Policy *, i);
        valid = add_variant(options, policy ? variant_of_policy(options, policy) : recorded, error);
    }
    for (guint i = 0; i < options->what_ifs->len && valid; i++)
        valid = add_variant(
            options, variant_of_what_if(options, g_array_index(options->what_ifs, WhatIf, i)),
            error);
    if (!valid || !runs_are_recordings(options) || !what_if_changes_anything(&options->changes))
        return valid;
    const char *flags = what_if_flags(&options->changes);
    return misuse(error,
                  "%.*s is for a simulated run, and --policy recorded is the run as it was; give "
                  "another --policy, or none",
                  (int)strcspn(flags, " "), flags);
}

gboolean runs_make_variants(const Run *recording, const char *path, const Options *options,
                            RunReceiver receiver, GError **error)
{
    text_list_add_all(receiver.warnings, recording->warnings);
    for (guint i = 0; i < options->variants->len; i++) {
        const WhatIf *what_if = &VARIANT(options, i)->what_if;
        g_autoptr(Run) run = what_if_changes_anything(what_if) ? simulate(recording, what_if, error)
                                                               : run_ref(recording);
        if (!run) {
            g_prefix_error(error, "%s: ", path);
            return FALSE;
        }
        text_list_add_all(receiver.warnings, run->warnings);
        /* A report in text says it in its own heading. */
        if (run->no_forecast && (options->output || options->json || options->csv))
            text_list_add(receiver.warnings,
                          "there is no forecast of time, as %s; the simulated tasks keep their "
                          "recorded times",
                          run->no_forecast);
        receiver.take(run, receiver.data);
    }
    return TRUE;
}

static void add_to_set(const Run *run, void *data)
{
    RunSet *set = data;
    set->runs[set->n_runs++] = run_ref(run);
}

/* Adds each variant of the run, and prints the warnings. `name` may be NULL. */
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
    gboolean added = runs_make_variants(recording, paths[0], options,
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
                       unsigned variant)
{
    const GArray *given = options->picture.labels;
    const RunOperand *own = RUN_OPERAND(operands, operand);
    const Variant *kind = VARIANT(options, variant);
    gboolean is_simulated = what_if_changes_anything(&kind->what_if);
    if (options->variants->len > 1 && given->len > 0)
        return g_array_index(given, const char *, operand * options->variants->len + variant);
    if (!own->name && options->variants->len > 1)
        return is_simulated ? text_intern_printf("simulated %s", kind->name) : kind->name;
    const char *name = own->name ? own->name : label_of_path(own->path);
    return is_simulated ? text_intern_printf("%s, simulated %s", name, kind->name) : name;
}

const char *runs_title(const Options *options, const GArray *operands)
{
    if (runs_are_recordings(options))
        return NULL;
    g_autoptr(GString) title = g_string_new(NULL);
    for (guint i = 0; i < operands->len; i++) {
        const RunOperand *operand = RUN_OPERAND(operands, i);
        g_string_append_printf(title, "%s%s", i ? " vs " : "",
                               operand->name ? operand->name : label_of_path(operand->path));
    }
    for (guint i = 0; i < options->variants->len; i++)
        g_string_append_printf(title, "%s%s", i ? " vs " : ": ", VARIANT(options, i)->name);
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
    for (unsigned i = 0, count = options->variants->len; i < set->n_runs; i++)
        set->labels[i] = runs_label(options, operands, i / count, i % count);
    set->title = runs_title(options, operands);
    for (unsigned i = options->variants->len; i < set->n_runs; i += options->variants->len) {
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
