/* A storyboard's file, sorted into its scenes. docs/storyboards.md defines the format. */
#pragma once

#include "replay/readers/io/ini_file.h"

#define STORYBOARD_VERSION "1"

typedef struct {
    const char *name;
    unsigned line;
    GPtrArray *entries; /* const IniEntry *, in order */
} Section;

typedef struct {
    char *path;     /* NULL for one that `why` has made up, and no user has seen */
    char *folder;   /* that its paths are from */
    Section common; /* the keys of [storyboard], and then those of [colors] */
    GArray *scenes; /* Section */
    GArray *entries;
} Storyboard;

#define STORYBOARD_SCENE(storyboard, i) (&g_array_index((storyboard)->scenes, Section, i))

/* It has a scene at least. Keys and values are not yet checked, but for the version. */
Storyboard *storyboard_parse(const char *text, const char *path, GError **error);
void storyboard_free(Storyboard *storyboard);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Storyboard, storyboard_free)

/* "talk.ini: line 7: ", to start a message. It is interned, and empty if there is no file. */
const char *storyboard_place(const Storyboard *storyboard, unsigned line);
