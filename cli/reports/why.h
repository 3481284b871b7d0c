/* What `tilereel why` prints. */
#pragma once

#include "cli/reports/stats.h"
#include "replay/analyses/eviction_story.h"

/* why_text.c: one screen of sentences. `arguments` name the run in the commands that it
 * suggests. */
void report_why_text(const Summary *summary, const char *label, const char *arguments);
void report_why_story(const EvictionStory *story);

/* why_data.c: the names here are a contract. Both list all evictions, or else `only`. */
void report_why_json(const Summary *summary, const Eviction *only);
void report_why_csv(const Summary *summary, const Eviction *only);
