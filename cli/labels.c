#include "cli/labels.h"

#include "base/limits.h"
#include "base/text.h"
#include "base/trim.h"
#include "replay/campaign/campaign.h"

#include <string.h>

/* Files that every run of a tool calls the same, so that their folder says more. */
#define STOCK_NAME                                                                                 \
    "^(prof_file.*|paje\\.trace|(tasks|data|trace)\\.rec|(traces|eztrace_log)\\.otf2|tau.*\\.trc)" \
    "$"
#define PACKING "(\\.tar)?\\.(gz|xz|zst|bz2|tgz|tar)$"
#define LONG_LABEL 24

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

const char *label_of_path(const char *path)
{
    g_autofree char *telling = telling_path(path, FALSE);
    g_autofree char *name = g_path_get_basename(telling);
    return text_intern(name);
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

static gboolean has_twins(char *const *texts, unsigned count)
{
    g_autoptr(GHashTable) twins = find_twins(texts, count);
    return g_hash_table_size(twins) > 0;
}

void labels_of_paths(const char *const *paths, unsigned count, const char **labels)
{
    g_auto(GStrv) texts = g_new0(char *, count + 1);

    for (unsigned i = 0; i < count; i++)
        texts[i] = telling_path(paths[i], FALSE);
    gboolean keep_stock_names = has_twins(texts, count), all_same = TRUE;
    for (unsigned i = 0; i < count; i++) {
        g_free(texts[i]);
        texts[i] = telling_path(paths[i], keep_stock_names);
        all_same &= g_str_equal(texts[i], texts[0]);
    }
    trim_common_words(texts, count, LABEL_SEPARATORS);
    g_autoptr(GHashTable) twins = find_twins(texts, count);
    for (unsigned i = 0; i < count; i++) {
        const char *name = all_same ? label_of_path(paths[i]) : texts[i];
        g_autofree char *label = g_hash_table_contains(twins, texts[i])
                                     ? g_strdup_printf("%s (%u)", name, i + 1)
                                     : g_strdup(name);
        labels[i] = text_intern(label);
    }
}

void labels_shorten(const char **labels, unsigned count)
{
    g_auto(GStrv) names = g_new0(char *, count + 1);
    gboolean any_long = FALSE;
    for (unsigned i = 0; i < count; i++) {
        names[i] = g_path_get_basename(labels[i]);
        any_long |= strlen(labels[i]) > LONG_LABEL;
    }
    gboolean twins = has_twins(names, count);
    for (unsigned i = 0; i < count && any_long && !twins; i++)
        labels[i] = text_intern(names[i]);
}
