/* A Paje file of the workers, the transfers and the memory in use, in time order. Its aliases and
 * its unit, the millisecond, are StarPU's, so that what reads paje.trace reads this too. */
#include "replay/model/caveats.h"
#include "replay/model/cursor.h"
#include "replay/readers/paje/paje_syntax.h"
#include "replay/writers/writer.h"

#include <inttypes.h>

/* The events, numbered as in `definitions`. */
enum {
    CONTAINER_TYPE,
    STATE_TYPE,
    VARIABLE_TYPE,
    EVENT_TYPE,
    LINK_TYPE,
    VALUE,
    CREATE,
    DESTROY,
    SET_STATE,
    SET_VARIABLE,
    NEW_EVENT,
    START_LINK,
    END_LINK,
};

static const char *const definitions[] = {
    "DefineContainerType Alias Type Name",
    "DefineStateType Alias Type Name",
    "DefineVariableType Alias Type Name Color",
    "DefineEventType Alias Type Name",
    "DefineLinkType Alias Type StartContainerType EndContainerType Name",
    "DefineEntityValue Alias Type Name Color",
    "CreateContainer Time Alias Type Container Name",
    "DestroyContainer Time Name Type",
    "SetState Time Container Type Value",
    "SetVariable Time Container Type Value",
    "NewEvent Time Container Type Value",
    "StartLink Time Type Container Value StartContainer Key",
    "EndLink Time Type Container Value EndContainer Key",
};

static const struct {
    int event;
    const char *fields;
} vocabulary[] = {
    {CONTAINER_TYPE, "MPIP 0 \"Run\""},
    {CONTAINER_TYPE, "P MPIP \"Program\""},
    {CONTAINER_TYPE, "Mn P \"Memory Node\""},
    {CONTAINER_TYPE, "Mm Mn \"Memory Manager\""},
    {CONTAINER_TYPE, "W Mn \"Worker\""},
    {CONTAINER_TYPE, "MPICt P \"Messages\""},
    {STATE_TYPE, "WS W \"Worker State\""},
    {VARIABLE_TYPE, "use Mm \"Resident (MiB)\" \"0.0 0.45 0.7\""},
    {VARIABLE_TYPE, "tiles Mm \"Resident tiles\" \"0.0 0.6 0.5\""},
    {EVENT_TYPE, "load Mm \"Load from an unknown node\""},
    {LINK_TYPE, "F P Mm Mm \"Fetch\""},
    {LINK_TYPE, "PF P Mm Mm \"Prefetch\""},
    {LINK_TYPE, "MPIL MPIP MPICt MPICt \"Message\""},
    {VALUE, "Fi WS \"Waiting for data\" \"0.85 0.35 0.0\""},
    {VALUE, "Se WS \"Waiting for a sender\" \"0.85 0.35 0.0\""},
    {VALUE, "Co WS \"In a collective\" \"0.8 0.6 0.7\""},
};

static const char idle[] = "B";
static const char *const waiting[] = {
    [WAIT_DATA] = "Fi", [WAIT_SENDER] = "Se", [WAIT_COLLECTIVE] = "Co"};

typedef struct {
    uint32_t tasks;    /* running now: a GPU may overlap them */
    const char *state; /* when there is none */
} WorkerState;

typedef struct {
    const Run *run;
    FILE *out;
    Cursor *cursor;
    WorkerState *workers;
    GHashTable *kernels; /* by name, their numbers */
} PajeExport;

/* The start or the end of a wait. */
typedef struct {
    Time time;
    uint32_t worker;
    const char *state;
} Edge;

/* Between its waits, the rank of an MPI program may well compute. */
static void write_definitions(const Run *run, FILE *out)
{
    for (int event = 0; event < (int)G_N_ELEMENTS(definitions); event++) {
        g_auto(GStrv) parts = g_strsplit(definitions[event], " ", -1);
        fprintf(out, "%%EventDef Paje%s %d\n", parts[0], event);
        for (char **field = parts + 1; *field; field++)
            fprintf(out, "%%  %s %s\n", *field,
                    g_str_equal(*field, "Time")                             ? "date"
                    : g_str_equal(*field, "Color")                          ? "color"
                    : g_str_equal(*field, "Value") && event == SET_VARIABLE ? "double"
                                                                            : "string");
        fputs("%EndEventDef\n", out);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(vocabulary); i++)
        fprintf(out, "%d %s\n", vocabulary[i].event, vocabulary[i].fields);
    fprintf(out, "%d %s WS \"%s\" \"0.9 0.9 0.9\"\n", VALUE, idle,
            run_knows(run, KNOWS_TASKS) ? "Idle or overhead" : "Idle or computing");
}

/* Paje's quotation marks have no escapes. */
static void write_name(FILE *out, const char *prefix, const char *name, const char *suffix)
{
    g_autofree char *text = g_strdelimit(g_strdup(name), "\"", '\'');
    fprintf(out, " \"%s%s%s\"", prefix, text, suffix);
}

static void define_kernels(PajeExport *export)
{
    static const char *const colours[] = {"0.0 0.45 0.7", "0.0 0.6 0.45",  "0.9 0.6 0.0",
                                          "0.35 0.7 0.9", "0.95 0.9 0.25", "0.5 0.3 0.6"};
    for (uint32_t i = 0; i < export->run->n_tasks; i++) {
        const char *name = export->run->tasks[i].name;
        uint32_t number = g_hash_table_size(export->kernels);
        if (map_get(export->kernels, GPOINTER_TO_SIZE(name)) != NONE)
            continue;
        map_set(export->kernels, GPOINTER_TO_SIZE(name), number);
        fprintf(export->out, "%d kernel%u WS", VALUE, number);
        /* pj_dump takes a name that is also an alias for a second definition. */
        gboolean like_alias = g_regex_match_simple("^(B|Fi|Se|Co|kernel[0-9]+)$", name, 0, 0);
        write_name(export->out, "", name, like_alias ? " " : "");
        fprintf(export->out, " \"%s\"\n", colours[number % G_N_ELEMENTS(colours)]);
    }
}

static ShortText rank_prefix(const Run *run, uint32_t node)
{
    uint32_t rank = run->nodes[node].rank;
    return run->n_ranks > 1 || rank > 0 ? short_text("%u_", rank) : (ShortText){""};
}

static ShortText rank_alias(const Run *run, uint32_t node, const char *stem)
{
    return short_text("%s%s", rank_prefix(run, node).text, stem);
}

static ShortText node_alias(const Run *run, uint32_t node, const char *stem)
{
    return short_text("%s%s%u", rank_prefix(run, node).text, stem, run->nodes[node].index);
}

static ShortText worker_alias(const Run *run, uint32_t worker)
{
    return short_text("%sw%u", rank_prefix(run, run->workers[worker].node).text, worker);
}

static gboolean starts_rank(const Run *run, uint32_t node)
{
    return node == 0 || run->nodes[node].rank != run->nodes[node - 1].rank;
}

static void create(const PajeExport *export, ShortText alias, const char *type, ShortText parent,
                   const char *prefix, const char *name, const char *suffix)
{
    fprintf(export->out, "%d 0 %s %s %s", CREATE, alias.text, type, parent.text);
    write_name(export->out, prefix, name, suffix);
    fputc('\n', export->out);
}

static void create_containers(const PajeExport *export)
{
    const Run *run = export->run;
    g_autofree char *description =
        run->simulation ? g_strconcat(PAJE_SIMULATED, run->simulation, NULL) : g_strdup("run");
    create(export, short_text("MPIroot"), "MPIP", short_text("0"),
           run_caveats(run).kinds & CAVEATS_TRACE_INCOMPLETE ? PAJE_INCOMPLETE : "", description,
           "");
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        ShortText rank = rank_alias(run, i, "p"), node = node_alias(run, i, "mn");
        ShortText name = short_text("process %u", run->nodes[i].rank);
        if (starts_rank(run, i))
            create(export, rank, "P", short_text("MPIroot"), "", name.text, "");
        if (starts_rank(run, i) && run->n_ranks > 1)
            create(export, rank_alias(run, i, "mpict"), "MPICt", rank, "", name.text, " messages");
        create(export, node, "Mn", rank, "", run->nodes[i].name, "");
        create(export, node_alias(run, i, "mm"), "Mm", node, "", run->nodes[i].name, " memory");
    }
    for (uint32_t i = 0; i < run->n_workers; i++) {
        const Worker *worker = &run->workers[i];
        create(export, worker_alias(run, i), "W", node_alias(run, worker->node, "mn"),
               rank_prefix(run, worker->node).text, worker->name ? worker->name : "worker", "");
    }
}

static void destroy(const PajeExport *export, ShortText alias, const char *type)
{
    fprintf(export->out, "%d %s %s %s\n", DESTROY, format_exact_ms(export->run->end).text,
            alias.text, type);
}

static void destroy_containers(const PajeExport *export)
{
    const Run *run = export->run;
    for (uint32_t i = 0; i < run->n_workers; i++)
        destroy(export, worker_alias(run, i), "W");
    for (uint32_t i = run->n_nodes; i-- > 0;) {
        destroy(export, node_alias(run, i, "mm"), "Mm");
        destroy(export, node_alias(run, i, "mn"), "Mn");
        if (starts_rank(run, i) && run->n_ranks > 1)
            destroy(export, rank_alias(run, i, "mpict"), "MPICt");
        if (starts_rank(run, i))
            destroy(export, rank_alias(run, i, "p"), "P");
    }
    destroy(export, short_text("MPIroot"), "MPIP");
}

static void set_state(const PajeExport *export, Time time, uint32_t worker, const char *state)
{
    fprintf(export->out, "%d %s %s WS %s\n", SET_STATE, format_exact_ms(time).text,
            worker_alias(export->run, worker).text, state);
}

/* In StarPU's files a worker may wait while its kernel runs, so only going idle ends a task. */
static void write_task(PajeExport *export, const Event *event)
{
    const Task *task = &export->run->tasks[event->index];
    WorkerState *worker = &export->workers[task->worker];
    if (event->kind == EVENT_TASK_START) {
        worker->tasks++;
        set_state(
            export, event->time, task->worker,
            short_text("kernel%u", map_get(export->kernels, GPOINTER_TO_SIZE(task->name))).text);
    } else if (--worker->tasks == 0) {
        set_state(export, event->time, task->worker, idle);
        if (worker->state != idle)
            set_state(export, event->time, task->worker, worker->state);
    }
}

static void write_memory(const PajeExport *export, Time time, uint32_t node)
{
    const NodeState *state = &export->cursor->nodes[node];
    gboolean sizeless = export->run->sizeless;
    char amount[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(amount, sizeof amount, sizeless ? "%.0f" : "%.6f",
                    sizeless ? (double)state->tiles : (double)state->bytes / (1 << 20));
    fprintf(export->out, "%d %s %s %s %s\n", SET_VARIABLE, format_exact_ms(time).text,
            node_alias(export->run, node, "mm").text, sizeless ? "tiles" : "use", amount);
}

static void write_holders(const PajeExport *export, const Revision *resize)
{
    const Run *run = export->run;
    for (uint32_t i = run->tile_copies_from[resize->tile];
         i < run->tile_copies_from[resize->tile + 1]; i++)
        if (export->cursor->copies[run->tile_copies[i]].resident)
            write_memory(export, resize->time, run->copies[run->tile_copies[i]].node);
}

static void write_transfer(const PajeExport *export, const Event *event)
{
    const Run *run = export->run;
    const Transfer *transfer = &run->transfers[event->index];
    gboolean starts = event->kind == EVENT_LOAD_START;
    ShortText time = format_exact_ms(event->time);
    if (transfer->from == NONE) {
        if (starts)
            fprintf(export->out, "%d %s %s load %" PRIu64 "\n", NEW_EVENT, time.text,
                    node_alias(run, transfer->to, "mm").text, transfer->bytes);
        return;
    }
    uint32_t node = starts ? transfer->from : transfer->to;
    gboolean local = run->nodes[transfer->from].rank == run->nodes[transfer->to].rank;
    const char *type = !local ? "MPIL" : transfer->prefetch ? "PF" : "F";
    ShortText size =
        run->sizeless ? short_text("unknown") : short_text("%" PRIu64, transfer->bytes);
    fprintf(export->out, "%d %s %s %s %s %s link%u\n", starts ? START_LINK : END_LINK, time.text,
            type, local ? rank_alias(run, node, "p").text : "MPIroot", size.text,
            (local ? node_alias(run, node, "mm") : rank_alias(run, node, "mpict")).text,
            event->index);
}

static void write_event(PajeExport *export, const Event *event)
{
    if (event->kind == EVENT_TASK_START || event->kind == EVENT_TASK_END)
        write_task(export, event);
    else if (event->kind == EVENT_LOAD_START || event->kind == EVENT_LOAD_END)
        write_transfer(export, event);
    else if (event_changes_residency(event->kind))
        write_memory(export, event->time, export->run->copies[event->index].node);
    else if (event->kind == EVENT_RESIZE)
        write_holders(export, &export->run->revisions[event->index]);
}

static int by_time(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const Edge *)a)->time, ((const Edge *)b)->time);
}

static GArray *wait_edges(const Run *run)
{
    GArray *edges = g_array_new(FALSE, FALSE, sizeof(Edge));
    for (uint32_t i = 0; i < run->n_workers; i++)
        g_array_append_vals(edges, &(Edge){0, i, idle}, 1);
    for (const Wait *wait = run->waits; wait < run->waits + run->n_waits; wait++) {
        Edge ends[] = {{wait->start, wait->worker, waiting[wait->kind]},
                       {wait->end, wait->worker, idle}};
        g_array_append_vals(edges, ends, 2);
    }
    g_array_sort(edges, by_time);
    return edges;
}

static void write_events(PajeExport *export)
{
    const Run *run = export->run;
    for (uint32_t node = 0; node < run->n_nodes && run->knows & KNOWS_RESIDENCY; node++)
        if (!run->nodes[node].missing)
            write_memory(export, 0, node);
    g_autoptr(GArray) edges = wait_edges(run);
    for (guint next = 0; !ferror(export->out);) {
        const Event *event = cursor_step(export->cursor);
        for (; next < edges->len; next++) {
            const Edge *edge = &g_array_index(edges, Edge, next);
            if (event && edge->time > event->time)
                break;
            export->workers[edge->worker].state = edge->state;
            if (export->workers[edge->worker].tasks == 0)
                set_state(export, edge->time, edge->worker, edge->state);
        }
        if (!event)
            break;
        write_event(export, event);
    }
}

static void write_paje(const Run *run, FILE *out)
{
    g_autoptr(Cursor) cursor = cursor_new(run);
    g_autofree WorkerState *workers = g_new0(WorkerState, run->n_workers + 1);
    g_autoptr(GHashTable) kernels = map_new();
    PajeExport export = {run, out, cursor, workers, kernels};
    write_definitions(run, out);
    define_kernels(&export);
    create_containers(&export);
    write_events(&export);
    destroy_containers(&export);
}

const Writer paje_writer = {".trace", "a Paje file", "^0 MPIP 0 \"Run\"$", write_paje};
