/* One page in which the runs are explored: render/page/web/page.html, with each @name@ filled in.
 */
#include "render/outputs/html.h"

#include "render/outputs/output.h"
#include "render/page/page_data.h"

/* Under --max-size, each attempt aims this far below the limit, so that few are needed. */
#define AIM 0.9
#define FEWEST_EVENTS 100

extern const char page_html[], page_css[], page_js[];

/* The page's policy lets this script run, and nothing else. */
static char *script_hash(void)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[32];
    gsize size = sizeof digest;
    g_checksum_update(checksum, (const guchar *)page_js, -1);
    g_checksum_get_digest(checksum, digest, &size);
    return g_base64_encode(digest, size);
}

static char *filling(const Page *page, GBytes *data, const char *name)
{
    if (g_str_equal(name, "hash"))
        return script_hash();
    if (g_str_equal(name, "data"))
        return g_base64_encode(g_bytes_get_data(data, NULL), g_bytes_get_size(data));
    if (g_str_equal(name, "style") || g_str_equal(name, "script"))
        return g_strdup(g_str_equal(name, "style") ? page_css : page_js);
    if (g_str_equal(name, "heading"))
        return g_markup_escape_text(page->heading, -1);
    return g_markup_escape_text(g_str_equal(name, "title") ? page->title : page->description, -1);
}

static GString *fill_page(const PageExtent *extent, const Color *dark_colors, GError **error)
{
    g_autoptr(GBytes) data = page_data_pack(extent, dark_colors, error);
    if (!data)
        return NULL;
    g_auto(GStrv) parts = g_strsplit(page_html, "@", -1);
    GString *page = g_string_new(NULL);
    for (size_t i = 0; parts[i]; i++) {
        g_autofree char *filled = i % 2 ? filling(extent->page, data, parts[i]) : NULL;
        g_string_append(page, filled ? filled : parts[i]);
    }
    return page;
}

gboolean html_write(const Page *page, const HtmlSettings *settings, Draft *draft, GError **error)
{
    for (uint64_t most_events = LIMIT_PAGE_EVENTS;;) {
        g_autoptr(PageExtent) extent = page_extent_new(page, most_events, error);
        g_autoptr(GString) html = extent ? fill_page(extent, settings->dark_colors, error) : NULL;
        if (!html)
            return FALSE;
        most_events = (uint64_t)(AIM * (double)MIN(extent->n_events, most_events) *
                                 (double)settings->max_size / (double)html->len);
        if (!settings->max_size || html->len <= settings->max_size || most_events < FEWEST_EVENTS) {
            text_list_add_all(settings->omissions, extent->omissions);
            return draft_write(draft, html->str, html->len, error);
        }
    }
}

const Output html_output = {"html", MOTION_ALWAYS, INCLUDE_POSTER, .is_page = TRUE};
