/* A preset's INI text, as a list of keys and values. */
#pragma once

#include <glib.h>

typedef struct {
    unsigned line;
    gboolean is_color; /* it stands in [colors], not in [preset] */
    char *key;         /* as a flag's name: in lower case, with dashes between its words */
    char *value;       /* without any quotes around it */
} PresetEntry;

/* The text of a file, which the caller frees. */
char *preset_read_file(const char *path, GError **error);

/* An array of PresetEntry, in order, which owns their strings. `name` is for errors. */
GArray *preset_parse(const char *text, const char *name, GError **error);
