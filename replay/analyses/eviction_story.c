#include "replay/analyses/eviction_story.h"

const char *eviction_story_obstacle(const Summary *summary)
{
    const Run *run = summary->run;
    if (summary->hindsight)
        return NULL;
    if (run->n_tiles == 0)
        return "names no tiles, so it has no evictions to judge; those need a StarPU trace, or an "
               "event log";
    if (!(run->knows & KNOWS_RESIDENCY))
        return "does not record residency, so its evictions are unknown; give StarPU's FxT file, "
               "recorded with no STARPU_FXT_EVENTS filter, or convert it with -memory-states";
    if (!(run->knows & KNOWS_OPERANDS))
        return "does not say which tiles each task used, so its evictions cannot be judged; give "
               "StarPU's FxT file, or tasks.rec beside paje.trace, or a log with use rows";
    return "fails a law, so its evictions are in doubt; the warning gives the likely cause";
}

static const Eviction *choose_eviction(const Summary *summary, unsigned number, GError **error)
{
    const char *obstacle = eviction_story_obstacle(summary);
    if (obstacle || summary->hindsight->n_evictions == 0) {
        (void)fail(error, "%s",
                   obstacle ? obstacle
                            : "evicted nothing, so there is no eviction to show; "
                              "`tilereel render --view breakdown` draws its loads and its time");
        return NULL;
    }
    g_autoptr(GPtrArray) ranked = hindsight_rank(summary->hindsight, summary->run);
    if (number > ranked->len) {
        (void)misuse(error, "has %s eviction%s; give an --eviction from 1 to that",
                     format_count(ranked->len).text, plural(ranked->len));
        return NULL;
    }
    if (number > 0)
        return ranked->pdata[number - 1];
    const Eviction *costliest = NULL;
    for (guint i = 0; i < ranked->len; i++) {
        const Eviction *eviction = ranked->pdata[i];
        if (!summary_has_eviction(summary, eviction))
            continue;
        if (eviction->kind == EVICTION_NEEDLESS)
            return eviction;
        if (!costliest)
            costliest = eviction;
    }
    if (!costliest)
        (void)fail(error, "evicted nothing between --from and --to; give a wider window");
    return costliest;
}

static Interval find_reload(const Run *run, const Eviction *eviction)
{
    for (uint32_t e = eviction->event; eviction->needed_by != NONE && e < run->n_events; e++) {
        const Transfer *load = event_started_load(run, &run->events[e]);
        for (uint32_t i = 0; load && i < load->n_payload; i++)
            if (run->payload[load->first_payload + i].copy == eviction->victim)
                return (Interval){load->start, load->end};
    }
    return (Interval){NEVER, NEVER};
}

/* However soon the victim is needed, the window spans about this many tasks of a worker. */
#define LEAST_TASKS 8

static Interval find_window(const Run *run, const Eviction *eviction)
{
    uint32_t task = eviction_awaiting_task(eviction);
    Time span = task == NONE ? 0 : run->tasks[task].start - eviction->time;
    double tasks_each = (double)run->n_tasks / MAX(run->n_workers, 1);
    span = MAX(span, (Time)((double)interval_length(run->window) * LEAST_TASKS /
                            MAX(tasks_each, LEAST_TASKS)));
    Time margin = span / 4 + 1;
    return (Interval){MAX(eviction->time - margin, 0),
                      MIN(eviction->time + span + margin, run->end + 1)};
}

static uint32_t find_worker(const Run *run, const Eviction *eviction, uint32_t node)
{
    uint32_t task = eviction_awaiting_task(eviction);
    if (task != NONE)
        return run->tasks[task].worker;
    for (uint32_t i = 0; i < run->n_workers; i++)
        if (run->workers[i].node == node)
            return i;
    return NONE;
}

/* Of the copies that stay on the node. */
typedef struct {
    uint32_t n_dead;
    uint32_t needed_last; /* of the others, if it is needed later than the victim; or NONE */
    Time delay;           /* until that is needed */
} Survey;

static Survey survey_node(const EvictionStory *story)
{
    const Run *run = story->summary->run;
    const NextUses *uses = run_next_uses(story->summary->run);
    Survey survey = {0, NONE, eviction_needed_after(run, story->eviction)};
    for (uint32_t i = run->node_copies_from[story->node];
         i < run->node_copies_from[story->node + 1]; i++) {
        uint32_t copy = run->node_copies[i];
        if (!story->after->copies[copy].resident)
            continue;
        Time delay = next_use_delay(uses, story->after, copy);
        survey.n_dead += next_use_is_dead(uses, copy, story->after->next_event);
        if (delay != NEVER && delay > survey.delay) {
            survey.needed_last = copy;
            survey.delay = delay;
        }
    }
    return survey;
}

static uint64_t bytes_of(const EvictionStory *story, uint32_t copy)
{
    return story->before->tiles[story->summary->run->copies[copy].tile].bytes;
}

static const char *node_name(const EvictionStory *story)
{
    return story->summary->run->nodes[story->node].name;
}

/* Room is taken as soon as a load starts, so these count towards a full node. */
static uint32_t count_arriving(const EvictionStory *story)
{
    const Run *run = story->summary->run;
    uint32_t count = 0;
    for (uint32_t i = run->node_copies_from[story->node];
         i < run->node_copies_from[story->node + 1]; i++) {
        const CopyState *copy = &story->before->copies[run->node_copies[i]];
        count += copy->loading && !copy->resident;
    }
    return count;
}

static void tell_need(EvictionStory *story)
{
    uint32_t newcomer = story->eviction->made_room_for, arriving = count_arriving(story);
    uint64_t held = story->before->nodes[story->node].tiles;
    const char **heading = &story->headings[STEP_NEED];
    if (story->eviction->kind == EVICTION_REQUESTED)
        *heading = text_intern_printf("The program asks %s to give up a tile.", node_name(story));
    else if (newcomer == NONE)
        *heading = text_intern_printf("%s makes room.", node_name(story));
    else
        *heading = text_intern_printf("%s needs room for %s.", node_name(story),
                                      run_copy_name(story->summary->run, newcomer));
    story->details[STEP_NEED] = text_intern_printf(
        "Until now it held %s tile%s%s.", format_count(held).text, plural(held),
        arriving ? short_text(", with %s more on the way", format_count(arriving).text).text : "");
}

static void tell_eviction(EvictionStory *story)
{
    const Run *run = story->summary->run;
    const Eviction *eviction = story->eviction;
    Time delay = eviction_needed_after(run, eviction);
    story->headings[STEP_EVICTION] = text_intern_printf("%s is evicted,", story->victim_name);
    const char **detail = &story->details[STEP_EVICTION];
    if (delay == 0)
        *detail = text_intern_printf("though %s needs it here at once.",
                                     run->tasks[eviction->needed_by].name);
    else if (delay != NEVER)
        *detail = text_intern_printf("though %s needs it here in %s.",
                                     run->tasks[eviction->needed_by].name, format_span(delay).text);
    else if (next_use_is_dead(run_next_uses(story->summary->run), eviction->victim,
                              eviction->event + 1))
        *detail = "and it was dead: no task would have read it here.";
    else
        *detail = "and the trace is cut before any task reads it here.";
}

static void tell_alternative(EvictionStory *story, const Survey *survey)
{
    const Eviction *eviction = story->eviction;
    const char **heading = &story->headings[STEP_ALTERNATIVE],
               **detail = &story->details[STEP_ALTERNATIVE];
    if (eviction->kind == EVICTION_NEEDLESS) {
        *heading = text_intern_printf("%s could have gone instead.",
                                      run_copy_name(story->summary->run, story->alternative));
        ShortText dead = survey->n_dead == 1 ? short_text("It is dead, and stays.")
                                             : short_text("It is one of %s dead tiles that stay.",
                                                          format_count(survey->n_dead).text);
        gboolean smaller = bytes_of(story, story->alternative) < bytes_of(story, eviction->victim);
        *detail = text_intern_printf(
            "%s%s%s", dead.text, smaller ? " It is smaller, and would free less room." : "",
            eviction->better_is_only_copy ? " As an only copy, it would need a write-back." : "");
    } else if (eviction->kind == EVICTION_REQUESTED) {
        *heading = "The runtime had no choice to make.";
        *detail = "The program named the tile, and no other needed its room.";
    } else if (eviction->kind == EVICTION_UNJUDGED) {
        *heading = "Whether another tile was a better choice is unknown.";
        *detail = "That depends on the tasks after the cut.";
    } else if (story->alternative != NONE) {
        *heading = text_intern_printf("%s would have been a better choice.",
                                      run_copy_name(story->summary->run, story->alternative));
        *detail = text_intern_printf("No dead tile can go, but that one is not needed for %s.",
                                     format_span(survey->delay).text);
    } else {
        *heading = "No other tile was a better choice.";
        *detail = eviction->kind == EVICTION_HARMLESS ? "Evicting a dead tile is harmless."
                                                      : "All that could go are needed sooner.";
    }
}

static const char *cost_without_stall(const EvictionStory *story)
{
    const Eviction *eviction = story->eviction;
    if (eviction->needed_by == NONE)
        return eviction->kind == EVICTION_UNJUDGED ? "It costs no load before the cut."
                                                   : "It costs no load.";
    if (eviction_costs_a_load(eviction) && summary_knows_stalls(story->summary))
        return "It has to be reloaded, but no worker waits for that.";
    return "It has to be reloaded.";
}

static const char *count_alike(const Hindsight *hindsight, EvictionKind kind)
{
    ShortText alike = format_count(hindsight->counts[kind]),
              all = format_count(hindsight->n_evictions);
    if (kind == EVICTION_UNJUDGED)
        return text_intern_printf("%s of the %s evictions before the cut cannot be judged.",
                                  alike.text, all.text);
    const char *at_least =
        hindsight->counts[EVICTION_UNJUDGED] > 0 && kind != EVICTION_REQUESTED ? "at least " : "";
    if (kind == EVICTION_FORCED)
        return text_intern_printf(
            "In %s%s of the run's %s evictions, as here, no dead tile could go.", at_least,
            alike.text, all.text);
    if (hindsight->counts[kind] == 1 && !*at_least)
        return text_intern_printf("It was the run's only %s eviction.", eviction_kind_name(kind));
    return text_intern_printf("%s%s of the run's %s evictions were %s like this one.",
                              *at_least ? "At least " : "", alike.text, all.text,
                              eviction_kind_name(kind));
}

static void tell_cost(EvictionStory *story)
{
    const Eviction *eviction = story->eviction;
    if (eviction->stalled_several) {
        story->title = text_intern_printf("Why tasks on %s waited %s in all", node_name(story),
                                          format_span(eviction->stall).text);
        story->headings[STEP_COST] = text_intern_printf(
            "The reload comes late: tasks wait %s in all.", format_span(eviction->stall).text);
    } else if (eviction->stall > 0) {
        ShortText stall = short_text("%s%s", format_span(eviction->stall).text,
                                     eviction->n_waits > 1 ? " in all" : "");
        story->title = text_intern_printf("Why %s waited %s", story->worker_name, stall.text);
        story->headings[STEP_COST] = text_intern_printf("The reload comes late: %s waits %s.",
                                                        story->worker_name, stall.text);
    } else {
        story->title =
            text_intern_printf("Why %s evicted %s", node_name(story), story->victim_name);
        story->headings[STEP_COST] = cost_without_stall(story);
    }
    story->details[STEP_COST] = count_alike(story->summary->hindsight, eviction->kind);
}

EvictionStory *eviction_story_of(const Summary *summary, const Eviction *eviction, Cursor *cursor)
{
    const Run *run = summary->run;
    cursor_seek_event(cursor, eviction->event - 1); /* its victim's gain, at least, came before */
    uint32_t node = run->copies[eviction->victim].node;
    EvictionStory *story = g_new(EvictionStory, 1);
    *story = (EvictionStory){summary,
                             eviction,
                             node,
                             cursor_copy(cursor),
                             cursor_copy(cursor),
                             .reload = find_reload(run, eviction),
                             .window = find_window(run, eviction),
                             .worker = find_worker(run, eviction, node)};
    cursor_step(story->after);
    uint32_t task = eviction_awaiting_task(eviction);
    story->outcome = task == NONE ? story->window.end : MAX(run->tasks[task].start, eviction->time);
    Survey survey = survey_node(story);
    story->alternative =
        eviction->kind == EVICTION_FORCED ? survey.needed_last : eviction->better_victim;
    story->victim_name = run_copy_name(run, eviction->victim);
    story->worker_name =
        story->worker == NONE ? node_name(story) : run_worker_name(run, story->worker);
    tell_need(story);
    tell_eviction(story);
    tell_alternative(story, &survey);
    tell_cost(story);
    return story;
}

EvictionStory *eviction_story_new(const Summary *summary, unsigned number, GError **error)
{
    const Eviction *eviction = choose_eviction(summary, number, error);
    g_autoptr(Cursor) cursor = cursor_new(summary->run);
    return eviction ? eviction_story_of(summary, eviction, cursor) : NULL;
}

void eviction_story_free(EvictionStory *story)
{
    cursor_free(story->before);
    cursor_free(story->after);
    g_free(story);
}
