/* How a frame's height is shared among its header, body, captions, timeline and legend. */
#include "render/picture_private.h"

/* The other bands give way before the body gets less than this share of the height. */
#define LEAST_BODY 0.45
/* The bands close up if that makes a tile this many times as large. */
#define WORTH_TIGHTENING 1.2
/* In points. With its caption, such a figure fits the smallest page, which is LNCS's. */
#define HIGHEST_FIGURE 490

static int top_margin(const Picture *picture)
{
    return even_up(picture->margin * (picture->tight ? 1 : 2) / 3);
}

static int spacing(const Picture *picture)
{
    const Theme *theme = picture->state.theme;
    return theme_ems(theme, 0.45 + (picture->tight ? 0.1 : 0.65) * theme->roominess);
}

static int height_around_body(const Picture *picture, const int heights[N_BANDS])
{
    int sum = 2 * top_margin(picture);
    for (int band = 0; band < N_BANDS; band++)
        sum += band != BODY && heights[band] ? heights[band] + spacing(picture) : 0;
    return sum;
}

/* Lays out the body beside a legend of that height, and leaves every band's in `heights`. */
static gboolean arrange(Picture *picture, int legend_height, int heights[N_BANDS], GError **error)
{
    const Theme *theme = picture->state.theme;
    int height = theme->size.height, width = picture->header.box.width;
    heights[HEADER] = header_height(&picture->header, theme);
    heights[CAPTIONS] =
        picture->captions ? captions_height(picture->captions, picture->n_moments) : 0;
    heights[TIMELINE] = picture->timeline ? timeline_height(picture->timeline) : 0;
    if (picture->timeline && picture->tight)
        heights[TIMELINE] -= timeline_slack(picture->timeline);
    heights[LEGEND] = legend_height;
    static const int dispensable[] = {TIMELINE, LEGEND, HEADER};
    for (size_t i = 0; height && i < G_N_ELEMENTS(dispensable); i++)
        if (height_around_body(picture, heights) > height * (1 - LEAST_BODY) &&
            !(dispensable[i] == LEGEND && picture->n_vital_notes > 0))
            heights[dispensable[i]] = 0;

    g_clear_pointer(&picture->layout, layout_free);
    int highest = theme->per_point
                      ? HIGHEST_FIGURE * theme->per_point - height_around_body(picture, heights)
                      : LIMIT_CANVAS * 3 / 4;
    picture->layout =
        height
            ? layout_new(&picture->content,
                         (Size){width, height - height_around_body(picture, heights)})
            : layout_new_for_width(&picture->content, width, MAX(MIN(width * 3 / 2, highest), 100));
    if (!picture->layout && picture->misfit)
        return fail(error, "%s", picture->misfit);
    return picture->layout ||
           fail(error,
                "%d panels of %d grid%s do not fit on a canvas of this size; give a larger "
                "--size or a smaller --font-size, or show less with --nodes or --matrix",
                picture->content.n_groups * picture->content.n_panels, picture->content.n_slots,
                plural(picture->content.n_slots));
}

/* The legend drops its last entries if room is short, so the vital notes go first. */
static void add_notes_to_legend(Picture *picture)
{
    for (guint i = 0; i < picture->state.setup.notes->len; i++) {
        LegendEntry entry = {.text = text_intern(picture->state.setup.notes->pdata[i])};
        GArray *entries = picture->legend.entries;
        g_array_insert_val(entries, i < picture->n_vital_notes ? i : entries->len, entry);
    }
}

/* Puts what a square is, and the notes, beside the title. What does not fit goes in the legend. */
static void place_notes(Picture *picture, gboolean has_header)
{
    /* From the most that can be said. `square` is 2 for the long form and 1 for the short one. */
    static const struct {
        int square;
        gboolean notes;
    } remarks[] = {{2, TRUE}, {1, TRUE}, {2, FALSE}, {1, FALSE}, {0, TRUE}, {0, FALSE}};
    const Legend *legend = &picture->legend;
    for (size_t i = 0; i < G_N_ELEMENTS(remarks); i++) {
        int square = legend->square ? remarks[i].square : 0;
        g_autoptr(GString) text = g_string_new(square ? legend->square : NULL);
        g_string_append(text, square == 2 && legend->meaning ? legend->meaning : "");
        for (guint n = 0; remarks[i].notes && n < picture->state.setup.notes->len; n++)
            g_string_append_printf(text, "%s%s", text->len ? "  ·  " : "",
                                   (char *)picture->state.setup.notes->pdata[n]);
        if (text->len > 0 &&
            (!has_header || !header_fits(&picture->header, &picture->state.context, text->str)))
            continue;
        picture->header.remark = text->len > 0 ? text_intern(text->str) : NULL;
        if (!remarks[i].notes)
            add_notes_to_legend(picture);
        /* A figure with no header has a caption to say it. */
        if (!square && legend->square && has_header)
            legend_add(&picture->legend, (CellStyle){0}, "%s", legend->square);
        return;
    }
}

static void empty_legend(Legend *legend)
{
    *legend = (Legend){.entries = g_array_set_size(legend->entries, 0)};
}

/* Has the view prepare for the current layout. Returns the height that its legend needs. */
static int prepare_view(Picture *picture, PictureSetup *setup, gboolean has_header)
{
    Legend *legend = &picture->legend;
    empty_legend(legend);
    if (picture->view->body->prepare)
        picture->view->body->prepare(picture->body, setup, picture->layout, legend);
    if (!options_show(picture->state.context.options, PART_LEGEND))
        empty_legend(legend);
    place_notes(picture, has_header);
    return legend_draw(NULL, picture->state.theme, legend, picture->header.box);
}

static double tile_size(Picture *picture, gboolean tight, int legend_height)
{
    int heights[N_BANDS];
    picture->tight = tight;
    return arrange(picture, legend_height, heights, NULL) ? layout_tile_size(picture->layout) : 0;
}

static int usual_legend_height(const Picture *picture)
{
    return options_show(picture->state.context.options, PART_LEGEND)
               ? legend_line_height(picture->state.theme)
               : 0;
}

static gboolean is_worth_tightening(Picture *picture, int legend_height)
{
    return picture->state.theme->size.height &&
           tile_size(picture, TRUE, legend_height) >
               WORTH_TIGHTENING * tile_size(picture, FALSE, legend_height);
}

double picture_try_layout(Picture *picture)
{
    int legend_height = usual_legend_height(picture);
    return tile_size(picture, is_worth_tightening(picture, legend_height), legend_height);
}

/* The legend depends on the size of the tiles, and that on the room which the legend leaves. */
static gboolean arrange_above_legend(Picture *picture, PictureSetup *setup, int heights[N_BANDS],
                                     GError **error)
{
    int allowed = -1, needed = usual_legend_height(picture);
    while (needed > allowed) {
        allowed = needed;
        picture->tight = is_worth_tightening(picture, allowed);
        if (!arrange(picture, allowed, heights, error))
            return FALSE;
        needed = prepare_view(picture, setup, heights[HEADER] > 0);
    }
    heights[LEGEND] = MIN(heights[LEGEND], needed);
    return TRUE;
}

/* Whether the panels leave a hole that holds the legend. It then needs no band. */
static gboolean arrange_around_legend(Picture *picture, PictureSetup *setup, int heights[N_BANDS])
{
    picture->tight = FALSE;
    if (!arrange(picture, 0, heights, NULL) || rect_is_empty(layout_hole(picture->layout)) ||
        prepare_view(picture, setup, heights[HEADER] > 0) == 0)
        return FALSE;
    Rect hole = layout_hole(picture->layout);
    return legend_draw_in(NULL, picture->state.theme, &picture->legend, hole);
}

gboolean picture_lay_out(Picture *picture, PictureSetup *setup, GError **error)
{
    const Theme *theme = picture->state.theme;
    int heights[N_BANDS] = {0};
    picture->legend_in_hole = arrange_around_legend(picture, setup, heights);
    if (!picture->legend_in_hole && !arrange_above_legend(picture, setup, heights, error))
        return FALSE;
    heights[BODY] = picture->layout->bounds.height;
    int least = height_around_body(picture, heights) + heights[BODY];
    picture->size =
        (Size){theme->size.width, theme->size.height ? theme->size.height : even_up(least)};
    int spare = picture->size.height - least;
    if (heights[TIMELINE]) {
        int more = MIN(spare * 2 / 3, timeline_useful_extra(picture->timeline));
        heights[TIMELINE] += more;
        spare -= more;
    }
    heights[BODY] += spare;
    Rect rest = {picture->margin, top_margin(picture), picture->header.box.width, 0};
    for (int band = 0; band < N_BANDS; band++) {
        picture->bands[band] = rect_take_top(&rest, heights[band]);
        rect_take_top(&rest, heights[band] ? spacing(picture) : 0);
    }
    picture->header.box = picture->bands[HEADER];
    layout_place(picture->layout, picture->bands[BODY]);
    return TRUE;
}
