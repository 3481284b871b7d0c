#include "replay/path/task_graph.h"

#include "base/array.h"
#include "replay/analyses/activity.h"
#include "replay/model/dependencies.h"
#include "replay/path/provenance.h"

static gboolean on_one_rank(const Run *run, uint32_t task, uint32_t other)
{
    return task_rank(run, &run->tasks[task]) == task_rank(run, &run->tasks[other]);
}

/* Tasks that overlap did not wait for each other, whatever their operands. */
static void infer(const Run *run, GArray *dependencies, uint32_t before, uint32_t after)
{
    if (run->tasks[before].end <= run->tasks[after].start)
        g_array_append_vals(dependencies, &(Dependency){before, after}, 1);
}

/* A task follows the last writer of each operand. Between ranks that holds for those that it reads,
 * and a trace that states the other dependencies leaves these out. */
static void follow_writers(const Run *run, GArray *dependencies)
{
    const Provenance *provenances = run_provenances(run)->operands;
    for (uint32_t i = 0; i < run->n_operands; i++) {
        const Operand *operand = &run->operands[i];
        uint32_t writer = provenances[i].writer;
        if (writer == NONE)
            continue;
        if (on_one_rank(run, writer, operand->task) ? run->n_dependencies == 0
                                                    : (operand->access & ACCESS_READ) != 0)
            infer(run, dependencies, writer, operand->task);
    }
}

/* A task that writes a tile follows those of its rank that have used it since its last writer. */
static void follow_readers(const Run *run, GArray *dependencies)
{
    /* Lists of operands: by tile the latest, and by operand the one before it. */
    g_autofree uint32_t *latest = indices_new(run->n_tiles, sizeof *latest);
    g_autofree uint32_t *earlier = indices_new(run->n_operands, sizeof *earlier);
    for (uint32_t i = 0; i < run->n_operands; i++) {
        const Operand *operand = &run->operands[i];
        if (access_writes(operand->access)) {
            for (uint32_t read = latest[operand->tile]; read != NONE; read = earlier[read])
                if (on_one_rank(run, run->operands[read].task, operand->task))
                    infer(run, dependencies, run->operands[read].task, operand->task);
            latest[operand->tile] = NONE;
        } else if (operand->access & (ACCESS_READ | ACCESS_REDUCE)) {
            earlier[i] = latest[operand->tile];
            latest[operand->tile] = i;
        }
    }
}

static void find_last_to_end(const Run *run, TaskGraph *graph)
{
    uint32_t *last = graph->last_to_end = indices_new(run->n_tasks + run->n_syncs, sizeof *last);
    for (const Dependency *at = graph->dependencies;
         at < graph->dependencies + graph->n_dependencies; at++) {
        uint32_t task = at->before < run->n_tasks ? at->before : last[at->before];
        if (last[at->after] == NONE || run->tasks[task].end > run->tasks[last[at->after]].end)
            last[at->after] = task;
    }
}

static gpointer task_graph_new(const Run *run)
{
    g_autoptr(GArray) dependencies = g_array_new(FALSE, FALSE, sizeof(Dependency));
    g_array_append_vals(dependencies, run->dependencies, run->n_dependencies);
    follow_writers(run, dependencies);
    if (run->n_dependencies == 0)
        follow_readers(run, dependencies);
    if (dependencies->len > run->n_dependencies)
        dependencies_sort(dependencies, run->n_tasks, run->n_tasks + run->n_syncs);
    TaskGraph *graph = g_new(TaskGraph, 1);
    graph->dependencies = array_steal(dependencies, &graph->n_dependencies);
    find_last_to_end(run, graph);
    return graph;
}

static void task_graph_free(gpointer data)
{
    TaskGraph *graph = data;
    g_free(graph->dependencies);
    g_free(graph->last_to_end);
    g_free(graph);
}

const TaskGraph *run_task_graph(const Run *run)
{
    return run_analysis(run, task_graph_new, task_graph_free);
}

/* By job: the chain of that job alone. The caller frees the array. */
static Chain *chains_of_one_job(const Run *run, Interval window)
{
    Chain *chains = g_new0(Chain, run->n_tasks + run->n_syncs + 1);
    for (uint32_t i = 0; i < run->n_tasks; i++)
        chains[i].tasks = run->tasks[i].start <= window.end && run->tasks[i].end >= window.start;
    const Activities *activities = run_activities(run);
    for (const ActivitySpan *span = activities->spans;
         span < activities->spans + activities->n_spans; span++)
        if (span->activity == ACTIVITY_COMPUTING && span->worker == run->tasks[span->task].worker)
            chains[span->task].time +=
                interval_length(interval_intersect(window, (Interval){span->start, span->end}));
    return chains;
}

static Chain longer_of(Chain a, Chain b)
{
    return b.time > a.time || (b.time == a.time && b.tasks > a.tasks) ? b : a;
}

/* `chains` has each job's own, and gets the longest that ends with it. */
static Chain find_longest(const Run *run, const TaskGraph *graph, Chain *chains)
{
    const Dependency *at = graph->dependencies, *end = at + graph->n_dependencies;
    while (at < end) {
        uint32_t job = at->after;
        Chain before = {0};
        for (; at < end && at->after == job; at++)
            before = longer_of(before, chains[at->before]);
        chains[job].time += before.time;
        chains[job].tasks += before.tasks;
    }
    Chain longest = {0};
    for (uint32_t i = 0; i < run->n_tasks; i++)
        longest = longer_of(longest, chains[i]);
    return longest;
}

uint32_t task_graph_depth(const Run *run)
{
    g_autofree Chain *chains = g_new0(Chain, run->n_tasks + run->n_syncs + 1);
    for (uint32_t i = 0; i < run->n_tasks; i++)
        chains[i].tasks = 1;
    return find_longest(run, run_task_graph(run), chains).tasks;
}

Chain task_graph_longest_chain(const Run *run, Interval window)
{
    if (!task_graph_is_known(run) || !run_knows(run, KNOWS_TIMES))
        return (Chain){.time = UNKNOWN};
    g_autofree Chain *chains = chains_of_one_job(run, window);
    return find_longest(run, run_task_graph(run), chains);
}
