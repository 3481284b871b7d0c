/* The story of `why -o`, as a storyboard. It is always played from its text, so the one that is
 * written to a file plays to the same bytes. */
#pragma once

#include "cli/options/options.h"
#include "cli/storyboard/told_scenes.h"

/* Whether the output is the storyboard itself. */
gboolean told_story_is_file(const char *output);

/* The storyboard, with the options' flags as its keys. It names the set's runs by `paths`. `folder`
 * is that of its file, or NULL if it is to have none. The caller frees the text. */
char *told_story_text(const GArray *scenes, const RunSet *set, const Options *options,
                      const char *const *paths, const char *folder);

/* Plays the scenes of the set's runs to the options' output, or writes their storyboard there. The
 * runs are those of the operands and of --against, and were read through the options' cache. */
gboolean told_story_write(const GArray *scenes, const RunSet *set, const Options *options,
                          GError **error);
