/* What a picture says of itself: its title, its notes and its description. */
#include "render/parts/clock.h"
#include "render/picture_private.h"

#include <string.h>

#define MOST_NAMED 6 /* matrices in a description, or runs in notes */

static unsigned count_runs(const RunSet *set)
{
    return set->campaign ? set->campaign->runs->len : set->n_runs;
}

static RunCaveats caveats_of(const RunSet *set, unsigned index)
{
    if (set->campaign)
        return CAMPAIGN_RUN(set->campaign, index)->caveats;
    const Run *run = set->runs[index];
    return (RunCaveats){set->labels[index], run->simulation,
                        run->n_violations > 0 ? run->violations[0].law + 1 : 0,
                        run->thrashing_reloads > 0, run_is_incomplete(run)};
}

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
    const char *first = caveats_of(set, 0).simulation;
    gboolean alike = TRUE; /* the descriptions are interned */
    g_autoptr(GString) names = g_string_new(NULL);
    unsigned count = 0;
    for (unsigned i = 0; i < count_runs(set); i++) {
        RunCaveats run = caveats_of(set, i);
        alike &= run.simulation == first;
        if (run.simulation && !strstr(run.label, "simulated") && count++ <= MOST_NAMED)
            g_string_append_printf(names, "%s%s", count > 1 ? ", " : "",
                                   count > MOST_NAMED ? "and more" : run.label);
    }
    if (alike)
        return first ? g_strconcat("simulated: ", first, NULL) : NULL;
    return count > 0 ? g_strconcat("simulated: ", names->str, NULL)
                     : g_strdup("simulated tasks keep their recorded times");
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
    unsigned count = 0;
    for (unsigned i = 0; i < count_runs(set); i++) {
        RunCaveats run = caveats_of(set, i);
        if ((!run.thrashes && !run.failed_law && !run.is_incomplete) || ++count > MOST_NAMED)
            continue;
        g_autofree char *label =
            count_runs(set) > 1 ? g_strconcat(run.label, ": ", NULL) : g_strdup("");
        if (run.is_incomplete)
            text_list_add(notes, "%sthe trace is incomplete", label);
        if (run.thrashes)
            text_list_add(notes, "%sthrashing after the last task", label);
        if (run.failed_law)
            text_list_add(notes, "%sfails law %u, so this may be wrong", label, run.failed_law);
    }
    if (count > MOST_NAMED)
        text_list_add(notes, "and such doubts about %s more run%s",
                      format_count(count - MOST_NAMED).text, plural(count - MOST_NAMED));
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

/* A chart's notes are here in full, since a narrow figure may have no room for them. */
static GString *describe_chart(const Picture *picture)
{
    const View *view = picture->view;
    GString *text =
        g_string_new(view->body->subject ? view->body->subject(picture->body) : view->subject);
    g_string_append_printf(text, " in %s", picture->title);
    for (guint i = picture->simulation_note ? 1 : 0; i < picture->notes->len; i++)
        g_string_append_printf(text, "; %s", (const char *)picture->notes->pdata[i]);
    return g_string_append_c(text, '.');
}

char *picture_describe(const Picture *picture, gboolean still)
{
    const RunSet *set = picture->context.set;
    GString *text = set->story      ? describe_story(set->story, set->labels[0])
                    : set->campaign ? describe_chart(picture)
                                    : describe_view(picture, still);
    if (picture->simulation_note)
        g_string_append_printf(text, " (%s)", picture->simulation_note);
    return g_string_free(text, FALSE);
}
