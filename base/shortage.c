#include "base/shortage.h"

#include <errno.h>
#include <glib.h>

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

const char *shortage_message(int cause)
{
    if (cause == EMFILE)
        return "too many open files; raise the limit with `ulimit -n 256`";
    return "out of memory; raise the limit of `ulimit -v` or of the batch job, or for a picture "
           "give a smaller --size";
}
