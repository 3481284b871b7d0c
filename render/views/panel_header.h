/* The text around a node's grids: its name, its gauge and its running counts. */
#pragma once

#include "render/views/panels.h"
#include "render/views/view.h"

typedef struct PanelHeader PanelHeader;

/* Adds each header style, with the size that it needs, to `content`, for the layout to choose from.
 * `labelled` asks for room for a name above each slot. `panels` must outlive the header. */
PanelHeader *panel_header_new(const RenderContext *context, PictureSetup *setup, const View *view,
                              const GArray *panels, gboolean labelled, LayoutContent *content,
                              GError **error);
void panel_header_free(PanelHeader *header);

void panel_header_draw_static(Scene *scene, const PanelHeader *header, const Layout *layout,
                              const FrameGroup *group, int panel);
void panel_header_draw(Scene *scene, const PanelHeader *header, const Layout *layout,
                       const FrameGroup *group, int panel);

/* The name above a slot, if the layout's style has room for it. */
void panel_header_label_slot(Scene *scene, const PanelHeader *header, const Layout *layout,
                             Rect slot, const char *name);
