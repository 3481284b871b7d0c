#include "replay/readers/fxt/fxt_child.h"

#ifndef HAVE_FXT

gboolean fxt_read_files(FxtFile *files, size_t count, GError **error)
{
    (void)count;
    return fail(
        error,
        "%s: is an FxT file, but tilereel was built without libfxt; install it (Debian: "
        "libfxt-dev) and rebuild, or give the paje.trace from `starpu_fxt_tool -memory-states`",
        files->source->label);
}

#else

#include <errno.h>
#include <fcntl.h>
#include <fxt.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define BUFFER_WORDS 8192
#define LARGEST_EVENT (2 + FXT_MAX_PARAMS) /* words */
#define SMALLEST_RECORD 16                 /* bytes of an event in the file */
#define HEARTBEAT 65536                    /* events that may pass with nothing sent */
#define LARGEST_CODE 0xffffff

/* A silent child is hung once it has computed this long, or waited this long for its disk. The
 * wait is counted in polls, so that the time for which a job is suspended is no part of it. */
#define HUNG_COMPUTING (2 * SECOND)
#define HUNG_WAITING (120 * SECOND)
#define POLL (250 * MILLISECOND)

/* The child's last word. Its exit status will not do, since libfxt calls exit() itself. */
#define CODE_END 0xffffffffU

typedef struct {
    FxtFile *file; /* NULL while the slot is free */
    pid_t pid;
    int pipe;
    Time silence, cpu_when_heard;
    size_t filled; /* bytes */
    uint64_t buffer[BUFFER_WORDS];
} FxtChild;

static void send_words(int pipe, const uint64_t *words, size_t count)
{
    const char *bytes = (const char *)words;
    for (size_t left = count * 8; left > 0;) {
        ssize_t sent = write(pipe, bytes, left);
        if (sent < 0 && errno != EINTR)
            _exit(1);
        bytes += MAX(sent, 0);
        left -= MAX(sent, 0);
    }
}

static void quit(void)
{
    _exit(1);
}

/* However libfxt ends the child, none of the parent's handlers may run: they remove its files. What
 * the parent ignores, as under nohup, stays ignored. */
static void leave_parent(void)
{
    for (int number = 1; number < NSIG; number++) {
        struct sigaction inherited;
        if (sigaction(number, NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            signal(number, SIG_DFL);
    }
    atexit(quit);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
}

static void G_GNUC_NORETURN run_child(const char *path, int pipe)
{
    pipe = fcntl(pipe, F_DUPFD, STDERR_FILENO + 1); /* it may have a closed stream's number */
    leave_parent();
    struct stat status;
    fxt_t trace = stat(path, &status) == 0 ? fxt_open(path) : NULL;
    fxt_blockev_t events = trace ? fxt_blockev_enter(trace) : NULL;
    if (!events)
        _exit(1);

    static struct fxt_ev any;
    static uint64_t buffer[BUFFER_WORDS];
    const struct fxt_ev_64 *event = &any.ev64;
    size_t used = 0;
    int result = FXT_EV_ERROR;
    /* The file's size bounds its events, whatever libfxt makes of a damaged one. */
    for (off_t seen = 0; seen <= status.st_size / SMALLEST_RECORD; seen++) {
        result = fxt_next_ev(events, FXT_EV_TYPE_64, &any);
        /* libfxt checks nothing, and would read on through a hole or out of step. */
        if (result != FXT_EV_OK || event->code == 0 || event->code > LARGEST_CODE)
            break;
        gboolean beat = seen % HEARTBEAT == 0;
        if (!beat && !fxt_code_matters(event->code))
            continue;
        FxtEvent *out = (FxtEvent *)&buffer[used];
        out->time = event->time;
        out->code = fxt_code_matters(event->code) ? (uint32_t)event->code : 0;
        out->count = MIN(event->nb_params, FXT_MAX_PARAMS);
        memcpy(out->params, event->param, out->count * 8);
        used += 2 + out->count;
        if (beat || used + LARGEST_EVENT > BUFFER_WORDS) {
            send_words(pipe, buffer, used);
            used = 0;
        }
    }
    if (result == FXT_EV_EOT) {
        *(FxtEvent *)&buffer[used] = (FxtEvent){.code = CODE_END};
        used += 2;
    }
    send_words(pipe, buffer, used);
    _exit(0);
}

static Time cpu_time(const FxtChild *child)
{
    clockid_t clock = 0;
    struct timespec time = {0};
    if (clock_getcpuclockid(child->pid, &clock) == 0)
        clock_gettime(clock, &time);
    return time.tv_sec * SECOND + time.tv_nsec;
}

static gboolean start(FxtChild *child, FxtFile *file, GError **error)
{
    const char *path = source_unpack(file->source, error);
    if (!path)
        return FALSE;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail(error, "%s: cannot start its reader: %s", file->source->label,
                    g_strerror(errno));
    fcntl(ends[0], F_SETPIPE_SZ, 1 << 20);
    pid_t pid = fork();
    if (pid == 0) {
        close(ends[0]);
        run_child(path, ends[1]);
    }
    int cause = errno;
    close(ends[1]);
    if (pid < 0) {
        close(ends[0]);
        return fail(error, "%s: cannot start its reader: %s", file->source->label,
                    g_strerror(cause));
    }
    child->file = file;
    child->pid = pid;
    child->pipe = ends[0];
    child->filled = 0;
    child->silence = child->cpu_when_heard = 0;
    return TRUE;
}

static void stop(FxtChild *child)
{
    kill(child->pid, SIGKILL);
    waitpid(child->pid, NULL, 0);
    close(child->pipe);
    child->file = NULL;
}

/* FALSE once the child has no more to say. */
static gboolean listen_to(FxtChild *child)
{
    ssize_t size = read(child->pipe, (char *)child->buffer + child->filled,
                        sizeof child->buffer - child->filled);
    if (size <= 0)
        return size < 0 && errno == EINTR;
    child->filled += size;
    size_t used = 0, words = child->filled / 8;
    while (used + 2 <= words) {
        const FxtEvent *event = (const FxtEvent *)&child->buffer[used];
        if (event->code == CODE_END) {
            child->file->outcome = child->file->outcome == FXT_BROKEN ? FXT_WHOLE : FXT_UNREADABLE;
            return FALSE;
        }
        if (event->count > FXT_MAX_PARAMS || child->file->process->trace->error)
            return FALSE;
        if (used + 2 + event->count > words)
            break;
        child->file->outcome = FXT_BROKEN;
        fxt_process_event(child->file->process, event);
        used += 2 + event->count;
    }
    child->filled -= used * 8;
    memmove(child->buffer, &child->buffer[used], child->filled);
    child->silence = 0;
    child->cpu_when_heard = cpu_time(child);
    return TRUE;
}

static gboolean is_hung(const FxtChild *child)
{
    return cpu_time(child) - child->cpu_when_heard > HUNG_COMPUTING ||
           child->silence > HUNG_WAITING;
}

gboolean fxt_read_files(FxtFile *files, size_t count, GError **error)
{
    size_t slots = MIN(g_get_num_processors(), 16), next = 0, running = 0;
    g_autofree FxtChild *children = g_new0(FxtChild, slots);
    g_autofree struct pollfd *polls = g_new0(struct pollfd, slots);
    gboolean started = TRUE;
    do {
        running = 0;
        for (size_t i = 0; i < slots; i++) {
            if (!children[i].file && next < count && started)
                started = start(&children[i], &files[next++], error);
            polls[i] = (struct pollfd){children[i].file ? children[i].pipe : -1, POLLIN, 0};
            running += children[i].file != NULL;
        }
        int ready = running > 0 ? poll(polls, slots, POLL / MILLISECOND) : -1;
        for (size_t i = 0; i < slots && ready >= 0; i++) {
            children[i].silence += ready == 0 ? POLL : 0;
            if (children[i].file &&
                (!started || (polls[i].revents ? !listen_to(&children[i]) : is_hung(&children[i]))))
                stop(&children[i]);
        }
    } while (running > 0);
    return started;
}

#endif
