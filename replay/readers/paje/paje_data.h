/* The data events and links of StarPU's Paje files. */
#pragma once

#include "replay/readers/paje/paje_content.h"
#include "replay/readers/starpu/starpu_log.h"
#include "replay/readers/states/totals.h"

typedef struct PajeData PajeData;

PajeData *paje_data_new(const PajeContent *content, StarpuLog *log, Totals *totals);
void paje_data_free(PajeData *data);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PajeData, paje_data_free)

void paje_data_event(PajeData *data, const PajeEvent *event);
void paje_data_state(PajeData *data, const PajeEvent *event);

/* `event` starts the content's link number `link`. */
void paje_data_link(PajeData *data, const PajeEvent *event, uint32_t link);

/* Completes the log's moves and nodes. FALSE if the file has no memory node. */
gboolean paje_data_finish(PajeData *data);
