/* The INI files of this folder, built into the program by cmake/embed.cmake. */
#pragma once

typedef struct {
    const char *name; /* the file's, less its extension */
    const char *text;
} Preset;

/* In order of name, and ended by a NULL name. */
extern const Preset builtin_presets[];
