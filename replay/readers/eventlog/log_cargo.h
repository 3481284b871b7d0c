/* An event log's carry rows, joined by their `value` to the loads that they add tiles to. Rows are
 * known by their lines, and may come in any order. */
#pragma once

#include "replay/model/trace.h"

typedef struct LogCargo LogCargo;

LogCargo *log_cargo_new(void);
void log_cargo_free(LogCargo *cargo);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogCargo, log_cargo_free)

/* `gains`: the load says that it makes its own tile resident. */
void log_cargo_add_load(LogCargo *cargo, const char *value, uint32_t line, gboolean gains);
void log_cargo_add_tile(LogCargo *cargo, const char *value, uint32_t line, uint32_t tile);

/* Fails the trace if some carry row has no load, several, or one that gains. */
void log_cargo_check(const LogCargo *cargo, Trace *trace);

/* The further tiles (uint32_t) of the load on that line, or NULL. `cargo` keeps them. */
const GArray *log_cargo_tiles(const LogCargo *cargo, uint32_t line);
