#include "cli/command.h"
#include "cli/console.h"
#include "cli/overwrite.h"
#include "cli/runs.h"
#include "replay/writers/writer.h"

static gboolean run_export(const Options *options, GError **error)
{
    if (!options->output)
        return misuse(error, "no output was given; add -o run.csv or -o run.trace");
    const Writer *writer = writer_for(options->output, error);
    if (!writer)
        return FALSE;
    Options for_log = *options;
    for_log.run.for_log = TRUE;
    g_autoptr(Run) run = runs_read_one(&for_log, error);
    g_autoptr(Draft) draft = run ? draft_new(options->output, error) : NULL;
    if (!draft || !writer_fill(writer, run, draft, error) ||
        !overwrite_check_export(draft, writer, options, error) || !draft_commit(draft, error))
        return FALSE;
    if (!options->quiet)
        console_report("Wrote %s", options->output);
    return TRUE;
}

const Command export_command = {
    .name = "export",
    .operands = "TRACE... -o OUT",
    .summary = "Write the events for other tools, as a CSV event log or a Paje file",
    .examples = "  tilereel export prof_file_me_0 -o run.csv\n"
                "  tilereel export paje.trace -o clean.trace\n",
    .audience = FOR_EXPORT,
    .least = 1,
    .most = LIMIT_FILES,
    .run = run_export,
};
