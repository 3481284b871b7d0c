#include "render/views/next_use_colors.h"

#define DEAD (N_DELAYS - 1)

static ShortText round_span(Time span)
{
    const char *const units[] = {"ns", "µs", "ms", "s"};
    size_t unit = 0;
    for (; span >= 1000 && unit + 1 < G_N_ELEMENTS(units); unit++)
        span /= 1000;
    return short_text("%s %s", format_count(span).text, units[unit]);
}

Time next_use_soon(const RenderContext *context)
{
    double hundredth = (double)interval_length(context->schedule->lead->window) / 100;
    return llround(pow(10, round(log10(MAX(hundredth, 1)))));
}

NextUseColors next_use_colors(const RenderContext *context, PaletteBuilder *palette, Scale scale,
                              Legend *legend)
{
    const Theme *theme = context->theme;
    const Ink *inks = theme->inks;
    NextUseColors colors = {.soon = next_use_soon(context),
                            .absent = inks[COLOR_ABSENT],
                            .hatches = scale.pitch >= theme_marked_pitch(theme)};
    for (unsigned delay = 0; delay < DEAD; delay++)
        colors.fills[delay] = palette_add(palette, theme_shade(theme, delay));
    /* Where it cannot be hatched, it is as dark as it would then look. */
    colors.fills[DEAD] = colors.hatches
                             ? inks[COLOR_DEAD]
                             : palette_add_blend(palette, inks[COLOR_DEAD], inks[COLOR_TEXT], 0.12);
    palette_request_blends(palette, colors.fills[DEAD], inks[COLOR_TEXT], 10);

    legend_add(legend, (CellStyle){.fill = colors.fills[0]}, "needed within %s",
               round_span(colors.soon).text);
    legend_add(legend, (CellStyle){.fill = colors.fills[1]}, "within %s",
               round_span(10 * colors.soon).text);
    gboolean cut = FALSE;
    for (unsigned r = 0; r < context->set->n_runs; r++)
        cut |= context->set->runs[r]->cut != NEVER;
    legend_add(legend, (CellStyle){.fill = colors.fills[2]}, cut ? "later, or unknown" : "later");
    legend_add(
        legend,
        (CellStyle){.fill = colors.fills[DEAD], .shapes = colors.hatches ? SHAPE_HATCHED : 0},
        "dead: copy not read again");
    legend_add(legend, (CellStyle){.fill = colors.absent}, "absent");
    return colors;
}

void next_use_tally(const NextUseColors *colors, const NextUses *uses, const Cursor *cursor,
                    uint32_t copy, Tally *tally)
{
    if (!cursor->copies[copy].resident)
        return;
    Time delay = next_use_delay(uses, cursor, copy);
    /* One that only a task after the cut of a trace could read is at least not needed soon. */
    gboolean dead = delay == NEVER && next_use_is_dead(uses, copy, cursor->next_event);
    tally->value += dead ? DEAD : (delay > colors->soon) + (delay > 10 * colors->soon);
    tally->terms++;
}

CellStyle next_use_style(const NextUseColors *colors, const Tally *tally)
{
    if (tally->terms == 0)
        return (CellStyle){.fill = colors->absent};
    long delay = lround(tally->value / tally->terms);
    return (CellStyle){.fill = colors->fills[delay],
                       .shapes = delay == DEAD && colors->hatches ? SHAPE_HATCHED : 0};
}
