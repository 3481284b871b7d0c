/* What `why` says of a run, in sentences: for the terminal, and for the web page. Each states
 * something measured, or says that the trace cannot tell. None promises a gain. */
#pragma once

#include "replay/analyses/summary.h"
#include "replay/explanation/explanation_lines.h"

/* An array of ExplanationLine: the verdict, the path, the idle time, the memory and the loads.
 * `label` is the run's name. */
GArray *explanation_of_run(const Summary *summary, const char *label);

/* "4.21 ms stall: GPU 0 evicted A:1,2 for A:3,4 and needed it 9.00 ms later; A:0,0 was dead."
 * The eviction must be one that costs a load. */
char *explanation_of_eviction(const Run *run, const Eviction *eviction);

/* What introduces a list of evictions in the order of hindsight_rank(). */
const char *explanation_of_ranking(const Summary *summary);
