/* What `why` says would help, and the words for each lever. */
#pragma once

#include "replay/analyses/summary.h"
#include "replay/explanation/explanation_lines.h"
#include "replay/explanation/gap.h"
#include "replay/forecast/enough_room.h"
#include "replay/forecast/levers.h"
#include "replay/path/path.h"

/* Whether `why` says what would help, or why it cannot: for a whole recording that has a path. */
static inline gboolean summary_has_levers(const Summary *summary)
{
    return scope_is_whole(summary->scope) && !summary->run->simulation &&
           path_is_known(summary->run);
}

/* The memory that is enough, if no lever helps but that much would; else NULL. The run has levers.
 */
const EnoughRoom *levers_only_more_room(const Run *run);

/* "twice the memory"; or to start a sentence, "Twice the memory". It is interned. */
const char *lever_name(const Lever *lever, gboolean starts_sentence);

/* The setting that tries it for real, or NULL where StarPU has none. It is interned. */
const char *lever_starpu_setting(const Run *run, const Lever *lever);

/* "replayed unchanged, the run is off by 2%". It is interned. */
const char *explanation_of_replay_error(double error);

/* Gives the command that plays a lever. It is interned. */
typedef const char *LeverCommand(const Lever *lever, const void *data);

/* Adds the last paragraph of `why`, for a whole recording that has a path. */
void explain_levers(GArray *lines, const Run *run, LeverCommand *command, const void *data);

/* How much of a gap, in which `slower` takes that much longer, the lever would close: from 0 to 1.
 */
double lever_closes(const Lever *lever, const Run *slower, Time gap);

/* What is left of it with the better of optimal evictions and another lookahead, which are all
 * that a scheduler can change without moving a task. The run must have levers. */
Time levers_leave(const Run *slower, Time gap);

/* Adds the last paragraph of `why --against`. `label` is the slower run's. */
void explain_levers_of_gap(GArray *lines, const Gap *found, const char *label);
