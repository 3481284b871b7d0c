#include "cli/process.h"

#include "base/error.h"
#include "base/scratch.h"
#include "cli/console.h"

#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <unistd.h>

/* The most that are open at once: the pipes of a reader's child within a table's child, and the
 * files of an OTF2 archive. Further children report it themselves if they get no pipe. */
#define FILES_NEEDED 6

/* More than the deepest call uses. */
#define STACK_BYTES (1 << 20)

static void sweep_and_die(int number)
{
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
    /* These two become failed writes, which are reported and cleaned up like any other. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction present, action = {.sa_handler = sweep_and_die};
        sigfillset(&action.sa_mask);
        /* What nohup ignores, or a profiler handles, stays so. */
        if (is_fatal(number) && sigaction(number, NULL, &present) == 0 &&
            present.sa_handler == SIG_DFL)
            sigaction(number, &action, NULL);
    }
}

static void __attribute__((noinline)) grow_stack(void)
{
    volatile char room[STACK_BYTES];
    room[0] = 0;
    (void)room[0];
}

/* For a limit on address space, which `ulimit -v` and many batch systems set. */
static void spare_address_space(void)
{
    struct rlimit space, stack;
    if (getrlimit(RLIMIT_AS, &space) != 0 || space.rlim_cur == RLIM_INFINITY)
        return;
#ifdef M_ARENA_MAX
    mallopt(M_ARENA_MAX, 1); /* each further arena reserves 64 MiB */
#endif
    /* A stack that cannot grow is a crash, with no way to say why. So it grows now, once it is
     * known that there is room. */
    g_free(g_malloc(STACK_BYTES));
    if (getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur >= 2 * STACK_BYTES)
        grow_stack();
}

/* Libraries that cannot open a file report a damaged trace or a missing font instead. */
static gboolean check_open_files(GError **error)
{
    int files[FILES_NEEDED], count = 0;
    while (count < FILES_NEEDED && (files[count] = open("/", O_PATH)) >= 0)
        count++;
    for (int i = 0; i < count; i++)
        close(files[i]);
    return count == FILES_NEEDED ||
           fail(error,
                "too many open files: the limit leaves room for %d more, and tilereel needs "
                "%d; raise it with `ulimit -n 256`",
                count, FILES_NEEDED);
}

gboolean process_prepare(GError **error)
{
    handle_signals();
    spare_address_space();
    return check_open_files(error);
}

void process_give_up(const char *message)
{
    static atomic_flag leaving = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&leaving))
        pause(); /* until the thread that came first exits */
    console_plain_error(message);
    scratch_sweep();
    _exit(ERROR_FAILED);
}
