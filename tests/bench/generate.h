/* Made-up runs, larger than any that could be shipped. Each depends on its size alone. */
#pragma once

#include <stdint.h>
#include <stdio.h>

/* Event logs. */
void write_sweep(FILE *out, uint64_t side);
void write_ranks(FILE *out, uint64_t ranks);
void write_messages(FILE *out, uint64_t ranks);
void write_broadcast(FILE *out, uint64_t ranks);

/* StarPU's own formats, for the Cholesky of cholesky.h. */
void write_fxt(FILE *out, uint64_t side);
void write_paje(FILE *out, uint64_t side);
