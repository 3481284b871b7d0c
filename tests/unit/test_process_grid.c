/* Ranks take their places from a topology, or from row and column communicators. */
#include "replay/readers/mpi/process_grid.h"

static Trace *new_ranks(uint32_t count)
{
    Trace *trace = trace_new();
    for (uint32_t rank = 0; rank < count; rank++)
        trace_node(trace, rank, 0);
    return trace;
}

/* `picture` has a digit for each rank, and a blank between rows. */
static void assert_grid(const Trace *trace, const char *picture)
{
    g_auto(GStrv) rows = g_strsplit(picture, " ", -1);
    for (int row = 0; rows[row]; row++) {
        for (int column = 0; rows[row][column]; column++) {
            g_assert_cmpint(TRACE_NODE(trace, rows[row][column] - '0')->column, ==, column);
            g_assert_cmpint(TRACE_NODE(trace, rows[row][column] - '0')->row, ==, row);
        }
    }
}

/* Each word of `text` is a communicator. A NULL `picture` means that they make no grid. */
static void check_communicators(uint32_t count, const char *text, const char *picture)
{
    g_autoptr(Trace) trace = new_ranks(count);
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_auto(GStrv) parts = g_strsplit(text, " ", -1);
    for (char **part = parts; *part; part++) {
        GArray *members = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        for (const char *digit = *part; *digit; digit++)
            g_array_append_vals(members, &(uint32_t){*digit - '0'}, 1);
        g_ptr_array_add(lists, members);
    }
    g_assert_cmpint(process_grid_from_communicators(trace, lists), ==, picture != NULL);
    if (picture)
        assert_grid(trace, picture);
    else
        g_assert_cmpint(TRACE_NODE(trace, 0)->column, ==, -1);
}

static void test_communicators(void)
{
    check_communicators(6, "012345 0 012 03 14 25 345", "012 345");
    check_communicators(6, "024 01 135 23 45", "024 135");
    check_communicators(4, "01 01 23 23 02 13", "01 23");
    check_communicators(4, "30 12 10 23", "21 30");
}

static void test_no_grid(void)
{
    check_communicators(4, "0123 01 23", NULL);
    check_communicators(6, "012 345 03 14", NULL);
    check_communicators(4, "01 02 19 28", NULL);
}

static void test_topology(void)
{
    g_autoptr(GArray) positions = g_array_new(FALSE, FALSE, sizeof(GridPosition));
    for (uint32_t i = 0; i < 8; i++)
        g_array_append_vals(positions, &(GridPosition){7 - i, {i / 4, i / 2 % 2, i % 2}}, 1);
    g_autoptr(Trace) trace = new_ranks(8), larger = new_ranks(9), clashing = new_ranks(8);
    g_assert_true(process_grid_from_topology(trace, positions));
    assert_grid(trace, "7654 3210");
    g_assert_false(process_grid_from_topology(larger, positions));
    g_array_index(positions, GridPosition, 0).coordinates[2] = 1;
    g_assert_false(process_grid_from_topology(clashing, positions));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/process-grid/communicators", test_communicators);
    g_test_add_func("/process-grid/no-grid", test_no_grid);
    g_test_add_func("/process-grid/topology", test_topology);
    return g_test_run();
}
