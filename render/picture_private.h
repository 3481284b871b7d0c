/* What the files of a picture share. picture_runs.c, picture_story.c and picture_chart.c each set
 * up one kind, and picture.c and picture_bands.c do what is common to all. */
#pragma once

#include "render/context/notes.h"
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
    RenderState state;
    const View *view;
    void *body; /* what the view's `open` returned */
    const char *title;
    const char *description; /* interned; if NULL, describe() gives it */
    char *(*describe)(const Picture *picture, gboolean still);
    const char *misfit;  /* the error if the body does not fit; NULL for one about panels */
    guint n_vital_notes; /* the first of the notes, which no frame may lack */
    gboolean tells_finding;
    Time still;
    Moment moments[LIMIT_STRIP]; /* those of a strip, or else the frame's one */
    unsigned n_moments;

    LayoutContent content;
    Ink run_inks[LIMIT_RUNS]; /* for the headings */
    Header header;

    Captions *captions; /* or NULL */
    Timeline *timeline; /* or NULL */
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

/* With no runs and no body yet. `title` is interned, and is for when the options give none. */
Picture *picture_new(const View *view, const char *title, const PictureOptions *options,
                     PaletteBuilder *palette, GError **error);

/* Adds the notes that no frame may lack. Call it before any other note is added. */
void picture_add_vital_notes(Picture *picture);

/* Once the body is open and the parts are made: lays them out, and draws what never changes. */
gboolean picture_finish(Picture *picture, GError **error);
