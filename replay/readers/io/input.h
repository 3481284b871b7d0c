/* The files that a user named, with folders listed and compression and tar undone, so that
 * readers see plain files only. */
#pragma once

#include <glib.h>
#include <stdint.h>

#define SOURCE_HEAD 16384

typedef struct {
    char *label; /* for messages: the path as the user knows it */
    char *name;  /* its last part, less any .gz, .xz, .zst or .bz2 */
    char *path;  /* on disk, perhaps compressed */
    char *head;  /* the first bytes of its content, unpacked, with a NUL after them */
    size_t head_size;
    gboolean packed;
    gboolean cut; /* after source_unpack(): the compressed data ended early */
    char *unpacked;
} Source;

/* A file that is no input, for a look at its head. NULL unless it is a file that can be read. */
Source *source_peek(const char *path);
void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

/* Both look in the source's head. In `pattern`, a regular expression, ^ starts any line. */
gboolean source_has_at(const Source *source, size_t offset, const char *text);
gboolean source_matches(const Source *source, const char *pattern);

typedef struct Input Input;

/* `paths` are files, folders, tarballs or "-". */
Input *input_open(const char *const *paths, GError **error);
void input_free(Input *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_free)

/* The files named, and those in the folders named, sorted by name. A folder with no file that is
 * `wanted` is searched further down; if several folders there have one, that is an error that
 * lists them. The input owns the sources, and the caller the array. */
GPtrArray *input_sources(Input *input, gboolean (*wanted)(const Source *source), GError **error);

/* Why the first file that could not be read, in the folders listed so far, could not; or NULL. */
const char *input_unreadable(const Input *input);

/* The one file that was named, if its text starts as a JSON object does; and else NULL. */
Source *input_json_file(Input *input);

/* The files in the same folder as `source`, itself included. The input owns the array too. */
const GPtrArray *input_beside(Input *input, const Source *source);

/* The one of those with this name in any letter case, or NULL. */
Source *input_named_beside(Input *input, const Source *source, const char *name);

/* The path of a plain, seekable file with the source's content. It lasts as long as the input. */
const char *source_unpack(Source *source, GError **error);

/* An output must not replace an input. Files that are named or unpacked are noted already. */
void input_note_read(const char *path);
gboolean input_was_read(const char *path);
