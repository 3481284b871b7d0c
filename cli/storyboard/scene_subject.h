/* What a scene shows: some runs, one eviction, or a chart. */
#pragma once

#include "cli/storyboard/scene_settings.h"
#include "render/movie/movie.h"

typedef struct SceneSubject SceneSubject;

/* Reads the scene's runs, through the cache of its options. The settings must outlive the result.
 */
SceneSubject *scene_subject_new(SceneSettings *settings, GError **error);
void scene_subject_free(SceneSubject *subject);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SceneSubject, scene_subject_free)

/* Whether those settings draw a chart, which needs only each run's figures. */
gboolean scene_is_chart(const SceneSettings *settings);

/* `canvas` has the movie's size and rate, and `planned` those that the storyboard asked for. */
gboolean scene_subject_add_shot(const SceneSubject *subject, Movie *movie,
                                const PictureOptions *canvas, const PictureOptions *planned,
                                GError **error);
