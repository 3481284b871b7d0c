/* Names such as layer3.weight.grad form a table, with a column for each prefix and a row for each
 * suffix. The prefix ends with the name's first number, or else at its first dot. */
#pragma once

#include "base/map.h"

/* The texts are interned. */
typedef struct {
    const char *corner;        /* what the columns count: "layer". It may be empty */
    GPtrArray *columns, *rows; /* "3", and "weight.grad"; in the order of the names */
    GHashTable *members;       /* by column and row */
} NameTable;

/* Returns the tables that are worth forming, in the order of their first names. `table_of` gets
 * each name's table, or NONE. A name may be NULL. */
GPtrArray *name_tables_find(const char *const *names, uint32_t count, uint32_t *table_of);

/* The index of the name at that place, or NONE. */
static inline uint32_t name_table_member(const NameTable *table, uint32_t column, uint32_t row)
{
    return map_get(table->members, map_key(column, row));
}
