#include "replay/writers/writer.h"

#include "base/registry.h"

#include <string.h>

/* clang-format off */
#define WRITERS(ROW) \
    ROW(log_writer), \
    ROW(paje_writer)
/* clang-format on */
REGISTRY(Writer, writers, WRITERS);

const Writer *writer_for(const char *path, GError **error)
{
    const char *extension = strrchr(path, '.');
    g_autoptr(GString) choices = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(writers); i++) {
        if (extension && g_ascii_strcasecmp(extension, writers[i]->extension) == 0)
            return writers[i];
        g_string_append_printf(choices, "%s%s for %s", i ? ", or " : "", writers[i]->extension,
                               writers[i]->purpose);
    }
    (void)misuse(error, "%s: the extension picks the format; use %s", path, choices->str);
    return NULL;
}

gboolean writer_fill(const Writer *writer, const Run *run, Draft *draft, GError **error)
{
    FILE *out = fopen(draft->temporary, "wbe");
    if (!out)
        return draft_fail(draft, error);
    writer->write(run, out);
    gboolean written = !ferror(out);
    return (fclose(out) == 0 && written) || draft_fail(draft, error);
}
