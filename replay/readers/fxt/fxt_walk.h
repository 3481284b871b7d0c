/* The events of an FxT file from a 64-bit, little-endian machine. libfxt's own loop gives the same
 * ones, but takes 30 times as long, and checks no length. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    uint64_t time; /* nanoseconds from an arbitrary origin */
    uint32_t code;
    uint32_t count;
    const uint64_t *params; /* borrowed */
} FxtEvent;

typedef enum {
    FXT_UNREADABLE, /* it has no event that can be read */
    FXT_BROKEN,     /* it is cut or damaged after some */
    FXT_WHOLE,
} FxtOutcome;

/* Gives `visit` each event, until it returns FALSE. The file may hold any bytes. */
FxtOutcome fxt_walk(FILE *file, gboolean (*visit)(const FxtEvent *event, void *data), void *data);
