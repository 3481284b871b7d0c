#include "replay/readers/paje/paje_keys.h"

#include "replay/readers/mpi/messages.h"
#include "replay/readers/paje/paje_content.h"

#include <string.h>

#define ANY_RANK (NONE - 1)

typedef struct {
    int64_t own, peer; /* as the key has them */
    int64_t tag;       /* below 0 for any */
    uint32_t link, container;
    uint8_t is_send, in_sendrecv;
} KeyedEnd;

struct PajeKeys {
    GArray *ends;            /* KeyedEnd */
    GHashTable *in_sendrecv; /* a map from a container's index to TRUE or FALSE */
};

PajeKeys *paje_keys_new(void)
{
    PajeKeys keys = {g_array_new(FALSE, FALSE, sizeof(KeyedEnd)), map_new()};
    return g_memdup2(&keys, sizeof keys);
}

void paje_keys_free(PajeKeys *keys)
{
    g_array_unref(keys->ends);
    g_hash_table_unref(keys->in_sendrecv);
    g_free(keys);
}

void paje_keys_set_state(PajeKeys *keys, const PajeEntity *container, const char *state)
{
    map_set(keys->in_sendrecv, container->index, state && strcasestr(state, "sendrecv"));
}

/* A key is SENDER_RECEIVER_COUNT, or SENDER_RECEIVER_TAG_COUNT. */
void paje_keys_add(PajeKeys *keys, const PajeEvent *event, uint32_t link)
{
    int64_t numbers[4];
    unsigned count = 0;
    char *end = NULL;
    for (const char *at = event->fields[FIELD_KEY]; count < G_N_ELEMENTS(numbers); at = end + 1) {
        int64_t number = g_ascii_strtoll(at, &end, 10);
        numbers[count++] = CLAMP(number, INT32_MIN, INT32_MAX);
        if (end == at)
            return;
        if (*end != '_')
            break;
    }
    if (*end || count < 3)
        return;
    gboolean is_send = event->kind == PAJE_START_LINK;
    KeyedEnd keyed = {.own = numbers[!is_send],
                      .peer = numbers[is_send],
                      .tag = count == 4 ? numbers[2] : 0,
                      .link = link,
                      .container = event->peer->index,
                      .is_send = is_send,
                      .in_sendrecv = map_get(keys->in_sendrecv, event->peer->index) == TRUE};
    g_array_append_val(keys->ends, keyed);
}

/* How the numbers in keys become ranks. */
typedef struct {
    const uint32_t *ranks;
    GHashTable *containers;  /* a map from a rank to its container */
    int64_t offset;          /* of a process's id over its rank */
    int64_t sendrecv_offset; /* the same for a peer within MPI_Sendrecv */
} Numbering;

#define KEYED_END(keys, i) (&g_array_index((keys)->ends, KeyedEnd, i))

/* NONE if the end names no rank of the run. */
static uint32_t peer_rank(const Numbering *numbering, const KeyedEnd *end)
{
    if (end->peer < 0 && !end->is_send)
        return ANY_RANK;
    int64_t rank = end->peer - (end->in_sendrecv ? numbering->sendrecv_offset : numbering->offset);
    return rank >= 0 && map_get(numbering->containers, rank) != NONE ? (uint32_t)rank : NONE;
}

/* Each Message has the index of its KeyedEnd for a `handle`. Ends that have a partner are left out.
 * With `any_tag`, all have one tag, and of the receives only those of any tag or source take part;
 * with `any_source` too, likewise for the sender. */
static Messages *gather(const PajeKeys *keys, const Numbering *numbering, const uint32_t *partners,
                        gboolean any_tag, gboolean any_source)
{
    Messages *messages = messages_new();
    for (guint i = 0; i < keys->ends->len; i++) {
        const KeyedEnd *end = KEYED_END(keys, i);
        uint32_t own = numbering->ranks[end->container], peer = peer_rank(numbering, end);
        gboolean takes_part = end->is_send || (any_source ? peer == ANY_RANK
                                               : any_tag  ? end->tag < 0
                                                          : TRUE);
        if (partners[i] != NONE || peer == NONE || !takes_part)
            continue;
        Message message = {.time = i, .tag = any_tag ? 0 : end->tag, .handle = i};
        message.from = any_source ? ANY_RANK : end->is_send ? own : peer;
        message.to = end->is_send ? peer : own;
        g_array_append_val(end->is_send ? messages->sends : messages->receives, message);
    }
    return messages;
}

/* By end: the index of the other end of its message, or NONE. The caller frees the array. */
static uint32_t *find_partners(const PajeKeys *keys, const Numbering *numbering, guint *n_pairs)
{
    uint32_t *partners = g_new(uint32_t, keys->ends->len);
    memset(partners, 0xff, keys->ends->len * sizeof *partners);
    *n_pairs = 0;
    for (int wildcards = 0; wildcards <= 2; wildcards++) {
        g_autoptr(Messages) messages =
            gather(keys, numbering, partners, wildcards >= 1, wildcards == 2);
        messages_pair(messages);
        for (guint i = 0; i < messages->sends->len; i++) {
            const Message *send = &g_array_index(messages->sends, Message, i);
            if (send->peer == NONE)
                continue;
            uint32_t receive = g_array_index(messages->receives, Message, send->peer).handle;
            partners[send->handle] = receive;
            partners[receive] = send->handle;
            ++*n_pairs;
        }
    }
    return partners;
}

/* Sets the offset. FALSE if ends disagree on it, or none needs pairing anew. */
static gboolean find_offset(const PajeKeys *keys, const GArray *links, Numbering *numbering)
{
    gboolean is_needed = FALSE;
    for (guint i = 0; i < keys->ends->len; i++) {
        const KeyedEnd *end = KEYED_END(keys, i);
        const PajeLink *link = &g_array_index(links, PajeLink, end->link);
        uint32_t rank = numbering->ranks[end->container];
        if (rank == NONE || (i > 0 && end->own - rank != numbering->offset))
            return FALSE;
        numbering->offset = end->own - rank;
        is_needed |= end->in_sendrecv || link->from == NONE || link->to == NONE;
    }
    return is_needed;
}

/* The old links stay, as no messages. A receive with no send becomes a link with no start. */
static void replace_links(const PajeKeys *keys, const Numbering *numbering,
                          const uint32_t *partners, GArray *links)
{
    for (guint i = 0; i < keys->ends->len; i++) {
        const KeyedEnd *end = KEYED_END(keys, i);
        PajeLink link = g_array_index(links, PajeLink, end->link);
        g_array_index(links, PajeLink, end->link).is_message = FALSE;
        link.is_message = TRUE;
        if (!end->is_send) {
            link.from = NONE;
        } else if (partners[i] != NONE) {
            const KeyedEnd *receive = KEYED_END(keys, partners[i]);
            link.to = receive->container;
            link.end = g_array_index(links, PajeLink, receive->link).end;
        } else {
            link.to = map_get(numbering->containers, peer_rank(numbering, end));
            link.end = NEVER;
        }
        if (end->is_send || partners[i] == NONE)
            g_array_append_val(links, link);
    }
}

/* Whether a peer within MPI_Sendrecv is a rank, counted from 0, or a process id depends on the
 * version of SimGrid. The reading that pairs more ends is taken. */
void paje_keys_pair(const PajeKeys *keys, const uint32_t *ranks, uint32_t n_containers,
                    GArray *links)
{
    g_autoptr(GHashTable) containers = map_new();
    uint32_t first_rank = NONE;
    for (uint32_t i = n_containers; i-- > 0;)
        if (ranks[i] != NONE) {
            map_set(containers, ranks[i], i);
            first_rank = MIN(first_rank, ranks[i]);
        }
    Numbering as_ranks = {ranks, containers, .sendrecv_offset = -(int64_t)first_rank};
    if (!find_offset(keys, links, &as_ranks))
        return;
    Numbering as_ids = as_ranks;
    as_ids.sendrecv_offset = as_ids.offset;
    guint n_as_ranks = 0, n_as_ids = 0;
    g_autofree uint32_t *by_ranks = find_partners(keys, &as_ranks, &n_as_ranks);
    g_autofree uint32_t *by_ids = find_partners(keys, &as_ids, &n_as_ids);
    if (n_as_ids > n_as_ranks)
        replace_links(keys, &as_ids, by_ids, links);
    else
        replace_links(keys, &as_ranks, by_ranks, links);
}
