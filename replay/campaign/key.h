/* The pattern of --key, such as {sched}-n{n}-m{mem}, which takes fields from the names of runs. */
#pragma once

#include "base/limits.h"

#include <glib.h>

typedef struct {
    const char *pattern;
    const char *fields[LIMIT_FIELDS]; /* their names, interned */
    unsigned n_fields;
    unsigned n_parts; /* how many of a path's last parts it covers */
    GRegex *shortest,
        *longest; /* give a field that could end in several places the first, the last */
} NameKey;

/* `pattern` must outlive the key. */
NameKey *name_key_new(const char *pattern, GError **error);
void name_key_free(NameKey *key);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NameKey, name_key_free)

/* Sets an interned value for each field, from the first of `paths` whose end fits. These are ways
 * to write one run's path, ended by NULL. An error shows the first. */
gboolean name_key_read(const NameKey *key, const char *const *paths, const char **values,
                       GError **error);
