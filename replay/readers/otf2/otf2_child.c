#include "replay/readers/otf2/otf2_child.h"

#ifndef HAVE_OTF2

gboolean otf2_child_read(const char *archive, const char *label, Otf2Run *run, GError **error)
{
    (void)archive, (void)run;
    return fail(error,
                "%s: is an OTF2 archive, but tilereel was built without libotf2; install version "
                "3.0 or later (Debian: libotf2-trace-dev) and rebuild",
                label);
}

#else

#include "base/shortage.h"
#include "replay/readers/io/child.h"

#include <inttypes.h>
#include <malloc.h>
#include <otf2/otf2.h>
#include <string.h>
#include <sys/stat.h>

#define BATCH 4096 /* records read between two signs of life */

/* libotf2 fixes the callbacks' parameters, and most are of no use here. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

typedef struct {
    OTF2_LocationRef id;
    uint64_t n_events; /* as declared: exact from Score-P, but not from every writer */
} Location;

typedef struct {
    const char *archive;
    ChildOutput *output;
    GArray *locations;
    GHashTable *names;   /* string to Call, for those that name an MPI function */
    GHashTable *regions; /* region to the string that names it */
    gboolean from_scorep, needs_definitions;
    uint64_t first, last; /* times on the location being read */
} Relay;

static OTF2_CallbackCode put(Relay *relay, RecordKind kind, const uint64_t *words, uint32_t count,
                             const uint64_t *list, uint32_t length)
{
    uint64_t *record = child_add_record(relay->output, kind, count + length);
    if (count > 0)
        memcpy(record, words, count * sizeof *words);
    if (length > 0)
        memcpy(record + count, list, length * sizeof *list);
    return OTF2_CALLBACK_SUCCESS;
}

#define WORDS(...) (uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t)
#define PUT(relay, kind, ...) put(relay, kind, WORDS(__VA_ARGS__), NULL, 0)

static OTF2_CallbackCode on_clock(void *relay, uint64_t resolution, uint64_t offset,
                                  uint64_t length, uint64_t date)
{
    return PUT(relay, RECORD_CLOCK, resolution, offset);
}

static OTF2_CallbackCode on_string(void *data, OTF2_StringRef id, const char *text)
{
    Call call = call_named(text);
    /* Collectives have events of their own. */
    if (call != CALL_NONE)
        map_set(((Relay *)data)->names, id, call == CALL_COLLECTIVE ? CALL_MPI : call);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_region(void *data, OTF2_RegionRef id, OTF2_StringRef name,
                                   OTF2_StringRef canonical, OTF2_StringRef description,
                                   OTF2_RegionRole role, OTF2_Paradigm paradigm,
                                   OTF2_RegionFlag flags, OTF2_StringRef file, uint32_t first_line,
                                   uint32_t last_line)
{
    map_set(((Relay *)data)->regions, id, name);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_location(void *data, OTF2_LocationRef id, OTF2_StringRef name,
                                     OTF2_LocationType type, uint64_t n_events,
                                     OTF2_LocationGroupRef process)
{
    Relay *relay = data;
    if (type != OTF2_LOCATION_TYPE_CPU_THREAD)
        return OTF2_CALLBACK_SUCCESS;
    g_array_append_vals(relay->locations, &(Location){id, n_events}, 1);
    return PUT(relay, RECORD_THREAD, id, process);
}

static OTF2_CallbackCode on_group(void *relay, OTF2_GroupRef id, OTF2_StringRef name,
                                  OTF2_GroupType type, OTF2_Paradigm paradigm, OTF2_GroupFlag flags,
                                  uint32_t count, const uint64_t *members)
{
    GroupKind kind = type == OTF2_GROUP_TYPE_COMM_SELF        ? GROUP_SELF
                     : flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS ? GROUP_WORLD_PEERS
                                                              : GROUP_PLAIN;
    if (paradigm == OTF2_PARADIGM_MPI && type == OTF2_GROUP_TYPE_COMM_LOCATIONS)
        return put(relay, RECORD_WORLD, NULL, 0, members, count);
    if (paradigm == OTF2_PARADIGM_MPI && (type == OTF2_GROUP_TYPE_COMM_GROUP || kind == GROUP_SELF))
        return put(relay, RECORD_GROUP, WORDS(id, kind), members, count);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_communicator(void *relay, OTF2_CommRef id, OTF2_StringRef name,
                                         OTF2_GroupRef group, OTF2_CommRef parent,
                                         OTF2_CommFlag flags)
{
    return PUT(relay, RECORD_COMMUNICATOR, id, group);
}

static OTF2_CallbackCode on_inter_communicator(void *relay, OTF2_CommRef id, OTF2_StringRef name,
                                               OTF2_GroupRef group, OTF2_GroupRef other,
                                               OTF2_CommRef common, OTF2_CommFlag flags)
{
    return PUT(relay, RECORD_COMMUNICATOR, id, group, other);
}

static OTF2_CallbackCode on_topology(void *relay, OTF2_CartTopologyRef id, OTF2_StringRef name,
                                     OTF2_CommRef communicator, uint8_t count,
                                     const OTF2_CartDimensionRef *dimensions)
{
    return PUT(relay, RECORD_TOPOLOGY, id, communicator);
}

static OTF2_CallbackCode on_position(void *relay, OTF2_CartTopologyRef topology, uint32_t rank,
                                     uint8_t count, const uint32_t *coordinates)
{
    uint64_t wide[UINT8_MAX];
    for (unsigned i = 0; i < count; i++)
        wide[i] = coordinates[i];
    return put(relay, RECORD_POSITION, WORDS(topology, rank), wide, count);
}

/* The parameters with which every event's callback starts. */
#define EVENT                                                                                      \
    OTF2_LocationRef location, OTF2_TimeStamp time, uint64_t position, void *relay,                \
        OTF2_AttributeList *attributes

static OTF2_CallbackCode tick(Relay *relay, uint64_t time)
{
    relay->first = MIN(relay->first, time);
    relay->last = MAX(relay->last, time);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode put_call(Relay *relay, RecordKind kind, uint64_t time, uint32_t region)
{
    uint32_t call = map_get(relay->names, map_get(relay->regions, region));
    return call == NONE ? tick(relay, time) : PUT(relay, kind, time, call);
}

static OTF2_CallbackCode on_enter(EVENT, OTF2_RegionRef region)
{
    return put_call(relay, RECORD_ENTER, time, region);
}

static OTF2_CallbackCode on_leave(EVENT, OTF2_RegionRef region)
{
    return put_call(relay, RECORD_LEAVE, time, region);
}

static OTF2_CallbackCode on_program_begin(EVENT, OTF2_StringRef name, uint32_t count,
                                          const OTF2_StringRef *arguments)
{
    return tick(relay, time);
}

static OTF2_CallbackCode on_program_end(EVENT, int64_t status)
{
    return tick(relay, time);
}

static OTF2_CallbackCode on_thread_edge(EVENT, OTF2_CommRef contingent, uint64_t sequence)
{
    return tick(relay, time);
}

/* The parameters that sends and receives add. */
#define ENVELOPE uint32_t peer, OTF2_CommRef communicator, uint32_t tag, uint64_t bytes

static OTF2_CallbackCode on_isend(EVENT, ENVELOPE, uint64_t request)
{
    return PUT(relay, RECORD_SEND, time, peer, communicator, tag, bytes, request);
}

static OTF2_CallbackCode on_send(EVENT, ENVELOPE)
{
    return PUT(relay, RECORD_SEND, time, peer, communicator, tag, bytes, NO_REQUEST);
}

static OTF2_CallbackCode on_irecv(EVENT, ENVELOPE, uint64_t request)
{
    return PUT(relay, RECORD_RECEIVE, time, peer, communicator, tag, bytes, request);
}

static OTF2_CallbackCode on_recv(EVENT, ENVELOPE)
{
    return PUT(relay, RECORD_RECEIVE, time, peer, communicator, tag, bytes, NO_REQUEST);
}

static OTF2_CallbackCode on_post(EVENT, uint64_t request)
{
    return PUT(relay, RECORD_POST, time, request);
}

static OTF2_CallbackCode on_cancel(EVENT, uint64_t request)
{
    return PUT(relay, RECORD_CANCEL, time, request);
}

static OTF2_CallbackCode on_collective_begin(EVENT)
{
    return PUT(relay, RECORD_ENTER, time, CALL_COLLECTIVE);
}

static OTF2_CallbackCode on_collective_end(EVENT, OTF2_CollectiveOp operation,
                                           OTF2_CommRef communicator, uint32_t root, uint64_t sent,
                                           uint64_t received)
{
    gboolean all_to_all = operation == OTF2_COLLECTIVE_OP_ALLREDUCE ||
                          operation == OTF2_COLLECTIVE_OP_ALLGATHER ||
                          operation == OTF2_COLLECTIVE_OP_ALLTOALL;
    if (operation == OTF2_COLLECTIVE_OP_BARRIER || (all_to_all && received > 0))
        PUT(relay, RECORD_MEET, time, communicator);
    gboolean is_setup = operation >= OTF2_COLLECTIVE_OP_CREATE_HANDLE &&
                        operation <= OTF2_COLLECTIVE_OP_DESTROY_HANDLE_AND_DEALLOCATE;
    return PUT(relay, RECORD_LEAVE, time, is_setup ? CALL_SETUP : CALL_COLLECTIVE);
}

static OTF2_CallbackCode on_one_sided(EVENT, OTF2_RmaWinRef window, uint32_t remote, uint64_t bytes,
                                      uint64_t match)
{
    return PUT(relay, RECORD_ONE_SIDED, time, bytes);
}

static OTF2_ErrorCode on_error(void *data, const char *file, uint64_t line, const char *function,
                               OTF2_ErrorCode code, const char *format, va_list arguments)
{
    shortage_check();
    return code;
}
/* NOLINTEND(misc-unused-parameters) */

G_DEFINE_AUTOPTR_CLEANUP_FUNC(OTF2_Reader, OTF2_Reader_Close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OTF2_GlobalDefReaderCallbacks, OTF2_GlobalDefReaderCallbacks_Delete)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OTF2_EvtReaderCallbacks, OTF2_EvtReaderCallbacks_Delete)

/* The setters fail only when given NULL, and so does the registration, which is checked. */
static OTF2_GlobalDefReaderCallbacks *definition_callbacks(void)
{
    OTF2_GlobalDefReaderCallbacks *callbacks = OTF2_GlobalDefReaderCallbacks_New();
    OTF2_GlobalDefReaderCallbacks_SetClockPropertiesCallback(callbacks, on_clock);
    OTF2_GlobalDefReaderCallbacks_SetStringCallback(callbacks, on_string);
    OTF2_GlobalDefReaderCallbacks_SetRegionCallback(callbacks, on_region);
    OTF2_GlobalDefReaderCallbacks_SetLocationCallback(callbacks, on_location);
    OTF2_GlobalDefReaderCallbacks_SetGroupCallback(callbacks, on_group);
    OTF2_GlobalDefReaderCallbacks_SetCommCallback(callbacks, on_communicator);
    OTF2_GlobalDefReaderCallbacks_SetInterCommCallback(callbacks, on_inter_communicator);
    OTF2_GlobalDefReaderCallbacks_SetCartTopologyCallback(callbacks, on_topology);
    OTF2_GlobalDefReaderCallbacks_SetCartCoordinateCallback(callbacks, on_position);
    return callbacks;
}

static OTF2_EvtReaderCallbacks *event_callbacks(void)
{
    OTF2_EvtReaderCallbacks *callbacks = OTF2_EvtReaderCallbacks_New();
    OTF2_EvtReaderCallbacks_SetEnterCallback(callbacks, on_enter);
    OTF2_EvtReaderCallbacks_SetLeaveCallback(callbacks, on_leave);
    OTF2_EvtReaderCallbacks_SetProgramBeginCallback(callbacks, on_program_begin);
    OTF2_EvtReaderCallbacks_SetProgramEndCallback(callbacks, on_program_end);
    OTF2_EvtReaderCallbacks_SetThreadBeginCallback(callbacks, on_thread_edge);
    OTF2_EvtReaderCallbacks_SetThreadEndCallback(callbacks, on_thread_edge);
    OTF2_EvtReaderCallbacks_SetMpiSendCallback(callbacks, on_send);
    OTF2_EvtReaderCallbacks_SetMpiIsendCallback(callbacks, on_isend);
    OTF2_EvtReaderCallbacks_SetMpiRecvCallback(callbacks, on_recv);
    OTF2_EvtReaderCallbacks_SetMpiIrecvCallback(callbacks, on_irecv);
    OTF2_EvtReaderCallbacks_SetMpiIrecvRequestCallback(callbacks, on_post);
    OTF2_EvtReaderCallbacks_SetMpiRequestCancelledCallback(callbacks, on_cancel);
    OTF2_EvtReaderCallbacks_SetMpiCollectiveBeginCallback(callbacks, on_collective_begin);
    OTF2_EvtReaderCallbacks_SetMpiCollectiveEndCallback(callbacks, on_collective_end);
    OTF2_EvtReaderCallbacks_SetRmaPutCallback(callbacks, on_one_sided);
    OTF2_EvtReaderCallbacks_SetRmaGetCallback(callbacks, on_one_sided);
    return callbacks;
}

#define OK(call) ((call) == OTF2_SUCCESS)

/* 0 if there is no such file. No file holds more records than bytes, which bounds the reading of
 * one in which libotf2 goes round in circles. */
static uint64_t G_GNUC_PRINTF(1, 2) size_of(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *path = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : 0;
}

static gboolean read_definitions(Relay *relay, OTF2_Reader *reader)
{
    g_autoptr(OTF2_GlobalDefReaderCallbacks) callbacks = definition_callbacks();
    OTF2_GlobalDefReader *definitions = OTF2_Reader_GetGlobalDefReader(reader);
    if (!definitions ||
        !OK(OTF2_Reader_RegisterGlobalDefCallbacks(reader, definitions, callbacks, relay)))
        return FALSE;
    uint64_t most = size_of("%s.def", relay->archive);
    for (uint64_t total = 0, read = BATCH; read == BATCH; total += read) {
        child_flush(relay->output);
        if (total > most ||
            !OK(OTF2_Reader_ReadGlobalDefinitions(reader, definitions, BATCH, &read)))
            return FALSE;
    }
    return OK(OTF2_Reader_CloseGlobalDefReader(reader, definitions));
}

/* They map the location's ids to the archive's, and correct its clock. */
static gboolean read_local_definitions(OTF2_Reader *reader, OTF2_LocationRef location)
{
    uint64_t read = 0;
    OTF2_DefReader *definitions = OTF2_Reader_GetDefReader(reader, location);
    return definitions && OK(OTF2_Reader_ReadAllLocalDefinitions(reader, definitions, &read)) &&
           OK(OTF2_Reader_CloseDefReader(reader, definitions));
}

/* One location at a time, since each open one holds a chunk of up to 16 MiB. */
static gboolean read_location(Relay *relay, OTF2_Reader *reader, const Location *location)
{
    uint64_t most = size_of("%s/%" PRIu64 ".evt", relay->archive, location->id), total = 0;
    gboolean defined = size_of("%s/%" PRIu64 ".def", relay->archive, location->id) > 0;
    gboolean lost = most == 0 || (!defined && relay->needs_definitions);
    PUT(relay, lost && location->n_events > 0 ? RECORD_LOST : RECORD_LOCATION, location->id);
    if (lost)
        return TRUE;
    child_flush(relay->output); /* so the parent can name the location if libotf2 crashes in it */
    g_autoptr(OTF2_EvtReaderCallbacks) callbacks = event_callbacks();
    OTF2_EvtReader *events = OTF2_Reader_GetEvtReader(reader, location->id);
    if (!events || (defined && !read_local_definitions(reader, location->id)) ||
        !OK(OTF2_Reader_RegisterEvtCallbacks(reader, events, callbacks, relay)))
        return FALSE;
    relay->first = UINT64_MAX;
    relay->last = 0;
    for (uint64_t read = BATCH; read == BATCH; total += read) {
        child_flush(relay->output);
        if (total > most || !OK(OTF2_Reader_ReadLocalEvents(reader, events, BATCH, &read)))
            return FALSE;
    }
    if (relay->first <= relay->last) {
        PUT(relay, RECORD_TICK, relay->first);
        PUT(relay, RECORD_TICK, relay->last);
    }
    if (relay->from_scorep && total < location->n_events)
        PUT(relay, RECORD_LOST, location->id);
    return OK(OTF2_Reader_CloseEvtReader(reader, events));
}

static gboolean is_from_scorep(OTF2_Reader *reader)
{
    char *creator = NULL;
    gboolean is = OK(OTF2_Reader_GetCreator(reader, &creator)) && creator &&
                  g_str_has_prefix(creator, "Score-P");
    free(creator);
    return is;
}

/* Local definitions are optional, but if a writer makes them, events are misread without. */
static gboolean needs_definitions(const Relay *relay)
{
    gboolean needs = relay->from_scorep;
    for (guint i = 0; i < relay->locations->len && !needs; i++)
        needs = size_of("%s/%" PRIu64 ".def", relay->archive,
                        g_array_index(relay->locations, Location, i).id) > 0;
    return needs;
}

static void relay_archive(ChildOutput *output, const void *archive)
{
#ifdef M_MMAP_THRESHOLD
    /* libotf2 reads on past the end of a file. In fresh pages it finds zeros there, and fails; in
     * reused memory it would find the events of the location before. */
    mallopt(M_MMAP_THRESHOLD, OTF2_CHUNK_SIZE_MIN);
#endif
    OTF2_Error_RegisterCallback(on_error, NULL);
    g_autoptr(GArray) locations = g_array_new(FALSE, FALSE, sizeof(Location));
    g_autoptr(GHashTable) names = map_new(), regions = map_new();
    Relay relay = {.archive = archive,
                   .output = output,
                   .locations = locations,
                   .names = names,
                   .regions = regions};
    g_autofree char *anchor = g_strconcat(archive, ".otf2", NULL);
    g_autoptr(OTF2_Reader) reader = OTF2_Reader_Open(anchor);
    if (!reader || !OK(OTF2_Reader_SetSerialCollectiveCallbacks(reader)) ||
        !read_definitions(&relay, reader))
        return;
    put(&relay, RECORD_DEFINED, NULL, 0, NULL, 0);
    relay.from_scorep = is_from_scorep(reader);
    relay.needs_definitions = needs_definitions(&relay);
    gboolean good = TRUE;
    for (guint i = 0; good && i < locations->len; i++)
        good = OK(OTF2_Reader_SelectLocation(reader, g_array_index(locations, Location, i).id));
    good = good && OK(OTF2_Reader_OpenDefFiles(reader)) && OK(OTF2_Reader_OpenEvtFiles(reader));
    for (guint i = 0; good && i < locations->len; i++)
        good = read_location(&relay, reader, &g_array_index(locations, Location, i));
    if (good && OK(OTF2_Reader_CloseDefFiles(reader)) && OK(OTF2_Reader_CloseEvtFiles(reader)))
        put(&relay, RECORD_END, NULL, 0, NULL, 0);
    child_flush(output); /* before the reader is closed, which may crash after damage */
}

static gboolean take_padded(const ChildRecord *record, void *run)
{
    uint64_t padded[RECORD_WORDS] = {0};
    memcpy(padded, record->words, MIN(record->count, RECORD_WORDS) * sizeof *padded);
    const uint64_t *words = record->count < RECORD_WORDS ? padded : record->words;
    return otf2_run_take(&(Otf2Record){record->kind, record->count, words}, run);
}

gboolean otf2_child_read(const char *archive, const char *label, Otf2Run *run, GError **error)
{
    ChildJob job = {relay_archive, archive, take_padded, run, .label = label};
    return child_run_all(&job, 1, error);
}

#endif
