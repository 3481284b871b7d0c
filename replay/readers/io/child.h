/* Child processes, in which a library may print, exit, crash or hang without harm to tilereel.
 * A child sends records to its parent, which must check them like any other input. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    uint32_t kind;  /* the format's own; any value but UINT32_MAX */
    uint32_t count; /* of the words */
    uint64_t words[];
} ChildRecord;

/* The child's end of the pipe. */
typedef struct ChildOutput ChildOutput;

typedef struct {
    /* Runs in a copy of this process; what it has added is sent when it returns. The parent sees
     * only that the records stop, whether by success, exit() or a crash. So on success, end with a
     * record that says so. */
    void (*work)(ChildOutput *output, const void *input);
    const void *input;
    /* Runs in this process, for each record in turn. The record is valid during the call. FALSE
     * ends the child. */
    gboolean (*take)(const ChildRecord *record, void *receiver);
    void *receiver;
    const char *label; /* for an error */
    /* The work is tilereel's own. It may be silent for any time, and its temporary files are swept
     * when it ends, even by a signal. */
    gboolean is_trusted;
    /* If set, runs in this process once the child is gone. `cause` says what stopped it, in case
     * its records are not whole. */
    void (*ended)(void *receiver, const char *cause);
} ChildJob;

/* Runs the jobs, one on each processor at a time, until each has ended, crashed or hung. Of trusted
 * jobs, which need more memory, four at most run together. It is an error if a child cannot be
 * started, or if the system stops one whose job has no `ended`: its input is not to blame then. */
gboolean child_run_all(const ChildJob *jobs, size_t count, GError **error);

/* The rest is for `work` to call. */

/* Adds a record to the output, and returns its words, to be filled in before the next call. */
uint64_t *child_add_record(ChildOutput *output, uint32_t kind, uint32_t count);
/* Sends the records so far, and with them a sign of life: a child that sends nothing is ended as
 * hung after three seconds of computing, or two minutes of waiting. */
void child_flush(ChildOutput *output);
