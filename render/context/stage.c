#include "render/context/stage.h"

#include "replay/model/laws.h"

#define DOTS_PER_INCH 300 /* what publishers ask of pixels */
#define SMALLEST_PIXELS 10
#define SMALLEST_POINTS 7

/* A roomy canvas measures this many times its smallest text. */
#define ROOMY_WIDTH (1280 / 12.0)
#define ROOMY_HEIGHT (720 / 12.0)

static gboolean measure(Stage *stage, GError **error)
{
    const PictureOptions *options = stage->options;
    stage->per_point = options->size.physical ? DOTS_PER_INCH / 72.0 : 0;
    double unit = MAX(stage->per_point, 1);
    stage->size = (Size){lround(options->size.width * unit), lround(options->size.height * unit)};
    double roomy = stage->size.width / ROOMY_WIDTH;
    if (stage->size.height)
        roomy = MIN(roomy, stage->size.height / ROOMY_HEIGHT);
    double least = options->size.physical ? SMALLEST_POINTS * unit : SMALLEST_PIXELS;
    stage->em = ceil(options->font_size ? options->font_size * unit : MAX(least, round(roomy)));
    stage->hairline = MAX(1, stage->em / 12);
    stage->roominess =
        CLAMP((roomy / stage->em - 0.3) / 0.7, 0.2, 1) / (stage->per_point ? 1.5 : 1);
    stage->fonts = fonts_new(options->font, stage->em, stage->roominess, error);
    return stage->fonts != NULL;
}

Stage *stage_new(const RunSet *set, const PictureOptions *options, GError **error)
{
    Stage *stage = g_new(Stage, 1);
    *stage = (Stage){options, set->runs, set->labels, .n_runs = set->n_runs};
    if (!schedule_init(&stage->schedule, set->runs, set->n_runs, options, error) ||
        !measure(stage, error)) {
        g_free(stage);
        return NULL;
    }
    stage->notes = g_ptr_array_new_with_free_func(g_free);
    stage->warnings = g_ptr_array_new_with_free_func(g_free);
    stage->palette = palette_new();
    for (ColorRole role = 0; role < N_COLORS; role++)
        stage->inks[role] = palette_add(stage->palette, options->colors[role].stops[0]);
    palette_wish(stage->palette, stage->inks[COLOR_BACKGROUND], stage->inks[COLOR_TEXT], OPAQUE);
    palette_wish(stage->palette, stage->inks[COLOR_BACKGROUND], stage->inks[COLOR_MUTED], 8);
    for (unsigned i = 0; i < set->n_runs; i++) {
        const Run *run = set->runs[i];
        stage->cursors[i] = cursor_new(run);
        cursor_seek(stage->cursors[i], run->end);
        stage->finals[i] = g_memdup2(stage->cursors[i]->nodes, run->n_nodes * sizeof(NodeState));
    }
    return stage;
}

void stage_free(Stage *stage)
{
    for (unsigned i = 0; i < stage->n_runs; i++) {
        cursor_free(stage->cursors[i]);
        g_clear_pointer(&stage->bases[i], cursor_free);
        g_free(stage->finals[i]);
    }
    fonts_free(stage->fonts);
    palette_free(stage->palette);
    g_ptr_array_unref(stage->notes);
    g_ptr_array_unref(stage->warnings);
    g_free(stage);
}

void stage_count_from_window(Stage *stage)
{
    const Schedule *schedule = &stage->schedule;
    if (!stage->options->from.kind)
        return;
    Moment start = schedule_moment(schedule, schedule->window.start);
    for (unsigned i = 0; i < stage->n_runs; i++) {
        stage->bases[i] = cursor_new(stage->runs[i]);
        cursor_seek(stage->bases[i], start.time[i] - 1);
    }
    if (schedule->by_progress)
        stage_note(stage, "counted from %.0f%% of the tasks",
                   100 * progress_at(schedule->lead, start.lead));
    else
        stage_note(stage, "counted from %s",
                   schedule_clock(schedule, start.lead - schedule->origin).text);
}

void stage_seek(const Stage *stage, const Moment *moment)
{
    for (unsigned i = 0; i < stage->n_runs; i++)
        cursor_seek(stage->cursors[i], moment->time[i]);
}

gboolean stage_is_sizeless(const Stage *stage)
{
    gboolean sizeless = FALSE;
    for (unsigned i = 0; i < stage->n_runs; i++)
        sizeless |= stage->runs[i]->sizeless;
    return sizeless;
}

const NodeState *stage_counts(const Stage *stage, const Moment *moment, unsigned run)
{
    return moment->finished[run] ? stage->finals[run] : stage->cursors[run]->nodes;
}

uint64_t stage_moved(const Stage *stage, const NodeState *counts, unsigned run)
{
    uint64_t bytes = 0, loads = 0;
    for (uint32_t node = 0; node < stage->runs[run]->n_nodes; node++) {
        bytes += counts[node].loaded_bytes;
        loads += counts[node].loads;
    }
    return stage_is_sizeless(stage) ? loads : bytes;
}

Ink stage_series(const Stage *stage, unsigned index)
{
    /* Each time round, the colours come back lighter or darker. */
    static const double shades[] = {0, 0.5, -0.4, 0.25, -0.2, 0.7, -0.6};
    const Color *colors = stage->options->colors, *series = &colors[COLOR_SERIES];
    double shade = shades[index / series->count % G_N_ELEMENTS(shades)];
    Rgb towards = colors[shade > 0 ? COLOR_BACKGROUND : COLOR_TEXT].stops[0];
    return palette_add(stage->palette,
                       color_blend(series->stops[index % series->count], towards, fabs(shade)));
}

Ink stage_ink_on(const Stage *stage, Ink fill)
{
    const Rgb *colors = stage->palette->colors;
    Ink text = stage->inks[COLOR_TEXT], paper = stage->inks[COLOR_BACKGROUND];
    double lightness = color_lightness(colors[fill]);
    return fabs(color_lightness(colors[text]) - lightness) >
                   fabs(color_lightness(colors[paper]) - lightness)
               ? text
               : paper;
}

Ink stage_pale(const Stage *stage, Ink ink)
{
    const Rgb *colors = stage->palette->colors;
    return palette_add(stage->palette,
                       color_blend(colors[stage->inks[COLOR_BACKGROUND]], colors[ink], 0.3));
}

unsigned stage_knows(const Stage *stage)
{
    unsigned knows = ~0U;
    for (unsigned i = 0; i < stage->n_runs; i++)
        knows &= stage->runs[i]->knows;
    return knows;
}

unsigned stage_trusts(const Stage *stage)
{
    unsigned doubts = 0;
    for (unsigned i = 0; i < stage->n_runs; i++)
        doubts |= ~laws_trust(stage->runs[i], NONE);
    return stage_knows(stage) & ~(doubts & TRUST_LOADS ? KNOWS_TRANSFERS : 0) &
           ~(doubts & (TRUST_RESIDENCY | TRUST_PEAKS) ? KNOWS_RESIDENCY : 0);
}

static void G_GNUC_PRINTF(2, 0) add_once(GPtrArray *lines, const char *format, va_list arguments)
{
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    if (!g_ptr_array_find_with_equal_func(lines, line, g_str_equal, NULL))
        g_ptr_array_add(lines, g_steal_pointer(&line));
}

void stage_note(Stage *stage, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_once(stage->notes, format, arguments);
    va_end(arguments);
}

void stage_warn(Stage *stage, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_once(stage->warnings, format, arguments);
    va_end(arguments);
}
