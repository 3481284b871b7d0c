#include "replay/explanation/explanation_lines.h"

static void clear_line(gpointer line)
{
    g_free(((ExplanationLine *)line)->text);
}

GArray *explanation_new(void)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(ExplanationLine));
    g_array_set_clear_func(lines, clear_line);
    return lines;
}

static void G_GNUC_PRINTF(3, 0)
    append(GArray *lines, ExplanationLine line, const char *format, va_list arguments)
{
    line.text = g_strdup_vprintf(format, arguments);
    g_array_append_val(lines, line);
}

void explanation_start(GArray *lines, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append(lines, (ExplanationLine){.kind = LINE_STATEMENT}, format, arguments);
    va_end(arguments);
}

void explanation_add(GArray *lines, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append(lines, (ExplanationLine){.kind = LINE_DETAIL}, format, arguments);
    va_end(arguments);
}

void explanation_add_row(GArray *lines, ShortText figure, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append(lines, (ExplanationLine){.figure = figure, .kind = LINE_ROW}, format, arguments);
    va_end(arguments);
}

void explanation_add_command(GArray *lines, const char *command)
{
    g_array_append_vals(lines, &(ExplanationLine){g_strdup(command), .kind = LINE_COMMAND}, 1);
}

ShortText explanation_percent(double share)
{
    if (share > 0 && share < 0.005)
        return short_text("under 1%%");
    if (share < 1 && share >= 0.995)
        return short_text("over 99%%");
    return short_text("%.0f%%", 100 * share);
}

gboolean explanation_gpus_work(const Run *run)
{
    return node_kind_does_work(NODE_GPU, run->busy_kinds);
}

const char *explanation_working_nodes(const Run *run, gboolean starts_sentence)
{
    const char *only = NULL;
    unsigned count = 0;
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        if (node_kind_does_work(run->nodes[i].kind, run->busy_kinds)) {
            only = run->nodes[i].name;
            count++;
        }
    }
    if (count == 1)
        return only;
    const char *the = starts_sentence ? "The" : "the";
    if (explanation_gpus_work(run))
        return text_intern_printf("%s GPUs", the);
    return text_intern_printf("%s %s", the, run->n_ranks > 1 ? "ranks" : "nodes");
}

const char *explanation_link(const Run *run, uint32_t from, uint32_t to)
{
    if (from == NONE)
        return text_intern_printf("to %s", run->nodes[to].name);
    const Node *source = &run->nodes[from], *target = &run->nodes[to];
    if (source->rank != target->rank && source->index == 0 && target->index == 0)
        return text_intern_printf("from rank %s to rank %s", source->rank_label,
                                  target->rank_label);
    return text_intern_printf("from %s to %s", source->name, target->name);
}
