#include "replay/path/path_walk.h"

#include "replay/model/cursor.h"
#include "replay/path/endings.h"
#include "replay/path/provenance.h"
#include "replay/path/submission.h"
#include "replay/path/task_graph.h"

#define NO_STEP ((PathStep){LONG_AGO, LONG_AGO, NONE, NONE, NONE, PATH_UNEXPLAINED})

/* Arrays of Ending. */
typedef struct {
    GArray *tasks;       /* by worker */
    GArray *making_room; /* by worker */
    GArray *rank_tasks;  /* by rank; only where there are unnamed messages */
    /* These have the events at which transfers end, and only of those that take time. */
    GArray *loads;            /* by the node that they go to */
    GArray *unnamed_loads;    /* those of them that carry no known tile */
    GArray *unnamed_messages; /* likewise, by the rank that they go to */
} RunEndings;

static void add_transfer(const Run *run, const RunEndings *endings, uint32_t event)
{
    const Transfer *transfer = &run->transfers[run->events[event].index];
    gboolean is_unnamed = transfer->n_payload == 0 && run_knows(run, KNOWS_OPERANDS);
    if (transfer->end == transfer->start)
        return;
    if (!transfer_is_message(run, transfer)) {
        endings_add(endings->loads, transfer->to, transfer->end, event);
        if (is_unnamed)
            endings_add(endings->unnamed_loads, transfer->to, transfer->end, event);
    } else if (is_unnamed) {
        endings_add(endings->unnamed_messages, run->nodes[transfer->to].rank, transfer->end, event);
    }
}

static gpointer run_endings_new(const Run *run)
{
    RunEndings endings = {endings_new(), endings_new(), endings_new(),
                          endings_new(), endings_new(), endings_new()};
    for (uint32_t i = 0; i < run->n_making_room; i++)
        endings_add(endings.making_room, run->making_room[i].worker, run->making_room[i].end, i);
    for (uint32_t i = 0; i < run->n_events; i++)
        if (run->events[i].kind == EVENT_LOAD_END)
            add_transfer(run, &endings, i);
    for (uint32_t i = 0; i < run->n_tasks; i++) {
        const Task *task = &run->tasks[i];
        endings_add(endings.tasks, task->worker, task->end, i);
        if (endings.unnamed_messages->len > 0)
            endings_add(endings.rank_tasks, task_rank(run, task), task->end, i);
    }
    for (const TeamMember *at = run->team_members; at < run->team_members + run->n_team_members;
         at++)
        endings_add(endings.tasks, at->worker, run->tasks[at->task].end, at->task);
    endings_sort(endings.tasks, run->n_workers);
    endings_sort(endings.making_room, run->n_workers);
    endings_sort(endings.rank_tasks, LIMIT_NODES);
    endings_sort(endings.loads, run->n_nodes);
    endings_sort(endings.unnamed_loads, run->n_nodes);
    endings_sort(endings.unnamed_messages, LIMIT_NODES);
    return g_memdup2(&endings, sizeof endings);
}

static void run_endings_free(gpointer data)
{
    RunEndings *endings = data;
    GArray *lists[] = {endings->tasks, endings->making_room,   endings->rank_tasks,
                       endings->loads, endings->unnamed_loads, endings->unnamed_messages};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_array_unref(lists[i]);
    g_free(endings);
}

static const RunEndings *run_endings(const Run *run)
{
    return run_analysis(run, run_endings_new, run_endings_free);
}

/* The search for what something waited for last. Of those that end together, the first that is
 * considered wins. */
typedef struct {
    const Run *run;
    Time time;             /* at which the waiting ended */
    uint32_t last_task;    /* as in PathWalk */
    uint32_t task, worker; /* that waited, or that the waiting thing is for; either may be NONE */
    PathStep latest;
} WaitSearch;

static void consider(WaitSearch *search, PathStep step)
{
    if (step.end <= search->time && step.end > search->latest.end)
        search->latest = step;
}

PathStep path_step_of_task(const Run *run, uint32_t task)
{
    const Task *own = &run->tasks[task];
    return (PathStep){own->start, own->end, task, own->worker, NONE, PATH_COMPUTING};
}

static void consider_task(WaitSearch *search, uint32_t task)
{
    if (task != NONE && task < search->last_task)
        consider(search, path_step_of_task(search->run, task));
}

/* A transfer is for the first task to read it. If there is none, or that had not been submitted
 * yet, it is for the task that waits. */
static void consider_transfer(WaitSearch *search, uint32_t index)
{
    if (index == NONE)
        return;
    const Run *run = search->run;
    const Transfer *transfer = &run->transfers[index];
    uint32_t task = run_provenances(run)->transfers[index].reader;
    if (task == NONE ||
        (run->tasks[task].submitted != NEVER && run->tasks[task].submitted > transfer->start))
        task = search->task;
    consider(search, (PathStep){transfer->start, transfer->end, task,
                                task == NONE ? search->worker : run->tasks[task].worker, index,
                                transfer_is_message(run, transfer) ? PATH_MESSAGE : PATH_LOAD});
}

/* The last of that group in one of the lists of transfers. */
static void consider_last_transfer(WaitSearch *search, GArray *endings, uint32_t group, Time by)
{
    uint32_t event = endings_last(endings, group, MIN(by, search->time), NONE);
    if (event != NONE)
        consider_transfer(search, search->run->events[event].index);
}

/* A message that names no tile, such as one of a reduction's buffer, may be for any task of its
 * rank that was not ready yet. */
static void consider_unnamed_messages(WaitSearch *search)
{
    const Run *run = search->run;
    const Task *task = &run->tasks[search->task];
    consider_last_transfer(search, run_endings(run)->unnamed_messages, task_rank(run, task),
                           task->ready);
}

static void consider_worker(WaitSearch *search)
{
    const Run *run = search->run;
    uint32_t worker = search->worker;
    if (worker == NONE)
        return;
    consider_task(search,
                  endings_last(run_endings(run)->tasks, worker, search->time, search->last_task));
    uint32_t room = endings_last(run_endings(run)->making_room, worker, search->time, NONE);
    if (room != NONE)
        consider(search, (PathStep){run->making_room[room].start, run->making_room[room].end,
                                    search->task, worker, NONE, PATH_MAKING_ROOM});
}

/* Tasks that may write a tile in any order have no dependency, but take turns. So the last writer
 * counts too. */
static void consider_dependencies(WaitSearch *search)
{
    const Run *run = search->run;
    const Task *task = &run->tasks[search->task];
    const Provenance *operands = &run_provenances(run)->operands[task->first_operand];
    consider_task(search, run_task_graph(run)->last_to_end[search->task]);
    for (uint32_t i = 0; i < task->n_operands; i++)
        consider_task(search, operands[i].writer);
}

static void consider_operands(WaitSearch *search, gboolean only_messages)
{
    const Task *task = &search->run->tasks[search->task];
    const Provenances *all = run_provenances(search->run);
    for (uint32_t i = task->first_operand; i < task->first_operand + task->n_operands; i++) {
        uint32_t arrival = all->operands[i].arrival, departure = all->operands[i].departure;
        if (only_messages && arrival != NONE)
            arrival = all->transfers[arrival].message;
        consider_transfer(search, arrival);
        if (!only_messages || (departure != NONE && all->transfers[departure].message == departure))
            consider_transfer(search, departure);
    }
}

static void consider_submission(WaitSearch *search)
{
    Time submitted = search->run->tasks[search->task].submitted;
    consider(search,
             (PathStep){submitted, submitted, search->task, search->worker, NONE, PATH_SUBMISSION});
}

/* A load starts once its task asks for it, there is room, and the link has a place in its queue. */
static void consider_causes_of_load(WaitSearch *search, const Transfer *load)
{
    const Run *run = search->run;
    consider_worker(search);
    consider_last_transfer(search, run_endings(run)->loads, load->to, NEVER);
    if (search->task == NONE)
        return;
    consider_dependencies(search);
    consider_unnamed_messages(search);
    consider_submission(search);
}

static void consider_causes_of_transfer(WaitSearch *search, uint32_t index)
{
    const Run *run = search->run;
    const Transfer *transfer = &run->transfers[index];
    Provenance source = run_provenances(run)->transfers[index].source;
    consider_task(search, source.writer);
    consider_transfer(search, source.arrival);
    if (!transfer_is_message(run, transfer)) {
        consider_causes_of_load(search, transfer);
    } else if (transfer->n_payload == 0) { /* its data may be whatever its sender had last */
        consider_task(search,
                      endings_last(run_endings(run)->rank_tasks, run->nodes[transfer->from].rank,
                                   search->time, search->last_task));
        consider_last_transfer(search, run_endings(run)->loads, transfer->from, NEVER);
    }
}

/* Of a task's start, or of making room for it. */
static void consider_causes_of_work(WaitSearch *search)
{
    const Run *run = search->run;
    consider_worker(search);
    if (search->task == NONE)
        return;
    consider_dependencies(search);
    consider_operands(search, FALSE);
    consider_last_transfer(search, run_endings(run)->unnamed_loads,
                           task_node(run, &run->tasks[search->task]), NEVER);
    consider_unnamed_messages(search);
    consider_submission(search);
}

static PathStep find_step_before(const PathWalk *walk, PathStep step)
{
    const Run *run = walk->run;
    WaitSearch search = {run, step.start, walk->last_task, step.task, step.worker, NO_STEP};
    if (step.kind == PATH_SUBMISSION)
        consider_task(&search, run_awaited_tasks(run)[step.task]);
    else if (step.transfer != NONE)
        consider_causes_of_transfer(&search, step.transfer);
    else
        consider_causes_of_work(&search);
    return search.latest;
}

PathStep path_step_before_ready(const Run *run, uint32_t task)
{
    WaitSearch search = {run, run->tasks[task].start, task, task, run->tasks[task].worker, NO_STEP};
    consider_dependencies(&search);
    consider_operands(&search, TRUE);
    consider_unnamed_messages(&search);
    consider_submission(&search);
    return search.latest;
}

PathStep path_step_before_task(const Run *run, uint32_t task)
{
    return find_step_before(&(PathWalk){run, .last_task = task}, path_step_of_task(run, task));
}

PathWalk path_walk_new(const Run *run, Interval interval, PathStep last)
{
    return (PathWalk){run, interval, last, NONE};
}

/* Moves the walk past its next step, and returns that. */
static PathStep pass_step(PathWalk *walk)
{
    const Run *run = walk->run;
    PathStep step = walk->next;
    if (step.kind == PATH_SUBMISSION) {
        uint32_t awaited = run_awaited_tasks(run)[step.task];
        step.start = awaited == NONE ? LONG_AGO : run->tasks[awaited].end;
    }
    if (step.kind == PATH_COMPUTING)
        walk->last_task = step.task;
    else if (step.start < step.end)
        walk->last_task = NONE;
    if (step.start > walk->left.start)
        walk->next = find_step_before(walk, step);
    return step;
}

gboolean path_walk_next(PathWalk *walk, PathStep *step)
{
    while (interval_length(walk->left) > 0) {
        if (walk->next.end < walk->left.end) {
            *step = (PathStep){walk->next.end, walk->left.end, NONE, NONE, NONE, PATH_UNEXPLAINED};
            walk->last_task = NONE;
        } else {
            *step = pass_step(walk);
        }
        Interval part = interval_intersect(walk->left, (Interval){step->start, step->end});
        if (interval_length(part) == 0)
            continue;
        step->start = walk->left.end = part.start;
        step->end = part.end;
        return TRUE;
    }
    return FALSE;
}
