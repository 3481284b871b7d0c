#include "base/scratch.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/recording.h"
#include "replay/build/build.h"
#include "replay/readers/reader.h"
#include "replay/readers/settings_file.h"
#include "replay/readers/starpu/starpu.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/wait.h>

/* A trace that was never switched on is far smaller, so a larger one is not read to check that. */
#define MOST_BYTES_CHECKED (64 << 20)
/* StarPU 1.3 cuts the trace's path at 128 bytes, of which the file's name takes some. */
#define LONG_FOLDER 100

typedef struct {
    unsigned files;
    uint64_t bytes;
} TraceFiles;

/* A file that StarPU has only begun is known by its name. */
static TraceFiles find_traces(const char *folder)
{
    TraceFiles found = {0};
    g_autoptr(GDir) directory = g_dir_open(folder, 0, NULL);
    for (const char *name; directory && (name = g_dir_read_name(directory));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autoptr(Source) source = source_peek(path);
        GStatBuf status;
        if (source && (g_str_has_prefix(name, "prof_file") || reader_recognises(source)) &&
            g_stat(path, &status) == 0) {
            found.files++;
            found.bytes += status.st_size;
        }
    }
    return found;
}

/* Creating the settings' file claims the folder, so two recordings cannot share it. */
static gboolean claim_folder(const char *folder, const char *path, const char *settings,
                             GError **error)
{
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return fail(error, "%s: cannot be made a folder: %s; give -o another", folder,
                    g_strerror(errno));
    gboolean has_trace = find_traces(folder).files > 0;
    FILE *file = has_trace ? NULL : fopen(path, "wxe");
    if (!file && (has_trace || errno == EEXIST))
        return fail(error,
                    "%s: holds an earlier run, which is never replaced; give -o another folder, or "
                    "remove that one",
                    folder);
    g_autofree char *text = settings_file_text(settings ? settings : "");
    gboolean written = file && fputs(text, file) >= 0;
    if (file && fclose(file) == 0 && written)
        return TRUE;
    (void)fail(error, "%s: cannot be written: %s; give -o another folder", folder,
               g_strerror(errno));
    if (file)
        g_unlink(path);
    return FALSE;
}

static void refuse_no_trace(const char *folder, const char *program, int status, GError **error)
{
    g_autofree char *whole = g_canonicalize_filename(folder, NULL);
    if (WIFSIGNALED(status))
        (void)fail(error,
                   "no trace came, as %s was ended by a signal (%s); let it reach starpu_shutdown",
                   program, g_strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status) != 0)
        (void)fail(error,
                   "no trace came, and %s failed with status %d; mend that, and record again",
                   program, WEXITSTATUS(status));
    else
        (void)fail(error,
                   "no trace came from %s; its StarPU must be configured --with-fxt, which "
                   "Debian's is not, it must reach starpu_shutdown, and every rank must see the "
                   "folder %s%s",
                   program, folder,
                   strlen(whole) > LONG_FOLDER ? "; StarPU 1.3 also needs a shorter path" : "");
}

static const char *why_no_tasks(int status)
{
    if (status != 0)
        return "the program ended before its first; let it run";
    if (g_getenv("STARPU_FXT_EVENTS"))
        return "STARPU_FXT_EVENTS may leave them out; unset it, and " STARPU_HOW_TO_SWITCH_ON;
    return "the recording was never switched on; " STARPU_HOW_TO_SWITCH_ON;
}

/* Sets the error if the trace is of no use. */
static void report_trace(const Options *options, TraceFiles traces, int status, GError **error)
{
    const char *folder = options->output;
    g_autoptr(Run) run = NULL;
    if (traces.bytes <= MOST_BYTES_CHECKED &&
        !(run = run_read((const char *const[]){folder, NULL}, &options->run, error)))
        return;
    if (run && run->n_tasks == 0 && run->n_transfers == 0) {
        (void)fail(error, "%s: the trace has no tasks, as %s; then record into another folder",
                   folder, why_no_tasks(status));
        return;
    }
    for (guint i = 0; run && i < run->warnings->len; i++)
        console_warn("%s", (const char *)run->warnings->pdata[i]);
    g_autofree char *word = text_shell_word(folder);
    if (!options->quiet) {
        console_report(
            "Recorded %s (%s%s). Next:", folder,
            run ? short_text("%s task%s, ", format_count(run->n_tasks).text, plural(run->n_tasks))
                      .text
                : "",
            format_bytes(traces.bytes).text);
        console_report("  tilereel why %s", word);
        console_report("  tilereel render %s -o run.gif", word);
    }
}

static gboolean run_record(const Options *options, GError **error)
{
    const char *folder = options->output;
    char *const *command = options->operands;
    if (!folder)
        return misuse(error, "say where to record, as in `tilereel record -o run1 -- ./program`");
    const char *settings = recording_settings(command);
    g_autofree char *settings_path = g_build_filename(folder, SETTINGS_FILE, NULL);
    gboolean existed = g_file_test(folder, G_FILE_TEST_EXISTS);
    if (!claim_folder(folder, settings_path, settings, error))
        return FALSE;

    g_auto(GStrv) environment = recording_environment(command, folder);
    g_autoptr(GError) problem = NULL;
    int status = 0;
    gboolean ran = recording_run(command, environment, &status, &problem);
    TraceFiles traces = find_traces(folder);
    if (!settings || traces.files == 0)
        g_unlink(settings_path);
    if (traces.files == 0 && !existed)
        g_rmdir(folder); /* unless the program has put something there */
    if (ran && traces.files == 0)
        refuse_no_trace(folder, command[0], status, &problem);
    else if (ran)
        report_trace(options, traces, status, &problem);

    if (status != 0) { /* the program's own failure outranks ours */
        if (problem)
            console_error(problem->message);
        scratch_sweep();
        recording_exit(status);
    }
    if (!problem)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&problem));
    return FALSE;
}

const Command record_command = {
    .name = "record",
    .operands = "-o DIR -- PROGRAM...",
    .summary = "Run a StarPU program, and keep its trace and settings",
    .examples =
        "  STARPU_SCHED=dmdas STARPU_LIMIT_CUDA_MEM=200 tilereel record -o run1 -- ./cholesky\n"
        "  tilereel record -o run2 -- chameleon_dtesting -o potrf -n 11520 -g 2 --trace\n"
        "  tilereel record -o run3 -- mpirun -np 4 ./program\n"
        "\nStarPU must be configured --with-fxt. The exit status is the program's, or 1 if that is "
        "0\n"
        "and no trace came.\n",
    .audience = FOR_RECORD,
    .least = 1,
    .most = G_MAXUINT,
    .run = run_record,
};
