#include "render/views/run_totals.h"

#include "render/parts/clock.h"
#include "render/views/panels.h"

/* A part of the time is left out if it stays under this share in every run. */
#define LEAST_PART 0.02

struct RunTotals {
    const RenderContext *context;
    ActivityTotals *times[LIMIT_RUNS];
    uint8_t *counted[LIMIT_RUNS]; /* by node: whether its workers are in `times` */
    gboolean has_times, has_counts;
    gboolean divides_idle;
    unsigned shown_parts;  /* TimePart, as bits */
    TimePart largest_loss; /* of the longest run */
    NodeState most;
};

static TimeParts parts_until(const RunTotals *self, unsigned run, Time time)
{
    return time_parts_until(self->context->set->runs[run], self->times[run], self->counted[run],
                            time, self->divides_idle);
}

static void choose_parts(RunTotals *self)
{
    const RunSet *set = self->context->set;
    gboolean idles = FALSE;
    for (unsigned r = 0; r < set->n_runs; r++)
        idles |= parts_until(self, r, NEVER).shares[TIME_IDLE] >= LEAST_PART;
    self->divides_idle = idles;
    self->shown_parts = 1U << TIME_COMPUTING;
    self->largest_loss = TIME_LOADING;
    for (unsigned r = 0; r < set->n_runs; r++) {
        TimeParts parts = parts_until(self, r, NEVER);
        for (TimePart part = TIME_LOADING; part < N_TIME_PARTS; part++) {
            self->shown_parts |= parts.shares[part] >= LEAST_PART ? 1U << part : 0;
            if (set->runs[r] == self->context->schedule->lead &&
                parts.shares[part] > parts.shares[self->largest_loss])
                self->largest_loss = part;
        }
    }
}

RunTotals *run_totals_new(const RenderContext *context)
{
    const RunSet *set = context->set;
    gboolean shown = options_show(context->options, PART_COUNTS);
    RunTotals *self = g_new(RunTotals, 1);
    /* A worker's time does not belong to one tile or another, so it goes with whole runs alone. */
    *self = (RunTotals){context, .has_times = shown && !set->selected_tiles[0],
                        .has_counts = shown && (run_set_trusts(set) & KNOWS_TRANSFERS),
                        .most = playback_greatest(context->playback)};
    for (unsigned r = 0; r < set->n_runs && self->has_times; r++) {
        self->counted[r] = g_new(uint8_t, set->runs[r]->n_nodes + 1);
        for (uint32_t i = 0; i < set->runs[r]->n_nodes; i++)
            self->counted[r][i] = set->selected_nodes[r][i] && node_works(context, r, i);
        self->times[r] = activity_totals_new(set->runs[r], self->counted[r]);
        self->has_times = self->times[r] != NULL;
    }
    if (self->has_times)
        choose_parts(self);
    return self;
}

void run_totals_free(RunTotals *self)
{
    for (unsigned r = 0; r < LIMIT_RUNS; r++) {
        g_clear_pointer(&self->times[r], activity_totals_free);
        g_free(self->counted[r]);
    }
    g_free(self);
}

static Readout readout_part(TimePart part, double share)
{
    Readout readout = readout_count(lround(100 * fmax(share, 0)), 100,
                                    short_text(" %s", time_part_name(part)).text);
    readout.unit = "%";
    return readout;
}

int run_totals_list(const RunTotals *self, const FrameGroup *group, unsigned kinds,
                    Readout totals[N_TOTAL_KINDS])
{
    const RenderContext *context = self->context;
    const NodeState *most = &self->most;
    unsigned run = group->run, counted = self->has_counts && most->loads > 0 ? kinds : 0;
    NodeState now =
        run_set_sum(context->set, playback_counts(context->playback, group->moment, run), run);
    int count = 0;
    if (counted & TOTAL_MOVED)
        totals[count++] = readout_moved(context, group->moment, run, " moved");
    if ((counted & TOTAL_RELOADS) && most->reloads > 0)
        totals[count++] = readout_things(now.reloads, most->reloads, "reload");
    else if ((counted & TOTAL_RELOADS) && !run_set_is_sizeless(context->set))
        totals[count++] = readout_things(now.loads, most->loads, "transfer");
    if ((counted & TOTAL_EVICTIONS) && most->evictions > 0)
        totals[count++] = readout_things(now.evictions, most->evictions, "eviction");
    if ((kinds & TOTAL_LOST_TIME) && self->has_times)
        totals[count++] = readout_part(
            self->largest_loss,
            parts_until(self, run, group->moment->time[run]).shares[self->largest_loss]);
    return count;
}

Size run_totals_draw_times(Scene *scene, const RunTotals *self, Rect box, const FrameGroup *group)
{
    const Theme *theme = self->context->theme;
    if (!self->has_times)
        return (Size){0, 0};
    const char *title = activity_totals_are_estimates(self->times[group->run])
                            ? "The workers' time so far (estimated)"
                            : "The workers' time so far";
    int line = fonts_line_height(theme->fonts, FACE_BODY), names = 0;
    Size size = {fonts_width(theme->fonts, FACE_BODY, title), line + theme->em / 4};
    Rect title_box = rect_take_top(&box, size.height);
    for (TimePart part = 0; part < N_TIME_PARTS; part++) {
        Readout widest = readout_part(part, 1);
        if (self->shown_parts & 1U << part) {
            names = MAX(names, readouts_width(theme, FACE_BODY, &widest, 1) + theme->em);
            size.height += line;
        }
    }
    size.width = MAX(size.width, names + theme_ems(theme, 10 * MIN(2 * theme->roominess, 1)));
    if (!scene)
        return size;

    TimeParts parts = parts_until(self, group->run, group->moment->time[group->run]);
    scene_text(scene, title_box, TO_LEFT, FACE_BODY, theme->inks[COLOR_MUTED], title);
    for (TimePart part = 0; part < N_TIME_PARTS; part++) {
        if (!(self->shown_parts & 1U << part))
            continue;
        Rect row = rect_take_top(&box, line);
        Readout share = readout_part(part, parts.shares[part]);
        readouts_draw(scene, theme, rect_take_left(&row, names), TO_LEFT, FACE_BODY, &share, 1);
        int height = even_up(theme_ems(theme, 0.8));
        Rect bar = {row.x, row.y + (line - height) / 2, row.width, height};
        /* Idle time has the colour of the bar's ground elsewhere. */
        Ink ink = part == TIME_IDLE ? theme->inks[COLOR_MUTED]
                                    : palette_nearest(theme->palette, theme_time_part(theme, part));
        scene_box(scene,
                  rect_take_left(&bar, (int)lround(CLAMP(parts.shares[part], 0, 1) * bar.width)),
                  ink);
        scene_box(scene, bar, theme->inks[COLOR_ABSENT]);
    }
    return size;
}
