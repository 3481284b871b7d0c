/* The one reader of decimal times, against values worked out by hand. */
#include "base/decimal.h"

#define REFUSED INT64_MIN

typedef struct {
    const char *text;
    Time unit, expected;
} TimeCase;

static void check(gboolean (*parse)(const char *, Time, Time *), const TimeCase *cases,
                  size_t count)
{
    for (const TimeCase *one = cases; one < cases + count; one++) {
        Time time = 0;
        g_test_message("%s", one->text);
        g_assert_cmpint(parse(one->text, one->unit, &time) ? time : REFUSED, ==, one->expected);
    }
}

static void test_times_in_traces(void)
{
    static const TimeCase cases[] = {
        {"382.902239", MILLISECOND, 382902239},
        {"382,902239", MILLISECOND, 382902239},
        {"-0.5", MILLISECOND, -500000},
        {".25", SECOND, 250000000},
        {"0.0000004", MILLISECOND, 0},
        {"0.0000005", MILLISECOND, 1},
        {"1790000000.123456789", SECOND, 1790000000123456789},
        {"-1790000000.123456789", SECOND, -1790000000123456789},
        {"1.5e-3", SECOND, 1500000},
        {"1,5E+3", MILLISECOND, 1500000000},
        {"4000000000", SECOND, REFUSED},
        {"99999999999999999999999", 1, REFUSED},
        {"1e999", 1, REFUSED},
        {"1e", SECOND, REFUSED},
        {"1ms", SECOND, REFUSED},
        {"nan", SECOND, REFUSED},
        {"0x10", SECOND, REFUSED},
        {"", SECOND, REFUSED},
    };
    check(parse_time, cases, G_N_ELEMENTS(cases));
}

static void test_times_in_flags(void)
{
    static const TimeCase cases[] = {
        {"412.5ms", 0, 412500000},
        {"80 US", 0, 80000},
        {"1.5min", 0, 90 * SECOND},
        {"1e3ms", 0, SECOND},
        {"20000000.000000001s", 0, 20000000000000001}, /* more digits than a double has */
        {"15", SECOND, 15 * SECOND},
        {"15", 0, REFUSED},
        {"1,5s", 0, REFUSED},
        {"-1ms", 0, REFUSED},
        {"3 days", 0, REFUSED},
    };
    check(parse_span, cases, G_N_ELEMENTS(cases));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/decimal/traces", test_times_in_traces);
    g_test_add_func("/decimal/flags", test_times_in_flags);
    return g_test_run();
}
