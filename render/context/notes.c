#include "render/context/notes.h"

#include <string.h>

#define MOST_NAMED 6 /* runs */
#define MOST_DESCRIBED 3
#define DOUBTS (CAVEATS_INCOMPLETE | CAVEAT_THRASHES | CAVEAT_FAILS_LAW)

/* What was changed; and in which runs, unless their labels say that. */
static const char *name_simulations(const RenderState *state)
{
    const LabelledCaveats *runs = (const LabelledCaveats *)state->caveats->data,
                          *end = runs + state->caveats->len;
    gboolean are_marked = TRUE, are_alike = TRUE; /* the descriptions are interned */
    for (const LabelledCaveats *run = runs; run < end; run++) {
        are_marked &= !run->caveats.simulation || strstr(run->label, "simulated");
        are_alike &= run->caveats.simulation == runs->caveats.simulation;
    }
    g_autoptr(GPtrArray) names = text_list_new();
    for (const LabelledCaveats *run = runs; run < end && names->len <= MOST_DESCRIBED; run++) {
        if (run->caveats.simulation && (are_marked || are_alike))
            text_list_add(names, "%s", run->caveats.simulation);
        else if (run->caveats.simulation)
            text_list_add(names, "%s (%s)", run->label, run->caveats.simulation);
    }
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < names->len; i++)
        g_string_append_printf(text, "%s%s", i ? "; " : "",
                               i < MOST_DESCRIBED ? (char *)names->pdata[i] : "and more");
    return text_intern(text->str);
}

const char *notes_of_simulation(const RenderState *state)
{
    unsigned simulated = 0, forecast = 0;
    for (guint i = 0; i < state->caveats->len; i++) {
        const Caveats *caveats = &g_array_index(state->caveats, LabelledCaveats, i).caveats;
        simulated += caveats->simulation != NULL;
        forecast += forecast_exists(caveats->forecast);
    }
    if (simulated == 0)
        return NULL;
    return text_intern_printf("%s: %s",
                              forecast == simulated ? "simulated forecast"
                              : forecast > 0        ? "simulated, some with no forecast of time"
                                                    : "simulated, with no forecast of time",
                              name_simulations(state));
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
