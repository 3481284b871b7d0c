#include "replay/campaign/scaling.h"

#include "base/error.h"

#include <math.h>

/* Peaks within this share of each other show one size of memory, which tiles fill unevenly. */
#define SAME_MEMORY 0.1

/* What the steps of scaling_new() share. */
typedef struct {
    const Campaign *campaign;
    uint64_t node_memory;
    GArray *settings; /* that do not make a line */
    Scaling *scaling;
} ScalingBuilder;

typedef struct {
    double x;
    const RunFigures *run;
} PlacedRun;

static int by_x(gconstpointer a, gconstpointer b)
{
    double left = *(const double *)a, right = *(const double *)b; /* each type starts with its x */
    return (left > right) - (left < right);
}

/* As against a setting, or a property of the problem or the machine. */
static gboolean is_measured(Variable variable)
{
    return variable < N_COLUMNS && column_table[variable].best != BEST_NONE;
}

/* Repeats of a run may differ in a measured x, such as the makespan. They all get its median. */
static GArray *place_runs(const ScalingBuilder *builder, const RunGroup *line)
{
    Scaling *scaling = builder->scaling;
    GArray *placed = g_array_new(FALSE, FALSE, sizeof(PlacedRun));
    g_autoptr(GArray) repeats = groups_by(builder->campaign, line, builder->settings);
    gboolean x_is_measured = builder->campaign->goes_by_fields && is_measured(scaling->x);
    for (guint r = 0; r < repeats->len; r++) {
        const RunGroup *group = RUN_GROUP(repeats, r);
        double median = group_median(group, scaling->x);
        for (guint i = 0; i < group->runs->len; i++) {
            const RunFigures *run = GROUP_RUN(group, i);
            double x = run->values[scaling->x];
            if (!isnan(x) && !isnan(run->values[scaling->y]))
                g_array_append_vals(placed, &(PlacedRun){x_is_measured ? median : x, run}, 1);
            else if (scaling->n_unknown++ == 0)
                scaling->first_unknown = run->label;
        }
    }
    g_array_sort(placed, by_x);
    return placed;
}

static gboolean is_near(double a, double b)
{
    return fabs(a - b) <= SAME_MEMORY * fmax(a, b);
}

/* NAN unless the runs that show the size of their memory agree on it. */
static double memory_of(const RunGroup *group)
{
    double median = group_median(group, COLUMN_MEMORY);
    for (guint i = 0; i < group->runs->len; i++) {
        double own = GROUP_RUN(group, i)->values[COLUMN_MEMORY];
        if (!isnan(own) && !is_near(own, median))
            return NAN;
    }
    return median;
}

static ScalingPoint point_of(const ScalingBuilder *builder, double x, const RunGroup *group)
{
    Scaling *scaling = builder->scaling;
    Variable y = scaling->y;
    ScalingPoint point = {x,
                          variable_text(GROUP_RUN(group, 0), scaling->x),
                          group_median(group, y),
                          .least = INFINITY,
                          .greatest = -INFINITY,
                          .working_set = group_median(group, COLUMN_WORKING_SET),
                          .n_nodes = group_median(group, COLUMN_WORKING_NODES)};
    point.memory =
        builder->node_memory ? (double)builder->node_memory * point.n_nodes : memory_of(group);
    scaling->mixes_memories |=
        isnan(memory_of(group)) && !isnan(group_median(group, COLUMN_MEMORY));
    g_autoptr(GArray) optima = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < group->runs->len; i++) {
        const RunFigures *run = GROUP_RUN(group, i);
        point.least = fmin(point.least, run->values[y]);
        point.greatest = fmax(point.greatest, run->values[y]);
        if (y < N_COLUMNS && column_table[y].optimum)
            g_array_append_vals(optima, &(double){column_table[y].optimum(run->values)}, 1);
        for (guint s = 0; s < builder->settings->len; s++) {
            Variable setting = g_array_index(builder->settings, Variable, s);
            if (run->values[setting] != GROUP_RUN(group, 0)->values[setting])
                scaling->mixed = variable_name(builder->campaign, setting);
        }
        scaling->on_gpus &= run->on_gpus;
    }
    point.optimum = median_of(optima);
    scaling->has_optimum |= !isnan(point.optimum);
    scaling->fewest_runs = MIN(scaling->fewest_runs, group->runs->len);
    scaling->most_runs = MAX(scaling->most_runs, group->runs->len);
    return point;
}

/* The index of the group that has the run, which one of them does. */
static guint find_group(const GArray *groups, const RunFigures *run)
{
    guint index = 0;
    while (!g_ptr_array_find(RUN_GROUP(groups, index)->runs, run, NULL))
        index++;
    return index;
}

static void set_family(ScalingLine *line, const ScalingBuilder *builder, const RunFigures *run)
{
    line->family = line->name;
    line->variant = builder->scaling->lines->len;
    if (builder->campaign->by->len < 2)
        return;
    g_autoptr(GArray) others = g_array_copy(builder->campaign->by);
    line->family = variable_text(run, g_array_index(others, Variable, 0));
    g_autoptr(GArray) variants =
        groups_by(builder->campaign, NULL, g_array_remove_index(others, 0));
    line->variant = find_group(variants, run);
}

static void add_line(const ScalingBuilder *builder, const RunGroup *group)
{
    g_autoptr(GArray) placed = place_runs(builder, group);
    if (placed->len == 0)
        return;
    ScalingLine line = {group->name, .points = g_array_new(FALSE, FALSE, sizeof(ScalingPoint))};
    set_family(&line, builder, GROUP_RUN(group, 0));
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    const PlacedRun *first = &g_array_index(placed, PlacedRun, 0), *last = first + placed->len - 1;
    for (const PlacedRun *at = first; at <= last; at++) {
        g_ptr_array_add(runs, (gpointer)at->run);
        if (at < last && at[1].x == at->x)
            continue;
        ScalingPoint point = point_of(builder, at->x, &(RunGroup){.runs = runs});
        g_array_append_val(line.points, point);
        g_ptr_array_set_size(runs, 0);
    }
    g_array_append_val(builder->scaling->lines, line);
}

/* The line's one size of memory, or NAN if that or its count of nodes changes along it. */
static double steady_memory(const ScalingLine *line)
{
    double memory = NAN;
    for (guint i = 0; i < line->points->len; i++) {
        const ScalingPoint *point = LINE_POINT(line, i);
        if (point->n_nodes > LINE_POINT(line, line->points->len - 1)->n_nodes ||
            (!isnan(memory) && !isnan(point->memory) && !is_near(memory, point->memory)))
            return NAN;
        memory = fmax(memory, point->memory);
    }
    return memory;
}

/* How many times the working set fills the memory of one working node, or of all. */
static double fullness(const ScalingPoint *point, double steady, gboolean of_one)
{
    return point->working_set /
           (!isnan(steady) ? steady : point->memory / (of_one ? point->n_nodes : 1));
}

/* Between two points, sizes are taken to be powers of x, as a matrix's is of its side. */
static double find_crossing(const ScalingLine *line, double steady, gboolean of_one)
{
    for (guint i = 1; i < line->points->len; i++) {
        const ScalingPoint *a = LINE_POINT(line, i - 1), *b = LINE_POINT(line, i);
        double before = log(fullness(a, steady, of_one)), after = log(fullness(b, steady, of_one));
        if (!isfinite(before) || !isfinite(after) || before * after > 0 || before == after)
            continue;
        double share = before / (before - after);
        return a->x > 0 ? a->x * pow(b->x / a->x, share) : a->x + share * (b->x - a->x);
    }
    return NAN;
}

static void add_mark(Scaling *scaling, const ScalingLine *line, gboolean of_one)
{
    double n_nodes = LINE_POINT(line, line->points->len - 1)->n_nodes,
           bytes = steady_memory(line) / (of_one ? n_nodes : 1);
    MemoryMark mark = {scaling->x == COLUMN_WORKING_SET && !isnan(bytes)
                           ? bytes
                           : find_crossing(line, bytes, of_one),
                       of_one || !(n_nodes >= 1) ? 1 : (unsigned)fmin(n_nodes, LIMIT_NODES), bytes};
    for (guint i = 0; i < scaling->marks->len; i++) {
        const MemoryMark *other = &g_array_index(scaling->marks, MemoryMark, i);
        if (other->n_nodes == mark.n_nodes &&
            (isnan(bytes) ? is_near(other->x, mark.x) : is_near(other->bytes, bytes)))
            return;
    }
    if (!isnan(mark.x))
        g_array_append_val(scaling->marks, mark);
}

/* Where all lines have one memory, the size of a single node is marked too: tiles that several
 * nodes read are held by each, so evictions start between the two marks. */
static void add_marks(Scaling *scaling)
{
    for (guint i = 0; i < scaling->lines->len; i++)
        add_mark(scaling, SCALING_LINE(scaling, i), FALSE);
    for (guint i = 0; i < scaling->lines->len && scaling->marks->len == 1; i++)
        add_mark(scaling, SCALING_LINE(scaling, i), TRUE);
    g_array_sort(scaling->marks, by_x);
}

static gboolean check_known(const Campaign *campaign, const char *flag, Variable variable,
                            GError **error)
{
    if (variable >= N_COLUMNS || campaign_knows(campaign, variable))
        return TRUE;
    if (variable == COLUMN_GFLOPS || variable == COLUMN_FLOPS)
        return fail(error,
                    "%s %s: these runs do not state their tasks' flops; pass STARPU_FLOPS with "
                    "each task, or chart another column, such as makespan_ms",
                    flag, column_table[variable].key);
    return fail(error, "%s %s: is unknown in all these runs; --csv shows which columns they have",
                flag, column_table[variable].key);
}

static gboolean choose_axes(Scaling *scaling, const Campaign *campaign, GError **error)
{
    scaling->x = campaign->x != NONE ? campaign->x : COLUMN_WORKING_SET;
    scaling->y = campaign->y->len > 0                      ? g_array_index(campaign->y, Variable, 0)
                 : campaign_knows(campaign, COLUMN_GFLOPS) ? COLUMN_GFLOPS
                                                           : COLUMN_MOVED;
    if (!variable_is_number(campaign, scaling->y))
        return misuse(error, "--y %s: is text; give a number, such as gflops or moved_bytes",
                      variable_name(campaign, scaling->y));
    return check_known(campaign, "--x", scaling->x, error) &&
           check_known(campaign, "--y", scaling->y, error);
}

static void clear_line(gpointer line)
{
    g_array_unref(((ScalingLine *)line)->points);
}

Scaling *scaling_new(const Campaign *campaign, uint64_t node_memory, GError **error)
{
    g_autoptr(Scaling) scaling = g_new(Scaling, 1);
    *scaling = (Scaling){.lines = g_array_new(FALSE, FALSE, sizeof(ScalingLine)),
                         .marks = g_array_new(FALSE, FALSE, sizeof(MemoryMark)),
                         .on_gpus = TRUE,
                         .fewest_runs = G_MAXUINT};
    g_array_set_clear_func(scaling->lines, clear_line);
    if (!choose_axes(scaling, campaign, error))
        return NULL;
    g_autoptr(GArray) groups = groups_by(campaign, NULL, campaign->by);
    if (groups->len > LIMIT_LINES) {
        (void)misuse(
            error,
            "that is %s lines, from \"%s\" to \"%s\", and a chart takes %d; choose runs with "
            "--where, or give another --by",
            format_count(groups->len).text, RUN_GROUP(groups, 0)->name,
            RUN_GROUP(groups, groups->len - 1)->name, LIMIT_LINES);
        return NULL;
    }
    g_autoptr(GArray) settings = campaign_settings(campaign, campaign->by);
    for (guint i = 0; i < groups->len; i++)
        add_line(&(ScalingBuilder){campaign, node_memory, settings, scaling}, RUN_GROUP(groups, i));
    if (scaling->lines->len == 0) {
        (void)fail(error, "no run has both %s and %s; --csv shows which columns they have",
                   variable_name(campaign, scaling->x), variable_name(campaign, scaling->y));
        return NULL;
    }
    if (variable_is_number(campaign, scaling->x) && !is_measured(scaling->x))
        add_marks(scaling);
    return g_steal_pointer(&scaling);
}

void scaling_drop_marks(Scaling *scaling)
{
    g_array_set_size(scaling->marks, 0);
    scaling->has_optimum = FALSE;
    for (guint i = 0; i < scaling->lines->len; i++)
        for (guint p = 0; p < SCALING_LINE(scaling, i)->points->len; p++)
            LINE_POINT(SCALING_LINE(scaling, i), p)->optimum = NAN;
}

void scaling_free(Scaling *scaling)
{
    g_array_unref(scaling->lines);
    g_array_unref(scaling->marks);
    g_free(scaling);
}
