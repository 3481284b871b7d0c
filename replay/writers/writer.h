/* A format that `export` writes is one Writer, and one row of the table in writer.c. */
#pragma once

#include "base/scratch.h"
#include "replay/model/run.h"

#include <stdio.h>

typedef struct {
    const char *extension; /* ".csv" */
    const char *purpose;   /* for the message that lists the formats */
    const char *signature; /* a regular expression for the head of its files, of any release */

    /* The caller checks the stream for errors. */
    void (*write)(const Run *run, FILE *out);
} Writer;

/* By the path's extension, in any letter case. */
const Writer *writer_for(const char *path, GError **error);

gboolean writer_fill(const Writer *writer, const Run *run, Draft *draft, GError **error);
