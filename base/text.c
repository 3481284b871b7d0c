#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct {
    const char *name;
    double size;
} Unit;

static const Unit time_units[] = {{"ns", 1},   {"µs", 1e3},   {"ms", 1e6}, {"s", 1e9},
                                  {"us", 1e3}, {"min", 6e10}, {NULL, 0}};

static const Unit byte_units[] = {
    {"B", 1},        {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30},
    {"TiB", 0x1p40}, {"PiB", 0x1p50}, {"K", 0x1p10},   {"M", 0x1p20},
    {"G", 0x1p30},   {"T", 0x1p40},   {"kB", 1e3},     {"MB", 1e6},
    {"GB", 1e9},     {"TB", 1e12},    {"", 1},         {NULL, 0}};

ShortText short_text(const char *format, ...)
{
    ShortText result;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

ShortText format_count(uint64_t count)
{
    if (count < 1000)
        return short_text("%" PRIu64, count);
    return short_text("%s,%03u", format_count(count / 1000).text, (unsigned)(count % 1000));
}

ShortText format_decimal(double value, int decimals)
{
    ShortText plain = short_text("%.*f", decimals, value);
    if (value < 0 || value >= 0x1p63)
        return plain;
    char *fraction = NULL;
    uint64_t whole = g_ascii_strtoull(plain.text, &fraction, 10);
    return short_text("%s%s", format_count(whole).text, fraction);
}

static ShortText three_digits(double amount, const Unit *unit)
{
    double value = amount / unit->size;
    int decimals = unit->size == 1 || fabs(value) >= 99.95 ? 0 : fabs(value) >= 9.995 ? 1 : 2;
    return short_text("%.*f %s", decimals, value, unit->name);
}

static const Unit *byte_unit_for(double bytes)
{
    int unit = 0;
    while (unit < 5 && bytes / byte_units[unit].size >= 999.5)
        unit++;
    return &byte_units[unit];
}

double byte_unit(double bytes, const char **name)
{
    *name = byte_unit_for(bytes)->name;
    return byte_unit_for(bytes)->size;
}

ShortText format_bytes(uint64_t bytes)
{
    return three_digits(bytes, byte_unit_for((double)bytes));
}

ShortText format_rate(double bytes_per_second)
{
    return short_text("%s/s", format_bytes((uint64_t)MIN(bytes_per_second, 0x1p63)).text);
}

ShortText format_signed(const char *number)
{
    return *number == '-' ? short_text("−%s", number + 1) : short_text("+%s", number);
}

ShortText format_span(Time span)
{
    int unit = 0;
    while (unit < 3 && fabs(span / time_units[unit].size) >= 999.5)
        unit++;
    return three_digits(span, &time_units[unit]);
}

ShortText format_exact_ms(Time time)
{
    ShortText result = short_text("%s%" PRId64 ".%06" PRId64, time < 0 ? "-" : "",
                                  ABS(time) / MILLISECOND, ABS(time) % MILLISECOND);
    char *end = result.text + strlen(result.text);
    while (end[-1] == '0')
        end--;
    end[end[-1] == '.' ? -1 : 0] = '\0';
    return result;
}

ShortText format_clock(Time time, Time largest, Time step)
{
    const Unit *unit = &time_units[largest >= 10 * SECOND ? 3 : largest >= MILLISECOND ? 2 : 1];
    int decimals = 0;
    for (Time digit = unit->size; digit > MAX(step, 1); digit /= 10)
        decimals++;
    return short_text("%.*f %s", decimals, time / unit->size, unit->name);
}

const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static gboolean is_harmless(gunichar c)
{
    gboolean turns_text = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    return !g_unichar_iscntrl(c) && !turns_text && (c & 0xfffe) != 0xfffe;
}

char *text_clean(const char *text, gssize length)
{
    g_autofree char *valid = g_utf8_make_valid(text, length);
    GString *clean = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        g_string_append_unichar(clean, is_harmless(c) ? c : 0xfffd);
    }
    return g_string_free(clean, FALSE);
}

const char *text_intern(const char *text)
{
    static GMutex lock;
    static GStringChunk *texts;
    g_mutex_lock(&lock);
    if (!texts)
        texts = g_string_chunk_new(1 << 16);
    const char *copy = g_string_chunk_insert_const(texts, text);
    g_mutex_unlock(&lock);
    return copy;
}

/* Leading apostrophes are skipped so that guarding can always be undone. */
static gboolean is_formula(const char *text)
{
    text += strspn(text, "' ");
    return *text && strchr("=+-@", *text);
}

void csv_append_text(GString *row, const char *text)
{
    gboolean quoted = strpbrk(text, ",;\"") || *text == ' ' || g_str_has_suffix(text, " ");
    g_string_append(row, quoted ? "\"" : "");
    g_string_append(row, is_formula(text) ? "'" : "");
    for (; *text; text++) {
        if (*text == '"')
            g_string_append_c(row, '"');
        g_string_append_c(row, *text);
    }
    g_string_append(row, quoted ? "\"" : "");
}

const char *csv_unguard(const char *cell)
{
    return *cell == '\'' && is_formula(cell) ? cell + 1 : cell;
}

gboolean parse_quantity(const char *text, double *number, const char **unit)
{
    char *end = NULL;
    *number = g_ascii_strtod(text, &end);
    *unit = end + strspn(end, " ");
    return end != text && isfinite(*number);
}

static double unit_size(const Unit *units, const char *name)
{
    while (units->name && g_ascii_strcasecmp(units->name, name) != 0)
        units++;
    return units->size;
}

gboolean parse_bytes(const char *text, uint64_t *bytes)
{
    double number = 0;
    const char *unit = NULL;
    if (!parse_quantity(text, &number, &unit))
        return FALSE;
    number *= unit_size(byte_units, unit);
    if (number < 1 || number > 0x1p60)
        return FALSE;
    *bytes = llround(number);
    return TRUE;
}

Time time_unit_named(const char *name, Time if_empty)
{
    name += strspn(name, " ");
    return *name ? (Time)unit_size(time_units, name) : if_empty;
}

char *text_join_choices(const char *const *choices, size_t count)
{
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(list, "%s%s",
                               i == 0          ? ""
                               : i + 1 < count ? ", "
                                               : " or ",
                               choices[i]);
    return g_string_free(list, FALSE);
}

static size_t edit_distance(const char *a, const char *b)
{
    size_t length = strlen(b);
    g_autofree size_t *row = g_new(size_t, length + 1);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (g_ascii_tolower(*a) != g_ascii_tolower(b[j - 1]));
            diagonal = row[j];
            size_t inserted = MIN(row[j], row[j - 1]) + 1;
            row[j] = MIN(replaced, inserted);
        }
    }
    return row[length];
}

const char *text_nearest(const char *word, const char *const *candidates, size_t count)
{
    const char *nearest = NULL;
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        size_t edits = edit_distance(word, candidates[i]);
        if (edits < fewest) {
            fewest = edits;
            nearest = candidates[i];
        }
    }
    return nearest;
}

gboolean text_is_near(const char *word, const char *candidate)
{
    return 2 * edit_distance(word, candidate) <= MAX(strlen(word), strlen(candidate));
}

const char *text_intern_printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return text_intern(text);
}

char *text_shell_word(const char *word)
{
    g_autofree char *clean = text_clean(word, -1);
    gboolean plain =
        *clean && !clean[strspn(clean, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "/._-+=:,@")];
    return plain ? g_steal_pointer(&clean) : g_shell_quote(clean);
}

int text_compare_elements(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}
