/* The runs that a command works on: read from the operands, and simulated where flags say so. */
#pragma once

#include "cli/operands.h"
#include "render/context/run_set.h"
#include "replay/forecast/simulate.h"

#define VARIANT(options, i) (&g_array_index((options)->variants, Variant, i))

static inline gboolean runs_are_recordings(const Options *options)
{
    return options->variants->len == 1 && !what_if_changes_anything(&VARIANT(options, 0)->what_if);
}

/* Checks the flags of simulations against each other, and makes at least one variant of them. Only
 * a command that `compares` takes more. */
gboolean runs_settle_variants(Options *options, gboolean compares, GError **error);

/* For the `run_cache` of Options: recordings by their paths, and their simulations. The functions
 * below read and simulate through it. */
GHashTable *runs_cache_new(void);
/* A new reference to the recording at that path, or NULL. `cache` may be NULL, here and below. */
Run *runs_cache_find(GHashTable *cache, const char *path);
void runs_cache_add(GHashTable *cache, const char *path, const Run *recording);

typedef struct {
    void (*take)(const Run *run, void *data); /* with run_ref(), if it keeps the run */
    void *data;
    GPtrArray *warnings; /* a text_list, which gains those of the runs */
} RunReceiver;

/* Hands over the recording as each variant in turn. `path` is for an error. */
gboolean runs_make_variants(const Run *recording, const char *path, const Options *options,
                            RunReceiver receiver, GError **error);

/* Prints a warning about the run of that name, which is NULL for a lone run. */
void runs_warn(const char *name, const char *warning);

/* The one run that all operands make up. Prints its warnings. */
Run *runs_read_one(const Options *options, GError **error);

/* The run at that path, which is read like the others and has that name in warnings. */
Run *runs_read_other(const char *path, const char *name, const Options *options, GError **error);

/* `compare` has a run for each variant of each of its operands. This is the label of one. */
const char *runs_label(const Options *options, const GArray *operands, unsigned operand,
                       unsigned variant);

/* "dmdas vs darts: recorded vs lru"; or NULL if no run is simulated, and the labels will do. */
const char *runs_title(const Options *options, const GArray *operands);

/* Adds those runs, which must be at most LIMIT_RUNS, to an empty set, and prints their warnings.
 * The caller frees the runs in the set, even after an error. */
gboolean runs_read_all(const Options *options, const GArray *operands, RunSet *set, GError **error);
