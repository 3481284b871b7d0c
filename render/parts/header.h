/* The top of a frame: a line with its title, a remark and its clock; and above that, any headline.
 */
#pragma once

#include "render/context/context.h"

/* `title` may be empty. The clock is left out of a figure that shows no single moment. */
typedef struct {
    const char *headline; /* a sentence, or NULL */
    const char *title;
    const char *remark; /* beside it; interned, or NULL */
    gboolean has_clock;
    Rect box;
} Header;

/* 0 if there is nothing to show. */
int header_height(const Header *header, const Theme *theme);

/* Whether the headline can be set whole at that width, and leave most of the canvas to the rest. */
gboolean header_has_room_for(const Theme *theme, const char *headline, int width);
/* Whether that remark fits beside the title. */
gboolean header_fits(const Header *header, const RenderContext *context, const char *remark);

void header_draw_static(Scene *scene, const RenderContext *context, const Header *header);
void header_draw(Scene *scene, const RenderContext *context, const Header *header,
                 const Moment *moment);
