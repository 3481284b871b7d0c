/* A LaTeX snippet that includes an output. */
#pragma once

#include "render/outputs/output.h"

/* How every snippet and every table starts. */
#define LATEX_SIGNATURE "% Made by tilereel."
#define LATEX_TABLE_SIGNATURE LATEX_SIGNATURE " Needs \\usepackage{booktabs}."

typedef enum {
    LATEX_FOREIGN, /* such as the user's paper.tex */
    LATEX_TABLE,
    LATEX_SNIPPET,
} LatexKind;

LatexKind latex_kind(GBytes *content);

/* An error if LaTeX could not name the file. */
gboolean latex_check_name(const char *path, GError **error);

/* Appends text so that none of it is taken for a command. */
void latex_append_text(GString *latex, const char *text);

/* `poster` is the still that stands for an output which is no graphic; NULL for one that is. */
char *latex_snippet(const FrameSource *frames, const Target *target, const char *poster);

/* Whether the snippet `old` is as tilereel wrote it. Its last line has a checksum of the others. Of
 * one from release 1.0 or 1.1, which has none, that is known only if `fresh` says the same. */
gboolean latex_snippet_is_unedited(GBytes *old, const char *fresh);
