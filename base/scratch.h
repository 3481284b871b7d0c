/* Temporary files that never outlive the program, and outputs that appear whole or not at all.
 * Any thread may call these. */
#pragma once

#include <glib.h>
#include <stdio.h>

/* Marks a file or folder for scratch_sweep(). Mark a folder before its files, and a file before
 * creating it. */
void scratch_mark(const char *path);

/* Removes everything marked since the last sweep. Safe in a signal handler. */
void scratch_sweep(void);

/* For a child process: leaves what is marked so far to its parent. */
void scratch_disown(void);

/* A new marked folder in the system's temporary folder. */
char *scratch_folder(GError **error);

/* A new file in the system's temporary folder, with no name, open for writing and reading. */
FILE *scratch_file(GError **error);

/* An output in the making: written at `temporary`, and moved to `path` by draft_commit(). */
typedef struct {
    char *path;
    char *temporary;
} Draft;

/* Creates the empty temporary file, so an output that cannot be written fails here. */
Draft *draft_new(const char *path, GError **error);

gboolean draft_write(Draft *draft, const void *bytes, size_t size, GError **error);

/* Reports errno as the reason why the draft could not be written. Always FALSE. */
gboolean draft_fail(const Draft *draft, GError **error);

gboolean draft_commit(Draft *draft, GError **error);

/* Removes the temporary file if the draft was not committed. */
void draft_free(Draft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)
