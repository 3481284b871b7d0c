/* Whether an output is a still or a movie, and a movie's frames and their rate.
 *
 * An option means the same from a preset as from a flag, and of two that conflict the one from the
 * later layer wins. A preset may be meant for several outputs, so where a flag would be refused for
 * not suiting this one, a preset's key is passed over. */
#pragma once

#include "cli/options/options.h"
#include "render/outputs/output.h"

gboolean timing_is_still(const Options *options, const Output *output, gboolean *still,
                         GError **error);

/* Settles `frames` and `fps` in `picture`, which is a copy of the options'. */
gboolean timing_choose_rate(const Options *options, const Output *output, PictureOptions *picture,
                            GError **error);

/* Under --pace events, warns if a movie skips steps, or is longer than anyone would watch. */
void timing_warn_of_steps(const Schedule *schedule, double fps);
