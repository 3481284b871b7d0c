/* A saved `stats --json`, and the chart's numbers that come of it. */
#include "tests/fuzz/fuzz.h"

#include "cli/reports/saved_stats.h"
#include "replay/campaign/scaling.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *folder = fuzz_write(data, size, (const char *const[]){"a.json", NULL});
    g_autofree char *path = g_build_filename(folder, "a.json", NULL);
    g_autoptr(Input) input = input_open((const char *const[]){path, NULL}, NULL);
    if (!input || !input_json_file(input))
        return 0;
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) report = saved_stats_read(input_json_file(input), &error);
    g_assert_true((report == NULL) == (error != NULL));
    if (!report)
        return 0;
    RunFigures run = saved_stats_figures(report);
    for (Column column = 0; column < N_COLUMNS; column++)
        g_assert_cmpint(*column_format(column, run.values[column]).text, !=, '\0');
    g_autoptr(Campaign) campaign = campaign_new();
    g_array_append_val(campaign->runs, run);
    campaign_finish(campaign);
    g_autoptr(Scaling) scaling = scaling_new(campaign, 0, &error);
    g_assert_true((scaling == NULL) == (error != NULL));
    return 0;
}
