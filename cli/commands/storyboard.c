#include "cli/command.h"
#include "cli/runs.h"
#include "cli/storyboard/production.h"

static gboolean run_storyboard(const Options *options, GError **error)
{
    const char *path = options->operands[0];
    if (!options->output)
        return misuse(error, "say where to write, as in `tilereel storyboard %s -o talk.mp4`",
                      path);
    g_autofree char *text = ini_file_read(path, "storyboard", error);
    g_autoptr(Storyboard) storyboard = text ? storyboard_parse(text, path, error) : NULL;
    if (!storyboard)
        return FALSE;
    g_autoptr(GHashTable) cache = runs_cache_new();
    const Options command = {.flags = options->flags, .run_cache = cache};
    g_autoptr(Production) production = production_new(storyboard, &command, error);
    return production && production_write(production, FALSE, error);
}

const Command storyboard_command = {
    .name = "storyboard",
    .operands = "FILE -o OUT",
    .summary = "Make a talk's movie, or its slides, from a file of scenes",
    .examples =
        "  tilereel why lws/ --against darts/ -o talk.ini\n"
        "  tilereel storyboard talk.ini -o talk.mp4\n"
        "  tilereel storyboard talk.ini -o slides.pdf --preset dark\n"
        "  tilereel storyboard talk.ini -o slides/%02d.png\n"
        "\nFILE has a [section] for each scene. Its keys are the flags of `compare`, and\n"
        "runs, headline, hold and eviction. Keys under [storyboard] hold for every scene.\n",
    .audience = FOR_STORYBOARD,
    .least = 1,
    .most = 1,
    .run = run_storyboard,
};
