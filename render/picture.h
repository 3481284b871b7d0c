/* Runs and options, laid out: the scene of any moment. A scene depends on nothing but these and
 * its moment, so a still equals the movie's frame. */
#pragma once

#include "render/views/view.h"

typedef struct Picture Picture;

/* `set` and `options` must outlive the picture. */
Picture *picture_new(const RunSet *set, const PictureOptions *options, GError **error);
void picture_free(Picture *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Picture, picture_free)

/* The picture owns what these return. */
const RenderContext *picture_context(const Picture *picture);
const GPtrArray *picture_warnings(const Picture *picture); /* strings, for standard error */
const View *picture_view(const Picture *picture);
const char *picture_title(const Picture *picture);

/* Of the canvas, with the height that the content took if the options gave none. */
Size picture_size(const Picture *picture);

/* The moment of a still: --at, or else the one that suits the view. */
Time picture_still(const Picture *picture);

/* Valid until the next call. A strip shows its own moments, whatever `moment` is. */
const Scene *picture_scene(Picture *picture, Moment moment);

/* What a reader must know of the runs in any view, such as that one is simulated. The caller owns
 * the array of strings. */
GPtrArray *picture_caveats(const Picture *picture);

/* One sentence on what a still, or else the movie, shows. The caller owns it. */
char *picture_describe(const Picture *picture, gboolean still);
