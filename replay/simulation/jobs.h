/* A recording as a graph of jobs, which a simulation can run at other times.
 *
 * A job follows those that the trace says it depends on. It also keeps its recorded order with the
 * other jobs on each of its tiles, unless both only read. So every job reads the content that it
 * read in the recording, and the graph has no cycle. */
#pragma once

#include "replay/analyses/demand.h"

typedef enum {
    JOB_TASK,
    JOB_SYNC,
    JOB_EVENT,   /* something that the program does itself, such as registering or discarding */
    JOB_HINT,    /* one of the run's `hints` */
    JOB_RECEIVE, /* a rank gets a tile from another, as soon as it is written and asked for */
    JOB_MESSAGE, /* one that names no tile, such as a reduction's. It takes its recorded time */
    JOB_FLUSH,   /* a rank drops a copy that it had received */
    JOB_RESULT,  /* the program gets a tile back in RAM, at the end */
} JobKind;

/* A copy that a job holds while it runs. */
typedef struct {
    uint64_t room; /* as in Use */
    uint32_t job, copy;
    /* Its number among its node's uses. With NONE, it lapses where a plan says what the node holds.
     */
    uint32_t use;
    uint32_t turn; /* how many earlier jobs have uses on that node */
    uint8_t needs_content : 1;
    uint8_t writes : 1;
    uint8_t came_with_whole : 1;
    uint8_t follows_stale_read : 1;
    uint8_t only_from_gpu : 1; /* it lapses unless one of the rank's GPUs holds the tile */
} JobNeed;

typedef struct {
    Time recorded; /* when it started */
    /* The program gets to it this long after the end of the job `awaited`, or with NONE for that,
     * after the start of the trace. */
    Time pause;
    uint32_t awaited;
    uint32_t subject; /* the event of a JOB_EVENT; the hint of a JOB_HINT; the copy of a JOB_FLUSH;
                         the transfer of a JOB_MESSAGE, and that of a JOB_RECEIVE or NONE */
    uint32_t first_need, n_needs;
    uint32_t n_predecessors;
    uint8_t kind;    /* JobKind */
    uint8_t is_dead; /* the copy that it releases is not read again */
} Job;

typedef struct {
    Job *jobs; /* the run's tasks and syncs, with their numbers; and then the others */
    JobNeed *needs;
    /* Those of job j are successors[successors_from[j]] up to those of job j + 1. */
    uint32_t *successors, *successors_from;
    uint32_t n_jobs, n_needs;
} Jobs;

const Jobs *run_jobs(const Run *run);
