/* The text that fills the last parameters of an FxT event. */
#pragma once

#include "replay/readers/fxt/fxt_events.h"

/* The first parameter of the text, no earlier than `earliest`; or the event's count, if none. */
unsigned fxt_text_start(const FxtEvent *event, unsigned earliest);

/* The text from parameter `start` on, as trace_name() gives it. */
const char *fxt_text(const FxtEvent *event, unsigned start);
