/* What the commands that draw write: the output, its poster and its LaTeX snippet. They appear
 * together or not at all. */
#pragma once

#include "cli/options/options.h"
#include "render/movie/movie.h"

typedef struct RenderJob RenderJob;

/* Checks all that can be checked before the runs are read. */
RenderJob *render_job_open(const Options *options, GError **error);
/* For a storyboard. A PDF or numbered PNG files get a slide for each scene, unless it
 * `wants_frames`. */
RenderJob *render_job_open_storyboard(const Options *options, gboolean wants_frames,
                                      GError **error);
void render_job_free(RenderJob *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RenderJob, render_job_free)

/* Call one of these, once. Their arguments are as in picture.h. */
gboolean render_job_write_runs(RenderJob *job, const RunSet *set, GError **error);
gboolean render_job_write_story(RenderJob *job, const RunSet *set, const EvictionStory *story,
                                GError **error);
gboolean render_job_write_chart(RenderJob *job, const Campaign *campaign, const char *title,
                                GError **error);
/* Adds the shots to an empty movie, at the size and the rate of `options`. It is called again, with
 * less of those, until the movie fits --max-size. */
typedef gboolean ShotMaker(Movie *movie, const PictureOptions *options, void *data, GError **error);
gboolean render_job_write(RenderJob *job, ShotMaker *make, void *data, GError **error);
