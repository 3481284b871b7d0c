#include "replay/readers/io/unpack.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/scratch.h"
#include "base/shortage.h"
#include "base/text.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define BLOCK 65536
#define DEEPEST_MEMBER 32

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_read_free)

static const char *reason(Archive *archive)
{
    shortage_check();
    return archive_error_string(archive) ? archive_error_string(archive) : "damaged data";
}

static gboolean unreadable(Archive *archive, const Source *source, GError **error)
{
    if (archive_errno(archive) == EACCES)
        return fail(error, "%s: %s; check its permissions", source->label, g_strerror(EACCES));
    /* libarchive keeps to zstd's default window, and gives no code for going past it. */
    if (strstr(reason(archive), "Frame requires too much memory"))
        return fail(
            error,
            "%s: was packed with a window over 128 MiB (zstd --long), which libarchive does not "
            "read; unpack it with `zstd -d --long=31`",
            source->label);
    return fail(error, "%s: cannot be unpacked (%s); copy it again", source->label,
                reason(archive));
}

static Archive *open_archive(const Source *source, gboolean tar, GError **error)
{
    g_autoptr(Archive) archive = archive_read_new();
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    if (tar)
        archive_read_support_format_tar(archive);
    else
        archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);

    struct archive_entry *entry = NULL;
    if (archive_read_open_filename(archive, source->path, BLOCK) != ARCHIVE_OK ||
        (!tar && archive_read_next_header(archive, &entry) < ARCHIVE_WARN)) {
        unreadable(archive, source, error);
        return NULL;
    }
    return g_steal_pointer(&archive);
}

/* An empty file has no entry, and libarchive takes reading one for a misuse. */
static la_ssize_t read_block(Archive *archive, char *block, size_t size)
{
    return archive_format(archive) == ARCHIVE_FORMAT_EMPTY
               ? 0
               : archive_read_data(archive, block, size);
}

gboolean unpack_head(Source *source, GError **error)
{
    g_autoptr(Archive) archive = open_archive(source, FALSE, error);
    if (!archive)
        return FALSE;
    source->packed = archive_filter_count(archive) > 1;
    char head[SOURCE_HEAD + 1];
    la_ssize_t size = read_block(archive, head, SOURCE_HEAD);
    if (size < 0)
        return unreadable(archive, source, error);
    head[size] = '\0';
    source->head = g_memdup2(head, size + 1);
    source->head_size = size;
    return TRUE;
}

gboolean unpack_is_tar(const Source *source)
{
    return source->head_size >= 512 && memcmp(source->head + 257, "ustar", 5) == 0;
}

static gboolean within_limits(Archive *archive, const Source *source, uint64_t total,
                              GError **error)
{
    uint64_t packed = archive_filter_bytes(archive, -1);
    if (total > LIMIT_UNPACKED)
        return fail(error, "%s: unpacks to more than %s, which is the limit; unpack it yourself",
                    source->label, format_bytes(LIMIT_UNPACKED).text);
    if (total > LIMIT_UNPACK_FREE && total / LIMIT_UNPACK_RATIO > packed)
        return fail(error,
                    "%s: unpacks to more than %d times its size, which is the limit; if it is a "
                    "trace, unpack it yourself",
                    source->label, LIMIT_UNPACK_RATIO);
    return TRUE;
}

static gboolean no_room(const Source *source, GError **error)
{
    shortage_check();
    return fail(error, "%s: cannot be unpacked in %s: %s; set TMPDIR to a folder with room",
                source->label, g_get_tmp_dir(), g_strerror(errno));
}

static gboolean copy_entry(Archive *archive, Source *source, const char *target, uint64_t *total,
                           GError **error)
{
    scratch_mark(target);
    FILE *file = fopen(target, "wbe");
    if (!file)
        return no_room(source, error);
    g_autofree char *block = g_malloc(BLOCK);
    gboolean copied = TRUE;
    la_ssize_t size = 0;
    while (copied && (size = read_block(archive, block, BLOCK)) > 0) {
        *total += size;
        copied = within_limits(archive, source, *total, error) &&
                 (fwrite(block, 1, size, file) == (size_t)size || no_room(source, error));
    }
    if (size < 0) {
        shortage_check();
        source->cut = TRUE;
    }
    if (fclose(file) != 0 && copied)
        return no_room(source, error);
    return copied;
}

gboolean unpack_file(Source *source, const char *target, GError **error)
{
    uint64_t total = 0;
    g_autoptr(Archive) archive = open_archive(source, FALSE, error);
    return archive && copy_entry(archive, source, target, &total, error);
}

typedef struct {
    Archive *archive;
    Source *source;
    const char *root;
    uint64_t bytes;
    unsigned names; /* members, and the folders on the way to them */
} Tarball;

/* Makes the folders on the way to a member. "." and ".." are dropped and no symbolic link is ever
 * made, so the result lies under the root. NULL if the member has no name or lies too deep. */
static char *make_way(Tarball *tarball, const char *member)
{
    g_auto(GStrv) parts = g_strsplit(member ? member : "", "/", DEEPEST_MEMBER + 1);
    g_autoptr(GString) path = g_string_new(tarball->root);
    for (char **part = parts; *part && !strchr(*part, '/'); part++) {
        if (!**part || g_str_equal(*part, ".") || g_str_equal(*part, ".."))
            continue;
        g_string_append_printf(path, "/%s", *part);
        if (!part[1])
            return g_strdup(path->str);
        if (!g_file_test(path->str, G_FILE_TEST_EXISTS)) {
            scratch_mark(path->str);
            (void)mkdir(path->str, 0700); /* if it fails, so does the member, with the cause */
            tarball->names++;
        }
    }
    return NULL;
}

static gboolean unpack_member(Tarball *tarball, struct archive_entry *entry, GError **error)
{
    const char *twin = archive_entry_hardlink(entry);
    gboolean wanted = twin || archive_entry_filetype(entry) == AE_IFREG;
    g_autofree char *path = wanted ? make_way(tarball, archive_entry_pathname(entry)) : NULL;
    if (path && twin) {
        g_autofree char *first = make_way(tarball, twin);
        scratch_mark(path);
        if (first && link(first, path) == 0)
            return TRUE;
    }
    /* Left to libarchive, an unwanted member's data would be unpacked with no limit. */
    if (!path && archive_entry_size(entry) > 0)
        path = g_build_filename(tarball->root, ".unwanted", NULL);
    return !path || copy_entry(tarball->archive, tarball->source, path, &tarball->bytes, error);
}

gboolean unpack_tar(Source *source, const char *target, GError **error)
{
    g_autoptr(Archive) archive = open_archive(source, TRUE, error);
    if (!archive)
        return FALSE;
    Tarball tarball = {.archive = archive, .source = source, .root = target};
    struct archive_entry *entry = NULL;
    int status = ARCHIVE_OK;
    while (!source->cut) {
        status = archive_read_next_header(archive, &entry);
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            break;
        if (++tarball.names > LIMIT_FILES)
            return fail(
                error,
                "%s: holds more than %d files, which is the limit; pack the run's folder alone",
                source->label, LIMIT_FILES);
        if (!unpack_member(&tarball, entry, error))
            return FALSE;
    }
    if (status != ARCHIVE_EOF)
        return fail(error,
                    "%s: the tarball is cut or damaged (%s); copy it again, or unpack what is left "
                    "with tar",
                    source->label, reason(archive));
    return TRUE;
}

char *unpack_tar_head(Source *source, const char *name)
{
    g_autoptr(Archive) archive = open_archive(source, TRUE, NULL);
    g_autofree char *block = g_malloc(SOURCE_HEAD);
    struct archive_entry *entry = NULL;
    uint64_t total = 0;
    for (unsigned i = 0;
         archive && i < LIMIT_FILES && archive_read_next_header(archive, &entry) == ARCHIVE_OK;
         i++) {
        const char *path = archive_entry_pathname(entry);
        g_autofree char *own = g_path_get_basename(path ? path : "");
        /* Left to libarchive, the other members' data would be unpacked with no limit. */
        for (la_ssize_t size; (size = archive_read_data(archive, block, SOURCE_HEAD)) > 0;) {
            if (g_ascii_strcasecmp(own, name) == 0)
                return g_strndup(block, size);
            if (!within_limits(archive, source, total += size, NULL))
                return NULL;
        }
    }
    return NULL;
}
