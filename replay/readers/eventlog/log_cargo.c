#include "replay/readers/eventlog/log_cargo.h"

/* The rows that share a value. */
typedef struct {
    GArray *tiles;       /* uint32_t, or NULL */
    uint32_t carry_line; /* the first */
    uint32_t load_line, n_loads;
    gboolean gains;
} Group;

struct LogCargo {
    GArray *groups;
    GHashTable *by_value, *by_load_line;
};

static void clear_group(void *group)
{
    g_clear_pointer(&((Group *)group)->tiles, g_array_unref);
}

LogCargo *log_cargo_new(void)
{
    LogCargo *cargo = g_new(LogCargo, 1);
    *cargo = (LogCargo){g_array_new(FALSE, FALSE, sizeof(Group)),
                        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), map_new()};
    g_array_set_clear_func(cargo->groups, clear_group);
    return cargo;
}

void log_cargo_free(LogCargo *cargo)
{
    g_array_unref(cargo->groups);
    g_hash_table_unref(cargo->by_value);
    g_hash_table_unref(cargo->by_load_line);
    g_free(cargo);
}

static uint32_t group_of(LogCargo *cargo, const char *value)
{
    uint32_t index = GPOINTER_TO_UINT(g_hash_table_lookup(cargo->by_value, value)) - 1;
    if (index == NONE) {
        index = g_array_append_vals(cargo->groups, &(Group){0}, 1)->len - 1;
        g_hash_table_insert(cargo->by_value, g_strdup(value), GUINT_TO_POINTER(index + 1));
    }
    return index;
}

void log_cargo_add_load(LogCargo *cargo, const char *value, uint32_t line, gboolean gains)
{
    uint32_t index = group_of(cargo, value);
    map_set(cargo->by_load_line, line, index);
    Group *group = &g_array_index(cargo->groups, Group, index);
    group->load_line = line;
    group->n_loads++;
    group->gains = gains;
}

void log_cargo_add_tile(LogCargo *cargo, const char *value, uint32_t line, uint32_t tile)
{
    uint32_t index = group_of(cargo, value);
    Group *group = &g_array_index(cargo->groups, Group, index);
    if (!group->tiles) {
        group->tiles = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        group->carry_line = line;
    }
    g_array_append_val(group->tiles, tile);
}

void log_cargo_check(const LogCargo *cargo, Trace *trace)
{
    for (guint i = 0; i < cargo->groups->len; i++) {
        const Group *group = &g_array_index(cargo->groups, Group, i);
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

const GArray *log_cargo_tiles(const LogCargo *cargo, uint32_t line)
{
    uint32_t index = map_get(cargo->by_load_line, line);
    return index == NONE ? NULL : g_array_index(cargo->groups, Group, index).tiles;
}
