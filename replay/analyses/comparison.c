#include "replay/analyses/comparison.h"

#include "replay/analyses/when.h"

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

GapStretch comparison_gap(const Run *run, const Run *other, double from, double to)
{
    Time own = progress_time(run, to) - progress_time(run, from);
    return (GapStretch){from, to, own - (progress_time(other, to) - progress_time(other, from))};
}

/* Of the stretches of `n_parts` in a row, the one in which the gap grows most. */
static GapStretch widest_gap(const Run *slower, const Run *faster, GapStretch whole, int n_parts)
{
    double length = whole.to - whole.from;
    GapStretch widest = {0};
    for (int first = 0; first + n_parts <= GAP_PARTS; first++) {
        GapStretch own = comparison_gap(slower, faster, whole.from + length * first / GAP_PARTS,
                                        whole.from + length * (first + n_parts) / GAP_PARTS);
        if (first == 0 || own.growth > widest.growth)
            widest = own;
    }
    return widest;
}

GapStretch comparison_gap_opens(const Run *slower, const Run *faster, GapStretch whole)
{
    return widest_gap(slower, faster, whole, 1);
}

GapStretch comparison_half_of_gap(const Run *slower, const Run *faster, GapStretch whole)
{
    for (int n_parts = 1; n_parts < GAP_PARTS; n_parts++) {
        GapStretch widest = widest_gap(slower, faster, whole, n_parts);
        if (2 * widest.growth >= whole.growth)
            return widest;
    }
    return whole;
}
