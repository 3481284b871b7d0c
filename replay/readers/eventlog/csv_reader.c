#include "replay/readers/eventlog/csv_reader.h"

#include <csv.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MOST_STRANGERS 8 /* unknown columns that get a warning each */

typedef struct {
    CsvReader csv;
    Trace *trace; /* NULL while probing */
    void (*on_row)(CsvReader *csv, void *data);
    void *data;
    gboolean cut;

    GString *text;   /* the row's cells, each ended by a NUL */
    GArray *starts;  /* guint, of each cell in `text` */
    uint32_t breaks; /* line ends inside the row's quotes */
    gboolean after_return;
    guint width;     /* of the header; 0 until it is found */
    guint narrowest; /* of the rows so far */
} Scanner;

void csv_reader_fail(CsvReader *csv, const char *format, ...)
{
    if (csv->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    csv->error = g_error_new_valist(TILEREEL_ERROR, ERROR_FAILED, format, arguments);
    va_end(arguments);
    g_prefix_error(&csv->error, "%s: line %u: ", csv->label, csv->line);
}

static const char *cell_at(const Scanner *scanner, guint place)
{
    return place < scanner->starts->len
               ? scanner->text->str + g_array_index(scanner->starts, guint, place)
               : "";
}

static gboolean holds_time(LogColumn column)
{
    return column == COLUMN_TIME || column == COLUMN_END || column == COLUMN_DURATION;
}

/* LOG_COLUMNS if the heading is not one of ours. `unit` is what follows the name, as in "time_us"
 * and "Time (s)", which R turns into "Time..s.". */
static LogColumn column_named(const char *heading, ShortText *unit)
{
    heading += strspn(heading, "# ");
    g_autofree char *joined = g_strdelimit(g_strdup(heading), " -.", '_'); /* "Sub Iteration" */
    for (LogColumn column = 0; column < LOG_COLUMNS; column++) {
        size_t length = strlen(log_columns[column]);
        if (g_ascii_strncasecmp(joined, log_columns[column], length) != 0)
            continue;
        const char *rest = heading + length;
        gboolean dotted = g_str_has_prefix(rest, "..");
        size_t gap = dotted ? 2 : strspn(rest, " _-/([");
        *unit = short_text("%.*s", (int)strcspn(rest + gap, dotted ? "." : ")]"), rest + gap);
        if (!*rest || (gap > 0 && holds_time(column)))
            return column;
    }
    return LOG_COLUMNS;
}

/* 0 if it is no unit of time. */
static Time unit_named(const char *name)
{
    static const char *const spellings[] = {
        " ns nsec nanosecond nanoseconds ", " us µs μs usec microsecond microseconds ",
        " ms msec millisecond milliseconds ", " s sec secs second seconds "};
    g_autofree char *key = g_ascii_strdown(
        short_text(" %s ", name + (g_str_has_prefix(name, "in ") ? 3 : 0)).text, -1);
    Time unit = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++, unit *= 1000)
        if (strstr(spellings[i], key))
            return unit;
    return 0;
}

/* A header with a column missing is still taken for one, so that the error can name the column. */
static gboolean is_header(const Scanner *scanner)
{
    unsigned found = 0;
    ShortText unit;
    for (guint place = 0; place < scanner->starts->len; place++)
        found |= 1U << column_named(cell_at(scanner, place), &unit);
    found &= ~(1U << LOG_COLUMNS);
    return __builtin_popcount(found) >= 3 && found & (1U << COLUMN_TIME | 1U << COLUMN_EVENT);
}

/* R and pandas give this name to a column of row names when they read it back. */
static gboolean is_row_names(const Scanner *scanner, const char *heading)
{
    gboolean has_x = FALSE;
    for (guint place = 0; place < scanner->starts->len && g_str_equal(heading, "X"); place++)
        has_x |= g_str_equal(cell_at(scanner, place), "x");
    return has_x || g_str_equal(heading, "Unnamed: 0");
}

static void take_header(Scanner *scanner)
{
    CsvReader *csv = &scanner->csv;
    memset(csv->places, 0xff, sizeof csv->places);
    memset(csv->units, 0, sizeof csv->units);
    scanner->width = scanner->narrowest = scanner->starts->len;
    for (guint place = 0, strangers = 0; place < scanner->width && scanner->trace; place++) {
        const char *heading = cell_at(scanner, place);
        if (is_row_names(scanner, heading))
            continue;
        ShortText unit;
        LogColumn column = column_named(heading, &unit);
        if (column == LOG_COLUMNS) {
            if (*heading && strangers++ < MOST_STRANGERS && scanner->trace->warnings->len < 64)
                trace_warn(scanner->trace,
                           "the column %s is not one of the log's, and was passed over; the "
                           "nearest is \"%s\"",
                           csv_reader_quote(heading).text,
                           text_nearest(csv_reader_quote(heading).text, log_columns, LOG_COLUMNS));
            continue;
        }
        if (csv->places[column] != NONE)
            csv_reader_fail(csv, "two columns are named %s; rename one", log_columns[column]);
        csv->places[column] = place;
        csv->units[column] = unit_named(unit.text);
        if (*unit.text && csv->units[column] == 0)
            csv_reader_fail(csv,
                            "the column %s has no unit that tilereel knows; use ns, us, ms or s",
                            csv_reader_quote(heading).text);
    }
    for (LogColumn column = 0; column < LOG_COLUMNS; column++)
        if (csv->units[column] == 0)
            csv->units[column] = column == COLUMN_TIME ? MILLISECOND : csv->units[COLUMN_TIME];
}

/* A name may start with '#', and so does a spreadsheet's #N/A: neither hides its row. */
static gboolean is_comment(const Scanner *scanner)
{
    const char *first = cell_at(scanner, 0);
    const uint32_t *places = scanner->csv.places;
    if (*first != '#')
        return FALSE;
    return !csv_reader_has(&scanner->csv, COLUMN_EVENT) ||
           ((places[COLUMN_TIME] == 0 || places[COLUMN_EVENT] == 0) &&
            (first[1] == ' ' || g_ascii_isdigit(first[1])));
}

static void take_row(Scanner *scanner, gboolean ended)
{
    CsvReader *csv = &scanner->csv;
    for (LogColumn column = 0; column < LOG_COLUMNS; column++) {
        csv->cells[column] = csv->written[column] = cell_at(scanner, csv->places[column]);
        if (scanner->breaks > 0 && strpbrk(csv->cells[column], "\r\n"))
            csv_reader_fail(csv, "the %s runs over the end of the line; close its quotation mark",
                            log_columns[column]);
    }
    if (g_ascii_strcasecmp(csv->cells[COLUMN_EVENT], "event") == 0 && is_header(scanner)) {
        take_header(scanner); /* of a second file, joined to the first */
        return;
    }
    if (is_comment(scanner))
        return;
    if (!ended && (scanner->cut || scanner->starts->len < scanner->narrowest)) {
        scanner->cut = TRUE;
        return;
    }
    scanner->narrowest = MIN(scanner->narrowest, scanner->starts->len);
    for (guint place = scanner->width; place < scanner->starts->len; place++)
        if (*cell_at(scanner, place))
            csv_reader_fail(
                csv,
                "has %u cells, but the header has %u; put any name or number that holds a %s in "
                "quotation marks, and give R's write.table row.names=FALSE",
                scanner->starts->len, scanner->width,
                csv->separator == '\t' ? "tab" : short_text("'%c'", csv->separator).text);
    if (csv_reader_clear_missing(csv))
        scanner->on_row(csv, scanner->data);
}

static void refuse_long_row(CsvReader *csv)
{
    csv_reader_fail(csv, "is longer than %s, which is the limit; is a quotation mark left open?",
                    format_bytes(LIMIT_LINE).text);
}

static void on_cell(void *bytes, size_t size, void *data)
{
    Scanner *scanner = data;
    char *cell = bytes;
    if (scanner->text->len + size > LIMIT_LINE) {
        refuse_long_row(&scanner->csv);
        return;
    }
    for (size_t i = 0; i < size; i++) {
        scanner->breaks += cell[i] == '\n';
        if (cell[i] == '\0' && scanner->width > 0)
            csv_reader_fail(&scanner->csv, "holds a NUL byte; the file may be damaged");
    }
    /* libcsv trims only what is outside quotes. */
    for (; size > 0 && *cell == ' '; size--)
        cell++;
    while (size > 0 && cell[size - 1] == ' ')
        size--;
    guint start = scanner->text->len;
    g_array_append_val(scanner->starts, start);
    if (size > 0)
        g_string_append_len(scanner->text, cell, size);
    g_string_append_c(scanner->text, '\0');
}

/* `end` is the character that ended the row, or -1 at the end of the file. */
static void on_row_end(int end, void *data)
{
    Scanner *scanner = data;
    gboolean blank = scanner->text->len == scanner->starts->len;
    if (!blank && scanner->width > 0 && scanner->on_row)
        take_row(scanner, end != -1);
    else if (!blank && scanner->width == 0 && is_header(scanner))
        take_header(scanner);
    gboolean same_line = end == '\n' && scanner->after_return && scanner->starts->len == 0;
    scanner->csv.line += scanner->breaks + !same_line;
    scanner->after_return = end == '\r';
    scanner->breaks = 0;
    g_string_truncate(scanner->text, 0);
    g_array_set_size(scanner->starts, 0);
}

/* Reads the whole of `file`. FALSE if that fails, with errno set. */
static gboolean scan(Scanner *scanner, FILE *file)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(guint));
    scanner->text = text;
    scanner->starts = starts;
    scanner->csv.line = 1;
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, scanner->csv.separator);
    csv_set_realloc_func(&parser, g_realloc);
    csv_set_blk_size(&parser, 4096);
    char block[1 << 16];
    for (size_t size, total = 0; (size = fread(block, 1, sizeof block, file)) > 0; total += size) {
        size_t skip = total == 0 && size >= 3 && memcmp(block, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
        if (csv_parse(&parser, block + skip, size - skip, on_cell, on_row_end, scanner) <
                size - skip ||
            csv_get_buffer_size(&parser) > LIMIT_LINE) {
            refuse_long_row(&scanner->csv);
            break;
        }
    }
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    if (csv_fini(&parser, on_cell, on_row_end, scanner) != 0 && !scanner->cut)
        csv_reader_fail(&scanner->csv, "a quotation mark is never closed; close it or remove it");
    csv_free(&parser);
    return !ferror(file);
}

/* The one with which the text has a header, or NUL. */
static char find_separator(char *head, size_t size)
{
    if (!strcasestr(head, "time") && !strcasestr(head, "event"))
        return '\0'; /* at once, for the thousands of binary files that a folder may hold */
    for (const char *separator = ",;\t|"; *separator; separator++) {
        Scanner scanner = {.csv = {.label = "", .separator = *separator}};
        FILE *file = fmemopen(head, size, "r");
        if (!file)
            break;
        scan(&scanner, file);
        fclose(file);
        g_clear_error(&scanner.csv.error);
        if (scanner.width > 0)
            return *separator;
    }
    return '\0';
}

static gboolean is_utf16(const Source *source)
{
    return g_str_has_prefix(source->head, "\xff\xfe") || g_str_has_prefix(source->head, "\xfe\xff");
}

gboolean csv_reader_probe(const Source *source)
{
    return find_separator(source->head, source->head_size) ||
           (is_utf16(source) && g_regex_match_simple("\\.(csv|tsv|txt)$", source->name,
                                                     G_REGEX_CASELESS | G_REGEX_RAW, 0));
}

gboolean csv_reader_read(Source *source, Trace *trace, void (*on_row)(CsvReader *csv, void *data),
                         void *data, GError **error)
{
    if (is_utf16(source))
        return fail(error, "%s: is UTF-16 text; save it as CSV in UTF-8", source->label);
    const char *path = source_unpack(source, error);
    if (!path)
        return FALSE;
    Scanner scanner = {.trace = trace, .on_row = on_row, .data = data, .cut = source->cut};
    scanner.csv.label = source->label;
    scanner.csv.separator = find_separator(source->head, source->head_size);
    FILE *file = fopen(path, "rbe");
    gboolean whole = file && scan(&scanner, file);
    int cause = errno;
    if (file)
        fclose(file);
    csv_reader_check_decimals(&scanner.csv);
    if (scanner.csv.error) {
        g_propagate_error(error, scanner.csv.error);
        return FALSE;
    }
    if (scanner.cut)
        trace_cut(trace, source->label,
                  "the file is cut in line %u, and the figures stop "
                  "there; copy it again",
                  scanner.csv.line - 1);
    return whole || fail(error, "%s: cannot be read: %s", source->label, g_strerror(cause));
}
