#include "replay/readers/paje/paje_content.h"

#include <math.h>
#include <string.h>

static void clear_lane(gpointer lane)
{
    state_track_free(((PajeLane *)lane)->track);
}

PajeContent *paje_content_new(PajeFile *file)
{
    PajeContent *content = g_new(PajeContent, 1);
    *content = (PajeContent){.file = file,
                             .lanes = g_array_new(FALSE, FALSE, sizeof(PajeLane)),
                             .links = g_array_new(FALSE, FALSE, sizeof(PajeLink)),
                             .lane_ids = map_new(),
                             .first_open = map_new(),
                             .last_open = map_new(),
                             .keys = file->dialect->keys_name_ranks ? paje_keys_new() : NULL};
    g_array_set_clear_func(content->lanes, clear_lane);
    return content;
}

void paje_content_free(PajeContent *content)
{
    paje_close(content->file);
    g_array_unref(content->lanes);
    g_array_unref(content->links);
    g_hash_table_unref(content->lane_ids);
    g_hash_table_unref(content->first_open);
    g_hash_table_unref(content->last_open);
    g_clear_pointer(&content->keys, paje_keys_free);
    g_free(content);
}

static uint64_t place_of(const PajeEvent *event)
{
    return map_key(event->container->index, event->type->index);
}

void paje_add_state(PajeContent *content, const PajeEvent *event)
{
    uint32_t lane = map_get(content->lane_ids, place_of(event));
    if (lane == NONE) {
        map_set(content->lane_ids, place_of(event), lane = content->lanes->len);
        g_array_append_vals(content->lanes,
                            &(PajeLane){event->container, event->type, state_track_new()}, 1);
    }
    StateChange change = {.time = event->time, .action = (StateAction)event->kind};
    const PajeEntity *value = event->kind == PAJE_SET_STATE || event->kind == PAJE_PUSH_STATE
                                  ? paje_value(content->file, event)
                                  : NULL;
    change.state = value ? value->index : 0;
    if (content->keys)
        paje_keys_set_state(content->keys, event->container, value ? value->name : NULL);
    const char *job = event->fields[FIELD_JOB], *after_rank = job ? strchr(job, '_') : NULL;
    if (job && parse_integer(after_rank ? after_rank + 1 : job, 10, &change.job))
        change.job++;
    state_track_add(PAJE_LANE(content, lane)->track, change);
}

/* FNV-1a. Only the links in flight can collide, and 64 bits are ample for those. */
static uint64_t key_of(const PajeEvent *event)
{
    uint64_t hash = (place_of(event) + 1) * UINT64_C(0x9e3779b97f4a7c15);
    for (const char *c = event->fields[FIELD_KEY]; *c; c++)
        hash = (hash ^ (uint8_t)*c) * UINT64_C(0x100000001b3);
    return hash;
}

static uint32_t open_link(PajeContent *content, uint64_t key)
{
    uint32_t index = content->links->len, last = map_get(content->last_open, key);
    if (index >= LIMIT_EVENTS / 8)
        lines_fail(content->file->lines, "more than %s links, which is the limit",
                   format_count(LIMIT_EVENTS / 8).text);
    PajeLink link = {.start = NEVER, .end = NEVER, .from = NONE, .to = NONE, .next = NONE};
    link.line = MIN(content->file->lines->number, UINT32_MAX);
    g_array_append_val(content->links, link);
    if (last == NONE)
        map_set(content->first_open, key, index);
    else
        PAJE_LINK(content, last)->next = index;
    map_set(content->last_open, key, index);
    return index;
}

/* A link's size is its Size, its Value, or a part of that, as in "src=0, dest=1, len=512". */
static gboolean size_of_link(const PajeEvent *event, uint64_t *bytes)
{
    const char *text =
        event->fields[FIELD_SIZE] ? event->fields[FIELD_SIZE] : paje_value_text(event);
    if (!text || *text == '-')
        return FALSE;
    if (parse_integer(text, 10, bytes))
        return TRUE;
    double real = 0; /* as in 1000.000000, or 1e+06 */
    const char *rest = NULL;
    if (event->fields[FIELD_SIZE] && parse_quantity(text, &real, &rest) && !*rest && real >= 0 &&
        real < 0x1p63) {
        *bytes = llround(real);
        return TRUE;
    }
    const char *length = strstr(text, " len=");
    char *end = NULL;
    if (length && g_ascii_isdigit(length[5]))
        *bytes = g_ascii_strtoull(length + 5, &end, 10);
    return end && (*end == ',' || *end == '\0');
}

uint32_t paje_add_link_end(PajeContent *content, const PajeEvent *event)
{
    gboolean starts = event->kind == PAJE_START_LINK;
    uint64_t key = key_of(event);
    uint32_t index = map_get(content->first_open, key);
    if (index == NONE || (PAJE_LINK(content, index)->start == NEVER) != starts) {
        index = open_link(content, key);
    } else if (PAJE_LINK(content, index)->next != NONE) {
        map_set(content->first_open, key, PAJE_LINK(content, index)->next);
    } else {
        map_take(content->first_open, key);
        map_take(content->last_open, key);
    }
    PajeLink *link = PAJE_LINK(content, index);
    *(starts ? &link->start : &link->end) = event->time;
    *(starts ? &link->from : &link->to) = event->peer->index;

    const char *message_type = content->file->dialect->message_type;
    link->is_message = !message_type || g_str_equal(event->type->alias, message_type) ||
                       g_str_equal(event->type->name, message_type);
    if (content->keys)
        paje_keys_add(content->keys, event, index);
    uint64_t bytes = 0;
    if ((starts || !link->sized) && size_of_link(event, &bytes)) {
        link->bytes = bytes;
        link->sized = TRUE;
    }
    return index;
}

gboolean paje_link_is_whole(const PajeContent *content, const PajeLink *link)
{
    if (link->from != NONE && link->to != NONE)
        return TRUE;
    trace_fault(content->file->trace, content->file->lines->label, link->line,
                "a link has only one of its ends, and was left out");
    return FALSE;
}

void paje_lane_stays(const PajeContent *content, const PajeLane *lane, TakeStay take, void *data)
{
    Time end = content->file->last;
    const PajeEntity *container = lane->container;
    for (int depth = 0; container && depth < PAJE_DEPTH; depth++, container = container->parent)
        end = MIN(end, container->destroyed);
    state_track_stays(lane->track, SET_ENDS_ALL, end, take, data);
}
