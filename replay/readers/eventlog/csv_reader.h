/* The rows of an event log as people save it: the header found below any title, columns in any
 * order and letter case, and any of the usual separators and decimal marks. */
#pragma once

#include "base/text.h"
#include "replay/model/trace.h"
#include "replay/readers/eventlog/log_words.h"
#include "replay/readers/io/input.h"

/* The row being read. */
typedef struct CsvReader CsvReader;

gboolean csv_reader_probe(const Source *source);

/* Calls `on_row` for each row with content. Faults that reading survives go to `trace`. */
gboolean csv_reader_read(Source *source, Trace *trace, void (*on_row)(CsvReader *csv, void *data),
                         void *data, GError **error);

uint32_t csv_reader_line(const CsvReader *csv);

/* Only the first failure is reported. The rows after it still come, so that one of them can say
 * that the log is of a later version: that `overrules` it. */
void csv_reader_fail(CsvReader *csv, const char *format, ...) G_GNUC_PRINTF(2, 3);
gboolean csv_reader_failed(const CsvReader *csv);
void csv_reader_overrule(CsvReader *csv);

/* Empty if the log has no such column. It lasts until the next row. */
const char *csv_reader_cell(const CsvReader *csv, LogColumn column);

static inline gboolean csv_reader_has(const CsvReader *csv, LogColumn column)
{
    return *csv_reader_cell(csv, column) != '\0';
}

/* Each of these records an error in the reader if the cell is empty or wrong, and returns a
 * harmless value. */
const char *csv_reader_text(CsvReader *csv, LogColumn column);
Time csv_reader_time(CsvReader *csv, LogColumn column);
int64_t csv_reader_integer(CsvReader *csv, LogColumn column, int64_t least, int64_t most);
uint64_t csv_reader_bytes(CsvReader *csv, LogColumn column);
unsigned csv_reader_word(CsvReader *csv, LogColumn column, const char *const *words);
unsigned csv_reader_word_bits(CsvReader *csv, LogColumn column, const char *const *words);

/* A number from 0 on, such as 1.77e9, rounded. Unlike the others, this does not fail the log. */
gboolean csv_reader_try_count(const CsvReader *csv, LogColumn column, uint64_t *count);
