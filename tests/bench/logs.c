/* Event logs with very many tiles or ranks. Times are microseconds. */
#include "tests/bench/generate.h"

#include <glib.h>
#include <inttypes.h>

#define HEADER "time_us,event,node,matrix,x,y,end,from,bytes,kind,task,name,rank\n"

static void write_change(FILE *out, int64_t time, const char *event, const char *node, int x, int y)
{
    fprintf(out, "%" PRId64 ",%s,%s,A,%d,%d,,,,,,,\n", time, event, node, x, y);
}

static void write_load(FILE *out, int64_t time, const char *to, const char *from, int x, int y)
{
    fprintf(out, "%" PRId64 ",load,%s,A,%d,%d,,%s,,,,,\n", time, to, x, y, from);
}

/* The disk holds every tile. RAM holds a band of columns that crosses the matrix and comes a part
 * of the way back. The GPU keeps the first rows, but for a few lone tiles that it loses on the way.
 */
void write_sweep(FILE *out, uint64_t side)
{
    enum {
        STEP = 20,
        LONE_EVICTIONS = 5
    };
    int n = (int)side, band = MAX(n / 8, 1), back = n / 3, kept_rows = MAX(n / 4, 1);
    fputs(HEADER "0,matrix,,A,,,,,524288,,,,\n", out);
    for (int x = 0; x < n; x++)
        for (int y = 0; y < n; y++)
            write_change(out, 0, "register", "disk", x, y);
    int64_t time = 0;
    for (int turn = 0, lost = 0; turn < n + back; turn++) {
        int x = turn < n ? turn : n - band - 1 - (turn - n);
        int leaving = turn < n ? x - band : x + band;
        for (int y = 0; y < n && x >= 0; y++) {
            time += STEP;
            if (leaving >= 0)
                write_change(out, time, "evict", "ram", leaving, y);
            write_load(out, time, "ram", "disk", x, y);
            if (turn < n && y < kept_rows)
                write_load(out, time + STEP / 2, "gpu0", "ram", x, y);
        }
        if (lost < LONE_EVICTIONS && turn == (lost + 1) * (n + back) / (LONE_EVICTIONS + 1)) {
            lost++;
            write_change(out, time + STEP / 2, "evict", "gpu0", lost * n / (LONE_EVICTIONS + 2),
                         kept_rows * (2 * lost % LONE_EVICTIONS + 1) / (LONE_EVICTIONS + 1));
        }
    }
}

static int grid_columns(uint64_t ranks)
{
    int columns = 1;
    while ((uint64_t)columns * columns < ranks || ranks % columns != 0)
        columns++;
    return columns;
}

static void write_grid(FILE *out, int columns, int rows)
{
    for (int rank = 0; rank < columns * rows; rank++)
        fprintf(out, "0,node,r%dn0,,%d,%d,,,,,,,\n", rank, rank % columns, rank / columns);
}

typedef struct {
    FILE *out;
    int columns, rows, side;
    int64_t *free_at;  /* by rank */
    int64_t *ready_at; /* by tile */
    int64_t *arrived;  /* by rank, and row in the panel being used; 0 if it was not sent */
    int64_t *used;     /* likewise: when the rank last read it */
    int tasks;
} Cholesky;

static int owner_of(const Cholesky *run, int x, int y)
{
    return y % run->rows * run->columns + x % run->columns;
}

/* When the tile is on the rank. */
static int64_t fetch(Cholesky *run, int rank, int x, int y)
{
    enum {
        LATENCY = 400
    };
    int64_t ready = run->ready_at[y * run->side + x],
            *arrived = &run->arrived[rank * run->side + y];
    if (owner_of(run, x, y) == rank)
        return ready;
    if (*arrived == 0) {
        *arrived = ready + LATENCY + 37 * (rank % 16);
        fprintf(run->out, "%" PRId64 ",load,r%dn0,A,%d,%d,%" PRId64 ",r%dn0,,,,,\n", ready, rank, x,
                y, *arrived, owner_of(run, x, y));
    }
    return *arrived;
}

/* Updates the tile (x, y) from those of column `panel` in the `n_reads` rows `reads`. */
static void run_task(Cholesky *run, const char *name, int64_t length, int x, int y, int panel,
                     const int *reads, int n_reads)
{
    int rank = owner_of(run, x, y), task = run->tasks++;
    int64_t start = run->free_at[rank];
    for (int i = 0; i < n_reads; i++) {
        int64_t ready = fetch(run, rank, panel, reads[i]);
        start = MAX(start, ready);
    }
    if (start > run->free_at[rank])
        fprintf(run->out, "%" PRId64 ",wait,r%dn0,,,,%" PRId64 ",,,data,,,\n", run->free_at[rank],
                rank, start);
    int64_t end = run->free_at[rank] = run->ready_at[y * run->side + x] = start + length;
    fprintf(run->out, "%" PRId64 ",task,r%dn0,A,%d,%d,%" PRId64 ",,,read write,%d,%s,\n", start,
            rank, x, y, end, task, name);
    for (int i = 0; i < n_reads; i++) {
        fprintf(run->out, "%" PRId64 ",use,,A,%d,%d,,,,read,%d,,\n", start, panel, reads[i], task);
        run->used[rank * run->side + reads[i]] = end;
    }
}

/* Each rank drops the tiles of a panel that it was sent once it is done with them. */
void write_ranks(FILE *out, uint64_t ranks)
{
    int columns = grid_columns(ranks), rows = (int)ranks / columns, side = MIN(6 * columns, 192);
    g_autofree int64_t *free_at = g_new0(int64_t, ranks);
    g_autofree int64_t *ready_at = g_new0(int64_t, side * side);
    g_autofree int64_t *arrived = g_new0(int64_t, ranks * side);
    g_autofree int64_t *used = g_new0(int64_t, ranks * side);
    Cholesky run = {out, columns, rows, side, free_at, ready_at, arrived, used, 0};
    fputs(HEADER, out);
    write_grid(out, columns, rows);
    for (int x = 0; x < side; x++)
        for (int y = x; y < side; y++)
            fprintf(out, "0,tile,,A,%d,%d,,,3686400,,,,%d\n0,register,r%dn0,A,%d,%d,,,,,,,\n", x, y,
                    owner_of(&run, x, y), owner_of(&run, x, y), x, y);
    for (int k = 0; k < side; k++) {
        run_task(&run, "potrf", 700, k, k, k, NULL, 0);
        for (int y = k + 1; y < side; y++)
            run_task(&run, "trsm", 1100, k, y, k, &k, 1);
        for (int x = k + 1; x < side; x++)
            for (int y = x; y < side; y++)
                run_task(&run, x == y ? "syrk" : "gemm", x == y ? 1100 : 2000, x, y, k,
                         (int[]){y, x}, x == y ? 1 : 2);
        for (int i = 0; i < (int)ranks * side; i++) {
            if (arrived[i] > 0)
                fprintf(out, "%" PRId64 ",evict,r%dn0,A,%d,%d,,,,,,,\n", used[i], i / side, k,
                        i % side);
            arrived[i] = 0;
        }
    }
}

/* Returns when the receiver has it. */
static int64_t send(FILE *out, int from, int to, int64_t time, int64_t wanted, int bytes)
{
    int64_t end = MAX(time, wanted) + bytes / 8000;
    fprintf(out, "%" PRId64 ",load,r%dn0,,,,%" PRId64 ",r%dn0,%d,,,,\n", time, to, end, from,
            bytes);
    if (wanted < time)
        fprintf(out, "%" PRId64 ",wait,r%dn0,,,,%" PRId64 ",,,sender,,,\n", wanted, to, time);
    return end;
}

/* At each stage one rank of each row sends its block along the row, and all pass theirs up. */
void write_messages(FILE *out, uint64_t ranks)
{
    enum {
        BLOCK = 1 << 21,
        PRODUCT = 5000
    };
    int count = (int)ranks, columns = grid_columns(ranks);
    g_autofree int64_t *clock = g_new0(int64_t, ranks);
    g_autofree int64_t *done = g_new0(int64_t, ranks);
    fputs(HEADER, out);
    write_grid(out, columns, count / columns);
    for (int stage = 0; stage < columns; stage++) {
        for (int rank = 0; rank < count; rank++) {
            int row = rank / columns, root = row * columns + (row + stage) % columns;
            if (rank != root)
                clock[rank] = send(out, root, rank, clock[root] += 60, clock[rank], BLOCK);
        }
        for (int rank = 0; rank < count; rank++)
            done[rank] = clock[rank] + PRODUCT + 97 * ((rank * 7 + stage) % 11);
        for (int rank = 0; rank < count; rank++) {
            int below = (rank + columns) % count;
            clock[rank] = below == rank
                              ? done[rank]
                              : send(out, below, rank, done[below], done[rank], BLOCK / 2);
        }
    }
}

/* Each rank in turn loads the same hundred tiles from the one before it, and uses them. */
void write_broadcast(FILE *out, uint64_t ranks)
{
    enum {
        SIDE = 10
    };
    fputs(HEADER "0,matrix,,A,,,,,524288,,,,\n", out);
    for (int tile = 0; tile < SIDE * SIDE; tile++)
        write_change(out, 0, "register", "r0n0", tile % SIDE, tile / SIDE);
    for (int rank = 1; rank < (int)ranks; rank++) {
        g_autofree char *to = g_strdup_printf("r%dn0", rank);
        g_autofree char *from = g_strdup_printf("r%dn0", rank - 1);
        for (int tile = 0; tile < SIDE * SIDE; tile++) {
            int64_t time = (int64_t)rank * SIDE * SIDE + tile;
            write_load(out, time, to, from, tile % SIDE, tile / SIDE);
            write_change(out, time, "task", to, tile % SIDE, tile / SIDE);
        }
    }
}
