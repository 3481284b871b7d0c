/* A LaTeX snippet that includes an output. */
#pragma once

#include "render/outputs/output.h"

/* How every snippet starts. */
#define LATEX_SIGNATURE "% Made by tilereel."

/* An error if LaTeX could not name the file. */
gboolean latex_check_name(const char *path, GError **error);

/* An error if `path` holds text that tilereel did not write, such as the user's paper.tex. */
gboolean latex_check_replaceable(const char *path, GError **error);

/* Appends text so that none of it is taken for a command. */
void latex_append_text(GString *latex, const char *text);

/* `poster` is the still that stands for an output which is no graphic; NULL for one that is. */
char *latex_snippet(const FrameSource *frames, const Target *target, const char *poster);
