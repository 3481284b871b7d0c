#include "base/registry.h"
#include "base/scratch.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/process.h"
#include "replay/readers/reader.h"

/* clang-format off */
#define COMMANDS(ROW) \
    ROW(record_command), \
    ROW(render_command), \
    ROW(compare_command), \
    ROW(why_command), \
    ROW(storyboard_command), \
    ROW(stats_command), \
    ROW(state_command), \
    ROW(export_command), \
    ROW(presets_command)
/* clang-format on */
REGISTRY(Command, commands, COMMANDS);

static void print_help(void)
{
    printf("tilereel turns the trace of a task-based run into a movie of its data.\n\nUsage:\n");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        printf("  tilereel %-39s  %s\n",
               short_text("%s %s", commands[i]->name, commands[i]->operands).text,
               commands[i]->summary);
    g_autofree char *formats = reader_list_formats();
    printf("  tilereel COMMAND --help\n  tilereel --version\n\n"
           "TRACE... is one run: a file, the files of its ranks, a folder, a tarball, or - for "
           "standard\n"
           "input. It is %s, packed or not.\n\n"
           "Examples:\n"
           "  tilereel record -o dmdas -- ./program\n"
           "  tilereel render prof_file_me_0 -o run.gif\n"
           "  tilereel compare dmdas/ lws/ -o versus.mp4\n"
           "  tilereel why prof_file_me_0\n"
           "  tilereel stats prof_file_me_0\n\n"
           "Exit status: 0 done, 1 bad input or failed output, 2 wrong usage, 3 --fail-if holds.\n",
           formats);
}

static gboolean dispatch(char **arguments, GError **error)
{
    const char *name = arguments[0], *names[G_N_ELEMENTS(commands)];
    if (!name)
        return misuse(
            error,
            "no command was given; try `tilereel render TRACE -o run.gif`, or `tilereel --help`");
    if (g_str_equal(name, "help") && arguments[1])
        return dispatch((char *[]){arguments[1], (char[]){"--help"}, NULL}, error);
    if (g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, name)) {
        print_help();
        return TRUE;
    }
    if (g_str_equal(name, "--version")) {
        puts("tilereel " TILEREEL_VERSION);
        return TRUE;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        names[i] = commands[i]->name;
        if (g_str_equal(name, names[i])) {
            g_auto(Options) options;
            options_init(&options);
            return command_parse(commands[i], arguments, &options, error) &&
                   commands[i]->run(&options, error);
        }
    }
    if (g_file_test(name, G_FILE_TEST_EXISTS))
        return misuse(error, "a command comes first, as in `tilereel render %s -o run.gif`", name);
    return misuse(error, "there is no command %s; did you mean %s? See `tilereel --help`", name,
                  text_nearest(name, names, G_N_ELEMENTS(names)));
}

/* The locale stays "C", so numbers are read and written the same everywhere. */
int main(int argc, char **argv)
{
    process_prepare();
    g_autoptr(GError) error = NULL;
    gboolean done = dispatch(argv + MIN(argc, 1), &error) && console_flush(&error);
    scratch_sweep();
    if (done)
        return 0;
    console_error(error->message);
    return error->domain == TILEREEL_ERROR ? error->code : ERROR_FAILED;
}
