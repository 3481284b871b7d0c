/* The syntax of GNU recutils, in which starpu_fxt_tool writes its .rec files: records of
 * "Key: value" lines, with blank lines between them. */
#pragma once

#include "replay/readers/io/lines.h"

#define MOST_KEYS 20

typedef struct {
    char *values[MOST_KEYS]; /* in the order of the keys; NULL if absent. They may be written in */
    Lines *lines;
    uint64_t line; /* its first */
    Trace *trace;
    const char *const *keys;
    uint64_t value_lines[MOST_KEYS];
} Record;

/* Calls `take` with each record that has any of `keys`, which ends with NULL. */
gboolean records_read(Source *source, const char *const *keys, Trace *trace,
                      void (*take)(Record *record, void *data), void *data, GError **error);

/* These give `absent` if the key is, and end the reading with an error if it is no number. */
int64_t record_integer(Record *record, unsigned key, unsigned base, int64_t absent);
Time record_milliseconds(Record *record, unsigned key, Time absent);

/* Takes the next word off a value that is a list. NULL after the last. The record owns the word. */
char *record_word(Record *record, unsigned key);

/* Ends the reading with an error: the key's `value` is not `expected`, such as "a number". */
void record_refuse(Record *record, unsigned key, const char *value, const char *expected);
