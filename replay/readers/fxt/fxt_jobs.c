#include "replay/readers/fxt/fxt_jobs.h"

#define UNKNOWN_JOB ((WaitingJob){NEVER, NEVER, NULL, NO_ITERATION})

/* A program may submit millions of jobs before the first runs, so they share one array. */
struct WaitingJobs {
    GHashTable *places; /* a job's number to its place in `jobs` */
    GArray *jobs;       /* WaitingJob */
    GArray *vacant;     /* uint32_t: the places of jobs that have been taken */
};

WaitingJobs *waiting_jobs_new(void)
{
    WaitingJobs jobs = {map_new(), g_array_new(FALSE, FALSE, sizeof(WaitingJob)),
                        g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    return g_memdup2(&jobs, sizeof jobs);
}

void waiting_jobs_free(WaitingJobs *jobs)
{
    g_hash_table_unref(jobs->places);
    g_array_unref(jobs->jobs);
    g_array_unref(jobs->vacant);
    g_free(jobs);
}

static uint32_t take_place(WaitingJobs *jobs)
{
    if (jobs->vacant->len == 0)
        return g_array_set_size(jobs->jobs, jobs->jobs->len + 1)->len - 1;
    uint32_t place = g_array_index(jobs->vacant, uint32_t, jobs->vacant->len - 1);
    g_array_set_size(jobs->vacant, jobs->vacant->len - 1);
    return place;
}

WaitingJob *waiting_jobs_get(WaitingJobs *jobs, uint64_t number)
{
    uint32_t place = map_get(jobs->places, number);
    if (place == NONE) {
        place = take_place(jobs);
        map_set(jobs->places, number, place);
        g_array_index(jobs->jobs, WaitingJob, place) = UNKNOWN_JOB;
    }
    return &g_array_index(jobs->jobs, WaitingJob, place);
}

WaitingJob waiting_jobs_take(WaitingJobs *jobs, uint64_t number)
{
    uint32_t place = map_take(jobs->places, number);
    if (place == NONE)
        return UNKNOWN_JOB;
    g_array_append_val(jobs->vacant, place);
    return g_array_index(jobs->jobs, WaitingJob, place);
}
