#include "render/views/cell_turns.h"

#include "replay/model/cursor.h"

/* The first and the last event of a tile's time in any memory. `last` is NONE if it stays. */
typedef struct {
    uint32_t first, last;
    uint32_t holders;
} Presence;

/* The event brings or takes the tile. `change` is that in the count of its holders. */
static void note(Presence *all, const Matrix *matrix, uint32_t tile, uint32_t event, int change)
{
    if (tile - matrix->first_tile >= matrix->n_tiles)
        return;
    Presence *presence = &all[tile - matrix->first_tile];
    presence->first = MIN(presence->first, event);
    presence->holders += change;
    presence->last = presence->holders == 0 && change < 0 ? event : NONE;
}

static Presence *find_presences(const Run *run, const Matrix *matrix)
{
    Presence *all = g_new(Presence, matrix->n_tiles);
    for (uint32_t i = 0; i < matrix->n_tiles; i++)
        all[i] = (Presence){NONE, NONE, 0};
    for (uint32_t e = 0; e < run->n_events; e++) {
        const Event *event = &run->events[e];
        const Transfer *load = event_started_load(run, event);
        if (event_changes_residency(event->kind))
            note(all, matrix, run->copies[event->index].tile, e,
                 event_gains_copy(event->kind) ? 1 : -1);
        for (uint32_t i = 0; load && i < load->n_payload; i++)
            note(all, matrix, run->payload[load->first_payload + i].tile, e, 0);
    }
    return all;
}

typedef struct {
    uint32_t event, tile;
    gboolean leaves;
} Move;

static int by_event(gconstpointer left, gconstpointer right)
{
    return COMPARE(((const Move *)left)->event, ((const Move *)right)->event);
}

static GArray *list_moves(const Run *run, const Matrix *matrix)
{
    g_autofree Presence *all = find_presences(run, matrix);
    GArray *moves = g_array_new(FALSE, FALSE, sizeof(Move));
    for (uint32_t i = 0; i < matrix->n_tiles; i++) {
        if (all[i].first != NONE)
            g_array_append_vals(moves, &(Move){all[i].first, i, FALSE}, 1);
        if (all[i].last != NONE)
            g_array_append_vals(moves, &(Move){all[i].last, i, TRUE}, 1);
    }
    g_array_sort(moves, by_event);
    return moves;
}

/* A tile takes the cell that has been free the longest, so that the marks of the last one stay as
 * long as they can. */
CellTurn *cell_turns_find(const Run *run, uint32_t matrix, uint32_t *n_cells)
{
    uint32_t n_tiles = run->matrices[matrix].n_tiles, n_gone = 0, n_replaced = 0;
    g_autoptr(GArray) moves = list_moves(run, &run->matrices[matrix]);
    g_autofree uint32_t *gone = g_new0(uint32_t, n_tiles); /* tiles, as they left */
    CellTurn *turns = g_new(CellTurn, n_tiles);
    for (uint32_t i = 0; i < n_tiles; i++)
        turns[i] = (CellTurn){NONE, {0, 0}};
    *n_cells = 0;
    for (guint i = 0; i < moves->len; i++) {
        Move move = g_array_index(moves, Move, i);
        Time time = run->events[move.event].time;
        if (move.leaves) {
            gone[n_gone++] = move.tile;
        } else if (n_replaced < n_gone) {
            CellTurn *before = &turns[gone[n_replaced++]];
            before->turn.end = time;
            turns[move.tile] = (CellTurn){before->cell, {time, NEVER}};
        } else {
            turns[move.tile] = (CellTurn){(*n_cells)++, {LONG_AGO, NEVER}};
        }
    }
    return turns;
}
