#include "cli/timing.h"

#include "cli/console.h"

/* Under --pace events, so that each step's line can be read. */
#define STEPS_A_SECOND 1
#define LONG_MOVIE 300 /* seconds */

static gboolean is_later(const Options *options, const char *name, const char *other)
{
    return options_layer(options, name) > options_layer(options, other);
}

/* With a poster, --at is the poster's moment instead. */
static gboolean asks_for_one_moment(const Options *options)
{
    return options->picture.at.kind && !options->poster && !options->latex &&
           !is_later(options, "frames", "at") && !is_later(options, "duration", "at");
}

gboolean timing_is_still(const Options *options, const Output *output, gboolean *still,
                         GError **error)
{
    const PictureOptions *picture = &options->picture;
    const View *view = view_named(picture->view);
    const char *path = options->output;
    gboolean timeless = view && view->timeless, is_figure = picture->strip || timeless,
             one_moment = asks_for_one_moment(options);
    Motion motion = output->motion;
    if (picture->strip && timeless)
        return misuse(error, "--view %s has no moments, so leave out --strip", view->name);
    if (picture->strip && options_given(options, "at"))
        return misuse(error, "give --strip or --at, not both; --from and --to set a strip's ends");
    if (is_figure && motion >= MOTION_USUALLY)
        return misuse(error, "%s: %s makes a figure, not a movie; write a .pdf, .svg or .png", path,
                      picture->strip ? "--strip" : "this --view");
    if (one_moment && motion == MOTION_ALWAYS && options_given(options, "at"))
        return misuse(error, "%s: --at makes a still; write a .png, .pdf or .svg, or add --poster",
                      path);
    if (one_moment && motion == MOTION_ALWAYS)
        console_warn("%s: this format is always a movie, so the preset's `at` is passed over",
                     path);
    if (motion == MOTION_NEVER && options_given(options, "frames") && !picture->at.kind &&
        !is_figure && picture->frames > 1)
        return misuse(error,
                      "%s: holds one frame; for --frames write frames/%%04d.png, a .pdf or a movie",
                      path);
    *still = is_figure || motion == MOTION_NEVER ||
             (motion == MOTION_ON_REQUEST && !picture->frames) ||
             (motion == MOTION_USUALLY && one_moment);
    return TRUE;
}

/* Any two of the three fix the other, and the rate has its bounds. */
static void warn_of_duration(const Options *options, const PictureOptions *picture)
{
    double seconds = picture->frames / picture->fps, asked = (double)picture->duration / SECOND;
    if (picture->frames && options_layer(options, "duration") == options_layer(options, "frames") &&
        fabs(seconds - asked) * picture->fps > 0.5)
        console_warn("--duration %s is passed over: %u frames at %g a second last %s; %s",
                     format_span(picture->duration).text, picture->frames, picture->fps,
                     format_span(llround(seconds * SECOND)).text,
                     is_later(options, "duration", "fps")
                         ? "the rate must be from 0.1 to 120"
                         : "give only two of --frames, --fps and --duration");
}

gboolean timing_choose_rate(const Options *options, const Output *output, PictureOptions *picture,
                            GError **error)
{
    if (picture->pace == PACE_EVENTS && !options_chosen(options, "duration") && !picture->frames) {
        picture->duration = 0;
        picture->fps = options_chosen(options, "fps") ? picture->fps : STEPS_A_SECOND;
    } else if (is_later(options, "duration", "frames")) {
        picture->frames = 0;
    } else if (is_later(options, "duration", "fps")) {
        picture->fps =
            CLAMP(picture->frames * (double)SECOND / (double)picture->duration, 0.1, 120);
    }
    warn_of_duration(options, picture);
    if (output->fastest && picture->fps > output->fastest) {
        console_warn(
            "%s: players show this format at no more than %g frames a second, so it gets that",
            options->output, output->fastest);
        picture->fps = output->fastest;
    }
    return options_frames(picture) <= LIMIT_FRAMES ||
           misuse(error, "that is %.0f frames, and the limit is %s; lower --duration or --fps",
                  options_frames(picture), format_count(LIMIT_FRAMES).text);
}

void timing_warn_of_steps(const Schedule *schedule, double fps)
{
    if (!schedule->steps)
        return;
    ShortText steps = format_count(schedule->steps->len);
    if (schedule->n_frames < schedule->steps->len)
        console_warn(
            "--pace events: the window has %s events, so a movie of %u frame%s skips some; "
            "narrow it with --from, --to or --region",
            steps.text, schedule->n_frames, plural(schedule->n_frames));
    else if (schedule->n_frames / fps > LONG_MOVIE)
        console_warn("--pace events: the window's %s events take %.0f minutes to play; narrow it "
                     "with --from, --to or --region",
                     steps.text, schedule->n_frames / fps / 60);
}
