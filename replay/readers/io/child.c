#include "replay/readers/io/child.h"

#include "base/error.h"
#include "base/scratch.h"
#include "base/shortage.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define MOST_CHILDREN 16
#define MOST_TRUSTED_CHILDREN 4
#define PIPE_BYTES (1 << 20)
#define BUFFER_WORDS 8192
#define MOST_WORDS (1 << 24) /* in one record */
#define KIND_ALIVE UINT32_MAX
#define EXIT_SHORTAGE 100 /* plus the errno */

/* A silent child is hung once it has computed this long, or waited this long for its disk. The
 * wait is counted in polls, so that the time for which a job is suspended is no part of it. */
#define HUNG_COMPUTING (3 * SECOND)
#define HUNG_WAITING (120 * SECOND)
#define POLL (250 * MILLISECOND)

/* On the pipe and in both buffers, a record's kind and count take one word. */
G_STATIC_ASSERT(sizeof(ChildRecord) == sizeof(uint64_t));

typedef struct {
    uint64_t *words;
    size_t capacity; /* words */
    size_t filled;   /* bytes */
} RecordBuffer;

struct ChildOutput {
    int pipe;
    RecordBuffer buffer;
};

typedef struct {
    const ChildJob *job;
    pid_t pid; /* 0 while no process runs here */
    int pipe;
    Time silence, cpu_when_heard;
    gboolean has_left; /* its end of the pipe is closed */
    RecordBuffer buffer;
} Child;

static void reserve(RecordBuffer *buffer, size_t n_words)
{
    if (n_words <= buffer->capacity)
        return;
    buffer->capacity = MAX(n_words, BUFFER_WORDS);
    buffer->words = g_renew(uint64_t, buffer->words, buffer->capacity);
}

static void send_buffer(ChildOutput *output)
{
    RecordBuffer *buffer = &output->buffer;
    for (size_t done = 0; done < buffer->filled;) {
        ssize_t sent = write(output->pipe, (char *)buffer->words + done, buffer->filled - done);
        if (sent < 0 && errno != EINTR)
            _exit(1);
        done += MAX(sent, 0);
    }
    buffer->filled = 0;
}

uint64_t *child_add_record(ChildOutput *output, uint32_t kind, uint32_t count)
{
    RecordBuffer *buffer = &output->buffer;
    size_t size = 1 + (size_t)count;
    if (buffer->filled / sizeof(uint64_t) + size > buffer->capacity) {
        send_buffer(output);
        reserve(buffer, size);
    }
    ChildRecord *record = (ChildRecord *)&buffer->words[buffer->filled / sizeof(uint64_t)];
    record->kind = kind;
    record->count = count;
    buffer->filled += size * sizeof(uint64_t);
    return record->words;
}

void child_flush(ChildOutput *output)
{
    child_add_record(output, KIND_ALIVE, 0);
    send_buffer(output);
}

static void report_shortage(int cause)
{
    scratch_sweep();
    _exit(EXIT_SHORTAGE + cause);
}

/* A library also fails to allocate when a damaged file makes it ask for an absurd size. */
static void report_true_shortage(int cause)
{
    if (cause != ENOMEM || shortage_memory_is_low())
        report_shortage(cause);
    errno = 0;
}

static void quit(void)
{
    shortage_check();
    _exit(1);
}

static void quit_on_signal(int number)
{
    (void)number;
    quit();
}

/* However a library ends the child, none of the parent's handlers may run: they remove its files.
 * What the parent ignores, as under nohup, stays ignored. */
static void leave_parent(void)
{
    for (int number = 1; number < NSIG; number++) {
        struct sigaction inherited;
        if (sigaction(number, NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            signal(number, SIG_DFL);
    }
    const struct sigaction crash = {.sa_handler = quit_on_signal};
    sigaction(SIGSEGV, &crash, NULL);
    sigaction(SIGABRT, &crash, NULL);
    atexit(quit);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    if (nowhere > STDERR_FILENO)
        close(nowhere);
}

static void G_GNUC_NORETURN run_child(const ChildJob *job, int pipe)
{
    /* If tilereel was started with a standard stream closed, the pipe may have that number. */
    ChildOutput output = {.pipe = fcntl(pipe, F_DUPFD, STDERR_FILENO + 1)};
    close(pipe);
    scratch_disown();
    shortage_set_handler(job->is_trusted ? report_shortage : report_true_shortage);
    if (job->is_trusted)
        prctl(PR_SET_PDEATHSIG, SIGTERM);
    else
        leave_parent();
    job->work(&output, job->input);
    scratch_sweep();
    send_buffer(&output);
    _exit(0);
}

static gboolean cannot_start(const ChildJob *job, int cause, GError **error)
{
    errno = cause;
    shortage_check();
    return fail(error, "%s: cannot start its reader: %s; raise the limits that `ulimit -a` shows",
                job->label, g_strerror(cause));
}

/* `child` is one of the MOST_CHILDREN of `all`. */
static gboolean start(Child *child, const Child *all, const ChildJob *job, GError **error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return cannot_start(job, errno, error);
    fcntl(ends[0], F_SETPIPE_SZ, PIPE_BYTES);
    pid_t pid = fork();
    if (pid == 0) {
        close(ends[0]);
        for (const Child *other = all; other < all + MOST_CHILDREN; other++)
            if (other->pid)
                close(other->pipe);
        run_child(job, ends[1]);
    }
    int cause = errno;
    close(ends[1]);
    if (pid < 0) {
        close(ends[0]);
        return cannot_start(job, cause, error);
    }
    *child = (Child){.job = job, .pid = pid, .pipe = ends[0]};
    reserve(&child->buffer, BUFFER_WORDS);
    return TRUE;
}

/* What the system did to a child that ended with this status, or NULL. */
static const char *outside_cause(const Child *child, int status)
{
    if (WIFEXITED(status) && WEXITSTATUS(status) > EXIT_SHORTAGE)
        return shortage_message(WEXITSTATUS(status) - EXIT_SHORTAGE);
    if (child->has_left && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
        return "killed, perhaps for lack of memory; raise the limit of the batch job";
    return NULL;
}

static gboolean stop(Child *child, GError **error)
{
    const ChildJob *job = child->job;
    int status = 0;
    if (!child->has_left)
        kill(child->pid, job->is_trusted ? SIGTERM : SIGKILL);
    close(child->pipe);
    waitpid(child->pid, &status, 0);
    g_free(child->buffer.words);
    const char *cause = outside_cause(child, status);
    *child = (Child){0};
    if (!job->ended)
        return !cause || fail(error, "%s: its reader stopped: %s", job->label, cause);
    job->ended(job->receiver, cause                 ? cause
                              : WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status))
                                                    : "exited");
    return TRUE;
}

static Time cpu_time(const Child *child)
{
    clockid_t clock = 0;
    struct timespec time = {0};
    if (clock_getcpuclockid(child->pid, &clock) == 0)
        clock_gettime(clock, &time);
    return time.tv_sec * SECOND + time.tv_nsec;
}

/* Hands over each whole record, and keeps the rest for the next read. FALSE to end the child. */
static gboolean take_records(RecordBuffer *buffer, const ChildJob *job)
{
    size_t used = 0, n_words = buffer->filled / sizeof(uint64_t), size = 0;
    for (; used < n_words; used += size) {
        const ChildRecord *record = (const ChildRecord *)&buffer->words[used];
        if (record->count > MOST_WORDS)
            return FALSE;
        size = 1 + record->count;
        if (used + size > n_words)
            break;
        if (record->kind != KIND_ALIVE && !job->take(record, job->receiver))
            return FALSE;
    }
    buffer->filled -= used * sizeof(uint64_t);
    memmove(buffer->words, &buffer->words[used], buffer->filled);
    reserve(buffer, size);
    return TRUE;
}

/* FALSE once the child has no more to send. */
static gboolean receive(Child *child)
{
    RecordBuffer *buffer = &child->buffer;
    ssize_t size = read(child->pipe, (char *)buffer->words + buffer->filled,
                        buffer->capacity * sizeof(uint64_t) - buffer->filled);
    child->has_left = size == 0;
    if (size <= 0)
        return size < 0 && errno == EINTR;
    buffer->filled += size;
    if (!take_records(buffer, child->job))
        return FALSE;
    child->silence = 0;
    child->cpu_when_heard = cpu_time(child);
    return TRUE;
}

static gboolean is_hung(const Child *child)
{
    return !child->job->is_trusted && (cpu_time(child) - child->cpu_when_heard > HUNG_COMPUTING ||
                                       child->silence > HUNG_WAITING);
}

gboolean child_run_all(const ChildJob *jobs, size_t count, GError **error)
{
    size_t most = count > 0 && jobs->is_trusted ? MOST_TRUSTED_CHILDREN : MOST_CHILDREN;
    size_t n_children = MIN(g_get_num_processors(), most), next = 0, running = 0;
    Child children[MOST_CHILDREN] = {0};
    struct pollfd polls[MOST_CHILDREN];
    gboolean good = TRUE;
    do {
        running = 0;
        for (size_t i = 0; i < n_children; i++) {
            if (!children[i].pid && next < count && good)
                good = start(&children[i], children, &jobs[next++], error);
            polls[i] = (struct pollfd){children[i].pid ? children[i].pipe : -1, POLLIN, 0};
            running += children[i].pid != 0;
        }
        int ready = running > 0 ? poll(polls, n_children, POLL / MILLISECOND) : -1;
        for (size_t i = 0; i < n_children && ready >= 0; i++) {
            children[i].silence += ready == 0 ? POLL : 0;
            if (children[i].pid &&
                (!good || (polls[i].revents ? !receive(&children[i]) : is_hung(&children[i]))))
                good &= stop(&children[i], good ? error : NULL);
        }
    } while (running > 0);
    return good;
}
