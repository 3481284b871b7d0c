/* All that a web page knows of its runs. docs/architecture.md says how the page uses it. */
#pragma once

#include "render/page/extent.h"

/* A zlib stream of a JSON object, a zero byte, and then the tables of each run. `dark_colors`, by
 * ColorRole, are for readers whose screens are dark; with NULL, all get the picture's colours. */
GBytes *page_data_pack(const PageExtent *extent, const Color *dark_colors, GError **error);
