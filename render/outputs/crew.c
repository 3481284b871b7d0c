/* POSIX threads, since ThreadSanitizer cannot see into GLib's locks. */
#include "render/outputs/crew.h"

#include "base/error.h"

#include <pthread.h>

#define MOST_THREADS 4 /* one painter keeps no more than this busy */

typedef struct {
    void *job;
    gboolean done;
} Place;

struct Crew {
    CrewPlan plan;
    pthread_t threads[MOST_THREADS];
    unsigned n_threads;
    pthread_mutex_t lock;
    pthread_cond_t news;
    Place *ring;
    unsigned size, given, started, taken;
    gboolean closing;
};

static void *serve(void *data)
{
    Crew *crew = data;
    pthread_mutex_lock(&crew->lock);
    while (!crew->closing) {
        if (crew->started == crew->given) {
            pthread_cond_wait(&crew->news, &crew->lock);
            continue;
        }
        Place *place = &crew->ring[crew->started++ % crew->size];
        pthread_mutex_unlock(&crew->lock);
        crew->plan.work(place->job, crew->plan.data);
        pthread_mutex_lock(&crew->lock);
        place->done = TRUE;
        pthread_cond_broadcast(&crew->news);
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

Crew *crew_new(CrewPlan plan, GError **error)
{
    g_autoptr(Crew) crew = g_new0(Crew, 1);
    unsigned wanted = plan.threads ? plan.threads : g_get_num_processors();
    wanted = MIN(wanted, MOST_THREADS);
    crew->plan = plan;
    crew->size = wanted + plan.backlog;
    crew->ring = g_new0(Place, crew->size);
    pthread_mutex_init(&crew->lock, NULL);
    pthread_cond_init(&crew->news, NULL);
    for (; crew->n_threads < wanted; crew->n_threads++) {
        int cause = pthread_create(&crew->threads[crew->n_threads], NULL, serve, crew);
        if (cause != 0) {
            (void)fail(error, "cannot start a thread: %s; raise the limits that `ulimit` shows",
                       g_strerror(cause));
            return NULL;
        }
    }
    return g_steal_pointer(&crew);
}

void crew_free(Crew *crew)
{
    pthread_mutex_lock(&crew->lock);
    crew->closing = TRUE;
    pthread_cond_broadcast(&crew->news);
    pthread_mutex_unlock(&crew->lock);
    for (unsigned i = 0; i < crew->n_threads; i++)
        pthread_join(crew->threads[i], NULL);
    for (; crew->taken < crew->given; crew->taken++)
        crew->plan.free(crew->ring[crew->taken % crew->size].job);
    pthread_mutex_destroy(&crew->lock);
    pthread_cond_destroy(&crew->news);
    g_free(crew->ring);
    g_free(crew);
}

static gboolean take_oldest(Crew *crew, GError **error)
{
    Place *place = &crew->ring[crew->taken++ % crew->size];
    pthread_mutex_lock(&crew->lock);
    while (!place->done)
        pthread_cond_wait(&crew->news, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
    gboolean taken = crew->plan.take(place->job, crew->plan.data, error);
    crew->plan.free(place->job);
    return taken;
}

gboolean crew_give(Crew *crew, void *job, GError **error)
{
    if (crew->given - crew->taken == crew->size && !take_oldest(crew, error)) {
        crew->plan.free(job);
        return FALSE;
    }
    pthread_mutex_lock(&crew->lock);
    crew->ring[crew->given++ % crew->size] = (Place){job, FALSE};
    pthread_cond_broadcast(&crew->news);
    pthread_mutex_unlock(&crew->lock);
    return TRUE;
}

gboolean crew_finish(Crew *crew, GError **error)
{
    while (crew->taken < crew->given)
        if (!take_oldest(crew, error))
            return FALSE;
    return TRUE;
}
