/* Standard error: one clean line at a time, and a status line that only a terminal gets. */
#pragma once

#include <glib.h>
#include <stdio.h>

void console_error(const char *message);
void console_plain_error(const char *message); /* of clean text; it allocates nothing */
void console_warn(const char *format, ...) G_GNUC_PRINTF(1, 2);
void console_report(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* While it is silent, errors, warnings and reports are dropped. */
void console_set_silent(gboolean silent);

void console_status(const char *doing, const char *what);
void console_progress(const char *unit, unsigned done, unsigned total); /* "frame 3 of 375" */
void console_clear_status(void);

/* Flushes standard output. A reader that went away, as `head` does, is no error. */
gboolean console_flush(GError **error);
