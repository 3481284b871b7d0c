#include "render/views/marks.h"

static gboolean prefetches(const RenderContext *context)
{
    for (unsigned r = 0; r < context->set->n_runs; r++)
        for (uint32_t i = 0; i < context->set->runs[r]->n_nodes; i++)
            if (playback_totals(context->playback, r)[i].prefetches > 0)
                return TRUE;
    return FALSE;
}

static void explain(const Marks *marks, Legend *legend, CellStyle style, Ink as_fill,
                    const char *text)
{
    legend_add(legend, marks->cells->small ? (CellStyle){.fill = as_fill} : style, "%s", text);
}

Marks marks_prepare(const CellContext *cells, PaletteBuilder *palette, unsigned kinds, Ink load,
                    Legend *legend)
{
    const RenderContext *context = cells->context;
    unsigned knows = options_show(context->options, PART_MARKS) ? run_set_knows(context->set) : 0;
    Marks marks = {cells,
                   kinds & ((knows & KNOWS_TRANSFERS ? MARKS_LOADS : 0) |
                            (knows & KNOWS_RESIDENCY ? MARKS_EVICTIONS : 0) |
                            (knows & KNOWS_OPERANDS ? MARKS_USES : 0)),
                   load};
    const Ink *inks = context->theme->inks;
    Ink paper = inks[COLOR_BACKGROUND], reload = inks[COLOR_RELOAD],
        eviction = inks[COLOR_EVICTION];
    if (marks.kinds & MARKS_LOADS) {
        explain(&marks, legend, (CellStyle){.fill = paper, .ring = load}, load, "load");
        if (marks.kinds & MARKS_EVICTIONS)
            explain(&marks, legend, (CellStyle){paper, reload, NO_INK, SHAPE_THICK}, reload,
                    "reload");
    }
    if (marks.kinds & MARKS_EVICTIONS) {
        explain(&marks, legend, (CellStyle){.fill = paper, .cross = eviction}, eviction,
                "eviction");
        palette_request_blends(palette, paper, eviction, 6);
        palette_request_blends(palette, inks[COLOR_ABSENT], eviction, 12);
    }
    if ((marks.kinds & MARKS_USES) && cells->small) {
        legend_add(legend, (CellStyle){.fill = inks[COLOR_TEXT]}, "being written");
    } else if (marks.kinds & MARKS_USES) {
        legend_add(legend, (CellStyle){.fill = paper, .shapes = SHAPE_DOT}, "being read");
        legend_add(legend, (CellStyle){.fill = paper, .shapes = SHAPE_SQUARE}, "being written");
    }
    if ((marks.kinds & MARKS_LOADS) && !cells->small && prefetches(context))
        legend_add(legend, (CellStyle){paper, inks[COLOR_MUTED], NO_INK, SHAPE_BROKEN},
                   "by prefetch");
    return marks;
}

void marks_request_fades(const Marks *marks, PaletteBuilder *palette, Ink fill)
{
    const Theme *theme = marks->cells->context->theme;
    if (marks->kinds & MARKS_LOADS)
        palette_request_blends(palette, fill, marks->load, FADE_STEPS);
    if (marks->kinds & MARKS_EVICTIONS) {
        palette_request_blends(palette, fill, theme->inks[COLOR_RELOAD], FADE_STEPS);
        palette_request_blends(palette, fill, theme->inks[COLOR_EVICTION], FADE_STEPS);
    }
    if ((marks->kinds & MARKS_USES) && !marks->cells->small)
        palette_request_blends(palette, fill, theme->inks[COLOR_TEXT], 3);
}

/* An urgency is a kind of mark and, below it, its freshness: in a cell of many tiles, evictions
 * come before reloads and those before loads. */
#define FRESHNESS_BITS 3

void marks_tally(const Marks *marks, const RunSnapshot *snapshot, const CopyState *copy,
                 Tally *tally)
{
    const Moment *moment = snapshot->moment;
    if (moment->finished[snapshot->run])
        return;
    if ((copy->writing || copy->reading) && (marks->kinds & MARKS_USES))
        tally->marks.shapes |= copy->writing ? SHAPE_SQUARE : SHAPE_DOT;
    unsigned freshness = copy->loading && copy->mark != MARK_EVICTION
                             ? FADE_STEPS
                             : moment_freshness(moment, snapshot->run, copy->marked);
    if (!freshness ||
        !(marks->kinds & (copy->mark == MARK_EVICTION ? MARKS_EVICTIONS : MARKS_LOADS)))
        return;
    Mark mark = marks->kinds & MARKS_EVICTIONS ? copy->mark : MARK_LOAD;
    if ((mark << FRESHNESS_BITS | freshness) <= tally->urgency)
        return;
    const Ink *inks = marks->cells->context->theme->inks;
    tally->urgency = mark << FRESHNESS_BITS | freshness;
    tally->marks.shapes &= SHAPE_DOT | SHAPE_SQUARE;
    tally->marks.cross = mark == MARK_EVICTION ? inks[COLOR_EVICTION] : NO_INK;
    tally->marks.ring = mark == MARK_EVICTION ? NO_INK
                        : mark == MARK_RELOAD ? inks[COLOR_RELOAD]
                                              : marks->load;
    if (mark != MARK_EVICTION)
        tally->marks.shapes |=
            (mark == MARK_RELOAD ? SHAPE_THICK : 0) | (copy->prefetch ? SHAPE_BROKEN : 0);
}

CellStyle marks_style(const Marks *marks, const Tally *tally, Ink fill)
{
    const CellContext *cells = marks->cells;
    const Theme *theme = cells->context->theme;
    CellStyle style = tally->marks;
    style.fill = fill;
    if (cell_style_is_plain(style))
        return style;
    unsigned opacity = (tally->urgency & ((1U << FRESHNESS_BITS) - 1)) * OPAQUE / FADE_STEPS;
    if (style.cross && cells->scale.merge > 1) /* it may be one tile in hundreds */
        opacity = OPAQUE;
    Ink *ink = style.cross ? &style.cross : &style.ring;
    if (*ink)
        *ink = palette_mix(theme->palette, fill, *ink, opacity);
    if (!cells->small)
        return style;
    if (!style.cross && (style.shapes & SHAPE_SQUARE))
        return (CellStyle){.fill = theme->inks[COLOR_TEXT]};
    return (CellStyle){.fill = *ink ? *ink : fill, .cross = style.cross};
}
