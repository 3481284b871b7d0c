/* What a preset means: its keys are options, and it may build on other presets. */
#pragma once

#include "cli/options/options.h"
#include "replay/readers/io/ini_file.h"

/* Applies a built-in preset or an INI file, after the presets that it builds on. */
gboolean preset_apply(Options *options, const char *name, GError **error);

/* The same, for a path that is from `folder`. */
gboolean preset_apply_from(Options *options, const char *name, const char *folder, GError **error);

/* Sets the option that an entry names, or for one in [colors], --color. An error quotes the entry.
 */
gboolean preset_set_option(Options *options, const Option *option, const IniEntry *entry,
                           GError **error);

/* A built-in preset's text. NULL, with an error that lists the names, if there is none. */
const char *preset_text(const char *name, GError **error);
