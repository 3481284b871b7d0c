#include "replay/model/selection.h"

#include <string.h>

#define WORD(words, i) g_array_index(words, const char *, i)

gboolean selection_has_node(const Selection *selection, const Node *node)
{
    for (guint i = 0; i < selection->nodes->len; i++)
        if (node_matches(node, WORD(selection->nodes, i)))
            return TRUE;
    return selection->nodes->len == 0;
}

/* Sets `selected_tiles` for the region's tiles, unless it is NULL. Returns whether there are any.
 */
static gboolean pick_region(const Region *region, const Run *run, uint8_t *selected_tiles)
{
    uint32_t matrix = region->matrix ? run_find_matrix(run, region->matrix) : NONE;
    gboolean any = FALSE;
    for (uint32_t i = 0; i < run->n_tiles; i++) {
        const Tile *tile = &run->tiles[i];
        if ((region->matrix && tile->matrix != matrix) || tile->x < region->x_low ||
            tile->x > region->x_high || tile->y < region->y_low || tile->y > region->y_high)
            continue;
        any = TRUE;
        if (selected_tiles)
            selected_tiles[i] = TRUE;
    }
    return any;
}

uint8_t *selection_tiles(const Selection *selection, const Run *run)
{
    const GArray *words = selection->matrices, *regions = selection->regions;
    if (words->len == 0 && regions->len == 0)
        return NULL;
    g_autofree uint8_t *named = g_new0(uint8_t, run->n_matrices + 1);
    for (guint i = 0; i < words->len; i++)
        if (run_find_matrix(run, WORD(words, i)) != NONE)
            named[run_find_matrix(run, WORD(words, i))] = TRUE;
    uint8_t *selected_tiles = g_new0(uint8_t, run->n_tiles + 1);
    for (guint i = 0; i < regions->len; i++)
        pick_region(&g_array_index(regions, Region, i), run, selected_tiles);
    for (uint32_t i = 0; i < run->n_tiles; i++)
        selected_tiles[i] = (selected_tiles[i] || regions->len == 0) &&
                            (named[run->tiles[i].matrix] || words->len == 0);
    return selected_tiles;
}

gboolean matrix_is_selected(const uint8_t *selected_tiles, const Matrix *matrix)
{
    return !selected_tiles || memchr(&selected_tiles[matrix->first_tile], TRUE, matrix->n_tiles);
}

gboolean task_is_selected(const uint8_t *selected_tiles, const Run *run, const Task *task)
{
    for (uint32_t i = 0; selected_tiles && i < task->n_operands; i++)
        if (selected_tiles[run->operands[task->first_operand + i].tile])
            return TRUE;
    return !selected_tiles;
}

SelectedLoad selected_load(const uint8_t *selected_tiles, const Run *run, const Transfer *transfer)
{
    SelectedLoad whole = {transfer->bytes, TRUE, transfer->reload}, part = {0};
    if (!selected_tiles)
        return whole;
    uint32_t count = 0;
    for (uint32_t i = 0; i < transfer->n_payload; i++) {
        const PayloadTile *payload = &run->payload[transfer->first_payload + i];
        if (!selected_tiles[payload->tile])
            continue;
        count++;
        part = (SelectedLoad){part.bytes + run->tiles[payload->tile].bytes, TRUE,
                              part.reload || payload->reload};
    }
    return count > 0 && count == transfer->n_payload ? whole : part;
}

gboolean selection_check_node(const char *flag, const char *word, const Run *const *runs,
                              unsigned n_runs, GError **error)
{
    for (unsigned r = 0; r < n_runs; r++)
        for (uint32_t i = 0; i < runs[r]->n_nodes; i++)
            if (node_matches(&runs[r]->nodes[i], word))
                return TRUE;
    g_autoptr(GString) names = g_string_new(NULL);
    for (uint32_t i = 0; i < runs[0]->n_nodes && i < 8; i++)
        g_string_append_printf(names, "%s%s (%s)", i ? ", " : "", runs[0]->nodes[i].name,
                               node_id(&runs[0]->nodes[i]).text);
    return misuse(error, "%s: there is no node %s; the run has %s%s", flag, word, names->str,
                  runs[0]->n_nodes > 8 ? " and more" : "");
}

static gboolean check_matrix(const char *flag, const char *word, const Run *const *runs,
                             unsigned n_runs, GError **error)
{
    for (unsigned r = 0; r < n_runs; r++)
        if (run_find_matrix(runs[r], word) != NONE)
            return TRUE;
    g_autofree char *names = run_matrix_names(runs[0]);
    return misuse(error, "%s: there is no matrix %s; the run has %s", flag, word, names);
}

static gboolean check_region(const Region *region, const Run *const *runs, unsigned n_runs,
                             GError **error)
{
    if (region->matrix && !check_matrix("--region", region->matrix, runs, n_runs, error))
        return FALSE;
    for (unsigned r = 0; r < n_runs; r++)
        if (pick_region(region, runs[r], NULL))
            return TRUE;
    const Run *run = runs[0];
    uint32_t index = region->matrix ? run_find_matrix(run, region->matrix) : 0;
    if (index >= run->n_matrices)
        return misuse(error,
                      "--region %s: the run has no tile there; `tilereel stats` lists its matrices",
                      region->text);
    const Matrix *matrix = &run->matrices[index];
    Region all = {NULL, NULL, INT32_MAX, INT32_MIN, INT32_MAX, INT32_MIN};
    for (uint32_t i = matrix->first_tile; i < matrix->first_tile + matrix->n_tiles; i++) {
        const Tile *tile = &run->tiles[i];
        all = (Region){NULL,
                       NULL,
                       MIN(all.x_low, tile->x),
                       MAX(all.x_high, tile->x),
                       MIN(all.y_low, tile->y),
                       MAX(all.y_high, tile->y)};
    }
    return misuse(error, "--region %s: there is no tile there; give the %s, within %s:%d-%d,%d-%d",
                  region->text,
                  matrix->transposed ? "rows and then the columns" : "columns and then the rows",
                  matrix->name, all.x_low, all.x_high, all.y_low, all.y_high);
}

gboolean selection_check(const Selection *selection, const Run *const *runs, unsigned n_runs,
                         GError **error)
{
    for (guint i = 0; i < selection->nodes->len; i++)
        if (!selection_check_node("--nodes", WORD(selection->nodes, i), runs, n_runs, error))
            return FALSE;
    for (guint i = 0; i < selection->matrices->len; i++)
        if (!check_matrix("--matrix", WORD(selection->matrices, i), runs, n_runs, error))
            return FALSE;
    for (guint i = 0; i < selection->regions->len; i++)
        if (!check_region(&g_array_index(selection->regions, Region, i), runs, n_runs, error))
            return FALSE;
    for (unsigned r = 0; r < n_runs; r++) {
        g_autofree uint8_t *selected_tiles = selection_tiles(selection, runs[r]);
        if (!selected_tiles || memchr(selected_tiles, TRUE, runs[r]->n_tiles))
            return TRUE;
    }
    return misuse(error, "no tile is in both --matrix and --region; leave out --matrix");
}

gboolean selection_turns(Orientation orientation, const Matrix *matrix)
{
    return matrix->origin != GRID_ORDER &&
           (orientation == ORIENT_UPRIGHT ? matrix->transposed : orientation == ORIENT_ROW_FIRST);
}
