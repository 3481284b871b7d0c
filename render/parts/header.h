/* The line at the top of a frame: its title, a remark and its clock. */
#pragma once

#include "render/context/context.h"

/* `title` may be empty. The clock is left out of a figure that shows no single moment. */
typedef struct {
    const char *title;
    const char *remark; /* beside it; interned, or NULL */
    gboolean has_clock;
    Rect box;
} Header;

/* 0 if there is nothing to show. */
int header_height(const Header *header, const Theme *theme);

/* Whether that remark fits beside the title. */
gboolean header_fits(const Header *header, const RenderContext *context, const char *remark);

void header_draw_static(Scene *scene, const RenderContext *context, const Header *header);
void header_draw(Scene *scene, const RenderContext *context, const Header *header,
                 const Moment *moment);
