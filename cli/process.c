#include "cli/process.h"

#include "base/error.h"
#include "base/scratch.h"
#include "base/shortage.h"
#include "cli/console.h"

#include <errno.h>
#include <jansson.h>
#include <malloc.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <unistd.h>

static void give_up(int cause)
{
    static atomic_flag leaving = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&leaving))
        pause(); /* until the thread that came first exits */
    console_plain_error(shortage_message(cause));
    scratch_sweep();
    _exit(ERROR_FAILED);
}

static void sweep_and_die(int number)
{
    if (number == SIGSEGV || number == SIGABRT || number == SIGTRAP) {
        shortage_check();
        /* A library may crash long after the allocation that failed, when errno no longer tells. */
        if (shortage_memory_is_low())
            give_up(ENOMEM);
    }
    scratch_sweep();
    signal(number, SIG_DFL);
    raise(number);
}

static gboolean is_fatal(int number)
{
    return number != SIGCHLD && number != SIGCONT && number != SIGURG && number != SIGWINCH &&
           number != SIGTSTP && number != SIGTTIN && number != SIGTTOU;
}

static void handle_signals(void)
{
    /* The handler has a stack of its own, since it must also run when the usual one cannot grow. */
    static char stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    /* These two become failed writes, which are reported and cleaned up like any other. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction present, action = {.sa_handler = sweep_and_die, .sa_flags = SA_ONSTACK};
        sigfillset(&action.sa_mask);
        /* What nohup ignores, or a profiler handles, stays so. */
        if (is_fatal(number) && sigaction(number, NULL, &present) == 0 &&
            present.sa_handler == SIG_DFL)
            sigaction(number, &action, NULL);
    }
}

/* Each further arena of glibc's reserves 64 MiB, which counts against `ulimit -v`. */
static void spare_address_space(void)
{
#ifdef M_ARENA_MAX
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY)
        mallopt(M_ARENA_MAX, 1);
#endif
}

void process_prepare(void)
{
    handle_signals();
    shortage_set_handler(give_up);
    spare_address_space();
    json_set_alloc_funcs(g_malloc, g_free); /* or else Jansson leaves out what it has no room for */
}
