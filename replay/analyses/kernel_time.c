#include "replay/analyses/kernel_time.h"

/* Tasks with the same kernel and as many bytes of operands should take the same time. */
typedef struct {
    const char *name;
    uint64_t bytes;
    Time length;
    uint32_t task;
    gboolean disturbed; /* its worker made room during it */
} Sample;

static int by_kernel(const Sample *a, const Sample *b)
{
    return a->name != b->name ? COMPARE((uintptr_t)a->name, (uintptr_t)b->name)
                              : COMPARE(a->bytes, b->bytes);
}

static int by_kernel_then_length(gconstpointer left, gconstpointer right)
{
    const Sample *a = left, *b = right;
    int order = by_kernel(a, b);
    return order                          ? order
           : a->disturbed != b->disturbed ? COMPARE(a->disturbed, b->disturbed)
                                          : COMPARE(a->length, b->length);
}

/* The tasks on GPUs. Also sets `disturbed`, by task. */
static GArray *take_samples(const Run *run, const uint32_t *by_worker, uint8_t *disturbed)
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
        Sample sample = {task->name, 0, task->end - task->start, by_worker[i],
                         room < last && room->worker == task->worker && room->start < task->end};
        for (uint32_t j = 0; j < task->n_operands; j++)
            sample.bytes += run->tiles[run->operands[task->first_operand + j].tile].bytes;
        disturbed[sample.task] = sample.disturbed;
        g_array_append_val(samples, sample);
    }
    return samples;
}

/* By task: the median length of the undisturbed tasks like it, or 0 if there are none. */
static Time *find_usual_lengths(const Run *run, GArray *list)
{
    Time *usual = g_new0(Time, run->n_tasks + 1);
    g_array_sort(list, by_kernel_then_length);
    const Sample *samples = (const Sample *)list->data;
    for (guint first = 0, end = 0; first < list->len; first = end) {
        guint undisturbed = 0;
        for (; end < list->len && by_kernel(&samples[first], &samples[end]) == 0; end++)
            undisturbed += !samples[end].disturbed;
        for (guint i = first; i < end && undisturbed > 0; i++)
            usual[samples[i].task] = samples[first + undisturbed / 2].length;
    }
    return usual;
}

Time *kernel_time_estimate(const Run *run, const uint32_t *by_worker)
{
    Time *until = g_new0(Time, run->n_tasks + 1);
    if (run->n_making_room == 0)
        return until;
    g_autofree uint8_t *disturbed = g_new0(uint8_t, run->n_tasks + 1);
    g_autoptr(GArray) samples = take_samples(run, by_worker, disturbed);
    g_autofree Time *usual = find_usual_lengths(run, samples);
    for (uint32_t i = 0; i < run->n_tasks; i++) {
        uint32_t index = by_worker[i];
        if (!disturbed[index] || usual[index] == 0)
            continue;
        uint32_t after = by_worker[MIN(i + 1, run->n_tasks - 1)];
        const Task *task = &run->tasks[index], *next = &run->tasks[after];
        Time missing = next != task && next->worker == task->worker
                           ? usual[after] - (next->end - next->start)
                           : 0;
        until[index] = MIN(task->start + usual[index] + MAX(missing, 0), task->end);
    }
    return until;
}
