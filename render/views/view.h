/* A view is one file that defines a View, and one row of the table in view.c. */
#pragma once

#include "render/parts/legend.h"
#include "replay/campaign/campaign.h"

typedef enum {
    COUNT_NOTHING,
    COUNT_LOADS,
    COUNT_RELOADS,
    COUNT_EVICTIONS,
} Count;

/* For a view that counts nothing, the loads. */
static inline uint64_t count_of(const NodeState *node, Count count)
{
    return count == COUNT_EVICTIONS ? node->evictions
           : count == COUNT_RELOADS ? node->reloads
                                    : node->loads;
}

/* How good a default a view is, from the worst. */
typedef enum {
    DEFAULT_LAST_RESORT,
    DEFAULT_WITHOUT_TILES,     /* for a trace of messages alone */
    DEFAULT_WITHOUT_RESIDENCY, /* for one that has tiles and transfers, but no evictions */
    DEFAULT_USUAL,
    DEFAULT_FOR_MANY_RUNS,
} DefaultRank;

/* Where a picture has a matrix, for a camera to move over it. Its cells are in the order of their
 * coordinates: a grid that is wrapped, or whose tiles take turns, is not listed. */
typedef struct {
    int group;
    const char *panel, *matrix;  /* their names */
    const GArray *across, *down; /* int32_t: the coordinate of each column and row of tiles */
    Rect box;
    Scale scale;
} ShownGrid;

typedef struct View View;

/* How a family of views fills the body of the frame. Views that colour a grid of tiles all use
 * `tile_grid_body`. The functions are called in this order, and all but `close` may be
 * NULL. A view with no `open` cannot show runs, and has another way in. */
typedef struct {
    /* Returns the state that the others get as `self`, or NULL with an error. Describes the panels
     * and slots in `content`, whose groups and heading are set already. */
    void *(*open)(const View *view, const RenderContext *context, PictureSetup *setup,
                  LayoutContent *content, GError **error);
    /* Finds the scales and inks for a layout, and explains them in `legend`. It is called again
     * with another layout if that legend needs more room. */
    void (*prepare)(void *self, PictureSetup *setup, const Layout *layout, Legend *legend);
    /* Adds what is the same on every frame. */
    void (*draw_static)(Scene *scene, void *self, const Layout *layout, const FrameGroup *group);
    /* Adds the rest, for each frame. The playback is at the group's moment. */
    void (*draw)(Scene *scene, void *self, const Layout *layout, const FrameGroup *group);
    /* Frees `self`. */
    void (*close)(void *self);

    /* Apart from those: the nodes that `open` shows, as panels_new() gives them. A web page starts
     * with these. NULL for a view that has no panels of nodes. */
    GArray *(*panels)(const View *view, const RenderContext *context, PictureSetup *setup);
    /* If set, the view charts the figures of any number of runs, and this then takes the place of
     * `open`. */
    void *(*open_chart)(const Campaign *campaign, const RenderContext *context, PictureSetup *setup,
                        LayoutContent *content, GError **error);
    /* If set, what a chart shows, to take the place of the view's `subject`. It is interned. */
    const char *(*subject)(const void *self);
    /* If set, a finding to take the place of the run's name as the title, or NULL. It is interned,
     * and no wider than `width`. */
    const char *(*headline)(const void *self, int width);
    /* If set, adds a ShownGrid for each grid that `draw` would draw for the group. */
    void (*list_grids)(const void *self, const Layout *layout, const FrameGroup *group,
                       GArray *grids);
    gboolean draws_tiles;
} ViewBody;

/* Only `name`, `subject` and `body` must be set. */
struct View {
    const char *name;    /* for --view */
    const char *subject; /* for LaTeX captions and screen readers: "Tiles resident on each node" */
    const ViewBody *body;
    const void *data; /* for the body */

    unsigned needs;         /* the Knowledge without which a run is refused */
    gboolean needs_tiles;   /* if set, a run with no tiles is refused; if not, one with no links */
    gboolean needs_no_data; /* it can show a run with neither */
    /* Returns any other cause for refusing the run, such as "has no disk", or else NULL. */
    const char *(*lacks)(const Run *run);
    /* With no --view, of the views that can show the runs, the one with the highest rank is taken.
     * A view with no such function is never taken. */
    DefaultRank (*default_rank)(const RunSet *set);

    /* The name of the view that takes its place as the default, if its tiles would be too small to
     * read and that one's are larger; or NULL. */
    const char *when_crowded;

    /* If it colours by one number: the range, in nanoseconds for times, with no inks yet. Where
     * that is of whole numbers, the top is left for the caller to find. A web page gets these. */
    Ramp (*scale)(const View *view, const RenderContext *context);

    double text_scale;      /* if it has so little text that this can be larger: see theme_new() */
    gboolean suits_finding; /* it has the run's headline even where --view asks for it */
    gboolean shows_totals;  /* of each run, so that headings need not */
    gboolean has_gauges;    /* of how full each node is */
    gboolean accumulates;   /* it adds up over time, so a still shows the end and not the middle */
    Count counts; /* if it counts something, its last frame has the totals that `stats` prints */
    gboolean timeless;      /* it is one figure of the whole run, with no frames */
    gboolean has_time_axis; /* so, though it is timeless, --from and --to choose a part */
    /* Under --diff a group has both runs, and the view must draw the second less the first. For
     * tiles, see tally_value_of(). */
    gboolean draws_difference;
};

/* The `lacks` of a view of where the time went. */
const char *view_lacks_path(const Run *run);

/* The names of the views, in the order of the table. The caller owns the array. */
GPtrArray *view_names(void);
/* NULL if there is none. */
const View *view_named(const char *name);

static inline gboolean view_is_chart_only(const View *view)
{
    return view->body->open_chart && !view->body->open;
}

/* Whether the runs' figures are all that the view needs. They do not tell the nodes apart. */
static inline gboolean view_draws_figures(const View *view, const PictureOptions *options)
{
    return view_is_chart_only(view) ||
           (view->body->open_chart && options->selection.nodes->len == 0);
}

/* Whether every run records what the view needs, and under --diff, whether it draws a difference.
 */
gboolean view_suits(const RunSet *set, const View *view);

/* The view of that name or, for NULL, the best that the runs allow. An error if they cannot show
 * it. */
const View *view_choose(const RunSet *set, const char *name, GError **error);

/* An error if the view has no difference to draw. */
gboolean view_check_difference(const View *view, GError **error);

/* The view's `when_crowded`, if that can show the runs, and else NULL. */
const View *view_when_crowded(const RunSet *set, const View *view);

/* For a view that is a figure of one run: an error if there are several. */
gboolean view_check_one_run(const View *view, const RunSet *set, GError **error);
