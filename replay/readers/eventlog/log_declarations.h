/* The rows of an event log that describe the run, and are no events in its time. */
#pragma once

#include "replay/readers/eventlog/log_row.h"

/* Reads the present row, which must be such a declaration. */
void log_read_declaration(Log *log);
