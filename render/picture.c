#include "render/picture_private.h"

void picture_free(Picture *picture)
{
    g_clear_pointer(&picture->scene, scene_free);
    g_clear_pointer(&picture->timeline, timeline_free);
    g_clear_pointer(&picture->captions, captions_free);
    g_clear_pointer(&picture->layout, layout_free);
    if (picture->body)
        picture->view->body->close(picture->body);
    g_clear_pointer(&picture->playback, playback_free);
    g_clear_pointer(&picture->theme, theme_free);
    schedule_clear(&picture->schedule);
    run_set_deselect(&picture->set);
    g_clear_pointer(&picture->palette_builder, palette_builder_finish);
    palette_free(picture->palette);
    g_ptr_array_unref(picture->notes);
    g_ptr_array_unref(picture->warnings);
    g_array_unref(picture->legend.entries);
    g_free(picture->title);
    g_free(picture->simulation_note);
    g_free(picture);
}

static gboolean choose_moments(Picture *picture, GError **error)
{
    const RenderContext *context = &picture->context;
    const PictureOptions *options = context->options;
    gboolean accumulates = picture->view->accumulates;
    picture->n_moments = MAX(options->strip, 1);
    if (context->set->campaign)
        return TRUE;
    if (context->set->story) {
        picture->still = context->set->story->eviction->time;
        return TRUE;
    }
    if (picture->view->counts &&
        (context->set->n_runs > 1 || (!options->to.kind && !options->at.kind)))
        schedule_end_on_totals(&picture->schedule);
    gboolean chosen = options->from.kind || options->to.kind;
    Time (*time_at)(const Schedule *, double) =
        accumulates || chosen ? schedule_time : schedule_busy_time;
    picture->still = accumulates || chosen ? schedule_time(context->schedule, accumulates ? 1 : 0.5)
                                           : schedule_middle(context->schedule);
    if (options->at.kind &&
        !schedule_resolve(context->schedule, options->at, 0.5, &picture->still, error))
        return FALSE;
    Time start = context->schedule->lead->window.start;
    if ((options->at.kind ? picture->still : context->schedule->window.end) < start)
        text_list_add(picture->warnings,
                      "%s is before the run's work starts, at %s ms; times count from the start of "
                      "the trace, and 0%% is that moment",
                      options->at.kind ? "--at" : "--to", format_exact_ms(start).text);
    for (unsigned i = 0; i < options->strip; i++) {
        /* The run's own first and last moments show little, but those that a user names do. */
        gboolean to_the_ends = options->from.kind && options->to.kind && options->strip > 1;
        double position = accumulates   ? (i + 1.0) / options->strip
                          : to_the_ends ? i / (options->strip - 1.0)
                                        : (i + 0.5) / options->strip;
        picture->moments[i] =
            schedule_moment(context->schedule, time_at(context->schedule, position));
    }
    return TRUE;
}

/* A run's moments follow each other. */
static FrameGroup group_at(const Picture *picture, int index)
{
    unsigned size = run_set_group_size(picture->context.set);
    return (FrameGroup){index, index / picture->n_moments * size, size,
                        &picture->moments[index % picture->n_moments]};
}

static gboolean open_body(Picture *picture, PictureSetup *setup, GError **error)
{
    const RenderContext *context = &picture->context;
    const View *view = picture->view;
    int rows = view->timeless ? 1 : run_set_n_groups(context->set);
    picture->content = (LayoutContent){.n_groups = rows * picture->n_moments,
                                       .group_columns = rows > 1 ? context->options->strip : 0};
    if (!view->timeless)
        headings_describe(context, &picture->content);
    if (view->accumulates && context->options->from.kind) {
        Moment start = schedule_moment(context->schedule, context->schedule->window.start);
        playback_count_from(setup->playback, &start);
    }
    picture_add_notes(picture);
    picture->body = view->body->open(view, context, setup, &picture->content, error);
    return picture->body != NULL;
}

static gboolean open_parts(Picture *picture, GError **error)
{
    const RenderContext *context = &picture->context;
    const Theme *theme = context->theme;
    const RunSet *set = context->set;
    const PictureOptions *options = context->options;
    gboolean timeless = picture->view->timeless;

    /* A figure that is as high as its content goes into a page, which has its own margins. */
    gboolean in_page = theme->per_point && !theme->size.height;
    picture->margin = even_up(theme_ems(theme, in_page ? 0.1 : 0.8 + 1.8 * theme->roominess));

    picture->content.margin = picture->margin * 3 / 4;
    int width = theme->size.width - 2 * picture->margin;
    picture->header = (Header){
        .title = options_show(options, PART_TITLE) ? picture->title : "",

        .has_clock = options_show(options, PART_CLOCK) && !options->strip && !timeless,
        .box = {picture->margin, 0, width, 0},
    };
    uint32_t tile = NONE;
    if (options->tile && set->n_runs == 1 &&
        !run_find_tile(set->runs[0], options->tile, &tile, error))
        return FALSE;
    if (timeless)
        return TRUE;
    picture->captions = captions_new(context, tile, width, error);
    picture->timeline = set->story ? NULL : timeline_new(context);
    return picture->captions != NULL;
}

static void draw_static(Picture *picture, PaletteBuilder *palette)
{
    const RenderContext *context = &picture->context;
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

/* A picture that is being set up, with all that goes before its layout. */
static Picture *open_picture(const RunSet *set, const PictureOptions *options, const char *view,
                             PictureSetup *setup, GError **error)
{
    g_autoptr(Picture) picture = g_new0(Picture, 1);
    picture->set = *set;
    run_set_select(&picture->set, &options->selection);
    picture->palette = palette_new();
    picture->palette_builder = palette_builder_new(picture->palette);
    picture->notes = text_list_new();
    picture->warnings = text_list_new();
    picture->legend.entries = g_array_new(FALSE, FALSE, sizeof(LegendEntry));
    picture->title = options->title ? g_strdup(options->title) : picture_default_title(set);
    picture->simulation_note = picture_simulation_note(set);
    if (!schedule_init(&picture->schedule, &picture->set, options, error))
        return NULL;
    picture->theme = theme_new(options, picture->palette_builder, error);
    picture->view = picture->theme ? view_choose(set, view, error) : NULL;
    if (!picture->view)
        return NULL;
    picture->playback = playback_new(&picture->set);
    picture->context = (RenderContext){options, &picture->set, &picture->schedule,
                                       picture->playback, picture->theme};

    *setup = (PictureSetup){picture->palette_builder, picture->playback, picture->notes,
                            picture->warnings};
    return choose_moments(picture, error) && open_body(picture, setup, error) &&
                   open_parts(picture, error)
               ? g_steal_pointer(&picture)
               : NULL;
}

/* Where the user chose no view and the panels leave the tiles too small to read, another view may
 * do better. Returns the picture to go on with, and frees the other. */
static Picture *relieve_crowding(Picture *picture, const RunSet *set, PictureSetup *setup)
{
    const PictureOptions *options = picture->context.options;
    const View *other = options->view ? NULL : view_when_crowded(set, picture->view);
    if (!other || picture->content.n_panels == 1)
        return picture;
    double tile = picture_try_layout(picture);
    if (tile >= theme_readable_tile(picture->theme))
        return picture;

    PictureSetup other_setup;
    g_autoptr(Picture) loser = open_picture(set, options, other->name, &other_setup, NULL);
    if (!loser || picture_try_layout(loser) <= tile)
        return picture;
    Picture *winner = loser;
    loser = picture;
    *setup = other_setup;
    return winner;
}

Picture *picture_new(const RunSet *set, const PictureOptions *options, GError **error)
{
    if (!set->campaign && !selection_check(&options->selection, set->runs, set->n_runs, error))
        return NULL;
    PictureSetup setup;
    g_autoptr(Picture) picture = open_picture(set, options, options->view, &setup, error);
    if (!picture)
        return NULL;
    picture = relieve_crowding(picture, set, &setup);
    if (!picture_lay_out(picture, &setup, error))
        return NULL;
    draw_static(picture, setup.palette);
    g_clear_pointer(&picture->palette_builder, palette_builder_finish);
    return g_steal_pointer(&picture);
}

const Scene *picture_scene(Picture *picture, Moment moment)
{
    const RenderContext *context = &picture->context;
    Scene *scene = picture->scene;
    scene_rewind(scene);
    if (picture->view->timeless)
        return scene;
    if (!context->options->strip)
        picture->moments[0] = moment;
    playback_seek(picture->playback, picture->moments);
    /* What has the same count of items on every frame comes first: see raster.h. */
    if (picture->bands[HEADER].height)
        header_draw(scene, context, &picture->header, picture->moments);
    if (picture->bands[TIMELINE].height)
        timeline_draw(scene, picture->timeline, picture->moments, picture->n_moments);
    for (unsigned m = 0; m < picture->n_moments; m++) {
        playback_seek(picture->playback, &picture->moments[m]);
        for (int index = m; index < picture->content.n_groups; index += picture->n_moments) {
            FrameGroup group = group_at(picture, index);
            if (picture->layout->heading)
                heading_draw(scene, context, picture->layout, &group, !picture->view->shows_totals);
            if (picture->view->body->draw)
                picture->view->body->draw(scene, picture->body, picture->layout, &group);
        }
    }
    captions_draw(scene, picture->captions, picture->bands[CAPTIONS], picture->moments,
                  picture->n_moments);
    return scene;
}

const RenderContext *picture_context(const Picture *picture)
{
    return &picture->context;
}

Size picture_size(const Picture *picture)
{
    return picture->size;
}

const GPtrArray *picture_warnings(const Picture *picture)
{
    return picture->warnings;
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
