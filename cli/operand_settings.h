/* The settings of runs that have not been read yet, for their labels and their fields. */
#pragma once

#include <glib.h>

/* Fills in the settings of each path, as in settings.h, and is TRUE if all have some. A path is a
 * run's file, folder or tarball, or a saved `stats --json`. `cache`, which may be NULL, has the
 * runs that are read already. */
gboolean settings_of_paths(GHashTable *cache, const char *const *paths, unsigned count,
                           const char **settings);
