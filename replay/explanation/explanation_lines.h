/* The lines of an explanation, and the words that its paragraphs share. */
#pragma once

#include "replay/model/run.h"

typedef enum {
    LINE_STATEMENT, /* starts a paragraph */
    LINE_DETAIL,
    LINE_ROW,     /* of a list; its text follows its `figure` */
    LINE_COMMAND, /* under a row; it is never wrapped */
} ExplanationLineKind;

typedef struct {
    char *text;
    ShortText figure;
    ExplanationLineKind kind;
} ExplanationLine;

/* An empty array of ExplanationLine, which owns their texts. */
GArray *explanation_new(void);

void explanation_start(GArray *lines, const char *format, ...) G_GNUC_PRINTF(2, 3);
void explanation_add(GArray *lines, const char *format, ...) G_GNUC_PRINTF(2, 3);
void explanation_add_row(GArray *lines, ShortText figure, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

void explanation_add_command(GArray *lines, const char *command);

/* Below these shares of its whole, a part is left out of a sentence, and gets no row of a list. */
#define NOTABLE_SHARE 0.005
#define NOTABLE_ROW 0.02

/* "36%". It never rounds to nothing or to all what is not. */
ShortText explanation_percent(double share);

gboolean explanation_gpus_work(const Run *run);

/* The nodes that do the work: "the GPUs", or the name of the only one. */
const char *explanation_working_nodes(const Run *run, gboolean starts_sentence);

/* "from RAM to GPU 0", or for messages between RAMs "from rank 0 to rank 1". It is interned. */
const char *explanation_link(const Run *run, uint32_t from, uint32_t to);
