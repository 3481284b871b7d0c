/* The movie of `why`: one eviction, told in steps. This shares the frame among the node's tiles,
 * the steps in words and the timeline. script.h sets the pace. */
#include "render/views/story/story.h"

#include "render/views/story/badge.h"
#include "render/views/story/lanes.h"
#include "render/views/story/steps.h"
#include "render/views/story/tiles.h"

/* In ems. A narrower frame has the steps below the tiles, and a lower one has no timeline. */
#define SIDE_BY_SIDE_WIDTH 44
#define LEAST_HEIGHT_OF_TILES 11

/* Beside the steps, the tiles take at most this share of the width. */
#define TILES_SHARE 0.52

typedef struct {
    const RenderContext *context;
    const EvictionStory *story;
    StoryTiles *tiles;
    StoryLanes lanes;
    Rect tiles_box, steps_box,
        lanes_box; /* from the corner of the body; the first and last may be empty */
} StoryView;

static int spacing(const Theme *theme)
{
    return theme_ems(theme, 0.6 + 2.4 * theme->roominess);
}

static int lanes_height(const StoryView *self, int width)
{
    return options_show(self->context->options, PART_TIMELINE)
               ? story_lanes_height(&self->lanes, width)
               : 0;
}

static void add_subject(const RenderContext *context, GPtrArray *notes)
{
    uint64_t bytes = context->set->runs[0]->tiles[0].bytes;
    gboolean alike = bytes > 0 && !context->set->has_mixed_sizes;
    text_list_add(notes, "%s", context->set->labels[0]);
    text_list_add(notes, "a square is a tile%s%s", alike ? " of " : "",
                  alike ? format_bytes(bytes).text : "");
}

void *story_view_open(const EvictionStory *story, const RenderContext *context, PictureSetup *setup,
                      LayoutContent *content)
{
    const Theme *theme = context->theme;
    add_subject(context, setup->notes);
    StoryView *self = g_new(StoryView, 1);
    *self = (StoryView){context, story, story_tiles_new(context, story, setup->notes),
                        .lanes = story_lanes(context, story, setup->palette)};
    badge_request_blends(theme, setup->palette);
    int width = theme->size.width;
    content->chart_height =
        lanes_height(self, width) +
        (width >= SIDE_BY_SIDE_WIDTH * theme->em
             ? MAX(width * 3 / 10, steps_least_height(theme, story, width * 2 / 5))
             : width * 6 / 10 + spacing(theme) +
                   steps_least_height(theme, story, width - theme->em));
    content->styles[0] = (PanelStyle){.worth = 1};
    content->n_panels = content->n_styles = 1;
    return self;
}

static void prepare(void *data, PictureSetup *setup, const Layout *layout, Legend *legend)
{
    StoryView *self = data;
    const Theme *theme = self->context->theme;
    Rect rest = {0, 0, layout->bounds.width, layout->bounds.height};
    gboolean stacked = theme->size.height ? rest.height > rest.width * 0.9
                                          : theme->size.width < SIDE_BY_SIDE_WIDTH * theme->em;
    int words = stacked ? steps_least_height(theme, self->story, rest.width) + spacing(theme) : 0,
        lanes = lanes_height(self, rest.width);
    self->lanes_box = rect_take_bottom(
        &rest, rest.height - words - lanes >= LEAST_HEIGHT_OF_TILES * theme->em ? lanes : 0);
    if (stacked) {
        self->steps_box =
            rect_take_bottom(&rest, MIN(MAX(words, rest.height - rest.width), rest.height));
        rect_take_top(&self->steps_box, spacing(theme));
    }
    Size room = {stacked ? rest.width : (int)(rest.width * TILES_SHARE), rest.height};
    self->tiles_box =
        rect_take_left(&rest, story_tiles_prepare(self->tiles, setup->palette, room, legend));
    if (stacked) {
        self->tiles_box.x += rest.width / 2;
    } else {
        rect_take_left(&rest, self->tiles_box.width ? spacing(theme) : 0);
        self->steps_box = rest;
    }
}

static void draw_static(Scene *scene, void *data, const Layout *layout, const FrameGroup *group)
{
    (void)group;
    StoryView *self = data;
    if (self->tiles_box.width)
        story_tiles_draw_static(scene, self->tiles, rect_within(layout->bounds, self->tiles_box));
    if (self->lanes_box.height)
        story_lanes_draw_static(scene, &self->lanes, rect_within(layout->bounds, self->lanes_box));
}

static void draw(Scene *scene, void *data, const Layout *layout, const FrameGroup *group)
{
    StoryView *self = data;
    ScriptPlace place = script_place(self->story, group->moment);
    if (self->tiles_box.width)
        story_tiles_draw(scene, self->tiles, place);
    steps_draw(scene, self->context->theme, self->story,
               rect_within(layout->bounds, self->steps_box), place);
    if (self->lanes_box.height)
        story_lanes_draw(scene, &self->lanes, place);
}

static void close_story(void *data)
{
    story_tiles_free(((StoryView *)data)->tiles);
    g_free(data);
}

static const ViewBody body = {NULL, prepare, draw_static, draw, close_story, .draws_tiles = TRUE};

const View story_view = {
    .name = "why", .subject = "One eviction, told in steps", .body = &body, .needs_tiles = TRUE};
