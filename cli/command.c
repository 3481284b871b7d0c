#include "cli/command.h"

#include "cli/console.h"
#include "cli/options/preset_file.h"
#include "cli/runs.h"

#include <string.h>

static gboolean collect(const char *name, const char *value, gpointer flags, GError **error)
{
    (void)error;
    const char *full = name + 2;
    if (name[1] != '-')
        full = name[1] == 'o' ? "output" : "quiet";
    gboolean negated = g_str_has_prefix(full, "no-");
    if (!value)
        value = negated ? "false" : "true";
    Flag flag = {option_find(full + (negated ? 3 : 0), ~0U, NULL), text_intern(value)};
    g_array_append_val((GArray *)flags, flag);
    return TRUE;
}

/* Then the flags after the first operand are the program's own. */
static gboolean takes_program(const Command *command)
{
    return command->audience == FOR_RECORD;
}

static GOptionContext *context_for(const Command *command, GArray *flags)
{
    GOptionGroup *group = g_option_group_new("", "", "", flags, NULL);
    for (const Option *option = option_table; option->name; option++) {
        if (!(option->audience & command->audience))
            continue;
        char letter = g_str_equal(option->name, "output") || g_str_equal(option->name, "quiet")
                          ? *option->name
                          : '\0';
        GOptionEntry entries[3] = {
            {option->name, letter, option->argument ? G_OPTION_FLAG_FILENAME : G_OPTION_FLAG_NO_ARG,
             G_OPTION_ARG_CALLBACK, G_GNUC_EXTENSION(gpointer) collect, NULL, NULL}};
        if (!option->argument && (option->audience & IN_PRESET)) { /* to undo a preset's switch */
            entries[1] = entries[0];
            entries[1].long_name = text_intern(short_text("no-%s", option->name).text);
        }
        g_option_group_add_entries(group, entries);
    }
    GOptionContext *context = g_option_context_new(NULL);
    g_option_context_set_main_group(context, group);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_ignore_unknown_options(context, TRUE);
    g_option_context_set_strict_posix(context, takes_program(command));
    return context;
}

static void print_option(const Option *option)
{
    ShortText usage = short_text("%s--%s %s", g_str_equal(option->name, "output") ? "-o, " : "",
                                 option->name, option->argument ? option->argument : "");
    g_autoptr(GPtrArray) names = option->choices ? option->choices() : NULL;
    g_autofree char *choices =
        names ? text_join_choices((const char *const *)names->pdata, names->len) : NULL;
    printf("  %-29s %s%s%s\n", usage.text, option->help, choices ? " " : "",
           choices ? choices : "");
}

static void G_GNUC_NORETURN print_help(const Command *command)
{
    printf("Usage: tilereel %s %s\n\n%s.\n\nOptions, with their defaults:\n", command->name,
           command->operands, command->summary);
    for (const Option *option = option_table; option->name; option++)
        if (takes_program(command) && g_str_equal(option->name, "output"))
            printf("  %-29s %s\n", "-o, --output DIR",
                   "The run's folder, which is made if need be");
        else if (option->audience & command->audience)
            print_option(option);
    printf("  %-29s %s\n", "--help", "This text");
    if (option_find("at", command->audience, NULL) || option_find("from", command->audience, NULL))
        printf("\nWHEN is 412.5ms, 1.2s, 80us, 40%% (of the run), task:300, iteration:7 or worst.\n"
               "iteration:7.2 is a sub-iteration, and iteration:7#3 is in the loop's third run.\n");
    if (command->audience == FOR_COMPARE)
        puts("diverge is where the runs first differ, and gap where the slowest loses most.");
    else if (command->audience == FOR_WHY)
        puts("With --against, gap is where the slower run loses most.");
    printf("\nExamples:\n%s", command->examples);
    exit(console_flush(NULL) ? 0 : ERROR_FAILED);
}

static gboolean refuse_flag(const Command *command, const char *word, GError **error)
{
    const char *start = word + strspn(word, "-"), *nearest = NULL;
    g_autofree char *name = g_strndup(start, strcspn(start, "="));
    if (option_find(name, command->audience, &nearest))
        return misuse(error, "%s: write it as --%s", word, name);
    if (option_find(name, ~0U, NULL) || !nearest)
        return misuse(error, "`tilereel %s` takes no %s; see `tilereel %s --help`", command->name,
                      word, command->name);
    return misuse(error, "there is no option %s; did you mean --%s?", word, nearest);
}

static gboolean take_operands(const Command *command, char **rest, Options *options, GError **error)
{
    g_autoptr(GStrvBuilder) operands = g_strv_builder_new();
    gboolean only_operands = FALSE;
    for (char **word = rest; *word; word++) {
        if (only_operands || **word != '-' || g_str_equal(*word, "-")) {
            g_strv_builder_add(operands, *word);
            only_operands |= takes_program(command);
        } else if (g_str_equal(*word, "--")) {
            only_operands = TRUE;
        } else if (g_str_equal(*word, "--help") || g_str_equal(*word, "-h")) {
            print_help(command);
        } else {
            return refuse_flag(command, *word, error);
        }
    }
    options->operands = g_strv_builder_end(operands);
    guint count = g_strv_length(options->operands);
    if (count > command->most)
        return misuse(error, "`tilereel %s` takes at most %u, and was given %u: tilereel %s %s",
                      command->name, command->most, count, command->name, command->operands);
    const char *operand = command->audience == FOR_STORYBOARD ? "storyboard" : "trace";
    return count >= command->least ||
           misuse(error, "no %s was given: tilereel %s %s",
                  takes_program(command) ? "program" : operand, command->name, command->operands);
}

/* Applies either the flags that name presets, or all the others. */
static gboolean apply_flags(Options *options, const GArray *flags, gboolean naming_presets,
                            GError **error)
{
    options_next_layer(options);
    for (guint i = 0; i < flags->len; i++) {
        const Flag *flag = &g_array_index(flags, Flag, i);
        if (g_str_equal(flag->option->name, "preset") == naming_presets &&
            !options_set(options, flag->option, flag->value, error)) {
            g_prefix_error(error, "--%s %s: ", flag->option->name, flag->value);
            return FALSE;
        }
    }
    return TRUE;
}

gboolean command_apply_defaults(Options *options, GError **error)
{
    gboolean applied = preset_apply(options, "default", error);
    options->default_layer = options->layer;
    return applied;
}

gboolean command_apply_flags(Options *options, const GArray *flags, GError **error)
{
    if (!apply_flags(options, flags, TRUE, error))
        return FALSE;
    for (guint i = 0; i < options->presets->len; i++)
        if (!preset_apply(options, g_array_index(options->presets, const char *, i), error))
            return FALSE;
    return apply_flags(options, flags, FALSE, error);
}

gboolean command_parse(const Command *command, char **arguments, Options *options, GError **error)
{
    GArray *flags = options->flags;
    g_autoptr(GOptionContext) context = context_for(command, flags);
    g_auto(GStrv) rest = g_strdupv(arguments);
    g_autoptr(GError) problem = NULL;
    if (!g_option_context_parse_strv(context, &rest, &problem))
        return misuse(error, "%s; see `tilereel %s --help`", problem->message, command->name);
    if (!take_operands(command, rest + 1, options, error))
        return FALSE;

    if (!command_apply_defaults(options, error) || !command_apply_flags(options, flags, error))
        return FALSE;
    if (options->json && options->csv)
        return misuse(error, "give --json or --csv, not both");
    return runs_settle_variants(options, command->audience == FOR_COMPARE, error);
}
