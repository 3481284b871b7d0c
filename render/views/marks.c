#include "render/views/marks.h"

/* At their strongest, in sixteenths: a glow leaves no doubt about the fill under it. */
#define GLOW_OPACITY 3
#define SMALL_RIM_OPACITY 8
#define FAINT_CROSS_OPACITY 6

static unsigned kinds_that_occur(const RenderContext *context)
{
    unsigned knows = options_show(context->options, PART_MARKS) ? run_set_knows(context->set) : 0;
    NodeState most = playback_greatest(context->playback);
    gboolean residency = knows & KNOWS_RESIDENCY;
    return ((knows & KNOWS_TRANSFERS) && most.loads ? MARKS_LOADS : 0) |
           (residency && most.reloads ? MARKS_RELOADS : 0) |
           (residency && most.evictions ? MARKS_EVICTIONS : 0) |
           (knows & KNOWS_OPERANDS ? MARKS_USES : 0);
}

/* A glow with no hue would pass for a fill, so in grey a faint cross takes its place. */
static gboolean tints_evictions(const Marks *marks)
{
    Rgb color = marks->cells->context->theme->colors[COLOR_EVICTION].stops[0];
    return marks->cells->small || RED(color) != GREEN(color) || GREEN(color) != BLUE(color);
}

static void explain_ring(const Marks *marks, PaletteBuilder *palette, Legend *legend, Ink ink,
                         const char *text)
{
    const Ink *inks = marks->cells->context->theme->inks;
    CellStyle style = {.fill = inks[COLOR_BACKGROUND],
                       .ring = ink,
                       .shapes = ink == inks[COLOR_RELOAD] && !marks->glows ? SHAPE_THICK : 0};
    if (marks->cells->small)
        style =
            (CellStyle){.fill = marks->glows ? palette_add_blend(palette, inks[COLOR_ABSENT], ink,
                                                                 (double)SMALL_RIM_OPACITY / OPAQUE)
                                             : ink};
    legend_add(legend, style, "%s", text);
}

static CellStyle eviction_swatch(const Marks *marks, PaletteBuilder *palette)
{
    const Ink *inks = marks->cells->context->theme->inks;
    Ink absent = inks[COLOR_ABSENT], eviction = inks[COLOR_EVICTION];
    if (!marks->evictions_glow)
        return marks->cells->small ? (CellStyle){.fill = eviction}
                                   : (CellStyle){.fill = inks[COLOR_BACKGROUND], .cross = eviction};
    if (tints_evictions(marks))
        return (CellStyle){
            .fill = palette_add_blend(palette, absent, eviction, (double)GLOW_OPACITY / OPAQUE)};
    Ink faint = palette_add_blend(palette, absent, eviction, (double)FAINT_CROSS_OPACITY / OPAQUE);
    return (CellStyle){.fill = absent, .cross = faint};
}

static void explain_transfers(const Marks *marks, PaletteBuilder *palette, Legend *legend)
{
    const Ink *inks = marks->cells->context->theme->inks;
    Ink paper = inks[COLOR_BACKGROUND], eviction = inks[COLOR_EVICTION];
    if (marks->kinds & MARKS_LOADS)
        explain_ring(marks, palette, legend, marks->load, marks->glows ? "recent load" : "load");
    if (marks->kinds & MARKS_EVICTIONS) {
        legend_add(legend, eviction_swatch(marks, palette), "%s",
                   marks->evictions_glow ? "recently evicted" : "eviction");
        palette_request_blends(palette, paper, eviction, 6);
        palette_request_blends(palette, inks[COLOR_ABSENT], eviction, OPAQUE);
    }
    if (marks->kinds & MARKS_RELOADS)
        explain_ring(marks, palette, legend, inks[COLOR_RELOAD],
                     marks->glows ? "recent reload" : "reload");
}

static void explain_uses(const Marks *marks, Legend *legend)
{
    const Ink *inks = marks->cells->context->theme->inks;
    const char *written = marks->fast_tasks ? "recently written" : "being written";
    if (!marks->cells->small && !marks->fast_tasks)
        legend_add(legend, (CellStyle){.fill = inks[COLOR_BACKGROUND], .shapes = SHAPE_DOT},
                   "being read");
    legend_add(legend,
               marks->cells->small
                   ? (CellStyle){.fill = inks[COLOR_TEXT]}
                   : (CellStyle){.fill = inks[COLOR_BACKGROUND], .shapes = SHAPE_SQUARE},
               "%s", written);
}

Marks marks_prepare(const CellContext *cells, PaletteBuilder *palette, unsigned kinds, Ink load,
                    Legend *legend)
{
    const RenderContext *context = cells->context;
    const Ink *inks = context->theme->inks;
    Marks marks = {cells,
                   kinds & kinds_that_occur(context),
                   load,
                   context->schedule->fast_transfers,
                   context->schedule->fast_evictions,
                   context->schedule->fast_tasks};
    gboolean evicts = marks.kinds & MARKS_EVICTIONS,
             transfers = marks.kinds & (MARKS_LOADS | MARKS_EVICTIONS);
    if (marks.glows && evicts)
        marks.kinds &= ~(MARKS_LOADS | MARKS_USES);
    if (marks.fast_tasks && (evicts || (transfers && cells->small)))
        marks.kinds &= ~MARKS_USES;

    explain_transfers(&marks, palette, legend);
    if (marks.kinds & MARKS_USES)
        explain_uses(&marks, legend);
    if ((marks.kinds & MARKS_LOADS) && !cells->small && !marks.glows &&
        playback_greatest(context->playback).prefetches)
        legend_add(legend,
                   (CellStyle){.fill = inks[COLOR_BACKGROUND],
                               .ring = inks[COLOR_MUTED],
                               .shapes = SHAPE_BROKEN},
                   "by prefetch");
    return marks;
}

void marks_request_fades(const Marks *marks, PaletteBuilder *palette, Ink fill)
{
    const Theme *theme = marks->cells->context->theme;
    unsigned steps = marks->glows && marks->cells->small ? 2 * FADE_STEPS : FADE_STEPS;
    if (marks->kinds & MARKS_LOADS)
        palette_request_blends(palette, fill, marks->load, steps);
    if (marks->kinds & MARKS_RELOADS)
        palette_request_blends(palette, fill, theme->inks[COLOR_RELOAD], steps);
    if ((marks->kinds & MARKS_EVICTIONS) && !marks->evictions_glow)
        palette_request_blends(palette, fill, theme->inks[COLOR_EVICTION], FADE_STEPS);
    if ((marks->kinds & MARKS_USES) && !marks->cells->small)
        palette_request_blends(palette, fill, theme->inks[COLOR_TEXT], 3);
}

/* An urgency is a kind of mark and, below it, its freshness: in a cell of many tiles, evictions
 * come before reloads and those before loads. */
#define FRESHNESS_BITS 3

static Shape shape_of_use(const Marks *marks, const RunSnapshot *snapshot, const CopyState *copy)
{
    if (copy->writing ||
        (marks->fast_tasks && copy->written > snapshot->moment->faded[snapshot->run]))
        return SHAPE_SQUARE;
    return copy->reading && !marks->fast_tasks ? SHAPE_DOT : 0;
}

void marks_tally(const Marks *marks, const RunSnapshot *snapshot, const CopyState *copy,
                 Tally *tally)
{
    static const unsigned kind_of[] = {[MARK_LOAD] = MARKS_LOADS,
                                       [MARK_RELOAD] = MARKS_RELOADS,
                                       [MARK_EVICTION] = MARKS_EVICTIONS};
    const Moment *moment = snapshot->moment;
    if (moment->finished[snapshot->run])
        return;
    if (marks->kinds & MARKS_USES)
        tally->marks.shapes |= shape_of_use(marks, snapshot, copy);

    Mark mark =
        copy->mark == MARK_RELOAD && !(marks->kinds & MARKS_RELOADS) ? MARK_LOAD : copy->mark;
    if (!(marks->kinds & kind_of[mark]))
        return;
    unsigned freshness = copy->loading && mark != MARK_EVICTION
                             ? FADE_STEPS
                             : moment_freshness(moment, snapshot->run, copy->marked);
    if (!freshness || (mark << FRESHNESS_BITS | freshness) <= tally->urgency)
        return;

    const Ink *inks = marks->cells->context->theme->inks;
    tally->urgency = mark << FRESHNESS_BITS | freshness;
    tally->marks.shapes &= SHAPE_DOT | SHAPE_SQUARE;
    tally->marks.cross = mark == MARK_EVICTION ? inks[COLOR_EVICTION] : NO_INK;
    tally->marks.ring = mark == MARK_EVICTION ? NO_INK
                        : mark == MARK_RELOAD ? inks[COLOR_RELOAD]
                                              : marks->load;
    if (mark != MARK_EVICTION && !marks->glows)
        tally->marks.shapes |=
            (mark == MARK_RELOAD ? SHAPE_THICK : 0) | (copy->prefetch ? SHAPE_BROKEN : 0);
}

/* A tile that another node still holds keeps its colour. */
static CellStyle glow(const Marks *marks, CellStyle style, unsigned freshness)
{
    const Theme *theme = marks->cells->context->theme;
    gboolean left_empty =
        style.cross && (style.fill == theme->inks[COLOR_ABSENT] || marks->cells->scale.merge > 1);
    Ink eviction = style.cross;
    style.cross = NO_INK;
    if (left_empty && tints_evictions(marks))
        style.fill = palette_mix(theme->palette, style.fill, eviction,
                                 divide_up(GLOW_OPACITY * (int)freshness, FADE_STEPS));
    else if (left_empty)
        style.cross = palette_mix(theme->palette, style.fill, eviction,
                                  FAINT_CROSS_OPACITY * freshness / FADE_STEPS);
    unsigned strongest = marks->cells->small ? SMALL_RIM_OPACITY : OPAQUE;
    if (style.ring)
        style.ring =
            palette_mix(theme->palette, style.fill, style.ring, strongest * freshness / FADE_STEPS);
    return style;
}

CellStyle marks_style(const Marks *marks, const Tally *tally, Ink fill)
{
    const CellContext *cells = marks->cells;
    const Theme *theme = cells->context->theme;
    CellStyle style = tally->marks;
    style.fill = fill;
    if (cell_style_is_plain(style))
        return style;

    unsigned freshness = tally->urgency & ((1U << FRESHNESS_BITS) - 1);
    Ink *ink = style.cross ? &style.cross : &style.ring;
    if (style.cross ? marks->evictions_glow : marks->glows)
        style = glow(marks, style, freshness);
    else if (*ink &&
             !(style.cross && cells->scale.merge > 1)) /* which may be one tile in hundreds */
        *ink = palette_mix(theme->palette, fill, *ink, freshness * OPAQUE / FADE_STEPS);
    if (!cells->small)
        return style;
    if (!style.cross && (style.shapes & SHAPE_SQUARE))
        return (CellStyle){.fill = theme->inks[COLOR_TEXT]};
    return (CellStyle){.fill = *ink ? *ink : style.fill, .cross = style.cross};
}
