#include "cli/recording.h"

#include "base/error.h"
#include "cli/console.h"
#include "replay/model/settings.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

#define OPEN_MPI_EXPORTS "OMPI_MCA_mca_base_env_list"

/* Open MPI gives the ranks on other hosts only the variables that it is told to. It refuses this
 * way of telling it beside its flag -x. */
static GStrv export_to_ranks(GStrv environment, char *const *command)
{
    g_autofree char *program = g_path_get_basename(command[0]);
    if (!g_regex_match_simple("^(mpirun|mpiexec)", program, 0, 0) ||
        g_strv_contains((const char *const *)command, "-x"))
        return environment;
    g_autoptr(GString) names = g_string_new(g_environ_getenv(environment, OPEN_MPI_EXPORTS));
    for (char **variable = environment; *variable; variable++)
        if (g_str_has_prefix(*variable, "STARPU_"))
            g_string_append_printf(names, "%s%.*s", names->len ? ";" : "",
                                   (int)strcspn(*variable, "="), *variable);
    return g_environ_setenv(environment, OPEN_MPI_EXPORTS, names->str, TRUE);
}

GStrv recording_environment(char *const *command, const char *folder)
{
    /* The program may change its own folder, and StarPU before 1.3.6 adds no slash. */
    g_autofree char *whole = realpath(folder, NULL), *prefix = g_strconcat(whole, "/", NULL);
    GStrv environment = g_environ_setenv(g_get_environ(), "STARPU_FXT_TRACE", "1", TRUE);
    return export_to_ranks(g_environ_setenv(environment, "STARPU_FXT_PREFIX", prefix, TRUE),
                           command);
}

/* StarPU runs its default in place of a scheduler that it lacks, and no trace tells which ran. A
 * name that is unlike all of its own is taken to be the user's. */
static void warn_of_misspelt_scheduler(const char *name)
{
    static const char *const own[] = {"darts",  "dm",     "dmda",  "dmdap",      "dmdar",
                                      "dmdas",  "dmdasd", "eager", "heteroprio", "lws",
                                      "peager", "pheft",  "prio",  "random",     "ws"};
    const char *nearest = text_nearest(name, own, G_N_ELEMENTS(own));
    if (!g_str_equal(name, nearest) && text_is_near(name, nearest) &&
        strlen(name) <= strlen(nearest) + 1)
        console_warn("did you mean STARPU_SCHED=%s? Unless your StarPU has %s, it runs its "
                     "default, under that name",
                     nearest, name);
}

/* `env NAME=value` and `mpirun -x NAME=value` set a variable, and `mpirun -x NAME` passes it on. */
const char *recording_settings(char *const *command)
{
    g_auto(GStrv) environment = g_get_environ();
    g_autoptr(GRegex) names = g_regex_new("STARPU_\\w+", G_REGEX_RAW, 0, NULL);
    for (char *const *word = command + 1; *word; word++) {
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(names, *word, 0, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL)) {
            g_autofree char *name = g_match_info_fetch(match, 0);
            if (!settings_keep(name) || (g_str_equal(*word, name) && g_str_equal(word[-1], "-x")))
                continue;
            const char *rest = g_str_has_prefix(*word, name) ? *word + strlen(name) : "";
            if (*rest != '=' || !settings_allow(name, rest + 1)) {
                console_warn("the command may set %s itself, so no settings are kept; set it "
                             "before `tilereel record`",
                             name);
                return NULL;
            }
            environment = g_environ_setenv(environment, name, rest + 1, TRUE);
        }
    }
    const char *settings = settings_of_environment(environment);
    if (setting_is_set(settings, SETTING_SCHEDULER))
        warn_of_misspelt_scheduler(setting_value(settings, SETTING_SCHEDULER));
    return settings;
}

static gboolean start(char *const *command, char *const *environment, const sigset_t *mask,
                      pid_t *child, GError **error)
{
    sigset_t ignored; /* by tilereel, for its own writes */
    sigemptyset(&ignored);
    sigaddset(&ignored, SIGPIPE);
    sigaddset(&ignored, SIGXFSZ);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setsigdefault(&attributes, &ignored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    int cause = posix_spawnp(child, command[0], NULL, &attributes, command, environment);
    posix_spawnattr_destroy(&attributes);
    if (cause == 0)
        return TRUE;
    const char *cure = "check its path, and that it may be executed";
    if (strchr(command[0], '='))
        cure = "set variables before `tilereel record`";
    else if (!strchr(command[0], '/') && g_file_test(command[0], G_FILE_TEST_EXISTS))
        cure = "write ./ before a program in this folder";
    g_set_error(error, TILEREEL_ERROR, cause == ENOENT ? ERROR_NO_PROGRAM : ERROR_NOT_EXECUTABLE,
                "%s: cannot be run: %s; %s", command[0], g_strerror(cause), cure);
    return FALSE;
}

gboolean recording_run(char *const *command, char *const *environment, int *status, GError **error)
{
    static const int awaited[] = {SIGCHLD, SIGHUP,  SIGINT,  SIGQUIT,
                                  SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
    sigset_t signals, usual;
    sigemptyset(&signals);
    for (size_t i = 0; i < G_N_ELEMENTS(awaited); i++)
        sigaddset(&signals, awaited[i]);
    sigprocmask(SIG_BLOCK, &signals, &usual);
    pid_t child = 0;
    gboolean started = start(command, environment, &usual, &child, error);
    while (started && waitpid(child, status, WNOHANG) == 0) {
        siginfo_t got;
        /* The terminal sends Ctrl-C to the program as well, and a second one makes mpirun abort. */
        if (sigwaitinfo(&signals, &got) > 0 && got.si_signo != SIGCHLD && got.si_pid != child &&
            (got.si_code != SI_KERNEL || got.si_signo == SIGHUP))
            kill(child, got.si_signo);
    }
    /* A signal that ended the program may still wait here, and must not cut the report short. */
    while (sigtimedwait(&signals, NULL, &(struct timespec){0}) > 0)
        continue;
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return started;
}

void recording_exit(int status)
{
    if (WIFSIGNALED(status)) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0}); /* or this core would replace the program's */
        signal(WTERMSIG(status), SIG_DFL);
        raise(WTERMSIG(status));
    }
    exit(WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status));
}
