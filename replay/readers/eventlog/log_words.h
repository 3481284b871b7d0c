/* The words of the CSV event log, for its reader and its writer. docs/event-log.md defines them.
 * People keep these logs, so a word never changes its meaning, and a new one needs a new version.
 */
#pragma once

#define LOG_VERSION 4

typedef enum {
    COLUMN_TIME,
    COLUMN_EVENT,
    COLUMN_NODE,
    COLUMN_MATRIX,
    COLUMN_X,
    COLUMN_Y,
    COLUMN_END,
    COLUMN_FROM,
    COLUMN_BYTES,
    COLUMN_KIND,
    COLUMN_GAIN,
    COLUMN_WORKER,
    COLUMN_TASK,
    COLUMN_NAME,
    COLUMN_RANK,
    COLUMN_VALUE,
    COLUMN_DURATION,
    COLUMN_ORDER,
    /* Since version 3. */
    COLUMN_FLOPS,
    COLUMN_ITERATION,
    /* Since version 4. */
    COLUMN_SUB_ITERATION,
    COLUMN_REPETITION,
    LOG_COLUMNS,
} LogColumn;

typedef enum {
    LOG_LOAD,
    LOG_EVICT,
    LOG_GAIN,
    LOG_INVALIDATE,
    LOG_REGISTER,
    LOG_RELEASE,
    LOG_UNREGISTER,
    LOG_TASK,
    LOG_USE,
    LOG_WAIT,
    LOG_START,
    LOG_STOP,
    LOG_VERSION_ROW,
    LOG_RECORDS,
    LOG_NODE,
    LOG_WORKER,
    LOG_MATRIX,
    LOG_TILE,
    LOG_NOTE,
    LOG_WARNING,
    LOG_FINDING,
    LOG_TOTAL,
    /* Since version 2. */
    LOG_WRITE,
    LOG_CARRY,
    LOG_VIOLATION,
    /* Since version 3. */
    LOG_MAKE_ROOM,
    LOG_SIMULATED,
    /* Since version 4. */
    LOG_RESIZE,
    LOG_MIGRATE,
    LOG_ALLOCATE,
    LOG_JOIN,
    LOG_FINISH,
    LOG_CUT,
    LOG_SUBMIT,
    LOG_READY,
    LOG_DEPEND,
    LOG_SYNC,
    LOG_FORECAST,
    LOG_WONT_USE,
    LOG_EVENTS,
} LogEvent;

/* Each list ends with NULL. In these, word i is the value i. */
extern const char *const log_columns[];      /* LogColumn */
extern const char *const log_events[];       /* LogEvent */
extern const char *const log_laws[];         /* Law */
extern const char *const log_wait_kinds[];   /* WaitKind, as far as `wait` rows go */
extern const char *const log_load_kinds[];   /* Transfer.prefetch */
extern const char *const log_truth_values[]; /* gboolean */

/* In these, word i is the bit i, and a cell holds any number of words. */
extern const char *const log_accesses[];   /* Access, and LOG_USE_REMOTE */
extern const char *const log_grid_kinds[]; /* one GridOrigin, and LOG_GRID_TRANSPOSED */
extern const char *const log_knowledge[];  /* Knowledge, and then LOG_KNOWS_BYTES */
extern const char *const log_node_kinds[]; /* one NodeKind, and LOG_NODE_MISSING */

#define LOG_KNOWS_BYTES (1U << 6)
#define LOG_NODE_MISSING (1U << 4)

/* Since version 2. */
#define LOG_USE_REMOTE (1U << 4)
#define LOG_GRID_TRANSPOSED (1U << 6)
#define LOG_UNLISTED "unlisted" /* the kind of a task that has Task.unlisted_data */

/* Since version 4. Other words in the `kind` of these two rows are passed over, as they always
 * were. */
#define LOG_REQUESTED "requested" /* of an eviction */
#define LOG_MAPPED "mapped"       /* of a gain */

/* What a `forecast` row gives. Its error is in thousandths. */
typedef enum {
    LOG_FORECAST_LOW,
    LOG_FORECAST_HIGH,
    LOG_FORECAST_ERROR,
    LOG_FORECAST_WITHHELD,
} LogForecastKind;

#define LOG_ERROR_SCALE 1000

extern const char *const log_forecast_kinds[];
