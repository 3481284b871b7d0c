/* Each tile's place and its copies, and what happened to each copy. */
#include "render/page/page_private.h"

#include "base/sort.h"
#include "replay/analyses/tile_history.h"

#include <string.h>

static const PageColumn tile_columns[] = {RUNNING_COLUMN("grid"),
                                          RUNNING_COLUMN("cell"),
                                          RUNNING_COLUMN("x"),
                                          RUNNING_COLUMN("y"),
                                          RUNNING_COLUMN("bytes"),
                                          PLAIN_COLUMN("owner"),
                                          PLAIN_COLUMN("shrink"),
                                          {"finishes", HOLDS_TIME, FROM_ROW_ABOVE},
                                          {0}};
static const PageColumn copy_columns[] = {PLAIN_COLUMN("node"),
                                          PLAIN_COLUMN("loads"),
                                          PLAIN_COLUMN("reloads"),
                                          PLAIN_COLUMN("evictions"),
                                          {"knownUntil", HOLDS_EVENT, FROM_ZERO},
                                          {0}};
static const PageColumn revision_columns[] = {
    EVENT_COLUMN, RUNNING_COLUMN("bytes"), PLAIN_COLUMN("owner"), PLAIN_COLUMN("shrink"), {0}};
static const PageColumn registration_columns[] = {EVENT_COLUMN, PLAIN_COLUMN("phrase"), {0}};
static const PageColumn change_columns[] = {EVENT_COLUMN,
                                            PLAIN_COLUMN("phrase"),
                                            PLAIN_COLUMN("resident"),
                                            RUNNING_COLUMN("evictions"),
                                            RUNNING_COLUMN("residentFor"),
                                            {0}};
static const PageColumn load_columns[] = {EVENT_COLUMN,
                                          PLAIN_COLUMN("phrase"),
                                          UNTIL_COLUMN,
                                          RUNNING_COLUMN("loads"),
                                          RUNNING_COLUMN("reloads"),
                                          {0}};
static const PageColumn use_columns[] = {EVENT_COLUMN,
                                         PLAIN_COLUMN("phrase"),
                                         UNTIL_COLUMN,
                                         {"liveFrom", HOLDS_EVENT, FROM_ZERO},
                                         {"neededAt", HOLDS_EVENT, FROM_KEY},
                                         {0}};
static const PageColumn write_columns[] = {EVENT_COLUMN, UNTIL_COLUMN, {0}};

static int64_t owner_number(uint32_t owner)
{
    return owner == NONE ? -1 : (int64_t)owner;
}

static void add_revisions(const PageRun *self, const MatrixGrids *grids, const uint32_t *grid_of)
{
    const Run *run = self->run;
    PageTable *table = page_tables_add(self->tables, "revisions", self->n_tiles, revision_columns);
    g_autoptr(Cursor) cursor = cursor_new(run);
    for (uint32_t e = 0; e < run->n_events && run->n_revisions > 0; e++) {
        const Event *event = cursor_step(cursor);
        if (event->kind != EVENT_RESIZE && event->kind != EVENT_MIGRATE)
            continue;
        uint32_t tile = run->revisions[event->index].tile;
        const TileState *now = &cursor->tiles[tile];
        if (self->tile_numbers[tile] != NONE)
            PAGE_ROW(table, self->tile_numbers[tile], e, (int64_t)now->bytes,
                     owner_number(now->owner),
                     matrix_grid_shrink(grids, MATRIX_GRID(grids, grid_of[run->tiles[tile].matrix]),
                                        now->bytes));
    }
}

static void add_tiles(PageRun *self, const MatrixGrids *grids)
{
    const Run *run = self->run;
    PageTable *table = page_tables_add(self->tables, "tiles", 1, tile_columns);
    g_autofree Time *finishes = run_find_last_uses(run);
    g_autofree uint32_t *grid_of = g_new0(uint32_t, run->n_matrices + 1);
    for (guint g = 0; g < grids->all->len; g++)
        if (MATRIX_GRID(grids, g)->matrix[self->index] != NONE)
            grid_of[MATRIX_GRID(grids, g)->matrix[self->index]] = g;
    for (uint32_t i = 0; i < run->n_tiles; i++) {
        const Tile *tile = &run->tiles[i];
        uint32_t cell = grids->cell_of[self->index][i], grid = grid_of[tile->matrix];
        self->tile_numbers[i] = cell == NONE ? NONE : self->n_tiles++;
        if (cell != NONE)
            PAGE_ROW(table, 0, grid, cell - MATRIX_GRID(grids, grid)->first_cell, tile->x, tile->y,
                     (int64_t)tile->bytes, owner_number(tile->owner),
                     matrix_grid_shrink(grids, MATRIX_GRID(grids, grid), tile->bytes), finishes[i]);
    }
    add_revisions(self, grids, grid_of);
}

typedef struct {
    uint32_t tile, copy;
} TileCopy;

static void add_copies(PageRun *self, const NextUses *uses)
{
    const Run *run = self->run;
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(TileCopy));
    for (uint32_t i = 0; i < run->n_copies; i++) {
        uint32_t copy = run->node_copies[i];
        TileCopy pair = {self->tile_numbers[run->copies[copy].tile], copy};
        self->copy_numbers[copy] = NONE;
        if (pair.tile != NONE)
            g_array_append_val(list, pair);
    }
    sort_by_key(list, offsetof(TileCopy, tile), self->n_tiles);
    PageTable *table = page_tables_add(self->tables, "copies", self->n_tiles, copy_columns);
    for (guint i = 0; i < list->len; i++) {
        TileCopy pair = g_array_index(list, TileCopy, i);
        const CopyState *last = &self->whole->end->copies[pair.copy];
        self->copy_numbers[pair.copy] = self->n_copies++;
        PAGE_ROW(table, pair.tile, run->copies[pair.copy].node, last->loads, last->reloads,
                 last->evictions, run->cut == NEVER ? 0 : next_use_known_until(uses, pair.copy));
    }
}

/* All that decides the words for an event. The texts are interned or literal. It has no padding. */
typedef struct {
    const char *what, *task, *outcome, *verdict;
    uint32_t node, from, prefetch, kind;
} PhraseKey;

static guint hash_phrase(gconstpointer data)
{
    const PhraseKey *key = data;
    return map_hash(key->what) ^ map_hash(key->task) ^ map_hash(key->outcome) ^
           map_hash(key->verdict) ^
           map_hash(GSIZE_TO_POINTER(link_key(key->from, key->node) * 2 + key->prefetch));
}

static gboolean same_phrase(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(PhraseKey)) == 0;
}

typedef struct {
    const PageRun *page;
    Cursor *cursor;
    const NextUses *next_uses;
    const Eviction *next_eviction; /* NULL if they are not judged */
    uint32_t *load_ends, *task_starts, *task_ends;
    uint32_t *used_until; /* by copy: the last event at which a task that has started uses it */
    PageTable *registrations, *changes, *loads, *uses, *writes;
    json_t *phrases;
    GHashTable *phrase_numbers; /* by PhraseKey, plus one */
} HistoryWriter;

/* What the page marks or counts the event as. */
static const char *kind_name(const TileEvent *event)
{
    return event->kind == EVENT_EVICT        ? "eviction"
           : event->kind == EVENT_LOAD_START ? event->what
           : event->writes                   ? "write"
           : event->kind == EVENT_TASK_START ? "read"
                                             : "other";
}

static int64_t phrase_of(HistoryWriter *self, const TileEvent *event, const char *verdict)
{
    PhraseKey key = {event->what, event->task, event->outcome,  verdict,
                     event->node, event->from, event->prefetch, event->kind};
    size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(self->phrase_numbers, &key));
    if (!number) {
        g_autofree char *text = tile_event_describe(self->page->run, event);
        json_array_append_new(self->phrases,
                              json_pack("{ss ss ss? sb}", "text", text, "kind", kind_name(event),
                                        "verdict", verdict, "prefetch", event->prefetch));
        number = json_array_size(self->phrases);
        g_hash_table_insert(self->phrase_numbers, g_memdup2(&key, sizeof key),
                            GSIZE_TO_POINTER(number));
    }
    return (int64_t)number - 1;
}

/* A row also tells of the time since the copy's use before: from which event on the copy is not
 * dead, and when it is then needed. */
static void add_use(HistoryWriter *self, const TileEvent *event, uint32_t copy, int64_t phrase)
{
    uint32_t at = event->event, *until = &self->used_until[event->copy],
             own_end = event->kind == EVENT_WRITE
                           ? at
                           : self->task_ends[self->page->run->events[at].index],
             task = next_use(self->next_uses, event->copy, at),
             since = task == NONE ? at + 1 : next_use_since(self->next_uses, event->copy, at);
    /* For a copy that has been live all that time, any earlier event will do, and 0 packs best. */
    uint32_t live_from = since <= MIN(*until, at - 1) + 1 ? 0 : since - 1;
    *until = MAX(*until, own_end);
    PAGE_ROW(self->uses, copy, at, phrase, *until, live_from,
             task == NONE ? at : self->task_starts[task]);
    if (event->writes)
        PAGE_ROW(self->writes, copy, at, own_end);
}

static void add_event(uint32_t tile, const TileEvent *event, void *data)
{
    HistoryWriter *self = data;
    const PageRun *page = self->page;
    const char *verdict = event->kind == EVENT_EVICT && self->next_eviction
                              ? eviction_kind_name(self->next_eviction++->kind)
                              : NULL;
    if (page->tile_numbers[tile] == NONE)
        return;
    int64_t phrase = phrase_of(self, event, verdict);
    if (event->copy == NONE) {
        PAGE_ROW(self->registrations, page->tile_numbers[tile], event->event, phrase);
        return;
    }
    cursor_seek_event(self->cursor, event->event);
    const CopyState *state = &self->cursor->copies[event->copy];
    uint32_t copy = page->copy_numbers[event->copy];
    if (event_changes_residency(event->kind))
        PAGE_ROW(self->changes, copy, event->event, phrase, state->resident, state->evictions,
                 state->resident_for);
    else if (event->kind == EVENT_LOAD_START)
        PAGE_ROW(self->loads, copy, event->event, phrase,
                 self->load_ends[page->run->events[event->event].index], state->loads,
                 state->reloads);
    else
        add_use(self, event, copy, phrase);
}

static json_t *add_histories(const PageRun *page, const NextUses *uses)
{
    const Run *run = page->run;
    const Hindsight *hindsight = page->whole->hindsight;
    g_autoptr(Cursor) cursor = cursor_new(run);
    g_autofree uint32_t *load_ends = run_find_events(run, EVENT_LOAD_END, run->n_transfers);
    g_autofree uint32_t *task_starts = run_find_events(run, EVENT_TASK_START, run->n_tasks);
    g_autofree uint32_t *task_ends = run_find_events(run, EVENT_TASK_END, run->n_tasks);
    g_autofree uint32_t *used_until = g_new0(uint32_t, run->n_copies + 1);
    g_autoptr(GHashTable) phrase_numbers =
        g_hash_table_new_full(hash_phrase, same_phrase, g_free, NULL);
    HistoryWriter writer = {page,
                            cursor,
                            uses,
                            hindsight ? hindsight->evictions : NULL,
                            load_ends,
                            task_starts,
                            task_ends,
                            used_until,
                            .phrases = json_array(),
                            .phrase_numbers = phrase_numbers};
    writer.registrations =
        page_tables_add(page->tables, "registrations", page->n_tiles, registration_columns);
    writer.changes = page_tables_add(page->tables, "changes", page->n_copies, change_columns);
    writer.loads = page_tables_add(page->tables, "loads", page->n_copies, load_columns);
    writer.uses = page_tables_add(page->tables, "uses", page->n_copies, use_columns);
    writer.writes = page_tables_add(page->tables, "writes", page->n_copies, write_columns);
    tile_history_walk(run, add_event, &writer);
    return writer.phrases;
}

json_t *page_add_tile_tables(PageRun *self, const MatrixGrids *grids)
{
    add_tiles(self, grids);
    const NextUses *uses = run_next_uses(self->run);
    add_copies(self, uses);
    return add_histories(self, uses);
}
