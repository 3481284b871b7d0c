/* The dependencies among one StarPU process's jobs, by StarPU's own numbers. They are declared
 * before it is known which jobs will run as tasks. */
#pragma once

#include "replay/model/trace.h"

typedef struct JobGraph JobGraph;

/* `trace` must outlive the result, and fails if there are too many dependencies. */
JobGraph *job_graph_new(Trace *trace);
void job_graph_free(JobGraph *graph);

/* `after` cannot start before `before` has ended. */
void job_graph_add(JobGraph *graph, uint64_t before, uint64_t after);

/* `after` may run, but is not taken to have ended until `before` has. */
void job_graph_add_to_end(JobGraph *graph, uint64_t before, uint64_t after);

/* A program may order its jobs by tags of its own, and use a tag again for a later job. */
void job_graph_tag_job(JobGraph *graph, uint64_t tag, uint64_t job);
void job_graph_add_between_tags(JobGraph *graph, uint64_t before, uint64_t after);

/* Forgets all dependencies, for a trace that is found to have recorded only some. */
void job_graph_clear(JobGraph *graph);

/* Moves the dependencies into the trace. `jobs` has, as uint64_t, the job of each of the trace's
 * tasks from `first_task` on. Every other job becomes a sync. */
void job_graph_finish(JobGraph *graph, const GArray *jobs, uint32_t first_task);
