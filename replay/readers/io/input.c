#include "replay/readers/io/input.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/scratch.h"
#include "base/text.h"
#include "replay/readers/io/unpack.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SEARCH_DEPTH 4
#define RUNS_LISTED 12

typedef struct {
    char *path, *label;
    GPtrArray *files;    /* Source, owned */
    GPtrArray *children; /* names of folders */
} Folder;

struct Input {
    GPtrArray *files;    /* Source, owned: those named */
    GPtrArray *named;    /* Folder: those named */
    GHashTable *folders; /* path to Folder, owned: all that were listed */
    unsigned listed;     /* names, in all of those */
    GError *unreadable;  /* the first of their files that could not be read */
};

/* "device:inode" of each file handed to a reader by any input. */
static GHashTable *files_read;

static char *identity(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return NULL;
    return g_strdup_printf("%jx:%jx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
}

void input_note_read(const char *path)
{
    if (!files_read)
        files_read = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    char *id = identity(path);
    if (id)
        g_hash_table_add(files_read, id);
}

gboolean input_was_read(const char *path)
{
    g_autofree char *id = identity(path);
    return id && files_read && g_hash_table_contains(files_read, id);
}

void source_free(Source *source)
{
    if (source->unpacked)
        unlink(source->unpacked);
    g_free(source->unpacked);
    g_free(source->label);
    g_free(source->name);
    g_free(source->path);
    g_free(source->head);
    g_free(source);
}

static Source *source_new(const char *path, const char *label, GError **error)
{
    g_autoptr(Source) source = g_new0(Source, 1);
    source->path = g_strdup(path);
    source->label = g_strdup(label);
    source->name = g_path_get_basename(path);
    if (!unpack_head(source, error))
        return NULL;
    static const char *const endings[] = {".gz", ".xz", ".zst", ".bz2"};
    char *ending = strrchr(source->name, '.');
    for (size_t i = 0; ending && i < G_N_ELEMENTS(endings); i++)
        if (g_ascii_strcasecmp(ending, endings[i]) == 0)
            *ending = '\0';
    return g_steal_pointer(&source);
}

Source *source_peek(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? source_new(path, path, NULL) : NULL;
}

const char *source_unpack(Source *source, GError **error)
{
    input_note_read(source->path);
    if (!source->packed)
        return source->path;
    if (!source->unpacked) {
        g_autofree char *folder = scratch_folder(error);
        if (!folder)
            return NULL;
        g_autofree char *target = g_build_filename(folder, "unpacked", NULL);
        if (!unpack_file(source, target, error))
            return NULL;
        source->unpacked = g_steal_pointer(&target);
    }
    return source->unpacked;
}

static void folder_free(gpointer data)
{
    Folder *folder = data;
    g_ptr_array_unref(folder->files);
    g_ptr_array_unref(folder->children);
    g_free(folder->path);
    g_free(folder->label);
    g_free(folder);
}

/* A file that cannot be read is passed over here: it may have nothing to do with the run. */
static void list_entry(Input *input, Folder *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    g_autofree char *label = g_build_filename(folder->label, name, NULL);
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_ptr_array_add(folder->children, g_strdup(name));
    } else if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        Source *source = source_new(path, label, input->unreadable ? NULL : &input->unreadable);
        if (source)
            g_ptr_array_add(folder->files, source);
    }
}

static gboolean is_crowded(const Input *input)
{
    return input->listed > LIMIT_FILES;
}

static Folder *list_folder(Input *input, const char *path, const char *label)
{
    g_autofree char *key = g_canonicalize_filename(path, NULL);
    Folder *folder = g_hash_table_lookup(input->folders, key);
    if (folder)
        return folder;
    folder = g_new0(Folder, 1);
    folder->path = g_strdup(path);
    folder->label = g_strdup(label);
    folder->files = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);
    folder->children = g_ptr_array_new_with_free_func(g_free);
    g_hash_table_insert(input->folders, g_steal_pointer(&key), folder);

    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);
    for (const char *name;
         directory && !is_crowded(input) && (name = g_dir_read_name(directory));) {
        if (*name != '.')
            g_ptr_array_add(names, g_strdup(name));
        input->listed++;
    }
    g_ptr_array_sort(names, text_compare_elements);
    for (guint i = 0; !is_crowded(input) && i < names->len; i++)
        list_entry(input, folder, names->pdata[i]);
    return folder;
}

/* Standard input and pipes can be read only once, and libfxt seeks. */
static Source *spool(const char *path, const char *label, GError **error)
{
    g_autofree char *folder = scratch_folder(error);
    if (!folder)
        return NULL;
    g_autofree char *target = g_build_filename(folder, "stream", NULL);
    g_autofree char *name = g_strdup(label), *from = g_strdup(path);
    Source stream = {.path = from, .label = name};
    Source *source = unpack_file(&stream, target, error) ? source_new(target, label, error) : NULL;
    if (source)
        source->cut = stream.cut;
    return source;
}

static gboolean add_tarball(Input *input, Source *source, GError **error)
{
    g_autofree char *folder = scratch_folder(error);
    if (!folder || !unpack_tar(source, folder, error))
        return FALSE;
    g_ptr_array_add(input->named, list_folder(input, folder, source->label));
    return TRUE;
}

static gboolean add_path(Input *input, const char *path, GError **error)
{
    gboolean standard = g_str_equal(path, "-");
    const char *label = standard ? "standard input" : path;
    struct stat status = {0};
    if (!standard && (stat(path, &status) != 0 || access(path, R_OK) != 0))
        return fail(error, "%s: %s; check the path", path, g_strerror(errno));
    if (standard && isatty(STDIN_FILENO))
        return misuse(error, "standard input is a terminal; pipe a trace into it, or name a file");
    if (S_ISDIR(status.st_mode)) {
        g_ptr_array_add(input->named, list_folder(input, path, label));
        return TRUE;
    }
    if (S_ISCHR(status.st_mode) || S_ISBLK(status.st_mode))
        return fail(error, "%s: is a device; name a trace file or a run's folder", path);

    input_note_read(standard ? "/dev/stdin" : path);

    /* libarchive takes a NULL path for standard input. */
    g_autoptr(Source) source = S_ISREG(status.st_mode)
                                   ? source_new(path, label, error)
                                   : spool(standard ? NULL : path, label, error);
    if (!source)
        return FALSE;
    if (source->head_size == 0)
        return fail(error, "%s: is empty; check that the run finished and that the copy is whole",
                    label);
    if (unpack_is_tar(source))
        return add_tarball(input, source, error);
    g_ptr_array_add(input->files, g_steal_pointer(&source));
    return TRUE;
}

Input *input_open(const char *const *paths, GError **error)
{
    g_autoptr(Input) input = g_new0(Input, 1);
    input->files = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);
    input->named = g_ptr_array_new();
    input->folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, folder_free);
    for (; *paths; paths++)
        if (!add_path(input, *paths, error))
            return NULL;
    return g_steal_pointer(&input);
}

void input_free(Input *input)
{
    g_ptr_array_unref(input->files);
    g_ptr_array_unref(input->named);
    g_hash_table_unref(input->folders);
    g_clear_error(&input->unreadable);
    g_free(input);
}

static void find_runs(Input *input, Folder *folder, gboolean (*wanted)(const Source *), int depth,
                      GPtrArray *runs)
{
    for (guint i = 0; i < folder->files->len; i++) {
        if (wanted(folder->files->pdata[i])) {
            g_ptr_array_add(runs, folder);
            return;
        }
    }
    /* A tarball often holds the whole path to a run. */
    depth += folder->files->len == 0 && folder->children->len == 1;
    for (guint i = 0; depth > 0 && i < folder->children->len && runs->len <= RUNS_LISTED; i++) {
        g_autofree char *path = g_build_filename(folder->path, folder->children->pdata[i], NULL);
        g_autofree char *label = g_build_filename(folder->label, folder->children->pdata[i], NULL);
        find_runs(input, list_folder(input, path, label), wanted, depth - 1, runs);
    }
}

static gboolean add_folder_sources(Input *input, Folder *folder, gboolean (*wanted)(const Source *),
                                   GPtrArray *sources, GError **error)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    find_runs(input, folder, wanted, SEARCH_DEPTH, runs);
    if (is_crowded(input))
        return fail(error, "%s: holds more than %d files, which is the limit; name the trace files",
                    folder->label, LIMIT_FILES);
    if (runs->len == 0 && input->unreadable)
        return fail(error, "%s: holds no trace that can be read: %s", folder->label,
                    input->unreadable->message);
    if (runs->len > 1) {
        g_autoptr(GString) list = g_string_new(NULL);
        for (guint i = 0; i < runs->len; i++)
            g_string_append_printf(list, "%s%s", i ? ", " : "",
                                   i < RUNS_LISTED ? ((Folder *)runs->pdata[i])->label
                                                   : "and more");
        return fail(error, "%s: holds several runs (%s); name one, or use `tilereel compare`",
                    folder->label, list->str);
    }
    if (runs->len == 1)
        g_ptr_array_extend(sources, ((Folder *)runs->pdata[0])->files, NULL, NULL);
    return TRUE;
}

GPtrArray *input_sources(Input *input, gboolean (*wanted)(const Source *source), GError **error)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    g_ptr_array_extend(sources, input->files, NULL, NULL);
    for (guint i = 0; i < input->named->len; i++)
        if (!add_folder_sources(input, input->named->pdata[i], wanted, sources, error))
            return NULL;
    return g_steal_pointer(&sources);
}

const char *input_unreadable(const Input *input)
{
    return input->unreadable ? input->unreadable->message : NULL;
}

Source *input_json_file(Input *input)
{
    Source *lone = input->files->len == 1 && input->named->len == 0 ? input->files->pdata[0] : NULL;
    return lone && source_matches(lone, "\\A(\xef\xbb\xbf)?\\s*\\{") ? lone : NULL;
}

const GPtrArray *input_beside(Input *input, const Source *source)
{
    g_autofree char *path = g_path_get_dirname(source->path);
    g_autofree char *label = g_path_get_dirname(source->label);
    return list_folder(input, path, label)->files;
}

Source *input_named_beside(Input *input, const Source *source, const char *name)
{
    const GPtrArray *files = input_beside(input, source);
    for (guint i = 0; i < files->len; i++)
        if (g_ascii_strcasecmp(((Source *)files->pdata[i])->name, name) == 0)
            return files->pdata[i];
    return NULL;
}

gboolean source_has_at(const Source *source, size_t offset, const char *text)
{
    return source->head_size >= offset + strlen(text) &&
           memcmp(source->head + offset, text, strlen(text)) == 0;
}

gboolean source_matches(const Source *source, const char *pattern)
{
    return g_regex_match_simple(pattern, source->head, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}
