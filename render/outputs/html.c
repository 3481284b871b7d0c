/* One page that plays the frames: player.html, with each @name@ filled in. */
#include "render/outputs/output.h"
#include "render/outputs/player_data.h"
#include "render/outputs/png.h"

#include <stdio.h>

#define WHOLE_EVERY 25 /* frames; a jump decodes at most this many */

extern const char player_html[], player_css[], player_js[];

typedef struct {
    FILE *file;
    const Draft *draft;
} Page;

static gboolean put(const Page *page, const char *text, GError **error)
{
    return fputs(text, page->file) >= 0 || draft_fail(page->draft, error);
}

static gboolean put_frame(unsigned frame, const GByteArray *png, void *page, GError **error)
{
    (void)frame;
    g_autofree char *text = g_base64_encode(png->data, png->len);
    return put(page, text, error) && put(page, "\n", error);
}

/* The page's policy lets this script run, and nothing else. */
static char *script_hash(void)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[32];
    gsize size = sizeof digest;
    g_checksum_update(checksum, (const guchar *)player_js, -1);
    g_checksum_get_digest(checksum, digest, &size);
    return g_base64_encode(digest, size);
}

static char *style_variables(const FrameSource *frames)
{
    const Color *colors = frames->context->options->colors;
    return g_strdup_printf("--width: %d; --height: %d; --background: #%06x; --text: #%06x; "
                           "--muted: #%06x; --absent: #%06x; --accent: #%06x;",
                           frames->size.width, frames->size.height,
                           colors[COLOR_BACKGROUND].stops[0], colors[COLOR_TEXT].stops[0],
                           colors[COLOR_MUTED].stops[0], colors[COLOR_ABSENT].stops[0],
                           colors[COLOR_OWNER].stops[0]);
}

static char *filling(const FrameSource *frames, const char *name)
{
    if (g_str_equal(name, "hash"))
        return script_hash();
    if (g_str_equal(name, "variables"))
        return style_variables(frames);
    if (g_str_equal(name, "data"))
        return g_string_free(player_data_json(frames, WHOLE_EVERY), FALSE);
    if (g_str_equal(name, "style") || g_str_equal(name, "script"))
        return g_strdup(g_str_equal(name, "style") ? player_css : player_js);
    g_autofree char *description = picture_describe(frames->picture, FALSE);
    return g_markup_escape_text(
        g_str_equal(name, "title") ? picture_title(frames->picture) : description, -1);
}

static gboolean write_html(FrameSource *frames, Target *target, GError **error)
{
    Page page = {fopen(TARGET_DRAFT(target)->temporary, "wbe"), TARGET_DRAFT(target)};
    if (!page.file)
        return draft_fail(page.draft, error);
    g_auto(GStrv) parts = g_strsplit(player_html, "@", -1);
    gboolean written = TRUE;
    for (size_t i = 0; parts[i] && written; i++) {
        if (g_str_equal(parts[i], "frames")) {
            written = png_each_frame(frames, WHOLE_EVERY, put_frame, &page, error);
        } else {
            g_autofree char *filled = i % 2 ? filling(frames, parts[i]) : NULL;
            written = put(&page, filled ? filled : parts[i], error);
        }
    }
    gboolean closed = fclose(page.file) == 0;
    return written && (closed || draft_fail(page.draft, error));
}

const Output html_output = {"html", MOTION_ALWAYS, INCLUDE_POSTER, .write = write_html};
