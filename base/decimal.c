#include "base/decimal.h"

#include "base/limits.h"

#include <math.h>
#include <string.h>

/* g_ascii_isdigit() costs a look-up, and times are much of what a text trace holds. */
static gboolean is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static const char *past_sign(const char *text)
{
    return text + (*text == '-' || *text == '+');
}

static const char *past_digits(const char *text)
{
    while (is_digit(*text))
        text++;
    return text;
}

gboolean decimal_scan(const char *text, Decimal *number)
{
    const char *digits = past_sign(text), *at = digits;
    uint64_t whole = 0;
    for (; is_digit(*at); at++)
        whole = whole < UINT64_MAX / 10 ? whole * 10 + (*at - '0') : UINT64_MAX;
    *number = (Decimal){
        .negative = *text == '-', .digits = digits, .whole = whole, .n_digits = at - digits};
    if (*at == '.' || *at == ',')
        number->mark = *at++;
    number->fraction = at;
    at = past_digits(at);
    number->n_decimals = at - number->fraction;
    number->has_exponent = (*at == 'e' || *at == 'E') && is_digit(*past_sign(at + 1));
    number->rest = number->has_exponent ? past_digits(past_sign(at + 1)) : at;
    return number->n_digits + number->n_decimals > 0;
}

/* Digit by digit, since a double cannot hold the nanoseconds of a clock that started in 1970. */
static Time scale_exactly(const Decimal *number, Time unit)
{
    if ((double)number->whole * (double)unit >= (double)LARGEST_TIME)
        return LARGEST_TIME;
    Time time = (Time)number->whole * unit;
    for (size_t i = 0; i < number->n_decimals && unit > 0; i++) {
        int digit = number->fraction[i] - '0';
        unit /= 10;
        time += unit > 0 ? digit * unit : digit >= 5;
    }
    return time;
}

static Time scale_with_exponent(const Decimal *number, Time unit)
{
    g_autofree char *text = g_strndup(number->digits, number->rest - number->digits);
    double time = g_ascii_strtod(g_strdelimit(text, ",", '.'), NULL) * (double)unit;
    return llround(fmin(time, (double)LARGEST_TIME));
}

gboolean decimal_to_time(const Decimal *number, Time unit, Time *time)
{
    Time size =
        number->has_exponent ? scale_with_exponent(number, unit) : scale_exactly(number, unit);
    *time = number->negative ? -size : size;
    return size < LARGEST_TIME;
}

gboolean parse_time(const char *text, Time unit, Time *time)
{
    Decimal number;
    return decimal_scan(text, &number) && !*number.rest && decimal_to_time(&number, unit, time);
}

gboolean parse_span(const char *text, Time bare_unit, Time *span)
{
    Decimal number;
    if (!decimal_scan(text + strspn(text, " "), &number) || number.mark == ',')
        return FALSE;
    Time unit = time_unit_named(number.rest, bare_unit);
    return unit > 0 && decimal_to_time(&number, unit, span) && *span >= 0 && *span <= LIMIT_TIME;
}
