/* Names for runs, from their paths. The strings are interned. */
#pragma once

#include <glib.h>

/* The whole path in the ways that --key may spell it, first without what says nothing of the run.
 * The caller owns these. */
GStrv label_spellings(const char *path);

/* "cholesky" for cholesky/, cholesky/prof_file_me_0 and cholesky.tar.gz. */
const char *label_of_path(const char *path);

/* What differs in the paths; no two are equal. */
void labels_of_paths(const char *const *paths, unsigned count, const char **labels);

/* For a picture, where room is short: if any is a long path, and their last parts differ, keeps
 * only those. */
void labels_shorten(const char **labels, unsigned count);
