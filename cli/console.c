#include "cli/console.h"

#include "base/error.h"
#include "base/text.h"

#include <errno.h>
#include <unistd.h>

#define BAR_WIDTH 30
#define STATUS_WIDTH 60

static gboolean status_shown, is_silent;

void console_set_silent(gboolean silent)
{
    is_silent = silent;
}

void console_clear_status(void)
{
    if (status_shown)
        fputs("\r\033[K", stderr);
    status_shown = FALSE;
}

static void show_status(const char *line)
{
    if (!isatty(STDERR_FILENO) || g_strcmp0(g_getenv("TERM"), "dumb") == 0)
        return;
    g_autofree char *clean = text_clean(line, -1);
    g_autofree char *shown =
        g_utf8_substring(clean, 0, MIN(g_utf8_strlen(clean, -1), STATUS_WIDTH));
    fprintf(stderr, "\r%s\033[K", shown);
    status_shown = TRUE;
}

void console_status(const char *doing, const char *what)
{
    g_autofree char *line = g_strdup_printf("%s %s", doing, what);
    show_status(line);
}

void console_progress(const char *unit, unsigned done, unsigned total)
{
    if (status_shown && done > 1 &&
        done * UINT64_C(100) / total == (done - 1) * UINT64_C(100) / total)
        return;
    char bar[BAR_WIDTH + 1] = {0};
    for (unsigned i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < (uint64_t)done * BAR_WIDTH / total ? '#' : '-';
    g_autofree char *line = g_strdup_printf("[%s] %s %u of %u", bar, unit, done, total);
    show_status(line);
}

static void print_line(const char *prefix, const char *message)
{
    if (is_silent)
        return;
    g_autofree char *clean = text_clean(message, -1);
    console_clear_status();
    fprintf(stderr, "%s%s\n", prefix, clean);
}

void console_error(const char *message)
{
    if (is_silent)
        return;
    g_autofree char *clean = text_clean(message, -1);
    console_plain_error(clean);
}

void console_plain_error(const char *message)
{
    console_clear_status();
    fprintf(stderr, "tilereel: %s\n", message);
}

static void G_GNUC_PRINTF(2, 0)
    print_formatted(const char *prefix, const char *format, va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    print_line(prefix, message);
}

void console_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_formatted("tilereel: warning: ", format, arguments);
    va_end(arguments);
}

void console_report(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_formatted("", format, arguments);
    va_end(arguments);
}

gboolean console_flush(GError **error)
{
    if ((fflush(stdout) == 0 && !ferror(stdout)) || errno == EPIPE)
        return TRUE;
    return fail(error, "standard output: cannot be written: %s", g_strerror(errno));
}
