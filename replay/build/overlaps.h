/* Tells apart matrices that have the same name, or none, and tiles at the same coordinates. */
#pragma once

#include "replay/build/candidates.h"

/* The candidates are in order. Numbers their `matrix` from 0, and returns the count of matrices. */
uint32_t overlaps_split(TileCandidate **candidates, size_t count);
