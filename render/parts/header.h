/* The line at the top of a frame: its title, its notes and its clock. */
#pragma once

#include "render/context/context.h"

/* `title` may be empty. The clock is left out of a figure that shows no single moment. */
typedef struct {
    const char *title;
    const GPtrArray *notes; /* strings; borrowed, like the title */
    gboolean has_clock;
    Rect box;
} Header;

/* 0 if there is nothing to show. */
int header_height(const Header *header, const Theme *theme);

/* Whether the notes fit beside the title. If not, they belong in the legend. */
gboolean header_takes_notes(const Header *header, const RenderContext *context);

void header_draw_static(Scene *scene, const RenderContext *context, const Header *header);
void header_draw(Scene *scene, const RenderContext *context, const Header *header,
                 const Moment *moment);
