/* Rows of numbers on standard output, as CSV or in aligned columns. */
#pragma once

#include "base/text.h"

#include <stdio.h>

typedef struct Table Table;

/* `headings` has commas between them; they are counted to know where rows end. */
Table *table_new(gboolean csv, const char *headings);
/* The same, for another file. */
Table *table_new_in(FILE *file, gboolean csv, const char *headings);

/* Each adds the next cell. A number below 0 is unknown: empty in CSV, and "?" for people. Bytes
 * and times are exact in CSV, where times are milliseconds. */
void table_text(Table *table, const char *text);
void table_number(Table *table, const char *text); /* aligned like a number */
void table_count(Table *table, int64_t count);
void table_bytes(Table *table, int64_t bytes);
void table_rate(Table *table, double bytes_per_second); /* 0 is unknown */
void table_span(Table *table, Time span);
void table_moment(Table *table, Time time);

/* Prints what is left, and frees the table. */
void table_finish(Table *table);
