/* The numbers by which whole runs are compared: `totals` in JSON, and the columns of `compare`. */
#pragma once

#include "cli/report.h"

enum {
    MAKESPAN,
    MOVED,
    LOADS,
    RELOADS,
    AVOIDABLE,
    EVICTIONS,
    EXCESS,
    N_MEASURES
};

typedef struct {
    const char *key, *heading;
    json_t *(*to_json)(int64_t value);
    void (*to_table)(Table *table, int64_t value);
} Measure;

extern const Measure measures[N_MEASURES];

/* May be UNKNOWN. */
int64_t measure_of(const Summary *summary, int which);

json_t *measures_json(const Summary *summary);
