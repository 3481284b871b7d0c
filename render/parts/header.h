/* The title and the clock above the frame, and the heading above each group. */
#pragma once

#include "render/context/stage.h"

/* `title` may be empty. The clock is left out of a figure that shows no single moment. */
typedef struct {
    const char *title;
    gboolean has_clock;
    Rect box;
} Header;

/* 0 if there is nothing to show. */
int header_height(const Header *header, const Stage *stage);

/* Whether the stage's notes fit beside the title. If not, they belong in the legend. */
gboolean header_takes_notes(const Header *header, const Stage *stage);

void header_draw_static(Scene *scene, const Stage *stage, const Header *header);
void header_draw(Scene *scene, const Stage *stage, const Header *header, const Moment *moment);

/* Of no height where there is one group. */
Size heading_size(const Stage *stage);
void heading_draw(Scene *scene, const Stage *stage, Rect box, const FrameGroup *group);

/* The colour that stands for a run. */
Ink run_ink(const Stage *stage, unsigned run);

/* "412 ms", or under --align progress "40% of tasks". */
ShortText moment_name(const Stage *stage, const Moment *moment);
