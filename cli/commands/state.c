#include "cli/command.h"
#include "cli/console.h"
#include "cli/reports/stats.h"
#include "cli/runs.h"
#include "replay/model/cursor.h"
#include "replay/model/selection.h"

#include <string.h>

/* A larger matrix is listed, not drawn. */
#define LARGEST_MAP 100

static int by_place(gconstpointer left, gconstpointer right)
{
    const Tile *a = *(Tile *const *)left, *b = *(Tile *const *)right;
    if (a->matrix != b->matrix)
        return COMPARE(a->matrix, b->matrix);
    return a->x != b->x ? COMPARE(a->x, b->x) : COMPARE(a->y, b->y);
}

static GPtrArray *resident_tiles(const Cursor *cursor, uint32_t node)
{
    const Run *run = cursor->run;
    GPtrArray *tiles = g_ptr_array_new();
    for (uint32_t i = run->node_copies_from[node]; i < run->node_copies_from[node + 1]; i++) {
        Tile *tile = &run->tiles[run->copies[run->node_copies[i]].tile];
        if (cursor->copies[run->node_copies[i]].resident &&
            tile_is_selected(cursor->selected_tiles, tile - run->tiles))
            g_ptr_array_add(tiles, tile);
    }
    g_ptr_array_sort(tiles, by_place);
    return tiles;
}

static gboolean is_only_copy(const Cursor *cursor, const Tile *tile)
{
    return cursor->tiles[tile - cursor->run->tiles].copies == 1;
}

static void add_rows(Table *table, const Cursor *cursor, uint32_t node, const GPtrArray *tiles)
{
    for (guint i = 0; i < tiles->len; i++) {
        const Tile *tile = tiles->pdata[i];
        table_text(table, node_id(&cursor->run->nodes[node]).text);
        table_text(table, cursor->run->matrices[tile->matrix].name);
        table_number(table, short_text("%d", tile->x).text);
        table_number(table, short_text("%d", tile->y).text);
        table_text(table, is_only_copy(cursor, tile) ? "owner" : "shared");
    }
}

typedef char TextMap[LARGEST_MAP][2 * LARGEST_MAP + 1];

static char *cell_of(TextMap map, const Tile *tile, gboolean turned)
{
    return turned ? &map[tile->column][2 * tile->row] : &map[tile->row][2 * tile->column];
}

static void print_map(const Cursor *cursor, const Matrix *matrix, const Tile *const *tiles,
                      size_t count, Orientation orientation)
{
    uint32_t shown = 0;
    for (uint32_t i = matrix->first_tile; i < matrix->first_tile + matrix->n_tiles; i++)
        shown += tile_is_selected(cursor->selected_tiles, i);
    printf("  %s: %s of %s tile%s\n", matrix->name, format_count(count).text,
           format_count(shown).text, plural(shown));
    if (matrix->columns > LARGEST_MAP || matrix->rows > LARGEST_MAP) {
        puts("    too large to draw here; --csv lists them");
        return;
    }
    gboolean turned = selection_turns(orientation, matrix);
    uint32_t rows = turned ? matrix->columns : matrix->rows;
    TextMap map = {0};
    for (uint32_t row = 0; row < rows; row++)
        memset(map[row], ' ', 2 * (turned ? matrix->rows : matrix->columns));
    for (uint32_t i = matrix->first_tile; i < matrix->first_tile + matrix->n_tiles; i++)
        if (tile_is_selected(cursor->selected_tiles, i))
            *cell_of(map, &cursor->run->tiles[i], turned) = '.';
    for (size_t i = 0; i < count; i++)
        *cell_of(map, tiles[i], turned) = is_only_copy(cursor, tiles[i]) ? '#' : 'o';
    for (uint32_t row = 0; row < rows; row++)
        printf("    %s\n", g_strchomp(map[row]));
}

static void print_node(const Cursor *cursor, uint32_t node, const GPtrArray *list,
                       Orientation orientation)
{
    const Run *run = cursor->run;
    const Tile *const *tiles = (const Tile *const *)list->pdata;
    printf("\n%s (%s): ", run->nodes[node].name, node_id(&run->nodes[node]).text);
    if (run->nodes[node].missing)
        puts("unknown");
    else
        printf("%s tile%s, %s\n", format_count(cursor->nodes[node].tiles).text,
               plural(cursor->nodes[node].tiles),
               run->sizeless ? "size unknown" : format_bytes(cursor->nodes[node].bytes).text);
    for (guint first = 0, end = 0; first < list->len; first = end) {
        while (end < list->len && tiles[end]->matrix == tiles[first]->matrix)
            end++;
        print_map(cursor, &run->matrices[tiles[first]->matrix], tiles + first, end - first,
                  orientation);
    }
}

static gboolean run_state(const Options *options, GError **error)
{
    const PictureOptions *picture = &options->picture;
    g_autoptr(Run) run = runs_read_one(options, error);
    Time time = 0;
    if (!run || !when_resolve(run, picture->at, 0.5, &time, error) ||
        !selection_check(&picture->selection, (const Run *const[]){run}, 1, error))
        return FALSE;
    if (!(run->knows & KNOWS_RESIDENCY))
        return fail(error,
                    "%s: residency was not recorded, so the state is unknown; `tilereel stats` "
                    "gives what the trace can tell",
                    options->operands[0]);
    if (time > run->end)
        console_warn("--at is past the end of the trace, at %s ms; this is its last state",
                     format_exact_ms(run->end).text);
    g_autofree uint8_t *selected_tiles = selection_tiles(&picture->selection, run);
    g_autoptr(Cursor) cursor = cursor_new_selecting(run, selected_tiles);
    cursor_seek(cursor, time);

    Table *table = options->csv ? table_new(TRUE, "node,matrix,x,y,state") : NULL;
    if (!table) {
        report_simulation(run);
        printf("At %s ms.   # only copy   o shared copy   . absent\n", format_exact_ms(time).text);
    }
    for (uint32_t node = 0; node < run->n_nodes; node++) {
        if (!selection_has_node(&picture->selection, &run->nodes[node]))
            continue;
        g_autoptr(GPtrArray) tiles = resident_tiles(cursor, node);
        if (table)
            add_rows(table, cursor, node, tiles);
        else
            print_node(cursor, node, tiles, picture->orientation);
    }
    if (table)
        table_finish(table);
    return TRUE;
}

const Command state_command = {
    .name = "state",
    .operands = "TRACE... [--at WHEN]",
    .summary = "Say which tiles were resident where",
    .examples = "  tilereel state prof_file_me_0 --at 412.5ms\n"
                "  tilereel state run/ --at task:300 --nodes gpu --csv\n",
    .audience = FOR_STATE,
    .least = 1,
    .most = LIMIT_FILES,
    .run = run_state,
};
