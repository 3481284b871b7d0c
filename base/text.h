/* Quantities as text and back, and text from a trace made harmless. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Nanoseconds. */
typedef int64_t Time;

#define MILLISECOND INT64_C(1000000)
#define SECOND INT64_C(1000000000)

/* Short text returned by value: `printf("%s", format_bytes(n).text)`. */
typedef struct {
    char text[48];
} ShortText;

ShortText short_text(const char *format, ...) G_GNUC_PRINTF(1, 2);

ShortText format_count(uint64_t count);               /* 11,480 */
ShortText format_decimal(double value, int decimals); /* 1,041.25, rounded as the others are */
ShortText format_bytes(uint64_t bytes);               /* 3.52 MiB */
ShortText format_rate(double bytes_per_second);       /* 4.10 GiB/s */
ShortText format_signed(const char *number);          /* "-3" as −3, and "3" as +3 */
ShortText format_span(Time span);                     /* 4.21 ms */
ShortText format_exact_ms(Time time); /* 382.902239, with no unit and no trailing zeros */

/* The size and the name of the unit in which format_bytes() gives that many. */
double byte_unit(double bytes, const char **name);

/* `time` in the unit that suits times up to `largest`, with digits enough to tell `step` apart. */
ShortText format_clock(Time time, Time largest, Time step);

/* "s" unless `count` is 1. */
const char *plural(uint64_t count);

/* Valid UTF-8 with no control or direction-changing characters. `length` may be -1. */
char *text_clean(const char *text, gssize length);

/* The word as a shell needs it, with no control characters. The caller frees it. */
char *text_shell_word(const char *word);

/* One lasting copy of each text, so that equal texts are equal pointers. Unlike g_intern_string, it
 * leaks nothing as it grows. */
const char *text_intern(const char *text);
const char *text_intern_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Appends a CSV cell. Text that a spreadsheet would run as a formula gains a leading apostrophe,
 * which csv_unguard() removes. */
void csv_append_text(GString *row, const char *text);
const char *csv_unguard(const char *cell);

/* "120MiB", "1.5 GB", "4096". K, M, G and T alone are powers of 1024. */
gboolean parse_bytes(const char *text, uint64_t *bytes);

/* "ns", "us", "ms", "s" or "min", after any blanks. 0 for any other name. */
Time time_unit_named(const char *name, Time if_empty);

/* The finite number that `text` starts with; `unit` is what follows it, past any blanks. */
gboolean parse_quantity(const char *text, double *number, const char **unit);

/* "a, b or c". The caller frees it. */
char *text_join_choices(const char *const *choices, size_t count);
/* The candidate fewest edits away from `word`. */
const char *text_nearest(const char *word, const char *const *candidates, size_t count);
/* Whether the two are so alike that `word` may be a slip for `candidate`. */
gboolean text_is_near(const char *word, const char *candidate);

/* The order of strcmp(), for sorting an array of strings. */
int text_compare_elements(gconstpointer a, gconstpointer b);
