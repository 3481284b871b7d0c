/* What is to be shown, laid out: the scene of any moment. A scene depends on nothing but its
 * subject, the options and its moment, so a still equals the movie's frame. */
#pragma once

#include "render/context/render_state.h"
#include "render/views/view.h"
#include "replay/analyses/eviction_story.h"

typedef struct Picture Picture;

/* There are three kinds. The runs, the story, the campaign and the options must outlive each. Each
 * adds its colours to `palette`, which must be finished before picture_scene() is called. */

/* If `view` is NULL, it is that of the options, or else the one that suits the runs. */
Picture *picture_of_runs(const RunSet *set, const View *view, const PictureOptions *options,
                         PaletteBuilder *palette, GError **error);
/* `set` has the story's run alone. */
Picture *picture_of_story(const RunSet *set, const EvictionStory *story,
                          const PictureOptions *options, PaletteBuilder *palette, GError **error);
/* The options name a view that charts. `title` is interned. */
Picture *picture_of_chart(const Campaign *campaign, const char *title,
                          const PictureOptions *options, PaletteBuilder *palette, GError **error);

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

/* One sentence on what a still, or else the movie, shows. The caller owns it. */
char *picture_describe(const Picture *picture, gboolean still);

/* Whether its headline is the finding of whole runs, so that a movie of it can end on their result.
 */
gboolean picture_tells_finding(const Picture *picture);
/* An array of ShownGrid, which the caller owns: the grids of tiles in the scene of that moment. */
GArray *picture_list_grids(const Picture *picture, const Moment *moment);

/* The rest is for a page, which has no canvas. */

/* The view that picture_of_runs() would choose. `warnings`, a text_list, gains those that such a
 * picture would give about the options. */
const View *picture_choose_view(const RunSet *set, const PictureOptions *options,
                                GPtrArray *warnings, GError **error);

/* What picture_describe() would say. `moments` ends the sentence, as ", at 5 ms" does, or is empty.
 */
char *picture_describe_runs(const RenderState *state, const View *view, const char *title,
                            const char *moments);
char *picture_describe_story(const RenderState *state, const EvictionStory *story);
