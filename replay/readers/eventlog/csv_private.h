/* Shared by csv_reader.c, which finds the cells, and the files that read them. */
#pragma once

#include "replay/readers/eventlog/csv_reader.h"

/* How the times so far were written: 1,500 is a fraction in one country and not in another. */
typedef struct {
    char mark;
    gboolean proven;        /* some time cannot have had its thousands marked */
    gboolean unmarked;      /* some time had no mark */
    uint32_t doubtful_line; /* the first with a mark */
} Decimals;

struct CsvReader {
    const char *label;
    char separator;
    uint32_t line;
    const char *cells[LOG_COLUMNS];
    const char *written[LOG_COLUMNS]; /* the cells, with any words for a missing value */
    uint32_t places[LOG_COLUMNS];     /* in the header, or NONE */
    Time units[LOG_COLUMNS];
    Decimals decimals;
    GError *error;
};

/* Empties the row's cells that stand for a missing value. FALSE if that leaves nothing of it. */
gboolean csv_reader_clear_missing(CsvReader *csv);

/* After the last row: fails if the times can be read in two ways. */
void csv_reader_check_decimals(CsvReader *csv);

/* Text from the log, short and clean enough for a message. */
ShortText csv_reader_quote(const char *text);
