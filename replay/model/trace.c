#include "replay/model/trace.h"

#include "replay/model/public_names.h"

#include "base/text_list.h"

#include <inttypes.h>
#include <stddef.h>
#include <string.h>

typedef struct {
    const char *what;
    const char *file;
    uint64_t line, count;
} Fault;

static const struct {
    size_t field, element;
} arrays[] = {
    {offsetof(Trace, nodes), sizeof(Node)},
    {offsetof(Trace, workers), sizeof(Worker)},
    {offsetof(Trace, handles), sizeof(Handle)},
    {offsetof(Trace, changes), sizeof(Change)},
    {offsetof(Trace, transfers), sizeof(Transfer)},
    {offsetof(Trace, tasks), sizeof(Task)},
    {offsetof(Trace, operands), sizeof(TraceOperand)},
    {offsetof(Trace, waits), sizeof(Wait)},
    {offsetof(Trace, revisions), sizeof(Revision)},
    {offsetof(Trace, team_members), sizeof(TeamMember)},
    {offsetof(Trace, allocations), sizeof(Allocation)},
    {offsetof(Trace, dependencies), sizeof(Dependency)},
    {offsetof(Trace, hints), sizeof(Hint)},
    {offsetof(Trace, states), sizeof(StateTotal)},
    {offsetof(Trace, findings), sizeof(Finding)},
    {offsetof(Trace, faults), sizeof(Fault)},
    {offsetof(Trace, parts), sizeof(uint32_t)},
    {offsetof(Trace, exchanges), sizeof(HandlePair)},
    {offsetof(Trace, violations), sizeof(TraceViolation)},
};

Trace *trace_new(void)
{
    Trace *trace = g_new0(Trace, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        G_STRUCT_MEMBER(GArray *, trace, arrays[i].field) =
            g_array_new(FALSE, FALSE, arrays[i].element);
    trace->cut = NEVER;
    trace->warnings = text_list_new();
    trace->public_warnings = text_list_new();
    trace->notes = text_list_new();
    trace->node_ids = map_new();
    return trace;
}

void trace_free(Trace *trace)
{
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(G_STRUCT_MEMBER(GArray *, trace, arrays[i].field));
    g_ptr_array_unref(trace->warnings);
    g_ptr_array_unref(trace->public_warnings);
    g_ptr_array_unref(trace->notes);
    g_hash_table_unref(trace->node_ids);
    g_clear_error(&trace->error);
    g_free(trace);
}

const char *trace_name(const char *text, gssize length)
{
    size_t size = strnlen(text, length < 0 ? LIMIT_NAME : (size_t)MIN(length, LIMIT_NAME));
    g_autofree char *clean = text_clean(text, size);
    if (strlen(clean) > LIMIT_NAME)
        *g_utf8_find_prev_char(clean, clean + LIMIT_NAME + 1) = '\0';
    return *g_strstrip(clean) ? text_intern(clean) : NULL;
}

/* Past the limit the last record is overwritten, so the index stays valid. */
static uint32_t add(Trace *trace, GArray *array, const void *record, guint limit, const char *what)
{
    if (G_UNLIKELY(array->len >= limit)) {
        trace_fail(trace, "has more than %s %s, which is the limit", format_count(limit).text,
                   what);
        g_array_set_size(array, limit - 1);
    }
    return g_array_append_vals(array, record, 1)->len - 1;
}

uint32_t trace_node(Trace *trace, uint64_t rank, uint64_t index)
{
    if (rank >= LIMIT_NODES || index >= LIMIT_NODES) {
        trace_fail(trace, "names node %" PRIu64 " of rank %" PRIu64 "; both must be below %d",
                   index, rank, LIMIT_NODES);
        rank = index = 0;
    }
    uint64_t key = map_key(rank, index);
    uint32_t node = map_get(trace->node_ids, key);
    if (node == NONE) {
        Node fresh = {.rank = rank, .index = index, .device = -1, .column = -1, .row = -1};
        node = add(trace, trace->nodes, &fresh, LIMIT_NODES, "nodes");
        map_set(trace->node_ids, key, node);
    }
    return node;
}

uint32_t trace_add_worker(Trace *trace, uint32_t node, const char *name)
{
    return add(trace, trace->workers, &(Worker){node, name}, LIMIT_WORKERS, "workers");
}

uint32_t trace_add_handle(Trace *trace, uint32_t rank)
{
    Handle handle = {.rank = rank, .tag = -1, .root = NONE, .owner = NONE};
    return add(trace, trace->handles, &handle, LIMIT_TILES, "tiles");
}

uint32_t trace_add_change(Trace *trace, Time time, ChangeKind kind, uint32_t handle, uint32_t node)
{
    Change change = {time, trace->order++, handle, node, kind};
    return add(trace, trace->changes, &change, LIMIT_EVENTS / 4, "changes of residency");
}

uint32_t trace_add_transfer(Trace *trace, Transfer transfer)
{
    transfer.order = trace->order++;
    return add(trace, trace->transfers, &transfer, LIMIT_EVENTS / 8, "transfers");
}

uint32_t trace_add_task(Trace *trace, Time start, Time end, uint32_t worker, const char *name)
{
    Task task = {.start = start,
                 .end = end,
                 .submitted = NEVER,
                 .ready = NEVER,
                 .name = name,
                 .iteration = NO_ITERATION,
                 .worker = worker,
                 .order = trace->order++,
                 .end_order = NONE};
    return add(trace, trace->tasks, &task, LIMIT_EVENTS / 8, "tasks");
}

uint32_t trace_add_operand(Trace *trace, uint32_t task, uint32_t handle, unsigned access)
{
    TraceOperand operand = {task, handle, TASK_NODE, access & 15};
    return add(trace, trace->operands, &operand, LIMIT_EVENTS / 2, "task operands");
}

uint32_t trace_add_part(Trace *trace, uint32_t handle)
{
    return add(trace, trace->parts, &handle, LIMIT_EVENTS / 4, "parts of partitioned data");
}

const uint32_t *trace_tiles_of(const Trace *trace, const uint32_t *handle, uint32_t *count)
{
    const Handle *found = *handle == NONE ? NULL : TRACE_HANDLE(trace, *handle);
    *count = !found ? 0 : found->no_tile ? found->n_parts : 1;
    return *count > 0 && found->no_tile ? &g_array_index(trace->parts, uint32_t, found->first_part)
                                        : handle;
}

void trace_add_violation(Trace *trace, TraceViolation violation)
{
    GArray *violations = trace->violations;
    for (guint i = violations->len; i-- > 0;) {
        TraceViolation *known = &g_array_index(violations, TraceViolation, i);
        if (known->law == violation.law && known->node == violation.node) {
            uint64_t count = known->count + violation.count;
            *known = violation.time < known->time ? violation : *known;
            known->count = count;
            return;
        }
    }
    g_array_append_val(violations, violation);
}

void trace_add_wait(Trace *trace, Time start, Time end, uint32_t worker, WaitKind kind)
{
    if (end > start)
        add(trace, trace->waits, &(Wait){start, end, worker, kind}, LIMIT_EVENTS / 8, "waits");
}

void trace_add_allocation(Trace *trace, Allocation allocation)
{
    if (allocation.end > allocation.start)
        add(trace, trace->allocations, &allocation, LIMIT_EVENTS / 8, "allocations");
}

void trace_add_hint(Trace *trace, Hint hint)
{
    add(trace, trace->hints, &hint, LIMIT_EVENTS / 8, "hints that a tile will not be used");
}

uint32_t trace_add_revision(Trace *trace, Time time, RevisionKind kind, uint32_t handle,
                            uint64_t value)
{
    Revision revision = {time, value, trace->order++, handle, NONE, kind};
    return add(trace, trace->revisions, &revision, LIMIT_EVENTS / 8, "changes of size or owner");
}

void trace_add_team_member(Trace *trace, TeamMember member)
{
    add(trace, trace->team_members, &member, LIMIT_EVENTS / 8, "workers of parallel tasks");
}

uint32_t trace_add_sync(Trace *trace)
{
    return FIRST_TRACE_SYNC + trace->n_syncs++;
}

void trace_add_dependency(Trace *trace, uint32_t before, uint32_t after)
{
    add(trace, trace->dependencies, &(Dependency){before, after}, LIMIT_DEPENDENCIES,
        "dependencies");
}

void trace_set_coordinates(Trace *trace, uint32_t handle, const int64_t *values, unsigned count)
{
    Handle *target = TRACE_HANDLE(trace, handle);
    target->dimensions = MIN(count, MAX_DIMENSIONS);
    memset(target->coordinates, 0, sizeof target->coordinates);
    for (unsigned i = 0; i < target->dimensions; i++)
        target->coordinates[i] = (int32_t)values[i];
}

void trace_cut(Trace *trace, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    trace->is_cut = TRUE;
    trace_warn_of_file(trace, label, "the trace is incomplete: %s", cause);
}

void trace_warn(Trace *trace, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    text_list_add(trace->warnings, "%s", text);
    text_list_add(trace->public_warnings, "%s", text);
}

void trace_warn_of_file(Trace *trace, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    text_list_add(trace->warnings, "%s: %s", label, text);
    text_list_add(trace->public_warnings, "%s: %s", public_file_name(label).text, text);
}

void trace_note(Trace *trace, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_list_add_valist(trace->notes, format, arguments);
    va_end(arguments);
}

void trace_fail(Trace *trace, const char *format, ...)
{
    if (trace->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    trace->error = g_error_new_valist(TILEREEL_ERROR, ERROR_FAILED, format, arguments);
    va_end(arguments);
}

void trace_fault(Trace *trace, const char *file, uint64_t line, const char *what)
{
    for (guint i = 0; i < trace->faults->len; i++) {
        Fault *fault = &g_array_index(trace->faults, Fault, i);
        if (fault->what == what || g_str_equal(fault->what, what)) {
            fault->count++;
            return;
        }
    }
    Fault fault = {what, text_intern(file), line, 1};
    g_array_append_val(trace->faults, fault);
}

void trace_report_faults(Trace *trace)
{
    for (guint i = 0; i < trace->faults->len; i++) {
        const Fault *fault = &g_array_index(trace->faults, Fault, i);
        trace_warn_of_file(trace, fault->file, "line %" PRIu64 ": %s (%" PRIu64 " time%s)",
                           fault->line, fault->what, fault->count, plural(fault->count));
    }
    g_array_set_size(trace->faults, 0);
}

void trace_retime(Trace *trace, Time (*clock)(Time time, const void *data), const void *data)
{
#define RETIME(time) ((time) = (time) == NEVER ? NEVER : clock(time, data))
    RETIME(trace->end);
    RETIME(trace->cut);
    for (guint i = 0; i < trace->changes->len; i++)
        RETIME(TRACE_CHANGE(trace, i)->time);
    for (guint i = 0; i < trace->transfers->len; i++) {
        RETIME(TRACE_TRANSFER(trace, i)->start);
        RETIME(TRACE_TRANSFER(trace, i)->end);
    }
    for (guint i = 0; i < trace->tasks->len; i++) {
        RETIME(TRACE_TASK(trace, i)->start);
        RETIME(TRACE_TASK(trace, i)->end);
        RETIME(TRACE_TASK(trace, i)->submitted);
        RETIME(TRACE_TASK(trace, i)->ready);
    }
    for (guint i = 0; i < trace->waits->len; i++) {
        RETIME(TRACE_WAIT(trace, i)->start);
        RETIME(TRACE_WAIT(trace, i)->end);
    }
    for (guint i = 0; i < trace->allocations->len; i++) {
        RETIME(TRACE_ALLOCATION(trace, i)->start);
        RETIME(TRACE_ALLOCATION(trace, i)->end);
    }
    for (guint i = 0; i < trace->revisions->len; i++)
        RETIME(TRACE_REVISION(trace, i)->time);
    for (guint i = 0; i < trace->team_members->len; i++)
        RETIME(TRACE_TEAM_MEMBER(trace, i)->start);
    for (guint i = 0; i < trace->violations->len; i++)
        RETIME(g_array_index(trace->violations, TraceViolation, i).time);
    for (guint i = 0; i < trace->hints->len; i++)
        RETIME(TRACE_HINT(trace, i)->time);
#undef RETIME
}

static uint32_t shifted(uint32_t index, uint32_t by)
{
    return index == NONE ? NONE : index + by;
}

/* Where the records of an appended process start. */
typedef struct {
    uint32_t nodes, workers, handles, tasks, syncs, order;
} Offsets;

static void append_handles(Trace *trace, const Trace *part, uint32_t rank, Offsets by)
{
    for (guint i = 0; i < part->handles->len; i++) {
        Handle handle = *TRACE_HANDLE(part, i);
        handle.rank = rank;
        handle.root = shifted(handle.root, by.handles);
        handle.first_part += trace->parts->len;
        uint32_t index = trace_add_handle(trace, rank);
        *TRACE_HANDLE(trace, index) = handle;
    }
    for (guint i = 0; i < part->parts->len; i++)
        trace_add_part(trace, g_array_index(part->parts, uint32_t, i) + by.handles);
}

static void append_data_events(Trace *trace, const Trace *part, Offsets by)
{
    for (guint i = 0; i < part->changes->len; i++) {
        const Change *change = TRACE_CHANGE(part, i);
        trace->order = by.order + change->order;
        trace_add_change(trace, change->time, change->kind, change->handle + by.handles,
                         shifted(change->node, by.nodes));
    }
    for (guint i = 0; i < part->transfers->len; i++) {
        Transfer transfer = *TRACE_TRANSFER(part, i);
        transfer.handle = shifted(transfer.handle, by.handles);
        transfer.from = shifted(transfer.from, by.nodes);
        transfer.to += by.nodes;
        trace->order = by.order + transfer.order;
        trace_add_transfer(trace, transfer);
    }
    for (guint i = 0; i < part->revisions->len; i++) {
        const Revision *revision = TRACE_REVISION(part, i);
        trace->order = by.order + revision->order;
        trace_add_revision(trace, revision->time, revision->kind, revision->handle + by.handles,
                           revision->value);
    }
    trace->order = by.order + part->order;
    for (guint i = 0; i < part->violations->len; i++) {
        TraceViolation violation = g_array_index(part->violations, TraceViolation, i);
        violation.node += by.nodes;
        violation.handle = shifted(violation.handle, by.handles);
        trace_add_violation(trace, violation);
    }
}

static void append_work(Trace *trace, const Trace *part, Offsets by)
{
    for (guint i = 0; i < part->workers->len; i++)
        trace_add_worker(trace, TRACE_WORKER(part, i)->node + by.nodes,
                         TRACE_WORKER(part, i)->name);
    for (guint i = 0; i < part->tasks->len; i++) {
        const Task *task = TRACE_TASK(part, i);
        uint32_t index =
            trace_add_task(trace, task->start, task->end, task->worker + by.workers, task->name);
        TRACE_TASK(trace, index)->submitted = task->submitted;
        TRACE_TASK(trace, index)->ready = task->ready;
        TRACE_TASK(trace, index)->flops = task->flops;
        TRACE_TASK(trace, index)->iteration = task->iteration;
        TRACE_TASK(trace, index)->end_order = shifted(task->end_order, by.order);
    }
    for (guint i = 0; i < part->team_members->len; i++) {
        const TeamMember *member = TRACE_TEAM_MEMBER(part, i);
        trace_add_team_member(trace, (TeamMember){member->start, member->task + by.tasks,
                                                  member->worker + by.workers});
    }
    for (guint i = 0; i < part->allocations->len; i++) {
        Allocation allocation = *TRACE_ALLOCATION(part, i);
        allocation.worker += by.workers;
        allocation.node += by.nodes;
        trace_add_allocation(trace, allocation);
    }
    for (guint i = 0; i < part->operands->len; i++) {
        const TraceOperand *operand = TRACE_OPERAND(part, i);
        uint32_t index = trace_add_operand(trace, operand->task + by.tasks,
                                           operand->handle + by.handles, operand->access);
        if (operand->node != TASK_NODE)
            TRACE_OPERAND(trace, index)->node = operand->node + by.nodes;
    }
    for (guint i = 0; i < part->waits->len; i++) {
        const Wait *wait = TRACE_WAIT(part, i);
        trace_add_wait(trace, wait->start, wait->end, wait->worker + by.workers, wait->kind);
    }
}

static uint32_t shifted_job(uint32_t job, Offsets by)
{
    return job + (job >= FIRST_TRACE_SYNC ? by.syncs : by.tasks);
}

static void append_dependencies(Trace *trace, const Trace *part, Offsets by)
{
    for (guint i = 0; i < part->dependencies->len; i++) {
        Dependency dependency = g_array_index(part->dependencies, Dependency, i);
        trace_add_dependency(trace, shifted_job(dependency.before, by),
                             shifted_job(dependency.after, by));
    }
    trace->n_syncs += part->n_syncs;
}

static void swap_arrays(GArray **a, GArray **b)
{
    GArray *first = *a;
    *a = *b;
    *b = first;
}

/* The first process keeps its numbering, so its long lists are moved and need not be copied. */
static void move_lists(Trace *trace, Trace *part)
{
    swap_arrays(&trace->changes, &part->changes);
    swap_arrays(&trace->transfers, &part->transfers);
    swap_arrays(&trace->tasks, &part->tasks);
    swap_arrays(&trace->operands, &part->operands);
    swap_arrays(&trace->waits, &part->waits);
    swap_arrays(&trace->allocations, &part->allocations);
    swap_arrays(&trace->dependencies, &part->dependencies);
}

uint32_t trace_append_rank(Trace *trace, Trace *part, uint32_t rank)
{
    Offsets by = {trace->nodes->len, trace->workers->len, trace->handles->len,
                  trace->tasks->len, trace->n_syncs,      trace->order};
    if (by.nodes == 0)
        move_lists(trace, part);
    for (guint i = 0; i < part->nodes->len; i++) {
        Node node = *TRACE_NODE(part, i);
        node.rank = rank;
        uint32_t index = trace_node(trace, rank, node.index);
        *TRACE_NODE(trace, index) = node;
    }
    append_handles(trace, part, rank, by);
    append_data_events(trace, part, by);
    for (guint i = 0; i < part->hints->len; i++)
        trace_add_hint(trace, (Hint){TRACE_HINT(part, i)->time,
                                     TRACE_HINT(part, i)->handle + by.handles, rank});
    append_work(trace, part, by);
    append_dependencies(trace, part, by);
    trace->knows |= part->knows;
    trace->end = MAX(trace->end, part->end);
    trace->cut = MIN(trace->cut, part->cut);
    return by.handles;
}
