#include "cli/runs.h"

#include "base/text_list.h"
#include "cli/console.h"
#include "cli/labels.h"

#include <stdlib.h>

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

GHashTable *runs_cache_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)run_unref);
}

/* Two paths to one file or folder have one key. */
static char *key_of_path(const char *path)
{
    char *real = realpath(path, NULL);
    return real ? real : g_canonicalize_filename(path, NULL);
}

/* A new reference, or NULL. */
static Run *look_up(GHashTable *cache, const char *key)
{
    const Run *run = cache ? g_hash_table_lookup(cache, key) : NULL;
    return run ? run_ref(run) : NULL;
}

static void keep(GHashTable *cache, const char *key, const Run *run)
{
    if (cache && run)
        g_hash_table_insert(cache, g_strdup(key), run_ref(run));
}

Run *runs_cache_find(GHashTable *cache, const char *path)
{
    g_autofree char *key = key_of_path(path);
    return look_up(cache, key);
}

void runs_cache_add(GHashTable *cache, const char *path, const Run *recording)
{
    g_autofree char *key = key_of_path(path);
    keep(cache, key, recording);
}

static Run *simulate_once(const Run *recording, const WhatIf *what_if, GHashTable *cache,
                          GError **error)
{
    g_autofree char *key =
        g_strdup_printf("%p %s", (const void *)recording, what_if_flags(what_if));
    Run *run = look_up(cache, key);
    if (!run)
        run = simulate(recording, what_if, error);
    keep(cache, key, run);
    return run;
}

gboolean runs_make_variants(const Run *recording, const char *path, const Options *options,
                            RunReceiver receiver, GError **error)
{
    text_list_add_all(receiver.warnings, recording->warnings);
    for (guint i = 0; i < options->variants->len; i++) {
        const WhatIf *what_if = &VARIANT(options, i)->what_if;
        g_autoptr(Run) run = what_if_changes_anything(what_if)
                                 ? simulate_once(recording, what_if, options->run_cache, error)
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
    g_autoptr(Run) recording = runs_cache_find(options->run_cache, paths[0]);
    gboolean was_read = recording != NULL;
    if (!was_read)
        recording = run_read(paths, &options->run, error);
    console_clear_status();
    if (!recording)
        return FALSE;
    runs_cache_add(options->run_cache, paths[0], recording);
    g_autoptr(GPtrArray) warnings = text_list_new();
    gboolean added = runs_make_variants(recording, paths[0], options,
                                        (RunReceiver){add_to_set, set, warnings}, error);
    /* The list starts with those of the recording, which are told once. */
    for (guint i = was_read ? recording->warnings->len : 0; i < warnings->len; i++)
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
    for (unsigned i = 0; i < set->n_runs && operands->len == 1; i++)
        set->changes[i] = what_if_phrase(&VARIANT(options, i)->what_if);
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
