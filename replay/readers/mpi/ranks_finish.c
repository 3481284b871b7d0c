/* From the ranks' own events to one trace, with a word on whatever is missing or was corrected. */
#include "replay/readers/mpi/clocks.h"
#include "replay/readers/mpi/ranks_private.h"

#define RANKS_LISTED 8
#define GIVE_ALL "let the run end normally, and give the whole files of all ranks"

/* Returns how many ranks are. */
static unsigned warn_missing(Ranks *ranks)
{
    g_autoptr(GString) list = g_string_new(NULL);
    unsigned count = 0;
    for (uint32_t rank = 0; rank < ranks->trace->nodes->len; rank++) {
        Node *node = TRACE_NODE(ranks->trace, rank);
        node->missing |= ranks->each[rank].n_threads == 0;
        if (node->missing && ++count <= RANKS_LISTED)
            g_string_append_printf(list, "%s%u", count > 1 ? ", " : "", rank);
    }
    if (count > RANKS_LISTED)
        g_string_append_printf(list, " and %u more", count - RANKS_LISTED);
    if (count > 0)
        trace_warn(ranks->trace,
                   "the trace is incomplete: events of rank%s %s are missing or cut, and the other "
                   "ranks' records stand in for them; " GIVE_ALL,
                   plural(count), list->str);
    return count;
}

/* Those whose other end should be in the trace, and is not. */
static uint64_t count_lone(const GArray *ends, const Trace *trace)
{
    uint64_t count = 0;
    for (guint i = 0; i < ends->len; i++) {
        const Message *end = &g_array_index(ends, Message, i);
        count += end->peer == NONE && !TRACE_NODE(trace, end->from)->missing &&
                 !TRACE_NODE(trace, end->to)->missing;
    }
    return count;
}

void ranks_note_unreceived(Trace *trace, uint64_t sends)
{
    if (sends > 0)
        trace_note(
            trace,
            "no receive was recorded for %s message%s, so time in flight and any wait are left out",
            format_count(sends).text, plural(sends));
}

static void report_unpaired(const Ranks *ranks)
{
    Trace *trace = ranks->trace;
    uint64_t sends = count_lone(ranks->messages->sends, trace);
    uint64_t receives = count_lone(ranks->messages->receives, trace);
    ranks_note_unreceived(trace, sends);
    if (receives > 0)
        trace_warn(trace,
                   "no send was recorded for %s receive%s, which the figures leave out; keep the "
                   "recording on in every rank while messages pass",
                   format_count(receives).text, plural(receives));
    if (ranks->sendrecvs > 0 && !ranks->sendrecv_recorded)
        trace_warn(trace,
                   "the tracer recorded no message for MPI_Sendrecv (%s call%s), so the figures "
                   "leave those out; record with Score-P or TAU",
                   format_count(ranks->sendrecvs).text, plural(ranks->sendrecvs));
    if (ranks->strays > 0)
        trace_warn(trace,
                   "the peer of %s send%s or receive%s is no rank of this run, so the figures "
                   "leave that out; if the program spawns no process, copy the trace again",
                   format_count(ranks->strays).text, plural(ranks->strays), plural(ranks->strays));
}

static void note_offsets(Trace *trace, const Time *offsets)
{
    uint32_t moved = 0, most = 0;
    for (uint32_t rank = 0; rank < trace->nodes->len; rank++) {
        moved += offsets[rank] > 0;
        most = offsets[rank] > offsets[most] ? rank : most;
    }
    if (moved > 0)
        trace_note(trace,
                   "clocks were corrected so that no message arrives before it leaves: %u rank%s "
                   "moved forward, by up to %s (rank %u)",
                   moved, plural(moved), format_span(offsets[most]).text, most);
}

static void note_early_arrivals(Trace *trace, const Messages *messages)
{
    uint64_t count = 0;
    Time most = 0;
    for (guint i = 0; i < messages->sends->len; i++) {
        const Message *send = &g_array_index(messages->sends, Message, i);
        if (send->peer == NONE)
            continue;
        Time early = send->time - g_array_index(messages->receives, Message, send->peer).time;
        count += early > 0;
        most = MAX(most, early);
    }
    if (count > 0)
        trace_note(trace,
                   "clocks drift or sends are missing: %s message%s would arrive up to %s before "
                   "leaving, and so take%s no time here",
                   format_count(count).text, plural(count), format_span(most).text,
                   count == 1 ? "s" : "");
}

static void shift_ends(GArray *ends, const Ranks *ranks, const Time *shifts)
{
    for (guint i = 0; i < ends->len; i++) {
        Message *end = &g_array_index(ends, Message, i);
        end->time += shifts[THREAD(ranks, end->worker)->rank];
        end->since += shifts[THREAD(ranks, end->worker)->rank];
    }
}

/* Ranks that receive nothing are held to the others only by a meeting. Its k-th is the same one for
 * each rank if all recorded equally many. */
static void offsets_from_meeting(const Ranks *ranks, Time *offsets)
{
    const RankState *each = ranks->each;
    Time all_in = -NEVER;
    for (uint32_t rank = 0; rank < ranks->trace->nodes->len; rank++) {
        if (each[rank].n_meetings == 0 || each[rank].n_meetings != each[0].n_meetings)
            return;
        all_in = MAX(all_in, each[rank].entered);
    }
    for (uint32_t rank = 0; rank < ranks->trace->nodes->len; rank++)
        offsets[rank] = MAX(all_in - each[rank].left, 0);
}

/* A tracer that overwrites its files leaves those of an earlier, larger run. */
static void warn_strangers(const Ranks *ranks, const Time *shifts)
{
    const RankThread *model = NULL;
    for (guint i = 0; i < ranks->threads->len; i++) {
        const RankThread *thread = THREAD(ranks, i);
        if (!thread->is_main || thread->first == NEVER ||
            TRACE_NODE(ranks->trace, thread->rank)->missing)
            continue;
        model = model ? model : thread;
        Time ahead = shifts[thread->rank] - shifts[model->rank];
        Time gap = MAX(thread->first + ahead - model->last, model->first - thread->last - ahead);
        if (gap > SECOND) {
            trace_warn(ranks->trace,
                       "ranks %u and %u ran %s apart, so their files may be from different runs; "
                       "record each run into an empty folder",
                       model->rank, thread->rank, format_span(gap).text);
            return;
        }
    }
}

/* Puts every time on one clock, which starts at the first event. */
static void correct_clocks(Ranks *ranks)
{
    Trace *trace = ranks->trace;
    g_autofree Time *shifts = g_new0(Time, trace->nodes->len);
    offsets_from_meeting(ranks, shifts);
    clocks_raise_offsets(ranks->messages, shifts, trace->nodes->len);
    note_offsets(trace, shifts);
    warn_strangers(ranks, shifts);
    Time first = NEVER, last = -NEVER;
    for (guint i = 0; i < ranks->threads->len; i++) {
        const RankThread *thread = THREAD(ranks, i);
        if (thread->first != NEVER) {
            first = MIN(first, thread->first + shifts[thread->rank]);
            last = MAX(last, thread->last + shifts[thread->rank]);
        }
    }
    trace->end = last - first;
    for (uint32_t rank = 0; rank < trace->nodes->len; rank++)
        shifts[rank] -= first;
    shift_ends(ranks->messages->sends, ranks, shifts);
    shift_ends(ranks->messages->receives, ranks, shifts);
    for (guint i = 0; i < trace->waits->len; i++) {
        Wait *wait = TRACE_WAIT(trace, i);
        wait->start += shifts[THREAD(ranks, wait->worker)->rank];
        wait->end += shifts[THREAD(ranks, wait->worker)->rank];
    }
    note_early_arrivals(trace, ranks->messages);
}

static void check_communication(const Ranks *ranks, gboolean incomplete, const char *cure)
{
    Trace *trace = ranks->trace;
    uint64_t ends = ranks->messages->sends->len + ranks->messages->receives->len;
    if (trace->nodes->len == 1 && ends + ranks->strays > 0)
        trace_fail(trace,
                   "holds one process, and none of its %s sends and receives names another rank, "
                   "as when its peers are spawned; trace all processes in one MPI_COMM_WORLD",
                   format_count(ends + ranks->strays).text);
    else if (ends > 0)
        return;
    else if (ranks->strays > 0)
        trace_fail(trace, "none of its messages names a rank of the run; copy it again");
    else if (trace->nodes->len > 1 && trace->waits->len > 0)
        trace_warn(trace, ONLY_COLLECTIVES);
    else if (incomplete)
        trace_fail(trace, "its ranks' events are missing, or cut before any message; " GIVE_ALL);
    else if (ranks->sendrecvs > 0)
        trace_fail(trace, "its only messages are those of MPI_Sendrecv, which the tracer did not "
                          "record; record with Score-P or TAU");
    else
        trace_fail(trace, "holds no MPI messages between ranks, so nothing moves in it; %s", cure);
}

void ranks_finish(Ranks *ranks, const char *cure)
{
    Trace *trace = ranks->trace;
    messages_drop_rankless(ranks->messages->sends); /* those that were cancelled */
    check_communication(ranks, warn_missing(ranks) > 0, cure);
    if (trace->error)
        return;
    messages_pair(ranks->messages);
    report_unpaired(ranks);
    correct_clocks(ranks);
    if (trace->waits->len > 0)
        trace_note(trace, "collectives count as time spent in them, and are in no link or total "
                          "of bytes");
    messages_add_to_trace(ranks->messages, trace);
    trace->knows |= KNOWS_TRANSFERS;
    if (ranks->messages->sends->len > 0 && ranks->messages->receives->len == 0)
        trace->knows &= ~KNOWS_WAITS;
    if (!(trace->knows & KNOWS_WAITS))
        trace_warn(trace,
                   "the calls that receive messages were not recorded, so waits are unknown; "
                   "record all MPI calls, with Score-P or TAU");
    trace_note(trace, "this trace records messages, not tiles or tasks, so residency, evictions "
                      "and reloads are unknown");
}
