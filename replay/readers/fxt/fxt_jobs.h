/* What a process's events have said of the jobs that have not started yet. */
#pragma once

#include "replay/model/trace.h"

/* Its fields are those of a Task. */
typedef struct {
    Time submitted, ready;
    const char *name;
    Iteration iteration;
} WaitingJob;

typedef struct WaitingJobs WaitingJobs;

WaitingJobs *waiting_jobs_new(void);
void waiting_jobs_free(WaitingJobs *jobs);

/* Adds the job if it is new, with nothing known of it. The result is good until the next call. */
WaitingJob *waiting_jobs_get(WaitingJobs *jobs, uint64_t number);

/* Forgets the job, and returns what was known of it. */
WaitingJob waiting_jobs_take(WaitingJobs *jobs, uint64_t number);
