#include "base/shortage.h"

#include <errno.h>
#include <sys/mman.h>

#define LARGEST_SOUND_REQUEST (64 << 20) /* bytes; a chunk of OTF2 has up to 16 MiB */

static ShortageHandler current_handler;

static void on_glib_error(const char *domain, GLogLevelFlags level, const char *message, void *data)
{
    shortage_check();
    g_log_default_handler(domain, level, message, data);
}

void shortage_set_handler(ShortageHandler handler)
{
    current_handler = handler;
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_glib_error, NULL);
}

void shortage_check(void)
{
    if (current_handler && (errno == ENOMEM || errno == EMFILE))
        current_handler(errno);
}

gboolean shortage_memory_is_low(void)
{
    void *block = mmap(NULL, LARGEST_SOUND_REQUEST, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block != MAP_FAILED)
        munmap(block, LARGEST_SOUND_REQUEST);
    return block == MAP_FAILED;
}

const char *shortage_message(int cause)
{
    if (cause == EMFILE)
        return "too many open files; raise the limit with `ulimit -n 256`";
    return "out of memory; raise the limit of `ulimit -v` or of the batch job, or for a picture "
           "give a smaller --size";
}
