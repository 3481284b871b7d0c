/* R and Python write a word, such as NA or None, for a value that is missing. */
#include "replay/readers/eventlog/csv_reader.h"

static gboolean means_missing(const char *cell)
{
    static const char *const words[] = {"NA",  "<NA>", "N/A",  "n/a",  "None",
                                        "nan", "NaN",  "NULL", "null", NULL};
    return (*cell == 'N' || *cell == 'n' || *cell == '<') && g_strv_contains(words, cell);
}

/* Then the row's writer leaves a missing value empty, and has no use for such a word. */
static gboolean has_empty_number(const CsvReader *csv)
{
    static const LogColumn numbers[] = {COLUMN_X,     COLUMN_Y,        COLUMN_END,
                                        COLUMN_BYTES, COLUMN_RANK,     COLUMN_DURATION,
                                        COLUMN_FLOPS, COLUMN_ITERATION};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        if (csv->places[numbers[i]] != NONE && !csv_reader_has(csv, numbers[i]))
            return TRUE;
    return FALSE;
}

/* A matrix or a kernel may really be called NA, and "none" is one of the log's own kinds. */
static gboolean is_meant(const CsvReader *csv, LogColumn column)
{
    switch (column) {
    case COLUMN_MATRIX:
        return !means_missing(csv->cells[COLUMN_X]) &&
               (csv_reader_has(csv, COLUMN_X) ||
                g_ascii_strcasecmp(csv->cells[COLUMN_EVENT], log_events[LOG_MATRIX]) == 0);
    case COLUMN_KIND:
        return g_str_equal(csv->cells[column], "None") && has_empty_number(csv);
    case COLUMN_WORKER:
    case COLUMN_NAME:
    case COLUMN_VALUE:
        return has_empty_number(csv);
    default:
        return FALSE;
    }
}

gboolean csv_reader_clear_missing(CsvReader *csv)
{
    unsigned missing = 0;
    for (LogColumn column = 0; column < LOG_COLUMNS; column++)
        if (means_missing(csv->cells[column]) && !is_meant(csv, column))
            missing |= 1U << column;
    gboolean blank = missing != 0;
    for (LogColumn column = 0; column < LOG_COLUMNS && missing; column++) {
        if (missing >> column & 1)
            csv->cells[column] = "";
        blank &= !csv_reader_has(csv, column);
    }
    return !blank;
}
