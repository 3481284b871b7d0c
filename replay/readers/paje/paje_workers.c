#include "replay/readers/paje/paje_workers.h"

#include "replay/readers/paje/paje_roles.h"

#include <string.h>

/* Keeps the workers of the oldest files, which have no number, apart from the numbered. */
#define UNNUMBERED (UINT64_C(1) << 32)

typedef enum {
    STATE_KERNEL,
    STATE_FETCHING,
    STATE_OVERHEAD,
    STATE_DEINITIALIZING,
    STATE_IDLE,
    STATE_RUNTIME,
} StateKind;

/* Kernels are defined with their name for an alias, and StarPU's own states are not. */
static StateKind kind_of_state(const PajeEntity *value)
{
    static const char *const others[] = {"In", "Po", "P",  "U",  "Ps", "E", "C",
                                         "H",  "Sc", "Bu", "Su", "Th", NULL};
    const char *alias = value->alias;
    if (g_str_equal(alias, "Fi"))
        return STATE_FETCHING;
    if (g_str_equal(alias, "B"))
        return STATE_OVERHEAD;
    if (g_str_equal(alias, "D"))
        return STATE_DEINITIALIZING;
    if (g_str_equal(alias, "I") || g_str_equal(alias, "Sl"))
        return STATE_IDLE;
    gboolean abbreviated = strlen(alias) <= 3 && trace_name(alias, -1) != value->name;
    return abbreviated || g_strv_contains(others, alias) ? STATE_RUNTIME : STATE_KERNEL;
}

static uint8_t *kinds_of_states(const PajeFile *file)
{
    uint8_t *kinds = g_new0(uint8_t, file->values->len + 1);
    for (guint i = 0; i < file->values->len; i++)
        kinds[i] = kind_of_state(PAJE_ENTITY(file->values, i));
    return kinds;
}

static gboolean is_worker(const PajeEntity *container)
{
    return paje_role(container).kind == ROLE_WORKER ||
           (container->type && g_str_equal(container->type->name, "Worker"));
}

/* A kernel is shown a second time under the scheduling context that ran it. */
static gboolean is_thread_lane(const PajeLane *lane)
{
    return paje_role(lane->container).kind != ROLE_MEMORY &&
           !g_str_has_prefix(lane->type->alias, "Ctx");
}

/* Names are like "CPU3", or "CUDA1_0" for a device's first stream. */
static void describe_worker(KnownWorker *worker, const char *name)
{
    name = paje_without_rank(name);
    size_t letters = strcspn(name, "0123456789");
    if (letters == 0 || !name[letters])
        return;
    worker->device = (int)MIN(g_ascii_strtoull(name + letters, NULL, 10), LIMIT_WORKERS);
    worker->kind = WORKER_OTHER;
    for (WorkerKind kind = 0; kind < WORKER_OTHER; kind++) {
        const char *known = starpu_worker_kind_name(kind);
        if (strlen(known) == letters && g_ascii_strncasecmp(name, known, letters) == 0)
            worker->kind = (int)kind;
    }
}

static uint32_t add_worker(StarpuLog *log, const PajeEntity *container)
{
    Role role = paje_role(container), memory = {.rank = role.rank};
    const PajeEntity *holder = container->parent;
    for (int depth = 0; holder && depth < PAJE_DEPTH; depth++, holder = holder->parent) {
        if (paje_role(holder).kind == ROLE_MEMORY) {
            memory = paje_role(holder);
            break;
        }
    }
    uint32_t index =
        starpu_log_worker(log, starpu_log_site(log, memory.rank, memory.number),
                          role.kind == ROLE_WORKER ? role.number : UNNUMBERED + container->index);
    if (container->defined)
        describe_worker(STARPU_LOG_WORKER(log, index), container->name);
    return index;
}

/* What is known of a container. */
typedef struct {
    StateTrack *track;
    uint32_t worker;
    uint32_t n_workers; /* of a thread */
} Holder;

typedef struct {
    StarpuLog *log;
    const uint8_t *kinds;
    GHashTable *jobs; /* by rank and StarPU's number, the latest */
    uint32_t worker;
    StarpuJob running;
    uint64_t running_number;
    gboolean named_twice; /* the running task */
    Time waiting_since;

    /* The states of the worker's thread, unless it serves other workers too. */
    TrackWalk thread;
    gboolean has_thread_change;
    StateKind thread_state;
} Walker;

/* A parallel task shows on each of its workers, and tasks.rec lists it under the last to start. */
static void end_task(Walker *walker, Time time)
{
    StarpuLog *log = walker->log;
    StarpuJob job = walker->running;
    walker->running.start = NEVER;
    if (job.start == NEVER)
        return;
    job.end = time;
    uint64_t rank = STARPU_LOG_WORKER(log, job.worker)->site.rank;
    uint64_t key = walker->running_number ^ rank << 52;
    uint32_t index = walker->running_number ? map_get(walker->jobs, key) : NONE;
    StarpuJob *twin = index == NONE ? NULL : STARPU_LOG_JOB(log, index);
    if (twin && twin->worker != job.worker && twin->start < job.end && job.start < twin->end) {
        StarpuJob earlier = job.start >= twin->start ? *twin : job;
        JobTeamMember member = {earlier.start, earlier.worker, twin->team};
        if (job.start >= twin->start)
            *twin = job;
        twin->team = g_array_append_val(log->team_members, member)->len;
        return;
    }
    if (walker->running_number)
        map_set(walker->jobs, key, log->jobs->len);
    starpu_log_add_job(log, job);
}

/* The end of a wait shows only as "overhead", as the end of any other state does. It is told from
 * those by ending none: the thread is in overhead already. `limit` is the latest it can be. */
static void end_wait(Walker *walker, Time limit)
{
    Time end = limit;
    while (walker->has_thread_change && walker->thread.change.time <= limit) {
        const StateChange *change = &walker->thread.change;
        if (change->action == STATE_SET) {
            StateKind kind = walker->kinds[change->state];
            if (kind == STATE_OVERHEAD && change->time >= walker->waiting_since &&
                (walker->thread_state == STATE_OVERHEAD || walker->thread_state == STATE_FETCHING))
                end = change->time;
            walker->thread_state = kind;
        }
        walker->has_thread_change = state_track_step(&walker->thread);
    }
    if (walker->waiting_since != NEVER)
        g_array_append_vals(walker->log->waits,
                            &(Wait){walker->waiting_since, end, walker->worker, WAIT_DATA}, 1);
    walker->waiting_since = NEVER;
}

/* StarPU names a kernel twice at its start: once with its job, or with an old libpoti both times
 * without. */
static gboolean names_running_task(const Walker *walker, const StateChange *change,
                                   const char *name)
{
    if (change->time != walker->running.start || walker->named_twice)
        return FALSE;
    if (change->job || walker->running_number)
        return !change->job || !walker->running_number;
    return name == walker->running.name;
}

/* Returns whether the worker shut down. */
static gboolean walk_worker(Walker *walker, const PajeFile *file, StateTrack *track)
{
    gboolean shut_down = FALSE;
    for (TrackWalk walk = state_track_walk(track); state_track_step(&walk);) {
        const StateChange *change = &walk.change;
        if (change->action != STATE_SET)
            continue;
        StateKind kind = change->job ? STATE_KERNEL : walker->kinds[change->state];
        shut_down |= kind == STATE_DEINITIALIZING;
        if (kind == STATE_FETCHING) {
            end_wait(walker, change->time);
            walker->waiting_since = change->time;
            walker->log->trace->knows |= KNOWS_WAITS;
            continue;
        }

        const char *name = PAJE_ENTITY(file->values, change->state)->name;
        if (kind == STATE_KERNEL && names_running_task(walker, change, name)) {
            walker->named_twice = TRUE;
            walker->running_number = MAX(walker->running_number, change->job);
            continue;
        }
        end_task(walker, change->time);
        if (kind == STATE_KERNEL) {
            end_wait(walker, change->time);
            walker->running = (StarpuJob){.submitted = change->time,
                                          .start = change->time,
                                          .name = name,
                                          .worker = walker->worker};
            walker->running_number = change->job;
            walker->named_twice = FALSE;
        }
    }
    end_task(walker, NEVER);
    if (!shut_down)
        end_wait(walker, file->last);
    return shut_down;
}

static Holder *find_holders(const PajeContent *content, StarpuLog *log)
{
    const GPtrArray *containers = content->file->containers;
    Holder *holders = g_new0(Holder, containers->len + 1);
    for (guint i = 0; i < containers->len; i++) {
        const PajeEntity *container = PAJE_ENTITY(containers, i);
        holders[i].worker = is_worker(container) ? add_worker(log, container) : NONE;
        if (holders[i].worker != NONE && container->parent)
            holders[container->parent->index].n_workers++;
    }
    for (guint i = 0; i < content->lanes->len; i++) {
        const PajeLane *lane = PAJE_LANE(content, i);
        if (is_thread_lane(lane) && !holders[lane->container->index].track)
            holders[lane->container->index].track = lane->track;
    }
    return holders;
}

gboolean paje_workers_read(const PajeContent *content, StarpuLog *log)
{
    enum {
        HAS_WORKERS = 1,
        ENDED = 2
    };
    const PajeFile *file = content->file;
    g_autofree uint8_t *kinds = kinds_of_states(file), *ranks = g_new0(uint8_t, LIMIT_NODES);
    g_autofree Holder *holders = find_holders(content, log);
    g_autoptr(GHashTable) jobs = map_new();
    for (guint i = 0; i < file->containers->len && !log->trace->error; i++) {
        if (holders[i].worker == NONE)
            continue;
        const PajeEntity *container = PAJE_ENTITY(file->containers, i), *thread = container->parent;
        const KnownWorker *worker = STARPU_LOG_WORKER(log, holders[i].worker);
        uint8_t *rank = &ranks[worker->site.rank];
        *rank |= worker->number < UNNUMBERED ? HAS_WORKERS : 0;
        *rank |=
            container->destroyed != NEVER || (thread && thread->destroyed != NEVER) ? ENDED : 0;
        if (!holders[i].track)
            continue;
        Walker walker = {
            log, kinds, jobs, holders[i].worker, .running.start = NEVER, .waiting_since = NEVER};
        const Holder *driver =
            thread && holders[thread->index].track ? &holders[thread->index] : &holders[i];
        if (driver->n_workers <= 1) {
            walker.thread = state_track_walk(driver->track);
            walker.has_thread_change = state_track_step(&walker.thread);
        }
        *rank |= walk_worker(&walker, file, holders[i].track) ? ENDED : 0;
    }
    for (guint i = 0; i < log->events->len; i++)
        if (STARPU_LOG_EVENT(log, i)->kind == STARPU_EVENT_STOP_PROFILING)
            ranks[STARPU_LOG_EVENT(log, i)->rank] |= ENDED;
    return memchr(ranks, HAS_WORKERS, LIMIT_NODES) != NULL;
}

typedef struct {
    const PajeFile *file;
    const uint8_t *kinds;
    Totals *totals;
    const char *category; /* of the lane, if it has one */
    gboolean is_worker;
    Time ended;
} Summing;

/* The categories, and the end at "Deinitializing", are those of starpu_trace_state_stats.py. */
static void take_stay(uint32_t state, Time start, Time end, void *data)
{
    Summing *summing = data;
    StateKind kind = summing->kinds[state];
    if (kind == STATE_DEINITIALIZING)
        summing->ended = MIN(summing->ended, start);
    if (start >= summing->ended || (kind == STATE_KERNEL && summing->is_worker))
        return;
    const char *category = summing->category    ? summing->category
                           : kind == STATE_IDLE ? "Other"
                                                : "Runtime";
    totals_add(summing->totals, PAJE_ENTITY(summing->file->values, state)->name, category, start,
               end);
}

void paje_workers_total(const PajeContent *content, const StarpuLog *log, Totals *totals)
{
    g_autofree uint8_t *kinds = kinds_of_states(content->file);
    for (guint i = 0; i < content->lanes->len; i++) {
        const PajeLane *lane = PAJE_LANE(content, i);
        Summing summing = {content->file, kinds, totals, NULL, is_worker(lane->container), NEVER};
        summing.category = g_str_equal(lane->type->alias, "US")    ? "User"
                           : g_str_equal(lane->type->alias, "CtS") ? "MPI"
                                                                   : NULL;
        if (is_thread_lane(lane))
            paje_lane_stays(content, lane, take_stay, &summing);
    }
    for (guint i = 0; i < log->jobs->len; i++) {
        const StarpuJob *job = STARPU_LOG_JOB(log, i);
        Time end = job->end == NEVER ? content->file->last : job->end;
        totals_add(totals, job->name ? job->name : text_intern("task"), "Task", job->start,
                   MAX(end, job->start));
    }
}
