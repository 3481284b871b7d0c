/* Readouts: numbers that change from frame to frame, such as "282 loads". Each has the room of its
 * widest value, so none moves. */
#pragma once

#include "render/context/run_set.h"
#include "render/context/theme.h"

typedef struct {
    ShortText value, widest; /* in bold */
    ShortText suffix;        /* may start with a blank */
    const char *unit;        /* between the two, such as " MiB"; or NULL */
    gboolean singular;       /* the suffix lacks the "s" that other frames give it */
} Readout;

Readout readout_count(uint64_t count, uint64_t largest, const char *suffix);

/* "1 tile", "2 tiles". */
Readout readout_things(uint64_t count, uint64_t largest, const char *noun);

/* In the unit, and with the decimals, that suit `largest`. */
Readout readout_bytes(uint64_t bytes, uint64_t largest, const char *suffix);

/* Of what run_set_moved() gives. */
Readout readout_traffic(const RunSet *set, uint64_t amount, uint64_t largest, const char *suffix);

/* In one piece: "5.32 GiB moved". */
ShortText readout_text(const Readout *readout);

int readouts_width(const Theme *theme, Face face, const Readout *readouts, int count);

/* How many of the readouts fit in `width`. */
int readouts_fitting(const Theme *theme, Face face, const Readout *readouts, int count, int width);

/* Draws as many as fit. */
void readouts_draw(Scene *scene, const Theme *theme, Rect box, Side side, Face face,
                   const Readout *readouts, int count);

/* The same as a column, each value in `face` above its suffix. Returns the size, and only measures
 * if `scene` is NULL. */
Size readouts_draw_large(Scene *scene, const Theme *theme, Rect box, Side side, Face face,
                         const Readout *readouts, int count);

/* As a column of lines, aligned on their values. Returns the size, and only measures if `scene` is
 * NULL. */
Size readouts_draw_lines(Scene *scene, const Theme *theme, Rect box, Face face,
                         const Readout *readouts, int count);
