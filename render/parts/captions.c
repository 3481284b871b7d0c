#include "render/parts/captions.h"

#include "render/parts/clock.h"
#include "replay/analyses/tile_history.h"
#include "replay/explanation/gap.h"

#define MOST_LINES 4

struct Captions {
    const RenderContext *context;
    GArray *timed;    /* as captions_list() gives them */
    GPtrArray *lines; /* GStrv: the text of each, wrapped */
    uint32_t tile;
    GArray *history;
};

static int by_start(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const TimedCaption *)a)->interval.start,
                   ((const TimedCaption *)b)->interval.start);
}

static Face caption_face(const RenderContext *context)
{
    return context->options->strip ? FACE_BODY : FACE_LARGE;
}

const char *captions_describe_divergence(const RunSet *set)
{
    unsigned runs[] = {0, 0};
    Divergence found = run_set_divergence(set, &runs[1]);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "Task %s differs:", format_count(found.number).text);
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autofree char *task = run_describe_task(set->runs[runs[i]], found.tasks[i]);
        g_string_append_printf(text, "%s %s runs %s", i ? ", and" : "", set->labels[runs[i]], task);
    }
    g_string_append(text, divergence_describe_match(
                              &found, (const Run *const[]){set->runs[0], set->runs[runs[1]]},
                              (const char *const[]){set->labels[0], set->labels[runs[1]]}));
    return text_intern(text->str);
}

const char *captions_describe_gap(const RunSet *set)
{
    unsigned slowest = 0, fastest = 0;
    GapStretch gap = run_set_gap(set, &slowest, &fastest);
    return gap_describe_stretch(gap, set->labels[slowest], set->labels[fastest]);
}

/* If --at or --from is that moment, a caption says what happens there. */
static void explain_moment(const RenderContext *context, WhenKind kind,
                           const char *(*describe)(const RunSet *set), GArray *list)
{
    const PictureOptions *options = context->options;
    if (options->captions->len > 0 || (options->at.kind != kind && options->from.kind != kind))
        return;
    TimedCaption timed = {.open_ended = TRUE, .text = describe(context->set)};
    schedule_resolve(context->schedule, (When){.kind = kind}, 0, &timed.interval.start, NULL);
    g_array_append_val(list, timed);
}

static GArray *list_scene_captions(const PictureOptions *options)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(TimedCaption));
    for (guint i = 0; i < options->captions->len; i++) {
        const Caption *caption = &g_array_index(options->captions, Caption, i);
        TimedCaption timed = {
            {caption->from.amount, caption->to.amount}, TRUE, !caption->to.kind, caption->text};
        if (caption->in_scene)
            g_array_append_val(list, timed);
    }
    g_array_sort(list, by_start);
    return list;
}

GArray *captions_list(const RenderContext *context, GError **error)
{
    g_autoptr(GArray) list = list_scene_captions(context->options);
    const PictureOptions *options = context->options;
    explain_moment(context, WHEN_DIVERGE, captions_describe_divergence, list);
    explain_moment(context, WHEN_GAP, captions_describe_gap, list);
    for (guint i = 0; i < options->captions->len; i++) {
        const Caption *caption = &g_array_index(options->captions, Caption, i);
        TimedCaption timed = {.open_ended = !caption->to.kind, .text = caption->text};
        if (caption->in_scene)
            continue;
        if (!schedule_resolve(context->schedule, caption->from, 0, &timed.interval.start, error) ||
            !schedule_resolve(context->schedule, caption->to, 1, &timed.interval.end, error))
            return NULL;
        if (timed.interval.start > context->schedule->whole.end ||
            (!timed.open_ended && timed.interval.end < timed.interval.start)) {
            (void)misuse(error,
                         "--caption \"%s\" would never show; give a moment within the run, "
                         "and the earlier one first",
                         caption->text);
            return NULL;
        }
        g_array_append_val(list, timed);
    }
    g_array_sort(list, by_start);
    return g_steal_pointer(&list);
}

/* Takes over `list`. */
static Captions *captions_of_list(const RenderContext *context, GArray *list, uint32_t tile,
                                  int width)
{
    /* In a strip, a caption follows the time of its moment. */
    width -= context->options->strip ? theme_ems(context->theme, 8) : 0;
    GPtrArray *lines = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (guint i = 0; i < list->len; i++)
        g_ptr_array_add(lines, fonts_wrap(context->theme->fonts, caption_face(context),
                                          g_array_index(list, TimedCaption, i).text, width));
    Captions captions = {context, list, lines, tile,
                         tile == NONE ? NULL : tile_history(context->set->runs[0], tile)};
    return g_memdup2(&captions, sizeof captions);
}

Captions *captions_new(const RenderContext *context, uint32_t tile, int width, GError **error)
{
    GArray *list = captions_list(context, error);
    return list ? captions_of_list(context, list, tile, width) : NULL;
}

Captions *captions_of_scene(const RenderContext *context, int width)
{
    return captions_of_list(context, list_scene_captions(context->options), NONE, width);
}

static gboolean tells_steps(const RenderContext *context, unsigned n_moments)
{
    return context->schedule && context->schedule->steps && n_moments == 1;
}

void captions_free(Captions *captions)
{
    g_array_unref(captions->timed);
    g_ptr_array_unref(captions->lines);
    g_clear_pointer(&captions->history, g_array_unref);
    g_free(captions);
}

static int count_lines(GStrv lines)
{
    guint count = g_strv_length(lines);
    return MIN(count, MOST_LINES);
}

int captions_height(const Captions *captions, unsigned n_moments)
{
    const RenderContext *context = captions->context;
    const Theme *theme = context->theme;
    int most = 0;
    for (guint i = 0; i < captions->timed->len; i++)
        most = MAX(most, count_lines(captions->lines->pdata[i]));
    return most * MIN(n_moments, captions->timed->len) *
               fonts_line_height(theme->fonts, caption_face(context)) +
           (captions->history && n_moments == 1 ? fonts_line_height(theme->fonts, FACE_BODY) : 0) +
           (tells_steps(context, n_moments) ? fonts_line_height(theme->fonts, FACE_LARGE) : 0);
}

/* The lines of the latest to have begun that has not ended, or NULL. One that is timed in the run
 * comes before one that is timed in the scene, and a still has the scene's last. */
static GStrv caption_at(const Captions *captions, const Moment *moment)
{
    for (gboolean in_scene = FALSE; in_scene <= TRUE; in_scene++) {
        Time time = in_scene ? moment->elapsed : moment->lead;
        for (guint i = captions->timed->len; i-- > 0;) {
            const TimedCaption *timed = &g_array_index(captions->timed, TimedCaption, i);
            if (timed->in_scene == in_scene && timed->interval.start <= time &&
                (timed->open_ended || time <= timed->interval.end || time == NEVER))
                return captions->lines->pdata[i];
        }
    }
    return NULL;
}

static void draw_tile_event(Scene *scene, const Captions *captions, Rect line, Time time)
{
    const RenderContext *context = captions->context;
    const Theme *theme = context->theme;
    const RunSet *set = context->set;
    const TileEvent *first = (const TileEvent *)captions->history->data, *next = first;
    while (next < first + captions->history->len && next->time <= time)
        next++;
    g_autofree char *name = run_tile_name(set->runs[0], captions->tile);
    g_autofree char *what = next > first ? tile_event_describe(set->runs[0], next - 1) : NULL;
    g_autofree char *event_text =
        what
            ? g_strdup_printf("%s: %s", schedule_clock(context->schedule, next[-1].time).text, what)
            : g_strdup("not registered yet");
    int width = scene_text(scene, line, TO_LEFT, FACE_BODY_BOLD, theme->inks[COLOR_FOLLOW], name);
    rect_take_left(&line, width + theme->em);
    scene_text(scene, line, TO_LEFT, FACE_BODY, theme->inks[COLOR_TEXT], event_text);
}

static char *describe_event(const Run *run, const Event *event)
{
    if (event->kind == EVENT_TASK_START) {
        g_autofree char *task = run_describe_task(run, event->index);
        return g_strconcat(task, " starts", NULL);
    }
    if (event->kind == EVENT_EVICT)
        return g_strdup_printf("%s evicts %s", run->nodes[run->copies[event->index].node].name,
                               run_copy_name(run, event->index));
    const Transfer *load = &run->transfers[event->index];
    GString *text = g_string_new(run->nodes[load->to].name);
    g_string_append_printf(text, " %s %s", load->reload ? "reloads" : "loads",
                           load->n_payload > 0
                               ? run_copy_name(run, run->payload[load->first_payload].copy)
                           : run->sizeless ? "data"
                                           : format_bytes(load->bytes).text);
    if (load->n_payload > 1)
        g_string_append_printf(text, " and %u more", load->n_payload - 1);
    if (load->from != NONE)
        g_string_append_printf(text, " from %s", run->nodes[load->from].name);
    return g_string_free(g_string_append(text, load->prefetch ? " (prefetch)" : ""), FALSE);
}

static void draw_step(Scene *scene, const RenderContext *context, Rect line, const PacedEvent *step)
{
    const Theme *theme = context->theme;
    const RunSet *set = context->set;
    const GArray *steps = context->schedule->steps;
    Readout count = readout_count(step ? step - (const PacedEvent *)steps->data + 1 : 0, steps->len,
                                  short_text(" of %s", format_count(steps->len).text).text);
    readouts_draw(scene, theme,
                  rect_take_right(&line, readouts_width(theme, FACE_BODY, &count, 1) + theme->em),
                  TO_RIGHT, FACE_BODY, &count, 1);
    g_autofree char *event =
        step ? describe_event(set->runs[step->run], &set->runs[step->run]->events[step->event])
             : NULL;
    g_autofree char *text = step && set->n_runs > 1
                                ? g_strconcat(set->labels[step->run], ": ", event, NULL)
                                : g_strdup(event);
    scene_text(scene, line, TO_LEFT, FACE_LARGE_BOLD, theme->inks[COLOR_TEXT], text ? text : "");
}

void captions_draw(Scene *scene, const Captions *captions, Rect box, const Moment *moments,
                   unsigned n_moments)
{
    const RenderContext *context = captions->context;
    const Theme *theme = context->theme;
    if (tells_steps(context, n_moments))
        draw_step(scene, context, rect_take_top(&box, fonts_line_height(theme->fonts, FACE_LARGE)),
                  moments->step);
    if (captions->history && n_moments == 1)
        draw_tile_event(scene, captions,
                        rect_take_top(&box, fonts_line_height(theme->fonts, FACE_BODY)),
                        moments->time[0]);
    Face face = caption_face(context);
    GStrv last = NULL;
    for (const Moment *moment = moments; moment < moments + n_moments; moment++) {
        GStrv lines = caption_at(captions, moment);
        for (int i = 0; lines && lines != last && i < count_lines(lines); i++) {
            Rect line = rect_take_top(&box, fonts_line_height(theme->fonts, face));
            if (context->options->strip)
                scene_text(scene, rect_take_left(&line, theme_ems(theme, 8)), TO_LEFT, face + 1,
                           theme->inks[COLOR_TEXT], i ? "" : moment_name(context, moment).text);
            /* The last line takes the rest, and so shows that it is cut. */
            g_autofree char *text =
                i + 1 < count_lines(lines) ? g_strdup(lines[i]) : g_strjoinv(" ", lines + i);
            if (rect_bottom(line) <= rect_bottom(box))
                scene_text(scene, line, context->options->strip ? TO_LEFT : TO_CENTRE, face,
                           theme->inks[COLOR_TEXT], text);
        }
        last = lines ? lines : last;
    }
}
