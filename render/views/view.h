/* A view is one file, and one row of the table in view.c. */
#pragma once

#include "render/parts/legend.h"

/* A grid that can be pointed at. Its cells are tiles, or if `cell_of` is NULL, the links from each
 * of `nodes` to each. */
typedef struct {
    Rect box;
    Scale scale;
    int columns;
    unsigned run;
    const char *name;
    const GArray *nodes;     /* uint32_t */
    const uint32_t *cell_of; /* by tile of the run */
    uint32_t first_cell, n_cells;
    Interval shown; /* in the run's time */
} Region;

typedef enum {
    COUNT_NOTHING,
    COUNT_LOADS,
    COUNT_RELOADS,
    COUNT_EVICTIONS,
} Count;

static inline uint64_t count_of(const NodeState *node, Count count)
{
    return count == COUNT_EVICTIONS ? node->evictions
           : count == COUNT_RELOADS ? node->reloads
                                    : node->loads;
}

typedef struct View View;

/* How a family of views fills the body of the frame. */
typedef struct {
    /* Says in `content` what there is to lay out: all but the groups. */
    void *(*open)(const View *view, Stage *stage, LayoutContent *content, GError **error);

    /* Finds the scales and inks for a layout, and explains them. May be called again. */
    void (*prepare)(void *self, const Layout *layout, Legend *legend);

    void (*draw_static)(Scene *scene, void *self, const Layout *layout, const FrameGroup *group);

    /* These two may be NULL. */
    void (*draw)(Scene *scene, void *self, const Layout *layout, const FrameGroup *group);
    void (*map)(const void *self, const Layout *layout, const FrameGroup *group, GArray *regions);

    void (*close)(void *self);
} ViewBody;

struct View {
    const char *name;
    const char *subject; /* for a caption: "Tiles resident on each node" */
    unsigned needs;      /* Knowledge */
    gboolean needs_tiles;
    gboolean accumulates; /* so its last frame says most */
    Count counts;         /* if anything; it then ends on the totals that `stats` gives */
    gboolean timeless;    /* one figure of the whole run, with no frames */
    gboolean differs;     /* --diff works */
    const ViewBody *body;
    const void *data;
};

/* The names of the views; the array is the caller's. */
GPtrArray *view_names(void);

/* NULL if there is none. */
const View *view_named(const char *name);

/* The view that the options name, or the best that the runs allow. An error if they cannot show
 * it. */
const View *view_choose(Stage *stage, GError **error);
