/* What a reader must be told of a run, whatever is shown of it. Notes in pictures, marks in tables
 * and the refusals of gates all follow from these. */
#pragma once

#include "replay/model/run.h"

typedef enum {
    CAVEAT_CUT = 1 << 0, /* the file is cut, or the run was killed */
    CAVEAT_RANKS_MISSING = 1 << 1,
    CAVEAT_PART = 1 << 2, /* its figures count only a window, or some tiles */
    CAVEAT_SIMULATED = 1 << 3,
    CAVEAT_FAILS_LAW = 1 << 4,
    CAVEAT_THRASHES = 1 << 5, /* after its last task */
} Caveat;

#define CAVEATS_TRACE_INCOMPLETE (CAVEAT_CUT | CAVEAT_RANKS_MISSING)
/* With any of these, its figures are not those of a whole run, and may win nothing. */
#define CAVEATS_INCOMPLETE (CAVEATS_TRACE_INCOMPLETE | CAVEAT_PART)

/* As JSON has them, by bit, and then NULL. */
extern const char *const caveat_names[];

typedef struct {
    unsigned kinds;         /* Caveat */
    const char *simulation; /* as in Run */
    Forecast forecast;
    unsigned failed_law; /* the number of the first, or 0 */
} Caveats;

Caveats run_caveats(const Run *run);

/* Why its figures are not those of a whole run, as in "the trace is incomplete"; or NULL. */
const char *caveats_describe_lack(Caveats caveats);

/* Releases 1.0 and 1.1 stored these facts only in the words of a warning. This is for reading their
 * event logs and saved reports, and gives a Caveat or 0. */
unsigned caveat_of_stored_warning(const char *warning);
