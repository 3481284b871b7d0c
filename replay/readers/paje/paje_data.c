#include "replay/readers/paje/paje_data.h"

#include "replay/readers/paje/paje_roles.h"

#include <string.h>

/* Beyond StarpuEventKind. */
enum {
    MEANS_COPY = STARPU_EVENT_STOP_PROFILING + 1,
    MEANS_FREE,
    MEANS_MARKER,
    MEANS_NOTHING
};

static const struct {
    const char *alias, *name;
    int meaning;
} event_types[] = {
    {"register", "data registration", STARPU_EVENT_REGISTER},
    {"unregister", "data unregistration", STARPU_EVENT_UNREGISTER},
    {"SI", "data state invalid", STARPU_EVENT_INVALID},
    {"SO", "data state owner", STARPU_EVENT_OWNER},
    {"SS", "data state shared", STARPU_EVENT_SHARED},
    {"Wb", "WritingBack Start", STARPU_EVENT_EVICTION_STARTS},
    {"WbE", "WritingBack End", STARPU_EVENT_EVICTION_ENDS},
    {"Al", "Allocating Start", STARPU_EVENT_ALLOCATION_STARTS},
    {"AlE", "Allocating End", STARPU_EVENT_ALLOCATION_ENDS},
    {"Fe", "Free Start", MEANS_FREE},
    {"FeE", "Free End", STARPU_EVENT_ALLOCATION_ENDS},
    {"DCo", "DriverCopy Start", MEANS_COPY},
    {"prog_event", "program event type", MEANS_MARKER},
};

/* With -memory-states, each link has one of these under its number. It knows the handle, which
 * the links of 1.3 do not, and the destination of a link that never ends. */
typedef struct {
    uint32_t number, address;
    Site to;
} DriverCopy;

/* A container's role, and what its states so far say of it. */
typedef struct {
    Role role;
    const char *role_alias; /* that `role` is for: a container's alias changes when it is created */
    Time last_change;
    gboolean stacks;   /* its states are pushed and popped */
    gboolean popped;   /* just now, and what that ended is not known yet */
    unsigned n_chores; /* of StarPU's own that are under way: reclaiming memory, or cleaning it */
} ContainerStates;

struct PajeData {
    const PajeContent *content;
    StarpuLog *log;
    Totals *totals;
    GHashTable *meanings; /* by type */
    GArray *copies;
    GArray *states;         /* ContainerStates, by container */
    Time last_eviction_end; /* or NEVER */
    GArray *numbers;        /* by link: that of its DriverCopy, or 0 */
};

PajeData *paje_data_new(const PajeContent *content, StarpuLog *log, Totals *totals)
{
    PajeData *data = g_new(PajeData, 1);
    *data = (PajeData){.content = content,
                       .log = log,
                       .totals = totals,
                       .meanings = map_new(),
                       .copies = g_array_new(FALSE, FALSE, sizeof(DriverCopy)),
                       .states = g_array_new(FALSE, TRUE, sizeof(ContainerStates)),
                       .last_eviction_end = NEVER,
                       .numbers = g_array_new(FALSE, TRUE, sizeof(uint32_t))};
    return data;
}

void paje_data_free(PajeData *data)
{
    g_hash_table_unref(data->meanings);
    g_array_unref(data->copies);
    g_array_unref(data->states);
    g_array_unref(data->numbers);
    g_free(data);
}

static int meaning_of(PajeData *data, const PajeEntity *type)
{
    uint32_t meaning = map_get(data->meanings, type->index);
    if (meaning == NONE) {
        meaning = MEANS_NOTHING;
        for (size_t i = 0; i < G_N_ELEMENTS(event_types); i++)
            if (g_str_equal(type->alias, event_types[i].alias) ||
                g_str_equal(type->name, event_types[i].name))
                meaning = event_types[i].meaning;
        map_set(data->meanings, type->index, meaning);
    }
    return (int)meaning;
}

static ContainerStates *states_of(PajeData *data, const PajeEntity *container)
{
    if (container->index >= data->states->len)
        g_array_set_size(data->states, container->index + 1);
    return &g_array_index(data->states, ContainerStates, container->index);
}

static Role role_of(PajeData *data, const PajeEntity *container)
{
    ContainerStates *states = states_of(data, container);
    if (states->role_alias != container->alias) {
        states->role = paje_role(container);
        states->role_alias = container->alias;
    }
    return states->role;
}

static Site site_of(PajeData *data, Role role)
{
    return starpu_log_site(data->log, role.rank, role.kind == ROLE_MEMORY ? role.number : 0);
}

static uint64_t number_in(const PajeData *data, const char *text, unsigned base, uint64_t absent)
{
    uint64_t number = absent;
    if (text && !parse_integer(text, base, &number)) {
        paje_fault(data->content->file,
                   "has a word where a number belongs, and is read without it");
        return absent;
    }
    return number;
}

static void take_marker(PajeData *data, const PajeEvent *event, Site site)
{
    const char *text = event->fields[FIELD_VALUE];
    gboolean starts = g_str_equal(text, "start_profiling");
    if (starts || g_str_equal(text, "stop_profiling"))
        starpu_log_add_event(data->log, event->time,
                             starts ? STARPU_EVENT_START_PROFILING : STARPU_EVENT_STOP_PROFILING,
                             site, 0);
    totals_marker(data->totals, event->time, text);
}

/* The states of a node's threads share one stack, so a pop does not say which has ended. But an
 * event such as "AlE" follows the end of every state other than the two chores. `event` is the
 * container's next. */
static void settle_pop(ContainerStates *states, const PajeEvent *event)
{
    if (states->popped && states->n_chores > 0 &&
        !(event->kind == PAJE_NEW_EVENT && g_str_has_suffix(event->type->alias, "E")))
        states->n_chores--;
    states->popped = event->kind == PAJE_POP_STATE;
}

void paje_data_state(PajeData *data, const PajeEvent *event)
{
    ContainerStates *states = states_of(data, event->container);
    settle_pop(states, event);
    if (event->kind == PAJE_PUSH_STATE) {
        const char *value = event->fields[FIELD_VALUE];
        states->stacks = TRUE;
        states->n_chores += g_str_equal(value, "R") || g_str_equal(value, "Wa");
    }

    /* A worker's first change of state at an instant is the one that ends its task. */
    if (event->time == data->last_eviction_end && event->time != states->last_change) {
        Role role = role_of(data, event->container);
        if (role.kind == ROLE_WORKER)
            starpu_log_add_event(data->log, event->time, STARPU_EVENT_WORKER_MOVES_ON,
                                 site_of(data, role), (uint32_t)role.number);
    }
    states->last_change = event->time;
}

static void take_free(PajeData *data, const PajeEvent *event, Site site, uint32_t address)
{
    const ContainerStates *states = states_of(data, event->container);
    starpu_log_add_event(data->log, event->time, STARPU_EVENT_ALLOCATION_STARTS, site, address);
    if (address != NONE && states->stacks && states->n_chores == 0)
        starpu_log_add_event(data->log, event->time, STARPU_EVENT_FREED_WITHOUT_NEED, site,
                             address);
}

void paje_data_event(PajeData *data, const PajeEvent *event)
{
    settle_pop(states_of(data, event->container), event);
    int meaning = meaning_of(data, event->type);
    if (meaning == MEANS_NOTHING)
        return;
    Role role = role_of(data, event->container);
    Site site = site_of(data, role);
    if (meaning == MEANS_MARKER) {
        take_marker(data, event, site);
        return;
    }
    if (meaning > STARPU_EVENT_UNREGISTER && role.kind != ROLE_MEMORY) {
        paje_fault(data->content->file, "a data event is on no memory node, and was passed over");
        return;
    }
    const char *text = event->fields[event->fields[FIELD_HANDLE] ? FIELD_HANDLE : FIELD_VALUE];
    uint32_t address = starpu_log_address(data->log, site.rank, number_in(data, text, 16, 0), TRUE);
    if (meaning == MEANS_COPY) {
        DriverCopy copy = {number_in(data, event->fields[FIELD_INFO], 10, 0), address, site};
        g_array_append_val(data->copies, copy);
    } else if (meaning == MEANS_FREE) {
        take_free(data, event, site, address);
    } else if (address != NONE || meaning == STARPU_EVENT_ALLOCATION_ENDS) {
        starpu_log_add_event(data->log, event->time, meaning, site, address);
    }
    if (meaning == STARPU_EVENT_EVICTION_ENDS)
        data->last_eviction_end = event->time;
}

void paje_data_link(PajeData *data, const PajeEvent *event, uint32_t link)
{
    StarpuLog *log = data->log;
    Role role = role_of(data, event->peer);
    if (role.kind != ROLE_MEMORY && role.kind != ROLE_MPI_THREAD)
        return;
    g_array_set_size(log->moves, data->content->links->len);
    g_array_set_size(data->numbers, data->content->links->len);
    const char *const *fields = event->fields;
    StarpuMove *move = STARPU_LOG_MOVE(log, link);
    move->from = site_of(data, role);
    move->is_message = role.kind == ROLE_MPI_THREAD;
    move->prefetch = g_str_has_suffix(event->type->alias, "F") && event->type->alias[1];
    move->tag = (int64_t)number_in(data, fields[FIELD_MPI_TAG], 10, UINT64_MAX);
    move->address = starpu_log_address(log, move->from.rank,
                                       number_in(data, fields[FIELD_HANDLE], 16, 0), TRUE);
    move->described = fields[FIELD_HANDLE_NAME] != NULL;

    /* StarPU prints a message's missing name through a null pointer. */
    if (move->described && !g_str_equal(fields[FIELD_HANDLE_NAME], "(null)"))
        move->name = trace_name(fields[FIELD_HANDLE_NAME], -1);
    move->x = (int32_t)number_in(data, fields[FIELD_X], 10, 0);
    move->y = (int32_t)number_in(data, fields[FIELD_Y], 10, 0);
    const char *number = strrchr(fields[FIELD_KEY], '_');
    if (number && !move->is_message)
        g_array_index(data->numbers, uint32_t, link) = strtoul(number + 1, NULL, 10);
    starpu_log_add_event(log, event->time, STARPU_EVENT_MOVE_STARTS, move->from, link);
}

static const DriverCopy *copy_of(const PajeData *data, GHashTable *index, uint32_t link)
{
    if (g_hash_table_size(index) == 0) {
        for (guint i = 0; i < data->copies->len; i++) {
            const DriverCopy *copy = &g_array_index(data->copies, DriverCopy, i);
            map_set(index, (uint64_t)copy->to.rank << 32 | copy->number, i);
        }
    }
    uint32_t number = g_array_index(data->numbers, uint32_t, link);
    uint64_t rank = STARPU_LOG_MOVE(data->log, link)->from.rank;
    uint32_t found = number ? map_get(index, rank << 32 | number) : NONE;
    return found == NONE ? NULL : &g_array_index(data->copies, DriverCopy, found);
}

static Role role_at(PajeData *data, uint32_t container)
{
    return container == NONE
               ? (Role){0}
               : role_of(data, PAJE_ENTITY(data->content->file->containers, container));
}

static void finish_move(PajeData *data, GHashTable *copy_index, uint32_t index)
{
    const PajeLink *link = PAJE_LINK(data->content, index);
    Role from = role_at(data, link->from), to = role_at(data, link->to);
    if (from.kind != ROLE_MEMORY && from.kind != ROLE_MPI_THREAD) {
        if (to.kind == ROLE_MEMORY || to.kind == ROLE_MPI_THREAD)
            paje_link_is_whole(data->content, link);
        return;
    }

    /* starpu_fxt_tool gives a link that never ends a second start, at time 0. */
    if (link->to == NONE && link->start == 0)
        return;
    StarpuMove *move = STARPU_LOG_MOVE(data->log, index);
    const DriverCopy *copy =
        move->address == NONE || link->to == NONE ? copy_of(data, copy_index, index) : NULL;
    if (!copy && !paje_link_is_whole(data->content, link))
        return;
    move->address = move->address == NONE && copy ? copy->address : move->address;
    move->to = link->to == NONE && copy ? copy->to : site_of(data, to);
    move->start = link->start;
    move->end = link->end;
    move->bytes = link->bytes;
    move->known = (link->to == NONE || to.kind == from.kind) &&
                  (move->is_message || move->to.rank == move->from.rank);
    if (!move->known)
        trace_fault(data->log->trace, data->content->file->lines->label, link->line,
                    "a link ends where no transfer can, and was left out");
    else if (move->is_message)
        starpu_log_add_event(data->log, move->end, STARPU_EVENT_MOVE_ARRIVES, move->to, index);
}

gboolean paje_data_finish(PajeData *data)
{
    StarpuLog *log = data->log;
    const PajeContent *content = data->content;
    g_autoptr(GHashTable) has_workers = map_new(); /* by rank */
    for (guint i = 0; i < content->file->containers->len; i++) {
        Role role = role_at(data, i);
        if (role.kind == ROLE_WORKER)
            map_set(has_workers, role.rank, TRUE);
        if (role.kind != ROLE_MEMORY)
            continue;
        Site site = site_of(data, role);
        site.before_workers = map_get(has_workers, role.rank) == NONE;
        g_array_append_val(log->sites, site);
        log->ranked |= role.ranked;
    }
    if (log->sites->len == 0)
        return FALSE;
    g_array_set_size(log->moves, content->links->len);
    g_autoptr(GHashTable) copy_index = map_new();
    gboolean any_sized = FALSE;
    for (guint i = 0; i < content->links->len; i++) {
        finish_move(data, copy_index, i);
        any_sized |= PAJE_LINK(content, i)->sized;
    }
    log->trace->sizeless = content->links->len > 0 && !any_sized;
    return TRUE;
}
