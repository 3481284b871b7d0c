/* What a picture says of itself: its title, its notes and its description. */
#include "render/parts/clock.h"
#include "render/picture_private.h"

#include <string.h>

#define MOST_NAMED 6 /* matrices in a description */

char *picture_default_title(const RunSet *set)
{
    if (set->title)
        return g_strdup(set->title);
    GString *title = g_string_new(NULL);
    for (unsigned i = 0; i < set->n_runs; i++)
        g_string_append_printf(title, "%s%s", i ? " vs " : "", set->labels[i]);
    return g_string_free(title, FALSE);
}

static void note_counting_start(const Schedule *schedule, GPtrArray *notes)
{
    Time start = schedule_moment(schedule, schedule->window.start).lead;
    if (schedule->by_progress)
        text_list_add(notes, "counted from %.0f%% of the tasks",
                      100 * progress_at(schedule->lead, start));
    else
        text_list_add(notes, "counted from %s",
                      schedule_clock(schedule, start - schedule->origin).text);
}

char *picture_simulation_note(const RunSet *set)
{
    gboolean alike = TRUE; /* the descriptions are interned */
    for (unsigned i = 1; i < set->n_runs; i++)
        alike &= set->runs[i]->simulation == set->runs[0]->simulation;
    if (alike)
        return set->runs[0]->simulation ? g_strconcat("simulated: ", set->runs[0]->simulation, NULL)
                                        : NULL;
    g_autoptr(GString) names = g_string_new(NULL);
    unsigned count = 0;
    for (unsigned i = 0; i < set->n_runs; i++)
        if (set->runs[i]->simulation && !strstr(set->labels[i], "simulated"))
            g_string_append_printf(names, "%s%s", count++ ? ", " : "", set->labels[i]);
    for (unsigned i = 0; i < set->n_runs && count == 0; i++)
        if (set->runs[i]->simulation)
            return g_strdup("simulated tasks keep their recorded times");
    return count > 0 ? g_strconcat("simulated: ", names->str, NULL) : NULL;
}

/* Returns whether there is one. */
static gboolean note_tile_selection(const Picture *picture, GPtrArray *notes)
{
    const Selection *selection = &picture->context.options->selection;
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < selection->matrices->len; i++)
        g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                               g_array_index(selection->matrices, const char *, i));
    for (guint i = 0; i < selection->regions->len; i++)
        g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                               g_array_index(selection->regions, Region, i).text);
    if (names->len > 0)
        text_list_add(notes, "counting only %s%s", selection->matrices->len ? "" : "tiles ",
                      names->str);
    return names->len > 0;
}

static void note_vitals(const Picture *picture, GPtrArray *notes)
{
    if (picture->simulation_note)
        text_list_add(notes, "%s", picture->simulation_note);
    if (picture->set.mixes_problems)
        text_list_add(notes, "different problems: not like for like");
}

static void note_doubts(const RunSet *set, GPtrArray *notes)
{
    for (unsigned i = 0; i < set->n_runs; i++) {
        const Run *run = set->runs[i];
        g_autofree char *label =
            set->n_runs > 1 ? g_strconcat(set->labels[i], ": ", NULL) : g_strdup("");
        if (run->thrashing_reloads > 0)
            text_list_add(notes, "%sthrashing after the last task", label);
        if (run->n_violations > 0)
            text_list_add(notes, "%sfails law %d, so this may be wrong", label,
                          run->violations[0].law + 1);
    }
}

void picture_add_notes(Picture *picture)
{
    GPtrArray *notes = picture->notes;
    const RunSet *set = picture->context.set;
    const Schedule *schedule = &picture->schedule;
    const View *view = picture->view;
    note_vitals(picture, notes);
    picture->n_vital_notes = notes->len;
    if (!view->timeless && !note_tile_selection(picture, notes) &&
        picture->context.options->selection.nodes->len > 0 &&
        (set->n_runs > 1 || view->shows_totals))
        text_list_add(notes, "counting only the nodes shown");
    if (view->needs_tiles && !view->timeless && !(run_set_knows(set) & KNOWS_RESIDENCY))
        text_list_add(notes, "residency not recorded");
    if (playback_base(picture->playback, 0))
        note_counting_start(schedule, notes);
    Time skipped = 0;
    for (unsigned i = 0; i < schedule->n_skips; i++)
        skipped += interval_length(schedule->skips[i]);
    if (skipped > 0 && !view->timeless)
        text_list_add(notes, "%s %s of idle time",
                      options_show(picture->context.options, PART_TIMELINE) && set->n_runs == 1
                          ? "grey bands skip"
                          : "skips",
                      format_span(skipped).text);
    note_doubts(set, notes);
}

GPtrArray *picture_caveats(const Picture *picture)
{
    GPtrArray *notes = text_list_new();
    note_vitals(picture, notes);
    note_tile_selection(picture, notes);
    note_doubts(&picture->set, notes);
    return notes;
}

static GString *describe_story(const EvictionStory *story, const char *label)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s, in %s.", story->title, label);
    for (StoryStep step = 0; step < N_STEPS; step++)
        g_string_append_printf(text, " (%d) %s %s", step + 1, story->headings[step],
                               story->details[step]);
    return text;
}

static GString *describe_view(const Picture *picture, gboolean still)
{
    const RenderContext *context = &picture->context;
    const RunSet *set = context->set;
    const Run *run = set->runs[0];
    GString *text = g_string_new(picture->view->subject);
    if (set->is_difference && picture->view->accumulates)
        g_string_append_printf(text, ", as %s less %s", set->labels[1], set->labels[0]);
    else
        g_string_append_printf(text, " in %s", picture->title);
    unsigned named = 0;
    for (uint32_t i = 0; picture->view->needs_tiles && i < run->n_matrices; i++) {
        const Matrix *matrix = &run->matrices[i];
        gboolean turned = selection_turns(context->options->orientation, matrix);
        if (matrix_is_picked(set->picked[0], matrix) && named++ < MOST_NAMED)
            g_string_append_printf(text, "%s%s, %u×%u tiles", named == 1 ? " (" : "; ",
                                   matrix->name, turned ? matrix->rows : matrix->columns,
                                   turned ? matrix->columns : matrix->rows);
    }
    const GArray *regions = context->options->selection.regions;
    for (guint i = 0; named > 0 && !picture->view->timeless && i < regions->len; i++)
        g_string_append_printf(text, "%s%s", i ? " and " : "; only ",
                               g_array_index(regions, Region, i).text);
    g_string_append(text, named > MOST_NAMED ? "; and more)" : named ? ")" : "");
    Moment moment = schedule_moment(context->schedule, picture->still),
           first = schedule_moment(context->schedule, context->schedule->window.start);
    if (context->options->strip > 1)
        g_string_append_printf(
            text, ", at %u moments from %s to %s", context->options->strip,
            moment_name(context, picture->moments).text,
            moment_name(context, &picture->moments[picture->n_moments - 1]).text);
    else if (context->options->strip)
        g_string_append_printf(text, ", at %s", moment_name(context, picture->moments).text);
    else if (still && context->schedule->totalled[0] && !context->options->from.kind &&
             picture->still == context->schedule->lead->window.end)
        g_string_append(text, ", from start to end");
    else if (still && picture->view->accumulates && context->options->from.kind)
        g_string_append_printf(text, ", from %s to %s", moment_name(context, &first).text,
                               moment_name(context, &moment).text);
    else if (still && !picture->view->timeless)
        g_string_append_printf(text, ", at %s", moment_name(context, &moment).text);
    return g_string_append_c(text, '.');
}

char *picture_describe(const Picture *picture, gboolean still)
{
    const RunSet *set = picture->context.set;
    GString *text =
        set->story ? describe_story(set->story, set->labels[0]) : describe_view(picture, still);
    if (picture->simulation_note)
        g_string_append_printf(text, " (%s)", picture->simulation_note);
    return g_string_free(text, FALSE);
}
