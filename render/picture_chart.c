/* A chart of the figures of any number of runs. */
#include "render/picture_private.h"

/* The notes are here in full, since a narrow figure may have no room for them. */
static char *describe(const Picture *picture, gboolean still)
{
    (void)still;
    const View *view = picture->view;
    const GPtrArray *notes = picture->state.setup.notes;
    GString *text =
        g_string_new(view->body->subject ? view->body->subject(picture->body) : view->subject);
    g_string_append_printf(text, " in %s", picture->title);
    for (guint i = notes_of_simulation(&picture->state) ? 1 : 0; i < notes->len; i++)
        g_string_append_printf(text, "; %s", (const char *)notes->pdata[i]);
    return notes_end_description(&picture->state, g_string_append_c(text, '.'));
}

Picture *picture_of_chart(const Campaign *campaign, const char *title,
                          const PictureOptions *options, PaletteBuilder *palette, GError **error)
{
    const View *view = view_named(options->view);
    g_autoptr(Picture) picture = picture_new(view, title, options, palette, error);
    if (!picture)
        return NULL;
    picture->describe = describe;
    picture->misfit = text_intern_printf(
        "the chart of %s runs does not fit on a canvas of this size; give a larger --size or a "
        "smaller --font-size, or choose runs with --key and --where",
        format_count(campaign->runs->len).text);

    RenderState *state = &picture->state;
    state->mixes_problems = campaign->mixes_problems;
    for (guint i = 0; i < campaign->runs->len; i++) {
        const RunFigures *run = CAMPAIGN_RUN(campaign, i);
        g_array_append_vals(state->caveats, &(LabelledCaveats){run->label, run->caveats}, 1);
    }
    picture_add_vital_notes(picture);
    notes_add_doubts(state, state->setup.notes);

    picture->body =
        view->body->open_chart(campaign, &state->context, &state->setup, &picture->content, error);
    if (!picture->body || !picture_finish(picture, error))
        return NULL;
    return g_steal_pointer(&picture);
}
