/* A run's summary for scripts and for people. */
#pragma once

#include "cli/reports/table.h"
#include "replay/analyses/memory_use.h"
#include "replay/campaign/columns.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

#define REPORT_JSON_STYLE (JSON_INDENT(2) | JSON_REAL_PRECISION(15))

/* stats_data.c: the names here are a contract. */
json_t *report_json(const Summary *summary);
json_t *report_json_totals(const double figures[N_COLUMNS]);
json_t *report_json_caveats(unsigned kinds);
json_t *report_json_states(const Run *run);
json_t *report_json_tile_history(const Summary *summary, uint32_t tile);
json_t *report_json_count(int64_t count);                /* null if UNKNOWN */
json_t *report_json_time(Time time);                     /* in milliseconds; null if UNKNOWN */
json_t *report_json_real(double value);                  /* null if NAN */
json_t *report_json_node(const Run *run, uint32_t node); /* its id; null for NONE */
json_t *report_json_activities(const NodeSummary *node);
json_t *report_json_memory(MemoryShares shares);
json_t *report_json_scope(const Summary *summary); /* null for a whole run */
extern const char *const report_activity_keys[N_ACTIVITIES];
json_t *report_json_lines(const GPtrArray *lines);
void report_print_json(const json_t *json);
void report_nodes_csv(const Summary *summary);

/* stats_text.c */
/* null for a simulated run that has no forecast. */
json_t *report_json_makespan(const Summary *summary);
/* Adds the keys `forecast` and `no_forecast`. */
void report_add_forecast(json_t *report, const Run *run);

/* For a simulated run, lines that say so, and how far its times can be trusted. */
void report_simulation(const Run *run);
/* For a part of a run, a line that says which. */
void report_scope(const Summary *summary);
void report_text(const Summary *summary);
void report_links(const Summary *summary, gboolean csv);
void report_sweep(const Summary *summary, gboolean csv);
void report_states(const Run *run, gboolean csv);
void report_tile_history(const Summary *summary, uint32_t tile, gboolean csv);
