/* A format is one file, and one row of the table in output.c. */
#pragma once

#include "base/scratch.h"
#include "render/outputs/frame_source.h"

typedef enum {
    MOTION_NEVER,
    MOTION_ON_REQUEST, /* with --frames */
    MOTION_USUALLY,    /* unless --at asks for a still */
    MOTION_ALWAYS,
} Motion;

/* How LaTeX takes the file. */
typedef enum {
    INCLUDE_POSTER, /* it cannot, so a still stands in */
    INCLUDE_GRAPHIC,
    INCLUDE_MOVIE,
} Inclusion;

/* A PDF says these of itself, so that a later run can tell what it would replace. */
#define PDF_CREATOR "tilereel "
#define PDF_POSTER_SUBJECT "A poster"

typedef struct Target Target;

typedef struct {
    const char *extension;
    Motion motion;
    Inclusion inclusion;
    gboolean is_vector;
    gboolean is_page; /* it holds the runs' data and no frames, so html_write() writes it */
    double fastest;   /* frames a second that players honour, or 0 for any */
    unsigned most_quality_drop; /* the steps of quality that a lossy format may give up */
    const char *codec;          /* as libavcodec names it, or NULL */

    /* If set, returns why players may refuse a picture of that size, or else NULL. */
    const char *(*excess)(Size size);

    /* For a file a frame: the name of that frame's, or NULL if `path` is no such pattern. */
    char *(*frame_path)(const char *path, unsigned frame);

    /* May be called again, to replace what it wrote. */
    gboolean (*write)(FrameSource *frames, Target *target, GError **error);
} Output;

/* Where an output goes. Nothing is there until target_commit(). */
struct Target {
    const Output *output;
    char *path;
    GPtrArray *drafts;  /* one, or one a frame */
    gboolean is_poster; /* a still beside another output */
};

#define TARGET_DRAFT(target) ((Draft *)(target)->drafts->pdata[0])

/* The format that the path's extension picks. The error lists the extensions. */
const Output *output_for(const char *path, GError **error);

/* Picks the format by the extension, and fails at once if it could not be written there. */
Target *target_open(const char *path, GError **error);
void target_free(Target *target);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Target, target_free)

/* The error for an FFmpeg that cannot encode the output's codec. */
void target_refuse_codec(const Output *output, const char *path, GError **error);

/* For a file a frame: makes sure of exactly that many drafts. */
gboolean target_prepare(Target *target, unsigned n_frames, GError **error);

uint64_t target_bytes(const Target *target);
gboolean target_commit(Target *target, GError **error);
