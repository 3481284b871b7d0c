/* Errors are one line for the user: the file, the place, the cause, the cure. */
#pragma once

#include <glib.h>

#define TILEREEL_ERROR g_quark_from_static_string("tilereel-error")

/* The codes are the program's exit statuses. */
typedef enum {
    ERROR_FAILED = 1, /* bad input, or an output that could not be written */
    ERROR_USAGE = 2,
    ERROR_CONDITION = 3, /* a condition of --fail-if holds */
    /* Of the program that `record` is to run, as in a shell. */
    ERROR_NOT_EXECUTABLE = 126,
    ERROR_NO_PROGRAM = 127,
} ErrorCode;

/* Both set `error` and are FALSE, for `return fail(error, ...)`. */
#define fail(error, ...) (g_set_error(error, TILEREEL_ERROR, ERROR_FAILED, __VA_ARGS__), FALSE)
#define misuse(error, ...) (g_set_error(error, TILEREEL_ERROR, ERROR_USAGE, __VA_ARGS__), FALSE)
