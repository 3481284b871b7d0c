#include "tests/bench/cholesky.h"

#include <glib.h>

typedef struct {
    int side, room;
    void (*record)(const Act *act, void *data);
    void *data;
    uint64_t time;
    uint8_t *valid, *allocated; /* by tile, with a bit for each node */
    GQueue oldest[GPUS + 1];    /* the tiles allocated on each node */
    int running[GPUS + 1];      /* its task, or 0 */
    int tasks, copies;
} Machine;

static void tell(Machine *machine, Act act)
{
    act.time = machine->time += 1000;
    act.handle = UINT64_C(0x560000000000) + 0x5300 * (uint64_t)act.tile;
    act.x = act.tile % machine->side;
    act.y = act.tile / machine->side;
    machine->record(&act, machine->data);
}

static void set_state(Machine *machine, ActKind state, int node, int tile)
{
    machine->valid[tile] &= ~(1 << node);
    machine->valid[tile] |= (state != ACT_INVALID) << node;
    tell(machine, (Act){state, .node = node, .tile = tile});
}

static void copy(Machine *machine, int to, int tile)
{
    Act act = {ACT_COPY_STARTS, .node = to, .from = __builtin_ctz(machine->valid[tile]),
               .tile = tile, .number = ++machine->copies};
    tell(machine, act);
    machine->time += 120000;
    act.kind = ACT_COPY_ENDS;
    tell(machine, act);
    set_state(machine, ACT_SHARED, to, tile);
}

static void evict_oldest(Machine *machine, int node)
{
    int tile = GPOINTER_TO_INT(g_queue_pop_head(&machine->oldest[node]));
    machine->allocated[tile] &= ~(1 << node);
    tell(machine, (Act){ACT_EVICTION_STARTS, .node = node, .tile = tile});
    if (machine->valid[tile] == 1 << node)
        copy(machine, 0, tile);
    set_state(machine, ACT_INVALID, node, tile);
    tell(machine, (Act){ACT_EVICTION_ENDS, .node = node, .tile = tile});
}

static void fetch(Machine *machine, int node, const int *tiles, int count)
{
    GQueue *oldest = &machine->oldest[node];
    while ((int)oldest->length + count > machine->room)
        evict_oldest(machine, node);
    for (int i = 0; i < count; i++) {
        if (!(machine->allocated[tiles[i]] >> node & 1))
            g_queue_push_tail(oldest, GINT_TO_POINTER(tiles[i]));
        machine->allocated[tiles[i]] |= 1 << node;
        if (!(machine->valid[tiles[i]] >> node & 1))
            copy(machine, node, tiles[i]);
    }
}

static void finish(Machine *machine, int node)
{
    if (machine->running[node])
        tell(machine, (Act){ACT_TASK_ENDS, .node = node, .number = machine->running[node]});
    machine->running[node] = 0;
}

/* Updates the first tile from the others, on the GPU that its row belongs to. */
static void run_task(Machine *machine, const char *kernel, const int *tiles, int count)
{
    int node = 1 + tiles[0] / machine->side % GPUS;
    finish(machine, node);
    tell(machine, (Act){ACT_WAIT_STARTS, .node = node});
    fetch(machine, node, tiles, count);
    tell(machine, (Act){ACT_WAIT_ENDS, .node = node});
    for (int holder = 0; holder <= GPUS; holder++)
        if (machine->valid[tiles[0]] >> holder & 1)
            set_state(machine, ACT_INVALID, holder, tiles[0]);
    set_state(machine, ACT_OWNER, node, tiles[0]);
    int task = machine->running[node] = ++machine->tasks;
    tell(machine, (Act){ACT_TASK_STARTS, .node = node, .number = task, .kernel = kernel});
    for (int i = 0; i < count; i++)
        tell(machine, (Act){ACT_OPERAND, .node = node, .tile = tiles[i], .number = task,
                            .access = i ? 1 : 3});
    machine->time += 200000;
}

static void tell_of_every_tile(Machine *machine, ActKind kind)
{
    for (int x = 0; x < machine->side; x++) {
        for (int y = x; y < machine->side; y++) {
            machine->valid[y * machine->side + x] = 1;
            tell(machine, (Act){kind, .tile = y * machine->side + x});
        }
    }
}

uint64_t cholesky_play(int side, void (*record)(const Act *act, void *data), void *data)
{
    g_autofree uint8_t *valid = g_new0(uint8_t, side * side);
    g_autofree uint8_t *allocated = g_new0(uint8_t, side * side);
    Machine machine = {side, 3 + side * side / 24, record,
                       data, .valid = valid,       .allocated = allocated};
    tell_of_every_tile(&machine, ACT_REGISTER);
    for (int k = 0; k < side; k++) {
        run_task(&machine, "potrf", (int[]){k * side + k}, 1);
        for (int y = k + 1; y < side; y++)
            run_task(&machine, "trsm", (int[]){y * side + k, k * side + k}, 2);
        for (int x = k + 1; x < side; x++)
            for (int y = x; y < side; y++)
                run_task(&machine, x == y ? "syrk" : "gemm",
                         (int[]){y * side + x, y * side + k, x * side + k}, x == y ? 2 : 3);
    }
    for (int node = 1; node <= GPUS; node++) {
        finish(&machine, node);
        g_queue_clear(&machine.oldest[node]);
    }
    tell_of_every_tile(&machine, ACT_UNREGISTER);
    return machine.time + 1000;
}
