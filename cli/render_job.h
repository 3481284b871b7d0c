/* What `render` and `compare` write: the output, its poster and its LaTeX snippet. They appear
 * together or not at all. */
#pragma once

#include "cli/options/options.h"
#include "render/picture.h"

typedef struct RenderJob RenderJob;

/* Checks all that can be checked before the runs are read. */
RenderJob *render_job_open(const Options *options, GError **error);
void render_job_free(RenderJob *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RenderJob, render_job_free)

/* Call one of these, once. Their arguments are as in picture.h. */
gboolean render_job_write_runs(RenderJob *job, const RunSet *set, GError **error);
gboolean render_job_write_story(RenderJob *job, const RunSet *set, const EvictionStory *story,
                                GError **error);
gboolean render_job_write_chart(RenderJob *job, const Campaign *campaign, const char *title,
                                GError **error);
