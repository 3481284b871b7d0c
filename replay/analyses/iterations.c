#include "replay/analyses/iterations.h"

#include "base/sort.h"

/* Reads the number that `*text` starts with, and steps past it. */
static gboolean take_number(const char **text, uint32_t *number)
{
    if (!g_ascii_isdigit(**text))
        return FALSE;
    uint64_t value = g_ascii_strtoull(*text, (char **)text, 10);
    *number = (uint32_t)value;
    return value <= INT32_MAX;
}

gboolean iteration_parse(const char *text, Iteration *iteration)
{
    *iteration = (Iteration){NONE, NONE, NONE};
    if (!take_number(&text, &iteration->number))
        return FALSE;
    if (*text == '.') {
        text++;
        if (!take_number(&text, &iteration->inner))
            return FALSE;
    }
    if (*text == '#') {
        text++;
        if (!take_number(&text, &iteration->repetition) || iteration->repetition == 0)
            return FALSE;
        iteration->repetition--;
    }
    return *text == '\0';
}

ShortText iteration_name(Iteration iteration)
{
    ShortText name = short_text("%u", iteration.number);
    if (iteration.inner != NONE)
        name = short_text("%s.%u", name.text, iteration.inner);
    if (iteration.repetition != NONE)
        name = short_text("%s#%u", name.text, iteration.repetition + 1);
    return name;
}

static int by_iteration(gconstpointer left, gconstpointer right)
{
    const Iteration *a = &((const IterationSpan *)left)->iteration;
    const Iteration *b = &((const IterationSpan *)right)->iteration;
    if (a->repetition != b->repetition)
        return COMPARE(a->repetition, b->repetition);
    return a->number != b->number ? COMPARE(a->number, b->number) : COMPARE(a->inner, b->inner);
}

GArray *iterations_list(const Run *run)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(IterationSpan));
    for (const Task *task = run->tasks; task < run->tasks + run->n_tasks; task++) {
        IterationSpan span = {task->iteration, {task->start, task->end}};
        if (span.iteration.inner != NONE)
            g_array_append_val(list, span);
        span.iteration.inner = NONE;
        if (span.iteration.number != NONE)
            g_array_append_val(list, span);
    }
    sort_unless_sorted(list, by_iteration);

    /* The sort is stable, so the first of each iteration has its earliest start. */
    IterationSpan *spans = (IterationSpan *)list->data;
    guint kept = 0;
    for (guint i = 0; i < list->len; i++) {
        if (kept == 0 || by_iteration(&spans[kept - 1], &spans[i]) != 0)
            spans[kept++] = spans[i];
        spans[kept - 1].interval.end = MAX(spans[kept - 1].interval.end, spans[i].interval.end);
    }
    return g_array_set_size(list, kept);
}

static gboolean refuse(const GArray *list, Iteration wanted, GError **error)
{
    if (list->len == 0)
        return fail(error,
                    "iteration:%s: the trace numbers no iteration; call starpu_iteration_push() "
                    "in the program's loop, or give a time or task:N",
                    iteration_name(wanted).text);
    Iteration low = {NONE, NONE, 0}, high = {0};
    for (guint i = 0; i < list->len; i++) {
        Iteration own = g_array_index(list, IterationSpan, i).iteration;
        low = (Iteration){MIN(low.number, own.number), MIN(low.inner, own.inner), 0};
        high = (Iteration){MAX(high.number, own.number),
                           own.inner == NONE ? high.inner : MAX(high.inner, own.inner),
                           own.repetition};
    }
    ShortText inner = {""}, repeated = {""};
    if (low.inner != NONE)
        inner = short_text(", their sub-iterations from %u to %u", low.inner, high.inner);
    if (high.repetition > 0)
        repeated = short_text(", and its loop runs %u times", high.repetition + 1);
    else if (wanted.repetition != NONE)
        repeated = short_text(", and its loop runs once");
    return misuse(error, "iteration:%s has no task; the run's iterations go from %u to %u%s%s",
                  iteration_name(wanted).text, low.number, high.number, inner.text, repeated.text);
}

gboolean iterations_find(const Run *run, Iteration wanted, Interval *interval, GError **error)
{
    g_autoptr(GArray) list = iterations_list(run);
    for (guint i = 0; i < list->len; i++) {
        const IterationSpan *span = &g_array_index(list, IterationSpan, i);
        if (span->iteration.number == wanted.number && span->iteration.inner == wanted.inner &&
            (wanted.repetition == NONE || span->iteration.repetition == wanted.repetition)) {
            *interval = span->interval;
            return TRUE;
        }
    }
    return refuse(list, wanted, error);
}
