#include "cli/command.h"

static gboolean run_export(const Options *options, GError **error)
{
    (void)options;
    return fail(error, "export is not built yet");
}

const Command export_command = {.name = "export", .operands = "", .summary = "", .run = run_export};
