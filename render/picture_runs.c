/* A movie or a figure of one run, or of several side by side. */
#include "render/parts/clock.h"
#include "render/picture_private.h"

#define MOST_NAMED 6 /* matrices in a description */

static gboolean choose_still(Picture *picture, GError **error)
{
    const PictureOptions *options = picture->state.context.options;
    const Schedule *schedule = &picture->state.schedule;
    if (options->at.kind)
        return schedule_resolve(schedule, options->at, 0.5, &picture->still, error);
    if (picture->view->accumulates)
        picture->still = schedule_time(schedule, 1);
    else if (options->from.kind || options->to.kind)
        picture->still = schedule_time(schedule, 0.5);
    else
        picture->still = schedule_middle(schedule);
    return TRUE;
}

static Time strip_time(const Picture *picture, unsigned index)
{
    const PictureOptions *options = picture->state.context.options;
    const Schedule *schedule = &picture->state.schedule;
    if (picture->view->accumulates)
        return schedule_time(schedule, (index + 1.0) / options->strip);
    /* The run's own first and last moments show little, but those that a user names do. */
    if (options->from.kind && options->to.kind && options->strip > 1)
        return schedule_time(schedule, index / (options->strip - 1.0));
    if (options->from.kind || options->to.kind)
        return schedule_time(schedule, (index + 0.5) / options->strip);
    return schedule_busy_time(schedule, (index + 0.5) / options->strip);
}

static gboolean choose_moments(Picture *picture, GError **error)
{
    const PictureOptions *options = picture->state.context.options;
    Schedule *schedule = &picture->state.schedule;
    if (!schedule_init(schedule, &picture->state.set, options, error))
        return FALSE;
    if (picture->view->timeless) /* whose axis, if it has one, is to scale */
        schedule->n_skips = 0;
    if (picture->view->counts &&
        (picture->state.set.n_runs > 1 || (!options->to.kind && !options->at.kind)))
        schedule_end_on_totals(schedule);
    if (!choose_still(picture, error))
        return FALSE;
    Time start = schedule->lead->window.start;
    if ((options->at.kind ? picture->still : schedule->window.end) < start)
        text_list_add(picture->state.setup.warnings,
                      "%s is before the run's work starts, at %s ms; times count from the start of "
                      "the trace, and 0%% is that moment",
                      options->at.kind ? "--at" : "--to", format_exact_ms(start).text);
    for (unsigned i = 0; i < options->strip; i++)
        picture->moments[i] = schedule_moment(schedule, strip_time(picture, i));
    return TRUE;
}

static void note_counting_start(const Schedule *schedule, GPtrArray *notes)
{
    Time start = schedule_moment(schedule, schedule->window.start).lead;
    if (schedule->by_progress)
        text_list_add(notes, "counted from %.0f%% of the tasks",
                      100 * progress_at(schedule->lead, start));
    else
        text_list_add(notes, "counted from %s",
                      schedule_clock(schedule, start - schedule->zero).text);
}

static void add_notes(Picture *picture)
{
    GPtrArray *notes = picture->state.setup.notes;
    const RunSet *set = picture->state.context.set;
    const Schedule *schedule = &picture->state.schedule;
    const View *view = picture->view;
    picture_add_vital_notes(picture);
    if (!view->timeless &&
        !notes_add_tile_selection(&picture->state.context.options->selection, notes) &&
        picture->state.context.options->selection.nodes->len > 0 &&
        (set->n_runs > 1 || view->shows_totals))
        text_list_add(notes, "counting only the nodes shown");
    if (view->needs_tiles && !view->timeless && !(run_set_knows(set) & KNOWS_RESIDENCY))
        text_list_add(notes, "residency not recorded");
    if (playback_base(picture->state.setup.playback, 0))
        note_counting_start(schedule, notes);
    Time skipped = 0;
    for (unsigned i = 0; i < schedule->n_skips; i++)
        skipped += interval_length(schedule->skips[i]);
    if (skipped > 0 && !view->timeless)
        text_list_add(notes, "%s %s %s",
                      options_show(picture->state.context.options, PART_TIMELINE) &&
                              set->n_runs == 1
                          ? "grey bands skip"
                          : "skips",
                      format_span(skipped).text,
                      run_set_knows(set) & KNOWS_TASKS ? "of idle time" : "between transfers");
    notes_add_doubts(&picture->state, notes);
}

char *picture_describe_runs(const RenderState *state, const View *view, const char *title,
                            const char *moments)
{
    const RenderContext *context = &state->context;
    const RunSet *set = context->set;
    const Run *run = set->runs[0];
    GString *text = g_string_new(view->subject);
    if (set->is_difference && view->accumulates)
        g_string_append_printf(text, ", as %s less %s", set->labels[1], set->labels[0]);
    else
        g_string_append_printf(text, " in %s", title);
    unsigned named = 0;
    for (uint32_t i = 0; view->needs_tiles && i < run->n_matrices; i++) {
        const Matrix *matrix = &run->matrices[i];
        gboolean turned = selection_turns(context->options->orientation, matrix);
        if (matrix_is_selected(set->selected_tiles[0], matrix) && named++ < MOST_NAMED)
            g_string_append_printf(text, "%s%s, %u×%u tiles", named == 1 ? " (" : "; ",
                                   matrix->name, turned ? matrix->rows : matrix->columns,
                                   turned ? matrix->columns : matrix->rows);
    }
    const GArray *regions = context->options->selection.regions;
    for (guint i = 0; named > 0 && !view->timeless && i < regions->len; i++)
        g_string_append_printf(text, "%s%s", i ? " and " : "; only ",
                               g_array_index(regions, Region, i).text);
    g_string_append(text, named > MOST_NAMED ? "; and more)" : named ? ")" : "");
    g_string_append_printf(text, "%s.", moments);
    return notes_end_description(state, text);
}

static char *describe(const Picture *picture, gboolean still)
{
    const RenderContext *context = &picture->state.context;
    g_autoptr(GString) text = g_string_new(NULL);
    Moment moment = schedule_moment(context->schedule, picture->still),
           first = schedule_moment(context->schedule, context->schedule->window.start);
    if (context->options->strip > 1)
        g_string_append_printf(
            text, ", at %u moments from %s to %s", context->options->strip,
            moment_name(context, picture->moments).text,
            moment_name(context, &picture->moments[picture->n_moments - 1]).text);
    else if (context->options->strip)
        g_string_append_printf(text, ", at %s", moment_name(context, picture->moments).text);
    else if (still && context->schedule->totals_time[0] && !context->options->from.kind &&
             picture->still == context->schedule->lead->window.end)
        g_string_append(text, ", from start to end");
    else if (still && picture->view->accumulates && context->options->from.kind)
        g_string_append_printf(text, ", from %s to %s", moment_name(context, &first).text,
                               moment_name(context, &moment).text);
    else if (still && !picture->view->timeless)
        g_string_append_printf(text, ", at %s", moment_name(context, &moment).text);
    return picture_describe_runs(&picture->state, picture->view, picture->title, text->str);
}

/* Whether the picture has all of its runs' time, tiles and working nodes. */
static gboolean shows_whole_runs(const RenderContext *context)
{
    const RunSet *set = context->set;
    if (context->options->from.kind || context->options->to.kind || set->is_difference)
        return FALSE;
    for (unsigned r = 0; r < set->n_runs; r++) {
        const Run *run = set->runs[r];
        if (set->selected_tiles[r])
            return FALSE;
        for (uint32_t i = 0; i < run->n_nodes; i++)
            if (node_kind_does_work(run->nodes[i].kind, run->busy_kinds) &&
                !set->selected_nodes[r][i])
                return FALSE;
    }
    return TRUE;
}

/* A view that the user chose for another question, such as a map of reloads, gets no finding. */
static void add_finding(Picture *picture)
{
    const RenderContext *context = &picture->state.context;
    const PictureOptions *options = context->options;
    if (!options_show(options, PART_TITLE) || !shows_whole_runs(context) ||
        (options->view && !picture->view->suits_finding))
        return;
    const char *finding = run_set_headline(context->set, options->limits).text;
    picture->tells_finding = finding != NULL;
    if (finding && options_leave_title_open(options) &&
        header_has_room_for(context->theme, finding, picture->header.box.width))
        picture->header.headline = finding;
}

static gboolean open_body(Picture *picture, GError **error)
{
    const RenderContext *context = &picture->state.context;
    PictureSetup *setup = &picture->state.setup;
    const View *view = picture->view;
    if (!view->timeless) {
        int rows = (int)run_set_n_groups(context->set);
        picture->content.n_groups *= rows;
        picture->content.group_columns = rows > 1 ? context->options->strip : 0;
        headings_describe(context, &picture->content);
        for (int run = 0; rows > 1 && run < rows; run++)
            picture->run_inks[run] = palette_add(setup->palette, context_run_color(context, run));
    }
    if (view->accumulates && context->options->from.kind) {
        Moment start = schedule_moment(context->schedule, context->schedule->window.start);
        playback_count_from(setup->playback, &start);
    }
    add_notes(picture);
    add_finding(picture);
    picture->body = view->body->open(view, context, setup, &picture->content, error);
    if (!picture->body)
        return FALSE;
    const char *headline = NULL;
    if (view->body->headline && options_leave_title_open(context->options))
        headline = view->body->headline(picture->body, picture->header.box.width);
    if (headline)
        picture->header.title = headline;
    return TRUE;
}

static gboolean open_parts(Picture *picture, GError **error)
{
    const RenderContext *context = &picture->state.context;
    const char *name = context->options->tile;
    uint32_t tile = NONE;
    if (name && context->set->n_runs == 1 &&
        !run_find_tile(context->set->runs[0], name, &tile, error))
        return FALSE;
    if (picture->view->timeless)
        return TRUE;
    picture->timeline = timeline_new(context);
    picture->captions = captions_new(context, tile, picture->header.box.width, error);
    return picture->captions != NULL;
}

/* With all that goes before its layout. */
static Picture *open_in_view(const RunSet *set, const View *view, const PictureOptions *options,
                             PaletteBuilder *palette, GError **error)
{
    g_autoptr(Picture) picture = picture_new(view, run_set_title(set), options, palette, error);
    if (!picture || !render_state_add_runs(&picture->state, set, error))
        return NULL;
    picture->describe = describe;
    if (!choose_moments(picture, error) || !open_body(picture, error) ||
        !open_parts(picture, error))
        return NULL;
    return g_steal_pointer(&picture);
}

/* Where the user chose no view and the panels leave the tiles too small to read, another view may
 * do better. */
static Picture *open_in_best_view(const RunSet *set, const PictureOptions *options,
                                  PaletteBuilder *palette, GError **error)
{
    const View *view = view_choose(set, options->view, error);
    g_autoptr(Picture) picture = view ? open_in_view(set, view, options, palette, error) : NULL;
    if (!picture)
        return NULL;
    const View *other = options->view ? NULL : view_when_crowded(set, view);
    if (!other || picture->content.n_panels == 1)
        return g_steal_pointer(&picture);
    double tile = picture_try_layout(picture);
    if (tile >= theme_readable_tile(picture->state.theme))
        return g_steal_pointer(&picture);
    g_autoptr(Picture) rival = open_in_view(set, other, options, palette, NULL);
    if (rival && picture_try_layout(rival) > tile)
        return g_steal_pointer(&rival);
    return g_steal_pointer(&picture);
}

const View *picture_choose_view(const RunSet *set, const PictureOptions *options,
                                GPtrArray *warnings, GError **error)
{
    g_autoptr(Palette) unused = palette_new();
    g_autoptr(PaletteBuilder) palette = palette_builder_new(unused);
    g_autoptr(Picture) picture = open_in_best_view(set, options, palette, error);
    if (!picture)
        return NULL;
    text_list_add_all(warnings, picture->state.setup.warnings);
    return picture->view;
}

Picture *picture_of_runs(const RunSet *set, const View *view, const PictureOptions *options,
                         PaletteBuilder *palette, GError **error)
{
    g_autoptr(Picture) picture = view ? open_in_view(set, view, options, palette, error)
                                      : open_in_best_view(set, options, palette, error);
    if (!picture || !picture_finish(picture, error))
        return NULL;
    return g_steal_pointer(&picture);
}
