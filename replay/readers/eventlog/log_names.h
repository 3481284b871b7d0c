/* The nodes, workers, matrices and tiles that an event log names. Rows may come in any order, so
 * each gets a number when it is first named, and its place in the trace after the last row: those
 * with a row of their own in the order of those rows, and then the others by name. */
#pragma once

#include "replay/model/trace.h"

#define NO_SIZE UINT64_MAX

typedef struct {
    char *text;        /* as first written */
    uint32_t declared; /* the order of its own row, or NONE */
    uint32_t index;    /* after log_names_place(): in the trace, or among the matrices */
    union {
        Node node; /* with the `index` NONE unless it was named by its id */
        Worker worker;
        struct {
            const char *name;
            GridOrigin origin;
            gboolean transposed;
            uint64_t bytes; /* of a tile, or NO_SIZE */
            GHashTable *tiles;
        } matrix;
    };
} LogName;

typedef struct {
    uint64_t bytes; /* or NO_SIZE */
    uint32_t matrix;
    int32_t x, y;
    uint32_t owner;
    uint32_t declared, index; /* as in LogName */
} LogTile;

typedef struct {
    GArray *names;       /* LogName */
    GHashTable *numbers; /* by text */
} LogTable;

typedef struct {
    Trace *trace; /* a limit that is passed fails it */
    LogTable nodes, workers, matrices;
    GArray *tiles; /* LogTile */
} LogNames;

#define LOG_NAME(table, i) (&g_array_index((table).names, LogName, i))
#define LOG_TILE(log_names, i) (&g_array_index((log_names)->tiles, LogTile, i))

LogNames *log_names_new(Trace *trace);
void log_names_free(LogNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogNames, log_names_free)

/* A node's name is the same in any letter case and spacing. */
uint32_t log_node(LogNames *names, const char *text);
uint32_t log_worker(LogNames *names, uint32_t node, const char *text);
uint32_t log_matrix(LogNames *names, const char *text);
uint32_t log_tile(LogNames *names, uint32_t matrix, int32_t x, int32_t y);

/* Adds them all to the trace. */
void log_names_place(LogNames *names);
