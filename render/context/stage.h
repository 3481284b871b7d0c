/* What the views and the parts of a frame share: the runs, the clock, the inks and the type. */
#pragma once

#include "render/context/schedule.h"
#include "render/draw/scene.h"
#include "replay/model/cursor.h"

typedef struct {
    const Run *runs[LIMIT_RUNS];
    const char *labels[LIMIT_RUNS];
    unsigned n_runs;
} RunSet;

typedef struct {
    const PictureOptions *options;
    const Run *const *runs;
    const char *const *labels;
    unsigned n_runs;
    Schedule schedule;

    Cursor *cursors[LIMIT_RUNS];
    Cursor *bases[LIMIT_RUNS];     /* what accumulating views count from, or NULL for the start */
    NodeState *finals[LIMIT_RUNS]; /* after the last event */

    Size size;        /* a height of 0 is still to be found */
    double per_point; /* units of the canvas; 0 if they are pixels */
    int em;           /* the size of the smallest text */
    int hairline;     /* the thinnest line */
    double roominess; /* from 0 on a cramped canvas to 1 on a roomy one */
    Fonts *fonts;
    Palette *palette;
    Ink inks[N_COLORS];

    GPtrArray *notes;    /* for the frame: what it leaves out or could be taken for */
    GPtrArray *warnings; /* for standard error */
} Stage;

/* One group of a frame: a run, or the two of a difference, with their cursors at the moment. */
typedef struct {
    int index;
    unsigned run, n_runs;
    const Moment *moment;
} FrameGroup;

/* `set` and `options` must outlive the stage. */
Stage *stage_new(const RunSet *set, const PictureOptions *options, GError **error);
void stage_free(Stage *stage);

/* From now on, figures leave out what happened before the window, if --from set it. */
void stage_count_from_window(Stage *stage);

void stage_seek(const Stage *stage, const Moment *moment);

/* Whether some run gives no sizes. Tiles and transfers then stand in for bytes. */
gboolean stage_is_sizeless(const Stage *stage);

/* The nodes' counts for a run of the shot. A finished run has its totals, as `compare` prints them.
 */
const NodeState *stage_counts(const Stage *stage, const Moment *moment, unsigned run);
uint64_t stage_moved(const Stage *stage, const NodeState *counts, unsigned run);

/* The colour of the nth run, node or rank. There is one for any `index`. */
Ink stage_series(const Stage *stage, unsigned index);

/* The colour of text or background, whichever reads better on `fill`. */
Ink stage_ink_on(const Stage *stage, Ink fill);

/* `ink`, paled towards the background. */
Ink stage_pale(const Stage *stage, Ink ink);

/* What every run knows. */
unsigned stage_knows(const Stage *stage);

/* The same, less what a failed law puts in doubt: for figures, which must be right or absent. */
unsigned stage_trusts(const Stage *stage);

static inline gboolean stage_shows(const Stage *stage, FramePart part)
{
    return !(stage->options->hidden & part);
}

static inline int stage_ems(const Stage *stage, double count)
{
    return (int)lround(stage->em * count);
}

/* A note or warning that the stage already has is not repeated. */
void stage_note(Stage *stage, const char *format, ...) G_GNUC_PRINTF(2, 3);
void stage_warn(Stage *stage, const char *format, ...) G_GNUC_PRINTF(2, 3);
