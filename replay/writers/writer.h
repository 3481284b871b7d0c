/* A format that `export` writes is one Writer, and one row of the table in writer.c. */
#pragma once

#include "replay/model/run.h"

#include <stdio.h>

typedef struct {
    const char *extension; /* ".csv" */
    const char *purpose;   /* for the message that lists the formats */

    /* The caller checks the stream for errors. */
    void (*write)(const Run *run, FILE *out);
} Writer;

/* By the path's extension, in any letter case. */
const Writer *writer_for(const char *path, GError **error);

/* The file appears whole or not at all. */
gboolean writer_save(const Writer *writer, const Run *run, const char *path, GError **error);
