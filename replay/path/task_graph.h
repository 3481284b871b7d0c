/* Which task could not start before which had ended. docs/why.md gives the rules. */
#pragma once

#include "replay/model/run.h"

typedef struct {
    Dependency *dependencies; /* in the form of the run's own, which are among them */
    uint32_t n_dependencies;

    uint32_t *last_to_end; /* by task: among the tasks that it depends on; or NONE */
} TaskGraph;

/* Whether the trace states the dependencies, or has the operands from which they follow. */
static inline gboolean task_graph_is_known(const Run *run)
{
    return run->n_dependencies > 0 || run_knows(run, KNOWS_TASKS | KNOWS_OPERANDS);
}

const TaskGraph *run_task_graph(const Run *run);

/* The most tasks on any chain of dependencies. */
uint32_t task_graph_depth(const Run *run);

typedef struct {
    Time time;      /* or UNKNOWN */
    uint32_t tasks; /* on that chain */

} Chain;

/* The longest chain of dependencies, by what its tasks compute within `window`. */
Chain task_graph_longest_chain(const Run *run, Interval window);
