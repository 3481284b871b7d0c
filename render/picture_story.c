/* The movie of `why`: one eviction, told in steps. */
#include "render/picture_private.h"
#include "render/views/story/story.h"

char *picture_describe_story(const RenderState *state, const EvictionStory *story)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s, in %s.", story->title, state->set.labels[0]);
    for (StoryStep step = 0; step < N_STEPS; step++)
        g_string_append_printf(text, " (%d) %s %s", step + 1, story->headings[step],
                               story->details[step]);
    return notes_end_description(state, text);
}

Picture *picture_of_story(const RunSet *set, const EvictionStory *story,
                          const PictureOptions *options, PaletteBuilder *palette, GError **error)
{
    g_autoptr(Picture) picture =
        picture_new(&story_view, text_intern(story->title), options, palette, error);
    if (!picture || !render_state_add_runs(&picture->state, set, error))
        return NULL;
    RenderState *state = &picture->state;
    Segment segments[MOST_SEGMENTS];
    unsigned n_segments = script_segments(story, segments);
    schedule_init_segments(&state->schedule, &state->set, options, story->window, segments,
                           n_segments);
    picture->still = story->eviction->time;
    g_autofree char *description = picture_describe_story(state, story);
    picture->description = text_intern(description);

    picture_add_vital_notes(picture);
    notes_add_doubts(state, state->setup.notes);
    picture->body = story_view_open(story, &state->context, &state->setup, &picture->content);
    return picture_finish(picture, error) ? g_steal_pointer(&picture) : NULL;
}
