#include "render/parts/time_columns.h"

#include <math.h>

struct TimeColumns {
    float *shares; /* by row, column and band */
    int n_columns, n_bands;
};

TimeColumns *time_columns_new(unsigned n_rows, int n_columns, int n_bands)
{
    n_columns = MAX(n_columns, 1);
    TimeColumns columns = {g_new0(float, (size_t)n_rows *n_columns *n_bands + 1), n_columns,
                           n_bands};
    return g_memdup2(&columns, sizeof columns);
}

void time_columns_free(TimeColumns *columns)
{
    g_free(columns->shares);
    g_free(columns);
}

static float *column_at(const TimeColumns *columns, unsigned row, int x)
{
    return &columns->shares[((size_t)row * columns->n_columns + x) * columns->n_bands];
}

void time_columns_add(TimeColumns *columns, unsigned row, int band, double start, double end,
                      double share)
{
    start = CLAMP(start, 0, 1) * columns->n_columns;
    end = CLAMP(end, 0, 1) * columns->n_columns;
    for (int x = (int)start; x < end; x++)
        column_at(columns, row, x)[band] += (float)((MIN(end, x + 1) - MAX(start, x)) * share);
}

/* The height that the bands up to this one reach. */
static int reach(const float *column, int band, int height)
{
    double share = 0;
    for (int i = 0; i <= band; i++)
        share += column[i];
    return (int)lround(MIN(share, 1) * height);
}

/* Neighbouring columns in which the band lies alike become one box. */
static gboolean draw_band(Scene *scene, const TimeColumns *columns, unsigned row, int band,
                          Rect box, Ink ink)
{
    gboolean shows = FALSE;
    for (int x = 0, next = 0, count = columns->n_columns; x < count; x = next) {
        int low = reach(column_at(columns, row, x), band - 1, box.height);
        int high = reach(column_at(columns, row, x), band, box.height);
        while (next < count && reach(column_at(columns, row, next), band - 1, box.height) == low &&
               reach(column_at(columns, row, next), band, box.height) == high)
            next++;
        if (high == low)
            continue;
        int left = x * box.width / count, right = next * box.width / count;
        scene_box(scene, (Rect){box.x + left, rect_bottom(box) - high, right - left, high - low},
                  ink);
        shows = TRUE;
    }
    return shows;
}

unsigned time_columns_draw(Scene *scene, const TimeColumns *columns, unsigned row, Rect box,
                           const Ink *inks)
{
    unsigned drawn = 0;
    for (int band = 0; band < columns->n_bands; band++)
        if (draw_band(scene, columns, row, band, box, inks[band]))
            drawn |= 1U << band;
    return drawn;
}

/* `inks` has one for each column, or NO_INK. */
static void draw_stripes(Scene *scene, const Ink *inks, int count, Rect box)
{
    for (int x = 0, next = 0; x < count; x = next) {
        while (next < count && inks[next] == inks[x])
            next++;
        int left = x * box.width / count, right = next * box.width / count;
        if (inks[x] != NO_INK)
            scene_box(scene, (Rect){box.x + left, box.y, right - left, box.height}, inks[x]);
    }
}

void time_columns_draw_whole(Scene *scene, const TimeColumns *columns, unsigned row, Rect box,
                             const Ink *inks)
{
    int blank = columns->n_bands;
    g_autofree Ink *stripes = g_new0(Ink, columns->n_columns);
    g_autofree double *owed =
        g_new0(double, blank + 1); /* by band: columns that it is yet to get */
    for (int x = 0; x < columns->n_columns; x++) {
        const float *column = column_at(columns, row, x);
        double rest = 1;
        int chosen = -1;
        for (int band = 0; band <= blank; band++) {
            double share = band == blank ? rest : column[band];
            rest -= share;
            owed[band] += share;
            if (share > 1e-3 && (chosen < 0 || owed[band] > owed[chosen]))
                chosen = band;
        }
        if (chosen < 0)
            chosen = blank;
        owed[chosen]--;
        stripes[x] = chosen == blank ? NO_INK : inks[chosen];
    }
    draw_stripes(scene, stripes, columns->n_columns, box);
}

void time_columns_draw_shaded(Scene *scene, const TimeColumns *columns, unsigned row, Rect box,
                              const Ink *shades, int n_shades)
{
    g_autofree Ink *stripes = g_new0(Ink, columns->n_columns);
    for (int x = 0; x < columns->n_columns; x++) {
        int level = (int)ceil(MIN(*column_at(columns, row, x), 1) * (double)n_shades - 1e-3);
        stripes[x] = level > 0 ? shades[level - 1] : NO_INK;
    }
    draw_stripes(scene, stripes, columns->n_columns, box);
}
