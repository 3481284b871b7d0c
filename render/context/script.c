#include "render/context/script.h"

typedef enum {
    SHOW_LEAD_UP,
    SHOW_BEFORE,
    SHOW_AFTER,
    SHOW_SEQUEL,
    SHOW_OUTCOME,
    SHOW_RECAP,
} Passage;

static const struct {
    double until; /* a position */
    Passage passage;
    unsigned n_steps;
} script[] = {
    {0.08, SHOW_LEAD_UP, 0}, {0.22, SHOW_BEFORE, 1},  {0.38, SHOW_AFTER, 2}, {0.55, SHOW_AFTER, 3},
    {0.72, SHOW_SEQUEL, 3},  {0.88, SHOW_OUTCOME, 4}, {1, SHOW_RECAP, 4},
};

ScriptPlace script_place(const EvictionStory *story, double position)
{
    size_t i = 0;
    while (i + 1 < G_N_ELEMENTS(script) && position >= script[i].until)
        i++;
    double from = i ? script[i - 1].until : 0, part = (position - from) / (script[i].until - from);
    Passage passage = script[i].passage;
    ScriptPlace place = {story->eviction->time, script[i].n_steps, passage == SHOW_RECAP, NULL};
    if (passage == SHOW_LEAD_UP)
        place.time = interval_at(
            (Interval){story->window.start, MAX(place.time - 1, story->window.start)}, part);
    else if (passage == SHOW_SEQUEL || passage == SHOW_OUTCOME)
        place.time =
            interval_at((Interval){place.time, story->outcome}, passage == SHOW_SEQUEL ? part : 1);
    else
        place.frozen = passage == SHOW_BEFORE ? story->before : story->after;
    return place;
}
