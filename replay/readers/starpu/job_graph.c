#include "replay/readers/starpu/job_graph.h"

#include "base/array.h"

/* StarPU counts its jobs from 1, so the low bits tell them apart. The numbers above this mask are
 * for the jobs that are made up here, to stand for a tag or for the end of a job. */
#define JOB_MASK (UINT32_MAX >> 1)

struct JobGraph {
    Trace *trace;
    GArray *dependencies; /* Dependency */
    GHashTable *ends; /* a job whose end waits for others, to the job that stands for that end */
    /* A tag to the first of two made-up jobs, for its latest use. Its own job follows the first and
     * precedes the second. */
    GHashTable *tags;
    GHashTable *used_tags; /* those whose latest use has its job */
    uint32_t n_made_up;
};

JobGraph *job_graph_new(Trace *trace)
{
    JobGraph graph = {
        trace, g_array_new(FALSE, FALSE, sizeof(Dependency)), map_new(), map_new(), map_new(), 0};
    return g_memdup2(&graph, sizeof graph);
}

void job_graph_free(JobGraph *graph)
{
    g_array_unref(graph->dependencies);
    g_hash_table_unref(graph->ends);
    g_hash_table_unref(graph->tags);
    g_hash_table_unref(graph->used_tags);
    g_free(graph);
}

static void add(JobGraph *graph, uint32_t before, uint32_t after)
{
    if (graph->dependencies->len < LIMIT_DEPENDENCIES)
        g_array_append_vals(graph->dependencies, &(Dependency){before, after}, 1);
    else
        trace_fail(graph->trace, "has more than %s dependencies, which is the limit",
                   format_count(LIMIT_DEPENDENCIES).text);
}

static uint32_t make_up_job(JobGraph *graph)
{
    return JOB_MASK + ++graph->n_made_up;
}

void job_graph_add(JobGraph *graph, uint64_t before, uint64_t after)
{
    add(graph, before & JOB_MASK, after & JOB_MASK);
}

void job_graph_add_to_end(JobGraph *graph, uint64_t before, uint64_t after)
{
    if (map_get(graph->ends, after & JOB_MASK) == NONE)
        map_set(graph->ends, after & JOB_MASK, make_up_job(graph));
    add(graph, before & JOB_MASK, map_get(graph->ends, after & JOB_MASK));
}

static uint32_t latest_use(JobGraph *graph, uint64_t tag)
{
    uint32_t start = map_get(graph->tags, tag);
    if (start == NONE) {
        start = make_up_job(graph);
        add(graph, start, make_up_job(graph));
        map_set(graph->tags, tag, start);
    }
    return start;
}

/* What a tag depends on is declared before its job is, so anything later is for its next job. */
static uint32_t coming_use(JobGraph *graph, uint64_t tag)
{
    if (map_take(graph->used_tags, tag) != NONE)
        map_take(graph->tags, tag);
    return latest_use(graph, tag);
}

void job_graph_tag_job(JobGraph *graph, uint64_t tag, uint64_t job)
{
    uint32_t start = coming_use(graph, tag);
    add(graph, start, job & JOB_MASK);
    add(graph, job & JOB_MASK, start + 1);
    map_set(graph->used_tags, tag, 0);
}

void job_graph_add_between_tags(JobGraph *graph, uint64_t before, uint64_t after)
{
    uint32_t end = latest_use(graph, before) + 1;
    add(graph, end, coming_use(graph, after));
}

void job_graph_clear(JobGraph *graph)
{
    g_array_set_size(graph->dependencies, 0);
    g_hash_table_remove_all(graph->ends);
}

/* `numbers` gives the trace's for each job that has one yet. */
static uint32_t number_in_trace(Trace *trace, GHashTable *numbers, uint32_t job)
{
    uint32_t number = map_get(numbers, job);
    if (number == NONE)
        map_set(numbers, job, number = trace_add_sync(trace));
    return number;
}

void job_graph_finish(JobGraph *graph, const GArray *jobs, uint32_t first_task)
{
    Trace *trace = graph->trace;
    g_autoptr(GHashTable) numbers = map_new();
    /* A job that runs again and again waited for its dependencies the first time. */
    for (guint i = jobs->len; i-- > 0 && graph->dependencies->len > 0;)
        map_set(numbers, g_array_index(jobs, uint64_t, i) & JOB_MASK, first_task + i);

    uint32_t count = 0;
    g_autofree Dependency *given = array_steal(graph->dependencies, &count);
    for (const Dependency *at = given; at < given + count; at++) {
        uint32_t before = number_in_trace(trace, numbers, at->before);
        uint32_t after = number_in_trace(trace, numbers, at->after);
        trace_add_dependency(trace, before, after);
        uint32_t end = map_get(graph->ends, at->before);
        if (end != NONE)
            trace_add_dependency(trace, number_in_trace(trace, numbers, end), after);
    }
}
