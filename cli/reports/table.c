#include "cli/reports/table.h"

#include <inttypes.h>

struct Table {
    gboolean csv;
    unsigned columns, filled;
    FILE *file;
    GString *row;     /* CSV is printed as it comes */
    GPtrArray *cells; /* aligned columns need them all */
    gboolean *numeric;
};

static void add_cell(Table *table, const char *text, gboolean numeric)
{
    unsigned column = table->filled++ % table->columns;
    if (!table->csv) {
        table->numeric[column] |= numeric;
        g_ptr_array_add(table->cells, g_strdup(text));
        return;
    }
    if (numeric)
        g_string_append(table->row, text);
    else
        csv_append_text(table->row, text);
    g_string_append_c(table->row, column + 1 < table->columns ? ',' : '\n');
    if (column + 1 == table->columns) {
        fputs(table->row->str, table->file);
        g_string_truncate(table->row, 0);
    }
}

Table *table_new(gboolean csv, const char *headings)
{
    return table_new_in(stdout, csv, headings);
}

Table *table_new_in(FILE *file, gboolean csv, const char *headings)
{
    g_auto(GStrv) names = g_strsplit(headings, ",", -1);
    Table *table = g_new(Table, 1);
    unsigned columns = g_strv_length(names);
    *table = (Table){csv,
                     columns,
                     0,
                     file,
                     g_string_new(NULL),
                     g_ptr_array_new_with_free_func(g_free),
                     g_new0(gboolean, columns)};
    for (char **name = names; *name; name++)
        table_text(table, *name);
    return table;
}

void table_text(Table *table, const char *text)
{
    add_cell(table, text, FALSE);
}

void table_number(Table *table, const char *text)
{
    add_cell(table, text, TRUE);
}

static void add_quantity(Table *table, int64_t value, ShortText exact, ShortText readable)
{
    table_number(table, value < 0    ? (table->csv ? "" : "?")
                        : table->csv ? exact.text
                                     : readable.text);
}

void table_count(Table *table, int64_t count)
{
    add_quantity(table, count, short_text("%" PRId64, count), format_count(MAX(count, 0)));
}

void table_bytes(Table *table, int64_t bytes)
{
    add_quantity(table, bytes, short_text("%" PRId64, bytes), format_bytes(MAX(bytes, 0)));
}

void table_rate(Table *table, double bytes_per_second)
{
    add_quantity(table, bytes_per_second > 0 ? 1 : -1, short_text("%.0f", bytes_per_second),
                 format_rate(bytes_per_second));
}

void table_span(Table *table, Time span)
{
    add_quantity(table, span, format_exact_ms(span), span ? format_span(span) : short_text("0"));
}

void table_moment(Table *table, Time time)
{
    add_quantity(table, time, format_exact_ms(time),
                 short_text("%" PRId64 ".%06" PRId64, time / MILLISECOND, time % MILLISECOND));
}

void table_finish(Table *table)
{
    g_autofree glong *widths = g_new0(glong, table->columns);
    for (guint i = 0; i < table->cells->len; i++)
        widths[i % table->columns] =
            MAX(widths[i % table->columns], g_utf8_strlen(table->cells->pdata[i], -1));
    for (guint i = 0; i < table->cells->len; i++) {
        unsigned column = i % table->columns;
        const char *cell = table->cells->pdata[i];
        int padding = (int)(widths[column] - g_utf8_strlen(cell, -1));
        gboolean right = table->numeric[column];
        g_string_append_printf(table->row, "  %*s%s%*s", right ? padding : 0, "", cell,
                               right ? 0 : padding, "");
        if (column + 1 == table->columns) {
            fprintf(table->file, "%s\n", g_strchomp(table->row->str));
            g_string_truncate(table->row, 0);
        }
    }
    g_string_free(table->row, TRUE);
    g_ptr_array_unref(table->cells);
    g_free(table->numeric);
    g_free(table);
}
