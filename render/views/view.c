#include "render/views/view.h"

extern const View state_view, loads_view, reloads_view, evictions_view, presence_view, age_view,
    order_view, owner_view, traffic_view, sweep_view;

static const View *const views[] = {
    &state_view, &loads_view, &reloads_view, &evictions_view, &presence_view,
    &age_view,   &order_view, &owner_view,   &traffic_view,   &sweep_view,
};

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

static gboolean moves_tiles(const Run *run)
{
    for (uint32_t i = 0; i < run->n_transfers; i++)
        if (run->transfers[i].n_payload > 0)
            return TRUE;
    return FALSE;
}

/* What the run lacks for the view, or NULL. */
static const char *lack(const Run *run, const View *view)
{
    unsigned missing = view->needs & ~run->knows;
    if (run->n_copies == 0 && run->n_transfers == 0)
        return "has no data events: no tile, transfer or message to draw";
    if (view->needs_tiles && run->n_copies == 0)
        return "knows transfers but not which tiles they carry";
    if (missing & KNOWS_RESIDENCY)
        return "does not record residency";
    if (missing & KNOWS_OPERANDS)
        return "does not say which tiles each task used";
    if (missing & KNOWS_TRANSFERS)
        return "does not record transfers";
    if (!view->needs_tiles && run->n_links == 0)
        return "has no transfer from one node to another";
    if (view == &loads_view && run->n_transfers > 0 && !moves_tiles(run))
        return "does not say which tiles its transfers carry";
    return NULL;
}

static const View *default_view(const Stage *stage)
{
    static const View *const choices[] = {&state_view, &loads_view, &traffic_view};
    unsigned knows = stage_knows(stage);
    /* With neither residency nor transfers, `state` still shows the tasks on their tiles. */
    size_t first = !(knows & KNOWS_RESIDENCY) && (knows & KNOWS_TRANSFERS);
    for (size_t i = first; i < first + G_N_ELEMENTS(choices); i++) {
        const View *view = choices[i % G_N_ELEMENTS(choices)];
        unsigned able = 0;
        while (able < stage->n_runs && !lack(stage->runs[able], view))
            able++;
        if (able == stage->n_runs)
            return view;
    }
    return choices[first];
}

const View *view_choose(Stage *stage, GError **error)
{
    const PictureOptions *options = stage->options;
    const View *usual = default_view(stage),
               *view = options->view ? view_named(options->view) : usual;
    for (unsigned i = 0; i < stage->n_runs; i++) {
        const char *cause = lack(stage->runs[i], view);
        if (cause && stage->runs[i]->knows == 0 && stage->runs[i]->warnings->len > 0)
            (void)fail(error, "%s: %s; the warning above says how to record them", stage->labels[i],
                       cause);
        else if (cause && lack(stage->runs[i], usual))
            (void)fail(error,
                       "%s: %s; record it with StarPU's FxT tracing and no STARPU_FXT_EVENTS "
                       "filter, or with its MPI messages traced",
                       stage->labels[i], lack(stage->runs[i], usual));
        else if (cause)
            (void)fail(error, "%s: %s, which --view %s needs; try --view %s", stage->labels[i],
                       cause, view->name, usual->name);
        if (cause)
            return NULL;
    }
    if (options->diff && !view->differs) {
        (void)misuse(error,
                     "--view %s has no difference to draw; with --diff give state, loads, "
                     "reloads, evictions, presence or traffic",
                     view->name);
        return NULL;
    }
    if (view->needs_tiles && !view->timeless && !(stage_knows(stage) & KNOWS_RESIDENCY))
        stage_note(stage, "residency not recorded");
    return view;
}
