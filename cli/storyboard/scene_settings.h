/* What the keys of a storyboard say of one scene. They are applied in layers: the default preset,
 * the presets and then the keys of [storyboard], those of the scene, and those of the command line.
 */
#pragma once

#include "cli/options/options.h"
#include "cli/storyboard/storyboard.h"

typedef struct {
    Options options;      /* its operands are the paths of `runs` */
    unsigned own_layer;   /* of the scene's own keys */
    unsigned runs_line;   /* or 0 if there is no such key */
    Time hold;            /* or 0 */
    gboolean only_holds;  /* the scene gives `hold`, and no length to play for */
    gboolean hides_title; /* by a key or a flag, and not only by a preset */
} SceneSettings;

/* With no `scene`, they are those of the movie as a whole. `command` has the command line's flags,
 * and its cache of runs. The key `left_out`, if it is not NULL, is passed over. */
SceneSettings *scene_settings_new(const Storyboard *storyboard, const Section *scene,
                                  const Options *command, const IniEntry *left_out, GError **error);
void scene_settings_free(SceneSettings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SceneSettings, scene_settings_free)
