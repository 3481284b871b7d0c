/* Jobs that run side by side on threads and are then taken in the order they were given. Only a
 * few wait at a time, so memory does not grow with their count. */
#pragma once

#include <glib.h>

typedef struct {
    void (*work)(void *job, void *data);                     /* on a thread */
    gboolean (*take)(void *job, void *data, GError **error); /* on the caller's */
    GDestroyNotify free;
    void *data;
    unsigned threads; /* 0: as many as help; 1: the jobs also run in order */
    unsigned backlog; /* how many may wait besides those that run */
} OrderedPoolSetup;

typedef struct OrderedPool OrderedPool;

OrderedPool *ordered_pool_new(OrderedPoolSetup setup, GError **error);

/* Drops the jobs that have not been taken. */
void ordered_pool_free(OrderedPool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OrderedPool, ordered_pool_free)

/* Both fail as soon as a `take` does. The pool owns the job. */
gboolean ordered_pool_give(OrderedPool *pool, void *job, GError **error);
gboolean ordered_pool_finish(OrderedPool *pool, GError **error);
