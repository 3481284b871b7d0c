/* Everything that a flag or a preset can say about the picture. Strings are interned. */
#pragma once

#include "render/draw/color.h"
#include "replay/analyses/when.h"
#include "replay/model/node_size.h"
#include "replay/model/selection.h"

#include <math.h>

typedef enum {
    COLOR_BACKGROUND,
    COLOR_TEXT,
    COLOR_MUTED,
    COLOR_ABSENT,
    COLOR_SHARED,
    COLOR_OWNER,
    COLOR_LOAD,
    COLOR_RELOAD,
    COLOR_EVICTION,
    COLOR_DEAD,
    COLOR_WAIT,       /* a worker is waiting for data */
    COLOR_ROOM,       /* a worker is making room */
    COLOR_FOLLOW,     /* the tile of --tile */
    COLOR_MESSAGE,    /* one between ranks, and the wait for it */
    COLOR_DEPENDENCY, /* the wait for a task on another worker */
    COLOR_SUBMISSION, /* the wait for the program to submit a task */
    COLOR_FIRST,      /* the two runs of --diff; if unset, each has its own colour */
    COLOR_SECOND,
    COLOR_HEAT,       /* several: a scale from little to much */
    COLOR_DIFFERENCE, /* several: from more in the first run to more in the second; or unset */
    COLOR_SERIES,     /* several: nodes and ranks */
    COLOR_RUNS,       /* several: a run's name picks one; if unset, runs take the series */
    COLOR_KERNELS,    /* several: the kernels that take the most time */
    N_COLORS,
} ColorRole;

#define MOST_STOPS 12

typedef struct {
    Rgb stops[MOST_STOPS];
    unsigned count; /* 0 if it is unset */
} Color;

typedef enum {
    PART_TITLE = 1 << 0,
    PART_CLOCK = 1 << 1,
    PART_GAUGES = 1 << 2,
    PART_COUNTS = 1 << 3,
    PART_TIMELINE = 1 << 4,
    PART_LEGEND = 1 << 5,
    PART_MARKS = 1 << 6,
    PART_DETAILS = 1 << 7, /* the text that an audience can do without */
} FramePart;

typedef enum {
    PACE_TIME,
    PACE_TASKS,
    PACE_EVENTS,
} Pace;

typedef enum {
    ALIGN_TIME,
    ALIGN_PROGRESS,
} Align;

typedef struct {
    double width, height; /* a height of 0 fits the content */
    gboolean physical;    /* in PDF points, not pixels */
} CanvasSize;

typedef struct {
    When from, to; /* `to` may be unset */
    const char *text;
    gboolean
        in_scene; /* both are times from the start of a storyboard's scene, and not of the run */
} Caption;

typedef struct {
    When from, to, at;
    Time duration; /* 0 for --pace events to take as long as it needs */
    double fps;
    unsigned frames; /* 0: from the duration */
    unsigned strip;  /* 0: one moment */
    Pace pace;
    Align align;
    CanvasSize size;
    double font_size;  /* of the smallest text, in the size's unit; 0 suits the size */
    double text_scale; /* a factor on the size that suits the canvas; or 0 */
    const char *font;
    const char *view;              /* NULL: the best that the trace allows */
    const char *title;             /* NULL: the run's name */
    const char *headline;          /* of a storyboard's scene, above the title; or NULL */
    const char *x_title, *y_title; /* of a chart's axes; NULL: the variable's */
    const char *tile;
    Orientation orientation;
    gboolean workers;
    gboolean slide;  /* the picture is for a talk, and not for a paper */
    unsigned hidden; /* FramePart */
    Selection selection;
    GArray *labels;   /* const char *; empty for the default */
    GArray *limits;   /* NodeSize */
    GArray *captions; /* Caption */
    Color colors[N_COLORS];
} PictureOptions;

static inline gboolean options_show(const PictureOptions *options, FramePart part)
{
    return !(options->hidden & part);
}

/* Whether there is a title, and it is for the picture to word. */
static inline gboolean options_leave_title_open(const PictureOptions *options)
{
    return options_show(options, PART_TITLE) && !options->title && !options->headline;
}

/* How many frames a movie has. */
static inline double options_frames(const PictureOptions *options)
{
    double frames = round(options->fps * (double)options->duration / SECOND);
    return options->frames ? options->frames : MAX(frames, 1);
}
