#include "cli/unused_flags.h"

#include "cli/console.h"
#include "render/views/gauge.h"

/* Each of these returns what the picture lacks for a flag to act on, or NULL. */

static const char *lacks_moments(const View *view, const RenderContext *context)
{
    (void)context;
    if (!view->timeless)
        return NULL;
    return view->has_time_axis ? "is one figure" : "is one figure of the whole run";
}

static const char *lacks_caption_moments(const View *view, const RenderContext *context)
{
    const GArray *captions = context->options->captions;
    for (guint i = 0; i < captions->len; i++)
        if (!g_array_index(captions, Caption, i).in_scene)
            return lacks_moments(view, context);
    return NULL;
}

static const char *lacks_window(const View *view, const RenderContext *context)
{
    return view->has_time_axis ? NULL : lacks_moments(view, context);
}

static const char *lacks_grids(const View *view, const RenderContext *context)
{
    (void)context;
    return view->body->draws_tiles ? NULL : "draws no tiles";
}

static const char *lacks_gauges(const View *view, const RenderContext *context)
{
    gboolean only_totals =
        view->shows_totals && (context->set->n_runs > 1 || context->options->strip);
    return view_is_chart_only(view) ||
                   (view->has_gauges && gauges_are_shown(context) && !only_totals)
               ? NULL
               : "has no gauges here";
}

static const char *lacks_workers(const View *view, const RenderContext *context)
{
    if (view->timeless)
        return lacks_moments(view, context);
    gboolean any = FALSE;
    for (unsigned i = 0; i < context->set->n_runs; i++)
        any |= context->set->runs[i]->n_tasks > 0 || context->set->runs[i]->n_waits > 0;
    return any ? NULL : "has no tasks or waits to show in this trace";
}

static const char *lacks_tile(const View *view, const RenderContext *context)
{
    const RunSet *set = context->set;
    uint32_t tile = NONE;
    /* A lone run has a line that tells of the tile, whatever the view draws. */
    if (view->timeless || set->n_runs == 1)
        return lacks_moments(view, context);
    if (run_find_tile(set->runs[0], context->options->tile, &tile, NULL) &&
        !tile_is_selected(set->selected_tiles[0], tile))
        return "does not show that tile here";
    return lacks_grids(view, context);
}

static const char *lacks_nodes(const View *view, const RenderContext *context)
{
    (void)context;
    return view_is_chart_only(view) ? "shows the totals of whole runs" : NULL;
}

static const char *lacks_y_axis(const View *view, const RenderContext *context)
{
    (void)context;
    return view_is_chart_only(view) ? NULL : "always shows loads and time";
}

static const char *lacks_axes(const View *view, const RenderContext *context)
{
    (void)context;
    return view_is_chart_only(view) ? NULL : "has no axes to name";
}

static const struct {
    const char *flag;
    const char *(*lacks)(const View *view, const RenderContext *context);
} flags[] = {
    {"from", lacks_window},
    {"to", lacks_window},
    {"at", lacks_moments},
    {"duration", lacks_moments},
    {"fps", lacks_moments},
    {"frames", lacks_moments},
    {"pace", lacks_moments},
    {"align", lacks_window},
    {"caption", lacks_caption_moments},
    {"tile", lacks_tile},
    {"matrix", lacks_moments},
    {"region", lacks_moments},
    {"transpose", lacks_grids},
    {"memory-limit", lacks_gauges},
    {"workers", lacks_workers},
    {"nodes", lacks_nodes},
    {"y", lacks_y_axis},
    {"x-title", lacks_axes},
    {"y-title", lacks_axes},
};

void unused_flags_warn(const Options *options, const View *view, const RenderContext *context)
{
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
        const char *cause =
            options_given(options, flags[i].flag) ? flags[i].lacks(view, context) : NULL;
        if (cause)
            console_warn("--%s has no effect on --view %s, which %s", flags[i].flag, view->name,
                         cause);
    }
}

void unused_keys_warn(const Options *options, unsigned layer, const char *place, const View *view,
                      const RenderContext *context)
{
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++) {
        const char *key = flags[i].flag;
        /* Any scene has a length. */
        if (options_layer(options, key) != layer || g_str_equal(key, "duration") ||
            g_str_equal(key, "frames"))
            continue;
        const char *cause = flags[i].lacks(view, context);
        if (cause)
            console_warn("%s%s has no effect on the view %s, which %s", place, key, view->name,
                         cause);
    }
}
