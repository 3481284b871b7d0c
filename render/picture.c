#include "render/picture.h"

#include "render/parts/captions.h"
#include "render/parts/header.h"
#include "render/parts/timeline.h"
#include "replay/model/selection.h"

/* The bands of a frame, from the top. */
enum {
    HEADER,
    BODY,
    CAPTIONS,
    TIMELINE,
    LEGEND,
    N_BANDS
};

/* The other bands give way before the body gets less than this share of the height. */
#define LEAST_BODY 0.45
#define WORTH_TIGHTENING 1.2 /* times the size of a tile */
#define HIGHEST_FIGURE                                                                             \
    490 /* points: with its caption, it fits the smallest page, which is LNCS's */

struct Picture {
    Stage *stage;
    const View *view;
    void *body;
    char *title;
    Time still;
    Moment moments[LIMIT_STRIP];
    unsigned n_moments;

    LayoutContent content;
    Layout *layout;
    Header header;
    Captions *captions;
    Timeline *timeline;
    Legend legend;
    int margin;
    gboolean tight; /* the bands close up, for the sake of larger tiles */
    Rect bands[N_BANDS];
    Scene *scene;
};

void picture_free(Picture *picture)
{
    g_clear_pointer(&picture->scene, scene_free);
    g_clear_pointer(&picture->timeline, timeline_free);
    g_clear_pointer(&picture->captions, captions_free);
    g_clear_pointer(&picture->layout, layout_free);
    g_clear_pointer(&picture->body, picture->view->body->close);
    g_clear_pointer(&picture->stage, stage_free);
    g_array_unref(picture->legend.entries);
    g_free(picture->title);
    g_free(picture);
}

static char *default_title(const RunSet *set)
{
    GString *title = g_string_new(NULL);
    for (unsigned i = 0; i < set->n_runs; i++)
        g_string_append_printf(title, "%s%s", i ? " vs " : "", set->labels[i]);
    return g_string_free(title, FALSE);
}

static gboolean choose_moments(Picture *picture, GError **error)
{
    Stage *stage = picture->stage;
    const PictureOptions *options = stage->options;
    gboolean accumulates = picture->view->accumulates;
    if (picture->view->counts && (stage->n_runs > 1 || (!options->to.kind && !options->at.kind)))
        schedule_end_on_totals(&stage->schedule);
    gboolean chosen = options->from.kind || options->to.kind;
    Time (*time_at)(const Schedule *, double) =
        accumulates || chosen ? schedule_time : schedule_busy_time;
    picture->still = time_at(&stage->schedule, accumulates ? 1 : 0.5);
    if (options->at.kind &&
        !schedule_resolve(&stage->schedule, options->at, 0.5, &picture->still, error))
        return FALSE;
    Time start = stage->schedule.lead->window.start;
    if ((options->at.kind ? picture->still : stage->schedule.window.end) < start)
        stage_warn(stage,
                   "%s is before the run's work starts, at %s ms; times count from the start of "
                   "the trace, and 0%% is that moment",
                   options->at.kind ? "--at" : "--to", format_exact_ms(start).text);
    picture->n_moments = MAX(options->strip, 1);
    for (unsigned i = 0; i < options->strip; i++) {
        /* The run's own first and last moments show little, but those that a user names do. */
        gboolean to_the_ends = options->from.kind && options->to.kind && options->strip > 1;
        double position = accumulates   ? (i + 1.0) / options->strip
                          : to_the_ends ? i / (options->strip - 1.0)
                                        : (i + 0.5) / options->strip;
        picture->moments[i] =
            schedule_moment(&stage->schedule, time_at(&stage->schedule, position));
    }
    return TRUE;
}

/* A run's moments follow each other. */
static FrameGroup group_at(const Picture *picture, int index)
{
    return (FrameGroup){index, index / picture->n_moments, picture->stage->options->diff ? 2 : 1,
                        &picture->moments[index % picture->n_moments]};
}

/* What a reader of the frame alone must know about the runs. */
static void note_runs(Stage *stage, const View *view)
{
    const Schedule *schedule = &stage->schedule;
    Time skipped = 0;
    for (unsigned i = 0; i < schedule->n_skips; i++)
        skipped += interval_length(schedule->skips[i]);
    if (skipped > 0 && !view->timeless)
        stage_note(stage, "%s %s of idle time",
                   stage_shows(stage, PART_TIMELINE) ? "grey bands skip" : "skips",
                   format_span(skipped).text);
    for (unsigned i = 0; i < stage->n_runs; i++) {
        const Run *run = stage->runs[i];
        g_autofree char *label =
            stage->n_runs > 1 ? g_strconcat(stage->labels[i], ": ", NULL) : g_strdup("");
        if (run->thrashing_reloads > 0)
            stage_note(stage, "%sthrashing after the last task", label);
        if (run->n_violations > 0)
            stage_note(stage, "%sfails law %d, so this may be wrong", label,
                       run->violations[0].law + 1);
    }
}

static gboolean open_parts(Picture *picture, GError **error)
{
    Stage *stage = picture->stage;
    const PictureOptions *options = stage->options;
    const View *view = picture->view;
    int rows = options->diff || view->timeless ? 1 : stage->n_runs;
    picture->content = (LayoutContent){.n_groups = rows * picture->n_moments,
                                       .group_columns = rows > 1 ? options->strip : 0};
    if (!view->timeless)
        picture->content.heading = heading_size(stage);
    if (view->accumulates)
        stage_count_from_window(stage);
    note_runs(stage, view);
    picture->body = view->body->open(view, stage, &picture->content, error);
    if (!picture->body)
        return FALSE;

    /* A figure that is as high as its content goes into a page, which has its own margins. */
    gboolean in_page = stage->per_point && !stage->size.height;
    picture->margin = even_up(stage_ems(stage, in_page ? 0.1 : 0.8 + 1.8 * stage->roominess));

    int width = stage->size.width - 2 * picture->margin;
    picture->header = (Header){stage_shows(stage, PART_TITLE) ? picture->title : "",
                               stage_shows(stage, PART_CLOCK) && !options->strip && !view->timeless,
                               {picture->margin, 0, width, 0}};
    uint32_t tile = NONE;
    if (options->tile && stage->n_runs == 1 &&
        !run_find_tile(stage->runs[0], options->tile, &tile, error))
        return FALSE;
    picture->captions = captions_new(stage, tile, width, error);
    picture->timeline = view->timeless ? NULL : timeline_new(stage);
    return picture->captions != NULL;
}

static int top_margin(const Picture *picture)
{
    return even_up(picture->margin * (picture->tight ? 1 : 2) / 3);
}

static int spacing(const Picture *picture)
{
    const Stage *stage = picture->stage;
    return stage_ems(stage, 0.45 + (picture->tight ? 0.1 : 0.65) * stage->roominess);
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
    Stage *stage = picture->stage;
    int height = stage->size.height, width = picture->header.box.width;
    heights[HEADER] = header_height(&picture->header, stage);
    heights[CAPTIONS] = captions_height(picture->captions, picture->n_moments);
    heights[TIMELINE] = picture->timeline ? timeline_height(picture->timeline) : 0;
    if (picture->timeline && picture->tight)
        heights[TIMELINE] -= timeline_slack(picture->timeline);
    heights[LEGEND] = legend_height;
    static const int dispensable[] = {TIMELINE, LEGEND, HEADER};
    for (size_t i = 0; height && i < G_N_ELEMENTS(dispensable); i++)
        if (height_around_body(picture, heights) > height * (1 - LEAST_BODY))
            heights[dispensable[i]] = 0;

    g_clear_pointer(&picture->layout, layout_free);
    int highest = stage->per_point
                      ? HIGHEST_FIGURE * stage->per_point - height_around_body(picture, heights)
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

/* Returns the legend's height. */
static int prepare(Picture *picture, gboolean has_header)
{
    const Stage *stage = picture->stage;
    Legend *legend = &picture->legend;
    legend->ramp = NULL;
    g_array_set_size(legend->entries, 0);
    picture->view->body->prepare(picture->body, picture->layout, legend);
    if (!stage_shows(stage, PART_LEGEND)) {
        legend->ramp = NULL;
        g_array_set_size(legend->entries, 0);
    }
    if (!has_header || !header_takes_notes(&picture->header, stage))
        for (guint i = 0; i < stage->notes->len; i++)
            legend_add(legend, (CellStyle){0}, "%s", (const char *)stage->notes->pdata[i]);
    return legend_draw(NULL, stage, legend, picture->header.box);
}

static double tile_size(Picture *picture, gboolean tight, int legend_height)
{
    int heights[N_BANDS];
    picture->tight = tight;
    return arrange(picture, legend_height, heights, NULL)
               ? (double)picture->layout->scale.pitch / picture->layout->scale.merge
               : 0;
}

static gboolean lay_out(Picture *picture, GError **error)
{
    Stage *stage = picture->stage;
    /* The legend depends on the size of the tiles, and that on the room which the legend leaves. */
    int heights[N_BANDS] = {0}, allowed = -1,
        needed = stage_shows(stage, PART_LEGEND) ? fonts_line_height(stage->fonts, FACE_BODY) : 0;
    while (needed > allowed) {
        allowed = needed;
        picture->tight =
            stage->size.height && tile_size(picture, TRUE, allowed) >
                                      WORTH_TIGHTENING * tile_size(picture, FALSE, allowed);
        if (!arrange(picture, allowed, heights, error))
            return FALSE;
        needed = prepare(picture, heights[HEADER] > 0);
    }
    heights[LEGEND] = MIN(heights[LEGEND], needed);
    heights[BODY] = picture->layout->bounds.height;
    int least = height_around_body(picture, heights) + heights[BODY];
    if (!stage->size.height)
        stage->size.height = even_up(least);
    int spare = stage->size.height - least;
    if (heights[TIMELINE]) {
        int more = MIN(spare * 2 / 3, timeline_appetite(picture->timeline));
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

static void draw_static(Picture *picture)
{
    Stage *stage = picture->stage;
    Scene *scene = picture->scene =
        scene_new(stage->size, stage->palette, stage->fonts, stage->inks[COLOR_BACKGROUND],
                  stage->inks[COLOR_TEXT]);
    scene_box(scene, (Rect){0, 0, stage->size.width, stage->size.height},
              stage->inks[COLOR_BACKGROUND]);
    if (picture->bands[HEADER].height)
        header_draw_static(scene, stage, &picture->header);
    for (int index = 0; index < picture->content.n_groups; index++) {
        FrameGroup group = group_at(picture, index);
        picture->view->body->draw_static(scene, picture->body, picture->layout, &group);
    }
    if (picture->bands[TIMELINE].height)
        timeline_draw_static(scene, picture->timeline, picture->bands[TIMELINE]);
    if (picture->bands[LEGEND].height)
        legend_draw(scene, stage, &picture->legend, picture->bands[LEGEND]);
    for (unsigned i = 0; stage->n_runs > 1 && i < stage->n_runs; i++)
        stage_pale(stage, run_ink(stage, i));
    palette_close(stage->palette);
    scene_keep(scene);
}

Picture *picture_new(const RunSet *set, const PictureOptions *options, GError **error)
{
    if (!selection_check(options->nodes, options->matrices, set->runs, set->n_runs, error))
        return NULL;
    g_autoptr(Picture) picture = g_new0(Picture, 1);
    picture->legend.entries = g_array_new(FALSE, FALSE, sizeof(LegendEntry));
    picture->title = options->title ? g_strdup(options->title) : default_title(set);
    picture->stage = stage_new(set, options, error);
    picture->view = picture->stage ? view_choose(picture->stage, error) : NULL;
    if (!picture->view || !choose_moments(picture, error) || !open_parts(picture, error) ||
        !lay_out(picture, error))
        return NULL;
    draw_static(picture);
    return g_steal_pointer(&picture);
}

const Scene *picture_scene(Picture *picture, Time time)
{
    const Stage *stage = picture->stage;
    Scene *scene = picture->scene;
    scene_rewind(scene);
    if (picture->view->timeless)
        return scene;
    if (!stage->options->strip)
        picture->moments[0] = schedule_moment(&stage->schedule, time);
    stage_seek(stage, picture->moments);
    /* What has the same count of items on every frame comes first: see raster.h. */
    if (picture->bands[HEADER].height)
        header_draw(scene, stage, &picture->header, picture->moments);
    if (picture->bands[TIMELINE].height)
        timeline_draw(scene, picture->timeline, picture->moments, picture->n_moments);
    for (unsigned m = 0; m < picture->n_moments; m++) {
        stage_seek(stage, &picture->moments[m]);
        for (int index = m; index < picture->content.n_groups; index += picture->n_moments) {
            FrameGroup group = group_at(picture, index);
            if (picture->layout->heading)
                heading_draw(scene, stage, layout_heading(picture->layout, index), &group);
            picture->view->body->draw(scene, picture->body, picture->layout, &group);
        }
    }
    captions_draw(scene, picture->captions, picture->bands[CAPTIONS], picture->moments,
                  picture->n_moments);
    return scene;
}

const Stage *picture_stage(const Picture *picture)
{
    return picture->stage;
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

GArray *picture_regions(const Picture *picture)
{
    GArray *regions = g_array_new(FALSE, FALSE, sizeof(Region));
    for (int index = 0; picture->view->body->map && index < picture->content.n_groups; index++) {
        FrameGroup group = group_at(picture, index);
        picture->view->body->map(picture->body, picture->layout, &group, regions);
    }
    return regions;
}

#define MOST_NAMED 6

char *picture_describe(const Picture *picture, gboolean still)
{
    const Stage *stage = picture->stage;
    const Run *run = stage->runs[0];
    GString *text = g_string_new(picture->view->subject);
    if (stage->options->diff && picture->view->accumulates)
        g_string_append_printf(text, ", as %s less %s", stage->labels[1], stage->labels[0]);
    else
        g_string_append_printf(text, " in %s", picture->title);
    unsigned named = 0;
    for (uint32_t i = 0; picture->view->needs_tiles && i < run->n_matrices; i++) {
        const Matrix *matrix = &run->matrices[i];
        gboolean turned = selection_turns(stage->options->orientation, matrix);
        if (selection_has_matrix(stage->options->matrices, run, i) && named++ < MOST_NAMED)
            g_string_append_printf(text, "%s%s, %u×%u tiles", named == 1 ? " (" : "; ",
                                   matrix->name, turned ? matrix->rows : matrix->columns,
                                   turned ? matrix->columns : matrix->rows);
    }
    g_string_append(text, named > MOST_NAMED ? "; and more)" : named ? ")" : "");
    Moment moment = schedule_moment(&stage->schedule, picture->still);
    if (stage->options->strip > 1)
        g_string_append_printf(text, ", at %u moments from %s to %s", stage->options->strip,
                               moment_name(stage, picture->moments).text,
                               moment_name(stage, &picture->moments[picture->n_moments - 1]).text);
    else if (stage->options->strip)
        g_string_append_printf(text, ", at %s", moment_name(stage, picture->moments).text);
    else if (still && stage->schedule.totalled[0] && !stage->options->from.kind &&
             picture->still == stage->schedule.lead->window.end)
        g_string_append(text, ", from start to end");
    else if (still && !picture->view->timeless)
        g_string_append_printf(text, ", at %s", moment_name(stage, &moment).text);
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}
