/* The two charts of --view forecast. */
#pragma once

#include "render/context/context.h"
#include "replay/explanation/lever_text.h"

typedef struct {
    Ink recorded, forecast;
    Ink faint; /* of a range, and of a lever that does not help */
    Ink gain;
} ForecastInks;

/* lever_bars.c: a bar for the recording, and one for each lever. The first gives the width below
 * which the bars get too short. */
int lever_bars_least_width(const Theme *theme, const Run *run);
void lever_bars_draw(Scene *scene, const Theme *theme, const ForecastInks *inks, const Run *run,
                     Rect box);

/* room_curve.c: the time against the room. `curve` is from enough_room_curve(). */
void room_curve_draw(Scene *scene, const Theme *theme, const ForecastInks *inks, const Run *run,
                     const GArray *curve, Rect box);
