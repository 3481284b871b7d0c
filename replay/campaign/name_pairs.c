#include "replay/campaign/name_pairs.h"

#include "base/map.h"
#include "replay/campaign/groups.h"

#include <string.h>

static GStrv words_of_path(const Campaign *campaign, const RunFigures *run)
{
    (void)campaign;
    return g_strsplit_set(run->path, LABEL_SEPARATORS, -1);
}

static GStrv words_of_fields(const Campaign *campaign, const RunFigures *run)
{
    GStrv words = g_new0(char *, campaign->n_fields + 1);
    for (unsigned field = 0; field < campaign->n_fields; field++)
        words[field] = g_strconcat(campaign->fields[field].name, "=", run->fields[field], NULL);
    return words;
}

/* Above 0 if the word calls a run new, and below 0 if it calls it old. A main branch is older than
 * another branch, but not than a release. */
static int newness(const char *word, gboolean beside_release)
{
    static const char *const of_old[] = {"old",    "base",     "baseline", "before",    "pre",
                                         "prev",   "previous", "ref",      "reference", "stable",
                                         "golden", "expected", NULL};
    static const char *const of_new[] = {"new",    "after",     "post",    "head",   "current",
                                         "latest", "candidate", "nightly", "actual", NULL};
    static const char *const of_main[] = {"main", "master", NULL};
    g_autofree char *lower = g_ascii_strdown(word, -1);
    return g_strv_contains(of_new, lower) - g_strv_contains(of_old, lower) -
           (g_strv_contains(of_main, lower) && !beside_release);
}

/* Of the words that `other` lacks. */
static int newness_of_words(char *const *words, char *const *other)
{
    gboolean beside_release = FALSE;
    for (char *const *word = other; *word; word++)
        beside_release |= !g_strv_contains((const char *const *)words, *word) &&
                          g_regex_match_simple("^v\\d|\\d\\.\\d", *word, G_REGEX_CASELESS, 0);
    int sum = 0;
    for (; *words; words++)
        if (!g_strv_contains((const char *const *)other, *words))
            sum += newness(*words, beside_release);
    return sum;
}

/* As build 100, which a shell lists before build 99. */
static gboolean is_later_but_listed_first(const char *word, const char *other)
{
    return field_differs_only_in_digits(word, other) && strcmp(word, other) < 0 &&
           field_collate(word, other) > 0;
}

static gboolean is_named_newer(const Campaign *campaign, const RunFigures *a, const RunFigures *b)
{
    g_auto(GStrv) left = words_of_path(campaign, a), right = words_of_path(campaign, b);
    int by_words = newness_of_words(left, right) - newness_of_words(right, left);
    if (by_words != 0)
        return by_words > 0;
    for (unsigned field = 0; field < campaign->n_fields; field++)
        if (campaign->fields[field].kind == FIELD_VERSION && a->fields[field] != b->fields[field])
            return field_compare(FIELD_VERSION, a->fields[field], b->fields[field]) > 0;
    unsigned first = 0;
    while (left[first] && right[first] && g_str_equal(left[first], right[first]))
        first++;
    for (unsigned i = first; left[i] && right[i]; i++)
        if (!g_str_equal(left[i], right[i]) &&
            field_kind("", (const char *const[]){left[i], right[i]}, 2) == FIELD_VERSION)
            return field_compare(FIELD_VERSION, left[i], right[i]) > 0;
    return left[first] && right[first] && is_later_but_listed_first(left[first], right[first]);
}

typedef struct {
    const Campaign *campaign;
    GArray *held; /* the settings in which, by --by, compared runs must agree */
    GHashTable *seen;
    GArray *pairs;
} PairSearch;

/* By the runs' indexes, of which `earlier_index` is the lower. */
static void consider_pair(const PairSearch *search, guint index, guint earlier_index)
{
    const Campaign *campaign = search->campaign;
    const RunFigures *run = CAMPAIGN_RUN(campaign, index), *baseline = run_baseline(campaign, run),
                     *earlier = CAMPAIGN_RUN(campaign, earlier_index);
    uint64_t key = map_key(index, earlier_index);
    if (map_get(search->seen, key) != NONE || !runs_agree_in(run, earlier, search->held) ||
        !problems_match(&run->problem, &earlier->problem) ||
        runs_are_repeats(campaign, run, earlier))
        return;
    map_set(search->seen, key, 0);
    if (is_named_newer(campaign, earlier, run))
        g_array_append_vals(search->pairs, &(RunPair){earlier, run}, 1);
    else if (earlier != baseline && !runs_are_repeats(campaign, baseline, earlier))
        g_array_append_vals(search->pairs, &(RunPair){run, earlier}, 1);
}

/* A run's name as a set of words. */
typedef struct {
    GStrv words;
    uint64_t hashes;       /* a bit for each word, which rules most pairs of names out at once */
    gboolean is_duplicate; /* of an earlier run's */
} NameWords;

static gboolean has_word(const NameWords *name, const char *word)
{
    return g_strv_contains((const char *const *)name->words, word);
}

/* Whether `middle` is made of the words of the other two, as old/lws is of old/dmdas and new/lws.
 * It may also be the last one less a word that calls that new. */
static gboolean is_between(const NameWords *first, const NameWords *middle, const NameWords *last)
{
    if (middle->is_duplicate || middle->hashes & ~(first->hashes | last->hashes))
        return FALSE;
    gboolean takes_from_first = FALSE;
    for (char **word = middle->words; *word; word++) {
        if (has_word(last, *word))
            continue;
        if (!has_word(first, *word))
            return FALSE;
        takes_from_first = TRUE;
    }
    return takes_from_first || newness_of_words(last->words, middle->words) > 0;
}

/* Pairs each run with the earlier ones whose names are between the first run's and its own. */
static void pair_by_words(const PairSearch *search,
                          GStrv (*split)(const Campaign *campaign, const RunFigures *run))
{
    const Campaign *campaign = search->campaign;
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_autofree NameWords *names = g_new0(NameWords, campaign->runs->len);
    for (guint run = 0; run < campaign->runs->len; run++) {
        NameWords *name = &names[run];
        name->words = split(campaign, CAMPAIGN_RUN(campaign, run));
        g_ptr_array_add(owned, name->words);
        for (char **word = name->words; *word; word++)
            name->hashes |= UINT64_C(1) << g_str_hash(*word) % 64;
        name->is_duplicate = !g_hash_table_add(known, g_strjoinv("/", name->words));
        for (guint earlier = 0; earlier < run; earlier++)
            if (is_between(&names[0], &names[earlier], name))
                consider_pair(search, run, earlier);
    }
}

GArray *name_pairs_overlooked(const Campaign *campaign)
{
    g_autoptr(GArray) held = campaign_settings(campaign, campaign->by);
    g_array_set_size(held, campaign->by_was_given ? held->len : 0);
    g_autoptr(GHashTable) seen = map_new();
    PairSearch search = {campaign, held, seen, g_array_new(FALSE, FALSE, sizeof(RunPair))};
    for (guint i = 0; i < campaign->runs->len; i++)
        if (CAMPAIGN_RUN(campaign, i)->baseline != i)
            consider_pair(&search, i, CAMPAIGN_RUN(campaign, i)->baseline);
    if (campaign->goes_by_fields)
        pair_by_words(&search, words_of_fields);
    pair_by_words(&search, words_of_path);
    return search.pairs;
}
