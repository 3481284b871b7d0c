/* Decimal numbers as people and programs write them, and their exact value as a time. Flags and
 * every text format read times through this. */
#pragma once

#include "base/text.h"

/* So that the difference of two times fits too. Nanoseconds since 1970 are below it until 2096. */
#define LARGEST_TIME (4000000000 * SECOND)

/* A number as it was written. It points into the text. */
typedef struct {
    gboolean negative;
    const char *digits; /* after any sign */
    uint64_t whole;     /* UINT64_MAX if it is too large */
    char mark;          /* '.', or ',' from a program that set a locale, or NUL */
    const char *fraction;
    size_t n_digits, n_decimals; /* before and after the mark */
    gboolean has_exponent;
    const char *rest; /* what follows the number and any exponent */
} Decimal;

/* FALSE unless `text` starts with a number. */
gboolean decimal_scan(const char *text, Decimal *number);

/* That many of `unit`, to the nearest nanosecond. FALSE if it reaches LARGEST_TIME. */
gboolean decimal_to_time(const Decimal *number, Time unit, Time *time);

/* For a trace: a count of `unit`, with nothing after it. */
gboolean parse_time(const char *text, Time unit, Time *time);

/* For a flag: "412.5ms", "1.2s", "80us". A bare number is in `bare_unit`, or refused if that is 0.
 * So is a comma, which could mark thousands. */
gboolean parse_span(const char *text, Time bare_unit, Time *span);
