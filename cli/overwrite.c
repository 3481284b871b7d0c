#include "cli/overwrite.h"

#include "base/checksum.h"

#include "render/outputs/latex.h"
#include "replay/readers/reader.h"

#include <string.h>

/* NULL if there is nothing to lose: no file, or an empty one. One that cannot be read is not empty.
 */
static GBytes *content_of(const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    if (!file)
        return g_bytes_new_static("?", 1);
    return g_mapped_file_get_length(file) > 0 ? g_mapped_file_get_bytes(file) : NULL;
}

static gboolean content_has(GBytes *content, const char *text)
{
    return content && memmem(g_bytes_get_data(content, NULL), g_bytes_get_size(content), text,
                             strlen(text)) != NULL;
}

static gboolean refuse_input(const char *path, GError **error)
{
    return fail(error, "%s: is one of the inputs, and is never overwritten; choose another name",
                path);
}

static gboolean spare_inputs(const char *path, const Options *options, GError **error)
{
    for (char **operand = options->operands; *operand; operand++)
        input_note_read(*operand);
    return !input_was_read(path) || refuse_input(path, error);
}

static gboolean refuse_trace(const char *path, GError **error)
{
    return fail(error,
                "%s: is a trace, and is not replaced; give -o another name, as a pattern such as "
                "*.csv after it makes the first file the output",
                path);
}

gboolean overwrite_check(const char *path, const Options *options, GError **error)
{
    if (!spare_inputs(path, options, error))
        return FALSE;
    g_autoptr(Source) old = source_peek(path);
    if (!old || !reader_recognises(old))
        return TRUE;
    g_autofree char *folder = g_path_get_dirname(path);
    return input_was_read(folder) ? refuse_input(path, error) : refuse_trace(path, error);
}

static gboolean is_export(const char *path, const Writer *writer)
{
    g_autoptr(Source) source = source_peek(path);
    return source && source_matches(source, writer->signature);
}

/* To export an export as it is, over another, is what `export -o *.csv` does by mistake. */
static gboolean only_copies(const Writer *writer, const Options *options)
{
    return is_export(options->operands[0], writer) && !options_given(options, "policy") &&
           !what_if_changes_anything(&options->changes) &&
           options->run.grids->len + options->run.renamings->len == 0;
}

gboolean overwrite_check_export(const Draft *draft, const Writer *writer, const Options *options,
                                GError **error)
{
    if (!is_export(draft->path, writer))
        return overwrite_check(draft->path, options, error);
    if (!spare_inputs(draft->path, options, error))
        return FALSE;
    if (!only_copies(writer, options))
        return TRUE;
    g_autoptr(GBytes) old = content_of(draft->path), copy = content_of(draft->temporary);
    return g_bytes_equal(old, copy) || refuse_trace(draft->path, error);
}

static gboolean check_latex(const char *path, LatexKind wanted, GError **error)
{
    static const char *const names[] = {[LATEX_FOREIGN] = "not tilereel's",
                                        [LATEX_TABLE] = "a table",
                                        [LATEX_SNIPPET] = "the snippet of a figure"};
    g_autoptr(GBytes) old = content_of(path);
    LatexKind kind = old ? latex_kind(old) : wanted;
    return kind == wanted ||
           fail(error, "%s: is %s, so it is not replaced by %s; give the output another name", path,
                names[kind], names[wanted]);
}

gboolean overwrite_check_latex_table(const char *path, GError **error)
{
    return check_latex(path, LATEX_TABLE, error);
}

gboolean overwrite_check_snippet(const char *path, GError **error)
{
    return check_latex(path, LATEX_SNIPPET, error);
}

/* Releases 1.0 and 1.1 did not mark their posters, but the snippet beside one includes it. */
gboolean overwrite_check_poster(const char *path, const char *snippet, GError **error)
{
    g_autoptr(GBytes) old = content_of(path), latex = content_of(snippet);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *inclusion = g_strdup_printf("{%s}", name);
    return !old ||
           (content_has(old, "/Creator (" PDF_CREATOR) &&
            (content_has(old, "(" PDF_POSTER_SUBJECT ")") || content_has(latex, inclusion))) ||
           fail(error,
                "%s: is not a poster that --latex wrote, so it is not replaced; give the output "
                "another name, or name a poster with --poster",
                path);
}

gboolean overwrite_would_lose_edits(const char *path, const char *latex)
{
    g_autoptr(GBytes) old = content_of(path);
    return old && !latex_snippet_is_unedited(old, latex);
}

gboolean overwrite_check_storyboard(const char *path, const Options *options, GError **error)
{
    g_autoptr(GBytes) old = content_of(path);
    g_autofree char *text =
        old ? g_strndup(g_bytes_get_data(old, NULL), g_bytes_get_size(old)) : NULL;
    if (!overwrite_check(path, options, error))
        return FALSE;
    return !text || checksum_holds(text, '#') ||
           fail(error,
                "%s: is not as `tilereel why` wrote it, so it is not replaced; remove it, or give "
                "-o another name",
                path);
}
