#include "replay/readers/eventlog/log_names.h"

#include "base/sort.h"

#include <string.h>

static LogTable table_new(void)
{
    return (LogTable){g_array_new(FALSE, FALSE, sizeof(LogName)),
                      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

static void table_free(LogTable table)
{
    for (guint i = 0; i < table.names->len; i++)
        g_free(LOG_NAME(table, i)->text);
    g_array_unref(table.names);
    g_hash_table_unref(table.numbers);
}

static uint32_t table_find(LogTable table, const char *key)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(table.numbers, key)) - 1;
}

static uint32_t table_alias(LogTable table, const char *key, uint32_t number)
{
    g_hash_table_insert(table.numbers, g_strdup(key), GUINT_TO_POINTER(number + 1));
    return number;
}

static uint32_t table_add(LogTable table, const char *key, const char *text, LogName name)
{
    name.text = g_strdup(text);
    name.declared = NONE;
    return table_alias(table, key, g_array_append_val(table.names, name)->len - 1);
}

static void check_count(Trace *trace, const GArray *array, guint limit, const char *what)
{
    if (array->len >= limit)
        trace_fail(trace, "has more than %s %s, which is the limit", format_count(limit).text,
                   what);
}

LogNames *log_names_new(Trace *trace)
{
    LogNames *names = g_new(LogNames, 1);
    *names = (LogNames){trace, table_new(), table_new(), table_new(),
                        g_array_new(FALSE, FALSE, sizeof(LogTile))};
    return names;
}

void log_names_free(LogNames *names)
{
    for (guint i = 0; i < names->matrices.names->len; i++)
        g_clear_pointer(&LOG_NAME(names->matrices, i)->matrix.tiles, g_hash_table_unref);
    table_free(names->nodes);
    table_free(names->workers);
    table_free(names->matrices);
    g_array_unref(names->tiles);
    g_free(names);
}

/* An accent may be a character of its own, or part of its letter. */
static char *compose(const char *text)
{
    return g_utf8_validate(text, -1, NULL) && strlen(text) <= LIMIT_NAME
               ? g_utf8_normalize(text, -1, G_NORMALIZE_NFC)
               : g_strdup(text);
}

static char *fold(const char *text)
{
    char *key = compose(text), *end = key;
    for (const char *at = key; *at; at++)
        if (*at != ' ')
            *end++ = g_ascii_tolower(*at);
    *end = '\0';
    return key;
}

static NodeKind kind_from_name(const char *key)
{
    static const struct {
        const char *pattern;
        NodeKind kind;
    } kinds[] = {
        {"gpu|cuda|opencl|vram|(^|[^a-z])(hip|rocm|device)", NODE_GPU},
        {"disk|ssd|hdd|nvme|storage", NODE_DISK},
        {"^$|(^|[^a-z])(d?ram|cpu|host|numa|ddr|main|mem(ory)?$)", NODE_RAM},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_regex_match_simple(kinds[i].pattern, key, G_REGEX_RAW, 0))
            return kinds[i].kind;
    return NODE_OTHER;
}

/* Reads a prefix such as the "rank12" of `*text`, and steps past it. */
static gboolean take_numbered(const char **text, const char *prefix, uint32_t *number)
{
    if (!g_str_has_prefix(*text, prefix) || !g_ascii_isdigit((*text)[strlen(prefix)]))
        return FALSE;
    uint64_t value = g_ascii_strtoull(*text + strlen(prefix), (char **)text, 10);
    *number = MIN(value, NONE - 1);
    return TRUE;
}

static Node node_named(const char *text, const char *key)
{
    Node node = {.index = NONE, .device = -1, .column = -1, .row = -1};
    const char *rest = key;
    uint32_t rank = 0, index = 0;
    if (take_numbered(&rest, "r", &rank) && take_numbered(&rest, "n", &index) && !*rest) {
        node.rank = rank;
        node.index = index;
        node.kind = index == 0 ? NODE_RAM : NODE_OTHER;
        return node;
    }
    rest = key;
    take_numbered(&rest, "rank", &node.rank);
    node.name = trace_name(text, -1);
    node.kind = kind_from_name(rest);
    return node;
}

uint32_t log_node(LogNames *names, const char *text)
{
    uint32_t number = table_find(names->nodes, text);
    if (number != NONE)
        return number;
    g_autofree char *key = fold(text);
    number = table_find(names->nodes, key);
    if (number == NONE) {
        check_count(names->trace, names->nodes.names, LIMIT_NODES, "nodes");
        number = table_add(names->nodes, key, text, (LogName){.node = node_named(text, key)});
    }
    return table_alias(names->nodes, text, number);
}

uint32_t log_worker(LogNames *names, uint32_t node, const char *text)
{
    g_autofree char *key = g_strdup_printf("%u %s", node, text);
    uint32_t number = table_find(names->workers, key);
    if (number != NONE)
        return number;
    check_count(names->trace, names->workers.names, LIMIT_WORKERS, "workers");
    return table_add(names->workers, key, text, (LogName){.worker = {node, trace_name(text, -1)}});
}

uint32_t log_matrix(LogNames *names, const char *text)
{
    uint32_t number = table_find(names->matrices, text);
    if (number != NONE)
        return number;
    g_autofree char *key = compose(text);
    number = table_find(names->matrices, key);
    if (number == NONE) {
        check_count(names->trace, names->matrices.names, LIMIT_LOG_MATRICES, "matrices");
        LogName name = {
            .matrix = {trace_name(text, -1), GRID_COORDINATES, FALSE, NO_SIZE, map_new()}};
        number = table_add(names->matrices, key, text, name);
    }
    return table_alias(names->matrices, text, number);
}

uint32_t log_tile(LogNames *names, uint32_t matrix, int32_t x, int32_t y)
{
    GHashTable *tiles = LOG_NAME(names->matrices, matrix)->matrix.tiles;
    uint64_t key = map_key(x, y);
    uint32_t number = map_get(tiles, key);
    if (number == NONE) {
        check_count(names->trace, names->tiles, LIMIT_TILES, "tiles");
        number = names->tiles->len;
        g_array_append_vals(names->tiles, &(LogTile){NO_SIZE, matrix, x, y, NONE, NONE, NONE}, 1);
        map_set(tiles, key, number);
    }
    return number;
}

/* gpu2 comes before gpu10. */
static int by_declaration(gconstpointer left, gconstpointer right)
{
    const LogName *a = *(LogName *const *)left, *b = *(LogName *const *)right;
    return a->declared != b->declared ? COMPARE(a->declared, b->declared)
                                      : strverscmp(a->text, b->text);
}

/* Ids first, since they take the places that they name. Then as StarPU has them: RAM first and
 * disks last. */
static int by_id_and_kind(gconstpointer left, gconstpointer right)
{
    static const int places[] = {[NODE_RAM] = 0, [NODE_GPU] = 1, [NODE_OTHER] = 2, [NODE_DISK] = 3};
    const Node *a = &(*(LogName *const *)left)->node, *b = &(*(LogName *const *)right)->node;
    return a->index != b->index ? COMPARE(a->index, b->index)
                                : COMPARE(places[a->kind], places[b->kind]);
}

static void place_nodes(LogNames *names)
{
    Trace *trace = names->trace;
    g_autoptr(GPtrArray) nodes = sort_addresses(names->nodes.names, by_declaration);
    g_ptr_array_sort(nodes, by_id_and_kind);
    g_autoptr(GHashTable) last_given = map_new(); /* by rank: an index */
    for (guint i = 0; i < nodes->len; i++) {
        LogName *name = nodes->pdata[i];
        Node node = name->node;
        if (node.index == NONE) {
            node.index = map_get(last_given, node.rank) + 1;
            while (map_get(trace->node_ids, map_key(node.rank, node.index)) != NONE)
                node.index++;
            map_set(last_given, node.rank, node.index);
        }
        name->index = trace_node(trace, node.rank, node.index);
        *TRACE_NODE(trace, name->index) = node;
    }
}

static int by_declaration_and_node(gconstpointer left, gconstpointer right)
{
    const LogName *a = *(LogName *const *)left, *b = *(LogName *const *)right;
    return a->declared == b->declared && a->worker.node != b->worker.node
               ? COMPARE(a->worker.node, b->worker.node)
               : by_declaration(left, right);
}

static void place_workers(LogNames *names)
{
    for (guint i = 0; i < names->workers.names->len; i++) {
        Worker *worker = &LOG_NAME(names->workers, i)->worker;
        worker->node = LOG_NAME(names->nodes, worker->node)->index;
    }
    g_autoptr(GPtrArray) workers = sort_addresses(names->workers.names, by_declaration_and_node);
    for (guint i = 0; i < workers->len; i++) {
        LogName *name = workers->pdata[i];
        name->index = trace_add_worker(names->trace, name->worker.node, name->worker.name);
    }
}

static void place_matrices(LogNames *names)
{
    g_autoptr(GPtrArray) matrices = sort_addresses(names->matrices.names, by_declaration);
    g_autoptr(GHashTable) taken = map_new();
    g_autoptr(GHashTable) folded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    gboolean warned = FALSE;
    for (guint i = 0; i < matrices->len; i++) {
        LogName *name = matrices->pdata[i];
        name->index = i;
        g_clear_pointer(&name->matrix.tiles, g_hash_table_unref);

        /* Names that differ only in what trace_name() drops still name different matrices. */
        const char *clean = name->matrix.name;
        uint32_t before = map_get(taken, GPOINTER_TO_SIZE(clean)) + 1;
        map_set(taken, GPOINTER_TO_SIZE(clean), before);
        if (before > 0 || !clean)
            name->matrix.name = text_intern_printf("%s#%u", clean ? clean : "", before + 1);

        if (!g_hash_table_add(folded, fold(name->matrix.name)) && name->declared == NONE &&
            !warned) {
            warned = TRUE;
            trace_warn(names->trace,
                       "the matrix %s differs from another only in letter case or spacing, and is "
                       "counted apart; spell them alike, or give each a matrix row",
                       name->matrix.name);
        }
    }
}

/* With `index` holding the place of the tile's matrix. */
static int by_place(gconstpointer left, gconstpointer right)
{
    const LogTile *a = *(LogTile *const *)left, *b = *(LogTile *const *)right;
    if (a->index != b->index)
        return COMPARE(a->index, b->index);
    if (a->declared != b->declared)
        return COMPARE(a->declared, b->declared);
    return a->y != b->y ? COMPARE(a->y, b->y) : COMPARE(a->x, b->x);
}

static void place_tiles(LogNames *names)
{
    for (guint i = 0; i < names->tiles->len; i++)
        LOG_TILE(names, i)->index = LOG_NAME(names->matrices, LOG_TILE(names, i)->matrix)->index;
    g_autoptr(GPtrArray) tiles = sort_addresses(names->tiles, by_place);
    for (guint i = 0; i < tiles->len; i++) {
        LogTile *tile = tiles->pdata[i];
        const LogName *matrix = LOG_NAME(names->matrices, tile->matrix);
        if (tile->declared == NONE ? matrix->matrix.bytes != NO_SIZE : tile->bytes == NO_SIZE)
            tile->bytes = matrix->matrix.bytes;
        tile->index = trace_add_handle(names->trace, 0);
        trace_set_coordinates(names->trace, tile->index, (int64_t[]){tile->x, tile->y}, 2);
        Handle *handle = TRACE_HANDLE(names->trace, tile->index);
        handle->name = matrix->matrix.name;
        handle->name_is_matrix = TRUE;
        handle->transposed = matrix->matrix.transposed;
        handle->origin = matrix->matrix.origin;
        handle->bytes = tile->bytes == NO_SIZE ? 0 : tile->bytes;
        handle->owner = tile->owner;
    }
}

void log_names_place(LogNames *names)
{
    place_nodes(names);
    place_workers(names);
    place_matrices(names);
    place_tiles(names);
}
