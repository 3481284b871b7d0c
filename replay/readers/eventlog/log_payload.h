/* An event log's carry rows, joined by their `value` to the loads that they add tiles to. Rows are
 * known by their lines, and may come in any order. */
#pragma once

#include "replay/model/trace.h"

typedef struct LogPayload LogPayload;

LogPayload *log_payload_new(void);
void log_payload_free(LogPayload *payload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogPayload, log_payload_free)

/* `gains`: the load says that it makes its own tile resident. */
void log_payload_add_load(LogPayload *payload, const char *value, uint32_t line, gboolean gains);
void log_payload_add_tile(LogPayload *payload, const char *value, uint32_t line, uint32_t tile);

/* Fails the trace if some carry row has no load, several, or one that gains. */
void log_payload_check(const LogPayload *payload, Trace *trace);

/* The further tiles (uint32_t) of the load on that line, or NULL. `payload` keeps them. */
const GArray *log_payload_tiles(const LogPayload *payload, uint32_t line);
