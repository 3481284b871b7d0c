#include "cli/storyboard/scene_subject.h"

#include "cli/campaign_reader.h"
#include "cli/labels.h"
#include "cli/runs.h"

#define USUAL_HOLD (4 * SECOND)

struct SceneSubject {
    const SceneSettings *settings;
    RunSet set; /* with no runs in a chart */
    Summary *summary;
    EvictionStory *story;
    Campaign *campaign;
    const char *title; /* of the chart */
    GArray *empty;
};

void scene_subject_free(SceneSubject *subject)
{
    g_clear_pointer(&subject->story, eviction_story_free);
    g_clear_pointer(&subject->summary, summary_free);
    g_clear_pointer(&subject->campaign, campaign_free);
    for (unsigned i = 0; i < subject->set.n_runs; i++)
        run_unref((Run *)subject->set.runs[i]);
    g_array_unref(subject->empty);
    g_free(subject);
}

gboolean scene_is_chart(const SceneSettings *settings)
{
    const View *view = view_named(settings->options.picture.view);
    return view && view_draws_figures(view, &settings->options.picture) &&
           (view_is_chart_only(view) || g_strv_length(settings->options.operands) > 1);
}

static gboolean read_chart(SceneSubject *subject, const OperandFields *fields,
                           const GArray *operands, GError **error)
{
    const Options *options = &subject->settings->options;
    SkippedRuns skipped = {0};
    subject->campaign = campaign_plan(options, fields, error);
    if (!subject->campaign || !campaign_read(subject->campaign, options, operands, &skipped, error))
        return FALSE;
    subject->title = campaign_title(subject->campaign, options, operands);
    return skipped.count == 0 ||
           fail(error, "%s of its runs could not be read; leave %s out",
                format_count(skipped.count).text, skipped.count == 1 ? "that" : "those");
}

static gboolean tell_eviction(SceneSubject *subject, GError **error)
{
    const Options *options = &subject->settings->options;
    Scope scope = WHOLE_RUN;
    if (subject->set.n_runs > 1)
        return misuse(error, "an eviction is one of a single run; give this scene its own `runs`");
    if (!when_resolve_scope(subject->set.runs[0], options->picture.from, options->picture.to,
                            &scope, error))
        return FALSE;
    subject->summary = summary_new_within(subject->set.runs[0], scope);
    subject->story = eviction_story_new(subject->summary, options->eviction, error);
    return subject->story != NULL;
}

static gboolean read_runs(SceneSubject *subject, const GArray *operands, GError **error)
{
    const Options *options = &subject->settings->options;
    RunSet *set = &subject->set;
    set->is_difference = options->diff;
    if (!runs_read_all(options, operands, set, error))
        return FALSE;
    if (set->n_runs == 1) { /* which is named as `render` names it */
        const RunOperand *only = RUN_OPERAND(operands, 0);
        set->labels[0] = only->name ? only->name : label_of_path(only->path);
        set->title = NULL;
    }
    return !options->eviction || tell_eviction(subject, error);
}

static gboolean check_count(const SceneSettings *settings, unsigned n_runs, GError **error)
{
    const Options *options = &settings->options;
    guint n_labels = options->picture.labels->len;
    unsigned most = scene_is_chart(settings) ? LIMIT_CAMPAIGN : LIMIT_RUNS;
    if (n_runs > most)
        return misuse(error,
                      "that is %s runs, and this view takes at most %s; name fewer, choose with "
                      "`key` and `where`, or chart them with `view = scaling`",
                      format_count(n_runs).text, format_count(most).text);
    if (n_labels > 0 && n_labels != n_runs)
        return misuse(error,
                      "the scene has %u run%s and %u label%s; give it a `label` line for each run",
                      n_runs, plural(n_runs), n_labels, plural(n_labels));
    if (options->diff && scene_is_chart(settings))
        return view_check_difference(view_named(options->picture.view), error);
    if (options->y->len > 1)
        return misuse(error, "a chart has one `y`; give each its own scene");
    return !options->diff || n_runs == 2 ||
           misuse(error, "`diff` draws the difference of two runs, and the scene has %u", n_runs);
}

SceneSubject *scene_subject_new(SceneSettings *settings, GError **error)
{
    Options *options = &settings->options;
    if (!*options->operands) {
        (void)misuse(error,
                     "the scene has no runs; add `runs = PATH` to it, or under [storyboard]");
        return NULL;
    }
    if (!runs_settle_variants(options, TRUE, error))
        return NULL;
    OperandFields fields;
    g_autoptr(GArray) operands = operands_choose(options, &fields, error);
    if (!operands || !check_count(settings, operands->len * options->variants->len, error))
        return NULL;
    g_autoptr(SceneSubject) subject = g_new(SceneSubject, 1);
    *subject = (SceneSubject){settings, .empty = g_array_new(FALSE, FALSE, sizeof(gpointer))};
    gboolean is_read = scene_is_chart(settings) ? read_chart(subject, &fields, operands, error)
                                                : read_runs(subject, operands, error);
    return is_read ? g_steal_pointer(&subject) : NULL;
}

/* A scene's own preset may have another size or rate, and --max-size may have lowered the movie's.
 */
static void fit_to_movie(PictureOptions *picture, const Options *options,
                         const PictureOptions *canvas, const PictureOptions *planned)
{
    picture->size = canvas->size;
    picture->font_size *= canvas->size.width / planned->size.width;
    picture->fps = canvas->fps;
    if (options_layer(options, "duration") > options_layer(options, "frames"))
        picture->frames = 0;
    picture->frames = (unsigned)ceil(picture->frames * MIN(canvas->fps / planned->fps, 1));
    if (picture->pace == PACE_EVENTS && !options_chosen(options, "duration"))
        picture->duration = 0; /* for as long as its steps take */
}

/* A scene that names no view goes on in that of the scene before, if that is a usual view of the
 * same runs: a closer look must not change what the colours mean. */
static const View *continued_view(const SceneSubject *subject, const PictureOptions *options,
                                  const Picture *before)
{
    const RenderContext *context = before ? picture_context(before) : NULL;
    if (options->view || !context || !context->set ||
        !run_sets_have_same_runs(context->set, &subject->set))
        return NULL;
    const View *view = picture_view(before);
    return view->suits_finding && view->body->draws_tiles ? view : NULL;
}

static Picture *open_picture(const SceneSubject *subject, Movie *movie,
                             const PictureOptions *canvas, const PictureOptions *planned,
                             GError **error)
{
    const SceneSettings *settings = subject->settings;
    unsigned n_shots = movie_count_shots(movie);
    const Picture *before = n_shots > 0 ? movie_picture(movie, n_shots - 1) : NULL;
    PictureOptions asked = options_picture(&settings->options);
    PictureOptions *options = movie_copy_options(movie, &asked);
    fit_to_movie(options, &settings->options, canvas, planned);
    if (options->headline && !settings->hides_title)
        options->hidden &= ~(unsigned)PART_TITLE;

    PaletteBuilder *palette = movie_palette(movie);
    if (subject->campaign)
        return picture_of_chart(subject->campaign, subject->title, options, palette, error);
    if (!subject->story)
        return picture_of_runs(&subject->set, continued_view(subject, options, before), options,
                               palette, error);
    options_suit_eviction(options, subject->empty);
    options->captions = asked.captions;
    return picture_of_story(&subject->set, subject->story, options, palette, error);
}

static unsigned frames_in(Time length, double fps)
{
    return (unsigned)CLAMP(round(fps * (double)length / SECOND), 1, LIMIT_FRAMES + 1);
}

static ShotLength length_of(const SceneSettings *settings, const Picture *picture)
{
    const RenderContext *context = picture_context(picture);
    const PictureOptions *options = context->options;
    unsigned held = settings->hold ? frames_in(settings->hold, options->fps) : 0;
    unsigned asked = (unsigned)MIN(options_frames(options), LIMIT_FRAMES + 1);
    if (picture_view(picture)->timeless || options->strip || options->at.kind ||
        settings->only_holds) {
        gboolean has_length =
            MAX(options_layer(&settings->options, "duration"),
                options_layer(&settings->options, "frames")) == settings->own_layer;
        if (has_length && !settings->only_holds)
            return (ShotLength){0, asked + held};
        return (ShotLength){0, held ? held : frames_in(USUAL_HOLD, options->fps)};
    }
    /* So that each step's line can be read. */
    if (context->schedule->steps && !options->frames && !options->duration)
        return (ShotLength){frames_in(context->schedule->steps->len * SECOND, options->fps), held};
    return (ShotLength){asked, held};
}

static gboolean check_captions(const Picture *picture, ShotLength length, GError **error)
{
    const PictureOptions *options = picture_context(picture)->options;
    Time lasts = llround((length.played + length.held) / options->fps * SECOND);
    for (guint i = 0; i < options->captions->len; i++) {
        const Caption *caption = &g_array_index(options->captions, Caption, i);
        if (caption->in_scene && (caption->from.amount >= lasts ||
                                  (caption->to.kind && caption->to.amount < caption->from.amount)))
            return misuse(error,
                          "the caption \"%s\" would never show, as the scene lasts %s; give a time "
                          "within that, and the earlier one first",
                          caption->text, format_span(lasts).text);
    }
    return TRUE;
}

gboolean scene_subject_add_shot(const SceneSubject *subject, Movie *movie,
                                const PictureOptions *canvas, const PictureOptions *planned,
                                GError **error)
{
    g_autoptr(Picture) picture = open_picture(subject, movie, canvas, planned, error);
    if (!picture)
        return FALSE;
    ShotLength length = length_of(subject->settings, picture);
    if (!check_captions(picture, length, error))
        return FALSE;
    movie_add(movie, g_steal_pointer(&picture), length);
    return TRUE;
}
