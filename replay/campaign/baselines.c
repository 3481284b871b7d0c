#include "replay/campaign/baselines.h"

#include "replay/campaign/groups.h"

#include <math.h>

static guint index_of(const Campaign *campaign, const RunFigures *run)
{
    return (guint)(run - CAMPAIGN_RUN(campaign, 0));
}

static gboolean agree_in(const RunFigures *a, const RunFigures *b, const GArray *variables)
{
    for (guint i = 0; i < variables->len; i++) {
        Variable variable = g_array_index(variables, Variable, i);
        if (variable_text(a, variable) != variable_text(b, variable))
            return FALSE;
    }
    return TRUE;
}

static void set_baseline(Campaign *campaign, guint index, guint baseline)
{
    RunFigures *run = CAMPAIGN_RUN(campaign, index);
    run->baseline = baseline;
    for (Column column = 0; column < N_RATIOS; column++) {
        double value = run->values[column], base = CAMPAIGN_RUN(campaign, baseline)->values[column];
        run->values[COLUMN_RATIOS + column] = value == base ? 1 : base > 0 ? value / base : NAN;
    }
    /* Only the first run's tasks are at hand while the others are read. */
    if (baseline != 0) {
        run->values[COLUMN_DIVERGENCE] = NAN;
        run->divergence = NULL;
        run->has_same_tasks = FALSE;
    }
}

/* Where the runs of a group are of several problems, as with a matrix for each seed, each problem
 * has a baseline of its own. But that must agree with the group's first run in what is compared, or
 * new runs of another problem than the old ones would be judged among themselves. */
static void assign_in_group(Campaign *campaign, const RunGroup *group)
{
    g_autoptr(GArray) problems = groups_by_problem(group);
    for (guint p = 0; p < problems->len; p++) {
        const RunGroup *problem = RUN_GROUP(problems, p);
        const RunFigures *baseline = GROUP_RUN(problem, 0);
        if (!agree_in(baseline, GROUP_RUN(group, 0), campaign->by))
            baseline = GROUP_RUN(group, 0);
        for (guint i = 0; i < problem->runs->len; i++)
            set_baseline(campaign, index_of(campaign, GROUP_RUN(problem, i)),
                         index_of(campaign, baseline));
    }
}

void baselines_assign(Campaign *campaign)
{
    if (campaign->n_key_fields == 0) {
        for (guint i = 0; i < campaign->runs->len; i++)
            set_baseline(campaign, i, 0);
        return;
    }
    g_autoptr(GArray) groups = groups_alike(campaign);
    for (guint i = 0; i < groups->len; i++)
        assign_in_group(campaign, RUN_GROUP(groups, i));
}

/* Whether they differ, and only in fields that count repeats. */
static gboolean are_repeats(const Campaign *campaign, const RunFigures *a, const RunFigures *b)
{
    gboolean differ = FALSE;
    for (unsigned field = 0; field < campaign->n_fields; field++) {
        if (a->fields[field] == b->fields[field])
            continue;
        if (!campaign->fields[field].counts_repeats)
            return FALSE;
        differ = TRUE;
    }
    return differ;
}

/* Where nothing but the repeat varies, the repeats are what is compared. */
gboolean *baselines_find_used(const Campaign *campaign)
{
    g_autoptr(GArray) settings = campaign_settings(campaign, NULL);
    gboolean *used = g_new0(gboolean, campaign->runs->len);
    for (guint i = 0; i < campaign->runs->len; i++) {
        const RunFigures *run = CAMPAIGN_RUN(campaign, i);
        if (run->baseline != i &&
            (settings->len == 0 || !are_repeats(campaign, run, run_baseline(campaign, run))))
            used[run->baseline] = TRUE;
    }
    return used;
}

/* A run's name in parts: either its fields, or the words of its path. */
typedef GStrv (*NameSplitter)(const Campaign *campaign, const RunFigures *run);

static GStrv split_fields(const Campaign *campaign, const RunFigures *run)
{
    GStrv parts = g_new0(char *, campaign->n_fields + 1);
    for (unsigned field = 0; field < campaign->n_fields; field++)
        parts[field] = g_strdup(run->fields[field]);
    return parts;
}

static GStrv split_path(const Campaign *campaign, const RunFigures *run)
{
    (void)campaign;
    return g_strsplit_set(run->path, LABEL_SEPARATORS, -1);
}

/* Above 0 if the words call it a new run, and below 0 if they call it an old one. */
static int newness(char *const *words)
{
    static const char *const of_old[] = {"old",  "base",     "baseline", "before",
                                         "prev", "previous", "ref",      "reference",
                                         "main", "master",   NULL};
    static const char *const of_new[] = {"new",    "after",     "head", "current",
                                         "latest", "candidate", NULL};
    int sum = 0;
    for (; *words; words++) {
        g_autofree char *word = g_ascii_strdown(*words, -1);
        sum += g_strv_contains(of_new, word) - g_strv_contains(of_old, word);
    }
    return sum;
}

static gboolean is_named_newer(const Campaign *campaign, const RunFigures *a, const RunFigures *b)
{
    for (unsigned field = 0; field < campaign->n_fields; field++)
        if (campaign->fields[field].kind == FIELD_VERSION && a->fields[field] != b->fields[field])
            return field_compare(FIELD_VERSION, a->fields[field], b->fields[field]) > 0;
    g_auto(GStrv) left = split_path(campaign, a), right = split_path(campaign, b);
    for (unsigned i = 0; left[i] && right[i]; i++)
        if (!g_str_equal(left[i], right[i]) &&
            field_kind("", (const char *const[]){left[i], right[i]}, 2) == FIELD_VERSION)
            return field_compare(FIELD_VERSION, left[i], right[i]) > 0;
    return newness(left) > newness(right);
}

typedef struct {
    const Campaign *campaign;
    GArray *held; /* the settings in which, by --by, compared runs must agree */
    GHashTable *seen;
    GArray *pairs;
} PairSearch;

/* `earlier` was given before `run`. */
static void consider_pair(const PairSearch *search, const RunFigures *run,
                          const RunFigures *earlier)
{
    const Campaign *campaign = search->campaign;
    const RunFigures *baseline = run_baseline(campaign, run);
    uint64_t key = map_key(index_of(campaign, run), index_of(campaign, earlier));
    if (map_get(search->seen, key) != NONE || !agree_in(run, earlier, search->held) ||
        !problems_match(&run->problem, &earlier->problem) || are_repeats(campaign, run, earlier) ||
        are_repeats(campaign, baseline, earlier))
        return;
    map_set(search->seen, key, 0);
    if (is_named_newer(campaign, earlier, run))
        g_array_append_vals(search->pairs, &(RunPair){earlier, run}, 1);
    else if (earlier != baseline)
        g_array_append_vals(search->pairs, &(RunPair){run, earlier}, 1);
}

/* The earlier run, if any, whose name is `parts` with `other` at that place. */
static const RunFigures *find_namesake(GHashTable *names, GStrv parts, guint place, char *other)
{
    char *own = parts[place];
    parts[place] = other;
    g_autofree char *name = g_strjoinv("/", parts);
    parts[place] = own;
    return g_hash_table_lookup(names, name);
}

/* Pairs each run with those whose name is its own, but with one part taken from the first run's.
 * Names may have more or fewer parts, so places are counted both from the start and from the end.
 */
static void pair_by_names(const PairSearch *search, NameSplitter split)
{
    const Campaign *campaign = search->campaign;
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) first = split(campaign, CAMPAIGN_RUN(campaign, 0));
    guint n_first = g_strv_length(first);
    for (guint r = 0; r < campaign->runs->len; r++) {
        const RunFigures *run = CAMPAIGN_RUN(campaign, r);
        g_auto(GStrv) parts = split(campaign, run);
        guint n_parts = g_strv_length(parts);
        for (guint i = 0; i < MIN(n_parts, n_first); i++) {
            const RunFigures *found[] = {
                find_namesake(names, parts, i, first[i]),
                find_namesake(names, parts, n_parts - 1 - i, first[n_first - 1 - i])};
            for (size_t f = 0; f < G_N_ELEMENTS(found); f++)
                if (found[f])
                    consider_pair(search, run, found[f]);
        }
        g_autofree char *name = g_strjoinv("/", parts);
        if (!g_hash_table_contains(names, name))
            g_hash_table_insert(names, g_steal_pointer(&name), (gpointer)run);
    }
}

GArray *baselines_find_overlooked(const Campaign *campaign)
{
    g_autoptr(GArray) held = campaign_settings(campaign, campaign->by);
    g_array_set_size(held, campaign->by_was_given ? held->len : 0);
    g_autoptr(GHashTable) seen = map_new();
    PairSearch search = {campaign, held, seen, g_array_new(FALSE, FALSE, sizeof(RunPair))};
    for (guint i = 0; i < campaign->runs->len; i++) {
        const RunFigures *run = CAMPAIGN_RUN(campaign, i);
        if (run->baseline != i)
            consider_pair(&search, run, run_baseline(campaign, run));
    }
    if (campaign->n_key_fields > 0)
        pair_by_names(&search, split_fields);
    pair_by_names(&search, split_path);
    return search.pairs;
}
