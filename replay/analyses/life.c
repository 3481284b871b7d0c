#include "replay/analyses/life.h"

static void add_uses(GArray *life, const Run *run, const Task *task, uint32_t tile)
{
    for (uint32_t i = 0; i < task->n_operands; i++) {
        const Operand *operand = &run->operands[task->first_operand + i];
        const char *what = operand->access & (ACCESS_WRITE | ACCESS_REDUCE) ? "written"
                           : operand->access & ACCESS_READ                  ? "read"
                                                                            : "used";
        if (operand->tile == tile)
            g_array_append_vals(
                life,
                &(LifeEvent){task->start, what, task_node(run, task), NONE, task->name, FALSE}, 1);
    }
}

GArray *life_of(const Run *run, uint32_t tile)
{
    static const char *const names[] = {"registered", "unregistered", "at home",
                                        "resident",   "evicted",      "invalidated"};
    GArray *life = g_array_new(FALSE, FALSE, sizeof(LifeEvent));
    for (const Event *event = run->events; event < run->events + run->n_events; event++) {
        LifeEvent found = {event->time, NULL, NONE, NONE, NULL, FALSE};
        if (event->kind <= EVENT_UNREGISTER && event->index == tile) {
            found.what = names[event->kind];
        } else if (event->kind >= EVENT_HOME && event->kind <= EVENT_INVALIDATE &&
                   run->copies[event->index].tile == tile) {
            found.what = names[event->kind];
            found.node = run->copies[event->index].node;
        } else if (event->kind == EVENT_LOAD_START && run->transfers[event->index].tile == tile) {
            const Transfer *transfer = &run->transfers[event->index];
            found = (LifeEvent){event->time,  transfer->reload ? "reload" : "load",
                                transfer->to, transfer->from,
                                NULL,         transfer->prefetch};
        } else if (event->kind == EVENT_TASK_START) {
            add_uses(life, run, &run->tasks[event->index], tile);
        }
        if (found.what)
            g_array_append_val(life, found);
    }
    return life;
}

char *life_describe(const Run *run, const LifeEvent *event)
{
    GString *text = g_string_new(event->what);
    const char *way = g_str_has_suffix(event->what, "load") ? "to"
                      : g_str_equal(event->what, "evicted") ? "from"
                                                            : "on";
    if (event->task)
        g_string_append_printf(text, " by %s", event->task);
    if (event->node != NONE)
        g_string_append_printf(text, " %s %s", way, run->nodes[event->node].name);
    if (event->from != NONE)
        g_string_append_printf(text, " from %s", run->nodes[event->from].name);
    return g_string_free(g_string_append(text, event->prefetch ? " (prefetch)" : ""), FALSE);
}
