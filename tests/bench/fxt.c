/* The Cholesky as an FxT file of StarPU 1.4, from a 64-bit little-endian machine. Events that
 * tilereel passes over are added until a task takes about as many bytes as in a recorded run. */
#include "tests/bench/cholesky.h"
#include "tests/bench/generate.h"

#include <string.h>

#define EVENTS_BLOCK 0x201
#define THREAD(node) (UINT64_C(0x7f0000000000) + 0x1000 * (uint64_t)(node))

typedef struct {
    FILE *out;
    uint64_t time;
} Recorder;

static void write_block(FILE *out, uint32_t kind, const void *body, size_t size, size_t following)
{
    uint64_t head[] = {16 + size + following, kind};
    fwrite(head, sizeof head, 1, out);
    fwrite(body, 1, size, out);
}

/* The architecture, and a block of blocks: the machine, the clock, the name, symbols, processes. */
static void write_header(FILE *out)
{
    static const uint32_t machine[14] = {1, 1, 2000, 1, [13] = 4096}, clock[] = {0, 1}, none[2];
    fwrite("\0\0\0\2", 4, 1, out);
    write_block(out, 1, "", 0, 5 * 16 + sizeof machine + sizeof clock + 8 + sizeof none);
    write_block(out, 0x10, machine, sizeof machine, 0);
    write_block(out, 0x12, clock, sizeof clock, 0);
    write_block(out, 0x11, "\4\0\0\0none", 8, 0);
    write_block(out, 0x13, none, sizeof none, 0);
    write_block(out, 0x14, "", 0, 0);
}

static void emit(Recorder *recorder, uint64_t code, const uint64_t *words, size_t count)
{
    uint64_t head[] = {recorder->time, 0, code << 8 | (count + 1)};
    fwrite(head, sizeof head, 1, recorder->out);
    fwrite(words, 8, count, recorder->out);
}

#define EMIT(recorder, code, ...)                                                                  \
    emit(recorder, code, (const uint64_t[]){__VA_ARGS__}, sizeof(uint64_t[]){__VA_ARGS__} / 8)

/* Up to eight characters. */
static uint64_t word_of(const char *text)
{
    uint64_t word = 0;
    memcpy(&word, text, strnlen(text, 8));
    return word;
}

static void pad(Recorder *recorder, const Act *act, int count)
{
    for (int i = 0; i < count; i++)
        EMIT(recorder, 0x5135 + i % 4, act->node, THREAD(act->node));
}

static void record(const Act *act, void *data)
{
    Recorder *recorder = data;
    uint64_t thread = THREAD(act->node), handle = act->handle;
    recorder->time = act->time;
    switch (act->kind) {
    case ACT_REGISTER:
        EMIT(recorder, 0x517c, handle, TILE_BYTES, UINT64_MAX, 0, word_of("M960x960"),
             word_of("x4"));
        EMIT(recorder, 0x511d, handle, word_of("A"));
        EMIT(recorder, 0x511e, handle, 2, act->x, act->y);
        break;
    case ACT_UNREGISTER:
        EMIT(recorder, 0x511f, handle);
        break;
    case ACT_INVALID:
    case ACT_OWNER:
    case ACT_SHARED:
        EMIT(recorder, 0x5182 + act->kind - ACT_INVALID, handle, act->node);
        break;
    case ACT_EVICTION_STARTS:
    case ACT_EVICTION_ENDS:
        EMIT(recorder, 0x5158 + act->kind - ACT_EVICTION_STARTS, act->node, thread, handle);
        break;
    case ACT_COPY_STARTS:
        EMIT(recorder, 0x5133, act->from, act->node, TILE_BYTES, act->number, 0, handle);
        pad(recorder, act, 12);
        break;
    case ACT_COPY_ENDS:
        EMIT(recorder, 0x5134, act->from, act->node, TILE_BYTES, act->number, 0);
        break;
    case ACT_WAIT_STARTS:
        EMIT(recorder, 0x517e, 0, act->node - 1);
        break;
    case ACT_WAIT_ENDS:
        EMIT(recorder, 0x5108, 0, thread);
        break;
    case ACT_TASK_STARTS:
        EMIT(recorder, 0x512b, act->number, thread, word_of(act->kernel));
        EMIT(recorder, 0x5102, act->number, 0, act->node - 1, act->node);
        break;
    case ACT_OPERAND:
        EMIT(recorder, 0x511b, act->number, handle, TILE_BYTES, act->access);
        break;
    case ACT_TASK_ENDS:
        EMIT(recorder, 0x5103, act->number, TILE_BYTES, 0, act->node - 1, thread);
        pad(recorder, act, 40);
        break;
    }
}

void write_fxt(FILE *out, uint64_t side)
{
    Recorder recorder = {out, 0};
    write_header(out);
    long start = ftell(out);
    write_block(out, EVENTS_BLOCK, "", 0, 0);
    for (int node = 0; node <= GPUS; node++)
        EMIT(&recorder, 0x5122, node, THREAD(0));
    for (int node = 1; node <= GPUS; node++)
        EMIT(&recorder, 0x5100, 0x101, node - 1, node - 1, node, 0, 0, THREAD(node));
    recorder.time = cholesky_play((int)side, record, &recorder);
    EMIT(&recorder, 0x5116, THREAD(1));
    long size = ftell(out) - start;
    fseek(out, start, SEEK_SET);
    write_block(out, EVENTS_BLOCK, "", 0, size - 16);
}
