#include "render/context/render_state.h"

gboolean render_state_init(RenderState *state, const PictureOptions *options, double text_scale,
                           PaletteBuilder *palette, GError **error)
{
    *state = (RenderState){.setup = {palette, NULL, text_list_new(), text_list_new()},
                           .caveats = g_array_new(FALSE, FALSE, sizeof(LabelledCaveats))};
    state->theme = theme_new(options, text_scale, palette, error);
    state->context = (RenderContext){options, .theme = state->theme};
    return state->theme != NULL;
}

void render_state_clear(RenderState *state)
{
    g_clear_pointer(&state->setup.playback, playback_free);
    g_clear_pointer(&state->theme, theme_free);
    schedule_clear(&state->schedule);
    run_set_deselect(&state->set);

    g_ptr_array_unref(state->setup.notes);
    g_ptr_array_unref(state->setup.warnings);
    g_array_unref(state->caveats);
}

gboolean render_state_add_runs(RenderState *state, const RunSet *set, GError **error)
{
    const Selection *selection = &state->context.options->selection;
    if (!selection_check(selection, set->runs, set->n_runs, error))
        return FALSE;
    state->set = *set;
    run_set_select(&state->set, selection);
    for (unsigned i = 0; i < set->n_runs; i++) {
        LabelledCaveats run = {set->labels[i], run_caveats(set->runs[i])};
        g_array_append_val(state->caveats, run);
    }
    state->mixes_problems = state->set.mixes_problems;
    state->setup.playback = playback_new(&state->set);
    state->context.set = &state->set;
    state->context.schedule = &state->schedule;
    state->context.playback = state->setup.playback;
    return TRUE;
}
