/* The text around a node's grids: its name, its gauge and its running counts. */
#pragma once

#include "render/views/panels.h"
#include "render/views/view.h"

typedef struct PanelHeader PanelHeader;

/* Offers its styles to `content`. `labelled` asks for room above each slot. */
PanelHeader *panel_header_new(Stage *stage, const View *view, const GArray *panels,
                              gboolean labelled, LayoutContent *content, GError **error);
void panel_header_free(PanelHeader *header);

void panel_header_draw_static(Scene *scene, const PanelHeader *header, const Layout *layout,
                              const FrameGroup *group, int panel);
void panel_header_draw(Scene *scene, const PanelHeader *header, const Layout *layout,
                       const FrameGroup *group, int panel);

/* The name above a slot, if the layout's style has room for it. */
void panel_header_label_slot(Scene *scene, const PanelHeader *header, const Layout *layout,
                             Rect slot, const char *name);
