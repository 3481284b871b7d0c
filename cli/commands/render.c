#include "cli/command.h"
#include "cli/labels.h"
#include "cli/render_job.h"
#include "cli/runs.h"

static gboolean run_render(const Options *options, GError **error)
{
    const char *const *paths = (const char *const *)options->operands;
    if (!options->output)
        return misuse(error, "say where to write, as in `tilereel render %s -o run.gif`", paths[0]);
    g_autoptr(RenderJob) job = render_job_open(options, error);
    g_autoptr(Run) run = job ? runs_read_one(options, error) : NULL;
    RunSet set = {.runs = {run}, .labels = {label_of_path(paths[0])}, .n_runs = 1};
    return run && render_job_write_runs(job, &set, error);
}

const Command render_command = {
    .name = "render",
    .operands = "TRACE... -o OUT",
    .summary = "Make a movie or a figure of one run",
    .examples = "  tilereel render prof_file_me_0 -o run.gif\n"
                "  tilereel render run/ -o run.mp4 --nodes gpu --memory-limit 120MiB\n"
                "  tilereel render run/ -o worst.gif --from worst --to worst --workers\n"
                "  tilereel render run/ -o still.png --at 412.5ms\n"
                "  tilereel render run/ -o frames/%04d.png --frames 100\n"
                "  tilereel render run/ -o fig.pdf --view reloads --preset ieee-column --latex\n"
                "  tilereel render run/ -o run.html\n"
                "\nOUT ends in .gif, .mp4, .webm, .png, .pdf, .svg or .html.\n",
    .audience = FOR_RENDER,
    .least = 1,
    .most = LIMIT_FILES,
    .run = run_render,
};
