/* The parts of a schedule that depend on the events in its window. For schedule_init(). */
#pragma once

#include "render/context/schedule.h"

/* The most events of one run that an eye can follow, in a second of the movie. */
#define MOST_FOLLOWED 20

/* For --pace events: sets `steps` and, unless the options give a length, `n_frames`. */
gboolean event_pace_find_steps(Schedule *schedule, const PictureOptions *options, GError **error);

/* Sets `fast_transfers`, `fast_evictions`, `fast_tasks` and `fade`. */
void event_pace_measure(Schedule *schedule, double fps);

/* The last step at or before `time`, or NULL. */
const PacedEvent *event_pace_step_at(const Schedule *schedule, Time time);
