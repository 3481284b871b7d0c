/* What `why` says of a run, in sentences: for the terminal, and for the web page. */
#pragma once

#include "replay/analyses/summary.h"

typedef enum {
    LINE_STATEMENT, /* starts a paragraph */
    LINE_DETAIL,
    LINE_COUNT, /* a row of a list, whose text follows its `count` */
} ExplanationLineKind;

typedef struct {
    ExplanationLineKind kind;
    int64_t count;
    char *text;
} ExplanationLine;

/* An array of ExplanationLine: what bounds the run, the causes of its loads, and the kinds of its
 * evictions. `label` is the run's name. */
GArray *explanation_of_run(const Summary *summary, const char *label);

/* "4.21 ms stall: GPU 0 evicted A:1,2 for A:3,4 and needed it 9.00 ms later; A:0,0 was dead."
 * The eviction must be one that costs a load. */
char *explanation_of_eviction(const Run *run, const Eviction *eviction);

/* What introduces a list of evictions in the order of hindsight_rank(). */
const char *explanation_of_ranking(const Summary *summary);

/* The warning that ends an explanation in which evictions are blamed, or else NULL. */
const char *explanation_caveat(const Summary *summary);
