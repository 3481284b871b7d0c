/* All that a RenderContext and a PictureSetup point to. A picture has one, and so has a page. */
#pragma once

#include "render/context/context.h"

typedef struct {
    const char *label;
    Caveats caveats;
} LabelledCaveats;

typedef struct {
    RenderContext context;
    PictureSetup setup; /* it must not be used once the builder of its palette is finished */
    RunSet set;
    Schedule schedule;
    Theme *theme;
    GArray *caveats; /* LabelledCaveats, of each run that is shown */
    gboolean mixes_problems;
} RenderState;

/* With no runs yet. It must not move, and `options` and the palette must outlive it. Even after an
 * error, render_state_clear() frees what it owns. `text_scale` is as for theme_new(). */
gboolean render_state_init(RenderState *state, const PictureOptions *options, double text_scale,
                           PaletteBuilder *palette, GError **error);
void render_state_clear(RenderState *state);

/* Copies the set, and applies the options' selection to it. The caller must then initialise
 * `state->schedule` for `state->set`. */
gboolean render_state_add_runs(RenderState *state, const RunSet *set, GError **error);
