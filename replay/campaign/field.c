#include "replay/campaign/field.h"

#include "base/decimal.h"

#include <math.h>
#include <string.h>

static double plain_number(const char *value)
{
    Decimal number;
    gboolean is_number = decimal_scan(value, &number) && !*number.rest && number.mark != ',';
    double parsed = is_number ? g_ascii_strtod(value, NULL) : NAN;
    return isfinite(parsed) ? parsed : NAN;
}

/* A size or a time needs its unit, since a bare 150 could be in any. Only 0 needs none. */
double field_amount(FieldKind kind, const char *value)
{
    double plain = plain_number(value);
    uint64_t bytes = 0;
    Time time = 0;
    if (kind == FIELD_TEXT || kind == FIELD_VERSION)
        return NAN;
    if (kind == FIELD_LIMIT)
        return g_str_equal(value, "all") ? INFINITY
               : !isnan(plain)           ? plain * (1 << 20)
                                         : field_amount(FIELD_SIZE, value);
    if (kind == FIELD_NUMBER || plain == 0)
        return plain;
    if (!isnan(plain) || !g_ascii_isdigit(*value) || strpbrk(value, "xX")) /* as in 0x1B */
        return NAN;
    if (kind == FIELD_SIZE)
        return parse_bytes(value, &bytes) ? (double)bytes : NAN;
    return parse_span(value, 0, &time) ? (double)time / MILLISECOND : NAN;
}

static const char *after_v(const char *value)
{
    return value + (g_ascii_tolower(*value) == 'v');
}

static gboolean has_form_of_version(const char *value)
{
    const char *digits = after_v(value);
    return g_ascii_isdigit(*digits) && !digits[strspn(digits, G_CSET_DIGITS ".")];
}

/* 1.10 beside 1.1 or 1.9 is a version, where beside 1.25 it may be a number. */
static gboolean has_tenth_version(const char *const *values, unsigned count)
{
    g_autoptr(GHashTable) all = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < count; i++)
        g_hash_table_add(all, (gpointer)values[i]);
    for (unsigned i = 0; i < count; i++) {
        if (!g_str_has_suffix(values[i], ".10"))
            continue;
        int major = (int)(strlen(values[i]) - strlen(".10"));
        if (g_hash_table_contains(all, short_text("%.*s.1", major, values[i]).text) ||
            g_hash_table_contains(all, short_text("%.*s.9", major, values[i]).text))
            return TRUE;
    }
    return FALSE;
}

static gboolean are_versions(const char *name, const char *const *values, unsigned count)
{
    static const char *const names[] = {"v", "ver", "version", "release", NULL};
    gboolean all_are_numbers = TRUE;
    for (unsigned i = 0; i < count; i++) {
        if (!has_form_of_version(values[i]))
            return FALSE;
        all_are_numbers &= !isnan(plain_number(values[i]));
    }
    return !all_are_numbers || g_strv_contains(names, name) || has_tenth_version(values, count);
}

FieldKind field_kind(const char *name, const char *const *values, unsigned count)
{
    if (are_versions(name, values, count))
        return FIELD_VERSION;
    for (FieldKind kind = FIELD_NUMBER; kind <= FIELD_TIME; kind++) {
        unsigned fitting = 0;
        while (fitting < count && !isnan(field_amount(kind, values[fitting])))
            fitting++;
        if (fitting == count)
            return kind;
    }
    return FIELD_TEXT;
}

const char *field_kind_name(FieldKind kind)
{
    static const char *const names[] = {[FIELD_TEXT] = "text",
                                        [FIELD_NUMBER] = "a number",
                                        [FIELD_SIZE] = "a size with its unit",
                                        [FIELD_TIME] = "a time with its unit",
                                        [FIELD_VERSION] = "a version",
                                        [FIELD_LIMIT] = "a size"};
    return names[kind];
}

int field_collate(const char *a, const char *b)
{
    g_autofree char *left = g_utf8_collate_key_for_filename(a, -1);
    g_autofree char *right = g_utf8_collate_key_for_filename(b, -1);
    return strcmp(left, right);
}

double field_compare(FieldKind kind, const char *a, const char *b)
{
    if (g_str_equal(a, b))
        return 0;
    if (kind == FIELD_VERSION && has_form_of_version(a) && has_form_of_version(b))
        return field_collate(after_v(a), after_v(b));
    return field_amount(kind, a) - field_amount(kind, b);
}

gboolean field_is_named_for_repeats(const char *name)
{
    static const char *const names[] = {"rep", "repeat", "run", "seed", "trial", NULL};
    return g_strv_contains(names, name);
}

gboolean field_differs_only_in_digits(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, G_CSET_DIGITS);
        b += strspn(b, G_CSET_DIGITS);
        if (*a != *b || !*a)
            return *a == *b;
    }
}
