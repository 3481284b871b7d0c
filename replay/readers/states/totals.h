/* The count and total time of each state, for `stats --states`. */
#pragma once

#include "replay/model/trace.h"

typedef struct Totals Totals;

/* Fills in the trace's `states`. */
Totals *totals_new(Trace *trace);
void totals_free(Totals *totals);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Totals, totals_free)

/* Notes a text event of StarPU's. Once there is a "start_profiling", only the time from each to
 * the next "stop_profiling" counts. Give all of them before the first stay. */
void totals_marker(Totals *totals, Time time, const char *text);

/* The last marker's time if only some time counts, or else NEVER. */
Time totals_end(Totals *totals);

/* States are told apart by `name`, which is interned; each keeps its first category. */
void totals_add(Totals *totals, const char *name, const char *category, Time start, Time end);
