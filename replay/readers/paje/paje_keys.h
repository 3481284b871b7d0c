/* Messages paired by what their links' keys say, for writers whose keys name the sender and the
 * receiver, as 2_0_1 does. Equal keys are not enough for those:
 * - a receive of any tag, or from any source, gets another key than its send;
 * - within MPI_Sendrecv, SimGrid writes one's own process id and the peer's rank, so that the keys
 *   of a message differ, and those of unrelated ones are equal. */
#pragma once

#include "replay/readers/paje/paje_syntax.h"

typedef struct PajeKeys PajeKeys;

PajeKeys *paje_keys_new(void);
void paje_keys_free(PajeKeys *keys);

/* Follows which call each container is in. `state` is NULL as it leaves one. */
void paje_keys_set_state(PajeKeys *keys, const PajeEntity *container, const char *state);

/* Notes the start or the end of the link of that index, if its key has such a form. */
void paje_keys_add(PajeKeys *keys, const PajeEvent *event, uint32_t link);

/* Pairs those ends anew, in `links`, an array of PajeLink. A send with no receive gets its
 * receiver, and no time of arrival. `ranks` has each container's rank, or NONE. Does nothing if
 * equal keys did as well, or if the numbers in the keys do not follow the ranks. */
void paje_keys_pair(const PajeKeys *keys, const uint32_t *ranks, uint32_t n_containers,
                    GArray *links);
