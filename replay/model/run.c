#include "replay/model/run.h"

#include <string.h>

typedef struct {
    gpointer (*work_out)(const Run *run);
    GDestroyNotify free_result;
    gpointer result;
} KeptAnalysis;

Run *run_new(void)
{
    Run *run = g_rc_box_new0(Run);
    run->analyses = g_array_new(FALSE, FALSE, sizeof(KeptAnalysis));
    return run;
}

gconstpointer run_analysis(const Run *run, gpointer (*work_out)(const Run *run),
                           GDestroyNotify free_result)
{
    for (guint i = 0; i < run->analyses->len; i++)
        if (g_array_index(run->analyses, KeptAnalysis, i).work_out == work_out)
            return g_array_index(run->analyses, KeptAnalysis, i).result;
    KeptAnalysis kept = {work_out, free_result, work_out(run)};
    g_array_append_val(run->analyses, kept);
    return kept.result;
}

void run_forget_analyses(const Run *run)
{
    for (guint i = run->analyses->len; i-- > 0;) {
        const KeptAnalysis *kept = &g_array_index(run->analyses, KeptAnalysis, i);
        kept->free_result(kept->result);
    }
    g_array_set_size(run->analyses, 0);
}

static void run_clear(gpointer data)
{
    Run *run = data;
    run_forget_analyses(run);
    g_array_unref(run->analyses);
    void *owned[] = {run->nodes,        run->workers,
                     run->matrices,     run->tiles,
                     run->copies,       run->links,
                     run->transfers,    run->tasks,
                     run->operands,     run->waits,
                     run->events,       run->states,
                     run->findings,     run->task_ends,
                     run->node_copies,  run->node_copies_from,
                     run->payload,      run->violations,
                     run->making_room,  run->evicting,
                     run->allocations,  run->team_members,
                     run->dependencies, run->revisions,
                     run->tile_copies,  run->tile_copies_from,
                     run->hints};
    for (size_t i = 0; i < G_N_ELEMENTS(owned); i++)
        g_free(owned[i]);
    g_ptr_array_unref(run->warnings);
    g_ptr_array_unref(run->public_warnings);
    g_ptr_array_unref(run->notes);
}

Run *run_ref(const Run *run)
{
    return g_rc_box_acquire((Run *)run);
}

void run_unref(Run *run)
{
    g_rc_box_release_full(run, run_clear);
}

ShortText node_id(const Node *node)
{
    return short_text("r%un%u", node->rank, node->index);
}

const char *node_kind_name(NodeKind kind)
{
    static const char *const names[] = {"RAM", "GPU", "Disk", "Node"};
    return names[kind];
}

static gboolean same_word(const char *a, const char *b)
{
    for (;; a++, b++) {
        while (*a == ' ')
            a++;
        while (*b == ' ')
            b++;
        if (!*a || g_ascii_tolower(*a) != g_ascii_tolower(*b))
            return !*a && !*b;
    }
}

gboolean node_matches(const Node *node, const char *word)
{
    return same_word(word, node_id(node).text) || same_word(word, node->name) ||
           same_word(word, node_kind_name(node->kind)) ||
           (node->kind == NODE_GPU && g_ascii_strncasecmp(word, "cuda", 4) == 0 &&
            node_matches(node, short_text("gpu%s", word + 4).text)) ||
           same_word(word, short_text("rank %u", node->rank).text) ||
           same_word(word, short_text("r%u", node->rank).text);
}

gboolean node_kind_does_work(NodeKind kind, unsigned busy_kinds)
{
    return busy_kinds & 1U << NODE_GPU ? kind == NODE_GPU : (busy_kinds & 1U << kind) != 0;
}

const char *grid_origin_name(GridOrigin origin)
{
    static const char *const names[] = {"coordinates", "partitioning",       "names",
                                        "MPI tags",    "registration order", "--grid"};
    return names[origin];
}

uint32_t run_find_matrix_exactly(const Run *run, const char *name)
{
    for (uint32_t i = 0; i < run->n_matrices; i++)
        if (g_str_equal(run->matrices[i].name, name))
            return i;
    return NONE;
}

uint32_t run_find_matrix(const Run *run, const char *name)
{
    uint32_t found = run_find_matrix_exactly(run, name);
    for (uint32_t i = 0; i < run->n_matrices && found == NONE; i++)
        if (g_ascii_strcasecmp(run->matrices[i].name, name) == 0)
            found = i;
    return found;
}

char *run_matrix_names(const Run *run)
{
    GString *names = g_string_new(run->n_matrices ? NULL : "none");
    for (uint32_t i = 0; i < run->n_matrices && i <= 12; i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "",
                               i < 12 ? run->matrices[i].name : "and more");
    return g_string_free(names, FALSE);
}

char *run_tile_name(const Run *run, uint32_t tile)
{
    const Tile *found = &run->tiles[tile];
    return g_strdup_printf("%s:%d,%d", run->matrices[found->matrix].name, found->x, found->y);
}

gboolean run_find_tile(const Run *run, const char *text, uint32_t *tile, GError **error)
{
    const char *colon = strrchr(text, ':');
    g_autofree char *name = colon ? g_strndup(text, colon - text) : NULL;
    g_auto(GStrv) place = g_strsplit(colon ? colon + 1 : text, ",", 2);
    gint64 x = 0, y = 0;
    if (!place[0] ||
        !g_ascii_string_to_signed(g_strstrip(place[0]), 10, INT32_MIN, INT32_MAX, &x, NULL) ||
        (place[1] &&
         !g_ascii_string_to_signed(g_strstrip(place[1]), 10, INT32_MIN, INT32_MAX, &y, NULL)))
        return misuse(error, "--tile %s: give the matrix, column and row, as in A:3,5", text);
    uint32_t index = name ? run_find_matrix(run, name) : run->n_matrices == 1 ? 0 : NONE;
    g_autofree char *names = run_matrix_names(run);
    if (index == NONE)
        return misuse(error, "--tile %s: name one of the run's matrices (%s), as in A:3,5", text,
                      names);
    const Matrix *matrix = &run->matrices[index];
    for (*tile = matrix->first_tile; *tile < matrix->first_tile + matrix->n_tiles; ++*tile)
        if (run->tiles[*tile].x == x && run->tiles[*tile].y == y)
            return TRUE;
    return misuse(error, "--tile %s: %s has no tile there; the %s comes first, then the %s", text,
                  matrix->name, matrix->transposed ? "row" : "column",
                  matrix->transposed ? "column" : "row");
}

const char *run_copy_name(const Run *run, uint32_t copy)
{
    g_autofree char *name = copy == NONE ? NULL : run_tile_name(run, run->copies[copy].tile);
    return name ? text_intern(name) : NULL;
}

double run_flops(const Run *run)
{
    double flops = 0;
    for (uint32_t i = 0; i < run->n_tasks; i++)
        flops += (double)run->tasks[i].flops;
    return flops;
}

static const char *name_worker(const Run *run, const Worker *worker, gboolean is_alone)
{
    const Node *node = &run->nodes[worker->node];
    if (!worker->name || g_str_equal(worker->name, node->name) ||
        (is_alone && node->kind != NODE_RAM))
        return node->name;
    return run->n_ranks > 1 ? text_intern_printf("%s of rank %u", worker->name, node->rank)
                            : worker->name;
}

static uint32_t *count_workers(const Run *run)
{
    uint32_t *counts = g_new0(uint32_t, run->n_nodes + 1);
    for (uint32_t i = 0; i < run->n_workers; i++)
        counts[run->workers[i].node]++;
    return counts;
}

const char *run_worker_name(const Run *run, uint32_t index)
{
    g_autofree uint32_t *counts = count_workers(run);
    return name_worker(run, &run->workers[index], counts[run->workers[index].node] == 1);
}

const char **run_worker_names(const Run *run)
{
    g_autofree uint32_t *counts = count_workers(run);
    const char **names = g_new0(const char *, run->n_workers + 1);
    for (uint32_t i = 0; i < run->n_workers; i++)
        names[i] = name_worker(run, &run->workers[i], counts[run->workers[i].node] == 1);
    return names;
}

uint32_t *run_find_events(const Run *run, EventKind kind, uint32_t count)
{
    uint32_t *events = g_new0(uint32_t, count + 1);
    for (uint32_t i = 0; i < run->n_events; i++)
        if (run->events[i].kind == kind)
            events[run->events[i].index] = i;
    return events;
}

uint32_t run_count_events(const Run *run, Time time)
{
    uint32_t low = 0;
    for (uint32_t high = run->n_events; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (run->events[middle].time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Time *run_find_last_uses(const Run *run)
{
    Time *ends = g_new0(Time, run->n_tiles + 1);
    for (const Operand *use = run->operands; use < run->operands + run->n_operands; use++)
        ends[use->tile] = MAX(ends[use->tile], run->tasks[use->task].end);
    return ends;
}

char *run_describe_task(const Run *run, uint32_t task)
{
    if (task == NONE)
        return g_strdup("no further task");
    const Task *found = &run->tasks[task];
    GString *text = g_string_new(found->name);
    for (uint32_t i = 0; i < found->n_operands && i < 6; i++) {
        g_autofree char *name = run_tile_name(run, run->operands[found->first_operand + i].tile);
        g_string_append_printf(text, "%c%s", i ? ' ' : '(', name);
    }
    g_string_append_printf(text, "%s on %s",
                           found->n_operands > 6 ? " …)"
                           : found->n_operands   ? ")"
                                                 : "",
                           run->nodes[task_node(run, found)].name);
    return g_string_free(text, FALSE);
}
