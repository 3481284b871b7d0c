/* The Paje format, whoever wrote it: event definitions, and the types, values and containers that
 * events name. */
#pragma once

#include "replay/readers/io/lines.h"
#include "replay/readers/paje/paje_dialect.h"

/* `export` names the outermost container of a simulated run with this, and then its description. */
#define PAJE_SIMULATED "tilereel simulated: "
/* It starts that name with this if the trace is cut, or lacks a rank. */
#define PAJE_INCOMPLETE "tilereel incomplete: "

typedef enum {
    PAJE_SET_STATE, /* these four are in the order of StateAction */
    PAJE_PUSH_STATE,
    PAJE_POP_STATE,
    PAJE_RESET_STATE,
    PAJE_NEW_EVENT,
    PAJE_START_LINK,
    PAJE_END_LINK,
    /* paje_next() keeps the rest to itself. */
    PAJE_CREATE_CONTAINER,
    PAJE_DESTROY_CONTAINER,
    PAJE_DEFINE_VALUE,
    PAJE_DEFINE_TYPE,
    PAJE_OTHER,
} PajeKind;

typedef enum {
    FIELD_TIME,
    FIELD_TYPE,
    FIELD_CONTAINER,
    FIELD_VALUE,
    FIELD_ALIAS,
    FIELD_NAME,
    FIELD_PEER, /* the container at this end of a link */
    FIELD_KEY,
    /* Writers' own. */
    FIELD_SIZE,
    FIELD_HANDLE,
    FIELD_HANDLE_NAME,
    FIELD_X,
    FIELD_Y,
    FIELD_INFO,
    FIELD_JOB,
    FIELD_MPI_TAG,
    N_FIELDS,
} PajeField;

/* How far to follow a container's parents: a damaged file may have them in a ring. */
#define PAJE_DEPTH 32

/* A type, a value or a container. One that is used but never defined has that word for both its
 * alias and its name. */
typedef struct PajeEntity {
    const char *alias;
    const char *name; /* see trace_name(); never NULL */
    uint32_t index;   /* among those of its sort */
    gboolean defined;
    const struct PajeEntity *type;   /* of a value or a container; may be NULL for the latter */
    const struct PajeEntity *parent; /* of a container, or NULL */
    Time destroyed;                  /* a container, or NEVER */
    GHashTable *values;              /* of a type */
} PajeEntity;

typedef struct {
    PajeKind kind;
    Time time;
    PajeEntity *type;
    const PajeEntity *container, *peer;
    const char *fields[N_FIELDS]; /* NULL where its definition has none */
} PajeEvent;

typedef struct {
    Lines *lines;
    const PajeDialect *dialect;
    GPtrArray *types, *values, *containers; /* PajeEntity */
    Time first, last;                       /* of all events */
    gboolean cut;

    Trace *trace;
    GHashTable *definitions, *type_words, *container_words;
    struct PajeDefinition *open_definition;
    GStringChunk *words;
} PajeFile;

#define PAJE_ENTITY(array, i) ((const PajeEntity *)(array)->pdata[i])

/* Faults that reading survives are counted in `trace`. */
PajeFile *paje_open(Source *source, Trace *trace, GError **error);
void paje_close(PajeFile *file);

/* FALSE at the end, when lines_finish() tells whether all went well. The event has every field
 * that Paje requires of its kind, and lasts until the next call. */
gboolean paje_next(PajeFile *file, PajeEvent *event);

/* The event's Value, as one of its type's values. */
const PajeEntity *paje_value(PajeFile *file, const PajeEvent *event);

/* The name for which the event's Value is an alias, or else the Value itself, which may be NULL. */
const char *paje_value_text(const PajeEvent *event);

/* Counts a fault at the latest line. */
void paje_fault(const PajeFile *file, const char *what);
