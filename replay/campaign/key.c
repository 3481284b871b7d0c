#include "replay/campaign/key.h"
#include "replay/campaign/field.h"

#include "base/error.h"
#include "base/text.h"

#include <string.h>

#define EXAMPLE "'{sched}-n{n}-m{mem}'"

/* `token` has its braces. */
static gboolean add_field(NameKey *key, const char *token, GError **error)
{
    if (!g_regex_match_simple("^\\{[A-Za-z][A-Za-z0-9_]*\\}$", token, 0, 0))
        return misuse(error,
                      "%s is no field; name one with letters, digits and _, and quote the whole, "
                      "as in " EXAMPLE,
                      token);
    const char *name = text_intern_printf("%.*s", (int)strlen(token) - 2, token + 1);
    for (unsigned i = 0; i < key->n_fields; i++)
        if (key->fields[i] == name)
            return misuse(error, "%s stands twice; write * for the second", token);
    if (key->n_fields == LIMIT_FIELDS)
        return misuse(error, "the limit is %d fields; write * for those that you do not need",
                      LIMIT_FIELDS);
    key->fields[key->n_fields++] = name;
    return TRUE;
}

/* `tokens` are by turns plain text, and a field or a star. */
static GRegex *compile(char **tokens, const char *laziness)
{
    g_autoptr(GString) regex = g_string_new("^");
    for (unsigned i = 0; tokens[i]; i++) {
        g_autofree char *plain = g_regex_escape_string(tokens[i], -1);
        if (i % 2 == 0)
            g_string_append(regex, plain);
        else
            g_string_append_printf(regex, *tokens[i] == '*' ? "[^/]*%s" : "([^/]+%s)", laziness);
    }
    return g_regex_new(g_string_append_c(regex, '$')->str, 0, 0, NULL);
}

NameKey *name_key_new(const char *pattern, GError **error)
{
    g_autoptr(NameKey) key = g_new(NameKey, 1);
    *key = (NameKey){pattern, .n_parts = 1};
    /* A shell completes a folder's name with a slash. */
    g_autofree char *trimmed = g_strndup(pattern, strlen(pattern) - g_str_has_suffix(pattern, "/"));
    g_auto(GStrv) tokens = g_regex_split_simple("(\\{[^{}]*\\}?|\\}|\\*)", trimmed, 0, 0);
    for (unsigned i = 0; tokens[i]; i++) {
        if (i % 2 == 1 && *tokens[i] != '*' && !add_field(key, tokens[i], error))
            return NULL;
        if (i % 2 == 0 && i > 0 && !*tokens[i] && tokens[i + 1]) {
            (void)misuse(error, "nothing says where %s ends and %s starts; put text between them",
                         tokens[i - 1], tokens[i + 1]);
            return NULL;
        }
    }
    for (const char *at = trimmed; *at; at++)
        key->n_parts += *at == '/';
    key->shortest = compile(tokens, "?");
    key->longest = compile(tokens, "");
    if (key->n_fields == 0 || !key->shortest || !key->longest) {
        (void)misuse(error,
                     "give the form of the runs' names with its fields in braces, as in " EXAMPLE);
        return NULL;
    }
    return g_steal_pointer(&key);
}

void name_key_free(NameKey *key)
{
    g_clear_pointer(&key->shortest, g_regex_unref);
    g_clear_pointer(&key->longest, g_regex_unref);
    g_free(key);
}

static const char *last_parts(const char *path, unsigned count)
{
    const char *start = path + strlen(path);
    while (start > path && (start[-1] != '/' || --count > 0))
        start--;
    return start;
}

/* Returns how many of the values are no mere text, or -1 if the name does not fit. */
static int match(const NameKey *key, const GRegex *regex, const char *name, const char **values)
{
    g_autoptr(GMatchInfo) found = NULL;
    if (!g_regex_match(regex, name, 0, &found))
        return -1;
    int numbers = 0;
    for (unsigned i = 0; i < key->n_fields; i++) {
        g_autofree char *value = g_match_info_fetch(found, (int)i + 1);
        values[i] = text_intern(value);
        numbers += field_kind("", &values[i], 1) != FIELD_TEXT;
    }
    return numbers;
}

gboolean name_key_read(const NameKey *key, const char *const *paths, const char **values,
                       GError **error)
{
    const char *shown = last_parts(*paths, key->n_parts);
    for (const char *const *path = paths; *path; path++) {
        const char *name = last_parts(*path, key->n_parts), *others[LIMIT_FIELDS] = {NULL};
        int numbers = match(key, key->shortest, name, values);
        if (numbers < 0)
            continue;
        /* In dmda-nopf-n8, under {sched}-n{n}, n is 8 and not opf-n8. */
        int other_numbers = match(key, key->longest, name, others);
        if (other_numbers > numbers)
            memcpy(values, others, key->n_fields * sizeof *values);
        for (unsigned i = 0; other_numbers == numbers && i < key->n_fields; i++)
            if (values[i] != others[i])
                return misuse(error,
                              "the name %s fits --key '%s' in two ways: %s may be %s or %s; spell "
                              "out more of the name in the key",
                              name, key->pattern, key->fields[i], values[i], others[i]);
        return TRUE;
    }
    return misuse(error,
                  "the name %s does not fit --key '%s'; change the key, leave out this run or, if "
                  "it is a folder of runs, add /*",
                  shown, key->pattern);
}
