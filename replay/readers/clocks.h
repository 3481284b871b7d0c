/* Brings the clocks of ranks together, by the rule that no message arrives before it leaves. */
#pragma once

#include "replay/readers/messages.h"

/* Sets the least offsets, none negative, that meet the rule for the paired `messages`. Clocks that
 * drift have no such offsets: they get those with which the earliest arrival is least early. */
void clocks_find_offsets(const Messages *messages, Time *offsets, uint32_t n_ranks);
