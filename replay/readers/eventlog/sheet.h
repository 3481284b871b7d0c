/* The rows of an event log as people save it: the header found below any title, columns in any
 * order and letter case, and any of the usual separators and decimal marks. */
#pragma once

#include "base/text.h"
#include "replay/model/trace.h"
#include "replay/readers/eventlog/log_words.h"
#include "replay/readers/io/input.h"

/* The row being read. */
typedef struct Sheet Sheet;

gboolean sheet_probe(const Source *source);

/* Calls `on_row` for each row with content. Faults that reading survives go to `trace`. */
gboolean sheet_read(Source *source, Trace *trace, void (*on_row)(Sheet *sheet, void *data),
                    void *data, GError **error);

uint32_t sheet_line(const Sheet *sheet);

/* Only the first failure is reported. The rows after it still come, so that one of them can say
 * that the log is of a later version: that `overrules` it. */
void sheet_fail(Sheet *sheet, const char *format, ...) G_GNUC_PRINTF(2, 3);
gboolean sheet_failed(const Sheet *sheet);
void sheet_overrule(Sheet *sheet);

/* Empty if the log has no such column. It lasts until the next row. */
const char *sheet_cell(const Sheet *sheet, LogColumn column);

static inline gboolean sheet_has(const Sheet *sheet, LogColumn column)
{
    return *sheet_cell(sheet, column) != '\0';
}

/* Each of these fails the sheet if the cell is empty or wrong, and returns a harmless value. */
const char *sheet_text(Sheet *sheet, LogColumn column);
Time sheet_time(Sheet *sheet, LogColumn column);
int64_t sheet_integer(Sheet *sheet, LogColumn column, int64_t least, int64_t most);
uint64_t sheet_bytes(Sheet *sheet, LogColumn column);
unsigned sheet_word(Sheet *sheet, LogColumn column, const char *const *words);
unsigned sheet_word_bits(Sheet *sheet, LogColumn column, const char *const *words);
