/* The Cholesky as `starpu_fxt_tool -memory-states` would write it, but in time order and with each
 * event on a container of its type, so that pj_dump accepts it. Like a recorded run, it has about
 * 90 lines for each task. */
#include "tests/bench/cholesky.h"
#include "tests/bench/generate.h"

#include <glib.h>
#include <inttypes.h>

static const char *const definitions[] = {
    "DefineContainerType 1 Alias Type Name",
    "DefineEventType 2 Alias Type Name",
    "DefineStateType 3 Alias Type Name",
    "DefineVariableType 4 Alias Type Name Color",
    "DefineLinkType 5 Alias Type StartContainerType EndContainerType Name",
    "CreateContainer 7 Time Alias Type Container Name",
    "DestroyContainer 8 Time Name Type",
    "NewEvent 9 Time Type Container Value",
    "SetState 10 Time Container Type Value",
    "PushState 11 Time Container Type Value",
    "PopState 12 Time Container Type",
    "SetVariable 13 Time Container Type Value",
    "EndLink 19 Time Type Container Value EndContainer Key",
    "NewEvent 22 Time Type Container Value Handle Info Size Dest",
    "StartLink 24 Time Type Container Value StartContainer Key Handle HName X Y",
};

static void write_header(FILE *out)
{
    for (size_t i = 0; i < G_N_ELEMENTS(definitions); i++) {
        g_auto(GStrv) parts = g_strsplit(definitions[i], " ", -1);
        fprintf(out, "%%EventDef Paje%s %s\n", parts[0], parts[1]);
        for (char **field = parts + 2; *field; field++)
            fprintf(out, "%%\t%s %s\n", *field, g_str_equal(*field, "Time") ? "date" : "string");
        fputs("%EndEventDef\n", out);
    }
    fputs("1 P 0 Program\n1 Mn P \"Memory Node\"\n1 T Mn Thread\n1 Mm Mn \"Memory Manager\"\n"
          "1 W T Worker\n2 register P register\n2 unregister P unregister\n3 S T \"Thread State\"\n"
          "3 WS W \"Worker State\"\n3 MS Mm \"Memory Node State\"\n4 bwi_mm Mm In \"0 0 1\"\n"
          "5 F P Mm Mm Fetch\n",
          out);
    static const char *const events[] = {"SI", "SO",  "SS",  "Wb",   "WbE",  "DCo",  "DCoE",
                                         "Al", "AlE", "Alr", "AlrE", "DCoA", "DCoAE"};
    for (size_t i = 0; i < G_N_ELEMENTS(events); i++)
        fprintf(out, "2 %s Mm %s\n", events[i], events[i]);
    fputs("7 0 p P 0 program\n", out);
    for (int n = 0; n <= GPUS; n++)
        fprintf(out, "7 0 mn%d Mn p MEMNODE%d\n7 0 mm%d Mm mn%d MEMMANAGER%d\n", n, n, n, n, n);
    for (int w = 0; w < GPUS; w++)
        fprintf(out, "7 0 t%d T mn%d T%d\n7 0 w%d W t%d CUDA%d_0\n", w, w + 1, w, w, w, w);
}

static void G_GNUC_PRINTF(4, 5) line(FILE *out, int event, uint64_t time, const char *format, ...)
{
    fprintf(out, "%d\t%" PRIu64 ".%06" PRIu64 "000\t", event, time / 1000000, time % 1000000);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(out, format, arguments);
    va_end(arguments);
    fputc('\n', out);
}

static void memory_event(FILE *out, const Act *act, const char *type)
{
    line(out, 22, act->time, "%s\tmm%d\t0\t%" PRIx64 "\t%d\t%d\tmm%d", type, act->node, act->handle,
         act->number, TILE_BYTES, act->from);
}

/* What a node goes through before a copy. */
static void prepare_copy(FILE *out, const Act *act)
{
    static const char *const steps[][3] = {
        {"A", "Al", "AlE"}, {"Ar", "Alr", "AlrE"}, {"CoA", "DCoA", "DCoAE"}};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        line(out, 11, act->time, "mm%d\tMS\t%s", act->node, steps[i][0]);
        memory_event(out, act, steps[i][1]);
        line(out, 12, act->time, "mm%d\tMS", act->node);
        memory_event(out, act, steps[i][2]);
        line(out, 13, act->time, "mm%d\tbwi_mm\t%zu.000000", act->from, 1000 * i);
    }
}

static void record(const Act *act, void *out)
{
    static const char *const states[] = {"SI", "SO", "SS"}, *const chores[] = {"Po", "Sc", "P",
                                                                               "C"};
    uint64_t time = act->time;
    int node = act->node, worker = node - 1;
    switch (act->kind) {
    case ACT_REGISTER:
        line(out, 9, time, "register\tp\t%" PRIx64, act->handle);
        break;
    case ACT_UNREGISTER:
        line(out, 9, time, "unregister\tp\t%" PRIx64, act->handle);
        break;
    case ACT_INVALID:
    case ACT_OWNER:
    case ACT_SHARED:
        line(out, 9, time, "%s\tmm%d\t%" PRIx64, states[act->kind - ACT_INVALID], node,
             act->handle);
        break;
    case ACT_EVICTION_STARTS:
        line(out, 11, time, "mm%d\tMS\tW", node);
        memory_event(out, act, "Wb");
        break;
    case ACT_EVICTION_ENDS:
        line(out, 12, time, "mm%d\tMS", node);
        memory_event(out, act, "WbE");
        break;
    case ACT_COPY_STARTS:
        prepare_copy(out, act);
        line(out, 11, time, "mm%d\tMS\tCo", node);
        memory_event(out, act, "DCo");
        line(out, 24, time, "F\tp\t%d\tmm%d\tcom_%d\t%" PRIx64 "\t\"A\"\t%d\t%d", TILE_BYTES,
             act->from, act->number, act->handle, act->x, act->y);
        line(out, 13, time, "mm%d\tbwi_mm\t29296.875000", node);
        break;
    case ACT_COPY_ENDS:
        line(out, 12, time, "mm%d\tMS", node);
        memory_event(out, act, "DCoE");
        line(out, 19, time, "F\tp\t%d\tmm%d\tcom_%d", TILE_BYTES, node, act->number);
        line(out, 13, time, "mm%d\tbwi_mm\t0.000000", node);
        break;
    case ACT_WAIT_STARTS:
        line(out, 10, time, "w%d\tWS\tFi", worker);
        break;
    case ACT_WAIT_ENDS:
        line(out, 10, time, "t%d\tS\tB", worker);
        break;
    case ACT_TASK_STARTS:
        line(out, 10, time, "w%d\tWS\t\"%s\"", worker, act->kernel);
        line(out, 10, time, "t%d\tS\tE", worker);
        break;
    case ACT_OPERAND: /* these are in tasks.rec alone */
        break;
    case ACT_TASK_ENDS:
        line(out, 10, time, "w%d\tWS\tI", worker);
        for (int i = 0; i < 24; i++)
            line(out, 10, time, "t%d\tS\t%s", worker, i % 2 ? "B" : chores[i / 2 % 4]);
        break;
    }
}

void write_paje(FILE *out, uint64_t side)
{
    write_header(out);
    uint64_t end = cholesky_play((int)side, record, out);
    for (int worker = 0; worker < GPUS; worker++)
        line(out, 8, end, "w%d\tW", worker);
}
