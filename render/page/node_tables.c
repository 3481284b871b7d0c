/* What each node, link and worker did. */
#include "render/page/page_private.h"

#include "replay/path/idle_causes.h"
#include "replay/path/path.h"

static const PageColumn level_columns[] = {
    EVENT_COLUMN, RUNNING_COLUMN("tiles"), RUNNING_COLUMN("bytes"), {0}};
static const PageColumn arrival_columns[] = {
    EVENT_COLUMN, RUNNING_COLUMN("loads"), RUNNING_COLUMN("reloads"), RUNNING_COLUMN("bytes"), {0}};
static const PageColumn eviction_columns[] = {EVENT_COLUMN, RUNNING_COLUMN("evictions"), {0}};
static const PageColumn transfer_columns[] = {EVENT_COLUMN,
                                              UNTIL_COLUMN,
                                              RUNNING_COLUMN("transfers"),
                                              RUNNING_COLUMN("bytes"),
                                              PLAIN_COLUMN("size"),
                                              PLAIN_COLUMN("reload"),
                                              {0}};
static const PageColumn task_columns[] = {
    EVENT_COLUMN, UNTIL_COLUMN, PLAIN_COLUMN("kernel"), PLAIN_COLUMN("picked"), {0}};
static const PageColumn wait_columns[] = {
    {"start", HOLDS_TIME, FROM_ROW_ABOVE}, {"end", HOLDS_TIME, FROM_KEY}, {0}};
static const PageColumn progress_columns[] = {
    {"time", HOLDS_TIME, FROM_ROW_ABOVE}, RUNNING_COLUMN("done"), {0}};

static void add_level(PageTable *levels, const Cursor *cursor, uint32_t node, uint32_t event)
{
    PAGE_ROW(levels, node, event, (int64_t)cursor->nodes[node].tiles,
             (int64_t)cursor->nodes[node].bytes);
}

static void add_levels_of_holders(PageTable *levels, const Cursor *cursor, uint32_t tile,
                                  uint32_t event)
{
    const Run *run = cursor->run;
    for (uint32_t i = run->tile_copies_from[tile]; i < run->tile_copies_from[tile + 1]; i++)
        if (cursor->copies[run->tile_copies[i]].resident)
            add_level(levels, cursor, run->copies[run->tile_copies[i]].node, event);
}

static void add_counts(const PageRun *self)
{
    const Run *run = self->run;
    PageTable *levels = page_tables_add(self->tables, "levels", run->n_nodes, level_columns);
    PageTable *arrivals = page_tables_add(self->tables, "arrivals", run->n_nodes, arrival_columns);
    PageTable *evictions =
        page_tables_add(self->tables, "evictions", run->n_nodes, eviction_columns);
    PageTable *transfers =
        page_tables_add(self->tables, "transfers", run->n_links, transfer_columns);
    g_autofree uint32_t *load_ends = run_find_events(run, EVENT_LOAD_END, run->n_transfers);
    g_autoptr(Cursor) cursor = cursor_new_selecting(run, self->selected_tiles);
    for (uint32_t e = 0; e < run->n_events; e++) {
        const Event *event = cursor_step(cursor);
        const Copy *copy = event_changes_residency(event->kind) ? &run->copies[event->index] : NULL;
        if (copy && tile_is_selected(self->selected_tiles, copy->tile)) {
            const NodeState *node = &cursor->nodes[copy->node];
            add_level(levels, cursor, copy->node, e);
            if (event->kind == EVENT_EVICT)
                PAGE_ROW(evictions, copy->node, e, (int64_t)node->evictions);
        }
        if (event->kind == EVENT_RESIZE)
            add_levels_of_holders(levels, cursor, run->revisions[event->index].tile, e);
        const Transfer *transfer = event_started_load(run, event);
        SelectedLoad load =
            transfer ? selected_load(self->selected_tiles, run, transfer) : (SelectedLoad){0};
        if (!load.counts)
            continue;
        const NodeState *node = &cursor->nodes[transfer->to];
        PAGE_ROW(arrivals, transfer->to, e, (int64_t)node->loads, (int64_t)node->reloads,
                 (int64_t)node->loaded_bytes);
        if (transfer->link != NONE) {
            const LinkState *link = &cursor->links[transfer->link];
            PAGE_ROW(transfers, transfer->link, e, load_ends[event->index],
                     (int64_t)link->transfers, (int64_t)link->bytes, (int64_t)load.bytes,
                     load.reload);
        }
    }
}

static json_t *add_tasks(const PageRun *self)
{
    const Run *run = self->run;
    PageTable *tasks = page_tables_add(self->tables, "tasks", run->n_workers, task_columns);
    PageTable *progress = page_tables_add(self->tables, "progress", 1, progress_columns);
    g_autofree uint32_t *ends = run_find_events(run, EVENT_TASK_END, run->n_tasks);
    g_autoptr(GHashTable) kernel_numbers = map_new();
    g_autoptr(GHashTable) first_members = map_new(); /* by task */
    for (uint32_t i = run->n_team_members; i-- > 0;)
        map_set(first_members, run->team_members[i].task, i);
    json_t *kernels = json_array();
    for (uint32_t e = 0; e < run->n_events; e++) {
        if (run->events[e].kind != EVENT_TASK_START)
            continue;
        const Task *task = &run->tasks[run->events[e].index];
        uint64_t key = GPOINTER_TO_SIZE(task->name);
        if (map_get(kernel_numbers, key) == NONE) {
            map_set(kernel_numbers, key, json_array_size(kernels));
            json_array_append_new(kernels, json_string(task->name));
        }
        uint32_t index = run->events[e].index;
        const int64_t row[] = {e, ends[index], map_get(kernel_numbers, key),
                               task_is_selected(self->selected_tiles, run, task)};
        page_table_add_row(tasks, task->worker, row);
        for (uint32_t i = map_get(first_members, index);
             i < run->n_team_members && run->team_members[i].task == index; i++)
            page_table_add_row(tasks, run->team_members[i].worker, row);
    }
    PAGE_ROW(progress, 0, run->window.start, 0);
    for (uint32_t i = 0; i < run->n_tasks; i++)
        PAGE_ROW(progress, 0, run->task_ends[i], i + 1);
    return kernels;
}

/* A simulated run has only the recording's waits, which say nothing of its own loads. */
static void add_waits(const PageRun *self)
{
    const Run *run = self->run;
    const Activities *activities = run_activities(self->whole->run);
    PageTable *loading = page_tables_add(self->tables, "loading", run->n_workers, wait_columns);
    PageTable *making_room =
        page_tables_add(self->tables, "makingRoom", run->n_workers, wait_columns);
    PageTable *collectives =
        page_tables_add(self->tables, "collectives", run->n_workers, wait_columns);
    for (uint32_t i = 0; i < activities->n_spans && run_knows(run, KNOWS_TIMES); i++) {
        const ActivitySpan *span = &activities->spans[i];
        if (span->activity == ACTIVITY_LOADING || span->activity == ACTIVITY_MAKING_ROOM)
            PAGE_ROW(span->activity == ACTIVITY_LOADING ? loading : making_room, span->worker,
                     span->start, span->end);
    }
    for (const Wait *wait = run->waits; wait < run->waits + run->n_waits; wait++)
        if (wait->kind == WAIT_COLLECTIVE)
            PAGE_ROW(collectives, wait->worker, wait->start, wait->end);
}

static int64_t number_or_none(uint32_t number)
{
    return number == NONE ? -1 : (int64_t)number;
}

/* `cause` is an IdleCause. */
static void add_idle_time(const PageRun *self)
{
    static const PageColumn columns[] = {{"start", HOLDS_TIME, FROM_ROW_ABOVE},
                                         {"end", HOLDS_TIME, FROM_KEY},
                                         PLAIN_COLUMN("cause"),
                                         PLAIN_COLUMN("awaited"),
                                         {0}};
    PageTable *idle = page_tables_add(self->tables, "idle", self->run->n_workers, columns);
    const IdleCauses *causes = run_idle_causes(self->run);
    for (uint32_t i = 0; causes && i < causes->n_spans; i++) {
        const IdleSpan *span = &causes->spans[i];
        if (span->cause != IDLE_UNEXPLAINED)
            PAGE_ROW(idle, span->worker, span->start, span->end, span->cause,
                     number_or_none(span->awaited));
    }
}

/* A step lasts until the next row, so a last row ends the path. `kind` is a PathKind. */
static void add_path(const PageRun *self)
{
    static const PageColumn columns[] = {
        {"start", HOLDS_TIME, FROM_ROW_ABOVE}, PLAIN_COLUMN("kind"), PLAIN_COLUMN("place"), {0}};
    PageTable *table = page_tables_add(self->tables, "path", 1, columns);
    const Path *path = run_path(self->run);
    if (!path)
        return;
    for (const PathStep *step = path->steps; step < path->steps + path->n_steps; step++)
        PAGE_ROW(table, 0, step->start, step->kind,
                 number_or_none(step->transfer != NONE ? self->run->transfers[step->transfer].link
                                                       : step->worker));
    PAGE_ROW(table, 0, self->run->window.end, PATH_UNEXPLAINED, -1);
}

json_t *page_add_node_tables(PageRun *self)
{
    add_counts(self);
    add_waits(self);
    add_idle_time(self);
    add_path(self);
    return add_tasks(self);
}
