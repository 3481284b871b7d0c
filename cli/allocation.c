/* Makes any lack of memory one clear error. Left to themselves, GLib aborts, Fontconfig and Pango
 * crash, cairo draws nothing, and the readers' libraries report a damaged file. So the program
 * defines the C library's allocating functions, which every library then calls, and checks their
 * results here. Only the program itself has this file, and not under a sanitizer, which defines
 * the same functions. */
#include "base/error.h"
#include "cli/process.h"
#include "replay/readers/io/child.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>

/* The definitions that these would otherwise be. */
static struct {
    __typeof__(malloc) *malloc;
    __typeof__(calloc) *calloc;
    __typeof__(realloc) *realloc;
    __typeof__(memalign) *memalign;
    __typeof__(pthread_create) *pthread_create;
} next;

#define FIND(name) (next.name = __extension__(__typeof__(name) *) dlsym(RTLD_NEXT, #name))

/* FALSE within dlsym() itself, which before glibc 2.34 asks for memory, and does without. The first
 * call comes before there is a second thread. */
static gboolean find_next(void)
{
    static volatile gboolean begun;
    if (!begun) {
        begun = TRUE;
        FIND(malloc);
        FIND(calloc);
        FIND(realloc);
        FIND(memalign);
        FIND(pthread_create);
    }
    return next.pthread_create != NULL;
}

static void *checked(void *block, size_t size)
{
    if (!block && size > 0 && !child_lacks_memory(size))
        process_give_up(OUT_OF_MEMORY);
    return block;
}

/* The C library's headers give the parameters reserved names. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
void *malloc(size_t size)
{
    return find_next() ? checked(next.malloc(size), size) : NULL;
}

void *calloc(size_t count, size_t size)
{
    return find_next() ? checked(next.calloc(count, size), count * size) : NULL;
}

void *realloc(void *block, size_t size)
{
    return find_next() ? checked(next.realloc(block, size), size) : NULL;
}

void *memalign(size_t alignment, size_t size)
{
    return find_next() ? checked(next.memalign(alignment, size), size) : NULL;
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return memalign(alignment, size);
}

int posix_memalign(void **block, size_t alignment, size_t size)
{
    *block = memalign(alignment, size);
    return *block || size == 0 ? 0 : ENOMEM;
}

/* A thread's stack is memory too. The system does not say which limit was reached. */
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
                   void *argument)
{
    int cause = find_next() ? next.pthread_create(thread, attributes, start, argument) : EAGAIN;
    if (cause == EAGAIN)
        process_give_up("out of memory, or of threads; raise the limits of `ulimit -v` and "
                        "`ulimit -u`, or those of the batch job");
    return cause;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
