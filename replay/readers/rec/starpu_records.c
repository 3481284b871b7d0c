#include "replay/readers/rec/starpu_records.h"

#include "base/decimal.h"
#include "replay/readers/rec/records.h"

#include <string.h>

gboolean is_data_records(const Source *source)
{
    return head_has_line(source, "Handle:") &&
           (head_has_line(source, "HomeNode:") || head_has_line(source, "Size:") ||
            head_has_line(source, "Coordinates:"));
}

/* sched_tasks.rec has JobId, a dump of performance models has Footprint, and a batch system's log
 * may have StartTime. */
gboolean is_task_records(const Source *source)
{
    return (head_has_line(source, "Footprint:") || head_has_line(source, "Handles:")) &&
           (head_has_line(source, "StartTime:") || head_has_line(source, "SubmitTime:"));
}

/* Among several, the one with StarPU's own `name` is taken: the rest are made from it. */
static gboolean find_file(const Reading *reading, gboolean (*is)(const Source *), const char *name,
                          Source **found, GError **error)
{
    g_autoptr(GPtrArray) all = g_ptr_array_copy(reading->sources, NULL, NULL);
    g_ptr_array_extend(all, reading->others, NULL, NULL);
    gboolean named = FALSE;
    for (guint i = 0; i < all->len; i++)
        named |= is(all->pdata[i]) && g_str_equal(((Source *)all->pdata[i])->name, name);
    for (guint i = all->len; i-- > 0;)
        if (!is(all->pdata[i]) || (named && !g_str_equal(((Source *)all->pdata[i])->name, name)))
            g_ptr_array_remove_index(all, i);
    if (all->len > 1)
        return reader_refuse_several(all, error);
    *found = all->len ? all->pdata[0]
                      : input_named_beside(reading->input, reading->sources->pdata[0], name);

    /* That of a run with no handles or no tasks is empty. */
    if (*found && (*found)->head_size > 0 && !is(*found))
        return fail(error,
                    "%s: is not the text that starpu_fxt_tool writes; convert the trace again, "
                    "or remove this file",
                    (*found)->label);
    return TRUE;
}

gboolean record_files_find(const Reading *reading, RecordFiles *files, GError **error)
{
    return find_file(reading, is_data_records, "data.rec", &files->data, error) &&
           find_file(reading, is_task_records, "tasks.rec", &files->tasks, error);
}

/* Outside MPI the rank is absent, or -1. */
static Site site_of(StarpuLog *log, Record *record, unsigned rank_key, int64_t node)
{
    int64_t rank = record_integer(record, rank_key, 10, -1);
    log->ranked |= rank >= 0;
    return starpu_log_site(log, MAX(rank, 0), node);
}

enum {
    HANDLE,
    HOME,
    DATA_RANK,
    DATA_NAME,
    SIZE,
    DESCRIPTION,
    PARENT,
    COORDINATES,
    OWNER,
    TAG
};
static const char *const data_keys[] = {
    "Handle",       "HomeNode",    "MPIRank",  "Name",   "Size", "Description",
    "ParentHandle", "Coordinates", "MPIOwner", "MPITag", NULL};

/* They are ints, written as unsigned numbers of 32 or 64 bits. */
static void take_coordinates(Record *record, Handle *handle)
{
    for (const char *word; (word = record_word(record, COORDINATES));) {
        uint64_t bits = 0;
        if (!parse_integer(word, 10, &bits))
            record_refuse(record, COORDINATES, word, "whole numbers");
        else if (handle->dimensions < MAX_DIMENSIONS)
            handle->coordinates[handle->dimensions++] = (int32_t)bits;
    }
}

static void take_handle(Record *record, void *data)
{
    StarpuLog *log = data;
    uint32_t rank = site_of(log, record, DATA_RANK, 0).rank;
    HandleDescription description = {
        .address = starpu_log_address(log, rank, record_integer(record, HANDLE, 16, 0), FALSE)};
    description.parent_address =
        starpu_log_address(log, rank, record_integer(record, PARENT, 16, 0), FALSE);
    description.home = record_integer(record, HOME, 10, INT64_MIN);
    description.home = description.home == INT64_MIN ? HOME_UNKNOWN : MAX(description.home, -1);

    Handle *handle = &description.handle;
    handle->rank = rank;
    handle->name = record->values[DATA_NAME] ? trace_name(record->values[DATA_NAME], -1) : NULL;
    handle->bytes = record_integer(record, SIZE, 10, 0);
    description.parent_known = record->values[PARENT] != NULL;
    handle->tag = record_integer(record, TAG, 10, -1);

    /* A handle that was never given an owner is listed as its own rank's. */
    uint64_t owner = record_integer(record, OWNER, 10, -1);
    handle->owner = owner < LIMIT_NODES && (owner != rank || handle->tag >= 0) ? owner : NONE;
    if (record->values[DESCRIPTION])
        starpu_describe_handle(handle, record->values[DESCRIPTION]);
    take_coordinates(record, handle);
    if (!record->values[HANDLE])
        trace_fault(record->trace, record->lines->label, record->line,
                    "a record has no Handle, and was passed over");
    if (description.address != NONE && !record->lines->error)
        starpu_log_add_description(log, description);
}

gboolean data_records_read(Source *source, StarpuLog *log, GError **error)
{
    if (!records_read(source, data_keys, log->trace, take_handle, log, error))
        return FALSE;
    uint64_t mentioned = 0, lacking = 0;
    for (guint i = 0; i < log->addresses->len; i++) {
        mentioned += STARPU_LOG_ADDRESS(log, i)->mentioned;
        lacking += STARPU_LOG_ADDRESS(log, i)->mentioned &&
                   STARPU_LOG_ADDRESS(log, i)->description == NONE;
    }
    if (lacking > 0 && lacking == mentioned) {
        trace_warn_of_file(
            log->trace, source->label,
            "has none of the run's handles, and was passed over; give the data.rec that "
            "was written with the other files");
        for (guint i = 0; i < log->addresses->len; i++)
            STARPU_LOG_ADDRESS(log, i)->description = STARPU_LOG_ADDRESS(log, i)->last_description =
                NONE;
        g_array_set_size(log->descriptions, 0);
    } else if (lacking > 0) {
        trace_warn_of_file(log->trace, source->label,
                           "lacks %s of the run's %s handles, which may be shown outside their "
                           "matrices; copy it again",
                           format_count(lacking).text, format_count(mentioned).text);
    }
    return TRUE;
}

enum {
    NAME,
    MODEL,
    WORKER,
    NODE,
    RANK,
    SUBMITTED,
    START,
    END,
    HANDLES,
    MODES,
    SIZES,
    GIGAFLOPS,
    ITERATION,
    RECURSIVE,
    JOB,
    READY,
    DEPENDS_ON,
    END_DEPENDS_ON
};
static const char *const task_keys[] = {"Name",      "Model",           "WorkerId",  "MemoryNode",
                                        "MPIRank",   "SubmitTime",      "StartTime", "EndTime",
                                        "Handles",   "Modes",           "Sizes",     "GFlop",
                                        "Iteration", "RecursiveTask",   "JobId",     "ReadyTime",
                                        "DependsOn", "EndDependencies", NULL};

typedef struct {
    StarpuLog *log;
    gboolean adds_jobs;
} TaskReading;

static unsigned access_of(Record *record, const char *mode)
{
    static const char letters[] = "RWSXC"; /* in the order of Access, then STARPU_COMMUTE */
    unsigned access = 0;
    for (const char *c = mode; *c && *c != '-'; c++) {
        const char *letter = strchr(letters, g_ascii_toupper(*c));
        if (!g_ascii_isalpha(*c))
            record_refuse(record, MODES, mode, "letters such as R or RW");
        access |= letter ? 1U << (letter - letters) : 0;
    }
    return access;
}

static void take_uses(StarpuLog *log, Record *record, StarpuJob *job, uint32_t rank)
{
    job->first_use = log->uses->len;
    for (const char *word; !record->lines->error && (word = record_word(record, HANDLES));) {
        const char *mode = record_word(record, MODES), *size = record_word(record, SIZES);
        uint64_t pointer = 0;
        JobOperand use = {.mode = mode ? access_of(record, mode) : 0};
        if (!parse_integer(word, 16, &pointer))
            record_refuse(record, HANDLES, word, "addresses");
        else if (size && !parse_integer(size, 10, &use.bytes))
            record_refuse(record, SIZES, size, "whole numbers");
        else if (!mode)
            record_refuse(record, HANDLES, word, "an address with its entry in Modes");
        else if (log->uses->len - job->first_use >= LIMIT_OPERANDS ||
                 log->uses->len >= LIMIT_EVENTS / 2)
            lines_fail(record->lines, "more than %d operands in a task or %s in all, the limits",
                       LIMIT_OPERANDS, format_count(LIMIT_EVENTS / 2).text);
        else if ((use.address = starpu_log_address(log, rank, pointer, TRUE)) != NONE)
            g_array_append_val(log->uses, use);
    }
    job->n_uses = log->uses->len - job->first_use;
    job->listed = !record->lines->error;
}

/* A count of flops is to GFlop as one of nanoseconds is to seconds. */
static uint64_t flops_of(Record *record)
{
    const char *text = record->values[GIGAFLOPS];
    Time flops = 0;
    if (text && (!parse_time(text, SECOND, &flops) || flops < 0))
        record_refuse(record, GIGAFLOPS, text, "a number from 0 on");
    return MAX(flops, 0);
}

/* The field has a number for each of the program's nested loops, from the outermost. This takes
 * the next. */
static uint32_t next_loop_number(Record *record)
{
    const char *word = record_word(record, ITERATION);
    uint64_t number = 0;
    return word && parse_integer(word, 10, &number) && number <= LIMIT_ITERATION ? number : NONE;
}

static int by_worker_and_start(gconstpointer left, gconstpointer right)
{
    const StarpuJob *a = left, *b = right;
    return a->worker != b->worker ? COMPARE(a->worker, b->worker) : COMPARE(a->start, b->start);
}

/* The two files round the same time to different numbers of digits. */
static StarpuJob *find_job(StarpuLog *log, uint32_t worker, Time start)
{
    StarpuJob earliest = {.worker = worker, .start = start - 1};
    guint low = 0, high = log->jobs->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        const StarpuJob *job = STARPU_LOG_JOB(log, middle);
        int order = by_worker_and_start(job, &earliest);
        if (order < 0 || (job->listed && job->worker == worker && job->start <= start))
            low = middle + 1;
        else
            high = middle;
    }
    StarpuJob *job = low < log->jobs->len ? STARPU_LOG_JOB(log, low) : NULL;
    return job && job->worker == worker && job->start <= start + 1 && !job->listed ? job : NULL;
}

/* paje.trace shows a recursive task as two states, the one straight after the other. `job` is the
 * one that tasks.rec lists. */
static void mark_other_half(StarpuLog *log, StarpuJob *job)
{
    StarpuJob *first = MAX(job, STARPU_LOG_JOB(log, 1)) - 1,
              *last = MIN(job + 1, STARPU_LOG_JOB(log, log->jobs->len - 1));
    for (StarpuJob *other = first; other <= last; other++)
        if (!other->listed && other->worker == job->worker && other->name == job->name &&
            (other->end == job->start || other->start == job->end))
            other->listed = other->recursive = TRUE;
}

/* Under MPI the number follows the rank, as in 2_115. In some lists a comma follows it. */
static uint64_t job_number(Record *record, unsigned key, char *word)
{
    const char *bar = strchr(g_strchomp(g_strdelimit(word, ",", ' ')), '_');
    uint64_t number = 0;
    if (!parse_integer(bar ? bar + 1 : word, 10, &number))
        record_refuse(record, key, word, "the number of a job");
    return number;
}

static void take_dependencies(StarpuLog *log, Record *record, unsigned key, uint64_t job)
{
    for (char *word; !record->lines->error && (word = record_word(record, key));)
        starpu_log_add_dependency(log, (JobDependency){job_number(record, key, word), job,
                                                       site_of(log, record, RANK, 0).rank,
                                                       key == END_DEPENDS_ON});
}

/* A record with no worker is of a task that never ran, or of a hint to the runtime. */
static void take_task(Record *record, void *data)
{
    const TaskReading *reading = data;
    StarpuLog *log = reading->log;
    char *id = record_word(record, JOB);
    uint64_t own_number = id ? job_number(record, JOB, id) : 0;
    if (id) {
        take_dependencies(log, record, DEPENDS_ON, own_number);
        take_dependencies(log, record, END_DEPENDS_ON, own_number);
    }
    int64_t number = record_integer(record, WORKER, 10, -1);
    if (number < 0)
        return;
    Site site = site_of(log, record, RANK, record_integer(record, NODE, 10, 0));
    StarpuJob own = {.start = record_milliseconds(record, START, 0)}, *job = &own;
    if (reading->adds_jobs) {
        const char *name = record->values[record->values[NAME] ? NAME : MODEL];
        own.name = name ? trace_name(name, -1) : NULL;
        own.worker = starpu_log_worker(log, site, number);
        own.end = NEVER;
    } else if (!(job = find_job(log, starpu_log_find_worker(log, site.rank, number), own.start))) {
        return;
    }
    job->recursive = record_integer(record, RECURSIVE, 10, 0) == 1;
    if (job->recursive && !reading->adds_jobs)
        mark_other_half(log, job);
    job->number = own_number;
    job->submitted = record_milliseconds(record, SUBMITTED, NEVER);
    job->ready = record_milliseconds(record, READY, NEVER);
    job->end = record_milliseconds(record, END, job->end);
    job->flops = flops_of(record);
    job->iteration.number = next_loop_number(record);
    job->iteration.inner = job->iteration.number == NONE ? NONE : next_loop_number(record);
    take_uses(log, record, job, site.rank);
    if (reading->adds_jobs && own.listed)
        starpu_log_add_job(log, own);
}

gboolean task_records_read(Source *source, StarpuLog *log, GError **error)
{
    TaskReading reading = {log, log->jobs->len == 0 && !log->cut};
    g_array_sort(log->jobs, by_worker_and_start);
    if (!records_read(source, task_keys, log->trace, take_task, &reading, error))
        return FALSE;
    uint64_t lacking = 0;
    for (guint i = 0; i < log->jobs->len; i++)
        lacking += !STARPU_LOG_JOB(log, i)->listed;
    if (lacking == 0)
        return TRUE;
    trace_warn_of_file(
        log->trace, source->label,
        "lacks %s of the run's %s tasks, so optimal loads are unknown; give the whole "
        "tasks.rec that was written with paje.trace",
        format_count(lacking).text, format_count(log->jobs->len).text);
    for (guint i = 0; i < log->jobs->len; i++)
        STARPU_LOG_JOB(log, i)->n_uses = 0;
    g_array_set_size(log->dependencies, 0);
    return TRUE;
}
