/* The numbers of one run that a page looks up, as tables, and their packing.
 *
 * A table has a list of rows for each of its *subjects*, such as each copy or each link. In a
 * table of changes, the first column is the *key*: the event or the time from which the row holds,
 * until the subject's next row. So what is true at any moment is one binary search away.
 *
 * Of the rows outside the page's part of the run, each subject keeps only the last one before it
 * and the first one after it. Events are then numbered anew, to leave out those that no row names.
 * The table `events` has their times. */
#pragma once

#include "replay/model/run.h"

#include <jansson.h>

typedef enum {
    HOLDS_NUMBER,
    HOLDS_EVENT, /* an index into the run's events */
    HOLDS_TIME,  /* of the run; the page gets it less the run's origin */
} ColumnContent;

/* A value is stored as its difference from this, which keeps it short. */
typedef enum {
    FROM_ZERO,
    FROM_ROW_ABOVE,
    FROM_KEY,
} ColumnBase;

typedef struct {
    const char *name; /* NULL ends a list of columns */
    ColumnContent holds;
    ColumnBase base;
} PageColumn;

/* The usual columns: a key, the event that ends what the key starts, a number that changes little
 * from row to row, and any other number. */
/* clang-format off */
#define EVENT_COLUMN {"event", HOLDS_EVENT, FROM_ROW_ABOVE}
#define UNTIL_COLUMN {"until", HOLDS_EVENT, FROM_KEY}
#define RUNNING_COLUMN(name) {name, HOLDS_NUMBER, FROM_ROW_ABOVE}
#define PLAIN_COLUMN(name) {name, HOLDS_NUMBER, FROM_ZERO}
/* clang-format on */

typedef struct PageTable PageTable;
typedef struct PageTables PageTables;

/* `run` must outlive the result. `kept` is the page's part of it. */
PageTables *page_tables_new(const Run *run, Interval kept, Time origin);
void page_tables_free(PageTables *tables);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PageTables, page_tables_free)

/* `tables` owns the result, and borrows `name` and `columns`. If the first column holds plain
 * numbers, it is no key, and all rows are kept. */
PageTable *page_tables_add(PageTables *tables, const char *name, uint32_t n_subjects,
                           const PageColumn *columns);

/* `values` has one for each column. A subject's rows must come in the order of their keys. */
void page_table_add_row(PageTable *table, uint32_t subject, const int64_t *values);
#define PAGE_ROW(table, subject, ...)                                                              \
    page_table_add_row(table, subject, (const int64_t[]){__VA_ARGS__})

/* Appends the tables to `bytes`, and returns the list that describes them. Each table is the count
 * of rows of each subject, and then its columns, one after the other. Each number is zigzag-coded,
 * seven bits a byte, from the lowest. No row may be added afterwards. */
json_t *page_tables_pack(PageTables *tables, GByteArray *bytes);

/* Once the tables are packed: the page's number for the last event up to `event` that it has. */
uint32_t page_tables_renumber(const PageTables *tables, uint32_t event);
