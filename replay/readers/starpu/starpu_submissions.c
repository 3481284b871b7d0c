/* What follows from the order in which a StarPU process submitted its tasks. */
#include "replay/readers/starpu/starpu_private.h"

#include "base/sort.h"

typedef struct {
    Time time;
    uint32_t task; /* in the trace */
} Submission;

static int by_time(gconstpointer left, gconstpointer right)
{
    return COMPARE(((const Submission *)left)->time, ((const Submission *)right)->time);
}

/* The loop has started again when it comes back to a number that it had left. Counting down, as
 * some routines do, is no such start. */
static void count_repetitions(Starpu *starpu, const GArray *submissions)
{
    g_autoptr(GHashTable) last_seen_in = map_new(); /* by number: a repetition */
    uint32_t repetition = 0, previous = NONE;
    for (guint i = 0; i < submissions->len; i++) {
        uint32_t task = g_array_index(submissions, Submission, i).task;
        Iteration *iteration = &TRACE_TASK(starpu->trace, task)->iteration;
        if (iteration->number == NONE)
            continue;
        if (iteration->number != previous) {
            repetition += map_get(last_seen_in, iteration->number) == repetition;
            map_set(last_seen_in, iteration->number, repetition);
        }
        previous = iteration->number;
        iteration->repetition = repetition;
    }
}

static void find_batches(Starpu *starpu, const GArray *submissions)
{
    guint before = 0;
    for (guint i = 0; i < starpu->events->len; i++) {
        const DataEvent *event = DATA_EVENT(starpu, i);
        if (event->kind != DATA_BIRTH)
            continue;
        while (before < submissions->len &&
               g_array_index(submissions, Submission, before).time < event->time)
            before++;
        STARPU_DESCRIPTION(starpu, event->index)->batch = before;
    }
}

void starpu_follow_submissions(Starpu *starpu)
{
    g_autoptr(GArray) submissions =
        g_array_sized_new(FALSE, FALSE, sizeof(Submission), starpu->task_jobs->len);
    for (guint task = starpu->first_task; task < starpu->trace->tasks->len; task++) {
        Submission submission = {starpu_submission_time(starpu, task), task};
        g_array_append_val(submissions, submission);
    }
    sort_unless_sorted(submissions, by_time);
    count_repetitions(starpu, submissions);
    find_batches(starpu, submissions);
}
