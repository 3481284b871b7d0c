#include "cli/table_file.h"

#include "cli/console.h"
#include "cli/overwrite.h"
#include "cli/reports/comparison.h"

#include <string.h>

TableFormat table_file_format(const char *path)
{
    static const char *const extensions[] = {
        [TABLE_FILE_CSV] = ".csv", [TABLE_FILE_MARKDOWN] = ".md", [TABLE_FILE_LATEX] = ".tex"};
    const char *dot = path ? strrchr(path, '.') : NULL;
    for (TableFormat format = TABLE_FILE_CSV; dot && format < G_N_ELEMENTS(extensions); format++)
        if (g_ascii_strcasecmp(dot, extensions[format]) == 0)
            return format;
    return TABLE_FILE_NONE;
}

Draft *table_file_open(const Options *options, GError **error)
{
    const char *path = options->output;
    if (!overwrite_check(path, options, error))
        return NULL;
    if (table_file_format(path) == TABLE_FILE_LATEX && !overwrite_check_latex_table(path, error))
        return NULL;
    return draft_new(path, error);
}

gboolean table_file_write(Draft *draft, const Campaign *campaign, const Options *options,
                          GError **error)
{
    FILE *file = fopen(draft->temporary, "we");
    if (!file)
        return draft_fail(draft, error);
    TableFormat format = table_file_format(options->output);
    if (format == TABLE_FILE_CSV)
        report_comparison_csv(campaign, file);
    else
        (format == TABLE_FILE_LATEX ? report_comparison_latex : report_comparison_markdown)(
            campaign, options->picture.labels->len > 0, file);
    gboolean written = !ferror(file);
    if (fclose(file) != 0 || !written)
        return draft_fail(draft, error);
    if (!draft_commit(draft, error))
        return FALSE;
    if (!options->quiet)
        console_report("Wrote %s (%s run%s)", options->output,
                       format_count(campaign->runs->len).text, plural(campaign->runs->len));
    return TRUE;
}
