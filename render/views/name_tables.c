#include "render/views/name_tables.h"

#include "base/text.h"
#include "layouts/panel_layout.h"

#include <string.h>

#define SEPARATORS "._-/: []()"

/* With fewer columns, a table of one row saves no room. */
#define FEWEST_IN_ONE_ROW 6

/* Each is interned. */
typedef struct {
    const char *stem, *column, *row;
} NameParts;

static const char *trimmed(const char *start, const char *end)
{
    start += MIN(strspn(start, SEPARATORS), (size_t)(end - start));
    while (end > start && strchr(SEPARATORS, end[-1]))
        end--;
    return text_intern_printf("%.*s", (int)(end - start), start);
}

/* The 2 of "M2L" is part of a word, and that of "A#2" only tells it from "A". The stem is NULL if
 * the name has neither a number nor a dot. */
static NameParts split_name(const char *name)
{
    const char *end = name + strlen(name), *dot = strchr(name, '.');
    for (const char *first = name, *last; (first = strpbrk(first, "0123456789")); first = last) {
        last = first + strspn(first, "0123456789");
        if (!g_ascii_isalpha(*last) && (first == name || first[-1] != '#'))
            return (NameParts){trimmed(name, first), trimmed(first, last), trimmed(last, end)};
    }
    return dot ? (NameParts){text_intern(""), trimmed(name, dot), trimmed(dot, end)}
               : (NameParts){0};
}

static guint place_in(GPtrArray *list, const char *text)
{
    guint place = list->len;
    if (!g_ptr_array_find(list, text, &place))
        g_ptr_array_add(list, (gpointer)text);
    return place;
}

static void free_table(gpointer data)
{
    NameTable *table = data;
    g_ptr_array_unref(table->columns);
    g_ptr_array_unref(table->rows);
    g_hash_table_unref(table->members);
    g_free(table);
}

/* The table of all names that have the stem of the name `first`. Of two names that would take one
 * place, the second is left out. */
static NameTable *gather(const NameParts *parts, uint32_t count, uint32_t first)
{
    NameTable *table = g_new(NameTable, 1);
    *table = (NameTable){parts[first].stem, g_ptr_array_new(), g_ptr_array_new(), map_new()};
    for (uint32_t i = first; i < count; i++) {
        if (parts[i].stem != table->corner)
            continue;
        uint64_t place =
            map_key(place_in(table->columns, parts[i].column), place_in(table->rows, parts[i].row));
        if (map_get(table->members, place) == NONE)
            map_set(table->members, place, i);
    }
    return table;
}

static gboolean is_worth_forming(const NameTable *table)
{
    guint columns = table->columns->len, rows = table->rows->len;
    return columns >= (rows > 1 ? 2 : FEWEST_IN_ONE_ROW) && rows <= MOST_TABLE_ROWS &&
           2 * g_hash_table_size(table->members) > columns * rows;
}

/* A row whose names end with their numbers is named by the stem. If there is no other row, the
 * corner need not repeat that. */
static void name_bare_rows(NameTable *table)
{
    for (guint row = 0; row < table->rows->len; row++) {
        const char *suffix = table->rows->pdata[row];
        if (suffix[strspn(suffix, "*")] != '\0')
            continue;
        table->rows->pdata[row] = (gpointer)text_intern_printf("%s%s", table->corner, suffix);
        table->corner = table->rows->len == 1 ? text_intern("") : table->corner;
    }
}

GPtrArray *name_tables_find(const char *const *names, uint32_t count, uint32_t *table_of)
{
    g_autofree NameParts *parts = g_new0(NameParts, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        table_of[i] = NONE;
        if (names[i])
            parts[i] = split_name(names[i]);
    }
    GPtrArray *tables = g_ptr_array_new_with_free_func(free_table);
    g_autoptr(GHashTable) stems = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < count; i++) {
        if (!parts[i].stem || !g_hash_table_add(stems, (gpointer)parts[i].stem))
            continue;
        NameTable *table = gather(parts, count, i);
        if (!is_worth_forming(table)) {
            free_table(table);
            continue;
        }
        for (guint column = 0; column < table->columns->len; column++)
            for (guint row = 0; row < table->rows->len; row++)
                if (name_table_member(table, column, row) != NONE)
                    table_of[name_table_member(table, column, row)] = tables->len;
        name_bare_rows(table);
        g_ptr_array_add(tables, table);
    }
    return tables;
}
