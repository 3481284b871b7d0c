/* How far the times of a simulated run can be trusted. */
#pragma once

#include "base/text.h"

/* All zero for a recording. */
typedef struct {
    Time low, high; /* the range in which a real run's makespan should fall; 0 with no forecast */
    double
        replay_error; /* the makespan of the recording's own simulation over its real one, less 1 */
} Forecast;

static inline gboolean forecast_exists(Forecast forecast)
{
    return forecast.high > 0;
}

/* A forecast is good for two digits. */
double forecast_round(double value);

ShortText forecast_format_time(Time time);          /* 580 ms */
ShortText forecast_format_range(Forecast forecast); /* 520 to 640 ms */

/* A time of a run, which may be a recording: "about 580 ms" if it is forecast, and else "579 ms".
 */
ShortText forecast_format_span(Forecast forecast, Time time);

/* For a table or a picture: "~580 ms". */
ShortText forecast_format_mark(double nanoseconds);
