/* What the values of a field of --key are: numbers, sizes, times, versions or text. */
#pragma once

#include <glib.h>

typedef enum {
    FIELD_TEXT,
    FIELD_NUMBER,  /* 150, 0.5 */
    FIELD_SIZE,    /* 512MB, 16GiB, 10k */
    FIELD_TIME,    /* 500ms, 2s */
    FIELD_VERSION, /* 1.9, 1.10, v2, 1.4.12 */
    FIELD_LIMIT,   /* only for comparing a setting: a size, MiB with no unit, or "all" */
} FieldKind;

/* The kind of the field of that name, whose values in the runs are those. */
FieldKind field_kind(const char *name, const char *const *values, unsigned count);

/* As in "a size". */
const char *field_kind_name(FieldKind kind);

/* The number that the value stands for, in bytes or milliseconds if it has a unit. NAN for text,
 * for a version, and for a value of another kind. */
double field_amount(FieldKind kind, const char *value);

/* Below, at or above 0 as `a` comes before, with or after `b`. NAN if they have no order: they are
 * unequal text, or one is of another kind. */
double field_compare(FieldKind kind, const char *a, const char *b);

/* The order of texts in which n8 comes before n12, and 1.9 before 1.10. */
int field_collate(const char *a, const char *b);

/* Whether that name, such as rep or seed, is for a field that counts the repeats of one run. */
gboolean field_is_named_for_repeats(const char *name);

/* As r1 and r12 do, and dmdas and lws do not. */
gboolean field_differs_only_in_digits(const char *a, const char *b);
