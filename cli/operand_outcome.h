/* What a table or a chart keeps of one operand of `compare`, and its way out of a child process. */
#pragma once

#include "cli/operands.h"
#include "replay/campaign/campaign.h"
#include "replay/readers/io/child.h"

/* The run that the others are set against. */
typedef struct {
    Run *run;          /* NULL until there is one, and if it is a saved report */
    const char *label; /* NULL until there is one */
} FirstRun;

typedef struct {
    GArray *runs;        /* RunFigures, one for each policy, with no labels or fields yet */
    GPtrArray *reports;  /* with --json, the text of each one's report */
    GPtrArray *warnings; /* text_list */
    char *other_workers; /* a warning, if its workers are not like the first run's */
    char *error;         /* if it could not be read */
    struct OutcomeFacts {
        gboolean is_whole;  /* no record of it is still to come */
        gboolean is_output; /* -o names one of its files */
        gboolean is_misuse; /* its error is one of usage */
    } facts;
} OperandOutcome;

/* An empty one. */
OperandOutcome *outcome_new(void);
void outcome_free(OperandOutcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OperandOutcome, outcome_free)

/* Reads the operand. If there is no first run yet, it becomes that. */
OperandOutcome *outcome_of_operand(const Options *options, const GArray *operands, unsigned index,
                                   FirstRun *first);

/* The records that the first sends make an empty outcome equal to it, if the second gets each. */
void outcome_send(const OperandOutcome *outcome, ChildOutput *output);
void outcome_receive(OperandOutcome *outcome, const ChildRecord *record);
