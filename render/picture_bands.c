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
    const Theme *theme = picture->theme;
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
    const Theme *theme = picture->theme;
    int height = theme->size.height, width = picture->header.box.width;
    heights[HEADER] = header_height(&picture->header, theme);
    heights[CAPTIONS] = captions_height(picture->captions, picture->n_moments);
    heights[TIMELINE] = picture->timeline ? timeline_height(picture->timeline) : 0;
    if (picture->timeline && picture->tight)
        heights[TIMELINE] -= timeline_slack(picture->timeline);
    heights[LEGEND] = legend_height;
    static const int dispensable[] = {TIMELINE, LEGEND, HEADER};
    for (size_t i = 0; height && i < G_N_ELEMENTS(dispensable); i++)
        if (height_around_body(picture, heights) > height * (1 - LEAST_BODY) &&
            !(dispensable[i] == LEGEND && picture->simulation_note))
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
    return picture->layout ||
           fail(error,
                "%d panels of %d grid%s do not fit on a canvas of this size; give a larger "
                "--size or a smaller --font-size, or show less with --nodes or --matrix",
                picture->content.n_groups * picture->content.n_panels, picture->content.n_slots,
                plural(picture->content.n_slots));
}

/* The legend drops its last entries if room is short, so the note on simulation goes first. */
static void add_notes_to_legend(Picture *picture)
{
    for (guint i = 0; i < picture->notes->len; i++) {
        LegendEntry entry = {.text = text_intern(picture->notes->pdata[i])};
        GArray *entries = picture->legend.entries;
        g_array_insert_val(entries, i == 0 && picture->simulation_note ? 0 : entries->len, entry);
    }
}

/* Has the view prepare for the current layout. Returns the height that its legend needs. */
static int prepare_view(Picture *picture, PictureSetup *setup, gboolean has_header)
{
    const RenderContext *context = &picture->context;
    Legend *legend = &picture->legend;
    legend->ramp = NULL;
    g_array_set_size(legend->entries, 0);
    if (picture->view->body->prepare)
        picture->view->body->prepare(picture->body, setup, picture->layout, legend);
    if (!options_show(context->options, PART_LEGEND)) {
        legend->ramp = NULL;
        g_array_set_size(legend->entries, 0);
    }
    if (!has_header || !header_takes_notes(&picture->header, context))
        add_notes_to_legend(picture);
    return legend_draw(NULL, picture->theme, legend, picture->header.box);
}

static double tile_size(Picture *picture, gboolean tight, int legend_height)
{
    int heights[N_BANDS];
    picture->tight = tight;
    return arrange(picture, legend_height, heights, NULL)
               ? (double)picture->layout->scale.pitch / picture->layout->scale.merge
               : 0;
}

gboolean picture_lay_out(Picture *picture, PictureSetup *setup, GError **error)
{
    const RenderContext *context = &picture->context;
    const Theme *theme = context->theme;
    /* The legend depends on the size of the tiles, and that on the room which the legend leaves. */
    int heights[N_BANDS] = {0}, allowed = -1,
        needed = options_show(context->options, PART_LEGEND)
                     ? fonts_line_height(theme->fonts, FACE_BODY)
                     : 0;
    while (needed > allowed) {
        allowed = needed;
        picture->tight =
            theme->size.height && tile_size(picture, TRUE, allowed) >
                                      WORTH_TIGHTENING * tile_size(picture, FALSE, allowed);
        if (!arrange(picture, allowed, heights, error))
            return FALSE;
        needed = prepare_view(picture, setup, heights[HEADER] > 0);
    }
    heights[LEGEND] = MIN(heights[LEGEND], needed);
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
