#include "render/views/path/memory_band.h"

#include "render/parts/lane.h"
#include "render/parts/time_columns.h"
#include "replay/explanation/explanation_lines.h"

/* Slices as thin as a line would show each single load, and hide the trend. */
#define EMS_A_SLICE 0.25
#define MOST_SLICES 400

MemoryInks memory_inks_add(const Theme *theme, PaletteBuilder *palette)
{
    Ink early = theme->inks[COLOR_LOAD];
    return (MemoryInks){
        {[MEMORY_WORKING] = theme->inks[COLOR_OWNER],
         [MEMORY_EARLY] = early,
         [MEMORY_UNUSED] = palette_add_blend(palette, theme->inks[COLOR_BACKGROUND], early, 0.4),
         [MEMORY_SPENT] = theme->inks[COLOR_DEAD],
         [MEMORY_EMPTY] = theme->inks[COLOR_ABSENT]}};
}

static ShortText name_share(MemoryShares shares, MemoryUse use, gboolean is_short)
{
    return short_text("%s %s", explanation_percent(shares.of[use]).text,
                      is_short ? memory_use_name(use) : memory_use_meaning(use));
}

static int key_width(const Theme *theme, MemoryShares shares, gboolean is_short, double least)
{
    int width = -theme->em;
    for (MemoryUse use = 0; use < N_MEMORY_USES; use++)
        if (shares.of[use] >= least)
            width += fonts_width(theme->fonts, FACE_SMALL, name_share(shares, use, is_short).text) +
                     theme_ems(theme, 2.15);
    return width;
}

/* Where room is short, the names are too, and then the smallest shares are left out. */
static void draw_key(Scene *scene, const Theme *theme, MemoryShares shares, Rect key,
                     const MemoryInks *inks)
{
    double least = NOTABLE_SHARE;
    gboolean is_short = key_width(theme, shares, FALSE, least) > key.width;
    while (least < 1 && key_width(theme, shares, is_short, least) > key.width)
        least += 0.01;
    for (MemoryUse use = 0; use < N_MEMORY_USES; use++)
        if (shares.of[use] >= least)
            lane_draw_key(scene, theme, &key, inks->of[use],
                          name_share(shares, use, is_short).text);
}

void memory_band_draw(Scene *scene, const RenderContext *context, const Summary *summary, Rect key,
                      Rect plot, const MemoryInks *inks)
{
    const Theme *theme = context->theme;
    unsigned n_slices = CLAMP(plot.width / theme_ems(theme, EMS_A_SLICE), 1, MOST_SLICES);
    g_autoptr(MemoryAccount) account = memory_account_new(summary->run, summary->scope, n_slices);
    g_autoptr(TimeColumns) columns =
        time_columns_new(1, plot.width / theme->hairline, N_MEMORY_USES);
    double start = schedule_place(context->schedule, summary->run, summary->window.start);
    double step =
        (schedule_place(context->schedule, summary->run, summary->window.end) - start) / n_slices;
    for (unsigned slice = 0; slice < n_slices; slice++) {
        MemoryShares shares = memory_account_shares(account, NONE, slice);
        for (MemoryUse use = 0; use < N_MEMORY_USES && memory_shares_are_known(shares); use++)
            time_columns_add(columns, 0, (int)use, start + slice * step, start + (slice + 1) * step,
                             shares.of[use]);
    }
    time_columns_draw(scene, columns, 0, plot, inks->of);
    draw_key(scene, theme, memory_account_shares(account, NONE, NONE), key, inks);
}
