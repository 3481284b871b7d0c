#include "replay/readers/unpack.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/scratch.h"
#include "base/text.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define BLOCK 65536

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_read_free)

static const char *reason(Archive *archive)
{
    return archive_error_string(archive) ? archive_error_string(archive) : "damaged data";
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
        if (archive_errno(archive) == EACCES)
            (void)fail(error, "%s: %s", source->label, g_strerror(EACCES));
        else
            (void)fail(error, "%s: cannot be unpacked (%s); copy it again", source->label,
                       reason(archive));
        return NULL;
    }
    return g_steal_pointer(&archive);
}

gboolean unpack_head(Source *source, GError **error)
{
    source->head = g_malloc0(SOURCE_HEAD + 1);
    g_autoptr(Archive) archive = open_archive(source, FALSE, error);
    if (!archive)
        return FALSE;
    source->packed = archive_filter_count(archive) > 1;
    if (archive_format(archive) != ARCHIVE_FORMAT_EMPTY) {
        la_ssize_t size = archive_read_data(archive, source->head, SOURCE_HEAD);
        source->head_size = MAX(size, 0);
    }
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
    while (copied && (size = archive_read_data(archive, block, BLOCK)) > 0) {
        *total += size;
        copied = within_limits(archive, source, *total, error) &&
                 (fwrite(block, 1, size, file) == (size_t)size || no_room(source, error));
    }
    source->cut |= size < 0;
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

/* Makes the folders on the way to a member. "." and ".." are dropped and no link is ever made, so
 * the result lies under `root`. NULL if the member has no name. */
static char *make_way(const char *root, const char *member)
{
    g_auto(GStrv) parts = g_strsplit(member, "/", -1);
    g_autoptr(GString) path = g_string_new(root);
    for (char **part = parts; *part; part++) {
        if (!**part || g_str_equal(*part, ".") || g_str_equal(*part, ".."))
            continue;
        g_string_append_printf(path, "/%s", *part);
        if (!part[1])
            return g_strdup(path->str);
        if (mkdir(path->str, 0700) == 0)
            scratch_mark(path->str);
    }
    return NULL;
}

gboolean unpack_tar(Source *source, const char *target, GError **error)
{
    g_autoptr(Archive) archive = open_archive(source, TRUE, error);
    if (!archive)
        return FALSE;
    uint64_t total = 0;
    struct archive_entry *entry = NULL;
    int status = ARCHIVE_OK;
    for (unsigned count = 1; !source->cut; count++) {
        status = archive_read_next_header(archive, &entry);
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            break;
        if (count > LIMIT_FILES)
            return fail(
                error,
                "%s: holds more than %d files, which is the limit; pack the run's folder alone",
                source->label, LIMIT_FILES);
        if (archive_entry_filetype(entry) != AE_IFREG || !archive_entry_pathname(entry))
            continue;
        g_autofree char *path = make_way(target, archive_entry_pathname(entry));
        if (path && !copy_entry(archive, source, path, &total, error))
            return FALSE;
    }
    if (status != ARCHIVE_EOF)
        return fail(error,
                    "%s: the tarball is cut or damaged (%s); copy it again, or unpack what is left "
                    "with tar",
                    source->label, reason(archive));
    return TRUE;
}
