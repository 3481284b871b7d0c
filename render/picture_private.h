/* What picture.c shares with picture_bands.c and picture_text.c. */
#pragma once

#include "render/parts/captions.h"
#include "render/parts/header.h"
#include "render/parts/headings.h"
#include "render/parts/timeline.h"
#include "render/picture.h"

/* The bands of a frame, from the top. */
enum {
    HEADER,
    BODY,
    CAPTIONS,
    TIMELINE,
    LEGEND,
    N_BANDS
};

struct Picture {
    RenderContext context; /* points to the next four */
    RunSet set;
    Schedule schedule;
    Playback *playback;
    Theme *theme;
    Palette *palette;
    PaletteBuilder *palette_builder; /* NULL once the picture is set up */
    GPtrArray *notes, *warnings;

    const View *view;
    void *body; /* what the view's `open` returned */
    char *title;
    char *simulation_note; /* or NULL */
    guint n_vital_notes;   /* the first of the notes, which no frame may lack */
    Time still;
    Moment moments[LIMIT_STRIP]; /* those of a strip, or else the frame's one */
    unsigned n_moments;

    LayoutContent content;
    Header header;

    Captions *captions; /* NULL for a timeless view */
    Timeline *timeline; /* NULL for a timeless view, and for a story, which has its own */
    int margin;

    /* Set by picture_lay_out(). */
    Size size;
    Rect bands[N_BANDS]; /* with a height of 0 for one that is left out */
    gboolean tight;      /* the bands close up, for the sake of larger tiles */
    Layout *layout;      /* of the body */
    Legend legend;
    gboolean legend_in_hole; /* of the layout, and not in its band */

    Scene *scene;
};

/* The side of a tile in the layout that picture_lay_out() would choose, or 0 if nothing fits. */
double picture_try_layout(Picture *picture);

/* Shares the canvas among the bands, lays out the body, and has the view prepare for that. */
gboolean picture_lay_out(Picture *picture, PictureSetup *setup, GError **error);

/* The title where the user gives none. The caller owns it. */
char *picture_default_title(const RunSet *set);

/* What every frame must say if a run is simulated, or else NULL. The caller owns it. */
char *picture_simulation_note(const RunSet *set);

/* Adds the notes that a reader of the frame alone needs about the runs and the window. */
void picture_add_notes(Picture *picture);
