#include "render/views/story/lanes.h"

#include "layouts/axis.h"
#include "render/parts/legend.h"
#include "render/views/story/badge.h"

StoryLanes story_lanes(const RenderContext *context, const EvictionStory *story,
                       PaletteBuilder *palette)
{
    const Theme *theme = context->theme;
    StoryLanes lanes = {.context = context, .story = story, .resident = theme->inks[COLOR_OWNER]};
    for (Activity activity = 0; activity < N_ACTIVITIES; activity++)
        lanes.activities[activity] = palette_add(palette, theme_activity(theme, activity));
    return lanes;
}

static int lane_height(const Theme *theme)
{
    return even_up(theme_ems(theme, 1.1 + 0.6 * theme->roominess));
}

static gboolean is_shown(const EvictionStory *story, const ActivitySpan *span)
{
    return span->worker == story->worker && span->end > story->window.start &&
           span->start < story->window.end;
}

/* Only measures if `scene` is NULL. */
static int draw_key(Scene *scene, const StoryLanes *lanes, Rect box)
{
    const RenderContext *context = lanes->context;
    const EvictionStory *story = lanes->story;
    const Activities *activities = run_activities(story->summary->run);
    if (!options_show(context->options, PART_LEGEND))
        return 0;
    gboolean occurs[N_ACTIVITIES] = {[ACTIVITY_LOADING] = story->reload.end > story->reload.start};
    for (uint32_t i = 0; i < activities->n_spans; i++)
        occurs[activities->spans[i].activity] |= is_shown(story, &activities->spans[i]);
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(LegendEntry));
    Legend key = {.entries = entries};
    for (Activity activity = 0; activity < N_ACTIVITIES; activity++)
        if (occurs[activity])
            legend_add(&key, (CellStyle){.fill = lanes->activities[activity]}, "%s",
                       activity_name(activity));
    if (story->eviction->stall > 0)
        legend_add(&key, (CellStyle){.fill = badge_ink(context->theme, STEP_COST)}, "this stall");
    legend_add(&key, (CellStyle){.fill = lanes->resident}, "resident");
    return legend_draw(scene, context->theme, &key, box);
}

/* Above the lanes, where the last badge goes. */
static int headroom(const Theme *theme)
{
    return 2 * badge_radius(theme) + 5 * theme->hairline;
}

int story_lanes_height(const StoryLanes *lanes, int width)
{
    const Theme *theme = lanes->context->theme;
    return headroom(theme) + 2 * (lane_height(theme) + theme->em / 3) + theme->em / 2 +
           fonts_line_height(theme->fonts, FACE_SMALL) +
           draw_key(NULL, lanes, (Rect){0, 0, width, 0});
}

static double place_of(const StoryLanes *lanes, Time time)
{
    Interval window = lanes->story->window;
    return lanes->worker.width * (double)(CLAMP(time, window.start, window.end) - window.start) /
           (double)interval_length(window);
}

static int x_of(const StoryLanes *lanes, Time time)
{
    return lanes->worker.x + (int)lround(place_of(lanes, time));
}

/* No narrower than can be seen. */
static Rect part_of(const StoryLanes *lanes, Rect lane, Time start, Time end)
{
    int left = x_of(lanes, start);
    return rect_intersect(lane,
                          (Rect){left, lane.y,
                                 MAX(x_of(lanes, end) - left, 2 * lanes->context->theme->hairline),
                                 lane.height});
}

typedef struct {
    double shares[N_ACTIVITIES];
} LaneColumn;

static Activity main_activity(const LaneColumn *column)
{
    Activity main = ACTIVITY_IDLE;
    double most = 1 - column->shares[ACTIVITY_COMPUTING] - column->shares[ACTIVITY_LOADING] -
                  column->shares[ACTIVITY_MAKING_ROOM];
    for (Activity activity = 0; activity < ACTIVITY_IDLE; activity++) {
        if (column->shares[activity] > most) {
            main = activity;
            most = column->shares[activity];
        }
    }
    return main;
}

static gboolean is_in_stall(const EvictionStory *story, const ActivitySpan *span)
{
    return span->activity == ACTIVITY_LOADING && span->task != NONE &&
           span->task == story->eviction->stalled;
}

/* Each column of pixels shows what took most of its time. Tasks that are wide enough are parted. */
static void draw_worker(Scene *scene, StoryLanes *lanes)
{
    const Theme *theme = lanes->context->theme;
    const EvictionStory *story = lanes->story;
    const Activities *activities = run_activities(story->summary->run);
    Rect lane = lanes->worker;
    g_autofree LaneColumn *columns = g_new0(LaneColumn, lane.width + 1);
    g_autoptr(GArray) partings = g_array_new(FALSE, FALSE, sizeof(int));
    for (const ActivitySpan *span = activities->spans;
         span < activities->spans + activities->n_spans; span++) {
        if (!is_shown(story, span))
            continue;
        double start = place_of(lanes, span->start), end = place_of(lanes, span->end);
        for (int x = (int)start; x < end; x++)
            columns[x].shares[span->activity] += MIN(end, x + 1) - MAX(start, x);
        if (span->activity == ACTIVITY_COMPUTING && end - start > 5 * theme->hairline)
            g_array_append_vals(partings, &(int){x_of(lanes, span->start)}, 1);
        if (!is_in_stall(story, span))
            continue;
        lanes->stall_start = rect_is_empty(lanes->stall) ? span : lanes->stall_start;
        lanes->stall_end = span + 1;
        lanes->stall = rect_union(lanes->stall, part_of(lanes, lane, span->start, span->end));
    }
    for (int x = 0, next = 0; x < lane.width; x = next) {
        while (next < lane.width && main_activity(&columns[next]) == main_activity(&columns[x]))
            next++;
        scene_box(scene, (Rect){lane.x + x, lane.y, next - x, lane.height},
                  lanes->activities[main_activity(&columns[x])]);
    }
    for (guint i = 0; i < partings->len; i++)
        scene_box(scene,
                  (Rect){g_array_index(partings, int, i), lane.y, theme->hairline, lane.height},
                  theme->inks[COLOR_BACKGROUND]);
}

static void draw_stay(Scene *scene, const StoryLanes *lanes, Time start, Time end, Ink ink)
{
    Interval window = lanes->story->window;
    if (start < window.end && end > window.start)
        scene_box(scene, part_of(lanes, lanes->victim, start, end), ink);
}

static void draw_victim(Scene *scene, const StoryLanes *lanes)
{
    const EvictionStory *story = lanes->story;
    const Run *run = story->summary->run;
    uint32_t victim = story->eviction->victim;
    scene_box(scene, lanes->victim, lanes->context->theme->inks[COLOR_ABSENT]);
    Time gained = NEVER;
    for (const Event *event = run->events; event < run->events + run->n_events; event++) {
        const Transfer *load = event_started_load(run, event);
        for (uint32_t i = 0; load && load->end > load->start && i < load->n_payload; i++)
            if (run->payload[load->first_payload + i].copy == victim)
                draw_stay(scene, lanes, load->start, load->end,
                          lanes->activities[ACTIVITY_LOADING]);
        if (!event_changes_residency(event->kind) || event->index != victim)
            continue;
        if (event_loses_copy(event->kind))
            draw_stay(scene, lanes, gained, event->time, lanes->resident);
        gained = event_gains_copy(event->kind) ? event->time : NEVER;
    }
    draw_stay(scene, lanes, gained, NEVER, lanes->resident);
}

static void draw_axis(Scene *scene, const StoryLanes *lanes, Rect row)
{
    const Theme *theme = lanes->context->theme;
    Interval window = lanes->story->window;
    ShortText widest = format_clock(window.end, window.end, interval_length(window) / 20);
    int most =
        lanes->worker.width / (fonts_width(theme->fonts, FACE_SMALL, widest.text) + 2 * theme->em);
    Time step = MAX(llround(axis_step((double)interval_length(window), CLAMP(most, 1, 10))), 1);
    for (Time time = (window.start + step - 1) / step * step; time <= window.end; time += step) {
        ShortText text = format_clock(time, window.end, step);
        int x = x_of(lanes, time), width = fonts_width(theme->fonts, FACE_SMALL, text.text);
        if (x - width / 2 < row.x || x + width / 2 >= rect_right(row))
            continue;
        scene_box(scene, (Rect){x, row.y - theme->em / 4, theme->hairline, theme->em / 4},
                  theme->inks[COLOR_MUTED]);
        scene_text(scene, (Rect){x - width / 2, row.y, width, row.height}, TO_LEFT, FACE_SMALL,
                   theme->inks[COLOR_MUTED], text.text);
    }
}

void story_lanes_draw_static(Scene *scene, StoryLanes *lanes, Rect box)
{
    const Theme *theme = lanes->context->theme;
    const EvictionStory *story = lanes->story;
    const char *names[] = {story->worker_name, story->victim_name};
    Rect *rows[] = {&lanes->worker, &lanes->victim};
    int indent = MAX(fonts_width(theme->fonts, FACE_BODY, names[0]),
                     fonts_width(theme->fonts, FACE_BODY, names[1]));
    indent = MIN(indent, box.width / 4);
    rect_take_top(&box, headroom(theme));
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        *rows[i] = rect_take_top(&box, lane_height(theme));
        scene_text(scene, rect_take_left(rows[i], indent), TO_LEFT, FACE_BODY,
                   theme->inks[COLOR_MUTED], names[i]);
        rect_take_left(rows[i], theme->em);
        rect_take_top(&box, theme->em / 3);
    }
    draw_worker(scene, lanes);
    draw_victim(scene, lanes);
    draw_axis(scene, lanes, rect_take_top(&box, fonts_line_height(theme->fonts, FACE_SMALL)));
    rect_take_top(&box, theme->em / 2);
    draw_key(scene, lanes, box);
}

/* It stands out above its lane, which tells it apart in grey too. */
static void draw_stall(Scene *scene, const StoryLanes *lanes)
{
    const Theme *theme = lanes->context->theme;
    const EvictionStory *story = lanes->story;
    Rect lane = lanes->worker;
    lane.y -= 3 * theme->hairline;
    lane.height += 3 * theme->hairline;
    for (const ActivitySpan *span = lanes->stall_start; span != lanes->stall_end; span++) {
        if (is_in_stall(story, span))
            scene_box(scene, part_of(lanes, lane, span->start, span->end),
                      badge_ink(theme, STEP_COST));
    }
}

void story_lanes_draw(Scene *scene, const StoryLanes *lanes, ScriptPlace place)
{
    const Theme *theme = lanes->context->theme;
    const EvictionStory *story = lanes->story;
    int radius = badge_radius(theme), hairline = theme->hairline, top = lanes->worker.y;
    int evicted = x_of(lanes, story->eviction->time), level = top - headroom(theme) + radius;
    if (place.n_steps > STEP_COST)
        draw_stall(scene, lanes);
    scene_box(scene,
              (Rect){x_of(lanes, place.time) - hairline, top - 3 * hairline, 2 * hairline,
                     rect_bottom(lanes->victim) - top + 5 * hairline},
              theme->inks[COLOR_TEXT]);
    if (place.n_steps > STEP_EVICTION)
        badge_draw(scene, theme, STEP_EVICTION, evicted, level);
    if (place.n_steps <= STEP_COST || story->reload.start == NEVER)
        return;
    int x = rect_is_empty(lanes->stall) ? x_of(lanes, story->reload.end)
                                        : lanes->stall.x + lanes->stall.width / 2;
    badge_draw(scene, theme, STEP_COST,
               MAX(MIN(x, rect_right(lanes->worker) - radius), evicted + 2 * (radius + hairline)),
               level);
}
