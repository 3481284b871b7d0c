/* One eviction, told in four steps: for the movie of `why`, and for its text. */
#pragma once

#include "replay/analyses/summary.h"

typedef enum {
    STEP_NEED,        /* a tile needs room */
    STEP_EVICTION,    /* the victim goes */
    STEP_ALTERNATIVE, /* what could have gone instead */
    STEP_COST,        /* the reload, and the stall */
    N_STEPS,
} StoryStep;

typedef struct {
    const Summary *summary;
    const Eviction *eviction;
    uint32_t node;
    Cursor *before, *after; /* around the eviction's own event, whatever shares its instant */

    /* The better victim or, for a forced eviction, the copy that is needed last if that is later
     * than the victim. NONE if there is none. */
    uint32_t alternative;
    Interval reload; /* of the victim; it starts at NEVER if there is none that matters */
    Interval window; /* from a little before the eviction to a little after its victim's next use */
    Time outcome;    /* when the victim is back in use; for one that never is, the window's end */
    uint32_t worker; /* that stalls, or else that next needs the victim, or else one of the node's;
                      * or NONE */

    const char *victim_name, *worker_name; /* the second as run_worker_name() gives it */
    const char *title;                     /* interned, like all the text here */
    const char *headings[N_STEPS], *details[N_STEPS];
} EvictionStory;

/* `number` is from 1, in the order of hindsight_rank(); 0 picks the costliest needless eviction, or
 * with none the costliest. `summary` must outlive the story. An error does not name the run. */
EvictionStory *eviction_story_new(const Summary *summary, unsigned number, GError **error);
/* The same for one of the summary's evictions. It moves `cursor`, which picks all tiles, to there:
 * so several stories, made in time order, take one replay. */
EvictionStory *eviction_story_of(const Summary *summary, const Eviction *eviction, Cursor *cursor);
void eviction_story_free(EvictionStory *story);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EvictionStory, eviction_story_free)

/* Why the run's evictions cannot be judged, and the cure, to follow its name: "does not record
 * residency, so …". NULL if they can. */
const char *eviction_story_obstacle(const Summary *summary);
