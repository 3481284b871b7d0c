/* The text of a preset, a storyboard or a run's settings, as a list of its sections, keys and
 * values. */
#pragma once

#include <glib.h>

typedef struct {
    unsigned line;
    const char *section; /* interned, as it is written; empty above the first */
    /* As a flag's name: in lower case, with dashes between its words. NULL for a section's heading.
     */
    char *key;
    char *value; /* without any quotes around it */
} IniEntry;

/* The text of a file, which the caller frees. `kind` is for errors: "preset". */
char *ini_file_read(const char *path, const char *kind, GError **error);

/* An array of IniEntry, in order, which owns their strings. `name` is for errors. */
GArray *ini_file_parse(const char *text, const char *name, GError **error);

/* Whether the entry stands in the section of that name, in any letter case. */
gboolean ini_entry_is_in(const IniEntry *entry, const char *section);
gboolean ini_entry_is_color(const IniEntry *entry);

/* Checks an entry that states the file's version. `kinds` is for the error: "presets". */
gboolean ini_entry_check_version(const IniEntry *entry, const char *version, const char *kinds,
                                 GError **error);
