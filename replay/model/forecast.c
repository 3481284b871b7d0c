#include "replay/model/forecast.h"

#include <math.h>

double forecast_round(double value)
{
    if (!(value > 0) || isinf(value))
        return value;
    double step = pow(10, floor(log10(value)) - 1);
    return step < 1 ? round(value * round(1 / step)) / round(1 / step) : round(value / step) * step;
}

/* The name of the unit that suits the time. */
static const char *unit_for(Time time)
{
    double rounded = forecast_round((double)time);
    return rounded >= SECOND ? "s" : rounded >= MILLISECOND ? "ms" : rounded >= 1000 ? "µs" : "ns";
}

static ShortText format_in(const char *unit, Time time)
{
    double amount = forecast_round((double)time) / (double)time_unit_named(unit, 0);
    return format_decimal(amount, amount >= 10 || amount <= 0 ? 0 : 1 - (int)floor(log10(amount)));
}

ShortText forecast_format_time(Time time)
{
    return short_text("%s %s", format_in(unit_for(time), time).text, unit_for(time));
}

ShortText forecast_format_range(Forecast forecast)
{
    const char *unit = unit_for(forecast.high);
    return short_text("%s to %s %s", format_in(unit, forecast.low).text,
                      format_in(unit, forecast.high).text, unit);
}

ShortText forecast_format_span(Forecast forecast, Time time)
{
    return forecast_exists(forecast) ? short_text("about %s", forecast_format_time(time).text)
                                     : format_span(time);
}

ShortText forecast_format_mark(double nanoseconds)
{
    return short_text("~%s", forecast_format_time(llround(fmin(nanoseconds, 0x1p62))).text);
}
