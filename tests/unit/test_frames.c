/* Many pictures, each checked in two ways: painting only the changes gives the pixels of a fresh
 * painting, and no text touches other text, a grid's outside or the canvas's edge. */
#include "cli/campaign_reader.h"
#include "cli/options/preset_file.h"
#include "cli/runs.h"
#include "cli/storyboard/production.h"
#include "cli/storyboard/told_story.h"
#include "render/outputs/frame_source.h"

#include <glob.h>
#include <string.h>

#define FRAMES 12

/* The runs, and after a bar the options. With an eviction, it is the story of that. */
static const char *const pictures[] = {
    "cholesky-dmdas|",
    "cholesky-dmdas|workers=true tile=A:3,5 caption=30%=Evictions preset=dark",
    "cholesky-dmdas|view=age memory-limit=120MiB pace=tasks",
    "cholesky-dmdas|view=sweep",
    "versus-dmdas|view=forecast",
    "../../tests/traces/chameleon-geqrf|view=forecast preset=dark",
    "../../tests/traces/chameleon-potrf-mpi|view=forecast",
    "cholesky-dmdas|view=loads",
    "cholesky-dmdas|strip=4",
    "gemm|view=loads title=A_title_that_goes_on_and_on_and_on_and_on_and_on_and_on_and_on_and_on",
    "phases|",
    "disk-1.4|view=presence from=worst to=worst",
    "mpi-1.4|",
    "mpi-1.4|view=owner",
    "mpi-1.4|view=traffic",
    "otf2-pdgemm-16|workers=true",
    "versus-dmdas versus-lws versus-eager versus-darts|",
    "versus-dmdas versus-darts|diff=true view=reloads align=progress",
    "versus-dmdas versus-darts|strip=3 nodes=gpu",
    "versus-dmdas disk-1.4 gemm|view=order",
    "cholesky-dmdas|view=overview memory-limit=120MiB from=500ms to=505ms pace=events",
    "gemm|view=overview region=A:2-5,0-7 region=C:0-3,4-7",
    "disk-1.4 mpi-1.4|view=overview",
    "versus-dmdas versus-lws versus-eager versus-darts|view=sweep",
    "cholesky-dmdas|view=next-use",
    "cholesky-dmdas|view=breakdown",
    "cholesky-dmdas disk-1.4 gemm mpi-1.4|view=breakdown",
    "cholesky-dmdas|view=path",
    "versus-dmdas|view=path from=20% to=21% preset=dark",
    "../../tests/traces/chameleon-potrf-mpi|view=path",
    "../../tests/traces/chameleon-potrf-mpi|workers=true",
    "versus-dmdas versus-lws versus-eager versus-darts|view=path",
    "versus-lws versus-darts|from=gap to=gap workers=true",
    "cholesky-dmdas|eviction=1",
    "gemm|eviction=400 preset=dark",
    "../../tests/traces/log-version-3/run.csv|eviction=1",
    "../../tests/traces/nntile-train|",
    "../../tests/traces/nntile-train|view=overview",
    "../../tests/traces/tbfmm|view=reloads",
    "../../tests/traces/mixed-precision|",
    "cholesky-dmdas|preset=talk",
    "cholesky-dmdas|preset=talk view=reloads",
    "mpi-1.4|preset=talk",
    "otf2-pdgemm-16|preset=talk",
    "versus-dmdas|preset=talk view=forecast",
    "versus-dmdas versus-darts|preset=talk view=breakdown",
    "versus-dmdas versus-lws versus-eager versus-darts|preset=talk",
    "versus-dmdas versus-lws versus-eager versus-darts|view=result",
    "versus-dmdas versus-lws versus-eager versus-darts|view=workers from=20% to=22%",
    "versus-dmdas|view=memory",
    "mpi-1.4|view=result preset=grey",
};

/* The options of charts of all the runs in examples/campaign. */
static const char *const charts[] = {
    "view=scaling",
    "view=scaling y=moved_bytes memory-limit=1MiB",
    "view=scaling x=n y=makespan_ms preset=dark",
    "view=scaling x=sched y=times_optimal",
    "view=scaling x=loads y=flops by=sched,n",
    "view=scaling where=n=8 x=mem y=reloads",
    "view=breakdown",
};

/* The runs whose stories `why` tells. */
static const char *const told[] = {
    "examples/traces/versus-dmdas",
    "examples/traces/versus-lws",
    "examples/traces/versus-lws examples/traces/versus-darts",
    "examples/traces/disk-1.4",
    "tests/traces/chameleon-potrf-mpi",
    "tests/traces/chameleon-geqrf",
    "tests/traces/nntile-train",
};

static const char *const sizes[] = {"640x360",  "1280x720", "1920x1080", "700x900",
                                    "251.06pt", "504.4pt",  "16x9cm"};

static void set_option(Options *options, const char *name, const char *value)
{
    g_autoptr(GError) error = NULL;
    const char *nearest = NULL;
    if (g_str_equal(name, "preset"))
        preset_apply(options, value, &error);
    else
        options_set(options, option_find(name, FOR_COMPARE | FOR_WHY, &nearest), value, &error);
    g_assert_no_error(error);
}

static gboolean contains(Rect outer, Rect inner)
{
    Rect both = rect_union(outer, inner);
    return memcmp(&both, &outer, sizeof both) == 0;
}

/* Text may stand in a cell, or where a grid has no tiles. */
static gboolean covers_tiles(const Scene *scene, unsigned index, Rect text)
{
    const Item *grid = scene_item(scene, index);
    const CellStyle *styles = scene_data(scene, index);
    Scale scale = {.pitch = grid->pitch, .gap = grid->gap};
    Rect inner = rect_grow(text, -2);
    unsigned covered = 0;
    if (rect_is_empty(rect_intersect(grid->bounds, inner)))
        return FALSE;
    for (int cell = 0; cell < (int)(grid->size / sizeof(CellStyle)); cell++) {
        Rect box = scene_cell(grid->bounds.x, grid->bounds.y, scale, cell % grid->columns,
                              cell / grid->columns);
        covered += styles[cell].fill && !rect_is_empty(rect_intersect(box, inner));
    }
    return covered > (contains(grid->bounds, text) ? 1 : 0);
}

/* A badge is a number on a disc, and lies over the tiles on purpose. */
static gboolean is_badge(const Scene *scene, unsigned index)
{
    return index > 0 && scene_item(scene, index - 1)->kind == ITEM_POLYGON;
}

static void check_text(const Scene *scene, const char *size)
{
    unsigned texts = 0;
    for (unsigned i = 0; i < scene->items->len; i++) {
        const Item *text = scene_item(scene, i);
        if (text->kind != ITEM_TEXT || rect_is_empty(text->bounds))
            continue;
        texts++;
        if (g_regex_match_simple("^[0-9,.+−]*…$", scene_data(scene, i), 0, 0))
            g_error("at %s, a number is cut to \"%s\"", size, (const char *)scene_data(scene, i));
        if (!contains((Rect){0, 0, scene->size.width, scene->size.height}, text->bounds))
            g_error("at %s, \"%s\" leaves the frame", size, (const char *)scene_data(scene, i));
        for (unsigned j = 0; j < scene->items->len; j++) {
            const Item *other = scene_item(scene, j);
            gboolean in_the_way = other->kind == ITEM_GRID
                                      ? !is_badge(scene, i) && covers_tiles(scene, j, text->bounds)
                                      : other->kind == ITEM_TEXT && j > i;
            /* The bounds of text have a margin of two pixels. */
            if (in_the_way && !rect_is_empty(rect_intersect(rect_grow(text->bounds, -2),
                                                            rect_grow(other->bounds, -2))))
                g_error("at %s, \"%s\" overlaps \"%s\"", size, (const char *)scene_data(scene, i),
                        other->kind == ITEM_TEXT ? (const char *)scene_data(scene, j) : "a grid");
        }
    }
    g_assert_cmpuint(texts, >, 0);
}

static void check_text_is_large(const Scene *scene)
{
    for (unsigned i = 0; i < scene->items->len; i++)
        if (scene_item(scene, i)->kind == ITEM_TEXT)
            g_assert_cmpint(fonts_size(scene->fonts, scene_item(scene, i)->face), >=, 24);
}

/* A set of runs, with a story or not; or else a campaign, or a storyboard. */
typedef struct {
    const RunSet *set;
    const EvictionStory *story;
    const Campaign *campaign;
    Production *production;
} Subject;

static Picture *picture_of(Subject subject, const PictureOptions *options, PaletteBuilder *palette,
                           GError **error)
{
    if (subject.campaign)
        return picture_of_chart(subject.campaign, "Runs", options, palette, error);
    if (subject.story)
        return picture_of_story(subject.set, subject.story, options, palette, error);
    return picture_of_runs(subject.set, NULL, options, palette, error);
}

static Movie *movie_of(Subject subject, const PictureOptions *options)
{
    g_autoptr(GError) error = NULL;
    Movie *movie = movie_new();
    if (subject.production) {
        production_add_shots(movie, options, subject.production, &error);
    } else {
        Picture *picture = picture_of(subject, options, movie_palette(movie), &error);
        g_assert_no_error(error);
        gboolean is_still = options->strip > 0 || picture_view(picture)->timeless;
        movie_add(movie, picture, (ShotLength){is_still ? 0 : FRAMES, is_still});
    }
    g_assert_no_error(error);
    movie_finish(movie);
    return movie;
}

static void check_frames(Subject subject, const PictureOptions *options, const char *size)
{
    g_autoptr(Movie) movie = movie_of(subject, options);
    g_autoptr(Movie) again = movie_of(subject, options);
    g_auto(FrameSource) frames = frame_source_of(movie, TAKE_FRAMES);
    for (unsigned i = 0; i < frames.n_frames; i++) {
        const Raster *kept = frame_source_pixels(&frames, i);
        if (i % 4 != 3 && frames.n_frames > 1)
            continue;
        g_auto(FrameSource) fresh = frame_source_of(again, TAKE_FRAMES);
        g_assert_true(memcmp(kept->pixels, frame_source_pixels(&fresh, i)->pixels,
                             (size_t)kept->size.width * kept->size.height) == 0);
        /* Tiles pass under the text that fades while the camera moves. */
        MovieFrame frame = movie_frame(again, i);
        if (!frame.is_in_cut)
            check_text(frame.scene, size);
        if (options->text_scale == 2 && g_str_equal(size, "1280x720"))
            check_text_is_large(frame.scene);
    }
}

static void set_options(Options *options, const char *text)
{
    g_auto(GStrv) settings = g_strsplit(text, " ", -1);
    set_option(options, "preset", "default");
    set_option(options, "frames", G_STRINGIFY(FRAMES));
    for (char **setting = settings; *setting; setting++) {
        g_auto(GStrv) pair = g_strsplit(*setting, "=", 2);
        set_option(options, pair[0], pair[1]);
    }
}

static void check_each_size(Subject subject, Options *options)
{
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        set_option(options, "size", sizes[i]);
        check_frames(subject, &options->picture, sizes[i]);
    }
}

/* Returns NULL, and skips the test, if the build lacks the reader that the trace needs. */
static Run *read_or_skip(const char *path, const Options *options)
{
    g_autoptr(GError) error = NULL;
    Run *run = run_read((const char *const[]){path, NULL}, &options->run, &error);
    if (error && strstr(error->message, "built without"))
        g_test_skip(error->message);
    else
        g_assert_no_error(error);
    return run;
}

static void test_picture(gconstpointer description)
{
    g_auto(GStrv) halves = g_strsplit(description, "|", 2);
    g_auto(GStrv) names = g_strsplit(halves[0], " ", -1);

    g_auto(Options) options;
    options_init(&options);
    set_options(&options, halves[1]);
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_unref);
    RunSet set = {.is_difference = options.diff};
    for (; names[set.n_runs]; set.n_runs++) {
        g_autofree char *path = g_build_filename("examples/traces", names[set.n_runs], NULL);
        Run *run = read_or_skip(path, &options);
        if (!run)
            return;
        g_ptr_array_add(runs, run);
        set.runs[set.n_runs] = run;
        set.labels[set.n_runs] = names[set.n_runs];
    }
    const Summary *summary = options.eviction ? run_summary(set.runs[0]) : NULL;
    g_autoptr(EvictionStory) story =
        summary ? eviction_story_new(summary, options.eviction, NULL) : NULL;
    g_assert_true(!summary || story);
    check_each_size((Subject){.set = &set, .story = story}, &options);
}

static void test_chart(gconstpointer settings)
{
    g_auto(Options) options;
    options_init(&options);
    set_options(&options, settings);
    glob_t paths;
    g_assert_cmpint(glob("examples/campaign/*", 0, NULL, &paths), ==, 0);
    options.operands = g_strdupv(paths.gl_pathv);
    globfree(&paths);
    options.key = "{sched}-n{n}-m{mem}";
    OperandFields fields;
    g_assert_true(runs_settle_variants(&options, TRUE, NULL));
    g_autoptr(GArray) operands = operands_choose(&options, &fields, NULL);
    g_autoptr(Campaign) campaign = campaign_plan(&options, &fields, NULL);
    g_autoptr(Run) first = read_or_skip(options.operands[0], &options);
    SkippedRuns skipped = {0};
    if (!first)
        return;
    g_assert_true(campaign_read(campaign, &options, operands, &skipped, NULL) && !skipped.count);
    check_each_size((Subject){.campaign = campaign}, &options);
}

static void check_storyboard(const char *text, const char *path, GHashTable *cache)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Storyboard) storyboard = storyboard_parse(text, path, &error);
    g_autoptr(GArray) no_flags = g_array_new(FALSE, FALSE, sizeof(Flag));
    const Options command = {.flags = no_flags, .run_cache = cache};
    g_autoptr(Production) production = production_new(storyboard, &command, &error);
    g_assert_true(production && production_read_runs(production, &error));
    g_auto(Options) options;
    options_init(&options);
    set_options(&options, "preset=talk fps=2");
    static const char *const screens[] = {"640x360", "1024x768", "1280x720", "1920x1080", "16x9cm"};
    for (size_t i = 0; i < G_N_ELEMENTS(screens); i++) {
        set_option(&options, "size", screens[i]);
        check_frames((Subject){.production = production}, &options.picture, screens[i]);
    }
}

static void test_told_story(gconstpointer names)
{
    g_auto(GStrv) paths = g_strsplit(names, " ", -1);
    g_autoptr(GHashTable) cache = runs_cache_new();
    g_auto(Options) options;
    options_init(&options);
    set_options(&options, "fps=25");
    options.picture.frames = 0;
    options_next_layer(&options);
    RunSet set = {0};
    for (; paths[set.n_runs]; set.n_runs++) {
        g_autoptr(Run) run = read_or_skip(paths[set.n_runs], &options);
        if (!run)
            return;
        runs_cache_add(cache, paths[set.n_runs], run);
        set.runs[set.n_runs] = run;
        set.labels[set.n_runs] = strrchr(paths[set.n_runs], '/') + 1;
    }
    g_autoptr(GArray) scenes = told_scenes_of(&set);
    g_assert_cmpuint(scenes->len, >=, 4);
    g_autofree char *text =
        told_story_text(scenes, &set, &options, (const char *const *)paths, NULL);
    check_storyboard(text, NULL, cache);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(pictures); i++)
        g_test_add_data_func(short_text("/picture/%zu", i).text, pictures[i], test_picture);
    for (size_t i = 0; i < G_N_ELEMENTS(charts); i++)
        g_test_add_data_func(short_text("/chart/%zu", i).text, charts[i], test_chart);
    for (size_t i = 0; i < G_N_ELEMENTS(told); i++)
        g_test_add_data_func(short_text("/told/%zu", i).text, told[i], test_told_story);
    return g_test_run();
}
