/* The file in which `tilereel record` keeps StarPU's settings, beside the trace. */
#pragma once

#include "replay/readers/io/input.h"

#define SETTINGS_FILE "starpu-settings.ini"

/* The file's text for those settings, which are as in settings.h. The caller frees it. */
char *settings_file_text(const char *settings);

/* The settings in that text, or NULL with an error. `label` is for the error. */
const char *settings_file_parse(const char *text, const char *label, GError **error);

/* Sets `*settings` from the file beside the source, or to NULL if there is none. */
gboolean settings_file_read_beside(Input *input, const Source *source, const char **settings,
                                   GError **error);
