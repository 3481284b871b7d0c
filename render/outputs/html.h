/* The one output that is no frames. */
#pragma once

#include "base/scratch.h"
#include "render/page/page.h"

typedef struct {
    uint64_t max_size;        /* in bytes, or 0 for any */
    const Color *dark_colors; /* by ColorRole, for readers whose screens are dark; or NULL */
    GPtrArray *omissions;     /* text_list: gains what the page leaves out */
} HtmlSettings;

/* A page that would be too large gives up the end of the run, though it may still be too large. */
gboolean html_write(const Page *page, const HtmlSettings *settings, Draft *draft, GError **error);
