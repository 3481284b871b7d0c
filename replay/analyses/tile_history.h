/* What happened to a tile, in words. */
#pragma once

#include "replay/model/run.h"

typedef struct {
    Time time;
    EventKind kind;
    const char *what;    /* "load", "evicted", "read", … */
    uint32_t node;       /* or NONE */
    uint32_t from;       /* the source of a load, or NONE */
    const char *task;    /* the kernel that read or wrote it, "the program", or NULL */
    const char *outcome; /* its new size or owner, or NULL */
    gboolean prefetch;
    uint32_t event; /* in the run */
    uint32_t copy;  /* NONE where `node` is */
    gboolean writes;
} TileEvent;

typedef void (*TileEventVisitor)(uint32_t tile, const TileEvent *event, void *data);

/* The events of all tiles, in time order. */
void tile_history_walk(const Run *run, TileEventVisitor visit, void *data);

/* An array of TileEvent, in time order. */
GArray *tile_history(const Run *run, uint32_t tile);

/* "reload to GPU 0 from RAM (prefetch)" */
char *tile_event_describe(const Run *run, const TileEvent *event);
