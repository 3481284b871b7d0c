/* The rows of an event log as people save it: the header found below any title, columns in any
 * order and letter case, and any of the usual separators and decimal marks. */
#pragma once

#include "base/text.h"
#include "replay/model/trace.h"
#include "replay/readers/eventlog/log_words.h"
#include "replay/readers/io/input.h"

/* How the times so far were written: 1,500 is a fraction in one country and not in another. */
typedef struct {
    char mark;
    gboolean proven;        /* some time cannot have had its thousands marked */
    gboolean unmarked;      /* some time had no mark */
    uint32_t doubtful_line; /* the first with a mark */
} Decimals;

/* The row being read. Its cells last until the next. */
typedef struct {
    const char *label;
    uint32_t line;
    const char *cells[LOG_COLUMNS]; /* empty for a column that the log lacks */
    GError *error;

    char separator;
    const char *written[LOG_COLUMNS]; /* the cells, with any words for a missing value */
    uint32_t places[LOG_COLUMNS];     /* in the header, or NONE */
    Time units[LOG_COLUMNS];
    Decimals decimals;
} CsvReader;

gboolean csv_reader_probe(const Source *source);

/* Calls `on_row` for each row with content. Faults that reading survives go to `trace`. */
gboolean csv_reader_read(Source *source, Trace *trace, void (*on_row)(CsvReader *csv, void *data),
                         void *data, GError **error);

/* Only the first failure is reported. The rows after it still come, so that one of them can say
 * that the log is of a later version: that one clears `error` first. */
void csv_reader_fail(CsvReader *csv, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline gboolean csv_reader_has(const CsvReader *csv, LogColumn column)
{
    return *csv->cells[column] != '\0';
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

/* Empties the row's cells that stand for a missing value. FALSE if that leaves nothing of it. */
gboolean csv_reader_clear_missing(CsvReader *csv);

/* After the last row: fails if the times can be read in two ways. */
void csv_reader_check_decimals(CsvReader *csv);

/* Text from the log, short and clean enough for a message. */
ShortText csv_reader_quote(const char *text);
