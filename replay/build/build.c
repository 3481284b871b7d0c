#include "replay/build/build.h"

#include "base/array.h"
#include "base/sort.h"
#include "base/text_list.h"
#include "replay/build/events.h"
#include "replay/build/law_check.h"
#include "replay/build/matrices.h"
#include "replay/build/nodes.h"
#include "replay/build/stated_dependencies.h"
#include "replay/build/waits.h"
#include "replay/build/window.h"
#include "replay/model/settings.h"
#include "replay/readers/reader.h"

typedef struct {
    Time first, last;
} Extent;

static Time widen(Time time, const void *data)
{
    Extent *extent = (Extent *)data;
    extent->first = MIN(extent->first, time);
    extent->last = MAX(extent->last, time);
    return time;
}

/* A task or a transfer of a whole counts for each of its parts. */
static uint64_t count_tile_uses(const Trace *trace)
{
    uint64_t total = 0;
    uint32_t count = 0;
    for (guint i = 0; i < trace->operands->len; i++, total += count)
        trace_tiles_of(trace, &TRACE_OPERAND(trace, i)->handle, &count);
    for (guint i = 0; i < trace->transfers->len; i++, total += count)
        trace_tiles_of(trace, &TRACE_TRANSFER(trace, i)->handle, &count);
    return total;
}

static gboolean check_ranges(Trace *trace, Run *run, GError **error)
{
    Extent extent = {0, 0};
    trace_retime(trace, widen, &extent);
    run->end = extent.last;
    if (extent.first < 0 || extent.last > LIMIT_TIME)
        return fail(
            error,
            "has a time before its start or more than a year after it; the file may be damaged");
    if (count_tile_uses(trace) > LIMIT_EVENTS / 2)
        return fail(error, "has more than %s uses and moves of tiles, which is the limit",
                    format_count(LIMIT_EVENTS / 2).text);
    uint64_t largest = 0;
    for (guint i = 0; i < trace->handles->len; i++)
        largest = MAX(largest, TRACE_HANDLE(trace, i)->bytes);
    for (guint i = 0; i < trace->transfers->len; i++)
        largest = MAX(largest, TRACE_TRANSFER(trace, i)->bytes);
    for (guint i = 0; i < trace->revisions->len; i++)
        largest = MAX(largest, TRACE_REVISION(trace, i)->value);
    if (largest > LIMIT_BYTES)
        return fail(
            error,
            "has a tile or message of more than %s, which is the limit; the file may be damaged",
            format_bytes(LIMIT_BYTES).text);
    return TRUE;
}

static int by_start_and_worker(gconstpointer left, gconstpointer right)
{
    const Task *a = left, *b = right;
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a->worker, b->worker);
}

static int by_start_and_order(gconstpointer left, gconstpointer right)
{
    const Task *a = left, *b = right;
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a->order, b->order);
}

static void take_team_members(Run *run, Trace *trace, const uint32_t *renumbered)
{
    for (guint i = 0; i < trace->team_members->len; i++) {
        TeamMember *member = TRACE_TEAM_MEMBER(trace, i);
        member->task = renumbered[member->task];
    }
    sort_by_key(trace->team_members, offsetof(TeamMember, task), run->n_tasks);
    run->team_members = array_steal(trace->team_members, &run->n_team_members);
}

/* Sorts the tasks, and leaves in the trace's operands the new numbers of their tasks. */
static void take_tasks(Run *run, Trace *trace)
{
    for (guint i = 0; i < trace->tasks->len; i++) {
        Task *task = TRACE_TASK(trace, i);
        task->end = task->end == NEVER ? run->end : MAX(task->end, task->start);
        task->name = task->name ? task->name : text_intern("task");
        task->first_operand = i;
        /* The clock of a native run can step back. */
        if (task->submitted != NEVER)
            task->submitted = MIN(task->submitted, task->start);
        if (task->ready != NEVER)
            task->ready = MIN(task->ready, task->start);
    }
    sort_unless_sorted(trace->tasks, trace->task_order == TASKS_LAST_BY_WORKER
                                         ? by_start_and_worker
                                         : by_start_and_order);
    run->tasks = array_steal(trace->tasks, &run->n_tasks);
    g_autofree uint32_t *renumbered = g_new(uint32_t, run->n_tasks + 1);
    for (uint32_t i = 0; i < run->n_tasks; i++)
        renumbered[run->tasks[i].first_operand] = i;
    for (guint i = 0; i < trace->operands->len; i++)
        TRACE_OPERAND(trace, i)->task = renumbered[TRACE_OPERAND(trace, i)->task];
    take_team_members(run, trace, renumbered);
    stated_dependencies_take(run, trace, renumbered);
}

static unsigned find_busy_kinds(const Run *run)
{
    unsigned kinds = 0;
    for (uint32_t i = 0; i < run->n_tasks; i++)
        kinds |= 1U << run->nodes[task_node(run, &run->tasks[i])].kind;
    for (uint32_t i = 0; i < run->n_nodes && run->n_tasks == 0; i++)
        kinds |= run->nodes[i].kind == NODE_DISK ? 0 : 1U << run->nodes[i].kind;
    return kinds;
}

/* `latest` has, for each tile, 1 plus the index of its last operand. */
static void add_operand(GArray *operands, const Task *task, Operand operand, uint32_t *latest)
{
    if (latest[operand.tile] > task->first_operand)
        g_array_index(operands, Operand, latest[operand.tile] - 1).access |= operand.access;
    else
        latest[operand.tile] = g_array_append_val(operands, operand)->len;
}

static void take_operands(Run *run, Trace *trace, const uint32_t *tile_of)
{
    sort_by_key(trace->operands, offsetof(TraceOperand, task), run->n_tasks);
    uint32_t n_given = 0;
    g_autofree TraceOperand *given = array_steal(trace->operands, &n_given);
    g_autoptr(GArray) operands = g_array_sized_new(FALSE, FALSE, sizeof(Operand), n_given);
    g_autofree uint32_t *latest = g_new0(uint32_t, run->n_tiles + 1);
    for (uint32_t t = 0, i = 0; t < run->n_tasks; t++) {
        Task *task = &run->tasks[t];
        task->first_operand = operands->len;
        for (; i < n_given && given[i].task == t; i++) {
            uint16_t node = given[i].node == TASK_NODE ? task_node(run, task) : given[i].node;
            Operand operand = {t, NONE, NONE, node, given[i].access};
            task->unlisted_data = TRUE;
            uint32_t count = 0;
            const uint32_t *handles = trace_tiles_of(trace, &given[i].handle, &count);
            for (uint32_t h = 0; h < count; h++)
                if ((operand.tile = tile_of[handles[h]]) != NONE)
                    add_operand(operands, task, operand, latest);
        }
        task->n_operands = operands->len - task->first_operand;
        task->unlisted_data &= task->n_operands == 0;
    }
    run->operands = array_steal(operands, &run->n_operands);
}

static int by_ends(gconstpointer left, gconstpointer right)
{
    const Link *a = left, *b = right;
    return a->from != b->from ? COMPARE(a->from, b->from) : COMPARE(a->to, b->to);
}

static void take_payload(Run *run, Trace *trace, const uint32_t *tile_of)
{
    g_autoptr(GArray) payload =
        g_array_sized_new(FALSE, FALSE, sizeof(PayloadTile), run->n_transfers);
    for (Transfer *transfer = run->transfers; transfer < run->transfers + run->n_transfers;
         transfer++) {
        uint32_t count = 0;
        const uint32_t *handles = trace_tiles_of(trace, &transfer->handle, &count);
        transfer->first_payload = payload->len;
        for (uint32_t i = 0; i < count; i++)
            if (tile_of[handles[i]] != NONE)
                g_array_append_vals(payload, &(PayloadTile){tile_of[handles[i]], NONE, NONE, FALSE},
                                    1);
        transfer->n_payload = payload->len - transfer->first_payload;
    }
    run->payload = array_steal(payload, &run->n_payload);
}

static void take_transfers(Run *run, Trace *trace)
{
    run->transfers = array_steal(trace->transfers, &run->n_transfers);
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(Link));
    g_autoptr(GHashTable) known = map_new();
    for (uint32_t i = 0; i < run->n_transfers; i++) {
        Transfer *transfer = &run->transfers[i];
        transfer->end =
            transfer->end == NEVER ? transfer->start : MAX(transfer->end, transfer->start);
        uint64_t key = link_key(transfer->from, transfer->to);
        if (transfer->from != NONE && map_get(known, key) == NONE) {
            map_set(known, key, 0);
            g_array_append_vals(links, &(Link){transfer->from, transfer->to}, 1);
        }
    }
    g_array_sort(links, by_ends);
    run->links = array_steal(links, &run->n_links);
    for (uint32_t i = 0; i < run->n_links; i++)
        map_set(known, link_key(run->links[i].from, run->links[i].to), i);
    for (uint32_t i = 0; i < run->n_transfers; i++)
        run->transfers[i].link =
            map_get(known, link_key(run->transfers[i].from, run->transfers[i].to));
}

/* A simulation may have moved a task, and a damaged trace may have any times. */
static void keep_teams_within_tasks(Run *run)
{
    for (TeamMember *member = run->team_members; member < run->team_members + run->n_team_members;
         member++)
        member->start =
            CLAMP(member->start, run->tasks[member->task].start, run->tasks[member->task].end);
}

static int hints_by_time(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const Hint *)a)->time, ((const Hint *)b)->time);
}

/* Those of a whole are left out. */
static void take_hints(Run *run, Trace *trace, const uint32_t *tile_of)
{
    guint kept = 0;
    for (guint i = 0; i < trace->hints->len; i++) {
        Hint hint = *TRACE_HINT(trace, i);
        if ((hint.handle = tile_of[hint.handle]) != NONE)
            *TRACE_HINT(trace, kept++) = hint;
    }
    sort_unless_sorted(g_array_set_size(trace->hints, kept), hints_by_time);
    run->hints = array_steal(trace->hints, &run->n_hints);
}

/* The steps that follow once the run has its nodes, tiles, tasks and operands. */
static void take_events(Run *run, Trace *trace, const uint32_t *tile_of)
{
    keep_teams_within_tasks(run);
    take_transfers(run, trace);
    take_payload(run, trace, tile_of);
    take_hints(run, trace, tile_of);
    waits_take(run, trace);
    events_build(run, trace, tile_of);
    window_find(run, trace);
    laws_check(run, trace, tile_of);
}

Run *run_from_trace(Trace *trace, const RunOptions *options, GError **error)
{
    g_autoptr(Run) run = run_new();
    run->format = trace->format;
    run->simulation = trace->simulation;
    run->forecast = trace->forecast;
    run->no_forecast = trace->no_forecast;
    run->settings = trace->settings;
    run->knows =
        trace->knows | (trace->simulation && !forecast_exists(trace->forecast) ? 0 : KNOWS_TIMES);
    run->sizeless = trace->sizeless;
    run->warnings = g_ptr_array_ref(trace->warnings);
    run->public_warnings = g_ptr_array_ref(trace->public_warnings);
    run->notes = g_ptr_array_ref(trace->notes);
    if (!check_ranges(trace, run, error))
        return NULL;
    run->cut = trace->cut == NEVER && trace->is_cut ? run->end : trace->cut;
    nodes_take(run, trace);
    run->workers = array_steal(trace->workers, &run->n_workers);
    run->states = array_steal(trace->states, &run->n_states);
    run->findings = array_steal(trace->findings, &run->n_findings);
    take_tasks(run, trace);
    run->busy_kinds = find_busy_kinds(run);

    g_autofree uint32_t *tile_of = g_new(uint32_t, trace->handles->len + 1);
    if (!matrices_recover(run, trace, options, tile_of, error) || !nodes_place(run, options, error))
        return NULL;
    take_operands(run, trace, tile_of);
    take_events(run, trace, tile_of);
    settings_warn_of_limits(run);
    return g_steal_pointer(&run);
}

static gpointer duplicate(gconstpointer array, size_t count, size_t size)
{
    return count ? g_memdup2(array, count * size) : g_malloc0(size);
}

/* Gives the trace the source's dependencies and teams, in the form in which a reader would. */
static void restate_tasks(const Run *source, Trace *trace)
{
    trace->n_syncs = source->n_syncs;
    g_array_append_vals(trace->dependencies, source->dependencies, source->n_dependencies);
    for (uint32_t i = 0; i < source->n_dependencies; i++) {
        Dependency *own = &g_array_index(trace->dependencies, Dependency, i);
        own->before += own->before < source->n_tasks ? 0 : FIRST_TRACE_SYNC - source->n_tasks;
        own->after += own->after < source->n_tasks ? 0 : FIRST_TRACE_SYNC - source->n_tasks;
    }
    for (uint32_t i = 0; i < source->n_team_members; i++) {
        TeamMember member = source->team_members[i];
        member.start += TRACE_TASK(trace, member.task)->start - source->tasks[member.task].start;
        trace_add_team_member(trace, member);
    }
    g_array_set_size(trace->operands, source->n_operands);
    for (uint32_t i = 0; i < source->n_operands; i++) {
        const Operand *operand = &source->operands[i];
        *TRACE_OPERAND(trace, i) =
            (TraceOperand){operand->task, operand->tile, operand->node, operand->access};
    }
    for (uint32_t i = 0; i < source->n_tasks; i++)
        TRACE_TASK(trace, i)->end_order = NONE;
}

Run *run_derive(const Run *source, Trace *trace)
{
    Run *run = run_new();
    *run = (Run){.analyses = run->analyses,
                 .format = source->format,
                 .simulation = trace->simulation,
                 .forecast = trace->forecast,
                 .no_forecast = trace->no_forecast,
                 .knows = trace->knows,
                 .sizeless = source->sizeless,
                 .n_ranks = source->n_ranks,
                 .busy_kinds = source->busy_kinds,
                 .end = trace->end,
                 .cut = source->cut,
                 .nodes = duplicate(source->nodes, source->n_nodes, sizeof(Node)),
                 .n_nodes = source->n_nodes,
                 .workers = duplicate(source->workers, source->n_workers, sizeof(Worker)),
                 .n_workers = source->n_workers,
                 .matrices = duplicate(source->matrices, source->n_matrices, sizeof(Matrix)),
                 .n_matrices = source->n_matrices,
                 .tiles = duplicate(source->tiles, source->n_tiles, sizeof(Tile)),
                 .n_tiles = source->n_tiles,
                 .warnings = g_ptr_array_ref(trace->warnings),
                 .public_warnings = g_ptr_array_ref(trace->public_warnings),
                 .notes = g_ptr_array_ref(trace->notes)};
    text_list_add_all(run->warnings, source->warnings);
    text_list_add_all(run->public_warnings, source->public_warnings);
    text_list_add_all(run->notes, source->notes);
    run->states = array_steal(trace->states, &run->n_states);
    run->findings = array_steal(trace->findings, &run->n_findings);
    g_autofree uint32_t *tile_of = g_new(uint32_t, trace->handles->len + 1);
    for (guint i = 0; i < trace->handles->len; i++)
        tile_of[i] = i < run->n_tiles ? i : NONE;
    restate_tasks(source, trace);
    take_tasks(run, trace);
    take_operands(run, trace, tile_of);
    take_events(run, trace, tile_of);
    return run;
}

Run *run_read(const char *const *paths, const RunOptions *options, GError **error)
{
    g_autoptr(Input) input = input_open(paths, error);
    return input ? run_read_input(input, paths, options, error) : NULL;
}

Run *run_read_input(Input *input, const char *const *paths, const RunOptions *options,
                    GError **error)
{
    g_autoptr(Trace) trace = trace_read(input, paths, options->want_states, error);
    if (!trace)
        return NULL;
    Run *run = run_from_trace(trace, options, error);
    if (!run)
        g_prefix_error(error, "%s: ", paths[0]);
    return run;
}
