/* A table of things that are each defined in a file of their own, such as views or readers. */
#pragma once

#define REGISTRY_NAME(name) name
#define REGISTRY_ADDRESS(name) (&(name))

/* `ROWS` is a macro that lists the names, as in `#define ROWS(ROW) ROW(first), ROW(second)`. This
 * declares each as a `Type`, and defines `table`, an array of their addresses. */
#define REGISTRY(Type, table, ROWS)                                                                \
    extern const Type ROWS(REGISTRY_NAME);                                                         \
    static const Type *const table[] = {ROWS(REGISTRY_ADDRESS)}
