/* A page's colours. They come from the functions that colour a movie, so the two agree. */
#include "render/page/page_private.h"

#include "render/views/overview/holders.h"

static json_t *color_json(Rgb color)
{
    return json_sprintf("#%06x", color);
}

static json_t *roles_json(const Theme *theme)
{
    static const char *const names[] = {[COLOR_BACKGROUND] = "background",
                                        [COLOR_TEXT] = "text",
                                        [COLOR_MUTED] = "muted",
                                        [COLOR_ABSENT] = "absent",
                                        [COLOR_SHARED] = "shared",
                                        [COLOR_OWNER] = "owner",
                                        [COLOR_LOAD] = "load",
                                        [COLOR_RELOAD] = "reload",
                                        [COLOR_EVICTION] = "eviction",
                                        [COLOR_DEAD] = "dead",
                                        [COLOR_WAIT] = "wait",
                                        [COLOR_ROOM] = "room",
                                        [COLOR_MESSAGE] = "message",
                                        [COLOR_DEPENDENCY] = "dependency",
                                        [COLOR_SUBMISSION] = "submission",
                                        [COLOR_FOLLOW] = "follow"};
    json_t *roles =
        json_pack("{so so}", "computing", color_json(theme_activity(theme, ACTIVITY_COMPUTING)),
                  "pale", color_json(theme_pale(theme, theme->inks[COLOR_MUTED])));
    for (size_t role = 0; role < G_N_ELEMENTS(names); role++)
        if (names[role])
            json_object_set_new(roles, names[role], color_json(theme->colors[role].stops[0]));
    return roles;
}

static json_t *inks_json(const Palette *palette, const Ink *inks, unsigned count)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < count; i++)
        json_array_append_new(list, color_json(palette->colors[inks[i]]));
    return list;
}

static json_t *colors_json(const Theme *theme, Rgb (*color)(const Theme *, unsigned),
                           unsigned count)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < count; i++)
        json_array_append_new(list, color_json(color(theme, i)));
    return list;
}

json_t *page_scheme_json(const PageExtent *extent, const Color *colors)
{
    Palette *palette = palette_new();
    PaletteBuilder *builder = palette_builder_new(palette);
    Theme theme = *extent->context.theme;
    theme_set_colors(&theme, colors, builder);
    RenderContext context = extent->context;
    context.theme = &theme;

    Ramp ramp = {0};
    ramp_prepare(&ramp, &context, builder);
    Holders *holders = holders_new(&context, builder);
    json_t *runs = json_array();
    uint32_t most_nodes = 0;
    for (unsigned r = 0; r < extent->set.n_runs; r++) {
        json_array_append_new(runs, color_json(context_run_color(&context, r)));
        most_nodes = MAX(most_nodes, extent->set.runs[r]->n_nodes);
    }
    json_t *json = json_pack("{so so so so so so so}", "roles", roles_json(&theme), "ramp",
                             inks_json(palette, ramp.inks, RAMP_LEVELS), "rampZero",
                             color_json(palette->colors[ramp.zero]), "shades",
                             colors_json(&theme, theme_shade, 3), "series",
                             colors_json(&theme, theme_series, most_nodes), "holders",
                             inks_json(palette, holders->inks, holders->panels->len), "runs", runs);
    holders_free(holders);
    palette_builder_finish(builder);
    palette_free(palette);
    return json;
}
