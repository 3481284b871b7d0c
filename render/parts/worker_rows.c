#include "render/parts/worker_rows.h"

/* A worker that is alone on its node goes by the name of that, unless that is its rank's RAM. */
static char *name_row(const WorkerRows *rows, const RunSet *set, unsigned index, uint32_t first,
                      guint size)
{
    const Run *run = set->runs[index];
    const Worker *worker = &run->workers[first];
    const Node *node = &run->nodes[worker->node];
    gboolean alone = (first == 0 || worker[-1].node != worker->node) &&
                     (first + 1 == run->n_workers || worker[1].node != worker->node);
    GString *name = g_string_new(NULL);
    if (rows->names_runs)
        g_string_printf(name, "%s · ", set->labels[index]);
    if (!worker->name || (alone && (node->kind != NODE_RAM || run->n_tasks == 0)))
        g_string_append(name, node->name);
    else if (run->n_ranks > 1)
        g_string_append_printf(name, "rank %u %s", node->rank, worker->name);
    else
        g_string_append(name, worker->name);
    if (size > 1)
        g_string_append_printf(name, " +%u", size - 1);
    return g_string_free(name, FALSE);
}

/* Deals `workers` evenly to `count` new rows. */
static void add_rows(WorkerRows *rows, const RunSet *set, unsigned run, const GArray *workers,
                     guint count)
{
    for (guint row = 0; row < count; row++) {
        guint first = row * workers->len / count, size = (row + 1) * workers->len / count - first;
        for (guint i = first; i < first + size; i++)
            rows->row_of[run][g_array_index(workers, uint32_t, i)] = rows->names->len;
        g_ptr_array_add(rows->names,
                        name_row(rows, set, run, g_array_index(workers, uint32_t, first), size));
        g_array_append_val(rows->sizes, size);
    }
}

static void add_run(WorkerRows *rows, const RunSet *set, unsigned index, guint most)
{
    const Run *run = set->runs[index];
    g_autofree gboolean *used = g_new0(gboolean, run->n_workers + 1);
    for (uint32_t i = 0; i < run->n_tasks; i++)
        used[run->tasks[i].worker] = TRUE;
    for (uint32_t i = 0; i < run->n_team_members; i++)
        used[run->team_members[i].worker] = TRUE;
    for (uint32_t i = 0; i < run->n_waits; i++)
        used[run->waits[i].worker] = TRUE;

    g_autoptr(GArray) gpus = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) cpus = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    rows->row_of[index] = g_new(uint32_t, run->n_workers + 1);
    for (uint32_t i = 0; i < run->n_workers; i++) {
        uint32_t node = run->workers[i].node;
        rows->row_of[index][i] = NONE;
        if (set->selected_nodes[index][node] && used[i])
            g_array_append_val(run->nodes[node].kind == NODE_GPU ? gpus : cpus, i);
        rows->n_unused += set->selected_nodes[index][node] && !used[i];
    }
    /* GPUs do most of the work, so they choose first, and leave the CPUs a quarter. */
    guint for_gpus = MIN(gpus->len, MAX(most - MIN(cpus->len, MAX(most / 4, 1)), 1));
    add_rows(rows, set, index, gpus, for_gpus);
    add_rows(rows, set, index, cpus, MIN(cpus->len, MAX(most - for_gpus, 1)));
    rows->ends[index] = rows->names->len;
    uint32_t *first = rows->first_of_rank[index] = indices_new(LIMIT_NODES, sizeof *first);
    for (uint32_t i = 0; i < run->n_workers; i++) {
        uint32_t rank = run->nodes[run->workers[i].node].rank;
        first[rank] = MIN(first[rank], rows->row_of[index][i]);
    }
}

WorkerRows *worker_rows_new(const RunSet *set, int most, gboolean names_runs)
{
    WorkerRows *rows = g_new0(WorkerRows, 1);
    rows->names_runs = names_runs && set->n_runs > 1;
    rows->names = g_ptr_array_new_with_free_func(g_free);
    rows->sizes = g_array_new(FALSE, FALSE, sizeof(guint));
    for (unsigned i = 0; i < set->n_runs; i++)
        add_run(rows, set, i, MAX(most / set->n_runs, 1));
    return rows;
}

void worker_rows_free(WorkerRows *rows)
{
    for (unsigned i = 0; i < LIMIT_RUNS; i++) {
        g_free(rows->row_of[i]);
        g_free(rows->first_of_rank[i]);
    }
    g_ptr_array_unref(rows->names);
    g_array_unref(rows->sizes);
    g_free(rows);
}

int worker_rows_names_width(const WorkerRows *rows, Fonts *fonts, Face face)
{
    int width = 0;
    for (guint i = 0; i < rows->names->len; i++)
        width = MAX(width, fonts_width(fonts, face, rows->names->pdata[i]));
    return width;
}

void worker_rows_fill(const WorkerRows *rows, const Schedule *schedule, TimeColumns *columns,
                      unsigned run, uint32_t worker, Interval interval, int band)
{
    uint32_t row = worker == NONE ? NONE : rows->row_of[run][worker];
    const Run *own = schedule->set->runs[run];
    if (row != NONE)
        time_columns_add(columns, row, band, schedule_place(schedule, own, interval.start),
                         schedule_place(schedule, own, interval.end),
                         1.0 / g_array_index(rows->sizes, guint, row));
}

Rect worker_rows_until_end(const WorkerRows *rows, const Schedule *schedule, guint row, Rect box)
{
    unsigned index = 0;
    while (row >= rows->ends[index])
        index++;
    const Run *run = schedule->set->runs[index];
    if (run != schedule->lead)
        box.width =
            (int)lround(box.width * CLAMP(schedule_place(schedule, run, run->window.end), 0, 1));
    return box;
}
