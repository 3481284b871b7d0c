#include "render/views/gauge.h"

uint64_t gauge_limit(const RenderContext *context, const Run *run, uint32_t node)
{
    const RunSet *set = context->set;
    unsigned busy_kinds = 0;
    for (unsigned r = 0; r < set->n_runs; r++)
        busy_kinds |= set->runs[r]->busy_kinds;
    return run_set_is_sizeless(set)
               ? 0
               : node_memory_limit(context->options->limits, run, node, busy_kinds);
}

gboolean gauge_check_limits(const RenderContext *context, const GArray *panels, GPtrArray *warnings,
                            GError **error)
{
    const RunSet *set = context->set;
    const GArray *limits = context->options->limits;
    for (guint i = 0; i < limits->len; i++) {
        const char *node = g_array_index(limits, NodeSize, i).node;
        if (node && !selection_check_node("--memory-limit", node, set->runs, set->n_runs, error))
            return FALSE;
    }
    if (limits->len > 0 && run_set_is_sizeless(set))
        text_list_add(warnings,
                      "--memory-limit is not used, as the tiles' sizes are unknown; record them");
    for (guint p = 0; p < panels->len && limits->len > 0; p++) {
        Gauge fullest = {0};
        for (unsigned r = 0; r < set->n_runs; r++) {
            Gauge gauge = gauge_of(context, PANEL(panels, p), r);
            fullest = gauge.peak_bytes > fullest.peak_bytes ? gauge : fullest;
        }
        if (fullest.limit && fullest.limit < fullest.peak_bytes)
            text_list_add(
                warnings,
                "--memory-limit gives %s %s, but it held %s; check the limit and its unit",
                PANEL(panels, p)->name, format_bytes(fullest.limit).text,
                format_bytes(fullest.peak_bytes).text);
    }
    return TRUE;
}

gboolean gauges_are_shown(const RenderContext *context)
{
    return options_show(context->options, PART_GAUGES) &&
           (run_set_trusts(context->set) & KNOWS_RESIDENCY) && !context->set->is_difference;
}

Gauge gauge_of(const RenderContext *context, const Panel *panel, unsigned run)
{
    NodeState now = panel_sum(panel, run, playback_cursor(context->playback, run)->nodes),
              most = panel_sum(panel, run, playback_peaks(context->playback, run));

    return (Gauge){now.tiles,
                   now.bytes,
                   most.peak_tiles,
                   most.peak_bytes,
                   panel->nodes[run]->len == 1
                       ? gauge_limit(context, context->set->runs[run], PANEL_NODE(panel, run, 0))
                       : 0,
                   most.evictions > 0};
}

gboolean gauge_is_in_bytes(const RenderContext *context, const Gauge *gauge)
{
    return gauge->limit || (context->set->has_mixed_sizes && !run_set_is_sizeless(context->set));
}

Readout gauge_readout(const RenderContext *context, const Gauge *gauge)
{
    gboolean knows_room = gauge->limit || gauge->gets_full;
    if (!gauge_is_in_bytes(context, gauge)) {
        ShortText peak = format_count(gauge->peak_tiles);
        Readout tiles = readout_count(gauge->tiles, gauge->peak_tiles, "");
        tiles.suffix = knows_room
                           ? short_text(" of %s tile%s", peak.text, plural(gauge->peak_tiles))
                           : short_text(" tiles, peak %s", peak.text);
        return tiles;
    }
    uint64_t full = gauge->limit ? gauge->limit : gauge->peak_bytes;
    uint64_t largest = MAX(full, gauge->peak_bytes);
    Readout bytes = readout_bytes(gauge->bytes, largest, "");
    ShortText top = readout_bytes(full, largest, "").value;
    bytes.suffix = knows_room ? short_text(" of %s%s", top.text, bytes.unit)
                              : short_text("%s, peak %s", bytes.unit, top.text);
    bytes.unit = NULL;
    return bytes;
}

void gauge_draw(Scene *scene, const RenderContext *context, const Gauge *gauge, Rect box, Ink ink)
{
    double share =
        run_set_is_sizeless(context->set)
            ? (double)gauge->tiles / MAX(gauge->peak_tiles, 1)
            : (double)gauge->bytes / (gauge->limit ? gauge->limit : MAX(gauge->peak_bytes, 1));
    scene_box(scene, rect_take_left(&box, ceil(box.width * MIN(share, 1))), ink);
    scene_box(scene, box, context->theme->inks[COLOR_ABSENT]);
}
