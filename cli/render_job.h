/* What `render` and `compare` write: the output, its poster and its LaTeX snippet. They appear
 * together or not at all. */
#pragma once

#include "cli/options.h"
#include "render/context/run_set.h"

typedef struct RenderJob RenderJob;

/* Checks all that can be checked before the runs are read. */
RenderJob *render_job_open(const Options *options, GError **error);
void render_job_free(RenderJob *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RenderJob, render_job_free)

gboolean render_job_run(RenderJob *job, const RunSet *set, GError **error);
