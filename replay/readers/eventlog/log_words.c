#include "replay/readers/eventlog/log_words.h"

#include "replay/model/trace.h"

const char *const log_columns[LOG_COLUMNS + 1] = {
    "time",  "event",     "node",          "matrix",    "x",        "y",
    "end",   "from",      "bytes",         "kind",      "gain",     "worker",
    "task",  "name",      "rank",          "value",     "duration", "order",
    "flops", "iteration", "sub_iteration", "repetition"};

const char *const log_events[LOG_EVENTS + 1] = {
    "load",    "evict",    "gain",     "invalidate", "register",  "release",   "unregister",
    "task",    "use",      "wait",     "start",      "stop",      "version",   "records",
    "node",    "worker",   "matrix",   "tile",       "note",      "warning",   "finding",
    "total",   "write",    "carry",    "violation",  "make_room", "simulated", "resize",
    "migrate", "allocate", "join",     "finish",     "cut",       "submit",    "ready",
    "depend",  "sync",     "forecast", "wont_use"};

const char *const log_grid_kinds[] = {"coordinates", "partition", "names",      "tags",
                                      "order",       "chosen",    "transposed", NULL};
const char *const log_laws[] = {"source", "read", "optimum", "link", "bytes", "size", NULL};
const char *const log_wait_kinds[] = {"data", "sender", "collective", NULL};
const char *const log_load_kinds[] = {"demand", "prefetch", NULL};
const char *const log_forecast_kinds[] = {"low", "high", "error", "withheld", NULL};
const char *const log_truth_values[] = {"no", "yes", NULL};
const char *const log_accesses[] = {"read", "write", "scratch", "reduce", "remote", NULL};
const char *const log_knowledge[] = {"tasks", "uses",      "loads", "residency",
                                     "waits", "make_room", "bytes", NULL};
const char *const log_node_kinds[] = {"ram", "gpu", "disk", "other", "missing", NULL};

_Static_assert(KNOWS_MAKING_ROOM << 1 == LOG_KNOWS_BYTES && 2 << NODE_OTHER == LOG_NODE_MISSING &&
                   ACCESS_REDUCE << 1 == LOG_USE_REMOTE && 2 << GRID_FLAG == LOG_GRID_TRANSPOSED,
               "the words follow the model's values");
