#include "render/outputs/output.h"

#include "base/registry.h"

#include <libavcodec/avcodec.h>
#include <string.h>
#include <sys/stat.h>

/* clang-format off */
#define OUTPUTS(ROW) \
    ROW(gif_output), \
    ROW(mp4_output), \
    ROW(webm_output), \
    ROW(frames_output), \
    ROW(png_output), \
    ROW(pdf_output), \
    ROW(svg_output), \
    ROW(html_output)
/* clang-format on */
REGISTRY(Output, outputs, OUTPUTS);

const Output *output_for(const char *path, GError **error)
{
    const char *dot = strrchr(path, '.');
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++) {
        const Output *output = outputs[i];
        g_autofree char *first = output->frame_path ? output->frame_path(path, 0) : g_strdup(path);
        if (dot && first && g_ascii_strcasecmp(dot + 1, output->extension) == 0)
            return output;
        if (!output->frame_path)
            g_string_append_printf(known, "%s.%s", known->len ? ", " : "", output->extension);
    }
    (void)misuse(error, "%s: the extension picks the format; give one of %s", path, known->str);
    return NULL;
}

/* The folder of numbered frames is made if need be, and goes again if they fail. */
static void make_folder(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_file_test(folder, G_FILE_TEST_EXISTS))
        return;
    make_folder(folder);
    scratch_mark(folder);
    (void)mkdir(folder, 0777); /* if it fails, so does the first frame, with the cause */
}

gboolean target_prepare(Target *target, unsigned n_frames, GError **error)
{
    const Output *output = target->output;
    guint count = output->frame_path ? n_frames : 1;
    g_ptr_array_set_size(target->drafts, MIN(target->drafts->len, count));
    while (target->drafts->len < count) {
        g_autofree char *path = output->frame_path
                                    ? output->frame_path(target->path, target->drafts->len)
                                    : g_strdup(target->path);
        if (output->frame_path)
            make_folder(path);
        Draft *draft = draft_new(path, error);
        if (!draft)
            return FALSE;
        g_ptr_array_add(target->drafts, draft);
    }
    return TRUE;
}

void target_refuse_codec(const Output *output, const char *path, GError **error)
{
    (void)fail(error,
               "%s: this FFmpeg has no %s encoder that works here; install one that has, such as "
               "Debian's or conda-forge's, or choose another format",
               path, output->codec);
}

Target *target_open(const char *path, GError **error)
{
    const Output *output = output_for(path, error);
    if (!output)
        return NULL;
    if (output->codec && !avcodec_find_encoder(avcodec_descriptor_get_by_name(output->codec)->id)) {
        target_refuse_codec(output, path, error);
        return NULL;
    }
    g_autoptr(Target) target = g_new(Target, 1);
    *target = (Target){output, g_strdup(path),
                       .drafts = g_ptr_array_new_with_free_func((GDestroyNotify)draft_free)};
    return target_prepare(target, 1, error) ? g_steal_pointer(&target) : NULL;
}

void target_free(Target *target)
{
    g_ptr_array_unref(target->drafts);
    g_free(target->path);
    g_free(target);
}

uint64_t target_bytes(const Target *target)
{
    uint64_t bytes = 0;
    for (guint i = 0; i < target->drafts->len; i++) {
        struct stat status;
        if (stat(((Draft *)target->drafts->pdata[i])->temporary, &status) == 0)
            bytes += status.st_size;
    }
    return bytes;
}

gboolean target_commit(Target *target, GError **error)
{
    for (guint i = 0; i < target->drafts->len; i++)
        if (!draft_commit(target->drafts->pdata[i], error))
            return FALSE;
    return TRUE;
}
