#include "replay/readers/paje/paje_syntax.h"

#include "base/decimal.h"

#include <string.h>

#define MOST_FIELDS 64
#define MOST_ENTITIES (4 * LIMIT_WORKERS)

#define HAS(field) (1U << FIELD_##field)
#define PLACED (HAS(TIME) | HAS(TYPE) | HAS(CONTAINER))
#define LINKED (PLACED | HAS(PEER) | HAS(KEY))

typedef struct PajeDefinition {
    PajeKind kind;
    unsigned required, present; /* masks of PajeField */
    unsigned count;
    uint8_t fields[MOST_FIELDS]; /* N_FIELDS for one of no use */
} Definition;

static const struct {
    const char *name;
    PajeKind kind;
    unsigned required;
} kinds[] = {
    {"PajeSetState", PAJE_SET_STATE, PLACED | HAS(VALUE)},
    {"PajePushState", PAJE_PUSH_STATE, PLACED | HAS(VALUE)},
    {"PajePopState", PAJE_POP_STATE, PLACED},
    {"PajeResetState", PAJE_RESET_STATE, PLACED},
    {"PajeNewEvent", PAJE_NEW_EVENT, PLACED | HAS(VALUE)},
    {"PajeStartLink", PAJE_START_LINK, LINKED},
    {"PajeEndLink", PAJE_END_LINK, LINKED},
    {"PajeCreateContainer", PAJE_CREATE_CONTAINER, PLACED | HAS(NAME)},
    {"PajeDestroyContainer", PAJE_DESTROY_CONTAINER, HAS(TIME) | HAS(NAME)},
    {"PajeDefineEntityValue", PAJE_DEFINE_VALUE, HAS(TYPE) | HAS(NAME)},
    {"PajeDefineContainerType", PAJE_DEFINE_TYPE, HAS(NAME)},
    {"PajeDefineStateType", PAJE_DEFINE_TYPE, HAS(NAME)},
    {"PajeDefineEventType", PAJE_DEFINE_TYPE, HAS(NAME)},
    {"PajeDefineLinkType", PAJE_DEFINE_TYPE, HAS(NAME)},
};

/* A field's first name here is today's. */
static const struct {
    const char *name;
    PajeField field;
} field_names[] = {
    {"Time", FIELD_TIME},
    {"Type", FIELD_TYPE},
    {"ContainerType", FIELD_TYPE},
    {"EntityType", FIELD_TYPE},
    {"Container", FIELD_CONTAINER},
    {"Value", FIELD_VALUE},
    {"Alias", FIELD_ALIAS},
    {"Name", FIELD_NAME},
    {"StartContainer", FIELD_PEER},
    {"EndContainer", FIELD_PEER},
    {"SourceContainer", FIELD_PEER},
    {"DestContainer", FIELD_PEER},
    {"Key", FIELD_KEY},
    {"Size", FIELD_SIZE},
    {"Volume", FIELD_SIZE},
    {"Handle", FIELD_HANDLE},
    {"HName", FIELD_HANDLE_NAME},
    {"X", FIELD_X},
    {"Y", FIELD_Y},
    {"Info", FIELD_INFO},
    {"JobId", FIELD_JOB},
    {"MPITAG", FIELD_MPI_TAG},
};

static void entity_free(gpointer data)
{
    PajeEntity *entity = data;
    if (entity->values)
        g_hash_table_unref(entity->values);
    g_free(entity);
}

PajeFile *paje_open(Source *source, Trace *trace, GError **error)
{
    Lines *lines = lines_open(source, error);
    if (!lines)
        return NULL;
    PajeFile *file = g_new(PajeFile, 1);
    *file = (PajeFile){
        .lines = lines,
        .types = g_ptr_array_new_with_free_func(entity_free),
        .values = g_ptr_array_new_with_free_func(entity_free),
        .containers = g_ptr_array_new_with_free_func(entity_free),
        .first = NEVER,
        .last = -NEVER,
        .cut = source->cut,
        .trace = trace,
        .dialect = paje_dialect_of(source),
        .definitions = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
        .type_words = g_hash_table_new(g_str_hash, g_str_equal),
        .container_words = g_hash_table_new(g_str_hash, g_str_equal),
        .words = g_string_chunk_new(4096),
    };
    return file;
}

void paje_close(PajeFile *file)
{
    lines_free(file->lines);
    g_ptr_array_unref(file->types);
    g_ptr_array_unref(file->values);
    g_ptr_array_unref(file->containers);
    g_hash_table_unref(file->definitions);
    g_hash_table_unref(file->type_words);
    g_hash_table_unref(file->container_words);
    g_string_chunk_free(file->words);
    g_free(file);
}

void paje_fault(const PajeFile *file, const char *what)
{
    trace_fault(file->trace, file->lines->label, file->lines->number, what);
}

/* Takes the next word off `*rest`. NULL at the line's end, a comment or a quote left open. */
static inline char *next_word(char **rest)
{
    char *word = *rest, *end = NULL;
    while (is_blank(*word))
        word++;
    if (*word == '"') {
        end = strchr(++word, '"');
    } else if (*word && *word != '#') {
        for (end = word + 1; (unsigned char)*end > ' ' || (*end && !is_blank(*end));)
            end++;
    }
    if (!end)
        return NULL;
    *rest = end + (*end != '\0');
    *end = '\0';
    return word;
}

static void begin_definition(PajeFile *file, const char *name, const char *id)
{
    Definition *definition = file->open_definition = g_new0(Definition, 1);
    definition->kind = PAJE_OTHER;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (g_ascii_strcasecmp(name, kinds[i].name) == 0) {
            definition->kind = kinds[i].kind;
            definition->required = kinds[i].required;
        }
    }
    g_hash_table_insert(file->definitions, g_string_chunk_insert(file->words, id), definition);
}

static void add_field(PajeFile *file, Definition *definition, const char *name)
{
    PajeField field = N_FIELDS;
    /* SimGrid once called the container to destroy its Container. */
    if (definition->kind == PAJE_DESTROY_CONTAINER && g_ascii_strcasecmp(name, "Container") == 0)
        name = "Name";
    for (size_t i = 0; i < G_N_ELEMENTS(field_names); i++)
        if (g_ascii_strcasecmp(name, field_names[i].name) == 0 &&
            !(definition->present & 1U << field_names[i].field))
            field = field_names[i].field;
    if (definition->count == MOST_FIELDS) {
        lines_fail(file->lines, "an event has more than %d fields, which is the limit",
                   MOST_FIELDS);
        return;
    }
    definition->present |= 1U << field;
    definition->fields[definition->count++] = field;
}

static void read_header_line(PajeFile *file, char *rest)
{
    const char *word = next_word(&rest);
    if (!word)
        return;
    if (g_ascii_strcasecmp(word, "EventDef") == 0) {
        const char *name = next_word(&rest), *id = next_word(&rest);
        if (id)
            begin_definition(file, name, id);
        else if (!file->lines->unterminated)
            lines_fail(file->lines, "%%EventDef needs a name and a number, with blanks between");
    } else if (g_ascii_strcasecmp(word, "EndEventDef") == 0) {
        file->open_definition = NULL;
    } else if (file->open_definition) {
        add_field(file, file->open_definition, word);
    }
}

static void name_entity(PajeFile *file, PajeEntity *entity, const char *alias, const char *name)
{
    entity->alias = g_string_chunk_insert(file->words, alias);
    entity->name = trace_name(name, -1);
    entity->name = entity->name ? entity->name : text_intern("unnamed");
}

static PajeEntity *add_entity(PajeFile *file, GPtrArray *all, GHashTable *words, const char *word)
{
    if (all->len >= MOST_ENTITIES)
        lines_fail(file->lines, "more than %s containers, types or values, which is the limit",
                   format_count(MOST_ENTITIES).text);
    PajeEntity *entity = g_new0(PajeEntity, 1);
    name_entity(file, entity, word, word);
    entity->index = all->len;
    entity->destroyed = NEVER;
    g_ptr_array_add(all, entity);
    g_hash_table_insert(words, (gpointer)entity->alias, entity);
    return entity;
}

static PajeEntity *find_entity(PajeFile *file, GPtrArray *all, GHashTable *words, const char *word)
{
    PajeEntity *entity = g_hash_table_lookup(words, word);
    return entity ? entity : add_entity(file, all, words, word);
}

/* An alias outranks a name. A placeholder under either becomes what is defined. */
static PajeEntity *define_entity(PajeFile *file, GPtrArray *all, GHashTable *words,
                                 const PajeEvent *event)
{
    const char *name = event->fields[FIELD_NAME];
    const char *alias = event->fields[FIELD_ALIAS] ? event->fields[FIELD_ALIAS] : name;
    PajeEntity *entity = g_hash_table_lookup(words, alias);
    PajeEntity *namesake = g_hash_table_lookup(words, name);
    if (!entity || !g_str_equal(entity->alias, alias) || entity->destroyed != NEVER)
        entity = namesake && !namesake->defined ? namesake : add_entity(file, all, words, alias);
    name_entity(file, entity, alias, name);
    entity->defined = TRUE;
    g_hash_table_insert(words, (gpointer)entity->alias, entity);
    if (!namesake)
        g_hash_table_insert(words, g_string_chunk_insert(file->words, name), entity);
    return entity;
}

/* "0" is the root, which no line creates. */
static PajeEntity *find_container(PajeFile *file, const char *word)
{
    PajeEntity *container = find_entity(file, file->containers, file->container_words, word);
    if (!container->defined && !g_str_equal(word, "0") && !g_str_equal(word, "/") &&
        !file->lines->unterminated)
        paje_fault(file, "names a container that has not been created, so one was made for it");
    return container;
}

static void create_container(PajeFile *file, const PajeEvent *event)
{
    PajeEntity *container = define_entity(file, file->containers, file->container_words, event);
    container->type = event->type;
    container->parent = event->container;
}

static GHashTable *values_of(PajeEntity *type)
{
    if (!type->values)
        type->values = g_hash_table_new(g_str_hash, g_str_equal);
    return type->values;
}

const PajeEntity *paje_value(PajeFile *file, const PajeEvent *event)
{
    PajeEntity *value =
        find_entity(file, file->values, values_of(event->type), event->fields[FIELD_VALUE]);
    value->type = event->type;
    return value;
}

static const PajeEntity *defined_value(const PajeEvent *event)
{
    const char *word = event->fields[FIELD_VALUE];
    const PajeEntity *value =
        word && event->type->values ? g_hash_table_lookup(event->type->values, word) : NULL;
    return value && value->defined ? value : NULL;
}

const char *paje_value_text(const PajeEvent *event)
{
    const PajeEntity *value = defined_value(event);
    return value ? value->name : event->fields[FIELD_VALUE];
}

/* Words past the definition's last field are either the rest of a name whose writer forgot the
 * quotes, or fields that the definition lacks. Joins them to the name at `gap` if they are the
 * former, and returns whether it did. The values that the file defines decide where they can. */
static gboolean join_surplus(const PajeFile *file, PajeField last, const PajeEvent *event,
                             char *gap)
{
    if ((last != FIELD_VALUE && last != FIELD_NAME) || event->fields[last][-1] == '"')
        return FALSE;
    gboolean whole = last == FIELD_VALUE && (file->dialect->quotes_names || defined_value(event));
    *gap = ' ';
    if (whole && !defined_value(event))
        *gap = '\0';
    return *gap == ' ';
}

static void take_surplus(PajeFile *file, const Definition *definition, PajeEvent *event, char *rest)
{
    char *gap = rest - 1;
    rest += strspn(rest, " \t");
    if (!*rest || *rest == '#' || event->kind > PAJE_CREATE_CONTAINER ||
        event->kind == PAJE_NEW_EVENT)
        return;
    PajeField last = definition->fields[definition->count - 1];
    if (join_surplus(file, last, event, gap))
        paje_fault(file, "has more values than its event's definition, and they are taken for one "
                         "name; quote names with blanks");
    else if (last != N_FIELDS)
        paje_fault(file, "has more values than its event's definition, and is read without them");
}

static gboolean split_fields(PajeFile *file, const Definition *definition, PajeEvent *event,
                             char *rest)
{
    memset(event->fields, 0, sizeof event->fields);
    unsigned count = 0, present = 0;
    for (const char *word; count < definition->count && (word = next_word(&rest)); count++) {
        if (definition->fields[count] < N_FIELDS)
            event->fields[definition->fields[count]] = word;
        present |= 1U << definition->fields[count];
    }
    if (count < definition->count && file->lines->unterminated) {
        file->cut = TRUE;
        return FALSE;
    }
    if (definition->required & ~present) {
        paje_fault(file, "lacks a value that its event needs, and was passed over");
        return FALSE;
    }
    if (definition->required & HAS(TYPE))
        event->type = find_entity(file, file->types, file->type_words, event->fields[FIELD_TYPE]);
    if (*rest && count == definition->count)
        take_surplus(file, definition, event, rest);
    return TRUE;
}

static const Definition *definition_of(PajeFile *file, const char *id)
{
    const Definition *definition = g_hash_table_lookup(file->definitions, id);
    if (!definition && file->lines->unterminated)
        file->cut = TRUE;
    else if (!definition)
        paje_fault(file, "is no event that the header defines, and was passed over");
    else if (definition->required & ~definition->present)
        for (size_t i = 0; i < G_N_ELEMENTS(field_names); i++)
            if (definition->required & ~definition->present & 1U << field_names[i].field)
                lines_fail(file->lines, "this event's %%EventDef lacks the field %s; add it",
                           field_names[i].name);
    return file->lines->error ? NULL : definition;
}

static gboolean read_event(PajeFile *file, char *rest, PajeEvent *event)
{
    const char *id = next_word(&rest);
    const Definition *definition = id ? definition_of(file, id) : NULL;
    if (!definition)
        return FALSE;
    event->kind = definition->kind;
    if (!split_fields(file, definition, event, rest))
        return FALSE;
    if (event->fields[FIELD_TIME]) {
        if (!parse_time(event->fields[FIELD_TIME], file->dialect->unit, &event->time)) {
            paje_fault(file, "has a time that is not a number, and was passed over");
            return FALSE;
        }
        file->first = MIN(file->first, event->time);
        file->last = MAX(file->last, event->time);
    }
    if (definition->required & HAS(CONTAINER))
        event->container = find_container(file, event->fields[FIELD_CONTAINER]);
    if (definition->required & HAS(PEER))
        event->peer = find_container(file, event->fields[FIELD_PEER]);
    return TRUE;
}

gboolean paje_next(PajeFile *file, PajeEvent *event)
{
    for (char *line; !file->trace->error && (line = lines_next(file->lines));) {
        if (*line == '%') {
            read_header_line(file, line + 1);
        } else if (!read_event(file, line, event)) {
            continue;
        } else if (event->kind <= PAJE_END_LINK) {
            return TRUE;
        } else if (event->kind == PAJE_CREATE_CONTAINER) {
            create_container(file, event);
        } else if (event->kind == PAJE_DESTROY_CONTAINER) {
            find_container(file, event->fields[FIELD_NAME])->destroyed = event->time;
        } else if (event->kind == PAJE_DEFINE_VALUE) {
            define_entity(file, file->values, values_of(event->type), event)->type = event->type;
        } else if (event->kind == PAJE_DEFINE_TYPE) {
            define_entity(file, file->types, file->type_words, event);
        }
    }
    return FALSE;
}
