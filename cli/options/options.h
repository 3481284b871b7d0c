/* One table of options serves the flags and the presets. */
#pragma once

#include "render/context/options.h"
#include "replay/build/build.h"
#include "replay/simulation/what_if.h"

typedef enum {
    FOR_RENDER = 1 << 0,
    FOR_COMPARE = 1 << 1,
    FOR_STATS = 1 << 2,
    FOR_STATE = 1 << 3,
    FOR_EXPORT = 1 << 4,
    FOR_PRESETS = 1 << 5, /* the command */
    FOR_WHY = 1 << 6,
    FOR_STORYBOARD = 1 << 7,
    FOR_RECORD = 1 << 8,
    IN_PRESET = 1 << 9, /* may be a key in a preset file */
} Audience;

/* One of the runs that each operand stands for: the recording, or a simulation of it. */
typedef struct {
    WhatIf what_if;
    const char *name; /* "recorded", "optimal" or "2× the room" */
} Variant;

typedef struct {
    RunOptions run;
    PictureOptions picture;
    const char *output, *poster, *against;
    uint64_t max_size;
    unsigned eviction; /* from 1; or 0 */
    GArray *presets;   /* const char * */
    GArray *policies;  /* const Policy *; NULL stands for the recording itself */
    WhatIf changes;    /* --room, --bandwidth, --gpu-speed and --lookahead */
    GArray *what_ifs;  /* WhatIf */
    GArray *variants;  /* Variant; runs_settle_variants() makes them of the last three */
    const char *key, *x;
    GArray *where, *fail_if; /* Condition */
    GArray *y, *by;          /* const char * */
    gboolean diff, latex, quiet, json, csv, links, sweep;

    /* If set, the runs that have been read or simulated, so that none is twice: see runs.h.
     * Borrowed. */
    GHashTable *run_cache;
    GArray *flags;                 /* Flag: those of the command line, in order */
    char **operands;               /* the words that are not flags */
    GHashTable *set_by;            /* an option's name to the layer that last set it */
    unsigned layer, default_layer; /* the newest, and the default preset's */
} Options;

typedef struct Option Option;
struct Option {
    const char *name;
    const char *argument; /* NULL for a switch */
    unsigned audience;
    gboolean (*set)(void *field, const char *value, GError **error);
    size_t offset; /* of its field in Options */
    const char *help;
    size_t element;              /* if the field is a GArray that repeating the option adds to */
    GPtrArray *(*choices)(void); /* if set, names for --help to list after `help` */
};

typedef struct {
    const Option *option;
    const char *value; /* interned; "true" or "false" for a switch */
} Flag;

/* Ended by a NULL name. */
extern const Option option_table[];

void options_init(Options *options);
void options_clear(Options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

/* Whether a second value adds to the first, and does not replace it. */
gboolean option_may_repeat(const Option *option);

/* NULL if the audience has no such option; `nearest` is then the name most like it. */
const Option *option_find(const char *name, unsigned audience, const char **nearest);

/* Each preset file, and then the command line, is a layer. A list grows within a layer, and a later
 * layer replaces it. */
void options_next_layer(Options *options);
gboolean options_set(Options *options, const Option *option, const char *value, GError **error);

/* The layer that last set the option, where a later one is greater; or 0 if none did. */
unsigned options_layer(const Options *options, const char *name);
/* Whether the newest layer set the option: once all are applied, whether it was given as a flag. */
gboolean options_given(const Options *options, const char *name);

/* Whether a flag or a preset set the option, other than the default preset. */
gboolean options_chosen(const Options *options, const char *name);

/* `options->picture`, as it is to be drawn. The copy shares its lists. */
PictureOptions options_picture(const Options *options);
/* For the picture of one eviction, which chooses its own moments and tiles, whatever a preset that
 * is also meant for `render` says. `empty` is any empty array, and must outlive the picture. */
void options_suit_eviction(PictureOptions *picture, GArray *empty);
