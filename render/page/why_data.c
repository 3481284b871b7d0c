/* What `why` says of the runs, and the stories of their costliest evictions. */
#include "render/page/page_private.h"

#include "replay/explanation/explanation.h"
#include "replay/explanation/gap.h"
#include "replay/explanation/lever_text.h"

#define EVICTIONS_TOLD 10

static json_t *lines_json(const GArray *lines)
{
    static const char *const kinds[] = {[LINE_STATEMENT] = "statement",
                                        [LINE_DETAIL] = "detail",
                                        [LINE_ROW] = "row",
                                        [LINE_COMMAND] = "command"};
    json_t *list = json_array();
    for (guint i = 0; i < lines->len; i++) {
        const ExplanationLine *line = &g_array_index(lines, ExplanationLine, i);
        json_array_append_new(list, json_pack("{ss ss ss}", "kind", kinds[line->kind], "figure",
                                              line->figure.text, "text", line->text));
    }
    return list;
}

/* A page is for others to read, and so holds no path. */
static const char *command_for(const Lever *lever, const void *unused)
{
    (void)unused;
    return text_intern_printf("tilereel compare RUN --what-if %s -o race.mp4",
                              trial_settings(&lever->trial));
}

/* An eviction that gets a story. */
typedef struct {
    const Eviction *eviction;
    unsigned number; /* as `why --eviction` takes it */
    unsigned place;  /* in the page's list */
    gboolean opens;  /* the page was made to tell this one */
} ToldEviction;

/* The costliest in the page, and in any case the costliest needless one. */
static GArray *choose_evictions(const PageRun *self)
{
    const EvictionStory *asked = self->extent->page->story;
    Interval range = {
        schedule_from_lead(&self->extent->schedule, self->run, self->extent->range.start),
        self->extent->kept[self->index].end};
    if (self->extent->set.n_runs > 1) /* whose clock stops at the run's last task */
        range.end = MIN(range.end, self->run->window.end);
    GArray *told = g_array_new(FALSE, FALSE, sizeof(ToldEviction));
    g_autoptr(GPtrArray) ranked = hindsight_rank(self->whole->hindsight, self->run);
    gboolean owes_needless = TRUE;
    for (guint i = 0; i < ranked->len; i++) {
        const Eviction *eviction = ranked->pdata[i];
        gboolean opens = asked && asked->eviction->event == eviction->event,
                 needless = eviction->kind == EVICTION_NEEDLESS,
                 costly = (told->len < EVICTIONS_TOLD && eviction_costs_a_load(eviction)) ||
                          (needless && owes_needless);
        if ((opens || costly) && scope_has_time((Scope){range, NULL}, eviction->time) &&
            self->copy_numbers[eviction->victim] != NONE) {
            g_array_append_vals(told, &(ToldEviction){eviction, i + 1, told->len, opens}, 1);
            owes_needless &= !needless;
        }
    }
    return told;
}

static int by_event(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const ToldEviction *)a)->eviction->event,
                   ((const ToldEviction *)b)->eviction->event);
}

static json_t *tile_of(const PageRun *self, uint32_t copy)
{
    uint32_t tile = copy == NONE ? NONE : self->tile_numbers[self->run->copies[copy].tile];
    return tile == NONE ? json_null() : json_integer(tile);
}

static json_t *story_json(const PageRun *self, const ToldEviction *told, const EvictionStory *story)
{
    const Eviction *eviction = told->eviction;
    const uint32_t copies[N_STEPS] = {eviction->made_room_for, eviction->victim, story->alternative,
                                      eviction->victim};
    json_t *steps = json_array();
    for (StoryStep step = 0; step < N_STEPS; step++)
        json_array_append_new(steps,
                              json_pack("{ss ss so}", "heading", story->headings[step], "detail",
                                        story->details[step], "tile", tile_of(self, copies[step])));
    g_autofree char *text = eviction_costs_a_load(eviction)
                                ? explanation_of_eviction(self->run, eviction)
                                : g_strdup(story->title);
    return json_pack("{si sb ss ss si si sI so so}", "number", told->number, "opens", told->opens,
                     "text", text, "title", story->title, "node", story->node, "event",
                     page_tables_renumber(self->tables, eviction->event), "outcome",
                     (json_int_t)(story->outcome - self->origin), "window",
                     page_interval(story->window, self->origin), "steps", steps);
}

static json_t *stories_json(const PageRun *self)
{
    json_t *list = json_array();
    if (!self->whole->hindsight)
        return list;
    g_autoptr(GArray) told = choose_evictions(self);
    for (guint i = 0; i < told->len; i++)
        json_array_append_new(list, json_null());
    g_array_sort(told, by_event);
    g_autoptr(Cursor) cursor = cursor_new(self->run);
    for (guint i = 0; i < told->len; i++) {
        const ToldEviction *entry = &g_array_index(told, ToldEviction, i);
        g_autoptr(EvictionStory) story = eviction_story_of(self->whole, entry->eviction, cursor);
        json_array_set_new(list, entry->place, story_json(self, entry, story));
    }
    return list;
}

json_t *page_why_json(const PageRun *self)
{
    g_autoptr(GArray) lines =
        explanation_of_run(self->whole, self->extent->set.labels[self->index]);
    g_autoptr(GArray) advice = explanation_new();
    if (summary_has_levers(self->whole))
        explain_levers(advice, self->run, command_for, NULL);
    return json_pack("{so so ss so}", "lines", lines_json(lines), "advice", lines_json(advice),
                     "ranking", explanation_of_ranking(self->whole), "stories", stories_json(self));
}

/* What `why --against` says of the slowest run and the fastest. */
static json_t *gap_json(const RunSet *set)
{
    unsigned slowest = 0, fastest = 0;
    if (set->n_runs > 1)
        run_set_gap(set, &slowest, &fastest);
    const char *labels[] = {set->labels[slowest], set->labels[fastest]};
    if (slowest == fastest ||
        !gap_check((const Run *const[]){set->runs[slowest], set->runs[fastest]}, labels, NULL))
        return json_array();
    Gap gap = gap_of(run_summary(set->runs[slowest]), run_summary(set->runs[fastest]));
    g_autoptr(GArray) lines = explanation_of_gap(&gap, labels);
    if (lines->len > 1 && gap_has_levers(&gap))
        explain_levers_of_gap(lines, &gap, labels[0]);
    return lines_json(lines);
}

json_t *page_verdict_json(const PageExtent *extent)
{
    return json_pack("{ss? so}", "headline",
                     run_set_headline(&extent->set, extent->options.limits).text, "gap",
                     gap_json(&extent->set));
}
