/* A command is one file, and one row of the table in main.c. */
#pragma once

#include "cli/options/options.h"

typedef struct {
    const char *name;
    const char *operands; /* for the usage line */
    const char *summary;
    const char *examples;
    unsigned audience;
    unsigned least, most; /* operands */
    gboolean (*run)(const Options *options, GError **error);
} Command;

/* Fills in `options` from the default preset, the presets named and then the flags. `arguments`
 * start with the command's name. Prints the help and exits if asked to. */
gboolean command_parse(const Command *command, char **arguments, Options *options, GError **error);

/* Its first step and its last, for a storyboard, whose own keys come between them. */
gboolean command_apply_defaults(Options *options, GError **error);
/* The presets that the flags name, and then the other flags. */
gboolean command_apply_flags(Options *options, const GArray *flags, GError **error);
