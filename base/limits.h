/* What tilereel refuses. docs/limits.md states the same numbers. */
#pragma once

#include <stdint.h>

#define LIMIT_NODES 4096
#define LIMIT_NODES_PER_PROCESS 64 /* StarPU's memory nodes */
#define LIMIT_WORKERS 262144
#define LIMIT_TILES 16000000
#define LIMIT_MATRICES 256        /* that a run keeps apart */
#define LIMIT_LOG_MATRICES 100000 /* that an event log names */
#define LIMIT_EVENTS 400000000
#define LIMIT_DEPENDENCIES 200000000
#define LIMIT_OPERANDS 4096 /* of one task */
#define LIMIT_COORDINATE 2000000000
#define LIMIT_ITERATION 2000000000
#define LIMIT_BYTES (UINT64_C(1) << 44)           /* of one tile or message */
#define LIMIT_FLOPS UINT64_C(1000000000000000000) /* of one task */
#define LIMIT_TIME (INT64_C(1) << 55)             /* nanoseconds: over a year */
#define LIMIT_NAME 200                            /* bytes kept of a name */
#define LIMIT_LINE (1 << 20)
#define LIMIT_PRESET (64 << 10) /* bytes of an INI file */
#define LIMIT_UNPACKED (UINT64_C(64) << 30)
#define LIMIT_UNPACK_RATIO 1000 /* applies past LIMIT_UNPACK_FREE bytes */
#define LIMIT_UNPACK_FREE (UINT64_C(256) << 20)
#define LIMIT_FILES 100000 /* in a folder or an archive */
#define LIMIT_FRAMES 100000
#define LIMIT_CANVAS 8192
#define LIMIT_RUNS 6         /* that are replayed together, for a movie or a picture of tiles */
#define LIMIT_CAMPAIGN 10000 /* runs in a table or a chart */
#define LIMIT_FIELDS 16      /* of --key */
#define LIMIT_LINES 12       /* of --view scaling */
#define LIMIT_SAVED_STATS (256 << 20) /* bytes */
#define LIMIT_STRIP 24
#define LIMIT_SCENES 100 /* of a storyboard */

/* Over all runs of a web page, which leaves out what is past these. */
#define LIMIT_PAGE_EVENTS 4000000
#define LIMIT_PAGE_TILES 1000000
