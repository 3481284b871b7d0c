/* What a web page is asked to show. It has no canvas, so no run is too large to fit. */
#pragma once

#include "render/picture.h"

typedef struct {
    RenderState state;          /* of the runs as the options pick them */
    const View *view;           /* that it opens with */
    const EvictionStory *story; /* that it opens on, or NULL */
    const char *title;          /* of the document */
    const char *heading;        /* on the page */
    char *description;
    Palette *palette;
} Page;

/* The runs, the story and the options must outlive it. With a story, `set` has its run alone. */
Page *page_new(const RunSet *set, const EvictionStory *story, const PictureOptions *options,
               GError **error);
void page_free(Page *page);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Page, page_free)
