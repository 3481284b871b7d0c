/* OTF2 archives: an anchor NAME.otf2, the definitions NAME.def, and a folder NAME with the events
 * and local definitions of each location. */
#include "base/scratch.h"
#include "replay/readers/otf2/otf2_child.h"
#include "replay/readers/otf2/scalasca.h"
#include "replay/readers/reader.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static gboolean probe(const Source *source)
{
    return source->head_size >= 7 && source->head[0] == 3 &&
           memcmp(source->head + 2, "OTF2", 5) == 0;
}

/* libotf2 does not notice that a file is cut, but it ends each with the bytes 2 and 1. It reads no
 * further, so line ends that an editor or version control adds after them do no harm. */
static gboolean is_whole(const char *path)
{
    char tail[16];
    FILE *file = fopen(path, "rbe");
    if (!file)
        return FALSE;
    (void)fseek(file, -(long)sizeof tail, SEEK_END); /* a shorter file is read from its start */
    size_t size = fread(tail, 1, sizeof tail, file);
    fclose(file);
    while (size > 0 && g_ascii_isspace(tail[size - 1]))
        size--;
    return size >= 2 && tail[size - 2] == 2 && tail[size - 1] == 1;
}

static gboolean cannot_link(const char *path, GError **error)
{
    return fail(error, "%s: %s; set TMPDIR to a folder that can be written", path,
                g_strerror(errno));
}

/* Links `archive` + `suffix` to the source's content, unless that `may_be_cut` and is. */
static gboolean link_file(Source *source, const char *archive, const char *suffix,
                          gboolean may_be_cut, GError **error)
{
    const char *plain = source_unpack(source, error);
    if (!plain || (may_be_cut && !is_whole(plain)))
        return plain != NULL;
    g_autofree char *target = g_canonicalize_filename(plain, NULL);
    g_autofree char *link = g_strconcat(archive, suffix, NULL);
    scratch_mark(link);
    return symlink(target, link) == 0 || errno == EEXIST || cannot_link(link, error);
}

/* libotf2 takes plain files with fixed names, so it is given a folder of links to the whole ones.
 * `stem` is the anchor's name less its extension. The result is the archive's path there. */
static char *link_archive(Input *input, Source *anchor, const char *stem, GError **error)
{
    g_autofree char *name = g_strconcat(stem, ".def", NULL);
    g_autofree char *parent = g_path_get_dirname(anchor->path);
    g_autofree char *parent_label = g_path_get_dirname(anchor->label);
    g_autofree char *path = g_build_filename(parent, stem, name, NULL);
    g_autofree char *label = g_build_filename(parent_label, stem, name, NULL);
    Source *definitions = input_named_beside(input, anchor, name);
    const GPtrArray *locals = input_beside(input, &(Source){.path = path, .label = label});
    g_autofree char *events = g_path_get_dirname(path);
    if (!definitions || !g_file_test(events, G_FILE_TEST_IS_DIR)) {
        (void)fail(error,
                   "%s: is only the anchor of an OTF2 archive, and %s%s is not beside it; give the "
                   "whole experiment folder, with its files' names unchanged",
                   anchor->label, definitions ? "the folder of events " : "",
                   definitions ? stem : name);
        return NULL;
    }
    if (locals->len == 0) {
        (void)fail(error,
                   "%s: the folder of events %s is empty, or past the limit of %s files; copy it "
                   "again, or record fewer threads",
                   anchor->label, stem, format_count(LIMIT_FILES).text);
        return NULL;
    }
    g_autofree char *folder = scratch_folder(error);
    if (!folder)
        return NULL;
    g_autofree char *archive = g_build_filename(folder, "archive", NULL);
    scratch_mark(archive);
    gboolean linked = (mkdir(archive, 0700) == 0 || cannot_link(archive, error)) &&
                      link_file(anchor, archive, ".otf2", FALSE, error) &&
                      link_file(definitions, archive, ".def", TRUE, error);
    for (guint i = 0; linked && i < locals->len; i++) {
        Source *local = locals->pdata[i];
        g_autofree char *suffix = g_strconcat("/", local->name, NULL);
        linked = link_file(local, archive, suffix, TRUE, error);
    }
    return linked ? g_steal_pointer(&archive) : NULL;
}

static gboolean refuse_damaged(const Source *anchor, const char *stem, Otf2Progress progress,
                               GError **error)
{
    if (progress.located)
        return fail(error,
                    "%s: %s/%" PRIu64 ".evt or its .def is damaged; copy the archive again, or "
                    "remove that file to read the other ranks",
                    anchor->label, stem, progress.location);
    return fail(error,
                "%s: this file or %s.def is cut, damaged or of a kind that this libotf2 cannot "
                "read; copy the archive again, and check it with `otf2-print -G`",
                anchor->label, stem);
}

static gboolean read_otf2(const Reading *reading, Trace *trace, GError **error)
{
    if (reading->sources->len > 1)
        return reader_refuse_several(reading->sources, error);
    Source *anchor = reading->sources->pdata[0];
    const char *dot = strrchr(anchor->name, '.');
    g_autofree char *stem =
        dot ? g_strndup(anchor->name, dot - anchor->name) : g_strdup(anchor->name);
    g_autofree char *archive = link_archive(reading->input, anchor, stem, error);
    g_autoptr(Otf2Run) run = otf2_run_new(trace);
    if (!archive || !otf2_child_read(archive, anchor->label, run, error))
        return FALSE;
    if (trace->error)
        return TRUE;
    if (!otf2_run_progress(run).ended)
        return refuse_damaged(anchor, stem, otf2_run_progress(run), error);
    otf2_run_finish(run);
    Source *findings = input_named_beside(reading->input, anchor, "trace.stat");
    return !findings || scalasca_read(findings, trace, error);
}

extern const Companion otf2_companions[];

const Reader otf2_reader = {.name = "OTF2",
                            .files = "OTF2",
                            .companions = otf2_companions,
                            .probe = probe,
                            .read = read_otf2};
