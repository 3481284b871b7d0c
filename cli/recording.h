/* Running a program under StarPU's tracing, into a folder. */
#pragma once

#include <glib.h>

/* The environment for `command`, with the trace switched on and sent to `folder`. The caller owns
 * it. */
GStrv recording_environment(char *const *command, const char *folder);

/* The settings that `command` will run with, as in settings.h. NULL, with a warning, if it sets one
 * in a way that cannot be followed. */
const char *recording_settings(char *const *command);

/* Runs `command` to its end, and passes on to it the signals that other processes send to this one.
 * `status` is as from waitpid(). If it cannot be started, the error's code is a shell's: 126 or
 * 127. */
gboolean recording_run(char *const *command, char *const *environment, int *status, GError **error);

/* Ends this process as the program ended: with its exit status, or by its signal. */
void G_GNUC_NORETURN recording_exit(int status);
