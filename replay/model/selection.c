#include "replay/model/selection.h"

#define WORD(words, i) g_array_index(words, const char *, i)

gboolean selection_has_node(const GArray *words, const Node *node)
{
    for (guint i = 0; i < words->len; i++)
        if (node_matches(node, WORD(words, i)))
            return TRUE;
    return words->len == 0;
}

gboolean selection_has_matrix(const GArray *words, const Run *run, uint32_t matrix)
{
    for (guint i = 0; i < words->len; i++)
        if (run_find_matrix(run, WORD(words, i)) == matrix)
            return TRUE;
    return words->len == 0;
}

gboolean selection_check_node(const char *flag, const char *word, const Run *const *runs,
                              unsigned n_runs, GError **error)
{
    for (unsigned r = 0; r < n_runs; r++)
        for (uint32_t i = 0; i < runs[r]->n_nodes; i++)
            if (node_matches(&runs[r]->nodes[i], word))
                return TRUE;
    g_autoptr(GString) names = g_string_new(NULL);
    for (uint32_t i = 0; i < runs[0]->n_nodes && i < 8; i++)
        g_string_append_printf(names, "%s%s (%s)", i ? ", " : "", runs[0]->nodes[i].name,
                               node_id(&runs[0]->nodes[i]).text);
    return misuse(error, "%s: there is no node %s; the run has %s%s", flag, word, names->str,
                  runs[0]->n_nodes > 8 ? " and more" : "");
}

gboolean selection_check(const GArray *nodes, const GArray *matrices, const Run *const *runs,
                         unsigned n_runs, GError **error)
{
    for (guint i = 0; i < nodes->len; i++)
        if (!selection_check_node("--nodes", WORD(nodes, i), runs, n_runs, error))
            return FALSE;
    for (guint i = 0; i < matrices->len; i++) {
        gboolean found = FALSE;
        for (unsigned r = 0; r < n_runs; r++)
            found |= run_find_matrix(runs[r], WORD(matrices, i)) != NONE;
        g_autofree char *names = run_matrix_names(runs[0]);
        if (!found)
            return misuse(error, "--matrix: there is no matrix %s; the run has %s",
                          WORD(matrices, i), names);
    }
    return TRUE;
}

gboolean selection_turns(Orientation orientation, const Matrix *matrix)
{
    return matrix->origin != GRID_ORDER &&
           (orientation == ORIENT_UPRIGHT ? matrix->transposed : orientation == ORIENT_ROW_FIRST);
}
