/* The one thing to take away from a run, or from a race of several, in a sentence. `why` prints it,
 * and movies have it at their top. docs/why.md has the rules. */
#pragma once

#include "replay/explanation/time_parts.h"

typedef struct {
    const char *text; /* interned, with no full stop; NULL if the trace cannot tell */
    TimePart subject; /* the part of the time that it is about */
} Headline;

/* `limits`, an array of NodeSize or NULL, has the real sizes of the memories that are known. */
Headline headline_of_run(const Summary *summary, const GArray *limits);

typedef struct {
    const Run *run;
    const char *label;
    const char *change; /* if it is simulated, what_if_phrase() of that */
} Competitor;

/* Of two runs or more. It has no text unless they are whole runs of one problem. */
Headline headline_of_race(const Competitor *runs, unsigned count);

/* Those who do the work, as the subject of a sentence: "The GPUs", "The ranks" or "The worker". */
typedef struct {
    const char *name;
    const char *verb_ending; /* "s" if there is one of them */
} Workforce;

Workforce headline_workforce(const Summary *summary);

/* "the matrix" for a run that has just one, and else "the data". */
const char *headline_data_name(const Run *run);
