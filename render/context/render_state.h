/* All that a RenderContext and a PictureSetup point to. A picture has one, and so has a page. */
#pragma once

#include "render/context/context.h"

typedef struct {
    const char *label;
    Caveats caveats;
} LabelledCaveats;

typedef struct {
    RenderContext context;
    PictureSetup setup; /* its `palette` is NULL once render_state_settle() has been called */
    RunSet set;
    Schedule schedule;
    Theme *theme;
    Palette *palette;
    GArray *caveats; /* LabelledCaveats, of each run that is shown */
    gboolean mixes_problems;
} RenderState;

/* With no runs yet. It must not move, and `options` must outlive it. Even after an error,
 * render_state_clear() frees what it owns. */
gboolean render_state_init(RenderState *state, const PictureOptions *options, GError **error);
void render_state_clear(RenderState *state);

/* Copies the set, and applies the options' selection to it. The caller must then initialise
 * `state->schedule` for `state->set`. */
gboolean render_state_add_runs(RenderState *state, const RunSet *set, GError **error);

/* Ends the setting up, after which no colour can be added. */
void render_state_settle(RenderState *state);
