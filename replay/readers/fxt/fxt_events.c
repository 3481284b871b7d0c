#include "replay/readers/fxt/fxt_events.h"

#include "replay/readers/fxt/fxt_jobs.h"
#include "replay/readers/fxt/fxt_text.h"
#include "replay/readers/fxt/fxt_workers.h"

#include <string.h>

#define FIRST_CODE 0x5100

typedef struct FxtDecoder {
    Starpu *starpu;
    uint64_t origin;
    gboolean started, shut_down;
    gboolean is_verbose;     /* it has events that STARPU_FXT_EVENTS drops without TASK_VERBOSE */
    unsigned register_words; /* before the description, in the last registration that had one */
    FxtWorkers *workers;
    GHashTable *running, *flying;
    WaitingJobs *waiting;
    unsigned reclaiming[LIMIT_NODES_PER_PROCESS]; /* by node: how many threads reclaim its memory */
} Decoder;

/* An event being decoded. */
typedef struct {
    FxtProcess *process;
    Decoder *decoder;
    Starpu *starpu;
    Trace *trace;
    Time time;
    const FxtEvent *event;
    const uint64_t *p; /* its parameters */
    unsigned count;
} FxtStep;

static void on_node(const FxtStep *step)
{
    starpu_announce_node(step->starpu, step->p[0]);
}

static void on_worker(const FxtStep *step)
{
    const uint64_t *p = step->p;
    fxt_workers_add(step->decoder->workers, p[1], p[3], p[0], (int)p[2], p[step->count - 1]);
}

static void on_shutdown(const FxtStep *step)
{
    step->decoder->shut_down = TRUE;
}

/* 1.3: handle, size, home. 1.4: handle, size, largest size, home. Development: then the parent. */
static void on_register(const FxtStep *step)
{
    Decoder *decoder = step->decoder;
    const uint64_t *p = step->p;
    unsigned text = fxt_text_start(step->event, 3), fixed = text;
    if (step->count == 5 && starpu_find_handle(step->starpu, p[4]) != NONE)
        text = fixed = 5;
    if (text < step->count)
        decoder->register_words = fixed;
    else if (step->count > 3 && p[step->count - 1] == 0) /* an empty text, or a zero before it */
        fixed = step->count > 4                                    ? step->count - 1
                : decoder->register_words                          ? MIN(decoder->register_words, 4)
                : fxt_workers_show_old_numbering(decoder->workers) ? 3
                                                                   : 4;

    uint32_t parent = fixed >= 5 ? starpu_find_handle(step->starpu, p[4]) : NONE;
    int32_t home = (int32_t)p[fixed == 3 ? 2 : 3];
    uint32_t index = starpu_register(step->starpu, step->time, p[0], MAX(home, -1));
    Handle *handle = TRACE_HANDLE(step->trace, index);
    handle->bytes = p[1];
    if (fixed >= 5)
        starpu_set_parent(step->starpu, index, parent);
    const char *description = fxt_text(step->event, text);
    if (description)
        starpu_describe_handle(handle, description);
}

/* The event's first parameter is the handle's address. */
static uint32_t handle_of(const FxtStep *step)
{
    return starpu_handle(step->starpu, step->time, step->p[0]);
}

static void on_unregister(const FxtStep *step)
{
    starpu_unregister(step->starpu, step->time, step->p[0]);
}

static void on_unpartition_start(const FxtStep *step)
{
    starpu_unpartition_starts(step->starpu);
}

static void on_unpartition_end(const FxtStep *step)
{
    starpu_unpartition_ends(step->starpu, step->p[2]);
}

static void on_name(const FxtStep *step)
{
    uint32_t handle = handle_of(step);
    TRACE_HANDLE(step->trace, handle)->name = fxt_text(step->event, 1);
}

static void on_coordinates(const FxtStep *step)
{
    int64_t values[MAX_DIMENSIONS];
    unsigned count = MIN(step->count - 2, MAX_DIMENSIONS);
    count = MIN(count, step->p[1]);
    for (unsigned i = 0; i < count; i++)
        values[i] = (int32_t)step->p[2 + i];
    trace_set_coordinates(step->trace, handle_of(step), values, count);
}

static void on_owning_rank(const FxtStep *step)
{
    starpu_set_owner(step->starpu, step->time, handle_of(step),
                     step->p[1] < LIMIT_NODES ? (uint32_t)step->p[1] : NONE);
}

static void on_tag(const FxtStep *step)
{
    starpu_set_tag(step->starpu, handle_of(step), (int64_t)step->p[1]);
}

/* It comes once the tasks that were submitted before the hint have ended. */
static void on_wont_use(const FxtStep *step)
{
    uint32_t handle = starpu_find_handle(step->starpu, step->p[0]);
    if (handle != NONE)
        trace_add_hint(step->trace, (Hint){step->time, handle, 0});
}

static void on_invalid(const FxtStep *step)
{
    starpu_invalid(step->starpu, step->time, step->p[0], step->p[1]);
}

static void on_owner(const FxtStep *step)
{
    starpu_valid(step->starpu, step->time, step->p[0], step->p[1], TRUE);
}

static void on_shared(const FxtStep *step)
{
    starpu_valid(step->starpu, step->time, step->p[0], step->p[1], FALSE);
}

static void on_eviction_start(const FxtStep *step)
{
    starpu_eviction_starts(step->starpu, step->time, step->p[2], step->p[0]);
    fxt_workers_start_eviction(step->decoder->workers, step->time, step->p[1]);
}

static void on_eviction_end(const FxtStep *step)
{
    starpu_eviction_ends(step->starpu, step->time, step->p[2], step->p[0]);
    fxt_workers_end_eviction(step->decoder->workers, step->time, step->p[1]);
}

static unsigned *reclaiming_threads(const FxtStep *step)
{
    return &step->decoder->reclaiming[step->p[0] % LIMIT_NODES_PER_PROCESS];
}

static void on_reclaim_start(const FxtStep *step)
{
    ++*reclaiming_threads(step);
}

static void on_reclaim_end(const FxtStep *step)
{
    *reclaiming_threads(step) -= *reclaiming_threads(step) > 0;
}

/* Node, thread, size, handle. */
static void on_allocation_start(const FxtStep *step)
{
    fxt_workers_start_allocation(step->decoder->workers, step->time, step->p[1]);
}

static void on_free_start(const FxtStep *step)
{
    on_allocation_start(step);
    if (step->count > 3 && *reclaiming_threads(step) == 0)
        starpu_freed_without_need(step->starpu, step->p[3], step->p[0]);
}

static void on_allocation_end(const FxtStep *step)
{
    fxt_workers_end_allocation(step->decoder->workers, step->time, step->p[1],
                               starpu_node(step->starpu, step->p[0]));
}

/* Every task has this event if transfers are being recorded, so it shows that where none happens.
 */
static void on_operands_fetched(const FxtStep *step)
{
    step->trace->knows |= KNOWS_TRANSFERS;
}

static void on_transfer_start(const FxtStep *step)
{
    const uint64_t *p = step->p;
    uint32_t transfer = starpu_transfer(step->starpu, step->time, step->count > 5 ? p[5] : 0, p[0],
                                        p[1], p[2], step->count > 4 && p[4] != 0);
    map_set(step->decoder->flying, p[3], transfer);
}

static void on_transfer_end(const FxtStep *step)
{
    uint32_t transfer = map_take(step->decoder->flying, step->p[3]);
    if (transfer != NONE)
        TRACE_TRANSFER(step->trace, transfer)->end = step->time;
}

static void on_wait_start(const FxtStep *step)
{
    fxt_workers_start_wait(step->decoder->workers, step->time, step->p[1]);
}

static void on_wait_end(const FxtStep *step)
{
    fxt_workers_end_wait(step->decoder->workers, step->time, step->p[1]);
}

/* A name may come when the task is submitted, as it starts, or when it is done. */
static void name_job(const FxtStep *step, gboolean replace)
{
    const char *name = fxt_text(step->event, fxt_text_start(step->event, 1));
    if (!name)
        return;
    uint32_t task = map_get(step->decoder->running, step->p[0]);
    const char **known = task != NONE ? &TRACE_TASK(step->trace, task)->name
                                      : &waiting_jobs_get(step->decoder->waiting, step->p[0])->name;
    if (replace || !*known)
        *known = name;
}

static void on_task_name(const FxtStep *step)
{
    name_job(step, TRUE);
}

static void on_model_name(const FxtStep *step)
{
    name_job(step, FALSE);
}

/* Job, iteration, sub-iteration, and more. A task of no iteration has -1. */
static void on_submission(const FxtStep *step)
{
    WaitingJob *job = waiting_jobs_get(step->decoder->waiting, step->p[0]);
    job->submitted = step->time;
    if (step->count <= 3 || step->p[1] > LIMIT_ITERATION)
        return;
    job->iteration.number = (uint32_t)step->p[1];
    if (step->p[2] <= LIMIT_ITERATION)
        job->iteration.inner = (uint32_t)step->p[2];
}

/* A scheduler may push a task again, from one of its queues to another. */
static void on_push(const FxtStep *step)
{
    if (map_get(step->decoder->running, step->p[0]) != NONE)
        return;
    WaitingJob *job = waiting_jobs_get(step->decoder->waiting, step->p[0]);
    job->ready = MIN(job->ready, step->time);
}

/* The last event of every job, whether it ran or not. */
static void on_job_done(const FxtStep *step)
{
    waiting_jobs_take(step->decoder->waiting, step->p[0]);
}

static void on_dependency(const FxtStep *step)
{
    job_graph_add(starpu_jobs(step->starpu), step->p[0], step->p[1]);
}

static void on_end_dependency(const FxtStep *step)
{
    job_graph_add_to_end(starpu_jobs(step->starpu), step->p[0], step->p[1]);
}

static void on_job_tag(const FxtStep *step)
{
    job_graph_tag_job(starpu_jobs(step->starpu), step->p[0], step->p[1]);
}

/* The tag that waits comes first. */
static void on_tag_dependency(const FxtStep *step)
{
    job_graph_add_between_tags(starpu_jobs(step->starpu), step->p[1], step->p[0]);
}

/* Job, context, worker, node; then 1.3: 1, name; development: thread, 1 for an empty task. */
static void on_task_start(const FxtStep *step)
{
    const uint64_t *p = step->p;
    WaitingJob job = waiting_jobs_take(step->decoder->waiting, p[0]);
    gboolean empty = (int32_t)p[2] < 0 || (step->count == 6 && p[5] == 1);
    if (empty)
        return;
    uint32_t worker = starpu_worker(step->starpu, p[2], p[3]);
    fxt_workers_start_task(step->decoder->workers, step->time, worker);

    /* Each worker of a parallel task records its start. */
    uint32_t running = map_get(step->decoder->running, p[0]);
    if (running != NONE) {
        if (TRACE_TASK(step->trace, running)->worker != worker)
            trace_add_team_member(step->trace, (TeamMember){step->time, running, worker});
        return;
    }
    const char *own_name = step->count > 5 && p[4] == 1 ? fxt_text(step->event, 5) : NULL;
    uint32_t task =
        starpu_task(step->starpu, p[0], step->time, worker, own_name ? own_name : job.name);
    TRACE_TASK(step->trace, task)->submitted = job.submitted;
    TRACE_TASK(step->trace, task)->ready = job.ready;
    TRACE_TASK(step->trace, task)->iteration = job.iteration;
    map_set(step->decoder->running, p[0], task);
}

static void on_operand(const FxtStep *step)
{
    uint32_t task = map_get(step->decoder->running, step->p[0]);
    if (task != NONE)
        starpu_operand(step->starpu, task, step->p[1], step->p[2], (unsigned)step->p[3]);
}

/* Context, bytes, footprint, kiloflops, tag, worker, job. Each worker of a parallel task gives its
 * share. */
static void on_task_details(const FxtStep *step)
{
    step->decoder->is_verbose = TRUE;
    uint32_t index = map_get(step->decoder->running, step->p[6]);
    Task *task = index == NONE ? NULL : TRACE_TASK(step->trace, index);
    if (task && step->p[3] <= (LIMIT_FLOPS - task->flops) / 1000)
        task->flops += 1000 * step->p[3];
}

/* Job, 1 if it is recursive, its parent. */
static void on_recursive_task(const FxtStep *step)
{
    uint32_t task = map_get(step->decoder->running, step->p[0]);
    if (task != NONE && step->p[1] == 1)
        starpu_task_is_recursive(step->starpu, task);
}

static void on_task_end(const FxtStep *step)
{
    uint32_t task = map_take(step->decoder->running, step->p[0]);
    if (task != NONE)
        starpu_task_ends(step->starpu, step->time, task);
}

static void on_marker(const FxtStep *step)
{
    const char *text = fxt_text(step->event, 0);
    if (text)
        starpu_marker(step->starpu, step->time, text);
    if (!starpu_stopped(step->starpu))
        return;
    fxt_workers_pause(step->decoder->workers);
    memset(step->decoder->reclaiming, 0, sizeof step->decoder->reclaiming);
}

static void on_mpi_start(const FxtStep *step)
{
    step->process->mpi = TRUE;
    step->process->rank = step->p[0];
    step->process->world_size = step->p[1];
    starpu_set_world_rank(step->starpu, (uint32_t)step->p[0]);
}

static Time since_origin(const Decoder *decoder, uint64_t ticks)
{
    Time time = (Time)(ticks - decoder->origin);
    return CLAMP(time, 0, LIMIT_TIME + 1);
}

/* Rank, world size, the run's key; since 1.4 the time of a precise barrier, or 0. */
static void on_barrier(const FxtStep *step)
{
    FxtProcess *process = step->process;
    on_mpi_start(step);
    process->run_key = step->p[2];
    gboolean precise = step->count >= 5 && step->p[3] != 0;
    if (process->n_barriers < 2)
        process->barriers[process->n_barriers++] =
            precise ? since_origin(step->decoder, step->p[3]) : step->time;
}

/* The handle's place among the parameters differs with the version, and 1.3 has none. */
static Message message_of(const FxtStep *step, uint64_t tag, unsigned first)
{
    Message message = {
        .time = step->time, .tag = (int64_t)tag, .from = NONE, .to = NONE, .worker = NONE};
    message.handle = NONE;
    for (unsigned i = first; i < step->count && message.handle == NONE; i++)
        message.handle = starpu_find_handle(step->starpu, step->p[i]);
    return message;
}

/* 1.3: to, tag, size. Since 1.4 a type comes first. */
static void on_send(const FxtStep *step)
{
    const uint64_t *p = step->p + (step->count >= 7 && (step->p[0] | 1) == 0x101);
    Message message = message_of(step, p[1], 4);
    message.to = MIN(p[0], LIMIT_NODES);
    message.bytes = p[2];
    starpu_send(step->starpu, message);
}

static void on_receive(const FxtStep *step)
{
    Message message = message_of(step, step->p[1], 3);
    message.from = MIN(step->p[0], LIMIT_NODES);
    starpu_receive(step->starpu, message);
}

#define CODE(code) [(code)-FIRST_CODE]
static const struct {
    void (*decode)(const FxtStep *step);
    unsigned least; /* parameters; an event with fewer is passed over */
} decoders[] = {
    CODE(0x5100) = {on_worker, 5},
    CODE(0x5102) = {on_task_start, 4},
    CODE(0x5103) = {on_task_end, 1},
    CODE(0x5104) = {on_push, 1},
    CODE(0x5108) = {on_wait_end, 2},
    CODE(0x5111) = {on_job_tag, 2},
    CODE(0x5112) = {on_tag_dependency, 2},
    CODE(0x5113) = {on_dependency, 2},

    CODE(0x5116) = {on_shutdown, 0},
    CODE(0x5117) = {on_shutdown, 0},
    CODE(0x511a) = {on_submission, 1},
    CODE(0x511b) = {on_operand, 4},
    CODE(0x511c) = {on_model_name, 2},
    CODE(0x511d) = {on_name, 1},
    CODE(0x511e) = {on_coordinates, 3},
    CODE(0x511f) = {on_unregister, 1},
    CODE(0x5122) = {on_node, 1},
    CODE(0x5125) = {on_job_done, 1},
    CODE(0x5127) = {on_allocation_start, 2},
    CODE(0x5128) = {on_allocation_end, 2},
    CODE(0x512b) = {on_task_name, 2},
    CODE(0x512e) = {on_wont_use, 1},
    CODE(0x5131) = {on_reclaim_start, 1},
    CODE(0x5132) = {on_reclaim_end, 1},
    CODE(0x5133) = {on_transfer_start, 4},
    CODE(0x5134) = {on_transfer_end, 4},
    CODE(0x513c) = {on_marker, 1},
    CODE(0x513e) = {on_task_details, 7},
    CODE(0x5153) = {on_operands_fetched, 0},
    CODE(0x5154) = {on_unpartition_start, 0},
    CODE(0x5155) = {on_unpartition_end, 3},
    CODE(0x5156) = {on_free_start, 2},
    CODE(0x5157) = {on_allocation_end, 2},
    CODE(0x5158) = {on_eviction_start, 3},
    CODE(0x5159) = {on_eviction_end, 3},
    CODE(0x517c) = {on_register, 3},
    CODE(0x517e) = {on_wait_start, 2},
    CODE(0x5182) = {on_invalid, 2},
    CODE(0x5183) = {on_owner, 2},
    CODE(0x5184) = {on_shared, 2},
    CODE(0x5188) = {on_end_dependency, 2},
    CODE(0x5189) = {on_recursive_task, 2},
    CODE(0x5201) = {on_mpi_start, 2},
    CODE(0x5203) = {on_barrier, 3},
    CODE(0x5205) = {on_send, 3},
    CODE(0x5218) = {on_tag, 2},
    CODE(0x521a) = {on_owning_rank, 2},
    CODE(0x521b) = {on_receive, 2},
};

void fxt_process_event(FxtProcess *process, const FxtEvent *event)
{
    Decoder *decoder = process->decoder;
    if (!decoder->started)
        decoder->origin = event->time;
    decoder->started = TRUE;
    uint32_t row = event->code - FIRST_CODE;
    if (row >= G_N_ELEMENTS(decoders) || !decoders[row].decode ||
        event->count < decoders[row].least)
        return;
    FxtStep step = {
        process, decoder,       decoder->starpu, process->trace, since_origin(decoder, event->time),
        event,   event->params, event->count};
    process->trace->end = MAX(process->trace->end, step.time);
    decoders[row].decode(&step);
}

void fxt_process_finish(FxtProcess *process, StarpuRemarks *remarks)
{
    Decoder *decoder = process->decoder;
    fxt_workers_finish(decoder->workers, decoder->register_words == 3, decoder->shut_down);
    process->killed = !decoder->shut_down && !starpu_stopped(decoder->starpu);
    /* Such a trace lacks each dependency on a job that had already ended. */
    if (!decoder->is_verbose)
        job_graph_clear(starpu_jobs(decoder->starpu));
    g_clear_pointer(&decoder->waiting, waiting_jobs_free);
    starpu_finish(decoder->starpu, remarks);
}

FxtProcess *fxt_process_new(void)
{
    FxtProcess *process = g_new0(FxtProcess, 1);
    process->trace = trace_new();
    process->messages = messages_new();
    Decoder *decoder = process->decoder = g_new0(Decoder, 1);
    decoder->starpu = starpu_new(process->trace, process->messages, 0);
    decoder->workers = fxt_workers_new(decoder->starpu, process->trace);
    decoder->running = map_new();
    decoder->flying = map_new();
    decoder->waiting = waiting_jobs_new();
    return process;
}

void fxt_process_free(FxtProcess *process)
{
    Decoder *decoder = process->decoder;
    starpu_free(decoder->starpu);
    fxt_workers_free(decoder->workers);
    g_hash_table_unref(decoder->running);
    g_hash_table_unref(decoder->flying);
    g_clear_pointer(&decoder->waiting, waiting_jobs_free);
    g_free(decoder);
    messages_free(process->messages);
    trace_free(process->trace);
    g_free(process);
}
