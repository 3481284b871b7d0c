#include "replay/simulation/jobs.h"

#include "base/array.h"
#include "replay/path/path_walk.h"
#include "replay/path/provenance.h"
#include "replay/path/submission.h"
#include "replay/simulation/discards.h"

/* An entry in a tile's list of readers. */
typedef struct {
    uint32_t job, earlier;
} TileReading;

typedef struct {
    uint32_t writer;  /* the last job to write it, or NONE */
    uint32_t reading; /* the last since then, or NONE */
    uint32_t rank;    /* that wrote it or had it first, or NONE */
} TileOrder;

typedef struct {
    uint32_t job;      /* the last to need it, or NONE */
    uint32_t next_use; /* after that, as in Use */
    /* Of a copy in RAM: the job that receives it, and the writer of that content. */
    uint32_t receive, received_from;
} CopyOrder;

/* Walks the recording's events. */
typedef struct {
    const Run *run;
    const Demand *demand;
    const uint32_t *awaited; /* by task: see submission.h */
    GArray *jobs, *needs, *dependencies, *readings;
    TileOrder *tiles;
    CopyOrder *copies;
    uint32_t *next_uses, *turns; /* by node */
    uint32_t *last_ended;        /* by rank: a task, or NONE */
    uint32_t *last_tasks;        /* by worker, or NONE */
    uint8_t *was_in_team;        /* by worker: that task was another worker's */
    uint32_t next_member;        /* of the run's `team_members` */
    GHashTable *message_jobs;    /* by transfer */
    uint32_t n_ended, all_ended; /* tasks so far; and the sync that follows all tasks */
    GHashTable *ram_copies;      /* by tile and rank, if there are several ranks */
} JobBuilder;

#define JOB(builder, i) (&g_array_index((builder)->jobs, Job, i))

static void depend(const JobBuilder *builder, uint32_t before, uint32_t after)
{
    if (before != NONE && before != after)
        g_array_append_vals(builder->dependencies, &(Dependency){before, after}, 1);
}

static uint32_t add_job(const JobBuilder *builder, Job job)
{
    job.first_need = builder->needs->len;
    depend(builder, job.awaited, builder->jobs->len);
    return g_array_append_val(builder->jobs, job)->len - 1;
}

static void add_need(const JobBuilder *builder, JobNeed need)
{
    if (JOB(builder, need.job)->n_needs++ == 0)
        JOB(builder, need.job)->first_need = builder->needs->len;
    g_array_append_val(builder->needs, need);
}

static void order_on_tile(const JobBuilder *builder, uint32_t job, uint32_t tile, gboolean writes)
{
    TileOrder *order = &builder->tiles[tile];
    if (!writes || order->reading == NONE)
        depend(builder, order->writer, job);
    if (!writes) {
        g_array_append_vals(builder->readings, &(TileReading){job, order->reading}, 1);
        order->reading = builder->readings->len - 1;
        return;
    }
    while (order->reading != NONE) {
        TileReading reading = g_array_index(builder->readings, TileReading, order->reading);
        depend(builder, reading.job, job);
        order->reading = reading.earlier;
    }
    order->writer = job;
}

static uint32_t rank_of_copy(const Run *run, uint32_t copy)
{
    return run->nodes[run->copies[copy].node].rank;
}

/* Gives the job the node's next step, if that stands for the event. */
static void add_step(const JobBuilder *builder, uint32_t job, uint32_t node, uint32_t event)
{
    const Run *run = builder->run;
    uint32_t n_uses = 0, *next = &builder->next_uses[node], n_needs = builder->needs->len;
    const Use *uses = demand_uses(builder->demand, node, &n_uses);
    for (; *next < n_uses && uses[*next].event == event; ++*next) {
        const Use *use = &uses[*next];
        if (use->needs_content && !use_needs_load(use))
            continue;
        add_need(builder, (JobNeed){use->room, job, use->copy, *next, builder->turns[node],
                                    use->needs_content, use->writes, use->came_with_whole,
                                    use->follows_stale_read, FALSE});
        builder->copies[use->copy].job = job;
        builder->copies[use->copy].next_use = use->next;
        uint32_t tile = run->copies[use->copy].tile;
        order_on_tile(builder, job, tile, use->writes || run->events[event].kind == EVENT_HOME);
        if (use->writes || builder->tiles[tile].rank == NONE)
            builder->tiles[tile].rank = run->nodes[node].rank;
    }
    builder->turns[node] += builder->needs->len > n_needs;
}

static void add_need_in_ram(const JobBuilder *builder, uint32_t job, uint32_t copy)
{
    const Run *run = builder->run;
    uint32_t tile = run->copies[copy].tile;
    if (run->nodes[run->copies[copy].node].kind == NODE_RAM)
        add_need(builder, (JobNeed){MAX(run->tiles[tile].most_bytes, 1), job, copy, NONE, NONE,
                                    .needs_content = TRUE,
                                    .only_from_gpu = JOB(builder, job)->kind != JOB_RECEIVE});
    order_on_tile(builder, job, tile, FALSE);
}

/* A message leaves as long after its tile was written as it did in the recording, less the time for
 * which it waited for a load on its own rank. */
static Job receive_job(const JobBuilder *builder, uint32_t reader, const Operand *operand)
{
    const Run *run = builder->run;
    const Provenances *provenances = run_provenances(run);
    uint32_t arrival = provenances->operands[operand - run->operands].arrival;
    uint32_t message = arrival == NONE ? NONE : provenances->transfers[arrival].message;
    uint32_t writer = builder->tiles[operand->tile].writer;
    const Job *task = JOB(builder, reader);
    if (message == NONE || writer == NONE)
        return (Job){task->recorded, task->pause, task->awaited, NONE, .kind = JOB_RECEIVE};
    Time written = writer < run->n_tasks ? run->tasks[writer].end : JOB(builder, writer)->recorded;
    uint32_t load = provenances->transfers[message].source.arrival;
    if (load != NONE && !transfer_is_message(run, &run->transfers[load]))
        written = MAX(written, run->transfers[load].end);
    return (Job){task->recorded, MAX(run->transfers[message].start - written, 0), writer, message,
                 .kind = JOB_RECEIVE};
}

/* A task that reads another rank's content is ready only once its own rank has received that. */
static void await_message(const JobBuilder *builder, uint32_t task, const Operand *operand)
{
    const TileOrder *tile = &builder->tiles[operand->tile];
    uint32_t rank = builder->run->nodes[operand->node].rank;
    if (!(operand->access & ACCESS_READ) || tile->rank == NONE || tile->rank == rank)
        return;
    uint32_t copy = map_get(builder->ram_copies, map_key(operand->tile, rank));
    if (copy == NONE)
        return;
    CopyOrder *order = &builder->copies[copy];
    if (order->receive == NONE || order->received_from != tile->writer) {
        order->receive = add_job(builder, receive_job(builder, task, operand));
        order->received_from = tile->writer;
        add_need_in_ram(builder, order->receive, copy);
    }
    depend(builder, order->receive, task);
}

/* As on the path, it holds whatever its sender did last, and is for any task that it held up. */
static void add_unnamed_message(const JobBuilder *builder, uint32_t index)
{
    const Run *run = builder->run;
    const Transfer *message = &run->transfers[index];
    if (message->n_payload > 0 || !transfer_is_message(run, message))
        return;
    uint32_t sender = builder->last_ended[run->nodes[message->from].rank];
    Time pause = message->start - (sender == NONE ? 0 : run->tasks[sender].end);
    map_set(builder->message_jobs, index,
            add_job(builder, (Job){message->start, pause, sender, index, .kind = JOB_MESSAGE}));
}

static void await_unnamed_message(const JobBuilder *builder, uint32_t task)
{
    uint32_t transfer = g_hash_table_size(builder->message_jobs) > 0
                            ? path_step_before_ready(builder->run, task).transfer
                            : NONE;
    if (transfer != NONE)
        depend(builder, map_get(builder->message_jobs, transfer), task);
}

/* A worker runs its own tasks in order by itself. Those that it joins take dependencies. */
static void order_on_workers(JobBuilder *builder, uint32_t task)
{
    const Run *run = builder->run;
    uint32_t worker = run->tasks[task].worker;
    if (builder->was_in_team[worker])
        depend(builder, builder->last_tasks[worker], task);
    builder->last_tasks[worker] = task;
    builder->was_in_team[worker] = FALSE;
    for (; builder->next_member < run->n_team_members &&
           run->team_members[builder->next_member].task <= task;
         builder->next_member++) {
        worker = run->team_members[builder->next_member].worker;
        depend(builder, builder->last_tasks[worker], task);
        builder->last_tasks[worker] = task;
        builder->was_in_team[worker] = TRUE;
    }
}

/* Where the trace has no submissions, the program is taken to have made all at the start. */
static void add_task(JobBuilder *builder, uint32_t index, uint32_t event)
{
    const Run *run = builder->run;
    const Task *task = &run->tasks[index];
    uint32_t awaited = builder->awaited[index] < index ? builder->awaited[index] : NONE;
    Time submitted = task->submitted;
    if (submitted == NEVER)
        submitted = task->n_operands > 0 && run->n_transfers > 0
                        ? MIN(run->transfers[0].start, run->work.start)
                        : MIN(task->start, run->work.start);
    *JOB(builder, index) =
        (Job){task->start, MAX(submitted - (awaited == NONE ? 0 : run->tasks[awaited].end), 0),
              awaited, .kind = JOB_TASK};
    depend(builder, awaited, index);
    order_on_workers(builder, index);
    await_unnamed_message(builder, index);
    const Operand *operands = &run->operands[task->first_operand];
    for (uint32_t i = 0; i < task->n_operands && run->n_ranks > 1; i++)
        await_message(builder, index, &operands[i]);
    for (uint32_t i = 0; i < task->n_operands; i++) {
        add_step(builder, index, operands[i].node, event);
        if (operands[i].access & ACCESS_REDUCE)
            order_on_tile(builder, index, operands[i].tile, FALSE);
    }
}

/* The program does its own work when the last task of that rank before it has ended. What followed
 * all tasks still does. */
static uint32_t add_event_job(const JobBuilder *builder, uint32_t number, uint32_t rank)
{
    const Run *run = builder->run;
    const Event *event = &run->events[number];
    uint32_t awaited = rank == NONE ? NONE : builder->last_ended[rank];
    Time pause = 0;
    if (awaited == NONE)
        pause = rank == NONE ? MIN(event->time, run->work.start) : event->time;
    else if (event->kind == EVENT_WRITE)
        pause = event->time - run->tasks[awaited].end;
    if (run->n_tasks > 0 && builder->n_ended == run->n_tasks) {
        awaited = builder->all_ended;
        pause = MAX(event->time - run->work.end, 0);
    }
    return add_job(builder, (Job){event->time, pause, awaited, number, .kind = JOB_EVENT});
}

static void add_tile_event(const JobBuilder *builder, uint32_t number, uint32_t tile)
{
    const Run *run = builder->run;
    uint32_t rank = run->n_ranks == 1 ? run->nodes[0].rank : builder->tiles[tile].rank;
    order_on_tile(builder, add_event_job(builder, number, rank), tile, TRUE);
}

static void add_step_event(const JobBuilder *builder, uint32_t number, uint32_t node)
{
    uint32_t n_uses = 0, next = builder->next_uses[node];
    const Use *uses = demand_uses(builder->demand, node, &n_uses);
    if (next < n_uses && uses[next].event == number)
        add_step(builder, add_event_job(builder, number, builder->run->nodes[node].rank), node,
                 number);
}

static void add_release(const JobBuilder *builder, uint32_t number, uint32_t copy)
{
    uint32_t job = add_event_job(builder, number, rank_of_copy(builder->run, copy));
    JOB(builder, job)->is_dead = builder->copies[copy].next_use == NONE;
    depend(builder, builder->copies[copy].job, job);
    add_need_in_ram(builder, job, copy);
}

/* It does nothing for a copy on the rank that wrote the tile, which only a write invalidates. */
static void add_flush(const JobBuilder *builder, uint32_t copy, Time time)
{
    const Run *run = builder->run;
    uint32_t tile = run->copies[copy].tile, source = builder->tiles[tile].rank;
    CopyOrder *order = &builder->copies[copy];
    if (source == NONE || source == rank_of_copy(run, copy) || order->job == NONE)
        return;
    uint32_t job = add_job(builder, (Job){time, 0, order->job, copy, .kind = JOB_FLUSH,
                                          .is_dead = order->next_use == NONE});
    order_on_tile(builder, job, tile, FALSE);
}

static void add_hint(const JobBuilder *builder, uint32_t number)
{
    const Run *run = builder->run;
    const Hint *hint = &run->hints[number];
    uint32_t tile = hint->handle;
    uint32_t job = add_job(builder, (Job){hint->time, 0, NONE, number, .kind = JOB_HINT});
    for (uint32_t i = run->tile_copies_from[tile]; i < run->tile_copies_from[tile + 1]; i++)
        if (rank_of_copy(run, run->tile_copies[i]) == hint->rank)
            depend(builder, builder->copies[run->tile_copies[i]].job, job);
    order_on_tile(builder, job, tile, FALSE);
}

static void add_event(JobBuilder *builder, uint32_t number, gboolean discards)
{
    const Run *run = builder->run;
    uint32_t index = run->events[number].index;
    switch (run->events[number].kind) {
    case EVENT_REGISTER:
    case EVENT_UNREGISTER:
        add_tile_event(builder, number, index);
        break;
    case EVENT_INVALIDATE:
        if (discards)
            add_tile_event(builder, number, run->copies[index].tile);
        else
            add_flush(builder, index, run->events[number].time);
        break;
    case EVENT_RESIZE:
    case EVENT_MIGRATE:
        add_tile_event(builder, number, run->revisions[index].tile);
        break;
    case EVENT_HOME:
    case EVENT_WRITE:
        add_step_event(builder, number, run->copies[index].node);
        break;
    case EVENT_LOAD_START:
        add_unnamed_message(builder, index);
        add_step_event(builder, number, run->transfers[index].to);
        break;
    case EVENT_RELEASE:
        add_release(builder, number, index);
        break;
    case EVENT_TASK_START:
        add_task(builder, index, number);
        break;
    case EVENT_TASK_END:
        builder->last_ended[task_rank(run, &run->tasks[index])] = index;
        builder->n_ended++;
        break;
    default: /* the recording's own choices */
        break;
    }
}

/* Tasks that take no time may start at one instant against a stated dependency. It is left out. */
static void add_stated_dependencies(const JobBuilder *builder)
{
    const Run *run = builder->run;
    g_autofree uint32_t *last_tasks = g_new0(uint32_t, run->n_syncs + 1); /* before each sync */
    for (const Dependency *at = run->dependencies; at < run->dependencies + run->n_dependencies;
         at++) {
        uint32_t last =
            at->before < run->n_tasks ? at->before : last_tasks[at->before - run->n_tasks];
        if (at->after >= run->n_tasks)
            last_tasks[at->after - run->n_tasks] = MAX(last_tasks[at->after - run->n_tasks], last);
        if (last < at->after)
            depend(builder, at->before, at->after);
    }
}

/* For the copies that the recording ends with. */
static void add_results(const JobBuilder *builder, const uint8_t *resident)
{
    const Run *run = builder->run;
    uint32_t all_ended = builder->all_ended;
    for (uint32_t i = 0; i < run->n_workers; i++)
        depend(builder, builder->last_tasks[i], all_ended);
    for (uint32_t i = 0; i < run->n_copies; i++)
        if (resident[i] && run->nodes[run->copies[i].node].kind == NODE_RAM)
            add_need_in_ram(builder,
                            add_job(builder, (Job){run->end, 0, all_ended, .kind = JOB_RESULT}), i);
}

static void list_successors(Jobs *jobs, const GArray *list)
{
    const Dependency *dependencies = (const Dependency *)list->data;
    uint32_t *from = jobs->successors_from = g_new0(uint32_t, jobs->n_jobs + 2);
    for (guint i = 0; i < list->len; i++) {
        from[dependencies[i].before + 2]++;
        jobs->jobs[dependencies[i].after].n_predecessors++;
    }
    for (uint32_t job = 2; job < jobs->n_jobs + 2; job++)
        from[job] += from[job - 1];
    jobs->successors = g_new(uint32_t, list->len + 1);
    for (guint i = 0; i < list->len; i++)
        jobs->successors[from[dependencies[i].before + 1]++] = dependencies[i].after;
}

static GHashTable *index_ram_copies(const Run *run)
{
    GHashTable *copies = map_new();
    for (uint32_t i = run->n_copies; i-- > 0 && run->n_ranks > 1;)
        if (run->nodes[run->copies[i].node].kind == NODE_RAM)
            map_set(copies, map_key(run->copies[i].tile, rank_of_copy(run, i)), i);
    return copies;
}

static gpointer jobs_new(const Run *run)
{
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(Job));
    g_autoptr(GArray) needs = g_array_sized_new(FALSE, FALSE, sizeof(JobNeed), run->n_operands);
    g_autoptr(GArray) dependencies = g_array_new(FALSE, FALSE, sizeof(Dependency));
    g_autoptr(GArray) readings = g_array_new(FALSE, FALSE, sizeof(TileReading));
    g_autofree TileOrder *tiles = indices_new(run->n_tiles, sizeof *tiles);
    g_autofree CopyOrder *copies = indices_new(run->n_copies, sizeof *copies);
    g_autofree uint32_t *next_uses = g_new0(uint32_t, run->n_nodes + 1);
    g_autofree uint32_t *turns = g_new0(uint32_t, run->n_nodes + 1);
    g_autofree uint32_t *last_ended = indices_new(LIMIT_NODES, sizeof *last_ended);
    g_autofree uint32_t *last_tasks = indices_new(run->n_workers, sizeof *last_tasks);
    g_autofree uint8_t *was_in_team = g_new0(uint8_t, run->n_workers + 1);
    g_autofree uint8_t *resident = g_new0(uint8_t, run->n_copies + 1);
    g_autoptr(GHashTable) ram_copies = index_ram_copies(run);
    g_autoptr(GHashTable) message_jobs = map_new();
    JobBuilder builder = {run,
                          run_demand(run),
                          run_awaited_tasks(run),
                          list,
                          needs,
                          dependencies,
                          readings,
                          tiles,
                          copies,
                          next_uses,
                          turns,
                          last_ended,
                          last_tasks,
                          was_in_team,
                          .message_jobs = message_jobs,
                          .ram_copies = ram_copies};
    g_autofree uint8_t *discards = discards_find(run);
    Jobs jobs = {0};
    while (list->len < run->n_tasks + run->n_syncs)
        add_job(&builder, (Job){.awaited = NONE, .kind = JOB_SYNC});
    builder.all_ended = add_job(&builder, (Job){.awaited = NONE, .kind = JOB_SYNC});
    add_stated_dependencies(&builder);
    for (uint32_t i = 0, hint = 0; i < run->n_events; i++) {
        for (; hint < run->n_hints && run->hints[hint].time <= run->events[i].time; hint++)
            add_hint(&builder, hint);
        if (event_changes_residency(run->events[i].kind))
            resident[run->events[i].index] = event_gains_copy(run->events[i].kind);
        add_event(&builder, i, discards[i]);
    }
    add_results(&builder, resident);
    jobs.jobs = array_steal(list, &jobs.n_jobs);
    jobs.needs = array_steal(needs, &jobs.n_needs);
    list_successors(&jobs, dependencies);
    return g_memdup2(&jobs, sizeof jobs);
}

static void jobs_free(gpointer data)
{
    Jobs *jobs = data;
    g_free(jobs->jobs);
    g_free(jobs->needs);
    g_free(jobs->successors);
    g_free(jobs->successors_from);
    g_free(jobs);
}

const Jobs *run_jobs(const Run *run)
{
    return run_analysis(run, jobs_new, jobs_free);
}
