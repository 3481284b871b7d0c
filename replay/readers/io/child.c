#include "replay/readers/io/child.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

/* Of processor time, so a slow disk or a suspended job is not a hang. */
#define HUNG_SECONDS 3

void child_alive(void)
{
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = HUNG_SECONDS}, NULL);
}

/* Drops the signal handlers, which would remove the temporary files of the parent. */
static void isolate(void)
{
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    child_alive();
}

Child *child_start(void (*work)(FILE *output, const void *data), const void *data,
                   const char *label, GError **error)
{
    int ends[2] = {-1, -1};
    FILE *from = pipe2(ends, O_CLOEXEC) == 0 ? fdopen(ends[0], "r") : NULL;
    pid_t pid = from ? fork() : -1;
    if (pid == 0) {
        close(ends[0]);
        isolate();
        FILE *to = fdopen(ends[1], "w");
        if (to)
            work(to, data);
        _exit(!to || fflush(to) != 0);
    }
    if (pid < 0)
        (void)fail(error, "%s: cannot start its reader: %s", label, g_strerror(errno));
    close(ends[1]);
    if (pid > 0)
        return g_memdup2(&(Child){pid, from}, sizeof(Child));
    if (from)
        fclose(from);
    else
        close(ends[0]);
    return NULL;
}

void child_free(Child *child)
{
    kill(child->pid, SIGKILL);
    waitpid(child->pid, NULL, 0);
    fclose(child->output);
    g_free(child);
}
