/* POSIX threads, since ThreadSanitizer cannot see into GLib's locks. */
#include "render/outputs/ordered_pool.h"

#include "base/error.h"
#include "base/shortage.h"

#include <pthread.h>

#define MOST_THREADS 4 /* one painter keeps no more than this busy */

typedef struct {
    void *job;
    gboolean done;
} PendingJob;

struct OrderedPool {
    OrderedPoolSetup setup;
    pthread_t threads[MOST_THREADS];
    unsigned n_threads;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    PendingJob *ring;
    unsigned size, given, started, taken;
    gboolean closing;
};

static void *serve(void *data)
{
    OrderedPool *pool = data;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        if (pool->started == pool->given) {
            pthread_cond_wait(&pool->changed, &pool->lock);
            continue;
        }
        PendingJob *pending = &pool->ring[pool->started++ % pool->size];
        pthread_mutex_unlock(&pool->lock);
        pool->setup.work(pending->job, pool->setup.data);
        pthread_mutex_lock(&pool->lock);
        pending->done = TRUE;
        pthread_cond_broadcast(&pool->changed);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

OrderedPool *ordered_pool_new(OrderedPoolSetup setup, GError **error)
{
    g_autoptr(OrderedPool) pool = g_new0(OrderedPool, 1);
    unsigned wanted = setup.threads ? setup.threads : g_get_num_processors();
    wanted = MIN(wanted, MOST_THREADS);
    pool->setup = setup;
    pool->size = wanted + setup.backlog;
    pool->ring = g_new0(PendingJob, pool->size);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    for (; pool->n_threads < wanted; pool->n_threads++) {
        int cause = pthread_create(&pool->threads[pool->n_threads], NULL, serve, pool);
        if (cause != 0) {
            shortage_check();
            (void)fail(error, "cannot start a thread: %s; raise the limits that `ulimit` shows",
                       g_strerror(cause));
            return NULL;
        }
    }
    return g_steal_pointer(&pool);
}

void ordered_pool_free(OrderedPool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->closing = TRUE;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    for (unsigned i = 0; i < pool->n_threads; i++)
        pthread_join(pool->threads[i], NULL);
    for (; pool->taken < pool->given; pool->taken++)
        pool->setup.free(pool->ring[pool->taken % pool->size].job);
    pthread_mutex_destroy(&pool->lock);
    pthread_cond_destroy(&pool->changed);
    g_free(pool->ring);
    g_free(pool);
}

static gboolean take_oldest(OrderedPool *pool, GError **error)
{
    PendingJob *pending = &pool->ring[pool->taken++ % pool->size];
    pthread_mutex_lock(&pool->lock);
    while (!pending->done)
        pthread_cond_wait(&pool->changed, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    gboolean taken = pool->setup.take(pending->job, pool->setup.data, error);
    pool->setup.free(pending->job);
    return taken;
}

gboolean ordered_pool_give(OrderedPool *pool, void *job, GError **error)
{
    if (pool->given - pool->taken == pool->size && !take_oldest(pool, error)) {
        pool->setup.free(job);
        return FALSE;
    }
    pthread_mutex_lock(&pool->lock);
    pool->ring[pool->given++ % pool->size] = (PendingJob){job, FALSE};
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    return TRUE;
}

gboolean ordered_pool_finish(OrderedPool *pool, GError **error)
{
    while (pool->taken < pool->given)
        if (!take_oldest(pool, error))
            return FALSE;
    return TRUE;
}
