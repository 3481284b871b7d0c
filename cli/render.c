#include "cli/command.h"
#include "cli/labels.h"
#include "cli/render_job.h"

static gboolean run_render(const Options *options, GError **error)
{
    if (!options->output)
        return misuse(error, "say where to write, as in `tilereel render %s -o run.gif`",
                      options->operands[0]);
    /* A preset may be meant for comparisons too. */
    Options own = *options;
    own.picture.diff = FALSE;
    g_autoptr(RenderJob) job = render_job_open(&own, error);
    g_autoptr(Run) run =
        job ? command_read_run((const char *const *)own.operands, &own, NULL, error) : NULL;
    return run && render_job_run(job, &(RunSet){{run}, {label_of_path(own.operands[0])}, 1}, error);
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
