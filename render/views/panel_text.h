/* The text around and among a panel's grids. */
#pragma once

#include "render/views/panels.h"
#include "render/views/view.h"

typedef struct {
    /* Adds each way to set the text, with the room that it needs, to the styles of `content`, for
     * the layout to choose from; the room for labels is dropped if there is one matrix. `panels`
     * must outlive the result, which `close` frees. */
    void *(*open)(const RenderContext *context, PictureSetup *setup, const View *view,
                  const GArray *panels, LayoutContent *content);
    void (*draw_static)(Scene *scene, void *self, const Layout *layout, const FrameGroup *group,
                        int panel);
    void (*draw)(Scene *scene, const void *self, const Layout *layout, const FrameGroup *group,
                 int panel);
    void (*close)(void *self);
} PanelText;

/* For a panel that is one node: its name, its gauge and its running counts. */
extern const PanelText node_text;
