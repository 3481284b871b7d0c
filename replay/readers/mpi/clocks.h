/* Brings the clocks of ranks together, by the rule that no message arrives before it leaves. */
#pragma once

#include "replay/readers/mpi/messages.h"

/* Raises `offsets`, one for each rank, as little as meets the rule for the paired `messages`.
 * Clocks that drift cannot meet it: they get the offsets with which the earliest arrival is least
 * early. */
void clocks_raise_offsets(const Messages *messages, Time *offsets, uint32_t n_ranks);
