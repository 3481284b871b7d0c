#include "render/page/page.h"

#include "render/views/story/story.h"

void page_free(Page *page)
{
    render_state_clear(&page->state);
    palette_free(page->palette);
    g_free(page->description);
    g_free(page);
}

/* The reader can leave the story, so the heading is the run's. */
static void open_on_story(Page *page, const EvictionStory *story)
{
    page->view = &story_view;
    page->story = story;
    if (!page->state.context.options->title)
        page->title = story->title;
    page->description = picture_describe_story(&page->state, story);
}

static gboolean open_on_view(Page *page, const RunSet *set, GError **error)
{
    RenderState *state = &page->state;
    page->view = picture_choose_view(set, state->context.options, state->setup.warnings, error);
    if (!page->view)
        return FALSE;
    page->description = picture_describe_runs(state, page->view, page->title, "");
    return TRUE;
}

Page *page_new(const RunSet *set, const EvictionStory *story, const PictureOptions *options,
               GError **error)
{
    g_autoptr(Page) page = g_new0(Page, 1);
    RenderState *state = &page->state;
    page->palette = palette_new();
    g_autoptr(PaletteBuilder) palette = palette_builder_new(page->palette);
    if (!render_state_init(state, options, 1, palette, error) ||
        !render_state_add_runs(state, set, error))
        return NULL;
    if (!schedule_init(&state->schedule, &state->set, options, error))
        return NULL;
    page->title = page->heading = options->title ? options->title : run_set_title(set);
    if (story)
        open_on_story(page, story);
    else if (!open_on_view(page, set, error))
        return NULL;
    return g_steal_pointer(&page);
}
