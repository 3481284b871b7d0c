/* The runs that a command works on: read from the operands, and simulated if --policy says so. */
#pragma once

#include "cli/operands.h"
#include "render/context/run_set.h"
#include "replay/simulation/simulate.h"

/* NULL stands for the recording itself. */
#define POLICY(options, i) g_array_index((options)->policies, const Policy *, i)

static inline const char *runs_policy_name(const Options *options, unsigned policy)
{
    return POLICY(options, policy) ? POLICY(options, policy)->name : "recorded";
}

/* Checks --policy against --room, and leaves at least one entry in `policies`. Only a command that
 * `compares` takes more. */
gboolean runs_settle_policies(Options *options, gboolean compares, GError **error);

typedef struct {
    void (*take)(const Run *run, void *data); /* with run_ref(), if it keeps the run */
    void *data;
    GPtrArray *warnings; /* a text_list, which gains those of the runs */
} RunReceiver;

/* Hands over the recording under each --policy in turn. `path` is for an error. */
gboolean runs_apply_policies(const Run *recording, const char *path, const Options *options,
                             RunReceiver receiver, GError **error);

/* Prints a warning about the run of that name, which is NULL for a lone run. */
void runs_warn(const char *name, const char *warning);

/* The one run that all operands make up. Prints its warnings. */
Run *runs_read_one(const Options *options, GError **error);

/* The run at that path, which is read like the others and has that name in warnings. */
Run *runs_read_other(const char *path, const char *name, const Options *options, GError **error);

/* `compare` has a run for each of its operands under each policy. This is the label of one. */
const char *runs_label(const Options *options, const GArray *operands, unsigned operand,
                       unsigned policy);

/* "dmdas vs darts: recorded vs lru"; or NULL if no run is simulated, and the labels will do. */
const char *runs_title(const Options *options, const GArray *operands);

/* Adds those runs, which must be at most LIMIT_RUNS, to an empty set, and prints their warnings.
 * The caller frees the runs in the set, even after an error. */
gboolean runs_read_all(const Options *options, const GArray *operands, RunSet *set, GError **error);
