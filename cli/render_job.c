#include "cli/render_job.h"

#include "cli/console.h"
#include "cli/options/preset_file.h"
#include "cli/overwrite.h"

#include "cli/timing.h"
#include "cli/unused_flags.h"
#include "render/movie/run_movie.h"
#include "render/outputs/html.h"
#include "render/outputs/latex.h"

#include <string.h>

/* --max-size gives up a video's quality, then frames down to the first rate, then pixels, and then
 * frames again. */
#define SMOOTH_FPS 10
#define SLOWEST_FPS 2
#define NARROWEST 480

#define MOST_RUNS_ON_A_SCREEN 24

struct RenderJob {
    const Options *options;
    PictureOptions picture; /* as it is drawn */
    FrameChoice choice;
    unsigned quality_drop;
    ShortText first_attempt; /* its size and rate, once one has been too large */
    Target *target, *poster;
    Draft *snippet;
};

void render_job_free(RenderJob *job)
{
    g_clear_pointer(&job->target, target_free);
    g_clear_pointer(&job->poster, target_free);
    g_clear_pointer(&job->snippet, draft_free);
    g_free(job);
}

static char *beside(const char *path, const char *ending)
{
    return g_strdup_printf("%.*s%s", (int)(strrchr(path, '.') - path), path, ending);
}

static gboolean open_companions(RenderJob *job, GError **error)
{
    const Options *options = job->options;
    gboolean needs_poster = options->latex && job->target->output->inclusion != INCLUDE_GRAPHIC;
    g_autofree char *poster = options->poster ? g_strdup(options->poster)
                              : needs_poster  ? beside(options->output, "-poster.pdf")
                                              : NULL;
    if (options->latex && !latex_check_name(options->output, error))
        return FALSE;
    if (poster) {
        job->poster = target_open(poster, error);
        if (!job->poster || (needs_poster && !latex_check_name(poster, error)))
            return FALSE;
        job->poster->is_poster = TRUE;
        const Output *output = job->poster->output;
        if (output->motion > MOTION_ON_REQUEST ||
            (needs_poster && output->inclusion != INCLUDE_GRAPHIC))
            return misuse(error, "%s: a poster is a .png or .pdf, or without --latex an .svg",
                          poster);
        g_autofree char *first = g_canonicalize_filename(TARGET_DRAFT(job->target)->path, NULL);
        g_autofree char *second = g_canonicalize_filename(TARGET_DRAFT(job->poster)->path, NULL);
        if (g_str_equal(first, second))
            return misuse(error, "%s: is the output too; give the poster another name", poster);
    }
    g_autofree char *snippet = beside(options->output, ".tex");
    if (needs_poster && !options->poster && !overwrite_check_poster(poster, snippet, error))
        return FALSE;
    return !options->latex ||
           (overwrite_check_snippet(snippet, error) && (job->snippet = draft_new(snippet, error)));
}

static gboolean check_overwriting(const RenderJob *job, GError **error)
{
    const Target *targets[] = {job->target, job->poster};
    for (size_t t = 0; t < G_N_ELEMENTS(targets); t++)
        for (guint i = 0; targets[t] && i < targets[t]->drafts->len; i++)
            if (!overwrite_check(((Draft *)targets[t]->drafts->pdata[i])->path, job->options,
                                 error))
                return FALSE;
    return !job->snippet || overwrite_check(job->snippet->path, job->options, error);
}

static RenderJob *job_new(const Options *options, GError **error)
{
    g_autoptr(RenderJob) job = g_new(RenderJob, 1);
    *job = (RenderJob){.options = options, .picture = options_picture(options)};
    job->target = target_open(options->output, error);
    return job->target ? g_steal_pointer(&job) : NULL;
}

static gboolean finish_opening(RenderJob *job, GError **error)
{
    return timing_choose_rate(job->options, job->target->output, &job->picture, error) &&
           open_companions(job, error) && check_overwriting(job, error);
}

RenderJob *render_job_open(const Options *options, GError **error)
{
    g_autoptr(RenderJob) job = job_new(options, error);
    gboolean is_still = FALSE;
    if (!job || !timing_is_still(options, job->target->output, &is_still, error))
        return NULL;
    job->choice = is_still ? TAKE_POSTER : TAKE_FRAMES;
    return finish_opening(job, error) ? g_steal_pointer(&job) : NULL;
}

RenderJob *render_job_open_storyboard(const Options *options, gboolean wants_frames, GError **error)
{
    g_autoptr(RenderJob) job = job_new(options, error);
    if (!job)
        return NULL;
    const Output *output = job->target->output;
    if (output->motion == MOTION_NEVER) {
        (void)misuse(error,
                     "%s: holds one picture, and this is a series of scenes; write a movie, or for "
                     "slides a .pdf or slides/%%02d.png",
                     options->output);
        return NULL;
    }
    job->choice = output->inclusion == INCLUDE_MOVIE || wants_frames ? TAKE_FRAMES : TAKE_SLIDES;
    job->picture.pace = PACE_TIME; /* which is for the scenes, and must not set the rate */
    if (!job->picture.size.height)
        job->picture.size.height = round(job->picture.size.width * 9 / 16);
    return finish_opening(job, error) ? g_steal_pointer(&job) : NULL;
}

/* Rates that GIF can hold exactly, from the fastest. */
static double slower(double fps, double wanted, double slowest)
{
    static const double rates[] = {50, 25, 20, 100 / 6.0, 12.5, 10, 100 / 15.0, 5, 4, 2};
    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++)
        if (rates[i] < fps && (rates[i] <= wanted || rates[i] <= slowest))
            return rates[i];
    return fps;
}

/* Aims at a file of `share` of the last one's size. FALSE if nothing is left to give up. */
static gboolean reduce_size(RenderJob *job, double share)
{
    if (job->quality_drop < job->target->output->most_quality_drop) {
        job->quality_drop++;
        return TRUE;
    }
    PictureOptions *picture = &job->picture;
    CanvasSize *size = &picture->size;
    gboolean has_pixels = !size->physical && !job->target->output->is_vector;
    gboolean can_shrink =
        has_pixels && size->width > NARROWEST && (!size->height || size->height > NARROWEST / 2);
    double slowest = can_shrink ? SMOOTH_FPS : SLOWEST_FPS;
    if (job->choice == TAKE_FRAMES && picture->fps > slowest) {
        double fps = slower(picture->fps, picture->fps * share, slowest);
        picture->frames = ceil(picture->frames * fps / picture->fps);
        picture->fps = fps;
        return TRUE;
    }
    double factor = MAX(CLAMP(sqrt(share), 0.6, 0.9), NARROWEST / size->width);
    size->width = even_up(lround(size->width * factor) - 1);
    size->height = even_up(lround(size->height * factor));
    picture->font_size = picture->font_size ? MAX(picture->font_size * factor, 8) : 0;
    return can_shrink;
}

static ShortText describe_frames(const FrameSource *frames)
{
    ShortText size = frames->context->theme->per_point
                         ? short_text("%.2f×%.2f pt", frames->context->options->size.width,
                                      frames->size.height * frames->context->options->size.width /
                                          frames->size.width)
                         : short_text("%d×%d", frames->size.width, frames->size.height);
    if (frames->choice == TAKE_SLIDES)
        return short_text("%s, %u slide%s", size.text, frames->n_frames, plural(frames->n_frames));
    return frames->n_frames > 1
               ? short_text("%s, %u frames at %.3g fps", size.text, frames->n_frames, frames->fps)
               : size;
}

/* The poster and the snippet, if there are any. */
static gboolean write_companions(RenderJob *job, const FrameSource *frames, GError **error)
{
    Target *target = job->target, *poster = job->poster;
    g_auto(FrameSource) still = frame_source_of(frames->movie, TAKE_POSTER);
    if (poster && !poster->output->write(&still, poster, error))
        return FALSE;
    if (!job->snippet)
        return TRUE;
    g_autofree char *latex =
        latex_snippet(frames, target,
                      poster && target->output->inclusion != INCLUDE_GRAPHIC ? poster->path : NULL);
    if (!overwrite_would_lose_edits(job->snippet->path, latex))
        return draft_write(job->snippet, latex, strlen(latex), error);
    console_warn("%s: may have been edited, and is kept as it is; check its caption against the "
                 "new picture, or remove it to get a new one",
                 job->snippet->path);
    g_clear_pointer(&job->snippet, draft_free);
    return TRUE;
}

/* `what` describes the output. */
static gboolean commit(RenderJob *job, const char *what, GError **error)
{
    Target *target = job->target, *poster = job->poster;
    uint64_t bytes = target_bytes(target);
    if (!target_commit(target, error) || (poster && !target_commit(poster, error)) ||
        (job->snippet && !draft_commit(job->snippet, error)))
        return FALSE;
    g_autofree char *next = target->output->frame_path
                                ? target->output->frame_path(target->path, target->drafts->len)
                                : NULL;
    if (next && g_file_test(next, G_FILE_TEST_EXISTS))
        console_warn("%s and any after it are left from an earlier movie", next);
    if (!job->options->quiet)
        console_report("Wrote %s (%s, %s)%s%s%s%s", target->path, what, format_bytes(bytes).text,
                       poster ? ", " : "", poster ? poster->path : "", job->snippet ? ", " : "",
                       job->snippet ? job->snippet->path : "");
    return TRUE;
}

static void print_warnings(const GPtrArray *warnings)
{
    for (guint i = 0; i < warnings->len; i++)
        console_warn("%s", (const char *)warnings->pdata[i]);
}

static void warn_of_picture(const RenderJob *job, const Picture *picture)
{
    const RenderContext *context = picture_context(picture);
    print_warnings(picture_warnings(picture));
    unused_flags_warn(job->options, picture_view(picture), context);
    if (job->choice == TAKE_FRAMES)
        timing_warn_of_steps(context->schedule, context->options->fps);
}

static void warn_of_size(const RenderJob *job, const FrameSource *frames)
{
    const Output *output = job->target->output;
    const char *excess = output->excess ? output->excess(frames->size) : NULL;
    if (excess)
        console_warn("%s: %d×%d is %s", job->target->path, frames->size.width, frames->size.height,
                     excess);
}

typedef enum {
    ATTEMPT_FAILED,
    ATTEMPT_DONE,
    ATTEMPT_TOO_LARGE, /* for --max-size, so the job's picture options have been lowered */
} Attempt;

static Attempt lower_for_size(RenderJob *job, ShortText made, uint64_t bytes, GError **error)
{
    uint64_t max_size = job->options->max_size;
    if (!*job->first_attempt.text)
        job->first_attempt = made;
    if (reduce_size(job, 0.95 * (double)max_size / (double)bytes))
        return ATTEMPT_TOO_LARGE;
    (void)fail(error,
               "%s: is %s even at %s, which is over --max-size %s; raise that, or give a shorter "
               "--duration or fewer --nodes",
               job->target->path, format_bytes(bytes).text, made.text, format_bytes(max_size).text);
    return ATTEMPT_FAILED;
}

static Attempt write_movie(RenderJob *job, Movie *movie, GError **error)
{
    Target *target = job->target;
    gboolean is_retry = *job->first_attempt.text != '\0';
    g_auto(FrameSource) frames = frame_source_of(movie, job->choice);
    if (!is_retry)
        warn_of_size(job, &frames);
    frames.quality_drop = job->quality_drop;
    frames.progress = job->options->quiet ? NULL : console_progress;
    if (!target_prepare(target, frames.n_frames, error) || !check_overwriting(job, error))
        return ATTEMPT_FAILED;
    gboolean written = target->output->write(&frames, target, error);
    console_clear_status();
    if (!written)
        return ATTEMPT_FAILED;

    ShortText made = describe_frames(&frames);
    if (job->options->max_size && target_bytes(target) > job->options->max_size)
        return lower_for_size(job, made, target_bytes(target), error);
    if (is_retry)
        console_warn("to fit --max-size, %s was lowered from %s to %s%s", target->path,
                     job->first_attempt.text, made.text,
                     frames.quality_drop ? ", with less exact colours" : "");
    if (!write_companions(job, &frames, error) || !commit(job, made.text, error))
        return ATTEMPT_FAILED;
    return ATTEMPT_DONE;
}

/* What one picture is of: runs, with a story or not; or else a campaign, with its title. */
typedef struct {
    const RenderJob *job;
    const RunSet *set;
    const EvictionStory *story;
    const Campaign *campaign;
    const char *title;
} Subject;

static gboolean add_picture(Movie *movie, const PictureOptions *options, const Subject *subject,
                            GError **error)
{
    if (!subject->story && !subject->campaign)
        return run_movie_add(movie, subject->set, options, subject->job->choice != TAKE_FRAMES,
                             error);
    Picture *picture = subject->story ? picture_of_story(subject->set, subject->story, options,
                                                         movie_palette(movie), error)
                                      : picture_of_chart(subject->campaign, subject->title, options,
                                                         movie_palette(movie), error);
    if (picture)
        movie_add(movie, picture,
                  (ShotLength){subject->story ? (unsigned)options_frames(options) : 1, 0});
    return picture != NULL;
}

gboolean render_job_write(RenderJob *job, ShotMaker *make, void *data, GError **error)
{
    Attempt attempt = ATTEMPT_TOO_LARGE;
    while (attempt == ATTEMPT_TOO_LARGE) {
        g_autoptr(Movie) movie = movie_new();
        if (!make(movie, &job->picture, data, error))
            return FALSE;
        movie_finish(movie);
        attempt = write_movie(job, movie, error);
    }
    return attempt == ATTEMPT_DONE;
}

static gboolean add_picture_and_warn(Movie *movie, const PictureOptions *options, void *data,
                                     GError **error)
{
    const Subject *subject = data;
    if (!add_picture(movie, options, subject, error))
        return FALSE;
    if (!*subject->job->first_attempt.text)
        warn_of_picture(subject->job, movie_picture(movie, 0));
    return TRUE;
}

/* Unless a preset or a flag chose colours, a page follows its reader's choice of light or dark. */
static gboolean write_html(RenderJob *job, const Page *page, GPtrArray *omissions, GError **error)
{
    g_auto(Options) plain;
    options_init(&plain);
    if (!preset_apply(&plain, "default", error))
        return FALSE;
    HtmlSettings settings = {job->options->max_size, NULL, omissions};
    if (memcmp(plain.picture.colors, job->picture.colors, sizeof plain.picture.colors) == 0) {
        if (!preset_apply(&plain, "dark", error))
            return FALSE;
        settings.dark_colors = plain.picture.colors;
    }
    if (!check_overwriting(job, error) ||
        !html_write(page, &settings, TARGET_DRAFT(job->target), error))
        return FALSE;
    uint64_t bytes = target_bytes(job->target);
    if (settings.max_size && bytes > settings.max_size)
        return fail(error,
                    "%s: is %s even with hardly any events, which is over --max-size %s; raise "
                    "that, or show fewer tiles with --matrix or --region",
                    job->target->path, format_bytes(bytes).text,
                    format_bytes(settings.max_size).text);
    return TRUE;
}

static gboolean write_page(RenderJob *job, const RunSet *set, const EvictionStory *story,
                           GError **error)
{
    g_autoptr(Page) page = page_new(set, story, &job->picture, error);
    if (!page)
        return FALSE;
    print_warnings(page->state.setup.warnings);
    unused_flags_warn(job->options, page->view, &page->state.context);
    g_autoptr(GPtrArray) omissions = text_list_new();
    if (!write_html(job, page, omissions, error))
        return FALSE;
    if (job->poster) {
        g_autoptr(Movie) movie = movie_new();
        if (!add_picture(movie, &job->picture, &(Subject){job, .set = set, .story = story}, error))
            return FALSE;
        movie_finish(movie);
        g_auto(FrameSource) frames = frame_source_of(movie, TAKE_POSTER);
        if (!write_companions(job, &frames, error))
            return FALSE;
    }
    for (guint i = 0; i < omissions->len; i++)
        console_warn("%s: %s", job->target->path, (const char *)omissions->pdata[i]);
    return commit(job, "a web page", error);
}

static void fit_height_to_content(RenderJob *job)
{
    if (!options_chosen(job->options, "size"))
        job->picture.size.height = 0;
}

gboolean render_job_write_runs(RenderJob *job, const RunSet *set, GError **error)
{
    if (job->target->output->is_page)
        return write_page(job, set, NULL, error);
    if (job->picture.strip && run_set_n_groups(set) > 1)
        fit_height_to_content(job);
    /* Checking the laws has left each run's Demand, which is large, and which no movie needs. */
    for (unsigned i = 0; i < set->n_runs; i++)
        run_forget_analyses(set->runs[i]);
    return render_job_write(job, add_picture_and_warn, &(Subject){job, .set = set}, error);
}

gboolean render_job_write_story(RenderJob *job, const RunSet *set, const EvictionStory *story,
                                GError **error)
{
    if (job->target->output->is_page)
        return write_page(job, set, story, error);
    return render_job_write(job, add_picture_and_warn, &(Subject){job, .set = set, .story = story},
                            error);
}

gboolean render_job_write_chart(RenderJob *job, const Campaign *campaign, const char *title,
                                GError **error)
{
    gboolean has_bar_for_each_run = !view_is_chart_only(view_named(job->picture.view));
    if (has_bar_for_each_run && campaign->runs->len > MOST_RUNS_ON_A_SCREEN)
        fit_height_to_content(job);
    return render_job_write(job, add_picture_and_warn,
                            &(Subject){job, .campaign = campaign, .title = title}, error);
}
