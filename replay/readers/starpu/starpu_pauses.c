/* Programs pause and resume the recording. */
#include "replay/readers/starpu/starpu_private.h"

#include "base/sort.h"

/* StarPU switches the recording on before it writes the marker, and other threads may be faster. */
#define BEFORE_MARKER MILLISECOND

/* Of the events that are recorded here, StarPU writes only births while it is paused. */
static gboolean shows_recording(const DataEvent *event)
{
    return event->kind > DATA_BIRTH && event->kind != DATA_MIGRATION &&
           !(event->flags & FLAG_UNRECORDED);
}

static void resume(Starpu *starpu, Time time)
{
    guint place = starpu->events->len;
    for (guint i = place; i-- > 0 && DATA_EVENT(starpu, i)->kind > DATA_RESUME &&
                          DATA_EVENT(starpu, i)->time > time - BEFORE_MARKER;)
        place = shows_recording(DATA_EVENT(starpu, i)) ? i : place;

    /* With no marker before it, the recording was off until now, unless the events say otherwise.
     */
    if (starpu->phase == 0) {
        starpu->paused = TRUE;
        for (guint i = 0; i < place; i++)
            starpu->paused &= !shows_recording(DATA_EVENT(starpu, i));
        starpu->starts_paused = starpu->paused;
    }
    DataEvent event = {.time = time, .index = NONE, .kind = DATA_RESUME};
    if (place < starpu->events->len)
        event.time = MIN(time, DATA_EVENT(starpu, place)->time);
    if (starpu->paused)
        g_array_insert_val(starpu->events, place, event);
    starpu->paused = FALSE;
}

void starpu_marker(Starpu *starpu, Time time, const char *text)
{
    if (g_str_equal(text, "start_profiling")) {
        resume(starpu, time);
        starpu->phase++;
    } else if (g_str_equal(text, "stop_profiling") && !starpu->paused) {
        starpu_record(starpu, time, DATA_PAUSE, NONE, 0);
        starpu->paused = TRUE;
        starpu->phase++;
    }
}

gboolean starpu_stopped(const Starpu *starpu)
{
    return starpu->paused;
}

static int by_time(gconstpointer a, gconstpointer b)
{
    return COMPARE(*(const Time *)a, *(const Time *)b);
}

/* A task or a wait that was under way when the recording paused is not known to go on. */
static void end_at_pause(GArray *pauses, Time start, Time *end)
{
    guint next = sorted_count_below(pauses, &start, by_time);
    if (next < pauses->len)
        *end = MIN(*end, g_array_index(pauses, Time, next));
}

void starpu_apply_pauses(Starpu *starpu, StarpuRemarks *remarks)
{
    Trace *trace = starpu->trace;
    g_autoptr(GArray) pauses = g_array_new(FALSE, FALSE, sizeof(Time));
    gboolean recorded = FALSE, resumed = FALSE;
    Time paused_for = 0;
    for (guint i = 0; i < starpu->events->len; i++) {
        const DataEvent *event = DATA_EVENT(starpu, i);
        if (event->kind == DATA_PAUSE)
            g_array_append_val(pauses, event->time);
        if (event->kind == DATA_RESUME && recorded && pauses->len > 0)
            paused_for += event->time - g_array_index(pauses, Time, pauses->len - 1);
        else if (event->kind == DATA_RESUME)
            remarks->started_late |= i > 0 && starpu->handles->len > 0;
        resumed |= event->kind == DATA_RESUME;
        recorded |= shows_recording(event);
    }
    for (guint i = starpu->first_task; i < trace->tasks->len; i++)
        end_at_pause(pauses, TRACE_TASK(trace, i)->start, &TRACE_TASK(trace, i)->end);
    for (guint i = starpu->first_wait; i < trace->waits->len; i++)
        end_at_pause(pauses, TRACE_WAIT(trace, i)->start, &TRACE_WAIT(trace, i)->end);
    remarks->paused_for = MAX(remarks->paused_for, paused_for);
    remarks->stopped |= starpu->paused && g_hash_table_size(starpu->live) > 0;
    remarks->recorded |=
        recorded || resumed || !starpu->paused || trace->tasks->len > starpu->first_task;
}
