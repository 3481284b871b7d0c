#include "render/page/page_data.h"

#include "render/context/notes.h"
#include "render/page/page_private.h"

#include <string.h>
#include <zlib.h>

/* Most of the bytes are times, which hardly pack: zlib's usual level takes over twice as long, to
 * save a twentieth. */
#define COMPRESSION_LEVEL Z_BEST_SPEED

static json_t *shown_parts_json(const PictureOptions *options)
{
    return json_pack(
        "{sb sb sb sb sb sb sb}", "title", options_show(options, PART_TITLE), "clock",
        options_show(options, PART_CLOCK), "gauges", options_show(options, PART_GAUGES), "counts",
        options_show(options, PART_COUNTS), "timeline", options_show(options, PART_TIMELINE),
        "legend", options_show(options, PART_LEGEND), "marks", options_show(options, PART_MARKS));
}

/* Appends the runs' tables to `tables`. */
static json_t *page_json(const PageExtent *extent, const Color *dark_colors, GByteArray *tables)
{
    const RenderContext *context = &extent->context;
    const PictureOptions *options = context->options;
    g_autoptr(GPtrArray) notes = text_list_new();
    notes_add_vital(&extent->page->state, notes);
    notes_add_tile_selection(&options->selection, notes);
    notes_add_doubts(&extent->page->state, notes);
    /* Each matrix of a run has a place of its own, so that a cell is always the same tile. */
    MatrixGrids *grids = matrix_grids_new(
        context, notes, context->set->is_difference ? SHARE_NEVER : SHARE_ACROSS_RUNS, 1);
    matrix_grids_divide(grids, (Scale){theme_marked_pitch(context->theme), 0, 1});

    json_t *clock = page_clock_json(extent), *runs = json_array();
    for (unsigned r = 0; r < context->set->n_runs; r++)
        json_array_append_new(
            runs, page_run_json(extent, r, grids, json_object_get(clock, "frames"), tables));
    json_t *page = json_pack(
        "{ss sf so so so sb sb so so so so}", "font", options->font, "fontSize",
        options->size.physical ? 0 : options->font_size, "shows", shown_parts_json(options),
        "notes", page_lines(notes), "omissions", page_lines(extent->omissions), "isDifference",
        context->set->is_difference, "sizeless", run_set_is_sizeless(context->set), "scheme",
        page_scheme_json(extent, options->colors), "darkScheme",
        dark_colors ? page_scheme_json(extent, dark_colors) : json_null(), "clock", clock, "runs",
        runs);
    json_object_set_new(page, "verdict", page_verdict_json(extent));
    page_add_views(page, extent, grids);
    matrix_grids_free(grids);
    return page;
}

GBytes *page_data_pack(const PageExtent *extent, const Color *dark_colors, GError **error)
{
    g_autoptr(GByteArray) plain = g_byte_array_new();
    json_t *page = page_json(extent, dark_colors, plain);
    g_autofree char *text = json_dumps(page, JSON_COMPACT);
    json_decref(page);
    g_byte_array_prepend(plain, (const guint8 *)text, strlen(text) + 1);

    uLongf size = compressBound(plain->len);
    g_autofree guint8 *packed = g_malloc(size);
    if (compress2(packed, &size, plain->data, plain->len, COMPRESSION_LEVEL) != Z_OK) {
        (void)fail(
            error,
            "there is not enough memory to pack the page; choose a window with --from and --to");
        return NULL;
    }
    return g_bytes_new_take(g_steal_pointer(&packed), size);
}
