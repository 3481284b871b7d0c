#include "tests/fuzz/fuzz.h"

#include "base/scratch.h"
#include "replay/explanation/explanation.h"
#include "replay/path/idle_causes.h"
#include "replay/path/path.h"
#include "replay/path/task_graph.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void write_file(const char *folder, const char *name, const uint8_t *data, size_t size)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    for (char *slash = path + strlen(folder); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        scratch_mark(path);
        g_assert_true(g_mkdir_with_parents(path, 0700) == 0);
        *slash = '/';
    }
    scratch_mark(path);
    FILE *file = fopen(path, "wb");
    g_assert_true(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
}

const char *fuzz_write(const uint8_t *data, size_t size, const char *const *names)
{
    static char *folder;
    if (!folder)
        atexit(scratch_sweep);
    scratch_sweep();
    g_free(folder);
    folder = scratch_folder(NULL);
    g_assert_nonnull(folder);

    const uint8_t *end = data + size;
    for (; *names; names++) {
        const uint8_t *next =
            names[1] ? memmem(data, end - data, FUZZ_SEPARATOR, strlen(FUZZ_SEPARATOR)) : NULL;
        write_file(folder, *names, data, (next ? next : end) - data);
        if (!next)
            break;
        data = next + strlen(FUZZ_SEPARATOR);
    }
    return folder;
}

void fuzz_read(const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Run) run = run_read((const char *const[]){path, NULL}, &(RunOptions){0}, &error);
    g_assert_true((run == NULL) == (error != NULL));
    if (run)
        fuzz_replay(run);
}

typedef struct {
    uint64_t loads, evictions, tiles;
} NodeCounts;

/* By node, counted from the run's own lists and with no cursor. The caller frees it. */
static NodeCounts *count_until(const Run *run, Time time)
{
    NodeCounts *counts = g_new0(NodeCounts, run->n_nodes + 1);
    for (uint32_t i = 0; i < run->n_transfers; i++)
        counts[run->transfers[i].to].loads += run->transfers[i].start <= time;
    g_autofree gboolean *resident = g_new0(gboolean, run->n_copies + 1);
    for (const Event *event = run->events;
         event < run->events + run->n_events && event->time <= time; event++) {
        if (!event_changes_residency(event->kind))
            continue;
        g_assert_true(resident[event->index] == event_loses_copy(event->kind));
        resident[event->index] = event_gains_copy(event->kind);
        counts[run->copies[event->index].node].evictions += event->kind == EVENT_EVICT;
    }
    for (uint32_t i = 0; i < run->n_copies; i++)
        counts[run->copies[i].node].tiles += resident[i];
    return counts;
}

static void check_counts(const Cursor *cursor, Time time)
{
    g_autofree NodeCounts *counts = count_until(cursor->run, time);
    for (uint32_t i = 0; i < cursor->run->n_nodes; i++) {
        g_assert_cmpuint(cursor->nodes[i].loads, ==, counts[i].loads);
        g_assert_cmpuint(cursor->nodes[i].evictions, ==, counts[i].evictions);
        g_assert_cmpuint(cursor->nodes[i].tiles, ==, counts[i].tiles);
    }
}

static void check_time(const Summary *summary)
{
    const Run *run = summary->run;
    g_array_unref(explanation_of_run(summary, "run"));
    const Path *path = run_path(run);
    if (!path)
        return;
    Time reached = run->window.start;
    for (uint32_t i = 0; i < path->n_steps; reached = path->steps[i++].end)
        g_assert_cmpint(path->steps[i].start, ==, reached);
    g_assert_cmpint(reached, ==, run->window.end);
    g_assert_cmpint(task_graph_longest_chain(run, run->window).time, <=,
                    interval_length(run->window));
    (void)run_idle_causes(run);
}

void fuzz_replay(const Run *run)
{
    for (uint32_t i = 0; i < run->n_tiles; i++) {
        const Tile *tile = &run->tiles[i];
        g_assert_cmpuint(tile->column, <, run->matrices[tile->matrix].columns);
        g_assert_cmpuint(tile->row, <, run->matrices[tile->matrix].rows);
    }
    for (uint32_t i = 1; i < run->n_events; i++)
        g_assert_cmpint(run->events[i - 1].time, <=, run->events[i].time);

    const Summary *summary = run_summary(run);
    g_array_unref(summary_states(run));
    g_autoptr(Cursor) cursor = cursor_new(run);
    const Time moments[] = {run->window.end, run->window.start / 2 + run->window.end / 2, run->end};
    for (size_t i = 0; i < G_N_ELEMENTS(moments); i++) {
        cursor_seek(cursor, moments[i]);
        check_counts(cursor, moments[i]);
    }
    check_counts(summary->end, run->end);
    check_time(summary);
}
