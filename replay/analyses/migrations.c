#include "replay/analyses/migrations.h"

/* A migration is recorded just after its message leaves, or before that if the message must wait
 * for a task. */
typedef struct {
    uint32_t awaits;       /* 1 + the new owner, while no message to that has been seen; or 0 */
    uint32_t last_message; /* 1 + the event that started the latest since it was written, or 0 */
    uint32_t owner;
    uint32_t version; /* 1 + how often it has been written */
} TileMoves;

typedef struct {
    const Run *run;
    const NextUses *uses;
    TileMoves *tiles;
    uint32_t
        *given_away; /* by copy: the version that its rank gave away and has not got back, or 0 */
    int64_t *counts;
} MigrationWalk;

static const Transfer *transfer_at(const Run *run, uint32_t event)
{
    return &run->transfers[run->events[event].index];
}

static void count_if_unread(const MigrationWalk *walk, uint32_t event)
{
    const Transfer *transfer = transfer_at(walk->run, event);
    uint32_t copy = walk->run->payload[transfer->first_payload].copy;
    walk->counts[transfer->to] += next_use(walk->uses, copy, event) == NONE;
}

static void on_load(const MigrationWalk *walk, uint32_t event)
{
    const Run *run = walk->run;
    const Transfer *transfer = transfer_at(run, event);
    uint32_t rank = run->nodes[transfer->to].rank;
    if (transfer->n_payload == 0 || transfer->from == NONE ||
        run->nodes[transfer->from].rank == rank)
        return;
    const PayloadTile *payload = &run->payload[transfer->first_payload];
    TileMoves *tile = &walk->tiles[payload->tile];
    if (walk->given_away[payload->copy] == tile->version &&
        next_use(walk->uses, payload->copy, event) != NONE) {
        walk->counts[transfer->to]++;
        walk->given_away[payload->copy] = 0;
    }
    if (tile->awaits != rank + 1) {
        tile->last_message = event + 1;
        return;
    }
    count_if_unread(walk, event);
    tile->awaits = tile->last_message = 0;
}

static void on_migration(const MigrationWalk *walk, const Revision *revision)
{
    const Run *run = walk->run;
    TileMoves *tile = &walk->tiles[revision->tile];
    uint32_t sent = tile->last_message;
    for (uint32_t i = run->tile_copies_from[revision->tile];
         i < run->tile_copies_from[revision->tile + 1]; i++)
        if (run->nodes[run->copies[run->tile_copies[i]].node].rank == tile->owner)
            walk->given_away[run->tile_copies[i]] = tile->version;
    *tile = (TileMoves){.owner = (uint32_t)revision->value, .version = tile->version};
    if (sent && run->nodes[transfer_at(run, sent - 1)->to].rank == revision->value)
        count_if_unread(walk, sent - 1);
    else
        tile->awaits = (uint32_t)revision->value + 1;
}

static void on_task(const MigrationWalk *walk, const Task *task)
{
    const Operand *operands = &walk->run->operands[task->first_operand];
    for (uint32_t i = 0; i < task->n_operands; i++) {
        if (access_writes(operands[i].access)) {
            walk->tiles[operands[i].tile].last_message = 0;
            walk->tiles[operands[i].tile].version++;
        }
    }
}

int64_t *migrations_count_loads(const Run *run, const NextUses *uses)
{
    g_autofree TileMoves *tiles = g_new0(TileMoves, run->n_tiles + 1);
    for (uint32_t i = 0; i < run->n_tiles; i++)
        tiles[i] = (TileMoves){.owner = run->tiles[i].owner, .version = 1};
    g_autofree uint32_t *given_away = g_new0(uint32_t, run->n_copies + 1);
    MigrationWalk walk = {run, uses, tiles, given_away, g_new0(int64_t, run->n_nodes + 1)};
    for (uint32_t e = 0; e < run->n_events && run->n_revisions > 0; e++) {
        const Event *event = &run->events[e];
        if (event->kind == EVENT_LOAD_START)
            on_load(&walk, e);
        else if (event->kind == EVENT_MIGRATE)
            on_migration(&walk, &run->revisions[event->index]);
        else if (event->kind == EVENT_TASK_START)
            on_task(&walk, &run->tasks[event->index]);
    }
    return walk.counts;
}
