/* From a storyboard to its movie or its slides. */
#pragma once

#include "cli/render_job.h"
#include "cli/storyboard/scene_settings.h"

typedef struct Production Production;

/* Checks every key, and reads no run yet. `command` is as for scene_settings_new(), and names the
 * output. Both arguments must outlive the result. */
Production *production_new(const Storyboard *storyboard, const Options *command, GError **error);
void production_free(Production *production);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Production, production_free)

/* Reads the runs and lays out every scene, and only then draws. An error has the line of its cause.
 * `wants_frames` is as for render_job_open_storyboard(). */
gboolean production_write(Production *production, gboolean wants_frames, GError **error);

/* Its two steps before the drawing. The second takes the production as its data. */
gboolean production_read_runs(Production *production, GError **error);
ShotMaker production_add_shots;
