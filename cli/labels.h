/* Names for runs, from their paths or their settings. The strings are interned. */
#pragma once

#include <glib.h>

/* The whole path in the ways that --key may spell it, first without what says nothing of the run.
 * The caller owns these. */
GStrv label_spellings(const char *path);

/* "cholesky" for cholesky/, cholesky/prof_file_me_0 and cholesky.tar.gz. */
const char *label_of_path(const char *path);

/* The shortest that tell the runs apart; no two are equal. They are the settings that differ, where
 * those suffice. Else they are the last part of each path, with a folder before it only where that
 * is needed, less the words that all share. `settings` is NULL unless every run has some. */
void labels_of_runs(const char *const *paths, const char *const *settings, unsigned count,
                    const char **labels);
