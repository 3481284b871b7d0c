#include "render/parts/message_arrows.h"

#include "replay/path/path.h"
#include "replay/path/provenance.h"

/* An arrow needs this much of the width, on average. */
#define EMS_AN_ARROW 1.5

typedef struct {
    const RenderContext *context;
    const WorkerRows *rows;
    GArray *arrows;
    guint most;
} ArrowList;

/* That of the task, if it ran on that node's rank; and else the rank's first row. */
static uint32_t row_of_end(const ArrowList *list, unsigned index, uint32_t node, uint32_t task)
{
    const Run *run = list->context->set->runs[index];
    const uint32_t *row_of = list->rows->row_of[index];
    uint32_t rank = run->nodes[node].rank;
    if (task != NONE && task_rank(run, &run->tasks[task]) == rank)
        return row_of[run->tasks[task].worker];
    return list->rows->first_of_rank[index][rank];
}

/* `reader` is the task that the arrow points at, or NONE for the first to read the message. */
static void add_arrow(ArrowList *list, unsigned index, uint32_t transfer, uint32_t reader)
{
    const Schedule *schedule = list->context->schedule;
    const Run *run = list->context->set->runs[index];
    const Transfer *message = &run->transfers[transfer];
    MessageArrow arrow = {schedule_place(schedule, run, message->start),
                          schedule_place(schedule, run, message->end), NONE, NONE};
    if (arrow.end < 0 || arrow.start > 1 || list->arrows->len > list->most)
        return;
    const TransferProvenance *provenance = &run_provenances(run)->transfers[transfer];
    arrow.from_row = row_of_end(list, index, message->from, provenance->source.writer);
    arrow.to_row =
        row_of_end(list, index, message->to, reader == NONE ? provenance->reader : reader);
    if (arrow.from_row != NONE && arrow.to_row != NONE && arrow.from_row != arrow.to_row)
        g_array_append_val(list->arrows, arrow);
}

/* The task of the next step that has a cause, or NONE. */
static uint32_t task_after(const Path *path, uint32_t step)
{
    while (++step < path->n_steps)
        if (path->steps[step].kind != PATH_UNEXPLAINED)
            return path->steps[step].task;
    return NONE;
}

/* Returns whether they are few enough. If not, it leaves the list empty. */
static gboolean list_arrows(ArrowList *list, gboolean only_path)
{
    const RunSet *set = list->context->set;
    for (unsigned r = 0; r < set->n_runs; r++) {
        const Run *run = set->runs[r];
        const Path *path = only_path && run->n_ranks > 1 ? run_path(run) : NULL;
        for (uint32_t i = 0; path && i < path->n_steps; i++)
            if (path->steps[i].kind == PATH_MESSAGE)
                add_arrow(list, r, path->steps[i].transfer, task_after(path, i));
        for (uint32_t i = 0; !only_path && i < run->n_transfers; i++)
            if (transfer_is_message(run, &run->transfers[i]))
                add_arrow(list, r, i, NONE);
    }
    if (list->arrows->len <= list->most)
        return TRUE;
    g_array_set_size(list->arrows, 0);
    return FALSE;
}

MessageArrows message_arrows_choose(const RenderContext *context, const WorkerRows *rows, int width,
                                    gboolean only_path)
{
    ArrowList list = {context, rows, g_array_new(FALSE, FALSE, sizeof(MessageArrow)),
                      MAX(width, 0) / theme_ems(context->theme, EMS_AN_ARROW) *
                          context->set->n_runs};
    if (!only_path && list_arrows(&list, FALSE))
        return (MessageArrows){list.arrows, FALSE};
    list_arrows(&list, TRUE);
    return (MessageArrows){list.arrows, TRUE};
}

/* Where the arrow is at that place along the axis. */
static Point point_at(const MessageArrow *arrow, const Rect *boxes, double place, double if_instant)
{
    Rect from = boxes[arrow->from_row], to = boxes[arrow->to_row];
    double part = arrow->end > arrow->start ? (place - arrow->start) / (arrow->end - arrow->start)
                                            : if_instant;
    double top = from.y + from.height / 2.0, bottom = to.y + to.height / 2.0;
    return (Point){from.x + place * from.width, top + part * (bottom - top)};
}

void message_arrows_draw(Scene *scene, const GArray *arrows, const Rect *boxes, double pen, Ink ink)
{
    for (guint i = 0; i < arrows->len; i++) {
        const MessageArrow *arrow = &g_array_index(arrows, MessageArrow, i);
        Point ends[] = {point_at(arrow, boxes, MAX(arrow->start, 0), 0),
                        point_at(arrow, boxes, MIN(arrow->end, 1), 1)};
        if (arrow->end > 1) /* it has yet to arrive */
            scene_line(scene, ends, 2, pen, 0, ink);
        else
            scene_arrow(scene, ends[0], ends[1], pen, ink);
    }
}
