/* The text around a node's grids: its name, its gauge and its running counts. */
#pragma once

#include "render/views/panels.h"
#include "render/views/view.h"

typedef struct Dress Dress;

/* Offers its styles to `content`. `labelled` asks for room above each slot. */
Dress *dress_new(Stage *stage, const View *view, const GArray *panels, gboolean labelled,
                 Content *content, GError **error);
void dress_free(Dress *dress);

void dress_draw_static(Scene *scene, const Dress *dress, const Layout *layout, const Shot *shot,
                       int panel);
void dress_draw(Scene *scene, const Dress *dress, const Layout *layout, const Shot *shot,
                int panel);

/* The name above a slot, if the layout's style has room for it. */
void dress_label_slot(Scene *scene, const Dress *dress, const Layout *layout, Rect slot,
                      const char *name);
