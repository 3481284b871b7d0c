#include "render/views/run_totals.h"

#include "render/parts/clock.h"
#include "render/views/panels.h"
#include "replay/analyses/activity_totals.h"

struct RunTotals {
    const RenderContext *context;
    ActivityTotals *times[LIMIT_RUNS];
    gboolean has_times, has_counts;
    gboolean allocates;    /* for a notable share of some run */
    Activity largest_loss; /* over all the runs: any but computing */
    NodeState most;
};

RunTotals *run_totals_new(const RenderContext *context)
{
    const RunSet *set = context->set;
    gboolean shown = options_show(context->options, PART_COUNTS);
    RunTotals *self = g_new(RunTotals, 1);
    /* A worker's time does not belong to one tile or another, so it goes with whole runs alone. */
    *self = (RunTotals){context, .has_times = shown && !set->selected_tiles[0],
                        .has_counts = shown && (run_set_trusts(set) & KNOWS_TRANSFERS),
                        .most = playback_greatest(context->playback)};
    double sums[N_ACTIVITIES] = {0};
    for (unsigned r = 0; r < set->n_runs && self->has_times; r++) {
        g_autofree uint8_t *counted = g_new(uint8_t, set->runs[r]->n_nodes + 1);
        for (uint32_t i = 0; i < set->runs[r]->n_nodes; i++)
            counted[i] = set->selected_nodes[r][i] && node_works(context, r, i);
        self->times[r] = activity_totals_new(set->runs[r], counted);
        self->has_times = self->times[r] != NULL;
        double shares[N_ACTIVITIES] = {0};
        if (self->has_times)
            activity_totals_until(self->times[r], set->runs[r]->window.end, shares);
        self->allocates |= shares[ACTIVITY_MAKING_ROOM] >= NOTABLE_ALLOCATING;
        for (Activity activity = 0; activity < N_ACTIVITIES; activity++)
            sums[activity] += shares[activity];
    }
    self->largest_loss = ACTIVITY_LOADING;
    for (Activity activity = ACTIVITY_LOADING; activity < N_ACTIVITIES; activity++)
        if (sums[activity] > sums[self->largest_loss])
            self->largest_loss = activity;
    return self;
}

void run_totals_free(RunTotals *self)
{
    for (unsigned r = 0; r < LIMIT_RUNS; r++)
        g_clear_pointer(&self->times[r], activity_totals_free);
    g_free(self);
}

static Readout readout_share(double share, const char *suffix)
{
    Readout readout = readout_count(lround(100 * fmax(share, 0)), 100, suffix);
    readout.unit = "%";
    return readout;
}

/* StarPU's workers do not wait for a message: they lack a task until it has come. */
static Readout readout_activity(const RunTotals *self, Activity activity, double share)
{
    gboolean has_ranks = self->context->set->runs[0]->n_ranks > 1;
    return readout_share(share, activity == ACTIVITY_LOADING ? " waiting for data"
                                : activity == ACTIVITY_IDLE && has_ranks
                                    ? " idle, or awaiting a rank"
                                    : text_intern_printf(" %s", activity_name(activity)));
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
    if ((kinds & TOTAL_LOST_TIME) && self->has_times) {
        double shares[N_ACTIVITIES];
        activity_totals_until(self->times[run], group->moment->time[run], shares);
        totals[count++] = readout_activity(self, self->largest_loss, shares[self->largest_loss]);
    }
    return count;
}

static gboolean shows_activity(const RunTotals *self, Activity activity)
{
    return activity != ACTIVITY_MAKING_ROOM ||
           ((self->most.evictions || self->allocates) &&
            (run_set_knows(self->context->set) & KNOWS_MAKING_ROOM));
}

Size run_totals_draw_times(Scene *scene, const RunTotals *self, Rect box, const FrameGroup *group)
{
    const Theme *theme = self->context->theme;
    if (!self->has_times)
        return (Size){0, 0};
    Readout waiting = readout_activity(self, ACTIVITY_LOADING, 1),
            idle = readout_activity(self, ACTIVITY_IDLE, 1);
    int line = fonts_line_height(theme->fonts, FACE_BODY), title = line + theme->em / 4,
        names = MAX(readouts_width(theme, FACE_BODY, &waiting, 1),
                    readouts_width(theme, FACE_BODY, &idle, 1)) +
                theme->em,
        rows = N_ACTIVITIES - !shows_activity(self, ACTIVITY_MAKING_ROOM);
    Size size = {names + theme_ems(theme, 10 * MIN(2 * theme->roominess, 1)), title + rows * line};
    if (!scene)
        return size;

    double shares[N_ACTIVITIES];
    activity_totals_until(self->times[group->run], group->moment->time[group->run], shares);
    scene_text(scene, rect_take_top(&box, title), TO_LEFT, FACE_BODY, theme->inks[COLOR_MUTED],
               activity_totals_are_estimates(self->times[group->run])
                   ? "The workers' time so far (estimated)"
                   : "The workers' time so far");
    for (Activity activity = 0; activity < N_ACTIVITIES; activity++) {
        if (!shows_activity(self, activity))
            continue;
        Rect row = rect_take_top(&box, line);
        Readout share = readout_activity(self, activity, shares[activity]);
        readouts_draw(scene, theme, rect_take_left(&row, names), TO_LEFT, FACE_BODY, &share, 1);
        int height = even_up(theme_ems(theme, 0.8));
        Rect bar = {row.x, row.y + (line - height) / 2, row.width, height};
        scene_box(scene,
                  rect_take_left(&bar, (int)lround(CLAMP(shares[activity], 0, 1) * bar.width)),
                  activity == ACTIVITY_IDLE
                      ? theme->inks[COLOR_MUTED]
                      : palette_nearest(theme->palette, theme_activity(theme, activity)));
        scene_box(scene, bar, theme->inks[COLOR_ABSENT]);
    }
    return size;
}
