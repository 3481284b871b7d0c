/* The sentences under the bars of --view result, on the data that was moved. Each function returns
 * a text_list, the most telling first, and leaves out what a trace cannot tell. */
#pragma once

#include "replay/model/run.h"

GPtrArray *result_text_of_run(const Run *run);
/* Of the fastest run of a race, and the slowest. */
GPtrArray *result_text_of_race(const Run *const runs[2], const char *const labels[2]);
