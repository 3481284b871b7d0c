/* The run's nodes: their order, their names, and their ranks' places on the process grid. */
#pragma once

#include "replay/build/build.h"

/* Sorts and names the nodes, and renumbers the trace's references to them. */
void nodes_take(Run *run, Trace *trace);

/* Gives every node a column and a row, from --grid, the trace, or the count of ranks. */
gboolean nodes_place(Run *run, const RunOptions *options, GError **error);
