#include "cli/reports/stats.h"

#include "cli/reports/prose.h"
#include "replay/analyses/tile_history.h"
#include "replay/explanation/lever_text.h"
#include "replay/model/laws.h"

#include <stdio.h>

#define MATRICES_SHOWN 12
#define LINKS_SHOWN 20
#define SWEEPS_SHOWN 8
#define RANKS_SHOWN 32
#define FINDINGS_SHOWN 10

static ShortText size_of(const Run *run, uint64_t bytes)
{
    return run->sizeless ? short_text("size unknown") : format_bytes(bytes);
}

void report_simulation(const Run *run)
{
    if (forecast_exists(run->forecast))
        prose_print("",
                    "Simulated run: %s. Its times are a forecast: a real run should take %s; %s.",
                    run->simulation, forecast_format_range(run->forecast).text,
                    explanation_of_replay_error(run->forecast.replay_error));
    else if (run->simulation)
        prose_print("", "Simulated run: %s. There is no forecast of time%s%s.", run->simulation,
                    run->no_forecast ? ", as " : "", run->no_forecast ? run->no_forecast : "");
}

void report_scope(const Summary *summary)
{
    Scope scope = summary->scope;
    if (scope_is_whole(scope))
        return;
    printf("Counting only");
    if (scope.selected_tiles)
        printf(" %s of the %s tiles", format_count(scope_count_tiles(scope, summary->run)).text,
               format_count(summary->run->n_tiles).text);
    if (scope.interval.start != LONG_AGO)
        printf(" from %s ms", format_exact_ms(scope.interval.start).text);
    if (scope.interval.end != NEVER)
        printf(" up to %s ms", format_exact_ms(scope.interval.end).text);
    puts(scope.selected_tiles ? ". The times of workers cover all tiles." : ".");
}

/* The warnings say more, but are not kept when this report is. */
static void print_failed_laws(const Run *run)
{
    for (Law law = 0; law < N_LAWS; law++)
        if (law_violations(run, law).count > 0)
            printf("Law %d fails (%s), so the figures that rest on it are unknown.\n", law + 1,
                   law_text(law));
}

static ShortText grid_of(const Matrix *matrix)
{
    return matrix->transposed
               ? short_text("transposed: the first coordinate is the row")
               : short_text("%sfrom %s", matrix_grid_is_inferred(matrix) ? "inferred " : "",
                            grid_origin_name(matrix->origin));
}

static void print_overview(const Summary *summary)
{
    const Run *run = summary->run;
    uint64_t tasks = 0, transfers = 0;
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        tasks += summary->end->nodes[i].tasks;
        transfers += summary->end->nodes[i].loads;
    }
    printf("%s trace: ", run->format);
    if (run->knows & KNOWS_TASKS)
        printf("%s task%s", format_count(tasks).text, plural(tasks));
    else if (!(run->knows & KNOWS_TRANSFERS))
        printf("no task or transfer recorded");
    else
        printf("%s transfer%s", format_count(transfers).text, plural(transfers));
    if (run_knows(run, KNOWS_TIMES))
        printf(" in %s",
               forecast_format_span(run->forecast, interval_length(summary->window)).text);
    if (!run->simulation)
        printf(", from %s ms to %s ms", format_exact_ms(summary->window.start).text,
               format_exact_ms(summary->window.end).text);
    if (summary->total.loaded_bytes != UNKNOWN)
        printf("; %s moved", format_bytes(summary->total.loaded_bytes).text);
    putchar('\n');
    if (run->settings)
        printf("StarPU's settings: %s\n", *run->settings ? run->settings : "its defaults");
    print_failed_laws(run);
    if (run->n_matrices == 0)
        return;
    puts("\nMatrices");
    Table *table = table_new(FALSE, "name,columns,rows,tiles,size,grid");
    for (const Matrix *matrix = run->matrices;
         matrix < run->matrices + MIN(run->n_matrices, MATRICES_SHOWN); matrix++) {
        uint64_t bytes = 0;
        for (uint32_t i = 0; i < matrix->n_tiles; i++)
            bytes += run->tiles[matrix->first_tile + i].most_bytes;
        table_text(table, matrix->name);
        table_count(table, matrix->transposed ? matrix->rows : matrix->columns);
        table_count(table, matrix->transposed ? matrix->columns : matrix->rows);
        table_count(table, matrix->n_tiles);
        table_bytes(table, bytes ? (int64_t)bytes : UNKNOWN);
        table_text(table, grid_of(matrix).text);
    }
    table_finish(table);
    if (run->n_matrices > MATRICES_SHOWN)
        printf("  and %u more, which --json lists\n", run->n_matrices - MATRICES_SHOWN);
}

static void print_nodes(const Summary *summary)
{
    const Run *run = summary->run;
    puts("\nNodes");
    Table *table = table_new(FALSE, "id,name,tasks,loads,loaded,reloads,avoidable,evictions,"
                                    "invalidated,peak tiles,peak");
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        const NodeSummary *node = &summary->nodes[i];
        table_text(table, node_id(&run->nodes[i]).text);
        table_text(table, run->nodes[i].name);
        table_count(table, node->tasks);
        table_count(table, node->loads);
        table_bytes(table, node->loaded_bytes);
        table_count(table, node->reloads);
        table_count(table, node->avoidable_reloads);
        table_count(table, node->evictions);
        table_count(table, node->invalidations);
        table_count(table, node->peak_tiles);
        table_bytes(table, node->peak_bytes);
    }
    table_finish(table);
}

static void print_time(const Summary *summary)
{
    const Run *run = summary->run;
    if (summary->total.time[ACTIVITY_COMPUTING] == UNKNOWN)
        return;
    puts("\nTime of each node's workers");
    Table *table = table_new(FALSE, "node,computing,loading,making room,idle,");
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        const NodeSummary *node = &summary->nodes[i];
        if (node->tasks <= 0)
            continue;
        table_text(table, run->nodes[i].name);
        for (Activity activity = 0; activity < N_ACTIVITIES; activity++)
            table_span(table, node->time[activity]);
        table_text(table, node->time_is_estimate ? "estimated; `tilereel why` says how" : "");
    }
    table_finish(table);
}

static int by_wait_then_bytes(gconstpointer left, gconstpointer right)
{
    const NodeSummary *a = *(NodeSummary *const *)left, *b = *(NodeSummary *const *)right;
    return a->waited != b->waited ? COMPARE(b->waited, a->waited)
                                  : COMPARE(b->loaded_bytes, a->loaded_bytes);
}

/* The nodes of a run with no tiles, which may be thousands of ranks. */
static void print_ranks(const Summary *summary)
{
    const Run *run = summary->run;
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    for (uint32_t i = 0; i < run->n_nodes; i++)
        g_ptr_array_add(shown, &summary->nodes[i]);
    if (run->n_nodes > RANKS_SHOWN) {
        g_ptr_array_sort(shown, by_wait_then_bytes);
        g_ptr_array_set_size(shown, RANKS_SHOWN / 2);
        printf("\nThe %u nodes of %u that %s (--csv lists all)\n", shown->len, run->n_nodes,
               summary->total.waited > 0 ? "waited longest" : "received most");
    } else {
        puts("\nNodes");
    }
    Table *table = table_new(FALSE, "id,name,loads,loaded,sent,waited,in collectives");
    for (guint i = 0; i < shown->len; i++) {
        const NodeSummary *totals = shown->pdata[i];
        const Node *node = &run->nodes[totals - summary->nodes];
        table_text(table, node_id(node).text);
        table_text(table, node->name);
        table_count(table, totals->loads);
        table_bytes(table, totals->loaded_bytes);
        table_bytes(table, totals->sent_bytes);
        table_span(table, totals->waited);
        table_span(table, totals->in_collectives);
    }
    table_finish(table);
}

static void add_share(Table *table, int64_t part, int64_t all)
{
    table_number(
        table, part == UNKNOWN || all == UNKNOWN
                   ? "?"
                   : short_text("%s of %s", format_count(part).text, format_count(all).text).text);
}

static void print_causes(const Summary *summary)
{
    const Run *run = summary->run;
    gboolean known = FALSE;
    for (uint32_t i = 0; i < run->n_nodes; i++)
        known |= summary->nodes[i].order_loads != UNKNOWN;
    if (!known) {
        if (run->n_tiles > 0 && !scope_is_whole(summary->scope))
            puts("\nOptimal loads are those of a whole run, so they are left out.");
        else if (run->n_tiles > 0 && run->n_violations == 0)
            puts("\nOptimal loads are unknown: they need the tasks' operands, the transfers and "
                 "residency.");
        return;
    }
    puts("\nWhy each node that ran tasks loaded what it did");
    Table *table = table_new(FALSE, "node,loads,optimal,first,placement,order,choices,"
                                    "needless evictions,prefetches evicted unused");
    gboolean idle = FALSE, home = FALSE;
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        const NodeSummary *node = &summary->nodes[i];
        idle |= node->tasks == 0 && node->loads > 0;
        if (node->order_loads == UNKNOWN)
            continue;
        home |= run->nodes[i].kind == NODE_RAM && node->choice_loads > 0 && node->evictions == 0;
        table_text(table, run->nodes[i].name);
        table_count(table, node->loads);
        table_number(table, short_text("%s%s", summary_optimum_is_exact(node) ? "" : "~",
                                       format_count(node->optimal_loads).text)
                                .text);
        table_count(table, node->first_loads);
        table_count(table, node->placement_loads);
        table_count(table, node->order_loads);
        table_count(table, node->choice_loads);
        add_share(table, node->needless_evictions, node->evictions);
        add_share(table, node->wasted_prefetches, node->prefetches);
    }
    table_finish(table);
    if (!summary_optimum_is_exact(&summary->total))
        puts("  ~ Approximate: the node's tiles differ in size, so these are the fewest loads that "
             "were found.");
    if (home)
        puts(run->n_ranks > 1 ? "  RAM evicted nothing: its loads above the optimum are of tiles "
                                "that it passed on, took back or got again."
                              : "  RAM evicted nothing: its loads above the optimum are "
                                "write-backs and copies for other nodes.");
    if (idle)
        puts("  The optimum does not apply to a node that ran no task: its loads are write-backs.");
}

static void print_links(const Summary *summary, gboolean csv, uint64_t least_bytes, unsigned most)
{
    const Run *run = summary->run;
    Table *table = table_new(csv, csv ? "from,to,transfers,bytes,busy_ms,bytes_per_second"
                                      : "from,to,transfers,bytes,busy,rate");
    for (uint32_t i = 0, shown = 0; i < run->n_links; i++) {
        const LinkState *link = &summary->end->links[i];
        if (link->bytes < least_bytes || (link->bytes == least_bytes && shown++ >= most))
            continue;
        const Node *from = &run->nodes[run->links[i].from], *to = &run->nodes[run->links[i].to];
        table_text(table, csv ? node_id(from).text : from->name);
        table_text(table, csv ? node_id(to).text : to->name);
        table_count(table, (int64_t)link->transfers);
        table_bytes(table, summary_bytes(run, (int64_t)link->bytes));
        table_span(table, summary->links[i].busy);
        table_rate(table, summary->links[i].rate);
    }
    table_finish(table);
}

void report_links(const Summary *summary, gboolean csv)
{
    print_links(summary, csv, 0, UINT32_MAX);
}

static int by_bytes(const void *a, const void *b)
{
    return COMPARE(((const LinkState *)b)->bytes, ((const LinkState *)a)->bytes);
}

static void print_busiest_links(const Summary *summary)
{
    uint32_t count = summary->run->n_links;
    if (count == 0)
        return;
    if (count <= LINKS_SHOWN) {
        puts("\nLinks");
        report_links(summary, FALSE);
        return;
    }
    g_autofree LinkState *sorted = g_memdup2(summary->end->links, count * sizeof(LinkState));
    qsort(sorted, count, sizeof *sorted, by_bytes);
    unsigned ties = 0;
    for (unsigned i = 0; i < LINKS_SHOWN; i++)
        ties += sorted[i].bytes == sorted[LINKS_SHOWN - 1].bytes;
    printf("\nThe %d busiest links of %u (--links lists all)\n", LINKS_SHOWN, count);
    print_links(summary, FALSE, sorted[LINKS_SHOWN - 1].bytes, ties);
}

void report_sweep(const Summary *summary, gboolean csv)
{
    Table *table = table_new(csv, csv ? "node,tiles,bytes,optimal_loads,is_peak"
                                      : "node,room in tiles,memory,optimal loads,");
    for (uint32_t i = 0; i < summary->run->n_nodes; i++) {
        const NodeSummary *node = &summary->nodes[i];
        for (const SweepPoint *point = node->sweep; point < node->sweep + node->n_sweep; point++) {
            table_text(table,
                       csv ? node_id(&summary->run->nodes[i]).text : summary->run->nodes[i].name);
            if (node->approximate && !csv)
                table_number(table, "mixed sizes");
            else
                table_count(table, point->tiles);
            table_bytes(table, summary_bytes(summary->run, point->room));
            table_count(table, point->loads);
            table_text(table, point->is_peak ? (csv ? "1" : "as in this run") : (csv ? "0" : ""));
        }
    }
    table_finish(table);
}

/* From the run's own size up, for the nodes that more memory would help. */
static void print_more_memory(const Summary *summary)
{
    for (uint32_t i = 0, shown = 0; i < summary->run->n_nodes && shown < SWEEPS_SHOWN; i++) {
        const NodeSummary *node = &summary->nodes[i];
        if (node->order_loads <= 0)
            continue;
        if (shown++ == 0)
            puts("\nHow much would more memory help? Optimal loads with more room "
                 "(--sweep lists all)");
        printf("  %s:", summary->run->nodes[i].name);
        const char *separator = "";
        for (const SweepPoint *point = node->sweep; point < node->sweep + node->n_sweep; point++) {
            if (node->approximate ? point->room < node->peak_bytes
                                  : point->tiles < node->peak_tiles)
                continue;
            printf("%s %s with %s%s", separator, format_count(point->loads).text,
                   node->approximate ? format_bytes(point->room).text
                                     : format_count(point->tiles).text,
                   node->approximate || *separator ? "" : " tiles");
            separator = ",";
        }
        putchar('\n');
    }
}

static void add_interval(Table *table, Time start, Time end)
{
    table_moment(table, start);
    table_moment(table, end);
}

static void print_worst(const Summary *summary)
{
    const Run *run = summary->run;
    if (summary->n_bursts + summary->n_waits == 0)
        return;
    puts("\nWorst moments, in the trace's own time");
    Table *table = table_new(FALSE, "from (ms),to (ms),what");
    for (const Burst *burst = summary->bursts; burst < summary->bursts + summary->n_bursts;
         burst++) {
        add_interval(table, burst->interval.start, burst->interval.end);
        table_text(table, short_text("%s reload%s, %s", format_count(burst->count).text,
                                     plural(burst->count), size_of(summary->run, burst->bytes).text)
                              .text);
    }
    for (const Wait *wait = summary->waits; wait < summary->waits + summary->n_waits; wait++) {
        const Worker *worker = &run->workers[wait->worker];
        const char *node = run->nodes[worker->node].name;
        gboolean named = worker->name && !g_str_equal(worker->name, node);
        g_autofree char *what =
            g_strdup_printf("%s%s%s waited %s for %s", named ? worker->name : "",
                            named ? " on " : "", node, format_span(wait->end - wait->start).text,
                            wait->kind == WAIT_SENDER ? "a late sender" : "data");
        add_interval(table, wait->start, wait->end);
        table_text(table, what);
    }
    table_finish(table);
}

static void print_findings(const Run *run)
{
    if (run->n_findings == 0)
        return;
    printf("\nWorst moments according to %s, on its own clock\n", run->findings[0].tool);
    Table *table = table_new(FALSE, "from (ms),to (ms),lost,rank,what");
    for (const Finding *finding = run->findings;
         finding < run->findings + MIN(run->n_findings, FINDINGS_SHOWN); finding++) {
        add_interval(table, finding->start, finding->end);
        table_span(table, finding->duration);
        table_count(table, finding->rank == NONE ? UNKNOWN : (int64_t)finding->rank);
        table_text(table, finding->name);
    }
    table_finish(table);
    if (run->n_findings > FINDINGS_SHOWN)
        printf("  and %u more, which --json lists\n", run->n_findings - FINDINGS_SHOWN);
}

static void print_most_reloaded(const Summary *summary)
{
    if (summary->n_most_reloaded == 0)
        return;
    puts("\nMost reloaded tiles (--tile follows one)");
    Table *table = table_new(FALSE, "tile,reloads,loads,evictions");
    for (const TileSummary *tile = summary->most_reloaded;
         tile < summary->most_reloaded + summary->n_most_reloaded; tile++) {
        g_autofree char *name = run_tile_name(summary->run, tile->tile);
        table_text(table, name);
        table_count(table, (int64_t)tile->reloads);
        table_count(table, (int64_t)tile->loads);
        table_count(table, (int64_t)tile->evictions);
    }
    table_finish(table);
}

void report_text(const Summary *summary)
{
    print_overview(summary);
    if (summary->run->n_tiles > 0)
        print_nodes(summary);
    else
        print_ranks(summary);
    print_time(summary);
    print_busiest_links(summary);
    print_causes(summary);
    print_more_memory(summary);
    print_most_reloaded(summary);
    print_worst(summary);
    print_findings(summary->run);
    for (guint i = 0; i < summary->run->notes->len; i++) {
        g_autofree char *note = text_clean(summary->run->notes->pdata[i], -1);
        printf("%sNote: %s.\n", i ? "" : "\n", note);
    }
}

/* The CSV has the columns of StarPU's starpu_trace_state_stats.py. */
void report_states(const Run *run, gboolean csv)
{
    g_autoptr(GArray) states = summary_states(run);
    Table *table = table_new(csv, csv ? "Name,Count,Type,Duration" : "state,count,type,time");
    for (guint i = 0; i < states->len; i++) {
        const StateTotal *state = &g_array_index(states, StateTotal, i);
        table_text(table, state->name);
        table_count(table, (int64_t)state->count);
        table_text(table, state->category ? state->category : "");
        table_span(table, state->duration);
    }
    table_finish(table);
}

void report_tile_history(const Summary *summary, uint32_t tile, gboolean csv)
{
    const Run *run = summary->run;
    g_autoptr(GArray) history = tile_history(run, tile);
    g_autofree char *name = run_tile_name(run, tile);
    if (!csv)
        printf("Tile %s, %s\n", name, size_of(run, run->tiles[tile].bytes).text);
    Table *table =
        table_new(csv, csv ? "time_ms,event,node,from,task,prefetch" : "time (ms),event");
    for (guint i = 0; i < history->len; i++) {
        const TileEvent *event = &g_array_index(history, TileEvent, i);
        if (!scope_has_time(summary->scope, event->time))
            continue;
        g_autofree char *description = tile_event_describe(run, event);
        table_moment(table, event->time);
        table_text(table, csv ? event->what : description);
        if (!csv)
            continue;
        table_text(table, event->node == NONE ? "" : node_id(&run->nodes[event->node]).text);
        table_text(table, event->from == NONE ? "" : node_id(&run->nodes[event->from]).text);
        table_text(table, event->task ? event->task : "");
        table_count(table, event->prefetch);
    }
    table_finish(table);
}
