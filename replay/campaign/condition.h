/* A comparison as a user writes it for --where or --fail-if: mem=150, moved_bytes>1.05x. */
#pragma once

#include <glib.h>

/* The ways in which one value can stand to another. A relation is a set of them. */
typedef enum {
    ORDER_LESS = 1 << 0,
    ORDER_EQUAL = 1 << 1,
    ORDER_GREATER = 1 << 2,
} Order;

/* The strings are interned. */
typedef struct {
    const char *text;
    const char *subject, *value; /* on either side of the relation */
    unsigned orders;             /* for which it holds: ORDER_LESS | ORDER_EQUAL for <= */
} Condition;

/* FALSE unless the text is a name, one of = != < <= > >=, and a value. */
gboolean condition_parse(const char *text, Condition *condition);

static inline gboolean condition_holds(const Condition *condition, double left, double right)
{
    return (condition->orders & (left < right   ? ORDER_LESS
                                 : left > right ? ORDER_GREATER
                                                : ORDER_EQUAL)) != 0;
}
