#include "cli/options/what_if_values.h"

#include "replay/simulation/what_if.h"

/* "2x" or "2×". A bare number could be meant as a rate, or as a count of tiles. */
static gboolean parse_factor(const char *text, double *factor)
{
    const char *unit = "";
    double number = 0;
    if (!parse_quantity(text, &number, &unit) || number < LEAST_FACTOR || number > MOST_FACTOR ||
        !g_strv_contains((const char *const[]){"x", "X", "×", NULL}, unit))
        return FALSE;
    *factor = number;
    return TRUE;
}

gboolean set_factor(void *field, const char *value, GError **error)
{
    return parse_factor(value, field) ||
           misuse(error, "give a factor with its x, from %gx to %gx, such as 2x or 0.5x",
                  LEAST_FACTOR, MOST_FACTOR);
}

gboolean set_lookahead(void *field, const char *value, GError **error)
{
    WhatIf *what_if = field;
    guint64 count = 0;
    if (!g_ascii_string_to_unsigned(value, 10, 0, MOST_LOOKAHEAD, &count, NULL))
        return misuse(error, "give a count of tasks from 0 to %s, such as 3",
                      format_count(MOST_LOOKAHEAD).text);
    what_if->sets_lookahead = TRUE;
    what_if->lookahead = (unsigned)count;
    return TRUE;
}

/* A small bare number is refused: StarPU's own limits count MiB, and "1,5GB" is not two sizes. */
static gboolean parse_memory(const char *size, uint64_t *bytes)
{
    return parse_bytes(size, bytes) &&
           (!g_ascii_isdigit(size[strlen(size) - 1]) || *bytes >= 1 << 20);
}

static gboolean parse_tiles(const char *size, uint64_t *tiles)
{
    const char *unit = "";
    double count = 0;
    if (!parse_quantity(size, &count, &unit) || count < 0 || count != floor(count))
        return FALSE;
    *tiles = (uint64_t)MIN(count, LIMIT_TILES);
    return g_ascii_strcasecmp(unit, "tiles") == 0 || g_ascii_strcasecmp(unit, "tile") == 0;
}

static gboolean add_node_sizes(GArray *sizes, const char *value, gboolean is_room)
{
    g_auto(GStrv) parts = g_strsplit(value, ",", -1);
    for (char **part = parts; *part; part++) {
        NodeSize size = {0};
        const char *amount = value_after_name(g_strstrip(*part), &size.node);
        size.in_tiles = is_room && parse_tiles(amount, &size.amount);
        if (!size.in_tiles && !(is_room && parse_factor(amount, &size.factor)) &&
            !parse_memory(amount, &size.amount))
            return FALSE;
        g_array_append_val(sizes, size);
    }
    return parts[0] != NULL;
}

gboolean add_limits(void *field, const char *value, GError **error)
{
    return add_node_sizes(field, value, FALSE) ||
           misuse(error, "give a size with its unit, such as 120MiB or gpu0=1.5GiB");
}

gboolean add_rooms(void *field, const char *value, GError **error)
{
    return add_node_sizes(field, value, TRUE) ||
           misuse(error, "give a size with its unit, such as 2x, 200MiB, 54tiles or gpu0=1.5GiB");
}

GPtrArray *policy_choices(void)
{
    GPtrArray *names = policy_names();
    g_ptr_array_add(names, (gpointer) "recorded");
    return names;
}

gboolean add_policy(void *field, const char *value, GError **error)
{
    g_autoptr(GPtrArray) names = policy_choices();
    unsigned choice = 0;
    if (!choose_value(value, (const char *const *)names->pdata, names->len, &choice, error))
        return FALSE;
    const Policy *policy = policy_named(names->pdata[choice]);
    return g_array_append_val((GArray *)field, policy) != NULL;
}

static gboolean set_policy_of(WhatIf *what_if, const char *value, GError **error)
{
    g_autoptr(GPtrArray) names = policy_names();
    unsigned choice = 0;
    if (!choose_value(value, (const char *const *)names->pdata, names->len, &choice, error))
        return FALSE;
    what_if->policy = policy_named(names->pdata[choice]);
    return TRUE;
}

/* `given` has a bit for each key that came before. */
static gboolean set_change(WhatIf *what_if, const char *setting, unsigned *given, GError **error)
{
    enum {
        ROOM,
        POLICY,
        BANDWIDTH,
        GPU_SPEED,
        LOOKAHEAD
    };
    static const char *const keys[] = {"room", "policy", "bandwidth", "gpu-speed", "lookahead"};
    g_auto(GStrv) parts = g_strsplit(setting, "=", 2);
    unsigned key = 0;
    if (!parts[0] || !parts[1])
        return misuse(error, "give changes such as room=2x or policy=optimal,lookahead=3");
    if (!choose_value(g_strdelimit(g_strstrip(parts[0]), "_", '-'), keys, G_N_ELEMENTS(keys), &key,
                      error))
        return FALSE;
    if (key != ROOM && (*given & 1U << key))
        return misuse(error, "it has %s twice; give --what-if once for each run", keys[key]);
    *given |= 1U << key;
    const char *value = g_strstrip(parts[1]);
    switch (key) {
    case ROOM:
        return add_rooms(what_if->rooms, value, error);
    case POLICY:
        return set_policy_of(what_if, value, error);
    case LOOKAHEAD:
        return set_lookahead(what_if, value, error);
    default:
        return set_factor(key == BANDWIDTH ? &what_if->bandwidth : &what_if->gpu_speed, value,
                          error);
    }
}

static void clear_what_if(gpointer what_if)
{
    g_array_unref(((WhatIf *)what_if)->rooms);
}

gboolean add_what_if(void *field, const char *value, GError **error)
{
    GArray *what_ifs = field;
    g_array_set_clear_func(what_ifs, clear_what_if);
    g_array_append_vals(what_ifs, &(WhatIf){.rooms = g_array_new(FALSE, FALSE, sizeof(NodeSize))},
                        1);
    g_auto(GStrv) settings = g_strsplit_set(*value ? value : " ", ",;", -1);
    unsigned given = 0;
    for (char **setting = settings; *setting; setting++)
        if (!set_change(&g_array_index(what_ifs, WhatIf, what_ifs->len - 1), *setting, &given,
                        error))
            return FALSE;
    return TRUE;
}
