/* The transfers that are under way in a simulation, and when each ends. link_model.h has the rules.
 * The caller numbers them, and may use a number again once that transfer has ended. */
#pragma once

#include "replay/simulation/link_model.h"

typedef struct LinkTraffic LinkTraffic;

LinkTraffic *traffic_new(uint32_t n_numbers);
void traffic_free(LinkTraffic *traffic);

/* `link` is any number that only this link has. `alone` is how long the transfer takes when
 * nothing else moves. */
void traffic_start(LinkTraffic *traffic, Time now, uint32_t transfer, uint32_t link,
                   const LinkFacts *facts, double alone);

/* When the next one ends, if no other starts before; or NEVER. */
Time traffic_next_end(const LinkTraffic *traffic);

/* Ends that one, and gives its number. */
uint32_t traffic_end_next(LinkTraffic *traffic);
