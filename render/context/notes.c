#include "render/context/notes.h"

#include <string.h>

#define MOST_NAMED 6 /* runs */
#define DOUBTS (CAVEATS_INCOMPLETE | CAVEAT_THRASHES | CAVEAT_FAILS_LAW)

const char *notes_of_simulation(const RenderState *state)
{
    const LabelledCaveats *runs = (const LabelledCaveats *)state->caveats->data;
    const char *first = runs->caveats.simulation;
    gboolean alike = TRUE; /* the descriptions are interned */
    g_autoptr(GString) names = g_string_new(NULL);
    unsigned count = 0;
    for (const LabelledCaveats *run = runs; run < runs + state->caveats->len; run++) {
        alike &= run->caveats.simulation == first;
        if (run->caveats.simulation && !strstr(run->label, "simulated") && count++ <= MOST_NAMED)
            g_string_append_printf(names, "%s%s", count > 1 ? ", " : "",
                                   count > MOST_NAMED ? "and more" : run->label);
    }
    if (alike)
        return first ? text_intern_printf("simulated: %s", first) : NULL;
    if (count == 0)
        return "simulated tasks keep their recorded times";
    return text_intern_printf("simulated: %s", names->str);
}

char *notes_end_description(const RenderState *state, GString *text)
{
    const char *simulation = notes_of_simulation(state);
    if (simulation)
        g_string_append_printf(text, " (%s)", simulation);
    return g_string_free(text, FALSE);
}

void notes_add_vital(const RenderState *state, GPtrArray *notes)
{
    const char *simulation = notes_of_simulation(state);
    if (simulation)
        text_list_add(notes, "%s", simulation);
    if (state->mixes_problems)
        text_list_add(notes, "different problems: not like for like");
}

gboolean notes_add_tile_selection(const Selection *selection, GPtrArray *notes)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < selection->matrices->len; i++)
        g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                               g_array_index(selection->matrices, const char *, i));
    for (guint i = 0; i < selection->regions->len; i++)
        g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                               g_array_index(selection->regions, Region, i).text);
    if (names->len > 0)
        text_list_add(notes, "counting only %s%s", selection->matrices->len ? "" : "tiles ",
                      names->str);
    return names->len > 0;
}

void notes_add_doubts(const RenderState *state, GPtrArray *notes)
{
    const LabelledCaveats *runs = (const LabelledCaveats *)state->caveats->data;
    unsigned count = 0;
    for (const LabelledCaveats *run = runs; run < runs + state->caveats->len; run++) {
        unsigned kinds = run->caveats.kinds;
        if (!(kinds & DOUBTS) || ++count > MOST_NAMED)
            continue;
        const char *label = state->caveats->len > 1 ? text_intern_printf("%s: ", run->label) : "";
        if (kinds & CAVEATS_INCOMPLETE)
            text_list_add(notes, "%s%s", label, caveats_describe_lack(run->caveats));
        if (kinds & CAVEAT_THRASHES)
            text_list_add(notes, "%sthrashing after the last task", label);
        if (kinds & CAVEAT_FAILS_LAW)
            text_list_add(notes, "%sfails law %u, so this may be wrong", label,
                          run->caveats.failed_law);
    }
    if (count > MOST_NAMED)
        text_list_add(notes, "and such doubts about %s more run%s",
                      format_count(count - MOST_NAMED).text, plural(count - MOST_NAMED));
}
