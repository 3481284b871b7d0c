#include "replay/campaign/columns.h"

#include "replay/analyses/floor.h"

#include <math.h>

static double floor_time(const double *figures)
{
    return figures[COLUMN_FLOOR];
}

static double rate_at_floor(const double *figures)
{
    return figures[COLUMN_FLOOR] > 0
               ? figures[COLUMN_GFLOPS] * figures[COLUMN_MAKESPAN] / figures[COLUMN_FLOOR]
               : NAN;
}

static double optimal_bytes(const double *figures)
{
    return figures[COLUMN_MOVED] - figures[COLUMN_BYTES_ABOVE_OPTIMAL];
}

/* The other nodes' loads stay as they were, so that the gap to `loads` is `loads_above_optimal`. */
static double optimal_loads(const double *figures)
{
    return figures[COLUMN_LOADS] - figures[COLUMN_ABOVE_OPTIMAL];
}

static double once(const double *figures)
{
    return isnan(figures[COLUMN_TIMES_OPTIMAL]) ? NAN : 1;
}

#define COUNT QUANTITY_COUNT
#define BYTES QUANTITY_BYTES
#define TIME QUANTITY_MILLISECONDS
#define RATIO QUANTITY_RATIO

/* clang-format off */
const ColumnInfo column_table[N_COLUMNS] = {
    {"makespan_ms", "makespan", "Makespan", TIME, BEST_LEAST, floor_time},
    {"moved_bytes", "moved", "Data moved", BYTES, BEST_LEAST, optimal_bytes},
    {"loads", "loads", "Loads", COUNT, BEST_LEAST, optimal_loads},
    {"reloads", "reloads", "Reloads", COUNT, BEST_LEAST, NULL},
    {"avoidable_reloads", "avoidable", "Avoidable reloads", COUNT, BEST_LEAST, NULL},
    {"evictions", "evictions", "Evictions", COUNT, BEST_LEAST, NULL},
    {"loads_above_optimal", "above optimal", "Loads above optimal", COUNT, BEST_LEAST, NULL},
    {"times_optimal", "times optimal", "Loads over optimal loads", RATIO, BEST_LEAST, once},
    {"makespan_ratio", "makespan ratio", "Makespan over the baseline's", RATIO, BEST_LEAST, NULL},
    {"moved_bytes_ratio", "moved ratio", "Data moved over the baseline's", RATIO, BEST_LEAST, NULL},
    {"loads_ratio", "loads ratio", "Loads over the baseline's", RATIO, BEST_LEAST, NULL},
    {"reloads_ratio", "reloads ratio", "Reloads over the baseline's", RATIO, BEST_LEAST, NULL},
    {"avoidable_reloads_ratio", "avoidable ratio", "Avoidable reloads over the baseline's", RATIO, BEST_LEAST, NULL},
    {"evictions_ratio", "evictions ratio", "Evictions over the baseline's", RATIO, BEST_LEAST, NULL},
    {"loads_above_optimal_ratio", "above optimal ratio", "Loads above optimal over the baseline's", RATIO, BEST_LEAST, NULL},
    {"diverges_at_task", "diverges at", "First task that differs", COUNT, BEST_NONE, NULL},
    {"flops", "flops", "Flops", COUNT, BEST_NONE, NULL},
    {"gflops", "GFlop/s", "GFlop/s", QUANTITY_REAL, BEST_GREATEST, rate_at_floor},
    {"working_set_bytes", "working set", "Working set", BYTES, BEST_NONE, NULL},
    {"memory_bytes", "memory", "Memory", BYTES, BEST_NONE, NULL},
    {"working_nodes", "nodes", "Working nodes", COUNT, BEST_NONE, NULL},
    {"workers", "workers", "Workers", COUNT, BEST_NONE, NULL},
    {"tasks", "tasks", "Tasks", COUNT, BEST_NONE, NULL},
    {"first_loads", "first loads", "First loads", COUNT, BEST_LEAST, NULL},
    {"placement_loads", "placement", "Loads due to placement", COUNT, BEST_LEAST, NULL},
    {"order_loads", "task order", "Loads due to the task order", COUNT, BEST_LEAST, NULL},
    {"choice_loads", "choices", "Loads due to choices", COUNT, BEST_LEAST, NULL},
    {"other_loads", "other loads", "Loads into the other nodes", COUNT, BEST_LEAST, NULL},
    {"optimal_loads", "optimal loads", "Optimal loads", COUNT, BEST_LEAST, NULL},
    {"bytes_above_optimal", "moved above optimal", "Data moved above optimal", BYTES, BEST_LEAST, NULL},
    {"computing_ms", "computing", "Workers' time computing", TIME, BEST_NONE, NULL},
    {"loading_ms", "loading", "Workers' time loading", TIME, BEST_LEAST, NULL},
    {"making_room_ms", "making room", "Workers' time making room", TIME, BEST_LEAST, NULL},
    {"idle_ms", "idle", "Workers' time idle", TIME, BEST_LEAST, NULL},
    {"floor_ms", "floor", "Floor of the makespan", TIME, BEST_LEAST, NULL},
};
/* clang-format on */

static double in_milliseconds(Time time)
{
    return summary_real(time) / MILLISECOND;
}

static gboolean does_work(const Summary *summary, uint32_t node)
{
    const Run *run = summary->run;
    return node_kind_does_work(run->nodes[node].kind, run->busy_kinds) &&
           summary->nodes[node].tasks > 0;
}

/* A trace does not state a memory's size, but a node that evicted was full at its peak. One that
 * never did is taken to be as large as the largest that did. */
static double memory_of_working_nodes(const Summary *summary)
{
    double largest = NAN, sum = 0;
    for (uint32_t i = 0; i < summary->run->n_nodes; i++)
        if (does_work(summary, i) && summary->nodes[i].evictions > 0)
            largest = fmax(largest, summary_real(summary->nodes[i].peak_bytes));
    for (uint32_t i = 0; i < summary->run->n_nodes; i++) {
        double peak = summary_real(summary->nodes[i].peak_bytes);
        if (does_work(summary, i))
            sum += summary->nodes[i].evictions > 0 ? peak : fmax(peak, largest);
    }
    return isnan(largest) ? NAN : sum;
}

static void count_working_nodes(const Summary *summary, double figures[N_COLUMNS])
{
    double count = 0;
    for (uint32_t i = 0; i < summary->run->n_nodes; i++)
        count += does_work(summary, i);
    gboolean has_tasks = summary->total.tasks > 0;
    figures[COLUMN_WORKING_NODES] = has_tasks ? count : NAN;
    figures[COLUMN_WORKERS] = has_tasks ? (double)summary->n_working : NAN;
}

void columns_of_summary(const Summary *summary, double figures[N_COLUMNS])
{
    const NodeSummary *total = &summary->total;
    for (Column column = 0; column < N_COLUMNS; column++)
        figures[column] = NAN;
    if (run_knows(summary->run, KNOWS_TIMES))
        figures[COLUMN_MAKESPAN] = in_milliseconds(interval_length(summary->window));
    figures[COLUMN_MOVED] = summary_real(total->loaded_bytes);
    figures[COLUMN_LOADS] = summary_real(total->loads);
    figures[COLUMN_RELOADS] = summary_real(total->reloads);
    figures[COLUMN_AVOIDABLE] = summary_real(total->avoidable_reloads);
    figures[COLUMN_EVICTIONS] = summary_real(total->evictions);
    figures[COLUMN_ABOVE_OPTIMAL] = figures[COLUMN_CHOICE_LOADS] =
        summary_real(total->choice_loads);
    figures[COLUMN_BYTES_ABOVE_OPTIMAL] = summary_real(total->bytes_above_optimal);
    figures[COLUMN_TIMES_OPTIMAL] = summary_times_optimal(summary);
    figures[COLUMN_FLOPS] = summary->flops > 0 ? summary->flops : NAN;
    figures[COLUMN_GFLOPS] = summary_flop_rate(summary) / 1e9;
    figures[COLUMN_WORKING_SET] = summary_real(summary->working_set_bytes);
    figures[COLUMN_TASKS] = summary_real(total->tasks);
    figures[COLUMN_FIRST_LOADS] = summary_real(total->first_loads);
    figures[COLUMN_PLACEMENT_LOADS] = summary_real(total->placement_loads);
    figures[COLUMN_ORDER_LOADS] = summary_real(total->order_loads);
    figures[COLUMN_OTHER_LOADS] = summary_real(total->loads) - summary_real(summary->worked_loads);
    figures[COLUMN_OPTIMAL_LOADS] = summary_real(total->optimal_loads);
    for (Activity activity = 0; activity < N_ACTIVITIES; activity++)
        figures[COLUMN_TIMES + activity] = in_milliseconds(total->time[activity]);
    count_working_nodes(summary, figures);
    if (scope_is_whole(summary->scope)) {
        figures[COLUMN_MEMORY] = memory_of_working_nodes(summary);
        figures[COLUMN_FLOOR] = in_milliseconds(floor_of(summary).time);
    }
}

static Time as_time(double milliseconds)
{
    return llround(fmin(milliseconds * MILLISECOND, 0x1p62));
}

ShortText column_format(Column column, double value)
{
    Quantity quantity = column_table[column].quantity;
    if (isnan(value))
        return short_text("?");
    if (quantity == TIME)
        return value > 0 ? format_span(as_time(value)) : short_text("0");
    if (quantity == RATIO)
        return short_text("%.2f×", value);
    if (value >= 0x1p63 || (quantity == QUANTITY_REAL && value < 100))
        return short_text("%.3g", value);
    return quantity == BYTES ? format_bytes(llround(value)) : format_count(llround(value));
}

ShortText column_format_forecast(Column column, double value)
{
    if (!(value > 0))
        return column_format(column, value);
    if (column_table[column].quantity == TIME)
        return forecast_format_mark(value * MILLISECOND);
    return short_text("~%s", column_format(column, forecast_round(value)).text);
}

ShortText column_format_exact(Column column, double value)
{
    Quantity quantity = column_table[column].quantity;
    return isnan(value)                             ? short_text("%s", "")
           : quantity == TIME                       ? format_exact_ms(as_time(value))
           : quantity == COUNT || quantity == BYTES ? short_text("%.0f", value)
                                                    : short_text("%.6g", value);
}

double column_unit(Column column, double largest, const char **name)
{
    *name = NULL;
    if (column_table[column].quantity == BYTES)
        return byte_unit(largest, name);
    if (column_table[column].quantity != TIME)
        return 1;
    *name = largest >= 1e4 ? "s" : largest >= 1 ? "ms" : "µs";
    return (double)time_unit_named(*name, 0) / MILLISECOND;
}
