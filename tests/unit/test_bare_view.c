/* A view may leave out every step but `open` and `close`, as view.h says. */
#include "cli/options/preset_file.h"
#include "render/picture.h"

static void *open_bare(const View *view, const RenderContext *context, PictureSetup *setup,
                       LayoutContent *content, GError **error)
{
    (void)context, (void)setup, (void)error;
    content->n_panels = content->n_styles = 1;
    content->styles[0].worth = 1;
    return g_strdup(view->name);
}

static const View bare_view = {
    .name = "bare",
    .subject = "Nothing",
    .body = &(const ViewBody){.open = open_bare, .close = g_free},
};

static void test_frames_have_all_but_a_body(void)
{
    g_auto(Options) options;
    options_init(&options);
    g_assert_true(preset_apply(&options, "default", NULL));
    g_autoptr(Run) run =
        run_read((const char *const[]){"tests/traces/log-version-1", NULL}, &options.run, NULL);
    RunSet set = {.runs = {run}, .labels = {"run"}, .n_runs = 1};
    g_autoptr(Palette) palette = palette_new();
    PaletteBuilder *builder = palette_builder_new(palette);
    g_autoptr(Picture) picture = picture_of_runs(&set, &bare_view, &options.picture, builder, NULL);
    palette_builder_finish(builder);
    g_assert_nonnull(picture);
    const Scene *scene = picture_scene(
        picture, schedule_moment(picture_context(picture)->schedule, picture_still(picture)));
    g_assert_cmpuint(scene->items->len, >, scene->n_static);
    for (unsigned i = 0; i < scene->items->len; i++)
        g_assert_cmpint(scene_item(scene, i)->kind, !=, ITEM_GRID);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/view/bare", test_frames_have_all_but_a_body);
    return g_test_run();
}
