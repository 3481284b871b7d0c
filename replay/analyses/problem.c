#include "replay/analyses/problem.h"

/* Sizes and flops may differ by this share, since tasks.rec rounds the flops, and the size of a
 * compressed tile can follow from the order of a sum. */
#define TOLERANCE 0.01

int64_t problem_working_set(const Run *run, Scope scope)
{
    if (run->sizeless || !run_knows(run, KNOWS_OPERANDS))
        return UNKNOWN;
    g_autofree uint8_t *used = g_new0(uint8_t, run->n_tiles + 1);
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < run->n_operands; i++) {
        uint32_t tile = run->operands[i].tile;
        if (!tile_is_selected(scope.selected_tiles, tile) ||
            !scope_has_time(scope, run->tasks[run->operands[i].task].start))
            continue;
        bytes += used[tile] ? 0 : run->tiles[tile].most_bytes;
        used[tile] = TRUE;
    }
    return (int64_t)MIN(bytes, INT64_MAX);
}

static uint64_t scramble(uint64_t bits)
{
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    bits += odd;
    bits = (bits ^ bits >> 32) * odd;
    return (bits ^ bits >> 32) * odd;
}

/* Sums do not depend on the order of registration. Each term is scrambled first, or columns 0 and
 * 30 would add up to the same as 10 and 20. Names are left out, since not every format has them. */
static uint64_t hash_tiles(const Run *run)
{
    uint64_t all = 0;
    for (const Matrix *matrix = run->matrices; matrix < run->matrices + run->n_matrices; matrix++) {
        uint64_t own = map_key(matrix->columns, matrix->rows);
        for (uint32_t i = matrix->first_tile; i < matrix->first_tile + matrix->n_tiles; i++)
            own += scramble(map_key((uint32_t)run->tiles[i].x, (uint32_t)run->tiles[i].y));
        all += scramble(own);
    }
    return all;
}

static uint32_t count_reducing_tasks(const Run *run)
{
    uint32_t count = 0, last = NONE;
    for (const Operand *at = run->operands; at < run->operands + run->n_operands; at++)
        if ((at->access & ACCESS_REDUCE) && at->task != last) {
            last = at->task;
            count++;
        }
    return count;
}

Problem run_problem(const Run *run)
{
    gboolean has_tasks = run_knows(run, KNOWS_TASKS);
    int64_t working_set = problem_working_set(run, WHOLE_RUN);
    double flops = run_flops(run);
    return (Problem){.tasks = has_tasks ? (double)run->n_tasks : NAN,
                     .reducing_tasks =
                         run_knows(run, KNOWS_OPERANDS) ? (double)count_reducing_tasks(run) : NAN,
                     .working_set_bytes = working_set == UNKNOWN ? NAN : (double)working_set,
                     .flops = flops > 0 ? flops : NAN,
                     .nodes = has_tasks ? 0 : run->n_nodes,
                     .tiles = hash_tiles(run)};
}

/* Which is not so if either is NAN. */
static gboolean differ(double a, double b, double tolerance)
{
    return fabs(a - b) > tolerance * fmax(a, b);
}

gboolean problems_match(const Problem *a, const Problem *b)
{
    gboolean both_reduce = a->reducing_tasks > 0 && b->reducing_tasks > 0;
    return !(both_reduce ? differ(a->reducing_tasks, b->reducing_tasks, 0)
                         : differ(a->tasks, b->tasks, 0)) &&
           !differ(a->working_set_bytes, b->working_set_bytes, TOLERANCE) &&
           !differ(a->flops, b->flops, TOLERANCE) && !differ(a->nodes, b->nodes, 0) &&
           (a->tiles == b->tiles || !a->tiles || !b->tiles);
}

static double known_of(double a, double b)
{
    return isnan(a) ? b : a;
}

void problem_complete(Problem *problem, const Problem *same)
{
    *problem = (Problem){known_of(problem->tasks, same->tasks),
                         known_of(problem->reducing_tasks, same->reducing_tasks),
                         known_of(problem->working_set_bytes, same->working_set_bytes),
                         known_of(problem->flops, same->flops),
                         known_of(problem->nodes, same->nodes),
                         problem->tiles ? problem->tiles : same->tiles};
}

static uint64_t as_count(double value)
{
    return (uint64_t)fmin(value, 0x1p63);
}

static ShortText describe(const Problem *problem)
{
    ShortText text = short_text("tasks unknown");
    if (!isnan(problem->tasks))
        text = short_text("%s task%s", format_count(as_count(problem->tasks)).text,
                          plural(as_count(problem->tasks)));
    else if (problem->nodes > 0)
        text = short_text("%s nodes, tasks unknown", format_count(as_count(problem->nodes)).text);
    if (!isnan(problem->working_set_bytes))
        text = short_text("%s on %s", text.text,
                          format_bytes(as_count(problem->working_set_bytes)).text);
    return isnan(problem->flops) ? text : short_text("%s, %.3g flops", text.text, problem->flops);
}

char *problems_contrast(const Problem *a, const Problem *b)
{
    ShortText first = describe(a), second = describe(b);
    return g_strdup_printf("%s; against %s", first.text,
                           g_str_equal(first.text, second.text) ? "tiles at other coordinates"
                                                                : second.text);
}
