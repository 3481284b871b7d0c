/* What the files that work out a page's data share. web/types.d.ts describes each piece of it. */
#pragma once

#include "render/page/extent.h"
#include "render/page/tables.h"
#include "render/views/matrix_grids.h"

/* One run, while its data is being worked out. */
typedef struct {
    const PageExtent *extent;
    unsigned index; /* in the RunSet */
    const Run *run;
    const uint8_t *selected_tiles; /* its tiles that the page has */
    Time origin;
    const Summary *whole;  /* of the run, as `why` has it */
    const Summary *counts; /* of the selected_tiles tiles */
    PageTables *tables;

    /* The page numbers only the picked tiles, and their copies tile by tile. The rest are NONE. */
    uint32_t *tile_numbers, *copy_numbers;
    uint32_t n_tiles, n_copies;
} PageRun;

/* A count, or null for UNKNOWN. */
static inline json_t *page_count(int64_t count)
{
    return count == UNKNOWN ? json_null() : json_integer(count);
}

static inline json_t *page_interval(Interval interval, Time origin)
{
    return json_pack("{sI sI}", "start", (json_int_t)(interval.start - origin), "end",
                     (json_int_t)(interval.end - origin));
}

static inline json_t *page_lines(const GPtrArray *lines)
{
    json_t *list = json_array();
    for (guint i = 0; i < lines->len; i++)
        json_array_append_new(list, json_string(lines->pdata[i]));
    return list;
}

/* tile_tables.c: numbers the tiles and copies, and adds their tables. Returns the phrases that the
 * rows of their histories refer to. */
json_t *page_add_tile_tables(PageRun *self, const MatrixGrids *grids);

/* node_tables.c: adds the tables of nodes, links and workers. Returns the names of the kernels. */
json_t *page_add_node_tables(PageRun *self);

/* why_data.c: the run's explanation and its costliest evictions. Its tables must be packed. */
json_t *page_why_json(const PageRun *self);
/* The headline of all the runs, and what explains the gap between them. */
json_t *page_verdict_json(const PageExtent *extent);

/* run_data.c: all of the above for one run, whose tables are appended to `bytes`. `frames` is what
 * page_clock_json() gave for that key, and gains the events at which this run's frames stop. */
json_t *page_run_json(const PageExtent *extent, unsigned index, const MatrixGrids *grids,
                      json_t *frames, GByteArray *bytes);

/* clock_data.c: the frames, the captions, and the moments that have names. */
json_t *page_clock_json(const PageExtent *extent);
void page_add_pace_table(const PageRun *self);
Moment page_frame_moment(const PageExtent *extent, size_t frame);

/* view_data.c: sets the keys of `page` that say which views, panels and grids it has, and which it
 * opens with. */
void page_add_views(json_t *page, const PageExtent *extent, const MatrixGrids *grids);

/* color_data.c: the colours that follow from `colors`, which has one for each ColorRole. */
json_t *page_scheme_json(const PageExtent *extent, const Color *colors);
