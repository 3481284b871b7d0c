#include "replay/readers/eventlog/log_payload.h"

/* The rows that share a value. */
typedef struct {
    GArray *tiles;       /* uint32_t, or NULL */
    uint32_t carry_line; /* the first */
    uint32_t load_line, n_loads;
    gboolean gains;
} CarryGroup;

struct LogPayload {
    GArray *groups;
    GHashTable *by_value, *by_load_line;
};

static void clear_group(void *group)
{
    g_clear_pointer(&((CarryGroup *)group)->tiles, g_array_unref);
}

LogPayload *log_payload_new(void)
{
    LogPayload *payload = g_new(LogPayload, 1);
    *payload =
        (LogPayload){g_array_new(FALSE, FALSE, sizeof(CarryGroup)),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), map_new()};
    g_array_set_clear_func(payload->groups, clear_group);
    return payload;
}

void log_payload_free(LogPayload *payload)
{
    g_array_unref(payload->groups);
    g_hash_table_unref(payload->by_value);
    g_hash_table_unref(payload->by_load_line);
    g_free(payload);
}

static uint32_t group_of(LogPayload *payload, const char *value)
{
    uint32_t index = GPOINTER_TO_UINT(g_hash_table_lookup(payload->by_value, value)) - 1;
    if (index == NONE) {
        index = g_array_append_vals(payload->groups, &(CarryGroup){0}, 1)->len - 1;
        g_hash_table_insert(payload->by_value, g_strdup(value), GUINT_TO_POINTER(index + 1));
    }
    return index;
}

void log_payload_add_load(LogPayload *payload, const char *value, uint32_t line, gboolean gains)
{
    uint32_t index = group_of(payload, value);
    map_set(payload->by_load_line, line, index);
    CarryGroup *group = &g_array_index(payload->groups, CarryGroup, index);
    group->load_line = line;
    group->n_loads++;
    group->gains = gains;
}

void log_payload_add_tile(LogPayload *payload, const char *value, uint32_t line, uint32_t tile)
{
    uint32_t index = group_of(payload, value);
    CarryGroup *group = &g_array_index(payload->groups, CarryGroup, index);
    if (!group->tiles) {
        group->tiles = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        group->carry_line = line;
    }
    g_array_append_val(group->tiles, tile);
}

void log_payload_check(const LogPayload *payload, Trace *trace)
{
    for (guint i = 0; i < payload->groups->len; i++) {
        const CarryGroup *group = &g_array_index(payload->groups, CarryGroup, i);
        if (group->tiles && group->n_loads != 1)
            trace_fail(
                trace,
                "line %u: %s this row's value; give it to the one load that carries the tile",
                group->carry_line, group->n_loads ? "several load rows have" : "no load row has");
        else if (group->tiles && group->gains)
            trace_fail(trace,
                       "line %u: this load has carry rows; set its gain to no, and give each tile "
                       "a gain row",
                       group->load_line);
    }
}

const GArray *log_payload_tiles(const LogPayload *payload, uint32_t line)
{
    uint32_t index = map_get(payload->by_load_line, line);
    return index == NONE ? NULL : g_array_index(payload->groups, CarryGroup, index).tiles;
}
