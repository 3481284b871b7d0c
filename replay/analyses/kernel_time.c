#include "replay/analyses/kernel_time.h"

/* How far a task's recorded length can be trusted, from the best. */
typedef enum {
    TIMING_EXACT,
    TIMING_LATE_START, /* the task before it has a late end, so it may seem too short */
    TIMING_LATE_END,   /* its worker made room during it, so it may seem too long */
} Timing;

/* Tasks with the same kernel, flops and bytes of operands should take the same time. */
typedef struct {
    const char *name;
    uint64_t bytes, flops;
    Time length;
    uint32_t task;
    Timing timing;
} Sample;

static int by_kernel(const Sample *a, const Sample *b)
{
    if (a->name != b->name)
        return COMPARE((uintptr_t)a->name, (uintptr_t)b->name);
    return a->bytes != b->bytes ? COMPARE(a->bytes, b->bytes) : COMPARE(a->flops, b->flops);
}

static int by_kernel_timing_and_length(gconstpointer left, gconstpointer right)
{
    const Sample *a = left, *b = right;
    if (by_kernel(a, b) != 0)
        return by_kernel(a, b);
    return a->timing != b->timing ? COMPARE(a->timing, b->timing) : COMPARE(a->length, b->length);
}

/* The tasks on GPUs. Also sets `timings`, by task. */
static GArray *take_samples(const Run *run, const uint32_t *by_worker, uint8_t *timings)
{
    GArray *samples = g_array_new(FALSE, FALSE, sizeof(Sample));
    const Wait *room = run->making_room, *last = room + run->n_making_room;
    for (uint32_t i = 0; i < run->n_tasks; i++) {
        const Task *task = &run->tasks[by_worker[i]];
        if (run->nodes[task_node(run, task)].kind != NODE_GPU)
            continue;
        while (room < last && (room->worker < task->worker ||
                               (room->worker == task->worker && room->end <= task->start)))
            room++;
        Sample sample = {task->name,   0,           task->flops, task->end - task->start,
                         by_worker[i], TIMING_EXACT};
        if (room < last && room->worker == task->worker && room->start < task->end)
            sample.timing = TIMING_LATE_END;
        else if (i > 0 && run->tasks[by_worker[i - 1]].worker == task->worker &&
                 timings[by_worker[i - 1]] == TIMING_LATE_END)
            sample.timing = TIMING_LATE_START;
        for (uint32_t j = 0; j < task->n_operands; j++)
            sample.bytes += run->tiles[run->operands[task->first_operand + j].tile].bytes;
        timings[sample.task] = sample.timing;
        g_array_append_val(samples, sample);
    }
    return samples;
}

/* By task: the median length of the best timed tasks like it, or 0 if all of those have late ends.
 */
static Time *find_usual_lengths(const Run *run, GArray *list)
{
    Time *usual = g_new0(Time, run->n_tasks + 1);
    g_array_sort(list, by_kernel_timing_and_length);
    const Sample *samples = (const Sample *)list->data;
    for (guint first = 0, end = 0; first < list->len; first = end) {
        guint best = 0;
        for (; end < list->len && by_kernel(&samples[first], &samples[end]) == 0; end++)
            best += samples[end].timing == samples[first].timing;
        for (guint i = first; i < end && samples[first].timing != TIMING_LATE_END; i++)
            usual[samples[i].task] = samples[first + best / 2].length;
    }
    return usual;
}

/* By task: whether it may have begun before its recorded start. The thread notices several ends in
 * a row after it has made room, until it has caught up with the GPU and a task takes its time
 * again. */
static uint8_t *find_late_starts(const Run *run, const uint32_t *by_worker, const uint8_t *timings,
                                 const Time *usual)
{
    uint8_t *late = g_new0(uint8_t, run->n_tasks + 1);
    for (uint32_t i = 1; i < run->n_tasks; i++) {
        uint32_t before = by_worker[i - 1];
        const Task *earlier = &run->tasks[before];
        gboolean still_behind = late[before] && 2 * (earlier->end - earlier->start) < usual[before];
        late[by_worker[i]] = earlier->worker == run->tasks[by_worker[i]].worker &&
                             (timings[before] == TIMING_LATE_END || still_behind);
    }
    return late;
}

Time *kernel_time_estimate(const Run *run, const uint32_t *by_worker)
{
    Time *until = g_new0(Time, run->n_tasks + 1);
    if (run->n_making_room == 0)
        return until;
    g_autofree uint8_t *timings = g_new0(uint8_t, run->n_tasks + 1);
    g_autoptr(GArray) samples = take_samples(run, by_worker, timings);
    g_autofree Time *usual = find_usual_lengths(run, samples);
    g_autofree uint8_t *late_starts = find_late_starts(run, by_worker, timings, usual);

    /* From the last task back: what a task lacks of its usual length ran during the one before. */
    Time ran_earlier = 0;
    for (uint32_t i = run->n_tasks; i-- > 0;) {
        uint32_t index = by_worker[i];
        const Task *task = &run->tasks[index];
        Time length = task->end - task->start, computing = usual[index] + ran_earlier;
        if (timings[index] == TIMING_LATE_END && computing > 0)
            until[index] = task->start + MIN(computing, length);
        ran_earlier = late_starts[index] ? MAX(computing - length, 0) : 0;
    }
    return until;
}

static uint32_t *list_by_worker(const Run *run)
{
    g_autofree uint32_t *next = g_new0(uint32_t, run->n_workers + 1);
    for (uint32_t i = 0; i < run->n_tasks; i++)
        next[run->tasks[i].worker + 1]++;
    for (uint32_t i = 1; i < run->n_workers; i++)
        next[i] += next[i - 1];
    uint32_t *by_worker = g_new0(uint32_t, run->n_tasks + 1);
    for (uint32_t i = 0; i < run->n_tasks; i++)
        by_worker[next[run->tasks[i].worker]++] = i;
    return by_worker;
}

Time *kernel_time_lengths(const Run *run)
{
    g_autofree uint32_t *by_worker = list_by_worker(run);
    g_autofree uint8_t *timings = g_new0(uint8_t, run->n_tasks + 1);
    g_autoptr(GArray) samples = take_samples(run, by_worker, timings);
    Time *lengths = find_usual_lengths(run, samples);
    g_autofree uint8_t *late_starts = find_late_starts(run, by_worker, timings, lengths);
    for (uint32_t i = 0; i < run->n_tasks; i++)
        if (lengths[i] == 0 || (timings[i] == TIMING_EXACT && !late_starts[i]))
            lengths[i] = run->tasks[i].end - run->tasks[i].start;
    return lengths;
}
