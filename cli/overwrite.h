/* Which existing files an output may replace. The rules, which docs/limits.md gives too:
 * - never an input, nor any other trace, except that `export` replaces an earlier export;
 * - a .tex file only if tilereel wrote it as the same kind of thing, a table or a snippet;
 * - a storyboard only if tilereel wrote it, and it was not edited;
 * - a file that the command does not name only if tilereel wrote it so, and it was not edited. */
#pragma once

#include "cli/options/options.h"
#include "replay/writers/writer.h"

/* Each fails, with the cure, if `path` holds something that must stay. Inputs in a folder are known
 * only once they are read, so an output is checked both before and after the reading. */

/* For any output but that of `export`. */
gboolean overwrite_check(const char *path, const Options *options, GError **error);

gboolean overwrite_check_latex_table(const char *path, GError **error);
gboolean overwrite_check_snippet(const char *path, GError **error);
gboolean overwrite_check_storyboard(const char *path, const Options *options, GError **error);

/* For the poster that --latex needs, if --poster named none. `snippet` is the path of the snippet
 * that goes with it. */
gboolean overwrite_check_poster(const char *path, const char *snippet, GError **error);

/* `draft` holds the new export. */
gboolean overwrite_check_export(const Draft *draft, const Writer *writer, const Options *options,
                                GError **error);

/* Whether the snippet at `path` must stay in place of `latex`, as it may have been edited. */
gboolean overwrite_would_lose_edits(const char *path, const char *latex);
