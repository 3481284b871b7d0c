/* A process in which a library may print, exit, crash or hang without harm to tilereel. */
#pragma once

#include <glib.h>
#include <stdio.h>
#include <sys/types.h>

typedef struct {
    pid_t pid;
    FILE *output; /* what it writes; this ends when it does, for whatever reason */
} Child;

/* Runs `work` in a copy of this process. `label` is for the error. */
Child *child_start(void (*work)(FILE *output, const void *data), const void *data,
                   const char *label, GError **error);

/* For `work` to call as it makes progress: a child that stops calling it is ended as hung. */
void child_alive(void);

/* Ends the child if it still runs. */
void child_free(Child *child);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Child, child_free)
