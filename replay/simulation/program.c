/* What the program does to its tiles itself, outside any task. */
#include "replay/simulation/simulation_private.h"

static const Event *event_of(const Simulation *simulation, uint32_t job)
{
    const Job *own = &simulation->graph->jobs[job];
    return own->kind == JOB_EVENT ? &simulation->run->events[own->subject] : NULL;
}

/* The tile whose content the event ends, or NONE. */
static uint32_t tile_lost(const Simulation *simulation, const Event *event)
{
    if (event && event->kind == EVENT_INVALIDATE)
        return simulation->copies[event->index].tile;
    return event && event->kind == EVENT_UNREGISTER ? event->index : NONE;
}

/* Returns when it arrives. A plan's loads are those of tiles alone, so there it leaves no trace. */
static Time send_message(Simulation *simulation, uint32_t job)
{
    Transfer message = simulation->run->transfers[simulation->graph->jobs[job].subject];
    double factor = simulation->setup->what_if->bandwidth;
    double length =
        simulation->runtime ? (double)(message.end - message.start) / (factor > 0 ? factor : 1) : 0;
    Time end = simulation->now + llround(MIN(length, (double)LIMIT_TIME));
    if (simulation->trace && !simulation->plan && end <= LIMIT_TIME)
        trace_add_transfer(simulation->trace, (Transfer){simulation->now, end, message.bytes, NONE,
                                                         message.from, .to = message.to});
    return end;
}

gboolean program_may_proceed(Simulation *simulation, uint32_t job)
{
    SimulatedJob *own = &simulation->jobs[job];
    if (simulation->graph->jobs[job].kind == JOB_MESSAGE && !own->is_sent) {
        own->is_sent = TRUE;
        simulation_wake_job(simulation, job, send_message(simulation, job));
        return FALSE;
    }
    uint32_t tile = tile_lost(simulation, event_of(simulation, job));
    if (tile == NONE || simulation->tiles[tile].n_moving == 0)
        return TRUE;
    simulation->tiles[tile].waiting_writer = job;
    return FALSE;
}

/* A rank unregisters its handle or flushes what it received, or the copy went in a pause. It stays
 * if it would be missed. */
static void release(Simulation *simulation, uint32_t job, uint32_t index, ChangeKind kind)
{
    const SimulatedCopy *copy = &simulation->copies[index];
    if (simulation->graph->jobs[job].is_dead &&
        (!copy->is_valid || simulation->tiles[copy->tile].n_holders > 1) && !copy_is_held(copy) &&
        copy->n_reservations == 0)
        memories_lose(simulation, index, kind);
}

static void revise(Simulation *simulation, const Revision *revision)
{
    if (revision->kind == REVISION_SIZE)
        simulation->tiles[revision->tile].bytes = revision->value;
    if (simulation->trace)
        trace_add_revision(simulation->trace, simulation->now, revision->kind, revision->tile,
                           revision->value);
}

/* StarPU writes the tile back when its link is idle, and evicts it first. A plan knows better. */
static void take_hint(Simulation *simulation, const Hint *hint)
{
    const Run *run = simulation->run;
    uint32_t tile = hint->handle;
    for (uint32_t i = run->tile_copies_from[tile];
         i < run->tile_copies_from[tile + 1] && !simulation->plan; i++) {
        uint32_t index = run->tile_copies[i];
        const SimulatedCopy *copy = &simulation->copies[index];
        if (run->nodes[copy->node].rank != hint->rank || !node_evicts(simulation, copy->node) ||
            copy->buffer == 0)
            continue;
        victims_put_first(simulation, index);
        if (copy->is_valid && copy->store != NONE && !simulation->copies[copy->store].is_valid)
            requests_write_back(simulation, index, URGENCY_IDLE, NONE);
    }
}

void program_proceed(Simulation *simulation, uint32_t job)
{
    const Job *own = &simulation->graph->jobs[job];
    if (own->kind == JOB_HINT)
        take_hint(simulation, &simulation->run->hints[own->subject]);
    else if (own->kind == JOB_FLUSH && !simulation->plan) /* a plan says itself what stays */
        release(simulation, job, own->subject, CHANGE_INVALIDATE);
    const Event *event = event_of(simulation, job);
    if (!event)
        return;
    uint32_t index = event->index;
    switch (event->kind) {
    case EVENT_REGISTER:
        simulation->tiles[index].registered = simulation->now;
        memories_record(simulation, CHANGE_REGISTER, index, NONE);
        break;
    case EVENT_UNREGISTER:
        memories_lose_tile(simulation, index, CHANGE_RELEASE);
        memories_record(simulation, CHANGE_UNREGISTER, index, NONE);
        break;
    case EVENT_INVALIDATE:
        memories_lose_tile(simulation, simulation->copies[index].tile, CHANGE_INVALIDATE);
        break;
    case EVENT_WRITE:
        memories_record(simulation, CHANGE_WRITE, simulation->copies[index].tile,
                        simulation->copies[index].node);
        break;
    case EVENT_RELEASE:
        release(simulation, job, index, CHANGE_RELEASE);
        break;
    case EVENT_RESIZE:
    case EVENT_MIGRATE:
        revise(simulation, &simulation->run->revisions[index]);
        break;
    default: /* its needs were all that it does */
        break;
    }
}
