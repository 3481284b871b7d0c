#include "presets/presets.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/options/preset_file.h"

#include <string.h>

static gboolean run(const Options *options, GError **error)
{
    if (options->operands[0]) {
        const char *text = preset_text(options->operands[0], error);
        if (text)
            fputs(text, stdout);
        return text != NULL;
    }
    /* A preset's first line is a comment that says what it is for. */
    for (const Preset *preset = builtin_presets; preset->name; preset++)
        printf("%-12s %.*s\n", preset->name, (int)strcspn(preset->text + 2, "\n"),
               preset->text + 2);
    return TRUE;
}

const Command presets_command = {
    .name = "presets",
    .operands = "[NAME]",
    .summary = "List the presets, or print one to start from",
    .examples = "  tilereel presets\n"
                "  tilereel presets dark > mine.ini\n",
    .audience = FOR_PRESETS,
    .most = 1,
    .run = run,
};
