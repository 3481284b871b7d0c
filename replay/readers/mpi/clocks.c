#include "replay/readers/mpi/clocks.h"

#include <math.h>
#include <string.h>

/* Bounds the search on a trace made to defeat it. Real ones need a few passes over their links. */
#define MOST_STEPS (INT64_C(1) << 29)

/* The offset of `to` must exceed that of `from` by `lead`, which may be negative. */
typedef struct {
    uint32_t from, to;
    Time lead;
} OffsetBound;

static void add_bound(GArray *bounds, OffsetBound bound)
{
    OffsetBound *last = bounds->len ? &g_array_index(bounds, OffsetBound, bounds->len - 1) : NULL;
    if (last && last->from == bound.from && last->to == bound.to)
        last->lead = MAX(last->lead, bound.lead);
    else
        g_array_append_val(bounds, bound);
}

/* One for each link. A channel that lacks sends pairs receives with later sends than their own,
 * and so tells nothing about clocks. */
static GArray *bounds_of(const Messages *messages)
{
    GArray *bounds = g_array_new(FALSE, FALSE, sizeof(OffsetBound));
    const Message *lone = NULL;
    for (guint i = messages->receives->len; i-- > 0;) {
        const Message *receive = &g_array_index(messages->receives, Message, i);
        if (receive->peer == NONE)
            lone = receive;
        if (receive->from == receive->to || (lone && messages_compare_channels(lone, receive) == 0))
            continue;
        const Message *send = &g_array_index(messages->sends, Message, receive->peer);
        add_bound(bounds, (OffsetBound){receive->from, receive->to, send->time - receive->time});
    }
    return bounds;
}

/* `causes` holds the bound that last raised each rank. If they form a loop, its ranks would raise
 * each other for ever: the result is the slack that stops them. Otherwise it is 0. */
static Time slack_of_loop(const OffsetBound *const *causes, uint32_t n_ranks)
{
    g_autofree uint32_t *walks = g_new0(uint32_t, n_ranks);
    for (uint32_t start = 0; start < n_ranks; start++) {
        uint32_t rank = start;
        for (; causes[rank] && !walks[rank]; rank = causes[rank]->from)
            walks[rank] = start + 1;
        if (walks[rank] != start + 1)
            continue;
        long double total = 0;
        uint32_t length = 0;
        for (uint32_t at = rank; length == 0 || at != rank; at = causes[at]->from, length++)
            total += causes[at]->lead;
        return (Time)ceill(total / length);
    }
    return 0;
}

static gboolean raise_once(const GArray *bounds, Time slack, Time *offsets,
                           const OffsetBound **causes)
{
    gboolean raised = FALSE;
    for (guint i = 0; i < bounds->len; i++) {
        const OffsetBound *bound = &g_array_index(bounds, OffsetBound, i);
        Time least = MIN(offsets[bound->from] + bound->lead - slack, 4 * LIMIT_TIME);
        if (offsets[bound->to] < least) {
            offsets[bound->to] = least;
            causes[bound->to] = bound;
            raised = TRUE;
        }
    }
    return raised;
}

void clocks_raise_offsets(const Messages *messages, Time *offsets, uint32_t n_ranks)
{
    g_autoptr(GArray) bounds = bounds_of(messages);
    g_autofree const OffsetBound **causes = g_new0(const OffsetBound *, n_ranks);
    g_autofree Time *given = g_memdup2(offsets, n_ranks * sizeof *offsets);
    Time slack = 0;
    for (int64_t steps = 0; steps < MOST_STEPS && raise_once(bounds, slack, offsets, causes);
         steps += bounds->len + n_ranks) {
        Time needed = slack_of_loop(causes, n_ranks);
        if (needed > slack) {
            slack = needed;
            memcpy(offsets, given, n_ranks * sizeof *offsets);
            memset(causes, 0, n_ranks * sizeof *causes);
        }
    }
}
