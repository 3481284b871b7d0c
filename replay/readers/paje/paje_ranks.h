/* Paje files from writers other than StarPU, such as SimGrid: ranks, and the links between them. */
#pragma once

#include "replay/readers/paje/paje_content.h"
#include "replay/readers/states/totals.h"

/* Uses up the content's links. `totals` is NULL if none are wanted. */
void paje_ranks_read(const PajeContent *content, Trace *trace, Totals *totals);
