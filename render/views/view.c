#include "render/views/view.h"

#include "base/registry.h"
#include "replay/path/path.h"

/* clang-format off */
#define VIEWS(ROW) \
    ROW(state_view), \
    ROW(overview_view), \
    ROW(loads_view), \
    ROW(reloads_view), \
    ROW(evictions_view), \
    ROW(presence_view), \
    ROW(age_view), \
    ROW(next_use_view), \
    ROW(order_view), \
    ROW(owner_view), \
    ROW(traffic_view), \
    ROW(sweep_view), \
    ROW(result_view), \
    ROW(breakdown_view), \
    ROW(workers_view), \
    ROW(memory_view), \
    ROW(path_view), \
    ROW(forecast_view), \
    ROW(scaling_view)
/* clang-format on */
REGISTRY(View, views, VIEWS);

GPtrArray *view_names(void)
{
    GPtrArray *names = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(views); i++)
        g_ptr_array_add(names, (gpointer)views[i]->name);
    return names;
}

const View *view_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(views); i++)
        if (g_strcmp0(name, views[i]->name) == 0)
            return views[i];
    return NULL;
}

const char *view_lacks_path(const Run *run)
{
    if (!run_knows(run, KNOWS_TIMES))
        return "is simulated, and has no forecast of time";
    return path_is_known(run) ? NULL : "has no tasks that take time";
}

/* What the run lacks for the view, or NULL. */
static const char *lack(const Run *run, const View *view)
{
    unsigned missing = view->needs & ~run->knows;
    if (run->n_copies == 0 && run->n_transfers == 0 && !view->needs_no_data)
        return "has no data events: no tile, transfer or message to draw";
    if (view->needs_tiles && run->n_copies == 0)
        return "knows transfers but not which tiles they carry";
    if (missing & KNOWS_RESIDENCY)
        return "does not record residency";
    if (missing & KNOWS_OPERANDS)
        return "does not say which tiles each task used";
    if (missing & KNOWS_TRANSFERS)
        return "does not record transfers";
    if (missing)
        return missing & KNOWS_TASKS ? "does not record tasks" : "does not record waits";
    if (!view->needs_tiles && !view->needs_no_data && run->n_links == 0)
        return "has no transfer from one node to another";
    return view->lacks ? view->lacks(run) : NULL;
}

static gboolean can_show(const RunSet *set, const View *view)
{
    for (unsigned i = 0; i < set->n_runs; i++)
        if (lack(set->runs[i], view))
            return FALSE;
    return TRUE;
}

gboolean view_suits(const RunSet *set, const View *view)
{
    return !view_is_chart_only(view) && can_show(set, view) &&
           (!set->is_difference || view->draws_difference);
}

static gboolean is_better_default(const RunSet *set, const View *view, const View *other)
{
    return can_show(set, view) != can_show(set, other)
               ? can_show(set, view)
               : view->default_rank(set) > other->default_rank(set);
}

/* If no view can show the runs, this is still one, whose needs then explain why. */
static const View *default_view(const RunSet *set)
{
    const View *best = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(views); i++)
        if (views[i]->default_rank && (!best || is_better_default(set, views[i], best)))
            best = views[i];
    g_assert(best);
    return best;
}

gboolean view_check_difference(const View *view, GError **error)
{
    if (view->draws_difference)
        return TRUE;
    const char *names[G_N_ELEMENTS(views)];
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(views); i++)
        if (views[i]->draws_difference)
            names[count++] = views[i]->name;
    g_autofree char *choices = text_join_choices(names, count);
    return misuse(error, "--view %s has no difference to draw; with --diff give %s", view->name,
                  choices);
}

static gboolean has_only_collectives(const Run *run)
{
    for (uint32_t i = 0; i < run->n_waits && run->n_copies + run->n_transfers == 0; i++)
        if (run->waits[i].kind == WAIT_COLLECTIVE)
            return TRUE;
    return FALSE;
}

const View *view_choose(const RunSet *set, const char *name, GError **error)
{
    const View *usual = default_view(set), *view = name ? view_named(name) : usual;
    if (view_is_chart_only(view)) {
        (void)misuse(error, "--view %s is a chart of many runs; give them to `tilereel compare`",
                     name);
        return NULL;
    }
    for (unsigned i = 0; i < set->n_runs; i++) {
        const char *cause = lack(set->runs[i], view);
        if (cause && has_only_collectives(set->runs[i]))
            (void)fail(error,
                       "%s: holds only collectives, which name no peers, so there is no link to "
                       "draw; `tilereel stats` gives each rank's time in them",
                       set->labels[i]);
        else if (cause && set->runs[i]->knows == KNOWS_TIMES && set->runs[i]->warnings->len > 0)
            (void)fail(error, "%s: %s; the warning above says how to record them", set->labels[i],
                       cause);
        else if (cause && lack(set->runs[i], usual))
            (void)fail(error,
                       "%s: %s; record it with StarPU's FxT tracing and no STARPU_FXT_EVENTS "
                       "filter, or with its MPI messages traced",
                       set->labels[i], lack(set->runs[i], usual));
        else if (cause)
            (void)fail(error, "%s: %s, which --view %s needs; try --view %s", set->labels[i], cause,
                       view->name, usual->name);
        if (cause)
            return NULL;
    }
    if (set->is_difference && !view_check_difference(view, error))
        return NULL;
    return view;
}

const View *view_when_crowded(const RunSet *set, const View *view)
{
    const View *other = view_named(view->when_crowded);
    return other && view_suits(set, other) ? other : NULL;
}

gboolean view_check_one_run(const View *view, const RunSet *set, GError **error)
{
    return set->n_runs == 1 ||
           misuse(error, "--view %s is a figure of one run; draw each with `tilereel render`",
                  view->name);
}
