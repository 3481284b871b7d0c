/* What `render` and `compare` write: the output, its poster and its LaTeX snippet. They appear
 * together or not at all. */
#pragma once

#include "cli/options.h"
#include "render/context/stage.h"

typedef struct Production Production;

/* Checks all that can be checked before the runs are read. */
Production *production_open(const Options *options, GError **error);
void production_free(Production *production);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Production, production_free)

gboolean production_make(Production *production, const Cast *cast, GError **error);
