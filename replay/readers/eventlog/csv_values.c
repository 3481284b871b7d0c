#include "replay/readers/eventlog/csv_reader.h"

#include "base/decimal.h"

#include <inttypes.h>
#include <string.h>

/* As 1,500 and 12.000 are, and 0.500 and 1.5 are not. */
static gboolean is_like_thousands(const Decimal *number)
{
    return number->n_decimals == 3 && number->n_digits >= 1 && number->n_digits <= 3 &&
           *number->digits != '0';
}

ShortText csv_reader_quote(const char *text)
{
    g_autofree char *clean = text_clean(text, strnlen(text, 40));
    gboolean cut = strlen(clean) > 39;
    if (cut)
        *g_utf8_find_prev_char(clean, clean + 40) = '\0';
    return short_text("\"%s%s\"", clean, cut ? "..." : "");
}

const char *csv_reader_text(CsvReader *csv, LogColumn column)
{
    const char *name = log_columns[column];
    if (csv->places[column] == NONE)
        csv_reader_fail(
            csv,
            "needs the column \"%s\", which the header lacks; add it, or give that name to "
            "the column that holds it",
            name);
    else if (!*csv->written[column])
        csv_reader_fail(csv, "has no %s; fill in that cell", name);
    else if (!csv_reader_has(csv, column))
        csv_reader_fail(csv, "%s is \"%s\", which stands for a missing value; fill in that cell",
                        name, csv->written[column]);
    return csv_unguard(csv->cells[column]);
}

static void refuse(CsvReader *csv, LogColumn column, const char *wanted)
{
    csv_reader_fail(csv, "%s is %s, but must be %s", log_columns[column],
                    csv_reader_quote(csv->cells[column]).text, wanted);
}

static void note_decimals(CsvReader *csv, LogColumn column, const Decimal *number)
{
    Decimals *decimals = &csv->decimals;
    decimals->unmarked |= !number->mark;
    if (!number->mark)
        return;
    if (!decimals->mark)
        *decimals = (Decimals){number->mark, FALSE, decimals->unmarked, csv->line};
    decimals->proven |= !is_like_thousands(number);
    if (number->mark != decimals->mark)
        csv_reader_fail(csv,
                        "%s is %s, but line %u has '%c' in its time; use one decimal mark, and no "
                        "thousands separator",
                        log_columns[column], csv_reader_quote(csv->cells[column]).text,
                        decimals->doubtful_line, decimals->mark);
}

void csv_reader_check_decimals(CsvReader *csv)
{
    const Decimals *decimals = &csv->decimals;
    char usual = csv->separator == ';' ? ',' : '.';
    if (!decimals->mark || decimals->mark == usual || decimals->proven ||
        (!decimals->unmarked && csv->separator != ','))
        return;
    csv->line = decimals->doubtful_line;
    csv_reader_fail(csv,
                    "the '%c' in the time could mark thousands or decimals; write times with no "
                    "thousands separator, and with '%c' before the decimals",
                    decimals->mark, usual);
}

Time csv_reader_time(CsvReader *csv, LogColumn column)
{
    Decimal number;
    Time time = 0;
    Time unit = decimal_scan(csv_reader_text(csv, column), &number)
                    ? time_unit_named(number.rest, csv->units[column])
                    : 0;
    if (!unit) {
        refuse(csv, column, "a number such as 12.5, with no thousands separator");
        return 0;
    }
    if (!decimal_to_time(&number, unit, &time)) {
        refuse(csv, column, "less than 126 years; name its unit in the header, as in time_ns");
        return 0;
    }
    note_decimals(csv, column, &number);
    return time;
}

/* Data frames write 3 as 3.0 in a column that has empty cells, and R writes 100000 as 1e+05. */
static gboolean whole_value(const Decimal *number, int64_t *value)
{
    size_t decimals = number->n_decimals;
    while (decimals > 0 && number->fraction[decimals - 1] == '0')
        decimals--;
    if (number->has_exponent) {
        (void)decimal_to_time(number, 1, value); /* too large a value is past any caller's range */
        return g_ascii_strtoll(number->fraction + number->n_decimals + 1, NULL, 10) >=
               (int64_t)decimals;
    }
    *value = (int64_t)MIN(number->whole, INT64_MAX) * (number->negative ? -1 : 1);
    return decimals == 0 && !is_like_thousands(number);
}

int64_t csv_reader_integer(CsvReader *csv, LogColumn column, int64_t least, int64_t most)
{
    Decimal number;
    int64_t value = 0;
    if (!decimal_scan(csv_reader_text(csv, column), &number) || *number.rest ||
        !whole_value(&number, &value)) {
        refuse(csv, column, "a whole number, with no thousands separator");
        return least;
    }
    if (value < least || value > most)
        refuse(csv, column, short_text("from %" PRId64 " to %" PRId64, least, most).text);
    return CLAMP(value, least, most);
}

gboolean csv_reader_try_count(const CsvReader *csv, LogColumn column, uint64_t *count)
{
    Decimal number;
    Time rounded = 0;
    gboolean valid = decimal_scan(csv->cells[column], &number) && !*number.rest &&
                     !number.negative && (number.has_exponent || !is_like_thousands(&number)) &&
                     decimal_to_time(&number, 1, &rounded);
    *count = valid ? rounded : 0;
    return valid;
}

uint64_t csv_reader_bytes(CsvReader *csv, LogColumn column)
{
    const char *text = csv_reader_text(csv, column);
    Decimal number;
    if (!decimal_scan(text, &number) || (!*number.rest && !number.has_exponent))
        return csv_reader_integer(csv, column, 0, LIMIT_BYTES);
    g_autofree char *plain = g_strdelimit(g_strdup(text), ",", '.');
    uint64_t bytes = 0;
    if ((is_like_thousands(&number) && number.mark == ',') || !parse_bytes(plain, &bytes) ||
        bytes > LIMIT_BYTES)
        refuse(csv, column,
               "a size such as 4096 or 3.5MiB, up to 16 TiB, with no thousands separator");
    return bytes;
}

static unsigned find_word(CsvReader *csv, LogColumn column, const char *text, size_t length,
                          const char *const *words)
{
    for (unsigned i = 0; words[i]; i++)
        if (g_ascii_tolower(*text) == *words[i] &&
            g_ascii_strncasecmp(text, words[i], length) == 0 && !words[i][length])
            return i;
    if (!csv->error) {
        g_autofree char *list = g_strjoinv(", ", (char **)words);
        g_autofree char *wanted = g_strconcat("one of: ", list, NULL);
        refuse(csv, column, wanted);
    }
    return 0;
}

unsigned csv_reader_word(CsvReader *csv, LogColumn column, const char *const *words)
{
    const char *text = csv_reader_text(csv, column);
    return find_word(csv, column, text, strlen(text), words);
}

unsigned csv_reader_word_bits(CsvReader *csv, LogColumn column, const char *const *words)
{
    const char *text = csv_reader_text(csv, column);
    unsigned bits = 0;
    if (g_ascii_strcasecmp(text, "none") == 0)
        return 0;
    for (size_t length; *text; text += length + strspn(text + length, " ")) {
        length = strcspn(text, " ");
        bits |= 1U << find_word(csv, column, text, length, words);
    }
    return bits;
}
