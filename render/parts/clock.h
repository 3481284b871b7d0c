/* How far the runs have come at a moment, as text: the time, the tasks done and the bytes moved. */
#pragma once

#include "render/context/context.h"
#include "render/parts/readouts.h"

/* "412 ms", or under --align progress "40% of tasks". */
ShortText moment_name(const RenderContext *context, const Moment *moment);
/* What the frame's clock shows, the most important first. Returns their count. */
int clock_readouts(const RenderContext *context, const Moment *moment, Readout readouts[2]);

/* A time on the clock, with the room that `largest` needs. */
Readout readout_time(const RenderContext *context, Time time, Time largest);
/* "96 of 512 tasks", for the first run. */
Readout readout_tasks(const RenderContext *context);
/* The bytes that a run has loaded. */
Readout readout_moved(const RenderContext *context, const Moment *moment, unsigned run,
                      const char *suffix);
