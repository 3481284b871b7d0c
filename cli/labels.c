#include "cli/labels.h"

#include "base/text.h"
#include "base/trim.h"
#include "replay/campaign/campaign.h"
#include "replay/model/settings.h"

#include <string.h>

/* Files that every run of a tool calls the same, so that their folder says more. */
#define STOCK_NAME                                                                                 \
    "^(prof_file.*|paje\\.trace|(tasks|data|trace)\\.rec|(traces|eztrace_log)\\.otf2|tau.*\\.trc)" \
    "$"
#define PACKING "(\\.tar)?\\.(gz|xz|zst|bz2|tgz|tar)$"

static char *without(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
    return g_regex_replace_literal(regex, text, -1, 0, "", 0, NULL);
}

/* The whole path, less what says nothing of the run. */
static char *telling_path(const char *path, gboolean keep_stock_name)
{
    if (g_str_equal(path, "-"))
        return g_strdup("standard input");
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autofree char *clean = text_clean(whole, -1);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return g_steal_pointer(&clean);
    g_autofree char *unpacked = without(PACKING, clean);
    if (!keep_stock_name &&
        g_regex_match_simple(STOCK_NAME, strrchr(unpacked, '/') + 1, G_REGEX_CASELESS, 0))
        return g_path_get_dirname(unpacked);
    return without("(?<=[^/])\\.(csv|tsv|trace|paje|otf2|trc|json)$", unpacked);
}

GStrv label_spellings(const char *path)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    char *spellings[] = {telling_path(path, FALSE), telling_path(path, TRUE), text_clean(whole, -1),
                         NULL};
    return g_memdup2(spellings, sizeof spellings);
}

/* The parts of the telling path that a label may show, interned, from the last to the first. There
 * is at least one. A home folder is none, and nor is a folder that has the user's name, unless that
 * is the run itself as it was typed. */
static GPtrArray *showable_parts(const char *path, gboolean keep_stock_name)
{
    g_autofree char *telling = telling_path(path, keep_stock_name);
    g_autofree char *typed = g_path_get_basename(path);
    GPtrArray *parts = g_ptr_array_new();
    for (char *slash; (slash = strrchr(telling, '/')) && slash[1];) {
        gboolean is_home = g_str_equal(telling, g_get_home_dir());
        *slash = '\0';
        gboolean is_users = g_str_equal(slash + 1, g_get_user_name()) &&
                            (parts->len > 0 || !g_str_has_prefix(typed, slash + 1));
        if (!is_home && !is_users && !g_str_has_suffix(telling, "/home"))
            g_ptr_array_add(parts, (gpointer)text_intern(slash + 1));
    }
    if (parts->len == 0)
        g_ptr_array_add(parts, (gpointer)text_intern(g_str_equal(path, "-") ? telling : "run"));
    return parts;
}

const char *label_of_path(const char *path)
{
    g_autoptr(GPtrArray) parts = showable_parts(path, FALSE);
    return parts->pdata[0];
}

/* The set of the texts that occur more than once. It borrows them. */
static GHashTable *find_twins(char *const *texts, unsigned count)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTable *twins = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < count; i++)
        if (!g_hash_table_add(seen, texts[i]))
            g_hash_table_add(twins, texts[i]);
    return twins;
}

static const char *part_at(const GPtrArray *paths, unsigned index, guint level)
{
    const GPtrArray *parts = paths->pdata[index];
    return level < parts->len ? parts->pdata[level] : NULL;
}

/* Puts the folder at that level before each label that it tells from an equal one. Other runs in
 * the same folders get it too, so that the labels read alike: old/a, new/a, and so old/b. */
static void add_folders(char **texts, const GPtrArray *paths, guint level)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) telling = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < paths->len; i++) {
        const char *own = part_at(paths, i, level);
        gpointer other = NULL;
        if (!g_hash_table_lookup_extended(firsts, texts[i], NULL, &other)) {
            g_hash_table_insert(firsts, texts[i], (gpointer)own);
        } else if (other != own) {
            g_hash_table_add(telling, (gpointer)own);
            g_hash_table_add(telling, other);
        }
    }
    for (unsigned i = 0; i < paths->len; i++) {
        const char *own = part_at(paths, i, level);
        if (own && g_hash_table_contains(telling, own)) {
            g_autofree char *shorter = texts[i];
            texts[i] = g_strconcat(own, "/", shorter, NULL);
        }
    }
}

static GStrv shortest_names(const char *const *paths, unsigned count, gboolean keep_stock_names)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    GStrv texts = g_new0(char *, count + 1);
    guint n_levels = 0;
    for (unsigned i = 0; i < count; i++) {
        GPtrArray *parts = showable_parts(paths[i], keep_stock_names);
        g_ptr_array_add(all, parts);
        texts[i] = g_strdup(parts->pdata[0]);
        n_levels = MAX(n_levels, parts->len);
    }
    for (guint level = 1; level < n_levels; level++)
        add_folders(texts, all, level);
    return texts;
}

static guint count_twins(char *const *texts, unsigned count)
{
    g_autoptr(GHashTable) twins = find_twins(texts, count);
    return g_hash_table_size(twins);
}

static gboolean label_by_settings(const char *const *settings, unsigned count, const char **labels)
{
    unsigned differ = settings_that_differ(settings, count);
    for (unsigned i = 0; i < count; i++)
        labels[i] = settings_phrase(settings[i], differ);
    return differ && count_twins((char *const *)labels, count) == 0;
}

void labels_of_runs(const char *const *paths, const char *const *settings, unsigned count,
                    const char **labels)
{
    if (settings && label_by_settings(settings, count, labels))
        return;
    g_auto(GStrv) plain = shortest_names(paths, count, FALSE);
    g_auto(GStrv) of_files = count_twins(plain, count) ? shortest_names(paths, count, TRUE) : NULL;
    char **texts = of_files && !count_twins(of_files, count) ? of_files : plain;
    gboolean all_same = TRUE;
    for (unsigned i = 0; i < count; i++)
        all_same &= g_str_equal(texts[i], texts[0]);
    if (!all_same)
        trim_common_words(texts, count, LABEL_SEPARATORS);
    g_autoptr(GHashTable) twins = find_twins(texts, count);
    for (unsigned i = 0; i < count; i++)
        labels[i] = g_hash_table_contains(twins, texts[i])
                        ? text_intern_printf("%s (%u)", texts[i], i + 1)
                        : text_intern(texts[i]);
}
