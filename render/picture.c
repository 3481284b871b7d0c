#include "render/picture_private.h"

Picture *picture_new(const View *view, const char *title, const PictureOptions *options,
                     PaletteBuilder *palette, GError **error)
{
    g_autoptr(Picture) picture = g_new(Picture, 1);
    *picture = (Picture){.view = view,
                         .title = options->title ? options->title : title,
                         .n_moments = MAX(options->strip, 1),
                         .legend.entries = g_array_new(FALSE, FALSE, sizeof(LegendEntry))};
    picture->content.n_groups = (int)picture->n_moments;
    if (!render_state_init(&picture->state, options, view->text_scale, palette, error))
        return NULL;

    /* A figure that is as high as its content goes into a page, which has its own margins. */
    const Theme *theme = picture->state.theme;
    gboolean in_page = theme->per_point && !theme->size.height;
    picture->margin = even_up(theme_ems(theme, in_page ? 0.1 : 0.8 + 1.8 * theme->roominess));
    picture->content.margin = picture->margin * 3 / 4;
    picture->header = (Header){
        .title = options_show(options, PART_TITLE) ? picture->title : "",
        .has_clock = options_show(options, PART_CLOCK) && !options->strip && !view->timeless,
        .box = {picture->margin, 0, theme->size.width - 2 * picture->margin, 0},
    };
    if (options->headline && options_show(options, PART_TITLE))
        picture->header.headline = options->headline;
    return g_steal_pointer(&picture);
}

void picture_free(Picture *picture)
{
    g_clear_pointer(&picture->scene, scene_free);
    g_clear_pointer(&picture->timeline, timeline_free);
    g_clear_pointer(&picture->captions, captions_free);
    g_clear_pointer(&picture->layout, layout_free);
    if (picture->body)
        picture->view->body->close(picture->body);
    render_state_clear(&picture->state);
    g_array_unref(picture->legend.entries);
    g_free(picture);
}

void picture_add_vital_notes(Picture *picture)
{
    notes_add_vital(&picture->state, picture->state.setup.notes);
    picture->n_vital_notes = picture->state.setup.notes->len;
}

/* A run's moments follow each other. */
static FrameGroup group_at(const Picture *picture, int index)
{
    unsigned size = run_set_group_size(&picture->state.set);
    return (FrameGroup){index, index / picture->n_moments * size, size,
                        &picture->moments[index % picture->n_moments]};
}

static void draw_static(Picture *picture, PaletteBuilder *palette)
{
    const RenderContext *context = &picture->state.context;
    const Theme *theme = context->theme;
    const ViewBody *body = picture->view->body;
    Scene *scene = picture->scene =
        scene_new(picture->size, theme->palette, theme->fonts, theme->inks[COLOR_BACKGROUND],
                  theme->inks[COLOR_TEXT]);
    scene_box(scene, (Rect){0, 0, picture->size.width, picture->size.height},
              theme->inks[COLOR_BACKGROUND]);
    if (picture->bands[HEADER].height)
        header_draw_static(scene, context, &picture->header);
    for (int index = 0; body->draw_static && index < picture->content.n_groups; index++) {
        FrameGroup group = group_at(picture, index);
        body->draw_static(scene, picture->body, picture->layout, &group);
    }
    if (picture->bands[TIMELINE].height)
        timeline_draw_static(scene, picture->timeline, palette, picture->bands[TIMELINE]);
    if (picture->bands[LEGEND].height)
        legend_draw(scene, theme, &picture->legend, picture->bands[LEGEND]);
    if (picture->legend_in_hole)
        legend_draw_in(scene, theme, &picture->legend, layout_hole(picture->layout));
    scene_keep(scene);
}

gboolean picture_finish(Picture *picture, GError **error)
{
    if (picture->view->timeless || !picture->view->body->open)
        picture->captions = captions_of_scene(&picture->state.context, picture->header.box.width);
    if (!picture_lay_out(picture, &picture->state.setup, error))
        return FALSE;
    draw_static(picture, picture->state.setup.palette);
    return TRUE;
}

static void draw_moments(Picture *picture)
{
    const RenderContext *context = &picture->state.context;
    Scene *scene = picture->scene;
    playback_seek(picture->state.setup.playback, picture->moments);
    /* What has the same count of items on every frame comes first: see raster.h. */
    if (picture->bands[HEADER].height)
        header_draw(scene, context, &picture->header, picture->moments);
    if (picture->bands[TIMELINE].height)
        timeline_draw(scene, picture->timeline, picture->moments, picture->n_moments);
    for (unsigned m = 0; m < picture->n_moments; m++) {
        playback_seek(picture->state.setup.playback, &picture->moments[m]);
        for (int index = m; index < picture->content.n_groups; index += picture->n_moments) {
            FrameGroup group = group_at(picture, index);
            if (picture->layout->heading)
                heading_draw(scene, context, picture->layout, &group, picture->run_inks[group.run],
                             !picture->view->shows_totals);
            if (picture->view->body->draw)
                picture->view->body->draw(scene, picture->body, picture->layout, &group);
        }
    }
}

const Scene *picture_scene(Picture *picture, Moment moment)
{
    const RenderContext *context = &picture->state.context;
    Scene *scene = picture->scene;
    scene_rewind(scene);
    if (!context->options->strip)
        picture->moments[0] = moment;
    for (unsigned m = 0; m < picture->n_moments; m++)
        picture->moments[m].elapsed = moment.elapsed;
    if (!picture->view->timeless)
        draw_moments(picture);
    if (picture->captions)
        captions_draw(scene, picture->captions, picture->bands[CAPTIONS], picture->moments,
                      picture->n_moments);
    return scene;
}

GArray *picture_list_grids(const Picture *picture, const Moment *moment)
{
    GArray *grids = g_array_new(FALSE, FALSE, sizeof(ShownGrid));
    const ViewBody *body = picture->view->body;
    if (!body->list_grids || picture->state.context.options->strip)
        return grids;
    for (int index = 0; index < picture->content.n_groups; index++) {
        FrameGroup group = group_at(picture, index);
        group.moment = moment;
        body->list_grids(picture->body, picture->layout, &group, grids);
    }
    return grids;
}

gboolean picture_tells_finding(const Picture *picture)
{
    return picture->tells_finding;
}

const RenderContext *picture_context(const Picture *picture)
{
    return &picture->state.context;
}

Size picture_size(const Picture *picture)
{
    return picture->size;
}

const GPtrArray *picture_warnings(const Picture *picture)
{
    return picture->state.setup.warnings;
}

const View *picture_view(const Picture *picture)
{
    return picture->view;
}

const char *picture_title(const Picture *picture)
{
    return picture->title;
}

Time picture_still(const Picture *picture)
{
    return picture->still;
}

char *picture_describe(const Picture *picture, gboolean still)
{
    return picture->description ? g_strdup(picture->description)
                                : picture->describe(picture, still);
}
