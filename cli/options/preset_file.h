/* What a preset means: its keys are options, and it may build on other presets. */
#pragma once

#include "cli/options/options.h"

/* Applies a built-in preset or an INI file, after the presets that it builds on. */
gboolean preset_apply(Options *options, const char *name, GError **error);

/* A built-in preset's text. NULL, with an error that lists the names, if there is none. */
const char *preset_text(const char *name, GError **error);
