#include "replay/build/events.h"

#include "base/array.h"
#include "base/sort.h"

/* The order of events within one instant. In a trace with TASKS_AS_ADDED, a task instead starts in
 * its order of recording among the data's events. */
#define TURN_ENDS 0U
#define TURN_DATA (1U << 30) /* plus the order of recording */
#define TURN_TASK_STARTS (2U << 30)
#define TURN_INSTANT_ENDS (3U << 30)

/* A tile's copies are searched one by one up to this count, and through a table past it. */
#define FEW_COPIES 8

/* An event to be. Until they are looked at, a change has the kind EVENT_GAIN, and a revision
 * EVENT_RESIZE. */
typedef struct {
    Time time;
    uint32_t turn;
    uint32_t index : 28;
    uint32_t kind : 4;
} PendingEvent;

typedef struct {
    uint32_t next;       /* copy of the same tile */
    uint32_t evicted_at; /* the tile's count of writes then, or NONE unless last lost by eviction */
    gboolean resident;
} CopyTrack;

typedef struct {
    uint64_t bytes;
    uint32_t owner;
    uint32_t first_copy, n_copies;
    uint32_t writes;
    uint32_t handles_left;
    gboolean registered;
} TileTrack;

typedef enum {
    HANDLE_UNBORN,
    HANDLE_ALIVE,
    HANDLE_DEAD,
} HandleLife;

typedef struct {
    Run *run;
    const Trace *trace;
    const uint32_t *tile_of;
    GArray *events, *copies, *tracks, *revisions;
    TileTrack *tiles;
    uint8_t *lives;       /* HandleLife */
    GHashTable *copy_ids; /* by tile and node, for tiles with over FEW_COPIES */
} EventBuilder;

#define TRACK(builder, copy) (&g_array_index((builder)->tracks, CopyTrack, copy))
#define COPY(builder, copy) (&g_array_index((builder)->copies, Copy, copy))

static uint32_t find_copy(const EventBuilder *builder, uint32_t tile, uint32_t node)
{
    if (builder->tiles[tile].n_copies > FEW_COPIES)
        return map_get(builder->copy_ids, map_key(tile, node));
    uint32_t copy = builder->tiles[tile].first_copy;
    while (copy != NONE && COPY(builder, copy)->node != node)
        copy = TRACK(builder, copy)->next;
    return copy;
}

static uint32_t copy_of(EventBuilder *builder, uint32_t tile, uint32_t node)
{
    uint32_t copy = find_copy(builder, tile, node);
    if (copy != NONE)
        return copy;
    TileTrack *track = &builder->tiles[tile];
    copy = builder->copies->len;
    g_array_append_vals(builder->copies, &(Copy){tile, node, FALSE}, 1);
    g_array_append_vals(builder->tracks, &(CopyTrack){track->first_copy, NONE, FALSE}, 1);
    track->first_copy = copy;
    if (++track->n_copies > FEW_COPIES + 1)
        map_set(builder->copy_ids, map_key(tile, node), copy);
    else if (track->n_copies > FEW_COPIES)
        for (uint32_t each = copy; each != NONE; each = TRACK(builder, each)->next)
            map_set(builder->copy_ids, map_key(tile, COPY(builder, each)->node), each);
    return copy;
}

static void emit(EventBuilder *builder, Time time, EventKind kind, uint32_t index)
{
    g_array_append_vals(builder->events, &(Event){time, index, kind, FALSE}, 1);
}

/* A change that changes nothing leaves no copy behind, to be counted among the node's tiles. */
static void set_resident(EventBuilder *builder, Time time, EventKind kind, uint32_t tile,
                         uint32_t node)
{
    if (!(builder->run->knows & KNOWS_RESIDENCY))
        return;
    gboolean resident = event_gains_copy(kind);
    uint32_t copy = resident ? copy_of(builder, tile, node) : find_copy(builder, tile, node);
    if (copy == NONE || TRACK(builder, copy)->resident == resident)
        return;
    TRACK(builder, copy)->resident = resident;
    TRACK(builder, copy)->evicted_at = kind == EVENT_EVICT ? builder->tiles[tile].writes : NONE;
    emit(builder, time, kind, copy);
}

static void on_register(EventBuilder *builder, Time time, uint32_t handle)
{
    uint32_t tile = builder->tile_of[handle];
    builder->lives[handle] = HANDLE_ALIVE;
    if (!builder->tiles[tile].registered) {
        builder->tiles[tile].registered = TRUE;
        Matrix *matrix = &builder->run->matrices[builder->run->tiles[tile].matrix];
        matrix->born = MIN(matrix->born, time);
        emit(builder, time, EVENT_REGISTER, tile);
    }
}

static void release_on_rank(EventBuilder *builder, Time time, uint32_t tile, uint32_t rank)
{
    const Run *run = builder->run;
    uint32_t low = 0;
    for (uint32_t high = run->n_nodes; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (run->nodes[middle].rank < rank)
            low = middle + 1;
        else
            high = middle;
    }
    for (uint32_t node = low; node < run->n_nodes && run->nodes[node].rank == rank; node++)
        set_resident(builder, time, EVENT_RELEASE, tile, node);
}

static void on_unregister(EventBuilder *builder, Time time, uint32_t handle)
{
    uint32_t tile = builder->tile_of[handle];
    builder->lives[handle] = HANDLE_DEAD;
    if (--builder->tiles[tile].handles_left > 0) {
        release_on_rank(builder, time, tile, TRACE_HANDLE(builder->trace, handle)->rank);
        return;
    }
    for (uint32_t copy = builder->tiles[tile].first_copy; copy != NONE;
         copy = TRACK(builder, copy)->next)
        set_resident(builder, time, EVENT_RELEASE, tile, COPY(builder, copy)->node);
    builder->run->matrices[builder->run->tiles[tile].matrix].died = time;
    emit(builder, time, EVENT_UNREGISTER, tile);
}

static void on_change(EventBuilder *builder, const Change *change)
{
    if (builder->lives[change->handle] == HANDLE_UNBORN)
        on_register(builder, change->time, change->handle);
    if (builder->lives[change->handle] == HANDLE_DEAD || change->kind == CHANGE_REGISTER)
        return;
    if (change->kind == CHANGE_UNREGISTER) {
        on_unregister(builder, change->time, change->handle);
        return;
    }
    uint32_t tile = builder->tile_of[change->handle];
    if (change->kind == CHANGE_WRITE) {
        builder->tiles[tile].writes++;
        emit(builder, change->time, EVENT_WRITE, copy_of(builder, tile, change->node));
        return;
    }
    static const EventKind kinds[] = {
        [CHANGE_GAIN] = EVENT_GAIN,
        [CHANGE_EVICT] = EVENT_EVICT,
        [CHANGE_INVALIDATE] = EVENT_INVALIDATE,
        [CHANGE_HOME] = EVENT_HOME,
        [CHANGE_RELEASE] = EVENT_RELEASE,
        [CHANGE_EVICT_ON_REQUEST] = EVENT_EVICT,
        [CHANGE_MAP] = EVENT_GAIN,
    };
    guint next = builder->events->len;
    set_resident(builder, change->time, kinds[change->kind], tile, change->node);
    if (builder->events->len == next)
        return;
    Event *event = &g_array_index(builder->events, Event, next);
    event->requested = change->kind == CHANGE_EVICT_ON_REQUEST;
    COPY(builder, event->index)->mapped |= change->kind == CHANGE_MAP;
}

/* Each rank that holds a tile sees its new size, so most revisions repeat an earlier one. */
static void on_revision(EventBuilder *builder, Revision revision)
{
    revision.tile = builder->tile_of[revision.handle];
    TileTrack *track = &builder->tiles[revision.tile];
    gboolean resizes = revision.kind == REVISION_SIZE;
    if (track->handles_left == 0 || revision.value == (resizes ? track->bytes : track->owner))
        return;
    if (resizes)
        track->bytes = revision.value;
    else
        track->owner = (uint32_t)revision.value;
    Tile *tile = &builder->run->tiles[revision.tile];
    tile->most_bytes = MAX(tile->most_bytes, track->bytes);
    emit(builder, revision.time, resizes ? EVENT_RESIZE : EVENT_MIGRATE, builder->revisions->len);
    g_array_append_val(builder->revisions, revision);
}

static void on_load(EventBuilder *builder, Transfer *transfer)
{
    for (uint32_t i = 0; i < transfer->n_payload; i++) {
        PayloadTile *payload = &builder->run->payload[transfer->first_payload + i];
        payload->copy = copy_of(builder, payload->tile, transfer->to);
        if (transfer->from != NONE)
            payload->source = find_copy(builder, payload->tile, transfer->from);
        uint32_t evicted_at = TRACK(builder, payload->copy)->evicted_at;
        payload->reload = evicted_at != NONE;
        transfer->reload |= payload->reload;
        transfer->avoidable |= evicted_at == builder->tiles[payload->tile].writes;
    }
}

static void on_task(EventBuilder *builder, const Task *task)
{
    for (uint32_t i = 0; i < task->n_operands; i++) {
        Operand *operand = &builder->run->operands[task->first_operand + i];
        operand->copy = copy_of(builder, operand->tile, operand->node);
        builder->tiles[operand->tile].writes += access_writes(operand->access);
    }
}

static int by_time_and_turn(gconstpointer left, gconstpointer right)
{
    const PendingEvent *a = left, *b = right;
    return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->turn, b->turn);
}

static void add_entry(GArray *entries, Time time, uint32_t turn, uint32_t index, EventKind kind)
{
    g_array_append_vals(entries, &(PendingEvent){time, turn, index, kind}, 1);
}

/* One list for each kind of entry. Most come in order already, so merging them is much faster than
 * sorting them together. Between equal entries, the earlier list wins. */
enum {
    REVISIONS,
    CHANGES,
    LOAD_STARTS,
    LOAD_ENDS,
    TASK_STARTS,
    TASK_ENDS,
    N_LISTS
};

typedef struct {
    GArray *lists[N_LISTS];
    guint next[N_LISTS];
} Merge;

/* Returns the count of entries. */
static guint merge_init(Merge *merge, const Run *run, const Trace *trace, const uint32_t *tile_of)
{
    const guint sizes[N_LISTS] = {trace->revisions->len, trace->changes->len, run->n_transfers,
                                  run->n_transfers,      run->n_tasks,        run->n_tasks};
    GArray **lists = merge->lists;
    for (int i = 0; i < N_LISTS; i++)
        lists[i] = g_array_sized_new(FALSE, FALSE, sizeof(PendingEvent), sizes[i]);
    for (guint i = 0; i < trace->revisions->len; i++) {
        const Revision *revision = TRACE_REVISION(trace, i);
        if (tile_of[revision->handle] != NONE)
            add_entry(lists[REVISIONS], revision->time, TURN_DATA + revision->order, i,
                      EVENT_RESIZE);
    }
    for (guint i = 0; i < trace->changes->len; i++) {
        const Change *change = TRACE_CHANGE(trace, i);
        if (tile_of[change->handle] != NONE)
            add_entry(lists[CHANGES], change->time, TURN_DATA + change->order, i, EVENT_GAIN);
    }
    for (uint32_t i = 0; i < run->n_transfers; i++) {
        const Transfer *transfer = &run->transfers[i];
        uint32_t turn = TURN_DATA + transfer->order;
        add_entry(lists[LOAD_STARTS], transfer->start, turn, i, EVENT_LOAD_START);
        add_entry(lists[LOAD_ENDS], transfer->end,
                  transfer->end > transfer->start ? TURN_ENDS : turn, i, EVENT_LOAD_END);
    }
    for (uint32_t i = 0; i < run->n_tasks; i++) {
        const Task *task = &run->tasks[i];
        gboolean last = trace->task_order != TASKS_AS_ADDED;
        uint32_t start = last ? TURN_TASK_STARTS : TURN_DATA + task->order;
        uint32_t end = task->end_order == NONE ? TURN_ENDS : TURN_DATA + task->end_order;
        if (task->end == task->start)
            end = last ? TURN_INSTANT_ENDS : start;
        add_entry(lists[TASK_STARTS], task->start, start, i, EVENT_TASK_START);
        add_entry(lists[TASK_ENDS], task->end, end, i, EVENT_TASK_END);
    }
    guint count = 0;
    for (int i = 0; i < N_LISTS; i++) {
        sort_unless_sorted(lists[i], by_time_and_turn);
        count += lists[i]->len;
    }
    return count;
}

static PendingEvent merge_next(Merge *merge)
{
    const PendingEvent *first = NULL;
    int from = 0;
    for (int i = 0; i < N_LISTS; i++) {
        if (merge->next[i] == merge->lists[i]->len)
            continue;
        const PendingEvent *head = &g_array_index(merge->lists[i], PendingEvent, merge->next[i]);
        if (!first || by_time_and_turn(head, first) < 0) {
            first = head;
            from = i;
        }
    }
    return g_array_index(merge->lists[from], PendingEvent, merge->next[from]++);
}

static void register_the_unannounced(EventBuilder *builder)
{
    const Trace *trace = builder->trace;
    g_autofree uint8_t *announced = g_new0(uint8_t, trace->handles->len + 1);
    for (guint i = 0; i < trace->changes->len; i++)
        announced[TRACE_CHANGE(trace, i)->handle] |=
            TRACE_CHANGE(trace, i)->kind == CHANGE_REGISTER;
    for (guint i = 0; i < trace->handles->len; i++) {
        if (builder->tile_of[i] == NONE)
            continue;
        builder->tiles[builder->tile_of[i]].handles_left++;
        if (!announced[i])
            on_register(builder, 0, i);
    }
}

/* Lists the copies by the field at `key_offset`, which is below `n_keys`. `*from` gets where those
 * of each key start. */
static uint32_t *index_copies(const Run *run, size_t key_offset, uint32_t n_keys, uint32_t **from)
{
    uint32_t *listed = g_new(uint32_t, run->n_copies + 1);
    uint32_t *starts = *from = g_new0(uint32_t, n_keys + 2);
    for (uint32_t i = 0; i < run->n_copies; i++)
        starts[G_STRUCT_MEMBER(uint32_t, &run->copies[i], key_offset) + 2]++;
    for (uint32_t key = 2; key < n_keys + 2; key++)
        starts[key] += starts[key - 1];
    for (uint32_t i = 0; i < run->n_copies; i++)
        listed[starts[G_STRUCT_MEMBER(uint32_t, &run->copies[i], key_offset) + 1]++] = i;
    return listed;
}

void events_build(Run *run, Trace *trace, const uint32_t *tile_of)
{
    Merge merge = {0};
    guint n_entries = merge_init(&merge, run, trace, tile_of);
    g_autoptr(GArray) events = g_array_sized_new(FALSE, FALSE, sizeof(Event), n_entries + 1);
    g_autoptr(GArray) copies = g_array_new(FALSE, FALSE, sizeof(Copy));
    g_autoptr(GArray) tracks = g_array_new(FALSE, FALSE, sizeof(CopyTrack));
    g_autoptr(GArray) revisions = g_array_new(FALSE, FALSE, sizeof(Revision));
    g_autofree TileTrack *tiles = g_new0(TileTrack, run->n_tiles + 1);
    g_autofree uint8_t *lives = g_new0(uint8_t, trace->handles->len + 1);
    g_autoptr(GHashTable) copy_ids = map_new();
    EventBuilder builder = {run,    trace,     tile_of, events, copies,
                            tracks, revisions, tiles,   lives,  copy_ids};
    for (uint32_t i = 0; i < run->n_tiles; i++) {
        Tile *tile = &run->tiles[i];
        tile->most_bytes = tile->bytes;
        tiles[i] = (TileTrack){.bytes = tile->bytes, .owner = tile->owner, .first_copy = NONE};
    }
    for (uint32_t i = 0; i < run->n_matrices; i++)
        run->matrices[i].born = run->matrices[i].died = NEVER;
    register_the_unannounced(&builder);

    for (guint i = 0; i < n_entries; i++) {
        PendingEvent entry = merge_next(&merge);
        if (entry.kind == EVENT_GAIN) {
            on_change(&builder, TRACE_CHANGE(trace, entry.index));
            continue;
        }
        if (entry.kind == EVENT_RESIZE) {
            on_revision(&builder, *TRACE_REVISION(trace, entry.index));
            continue;
        }
        if (entry.kind == EVENT_LOAD_START)
            on_load(&builder, &run->transfers[entry.index]);
        else if (entry.kind == EVENT_TASK_START)
            on_task(&builder, &run->tasks[entry.index]);
        emit(&builder, entry.time, entry.kind, entry.index);
    }
    for (int i = 0; i < N_LISTS; i++)
        g_array_unref(merge.lists[i]);
    for (uint32_t i = 0; i < run->n_tiles; i++)
        if (tiles[i].handles_left > 0)
            run->matrices[run->tiles[i].matrix].died = NEVER;
    run->events = array_steal(events, &run->n_events);
    run->copies = array_steal(copies, &run->n_copies);
    run->revisions = array_steal(revisions, &run->n_revisions);
    run->node_copies =
        index_copies(run, offsetof(Copy, node), run->n_nodes, &run->node_copies_from);
    run->tile_copies =
        index_copies(run, offsetof(Copy, tile), run->n_tiles, &run->tile_copies_from);
}
