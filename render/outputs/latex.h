/* A LaTeX snippet that includes an output. */
#pragma once

#include "render/outputs/output.h"

/* How every snippet starts. */
#define LATEX_SIGNATURE "% Made by tilereel."

/* An error if LaTeX could not name the file. */
gboolean latex_check_name(const char *path, GError **error);

/* `poster` is the still that stands for an output which is no graphic; NULL for one that is. */
char *latex_snippet(const FrameSource *frames, const Target *target, const char *poster);
