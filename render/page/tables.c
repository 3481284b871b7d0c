#include "render/page/tables.h"

#include <string.h>

#define LONGEST_NUMBER 10 /* bytes */

struct PageTable {
    const char *name;
    const PageColumn *columns;
    unsigned n_columns;
    uint32_t n_subjects;
    Interval kept;    /* of its key, both ends included */
    GArray *rows;     /* each is an int64_t for each column */
    GArray *subjects; /* uint32_t, by row */
    uint32_t *last;   /* by subject: its last row plus one, or 0 */
};

struct PageTables {
    const Run *run;
    Interval kept_times, kept_events;
    Time origin;
    GPtrArray *all;
    uint32_t *numbers; /* by event, once they are packed */
};

static int64_t *row_at(const PageTable *table, uint32_t row)
{
    return &g_array_index(table->rows, int64_t, (size_t)row * table->n_columns);
}

static void free_table(gpointer data)
{
    PageTable *table = data;
    g_array_unref(table->rows);
    g_array_unref(table->subjects);
    g_free(table->last);
    g_free(table);
}

PageTables *page_tables_new(const Run *run, Interval kept, Time origin)
{
    PageTables *tables = g_new(PageTables, 1);
    Interval events = {run_count_events(run, kept.start - 1),
                       (Time)run_count_events(run, kept.end) - 1};
    *tables =
        (PageTables){run, kept, events, origin, g_ptr_array_new_with_free_func(free_table), NULL};
    return tables;
}

void page_tables_free(PageTables *tables)
{
    g_ptr_array_unref(tables->all);
    g_free(tables->numbers);
    g_free(tables);
}

PageTable *page_tables_add(PageTables *tables, const char *name, uint32_t n_subjects,
                           const PageColumn *columns)
{
    PageTable *table = g_new(PageTable, 1);
    *table = (PageTable){name,
                         columns,
                         0,
                         n_subjects,
                         columns->holds == HOLDS_EVENT  ? tables->kept_events
                         : columns->holds == HOLDS_TIME ? tables->kept_times
                                                        : (Interval){INT64_MIN, INT64_MAX},
                         .subjects = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                         .last = g_new0(uint32_t, n_subjects + 1)};
    while (columns[table->n_columns].name)
        table->n_columns++;
    table->rows = g_array_new(FALSE, FALSE, table->n_columns * sizeof(int64_t));
    g_ptr_array_add(tables->all, table);
    return table;
}

void page_table_add_row(PageTable *table, uint32_t subject, const int64_t *values)
{
    gboolean before = values[0]<table->kept.start, after = values[0]> table->kept.end;
    int64_t *last =
        (before || after) && table->last[subject] ? row_at(table, table->last[subject] - 1) : NULL;
    if (last && before) {
        memcpy(last, values, table->n_columns * sizeof *values);
    } else if (!last || last[0] <= table->kept.end) {
        g_array_append_vals(table->rows, values, 1);
        g_array_append_val(table->subjects, subject);
        table->last[subject] = table->rows->len;
    }
}

/* Gives the events that some row names their new numbers, and adds the table of their times. */
static void number_events(PageTables *tables)
{
    const Run *run = tables->run;
    uint32_t *numbers = tables->numbers = g_new0(uint32_t, run->n_events + 1);
    numbers[0] = TRUE; /* so that 0 stays before all others */
    for (guint t = 0; t < tables->all->len; t++) {
        const PageTable *table = tables->all->pdata[t];
        for (unsigned c = 0; c < table->n_columns; c++)
            for (guint row = 0; table->columns[c].holds == HOLDS_EVENT && row < table->rows->len;
                 row++)
                numbers[row_at(table, row)[c]] = TRUE;
    }
    /* As plain numbers, since those outside the page's part of the run are needed too. */
    static const PageColumn columns[] = {{"time", HOLDS_NUMBER, FROM_ROW_ABOVE}, {0}};
    PageTable *events = page_tables_add(tables, "events", 1, columns);
    for (uint32_t e = 0; e < run->n_events; e++) {
        if (numbers[e])
            PAGE_ROW(events, 0, run->events[e].time - tables->origin);
        numbers[e] = events->rows->len - 1;
    }
}

uint32_t page_tables_renumber(const PageTables *tables, uint32_t event)
{
    return tables->numbers[event];
}

static guint8 *put_number(guint8 *at, int64_t number)
{
    uint64_t rest = number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1;
    for (; rest >= 0x80; rest >>= 7)
        *at++ = (guint8)(rest | 0x80);
    *at++ = (guint8)rest;
    return at;
}

static int64_t value_for_page(const PageTables *tables, const PageColumn *column, int64_t value)
{
    return column->holds == HOLDS_EVENT  ? tables->numbers[value]
           : column->holds == HOLDS_TIME ? value - tables->origin
                                         : value;
}

static void pack_table(const PageTables *tables, const PageTable *table, GByteArray *bytes)
{
    guint n_rows = table->rows->len;
    const uint32_t *subjects = (const uint32_t *)table->subjects->data;
    g_autofree guint8 *buffer = g_malloc_n(MAX(n_rows, table->n_subjects) + 1, LONGEST_NUMBER);
    g_autofree uint32_t *next = g_new0(uint32_t, table->n_subjects + 1);
    for (guint row = 0; row < n_rows; row++)
        next[subjects[row] + 1]++;
    guint8 *at = buffer;
    for (uint32_t subject = 0; subject < table->n_subjects; subject++) {
        at = put_number(at, next[subject + 1]);
        next[subject + 1] += next[subject];
    }
    g_byte_array_append(bytes, buffer, at - buffer);

    /* By subject, with the values that the page gets, and column after column. */
    g_autofree int64_t *values = g_new0(int64_t, (size_t)n_rows * table->n_columns + 1);
    for (guint row = 0; row < n_rows; row++) {
        size_t place = next[subjects[row]]++;
        for (unsigned c = 0; c < table->n_columns; c++, place += n_rows)
            values[place] = value_for_page(tables, &table->columns[c], row_at(table, row)[c]);
    }
    for (unsigned c = 0; c < table->n_columns; c++) {
        const int64_t *column = &values[(size_t)c * n_rows];
        ColumnBase base = table->columns[c].base;
        at = buffer;
        for (guint row = 0; row < n_rows; row++)
            at = put_number(at, column[row] - (base == FROM_KEY                    ? values[row]
                                               : base == FROM_ROW_ABOVE && row > 0 ? column[row - 1]
                                                                                   : 0));
        g_byte_array_append(bytes, buffer, at - buffer);
    }
}

static json_t *describe_table(const PageTable *table)
{
    static const char *const bases[] = {
        [FROM_ZERO] = "zero", [FROM_ROW_ABOVE] = "above", [FROM_KEY] = "key"};
    json_t *columns = json_array();
    for (const PageColumn *column = table->columns; column->name; column++)
        json_array_append_new(
            columns, json_pack("{ss ss}", "name", column->name, "base", bases[column->base]));
    return json_pack("{ss si so}", "name", table->name, "subjects", table->n_subjects, "columns",
                     columns);
}

json_t *page_tables_pack(PageTables *tables, GByteArray *bytes)
{
    number_events(tables);
    json_t *list = json_array();
    for (guint t = 0; t < tables->all->len; t++) {
        pack_table(tables, tables->all->pdata[t], bytes);
        json_array_append_new(list, describe_table(tables->all->pdata[t]));
    }
    return list;
}
