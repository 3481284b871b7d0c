/* StarPU's settings in a run, as `tilereel record` keeps them. */
#pragma once

#include "replay/model/run.h"

/* Settings are one interned text, as a shell would take it: "STARPU_SCHED=lws STARPU_PREFETCH=0".
 * It is empty if no variable was set, and NULL if the run was recorded without `record`. */

/* Whether that is one of the variables that are kept. */
gboolean settings_keep(const char *variable);

/* Whether a variable that is kept can have that value: a scheduler's name, or else a count. */
gboolean settings_allow(const char *variable, const char *value);

/* From an array of NAME=value, as g_get_environ() gives it. It keeps the variables that are kept
 * and have a value that is allowed, and nothing else. */
const char *settings_of_environment(char *const *environment);

/* The same array back, sorted by name. The caller owns it. */
GStrv settings_split(const char *settings);

/* What the variables amount to. These are the fields of a run in a comparison. */
typedef enum {
    SETTING_SCHEDULER,
    SETTING_GPU_MEMORY,
    SETTING_CPU_MEMORY,
    SETTING_PIPELINE,
    SETTING_PREFETCH,
    N_SETTINGS,
} Setting;

/* As a flag names it: "sched". */
const char *setting_name(Setting setting);

gboolean setting_is_set(const char *settings, Setting setting);

/* Such as "lws" or "200 MiB"; if it is not set, what StarPU then does. It is interned. */
const char *setting_value(const char *settings, Setting setting);

/* Those whose bits are in `chosen`, for a label or a title: "lws, 200 MiB a GPU". It is interned.
 */
const char *settings_phrase(const char *settings, unsigned chosen);

/* A bit for each Setting in which those runs differ. All have settings. */
unsigned settings_that_differ(const char *const *settings, unsigned count);

/* A bit for each Setting that is set and has a bearing on the run. 0 if it has no settings. */
unsigned settings_in_effect(const Run *run);

/* The variable that limits a node's memory, and how many bytes it leaves the node. */
typedef struct {
    const char *variable; /* NULL if the node has no limit that we know of */
    uint64_t mebibytes;   /* the variable's value, which may be for several nodes */
    uint64_t bytes;
} NodeLimit;

/* There is none for a node that held more: the program then set another limit itself, or the node
 * holds the program's own data, which StarPU does not count. */
NodeLimit settings_limit(const Run *run, uint32_t node);

/* Adds a warning to the run if a GPU held more than its limit. */
void settings_warn_of_limits(Run *run);

/* How many tasks are in the pipeline of the run's GPUs, or -1 if that was not set. */
int settings_pipeline(const Run *run);
