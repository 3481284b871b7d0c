/* TAU's .edf files, which say what the event ids in a .trc file mean. */
#pragma once

#include "replay/readers/io/input.h"
#include "replay/readers/mpi/ranks.h"

/* A function's entry or exit means its Call. These are the other meanings. */
typedef enum {
    TAU_INIT = CALL_COLLECTIVE + 1, /* the first event of every thread */
    TAU_CLOSE,                      /* one of the last */
    TAU_SEND,
    TAU_RECEIVE,
    TAU_OTHER,
} TauMeaning;

gboolean tau_edf_probe(const Source *source);

/* A map from event ids to meanings. Lines that define no event are passed over. */
GHashTable *tau_edf_read(Source *source, GError **error);
