#include "render/views/story/script.h"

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

static Interval times_of(const EvictionStory *story, Passage passage)
{
    Time eviction = story->eviction->time;
    switch (passage) {
    case SHOW_LEAD_UP:
        return (Interval){story->window.start, MAX(eviction - 1, story->window.start)};
    case SHOW_SEQUEL:
        return (Interval){eviction, story->outcome};
    case SHOW_OUTCOME:
        return (Interval){story->outcome, story->outcome};
    default:
        return (Interval){eviction, eviction};
    }
}

unsigned script_segments(const EvictionStory *story, Segment segments[MOST_SEGMENTS])
{
    for (size_t i = 0; i < G_N_ELEMENTS(script); i++)
        segments[i] = (Segment){script[i].until, times_of(story, script[i].passage)};
    return G_N_ELEMENTS(script);
}

ScriptPlace script_place(const EvictionStory *story, const Moment *moment)
{
    Passage passage = script[moment->segment].passage;
    ScriptPlace place = {moment->lead, script[moment->segment].n_steps, passage == SHOW_RECAP,
                         NULL};
    if (passage == SHOW_BEFORE)
        place.frozen = story->before;
    else if (passage == SHOW_AFTER || passage == SHOW_RECAP)
        place.frozen = story->after;
    return place;
}
