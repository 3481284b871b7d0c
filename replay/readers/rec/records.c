#include "replay/readers/rec/records.h"

#include "base/decimal.h"

#include <inttypes.h>
#include <string.h>

static void take_field(Record *record, GString **texts, char *line)
{
    Lines *lines = record->lines;
    char *value = strchr(line, ':');
    if (!value) {
        if (!lines->unterminated)
            trace_fault(record->trace, lines->label, lines->number,
                        "is not \"Key: value\", and was passed over");
        return;
    }
    *value++ = '\0';
    g_strchomp(line);
    for (unsigned i = 0; record->keys[i]; i++) {
        if ((*line | 0x20) != (*record->keys[i] | 0x20) ||
            g_ascii_strcasecmp(line, record->keys[i]) != 0)
            continue;
        if (record->values[i])
            lines_fail(lines, "a second %s in one record; put a blank line between records",
                       record->keys[i]);
        while (is_blank(*value))
            value++;
        record->values[i] = g_string_assign(texts[i], value)->str;
        record->line = record->line ? record->line : lines->number;
        record->value_lines[i] = lines->number;
        return;
    }
}

gboolean records_read(Source *source, const char *const *keys, Trace *trace,
                      void (*take)(Record *record, void *data), void *data, GError **error)
{
    g_autoptr(Lines) lines = lines_open(source, error);
    if (!lines)
        return FALSE;
    Record record = {.lines = lines, .trace = trace, .keys = keys};
    GString *texts[MOST_KEYS] = {NULL};
    for (unsigned i = 0; keys[i]; i++)
        texts[i] = g_string_new(NULL);
    for (gboolean more = TRUE; more && !trace->error;) {
        char *line = lines_next(lines);
        more = line != NULL;
        if (line && *line) {
            /* Comments, descriptors and the continuations of long values say nothing of use. */
            if (!strchr("#%+", *line))
                take_field(&record, texts, line);
        } else if (record.line && !lines->error) {
            take(&record, data);
            /* What is left of a cut record may well make no sense. */
            if (!line && (lines->unterminated || source->cut))
                g_clear_error(&lines->error);
            memset(record.values, 0, sizeof record.values);
            record.line = 0;
        }
    }
    for (unsigned i = 0; keys[i]; i++)
        g_string_free(texts[i], TRUE);
    if (lines->unterminated && !source->cut)
        trace_warn_of_file(trace, source->label,
                           "line %" PRIu64
                           ": the last line has no line end, and may be cut; copy the file again",
                           lines->number);
    if (source->cut)
        trace_cut(trace, source->label, "the file is cut at line %" PRIu64 "; copy it again",
                  lines->number);
    return lines_finish(lines, error);
}

void record_refuse(Record *record, unsigned key, const char *value, const char *expected)
{
    g_autofree char *shown = text_clean(value, (gssize)strnlen(value, 40));
    uint64_t latest = record->lines->number;
    record->lines->number = record->value_lines[key];
    lines_fail(record->lines,
               "%s has \"%s\" where it needs %s; use the file as starpu_fxt_tool wrote it",
               record->keys[key], shown, expected);
    record->lines->number = latest;
}

int64_t record_integer(Record *record, unsigned key, unsigned base, int64_t absent)
{
    uint64_t value = 0;
    if (!record->values[key])
        return absent;
    if (parse_integer(record->values[key], base, &value))
        return (int64_t)value;
    record_refuse(record, key, record->values[key], base == 16 ? "an address" : "a whole number");
    return absent;
}

Time record_milliseconds(Record *record, unsigned key, Time absent)
{
    Time time = absent;
    if (record->values[key] && !parse_time(record->values[key], MILLISECOND, &time))
        record_refuse(record, key, record->values[key], "a time in milliseconds");
    return time;
}

char *record_word(Record *record, unsigned key)
{
    char *word = NULL;
    while ((word = strsep(&record->values[key], " \t")) && !*word)
        continue;
    return word;
}
