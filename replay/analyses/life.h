/* What happened to a tile, in words. */
#pragma once

#include "replay/model/run.h"

typedef struct {
    Time time;
    EventKind kind;
    const char *what; /* "load", "evicted", "read", … */
    uint32_t node;    /* or NONE */
    uint32_t from;    /* the source of a load, or NONE */
    const char *task; /* the kernel that read or wrote it, or NULL */
    gboolean prefetch;
} LifeEvent;

typedef void (*LifeVisitor)(uint32_t tile, const LifeEvent *event, void *data);

/* The events of all tiles, in time order. */
void life_walk(const Run *run, LifeVisitor visit, void *data);

/* An array of LifeEvent, in time order. */
GArray *life_of(const Run *run, uint32_t tile);

/* "reload to GPU 0 from RAM (prefetch)" */
char *life_describe(const Run *run, const LifeEvent *event);
