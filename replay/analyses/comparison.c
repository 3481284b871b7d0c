#include "replay/analyses/comparison.h"

static gboolean same_shape(const Matrix *a, const Matrix *b)
{
    return a->columns == b->columns && a->rows == b->rows;
}

static uint32_t namesake(const Matrix *matrix, const Run *other)
{
    for (uint32_t i = 0; i < other->n_matrices; i++)
        if (other->matrices[i].name == matrix->name && same_shape(matrix, &other->matrices[i]))
            return i;
    return NONE;
}

uint32_t comparison_matrix(const Run *run, uint32_t matrix, const Run *other)
{
    const Matrix *wanted = &run->matrices[matrix];
    uint32_t found = namesake(wanted, other), place = 0;
    for (uint32_t i = 0; i < matrix && found == NONE; i++)
        place +=
            same_shape(wanted, &run->matrices[i]) && namesake(&run->matrices[i], other) == NONE;
    for (uint32_t i = 0; i < other->n_matrices && found == NONE; i++)
        if (same_shape(wanted, &other->matrices[i]) && namesake(&other->matrices[i], run) == NONE &&
            place-- == 0)
            found = i;
    return found;
}

uint32_t comparison_node(const Run *run, uint32_t node, const Run *other)
{
    const Node *wanted = &run->nodes[node];
    uint32_t same_id = NONE;
    for (uint32_t i = 0; i < other->n_nodes; i++) {
        const Node *candidate = &other->nodes[i];
        if (candidate->name == wanted->name)
            return i;
        if (candidate->rank == wanted->rank && candidate->index == wanted->index &&
            candidate->kind == wanted->kind)
            same_id = i;
    }
    for (uint32_t i = 0; i < run->n_nodes && same_id != NONE; i++)
        if (run->nodes[i].name == other->nodes[same_id].name)
            return NONE;
    return same_id;
}

static char *describe_workers(const Run *run)
{
    static const char *const names[] = {"CPU", "GPU", "disk", "other"};
    unsigned counts[G_N_ELEMENTS(names)] = {0};
    for (uint32_t i = 0; i < run->n_workers; i++)
        counts[run->nodes[run->workers[i].node].kind]++;
    GString *text = g_string_new(NULL);
    for (size_t kind = 0; kind < G_N_ELEMENTS(names); kind++)
        if (counts[kind] > 0)
            g_string_append_printf(text, "%s%u %s", text->len ? " and " : "", counts[kind],
                                   names[kind]);
    if (run->n_ranks > 1)
        g_string_append_printf(text, " on %u ranks", run->n_ranks);
    return g_string_free(text, FALSE);
}

char *comparison_warn_of_problems(const Problem *a, const char *a_label, const Problem *b,
                                  const char *b_label)
{
    if (problems_match(a, b))
        return NULL;
    g_autofree char *contrast = problems_contrast(a, b);
    return g_strdup_printf(
        "%s and %s are runs of different problems (%s), so their figures are not like for like",
        a_label, b_label, contrast);
}

char *comparison_warn_of_workers(const Run *a, const char *a_label, const Run *b,
                                 const char *b_label)
{
    g_autofree char *first = describe_workers(a), *second = describe_workers(b);
    if (a->n_workers == 0 || b->n_workers == 0 || g_str_equal(first, second))
        return NULL;
    return g_strdup_printf(
        "%s and %s have different workers (%s; against %s), so their figures are not like for like",
        a_label, b_label, first, second);
}

static gboolean same_operands(const Run *a, const Task *task, const Run *b, const Task *other,
                              const uint32_t *matrices)
{
    if (task->n_operands != other->n_operands)
        return FALSE;
    for (uint32_t i = 0; i < task->n_operands; i++) {
        const Tile *left = &a->tiles[a->operands[task->first_operand + i].tile];
        const Tile *right = &b->tiles[b->operands[other->first_operand + i].tile];
        gboolean same_matrix = matrices[left->matrix] == right->matrix ||
                               a->matrices[left->matrix].name == b->matrices[right->matrix].name;
        if (!same_matrix || left->x != right->x || left->y != right->y)
            return FALSE;
    }
    return TRUE;
}

static Divergence diverge_at(const Run *a, const Run *b, uint32_t task, const char *differs)
{
    Time in_a = task < a->n_tasks ? comparison_clock(a, a->tasks[task].start) : NEVER,
         in_b = task < b->n_tasks ? comparison_clock(b, b->tasks[task].start) : NEVER;
    return (Divergence){task, MIN(in_a, in_b), differs};
}

Divergence comparison_divergence(const Run *a, const Run *b)
{
    g_autofree uint32_t *matrices = g_new(uint32_t, a->n_matrices + 1);
    g_autofree uint32_t *nodes = g_new(uint32_t, a->n_nodes + 1);
    for (uint32_t i = 0; i < a->n_matrices; i++)
        matrices[i] = comparison_matrix(a, i, b);
    for (uint32_t i = 0; i < a->n_nodes; i++)
        nodes[i] = comparison_node(a, i, b);

    uint32_t common = MIN(a->n_tasks, b->n_tasks);
    for (uint32_t i = 0; i < common; i++) {
        const Task *task = &a->tasks[i], *other = &b->tasks[i];
        if (task->name != other->name)
            return diverge_at(a, b, i, "kernel");
        if ((a->knows & b->knows & KNOWS_OPERANDS) && !same_operands(a, task, b, other, matrices))
            return diverge_at(a, b, i, "tiles");
        if (nodes[task_node(a, task)] != task_node(b, other))
            return diverge_at(a, b, i, "node");
    }
    return a->n_tasks == b->n_tasks ? (Divergence){NONE, NEVER, NULL}
                                    : diverge_at(a, b, common, "count");
}

char *comparison_describe_task(const Run *run, uint32_t task)
{
    if (task >= run->n_tasks)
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
