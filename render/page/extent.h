/* The part of the runs that a page carries, and the context from which its data is worked out.
 *
 * That context is the one that was asked for, but for two things. It has all nodes, since the
 * reader chooses among them in the page. And it ends early, or has fewer tiles, where the runs are
 * past a page's limits. */
#pragma once

#include "render/page/page.h"

typedef struct {
    const Page *page;
    RenderContext context; /* points to the next four, and to the page's theme */
    PictureOptions options;
    RunSet set;
    Schedule schedule;
    Playback *playback;

    Interval range;            /* of the page's clock, in the lead's time */
    Interval kept[LIMIT_RUNS]; /* the events of each run that it has, both ends included */
    uint64_t n_events;         /* of those, from the start of the window on */
    GPtrArray *omissions;      /* text_list: what is left out for its size, and how to see that */
} PageExtent;

/* `page` must outlive the result, which has at most `most_events`, or else one instant's. */
PageExtent *page_extent_new(const Page *page, uint64_t most_events, GError **error);
void page_extent_free(PageExtent *extent);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PageExtent, page_extent_free)
