/* What `tilereel why` prints. */
#pragma once

#include "cli/reports/stats.h"
#include "replay/analyses/eviction_story.h"
#include "replay/explanation/gap.h"
#include "replay/explanation/lever_text.h"
#include "replay/path/path.h"

/* What names the run in the commands that `why` suggests. */
typedef struct {
    const char *words;
    gboolean is_one_path;
} RunArguments;

/* why_text.c: sentences. */
void report_why_text(const Summary *summary, const char *label, RunArguments arguments);
/* `arguments` name both runs in the command that it suggests; with NULL it suggests none. */
void report_why_gap(const Gap *gap, const char *const labels[2], const char *arguments);
void report_why_story(const EvictionStory *story);

/* why_data.c: the names here are a contract. Both list all evictions within the summary's scope, or
 * else `only`. `gap` may be NULL. */
void report_why_json(const Summary *summary, const Eviction *only, const Gap *gap);
void report_why_csv(const Summary *summary, const Eviction *only);

/* why_time_data.c: adds the keys on where the time went. */
void report_add_time(json_t *report, const Summary *summary, const PathTotals *path);
json_t *report_json_gap(const Gap *gap);

/* why_forecast_data.c: each adds the keys on what would help, to a run's report or to a gap's. */
void report_add_levers(json_t *report, const Summary *summary);
void report_add_levers_of_gap(json_t *against, const Gap *gap);
