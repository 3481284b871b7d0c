#include "replay/path/provenance.h"

#define NO_PROVENANCE ((Provenance){NONE, NONE, NONE})

/* Walks the events. */
typedef struct {
    const Run *run;
    Provenances *found;
    Provenance *copies;
    uint32_t *last_writers; /* by tile, on any rank */
    uint32_t *carried;      /* by tile of a payload: the writer of that content */
} ProvenanceWalk;

/* A rank may still read the content that it was sent, after another has written the tile again. In
 * every other case the content is that of the last task to write it. */
static Provenance provenance_of(const ProvenanceWalk *walk, uint32_t tile, uint32_t copy,
                                uint32_t node)
{
    const Run *run = walk->run;
    Provenance own = copy == NONE ? NO_PROVENANCE : walk->copies[copy];
    uint32_t last = walk->last_writers[tile];
    gboolean may_be_older = last != NONE && (own.arrival != NONE || own.writer != NONE) &&
                            run->n_payload > 0 &&
                            task_rank(run, &run->tasks[last]) != run->nodes[node].rank;
    if (!may_be_older)
        own.writer = last;
    return own;
}

static gboolean is_later(uint32_t index, uint32_t other)
{
    return index != NONE && (other == NONE || index > other);
}

/* One of several tiles takes the provenance of the tile that was written last. */
static void start_transfer(ProvenanceWalk *walk, uint32_t index)
{
    const Run *run = walk->run;
    const Transfer *transfer = &run->transfers[index];
    TransferProvenance *found = &walk->found->transfers[index];
    *found = (TransferProvenance){NO_PROVENANCE, NONE, NONE};
    for (uint32_t i = transfer->first_payload; i < transfer->first_payload + transfer->n_payload;
         i++) {
        const PayloadTile *tile = &run->payload[i];
        Provenance source = provenance_of(walk, tile->tile, tile->source,
                                          transfer->from == NONE ? transfer->to : transfer->from);
        walk->carried[i] = source.writer;
        if (i == transfer->first_payload || is_later(source.writer, found->source.writer))
            found->source = source;
        if (tile->source != NONE)
            walk->copies[tile->source].departure = index;
    }
    if (transfer_is_message(run, transfer))
        found->message = index;
    else if (found->source.arrival != NONE)
        found->message = walk->found->transfers[found->source.arrival].message;
}

static void end_transfer(ProvenanceWalk *walk, uint32_t index)
{
    const Transfer *transfer = &walk->run->transfers[index];
    for (uint32_t i = transfer->first_payload; i < transfer->first_payload + transfer->n_payload;
         i++)
        walk->copies[walk->run->payload[i].copy] = (Provenance){walk->carried[i], index, NONE};
}

static void start_task(ProvenanceWalk *walk, uint32_t index)
{
    const Task *task = &walk->run->tasks[index];
    for (uint32_t i = task->first_operand; i < task->first_operand + task->n_operands; i++) {
        const Operand *operand = &walk->run->operands[i];
        Provenance found = provenance_of(walk, operand->tile, operand->copy, operand->node);
        if (operand->access & ACCESS_SCRATCH)
            found = NO_PROVENANCE;
        if (!(operand->access & ACCESS_READ))
            found.arrival = NONE;
        if (!access_writes(operand->access))
            found.departure = NONE;
        walk->found->operands[i] = found;
        if (found.arrival != NONE && walk->found->transfers[found.arrival].reader == NONE)
            walk->found->transfers[found.arrival].reader = index;
        if (access_writes(operand->access)) {
            walk->copies[operand->copy] = (Provenance){index, NONE, NONE};
            walk->last_writers[operand->tile] = index;
        }
    }
}

static gpointer provenances_new(const Run *run)
{
    Provenances *found = g_new(Provenances, 1);
    found->operands = g_new0(Provenance, run->n_operands + 1);
    found->transfers = g_new0(TransferProvenance, run->n_transfers + 1);
    g_autofree Provenance *copies = indices_new(run->n_copies, sizeof *copies);
    g_autofree uint32_t *last_writers = indices_new(run->n_tiles, sizeof *last_writers);
    g_autofree uint32_t *carried = indices_new(run->n_payload, sizeof *carried);
    ProvenanceWalk walk = {run, found, copies, last_writers, carried};
    for (const Event *event = run->events; event < run->events + run->n_events; event++) {
        if (event->kind == EVENT_LOAD_START)
            start_transfer(&walk, event->index);
        else if (event->kind == EVENT_LOAD_END)
            end_transfer(&walk, event->index);
        else if (event->kind == EVENT_TASK_START)
            start_task(&walk, event->index);
        else if (event_loses_copy(event->kind))
            copies[event->index] = NO_PROVENANCE;
    }
    return found;
}

static void provenances_free(gpointer data)
{
    Provenances *provenances = data;
    g_free(provenances->operands);
    g_free(provenances->transfers);
    g_free(provenances);
}

const Provenances *run_provenances(const Run *run)
{
    return run_analysis(run, provenances_new, provenances_free);
}
