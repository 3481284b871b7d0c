/* What a view or a part of the frame is given.
 *
 * A picture is first set up, and then drawn at any number of moments. The RenderContext is for
 * reading, in both phases. The PictureSetup holds all that may be changed, and exists only in the
 * first: so no frame can add a colour or a note, or move a cursor. A RenderState owns both. */
#pragma once

#include "base/text_list.h"
#include "render/context/playback.h"
#include "render/context/theme.h"

/* A view may keep the pointer to this. */
typedef struct {
    const PictureOptions *options;
    const RunSet *set; /* this and the next two are NULL in a chart, which has only figures */
    const Schedule *schedule;
    const Playback *playback;
    const Theme *theme;
} RenderContext;

/* A view must not keep the pointer to this, nor to its fields. */
typedef struct {
    PaletteBuilder *palette;
    Playback *playback;  /* may be moved to any moment, to find the range of a scale */
    GPtrArray *notes;    /* text_list: shown beside the title, such as "RAM held no tile" */
    GPtrArray *warnings; /* text_list: for standard error */
} PictureSetup;

/* One group of panels in a frame: a run at a moment, or both runs of a difference. A comparison
 * has a group for each run, and a --strip has one for each moment. */
typedef struct {
    int index;            /* in the Layout */
    unsigned run, n_runs; /* in the RunSet: the first, and how many */
    const Moment *moment;
} FrameGroup;

/* The colour that stands for a run, where colour is not needed for nodes or events. It follows from
 * the run's name, so that it is the same in the next figure. */
Rgb context_run_color(const RenderContext *context, unsigned run);
/* The same for one of any names, such as those of a chart's lines. */
Rgb context_name_color(const RenderContext *context, const char *const *names, unsigned count,
                       unsigned index);

#define MOST_SCALE_TIMES 24

/* The times at which the top of a scale is looked for, and how many they are. A count is greatest
 * at the end, but a difference can be at any time. */
unsigned context_scale_times(const RenderContext *context, Time times[MOST_SCALE_TIMES]);

/* The greatest that `measure` gives for any group between --from and --to: the top of a scale for
 * counts that only grow, or for the difference of two such. The playback is at the group's moment.
 */
double context_find_greatest(const RenderContext *context, PictureSetup *setup,
                             double (*measure)(void *data, const FrameGroup *group), void *data);
