#include "cli/render_job.h"

#include "cli/command.h"
#include "cli/console.h"
#include "cli/preset_file.h"
#include "cli/timing.h"
#include "cli/unused_flags.h"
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
    gboolean still;
    unsigned quality_drop;
    Color *dark_colors; /* for a page whose colours nobody chose, and else NULL */
    Target *target, *poster;
    Draft *snippet;
};

void render_job_free(RenderJob *job)
{
    g_clear_pointer(&job->target, target_free);
    g_clear_pointer(&job->poster, target_free);
    g_clear_pointer(&job->snippet, draft_free);
    g_free(job->dark_colors);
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
    return !options->latex ||
           (latex_check_replaceable(snippet, error) && (job->snippet = draft_new(snippet, error)));
}

static gboolean spare_inputs(const RenderJob *job, GError **error)
{
    const Target *targets[] = {job->target, job->poster};
    for (size_t t = 0; t < G_N_ELEMENTS(targets); t++)
        for (guint i = 0; targets[t] && i < targets[t]->drafts->len; i++)
            if (!command_spare_inputs(((Draft *)targets[t]->drafts->pdata[i])->path, job->options,
                                      error))
                return FALSE;
    return !job->snippet || command_spare_inputs(job->snippet->path, job->options, error);
}

/* Unless a preset or a flag chose colours, a page follows its reader's choice of light or dark. */
static gboolean find_dark_colors(RenderJob *job, GError **error)
{
    g_auto(Options) plain;
    options_init(&plain);
    const Color *colors = plain.picture.colors;
    if (!preset_apply(&plain, "default", error))
        return FALSE;
    if (memcmp(colors, job->picture.colors, sizeof plain.picture.colors) != 0)
        return TRUE;
    if (!preset_apply(&plain, "dark", error))
        return FALSE;
    job->dark_colors = g_memdup2(colors, sizeof plain.picture.colors);
    return TRUE;
}

RenderJob *render_job_open(const Options *options, GError **error)
{
    g_autoptr(RenderJob) job = g_new(RenderJob, 1);
    *job = (RenderJob){.options = options, .picture = options->picture};
    /* A preset hides the title that nobody asked for, and not one that is given after it. */
    if (options_layer(options, "title") > options_layer(options, "hide"))
        job->picture.hidden &= ~(unsigned)PART_TITLE;
    job->target = target_open(options->output, error);
    return job->target && timing_is_still(options, job->target->output, &job->still, error) &&
                   timing_choose_rate(options, job->target->output, &job->picture, error) &&
                   open_companions(job, error) && spare_inputs(job, error) &&
                   (!job->target->output->is_page || find_dark_colors(job, error))
               ? g_steal_pointer(&job)
               : NULL;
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
    if (!job->still && picture->fps > slowest) {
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
    return frames->n_frames > 1
               ? short_text("%s, %u frames at %.3g fps", size.text, frames->n_frames, frames->fps)
               : size;
}

static gboolean finish(RenderJob *job, FrameSource *frames, GError **error)
{
    const Options *options = job->options;
    Target *target = job->target, *poster = job->poster;
    g_auto(FrameSource) still = frame_source_of(frames->picture, TRUE);
    if (poster && !poster->output->write(&still, poster, error))
        return FALSE;
    if (job->snippet) {
        g_autofree char *latex = latex_snippet(
            frames, target,
            poster && target->output->inclusion != INCLUDE_GRAPHIC ? poster->path : NULL);
        if (!draft_write(job->snippet, latex, strlen(latex), error))
            return FALSE;
    }
    uint64_t bytes = target_bytes(target);
    if (!target_commit(target, error) || (poster && !target_commit(poster, error)) ||
        (job->snippet && !draft_commit(job->snippet, error)))
        return FALSE;
    g_autofree char *next = target->output->frame_path
                                ? target->output->frame_path(target->path, frames->n_frames)
                                : NULL;
    if (next && g_file_test(next, G_FILE_TEST_EXISTS))
        console_warn("%s and any after it are left from an earlier movie", next);
    for (guint i = 0; i < frames->warnings->len; i++)
        console_warn("%s: %s", target->path, (const char *)frames->warnings->pdata[i]);
    if (!options->quiet)
        console_report("Wrote %s (%s, %s)%s%s%s%s", target->path,
                       target->output->is_page ? "a web page" : describe_frames(frames).text,
                       format_bytes(bytes).text, poster ? ", " : "", poster ? poster->path : "",
                       job->snippet ? ", " : "", job->snippet ? job->snippet->path : "");
    return TRUE;
}

static void warn_of_picture(const RenderJob *job, const FrameSource *frames)
{
    const GPtrArray *warnings = picture_warnings(frames->picture);
    for (guint i = 0; i < warnings->len; i++)
        console_warn("%s", (const char *)warnings->pdata[i]);
    unused_flags_warn(job->options, frames->picture);
    const Output *output = job->target->output;
    if (!job->still && !output->is_page)
        timing_warn_of_steps(frames->context->schedule, frames->fps);
    const char *excess = output->excess ? output->excess(frames->size) : NULL;
    if (excess)
        console_warn("%s: %d×%d is %s", job->target->path, frames->size.width, frames->size.height,
                     excess);
}

gboolean render_job_run(RenderJob *job, const RunSet *set, GError **error)
{
    const Options *options = job->options;
    Target *target = job->target;
    ShortText asked = {0};
    /* The default canvas is too low for a strip of several runs, and for many runs' bars. */
    gboolean has_many_bars = set->campaign && set->campaign->runs->len > MOST_RUNS_ON_A_SCREEN &&
                             !view_named(job->picture.view)->needs_campaign;
    if (((job->picture.strip && run_set_n_groups(set) > 1) || has_many_bars) &&
        !options_chosen(options, "size"))
        job->picture.size.height = 0;
    for (unsigned attempt = 0;; attempt++) {
        g_autoptr(Picture) picture = picture_new(set, &job->picture, error);
        if (!picture)
            return FALSE;
        g_auto(FrameSource) frames = frame_source_of(picture, job->still);
        if (attempt == 0)
            warn_of_picture(job, &frames);
        g_autoptr(GPtrArray) warnings = text_list_new();
        frames.warnings = warnings;
        frames.max_size = options->max_size;
        frames.dark_colors = job->dark_colors;
        frames.quality_drop = job->quality_drop;
        frames.progress = options->quiet ? NULL : console_progress;
        gboolean written = target_prepare(target, frames.n_frames, error) &&
                           spare_inputs(job, error) &&
                           target->output->write(&frames, target, error);
        console_clear_status();
        if (!written)
            return FALSE;
        uint64_t bytes = target_bytes(target);
        ShortText made = describe_frames(&frames);
        asked = attempt ? asked : made;
        if (!options->max_size || bytes <= options->max_size) {
            if (attempt > 0)
                console_warn("to fit --max-size, %s was lowered from %s to %s%s", target->path,
                             asked.text, made.text,
                             frames.quality_drop ? ", with less exact colours" : "");
            return finish(job, &frames, error);
        }
        if (target->output->is_page)
            return fail(error,
                        "%s: is %s even with hardly any events, which is over --max-size %s; raise "
                        "that, or show fewer tiles with --matrix or --region",
                        target->path, format_bytes(bytes).text,
                        format_bytes(options->max_size).text);
        if (!reduce_size(job, 0.95 * (double)options->max_size / (double)bytes))
            return fail(error,
                        "%s: is %s even at %s, which is over --max-size %s; raise that, or "
                        "give a shorter --duration or fewer --nodes",
                        target->path, format_bytes(bytes).text, made.text,
                        format_bytes(options->max_size).text);
    }
}
