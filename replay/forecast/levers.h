/* What would make a recorded run faster. Each *lever* is one change, with its forecast. */
#pragma once

#include "replay/forecast/trials.h"

typedef enum {
    LEVER_ROOM,
    LEVER_BANDWIDTH,
    LEVER_EVICTIONS,
    LEVER_LOOKAHEAD,
    LEVER_GPU_SPEED,
    N_LEVER_KINDS,
} LeverKind;

/* A lever helps if it saves this share, both of the recorded time and of its replay's, and if its
 * whole range lies below the recorded time. */
#define LEAST_SAVING 0.05

typedef struct {
    LeverKind kind;
    Trial trial;
    double saving; /* a share of the recorded makespan; below 0 for a loss */
    gboolean helps;
} Lever;

typedef struct {
    Lever all[N_LEVER_KINDS]; /* those that the run has, best first */
    unsigned count;
    unsigned n_helpful; /* the first of them */
} Levers;

/* Whether a trial that has been run is clearly faster than both the recording and its replay. */
gboolean trial_helps(const Run *run, const Trial *trial);

/* NULL if the run's replay check has found an obstacle. */
const Levers *run_levers(const Run *run);
