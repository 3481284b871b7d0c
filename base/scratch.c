#include "base/scratch.h"

#include "base/error.h"
#include "base/shortage.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_LINKS 40 /* in a row, as in Linux */

typedef struct ScratchPath {
    struct ScratchPath *older;
    char *path;
} ScratchPath;

/* Only ever grows, so a signal handler can walk it with no lock. */
static _Atomic(ScratchPath *) newest;
static _Atomic(ScratchPath *) swept; /* this one and the older ones are gone */

void scratch_mark(const char *path)
{
    ScratchPath *mark = g_new(ScratchPath, 1);
    mark->path = g_strdup(path);
    mark->older = atomic_load(&newest);
    while (!atomic_compare_exchange_weak(&newest, &mark->older, mark))
        continue;
}

void scratch_sweep(void)
{
    ScratchPath *done = atomic_load(&swept), *first = atomic_load(&newest);
    for (const ScratchPath *mark = first; mark != done; mark = mark->older)
        if (unlink(mark->path) != 0)
            rmdir(mark->path);
    atomic_store(&swept, first);
}

void scratch_disown(void)
{
    atomic_store(&swept, atomic_load(&newest));
    /* Else all children would draw the same names. */
    g_random_set_seed(g_random_int() ^ (guint32)getpid());
}

char *scratch_folder(GError **error)
{
    /* It is marked before it exists, so that no signal can come between. */
    g_autofree char *name = g_uuid_string_random();
    g_autofree char *folder = g_strdup_printf("%s/tilereel-%s", g_get_tmp_dir(), name);
    scratch_mark(folder);
    if (mkdir(folder, 0700) != 0) {
        (void)fail(error, "%s: cannot unpack here: %s; set TMPDIR to a folder with room",
                   g_get_tmp_dir(), g_strerror(errno));
        return NULL;
    }
    return g_steal_pointer(&folder);
}

FILE *scratch_file(GError **error)
{
    g_autofree char *name = g_uuid_string_random();
    g_autofree char *path = g_strdup_printf("%s/tilereel-%s", g_get_tmp_dir(), name);
    scratch_mark(path);
    FILE *file = fopen(path, "w+xe");
    if (file) {
        unlink(path);
        return file;
    }
    shortage_check();
    (void)fail(error, "%s: cannot hold a temporary file: %s; set TMPDIR to a folder with room",
               g_get_tmp_dir(), g_strerror(errno));
    return NULL;
}

gboolean draft_fail(const Draft *draft, GError **error)
{
    shortage_check();
    int cause = errno;
    const char *cure = cause == ENOENT ? "create its folder first"
                       : cause == ENOSPC || cause == EDQUOT || cause == EFBIG
                           ? "free some space or write elsewhere"
                           : "write elsewhere";
    return fail(error, "%s: cannot be written: %s; %s", draft->path, g_strerror(cause), cure);
}

/* The file that `path` leads to, which need not exist. It is still a link if they form a ring. */
static char *follow_links(const char *path)
{
    char *end = g_strdup(path);
    for (int i = 0; i < MOST_LINKS; i++) {
        g_autofree char *target = g_file_read_link(end, NULL);
        if (!target)
            break;
        g_autofree char *folder = g_path_get_dirname(end);
        g_free(end);
        end =
            g_path_is_absolute(target) ? g_strdup(target) : g_build_filename(folder, target, NULL);
    }
    return end;
}

Draft *draft_new(const char *path, GError **error)
{
    g_autoptr(Draft) draft = g_new0(Draft, 1);
    draft->path = follow_links(path); /* so a link stays, and its file is written */

    struct stat old;
    gboolean exists = lstat(draft->path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        (void)fail(error, "%s: is not a regular file; name a file to write", path);
        return NULL;
    }
    g_autofree char *folder = g_path_get_dirname(draft->path);
    g_autofree char *name = g_uuid_string_random();
    draft->temporary = g_strdup_printf("%s/.tilereel-%s", folder, name);
    scratch_mark(draft->temporary);
    int file = open(draft->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                    exists ? (old.st_mode & 0777) | 0600 : 0666);
    if (file < 0) {
        draft_fail(draft, error);
        return NULL;
    }
    close(file);
    return g_steal_pointer(&draft);
}

gboolean draft_write(Draft *draft, const void *bytes, size_t size, GError **error)
{
    FILE *file = fopen(draft->temporary, "wbe");
    if (!file)
        return draft_fail(draft, error);
    gboolean written = fwrite(bytes, 1, size, file) == size;
    return (fclose(file) == 0 && written) || draft_fail(draft, error);
}

gboolean draft_commit(Draft *draft, GError **error)
{
    if (rename(draft->temporary, draft->path) != 0)
        return draft_fail(draft, error);
    g_clear_pointer(&draft->temporary, g_free);
    return TRUE;
}

void draft_free(Draft *draft)
{
    if (draft->temporary)
        unlink(draft->temporary);
    g_free(draft->temporary);
    g_free(draft->path);
    g_free(draft);
}
