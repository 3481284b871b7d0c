#include "render/parts/run_inset.h"

static double place_in_run(const Schedule *schedule, Time time)
{
    return (double)(time - schedule->whole.start) / (double)interval_length(schedule->whole);
}

/* Of all runs, by column. Returns the most. */
static uint64_t count_loads(const RenderContext *context, uint64_t *counts, int n_columns)
{
    uint64_t most = 1;
    for (unsigned r = 0; r < context->set->n_runs; r++) {
        const Run *run = context->set->runs[r];
        for (const Event *event = run->events; event < run->events + run->n_events; event++) {
            if (event->kind != EVENT_LOAD_START || !run_set_shows_event(context->set, r, event))
                continue;
            double place = place_in_run(context->schedule,
                                        schedule_to_lead(context->schedule, run, event->time));
            if (place < 0 || place > 1)
                continue;
            uint64_t count = ++counts[MIN((int)(place * n_columns), n_columns - 1)];
            most = MAX(most, count);
        }
    }
    return most;
}

void run_inset_draw(Scene *scene, const RenderContext *context, PaletteBuilder *palette, Rect box,
                    int line)
{
    const Theme *theme = context->theme;
    const Schedule *schedule = context->schedule;
    Ink muted = theme->inks[COLOR_MUTED], pale = palette_add(palette, theme_pale(theme, muted));
    scene_text(scene, rect_take_top(&box, line), TO_LEFT, FACE_SMALL, muted, "Whole run");
    Rect under = rect_take_bottom(&box, line);
    rect_take_top(&under, theme->em / 4);
    Time origin = schedule->zero, length = interval_length(schedule->whole);
    ShortText start = format_clock(schedule->whole.start - origin, schedule->whole.end - origin,
                                   length / 100),
              end = format_clock(schedule->whole.end - origin, schedule->whole.end - origin,
                                 length / 100);
    if (fonts_width(theme->fonts, FACE_SMALL, start.text) +
            fonts_width(theme->fonts, FACE_SMALL, end.text) + theme->em <=
        under.width) {
        scene_text(scene, under, TO_LEFT, FACE_SMALL, muted, start.text);
        scene_text(scene, under, TO_RIGHT, FACE_SMALL, muted, end.text);
    }

    int n_columns = MAX(box.width / (2 * theme->hairline), 1);
    g_autofree uint64_t *counts = g_new0(uint64_t, n_columns);
    uint64_t most = count_loads(context, counts, n_columns);
    for (int i = 0; i < n_columns; i++) {
        int height = theme->hairline + (int)(counts[i] * (box.height - 3 * theme->hairline) / most),
            left = i * box.width / n_columns;
        scene_box(scene,
                  (Rect){box.x + left, rect_bottom(box) - height,
                         (i + 1) * box.width / n_columns - left, height},
                  pale);
    }

    Rect frame = rect_grow(box, -theme->hairline);
    int left = (int)floor(frame.width * place_in_run(schedule, schedule->axis.start)),
        right = (int)ceil(frame.width * place_in_run(schedule, schedule->axis.end));
    scene_outline(scene,
                  (Rect){frame.x + left, frame.y, MAX(right - left, theme->hairline), frame.height},
                  theme->hairline, theme->inks[COLOR_TEXT]);
}
