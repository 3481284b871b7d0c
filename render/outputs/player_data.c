#include "render/outputs/player_data.h"

#include "render/parts/clock.h"
#include "replay/analyses/tile_history.h"

#include <jansson.h>

/* A run's events cost about ten bytes each, so past this many a page has no histories. */
#define MOST_EVENTS 4000000

typedef struct {
    GString *text; /* NULL while it is empty */
    Time last;
} EncodedHistory;

/* Encodes the histories of a run's tiles or links. */
typedef struct {
    const Run *run;
    Time origin;
    EncodedHistory *histories;
    json_t *phrases;
    GHashTable *phrase_of; /* a key's index in `phrases`, plus one */
} HistoryEncoder;

static json_int_t index_or_minus_one(uint32_t index)
{
    return index == NONE ? -1 : (json_int_t)index;
}

static void encode_event(HistoryEncoder *encoder, uint32_t subject, Time time, const char *text,
                         uint32_t node, const char *change, uint64_t bytes)
{
    g_autofree char *key = g_strdup_printf("%" G_GUINT64_FORMAT " %s", bytes, text);
    size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(encoder->phrase_of, key));
    if (!number) {
        json_array_append_new(encoder->phrases, json_pack("{ss sI ss sI}", "text", text, "node",
                                                          index_or_minus_one(node), "change",
                                                          change, "bytes", (json_int_t)bytes));
        number = json_array_size(encoder->phrases);
        g_hash_table_insert(encoder->phrase_of, g_steal_pointer(&key), GSIZE_TO_POINTER(number));
    }
    EncodedHistory *history = &encoder->histories[subject];
    history->text = history->text ? history->text : g_string_new(NULL);
    g_string_append_printf(history->text, "%" G_GINT64_FORMAT ",%zu ",
                           time - encoder->origin - history->last, number - 1);
    history->last = time - encoder->origin;
}

static json_t *take_history(EncodedHistory *history)
{
    g_autoptr(GString) text = history->text;
    return json_string(text ? text->str : "");
}

static void encode_tile_event(uint32_t tile, const TileEvent *event, void *data)
{
    HistoryEncoder *encoder = data;
    g_autofree char *text = tile_event_describe(encoder->run, event);
    const char *change = event_gains_copy(event->kind)   ? "gain"
                         : event_loses_copy(event->kind) ? "loss"
                                                         : "";
    encode_event(encoder, tile, event->time, text, event->node, change, 0);
}

static void add_tiles(json_t *json, HistoryEncoder *encoder, const uint32_t *cell_of,
                      gboolean with_history)
{
    const Run *run = encoder->run;
    g_autofree EncodedHistory *histories = encoder->histories =
        g_new0(EncodedHistory, run->n_tiles);
    if (with_history)
        tile_history_walk(run, encode_tile_event, encoder);
    for (uint32_t i = 0; i < run->n_tiles; i++) {
        g_autofree char *name = run_tile_name(run, i);
        json_array_append_new(json_object_get(json, "tiles"), json_string(name));
        json_array_append_new(json_object_get(json, "cells"),
                              json_integer(index_or_minus_one(cell_of[i])));
        json_array_append_new(json_object_get(json, "histories"), take_history(&histories[i]));
    }
}

static void add_links(json_t *json, HistoryEncoder *encoder)
{
    const Run *run = encoder->run;
    g_autofree EncodedHistory *histories = encoder->histories =
        g_new0(EncodedHistory, run->n_links);
    for (const Event *event = run->events; event < run->events + run->n_events; event++) {
        const Transfer *sent = event_started_load(run, event);
        if (!sent || sent->link == NONE)
            continue;
        g_autofree char *tile = sent->n_payload == 1
                                    ? run_tile_name(run, run->payload[sent->first_payload].tile)
                                    : NULL;
        encode_event(encoder, sent->link, event->time,
                     tile            ? tile
                     : run->sizeless ? "a transfer"
                                     : format_bytes(sent->bytes).text,
                     NONE, "", sent->bytes);
    }
    for (uint32_t i = 0; i < run->n_links; i++)
        json_object_set_new(json_object_get(json, "links"),
                            short_text("%u,%u", run->links[i].from, run->links[i].to).text,
                            take_history(&histories[i]));
}

static json_t *run_json(const FrameSource *frames, unsigned index, const GArray *areas)
{
    const RunSet *set = frames->context->set;
    const Run *run = set->runs[index];
    g_autoptr(GHashTable) phrase_of = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    HistoryEncoder encoder = {run, run_set_origin(set, run), NULL, json_array(), phrase_of};
    gboolean with_history = run->n_events <= MOST_EVENTS;
    json_t *json = json_pack("{ss sb sb so s[] s[] s[] s[] s[] s{}}", "label", set->labels[index],
                             "knowsResidency", run->knows & KNOWS_RESIDENCY, "hasHistory",
                             with_history, "phrases", encoder.phrases, "times", "nodes", "tiles",
                             "cells", "histories", "links");
    for (unsigned i = 0; i < frames->n_frames; i++) {
        Moment moment = frame_source_moment(frames, i);
        json_array_append_new(json_object_get(json, "times"),
                              json_integer(moment.time[index] - encoder.origin));
    }
    for (uint32_t i = 0; i < run->n_nodes; i++)
        json_array_append_new(json_object_get(json, "nodes"), json_string(run->nodes[i].name));
    for (guint i = 0; i < areas->len; i++) {
        const GridArea *area = &g_array_index(areas, GridArea, i);
        if (area->run != index)
            continue;
        if (area->cell_of)
            add_tiles(json, &encoder, area->cell_of, with_history);
        else if (with_history)
            add_links(json, &encoder);
        break;
    }
    return json;
}

static json_t *area_json(const RunSet *set, const GridArea *area)
{
    json_t *nodes = json_array();
    for (guint i = 0; i < area->nodes->len; i++)
        json_array_append_new(
            nodes, json_integer(index_or_minus_one(g_array_index(area->nodes, uint32_t, i))));
    double origin = (double)run_set_origin(set, set->runs[area->run]);
    return json_pack("{si si si si si si si si ss so so sf sf}", "x", area->box.x, "y", area->box.y,
                     "width", area->box.width, "height", area->box.height, "pitch",
                     area->scale.pitch, "gap", area->scale.gap, "columns", area->columns, "run",
                     area->run, "name", area->name, "nodes", nodes, "firstCell",
                     area->cell_of ? json_integer(area->first_cell) : json_null(), "from",
                     (double)area->shown.start - origin, "to", (double)area->shown.end - origin);
}

static json_t *worst_frame(const FrameSource *frames)
{
    const Schedule *schedule = frames->context->schedule;
    Time worst = 0;
    return !frames->context->set->story &&
                   schedule_resolve(schedule, (When){.kind = WHEN_WORST}, 0.5, &worst, NULL) &&
                   schedule->window.start <= worst && worst <= schedule->window.end
               ? json_integer(frame_source_frame_at(frames, worst))
               : json_null();
}

static int append_escaped(const char *json, size_t size, void *text)
{
    for (size_t i = 0; i < size; i++) {
        if (json[i] == '<')
            g_string_append(text, "\\u003c");
        else
            g_string_append_c(text, json[i]);
    }
    return 0;
}

GString *player_data_json(const FrameSource *frames, unsigned whole_every)
{
    const RunSet *set = frames->context->set;
    json_t *json =
        json_pack("{si si sf si so s[] s[] s[] s[]}", "width", frames->size.width, "height",
                  frames->size.height, "fps", frames->fps, "wholeEvery", whole_every, "worst",
                  worst_frame(frames), "clocks", "times", "runs", "regions");
    for (unsigned i = 0; i < frames->n_frames; i++) {
        Moment moment = frame_source_moment(frames, i);
        json_array_append_new(json_object_get(json, "clocks"),
                              json_string(moment_name(frames->context, &moment).text));
        json_array_append_new(json_object_get(json, "times"),
                              json_integer(moment.lead - frames->context->schedule->origin));
    }
    g_autoptr(GArray) areas = picture_grid_areas(frames->picture);
    for (unsigned i = 0; i < set->n_runs; i++)
        json_array_append_new(json_object_get(json, "runs"), run_json(frames, i, areas));
    for (guint i = 0; i < areas->len; i++)
        json_array_append_new(json_object_get(json, "regions"),
                              area_json(set, &g_array_index(areas, GridArea, i)));
    GString *text = g_string_new(NULL);
    json_dump_callback(json, append_escaped, text, JSON_COMPACT);
    json_decref(json);
    return text;
}
