#include "cli/options.h"

#include "cli/values.h"

#include <stddef.h>

#define PICTURE (FOR_RENDER | FOR_COMPARE | IN_PRESET)
#define READING (FOR_RENDER | FOR_COMPARE | FOR_STATS | FOR_STATE | FOR_EXPORT)
#define AT(field) offsetof(Options, field)

/* clang-format off */
const Option option_table[] = {
    {"output", "FILE", FOR_RENDER | FOR_COMPARE | FOR_EXPORT, set_path, AT(output),
     "Where to write; the extension picks the format", 0},
    {"view", "NAME", PICTURE, set_view, AT(picture.view),
     "state, loads, reloads, evictions, presence, age, order, owner, traffic or sweep", 0},
    {"from", "WHEN", PICTURE, set_when, AT(picture.from), "Start of the window (the first task with data)", 0},
    {"to", "WHEN", PICTURE, set_when, AT(picture.to), "End of the window (the last task with data)", 0},
    {"at", "WHEN", PICTURE | FOR_STATE, set_when, AT(picture.at),
     "One moment (the middle; in a picture of counts, the end)", 0},
    {"duration", "TIME", PICTURE, set_duration, AT(picture.duration), "Length of the movie (15s)", 0},
    {"fps", "N", PICTURE, set_fps, AT(picture.fps), "Frames a second (25)", 0},
    {"frames", "N", PICTURE, set_frames, AT(picture.frames), "Exactly this many frames", 0},
    {"pace", "time|tasks", PICTURE, set_pace, AT(picture.pace),
     "Equal steps in time, or in tasks done (time)", 0},
    {"strip", "N", PICTURE, set_strip, AT(picture.strip), "N moments in one figure", 0},
    {"size", "SIZE", PICTURE, set_size, AT(picture.size),
     "Pixels (1280x720), or a width in cm, mm, in or pt (8.5cm, 12x7cm)", 0},
    {"nodes", "LIST", PICTURE | FOR_STATE, add_words, AT(picture.nodes),
     "Only these nodes: names, kinds or ids (gpu0,ram or gpu or r0n1)", sizeof(char *)},
    {"matrix", "LIST", PICTURE | FOR_STATE, add_words, AT(picture.matrices),
     "Only these matrices", sizeof(char *)},
    {"transpose", NULL, PICTURE | FOR_STATE, set_orientation, AT(picture.orientation),
     "Draw the first coordinate as the row (for Chameleon; --no-transpose: never)", 0},
    {"tile", "A:X,Y", PICTURE | FOR_STATS, set_text, AT(picture.tile), "Follow one tile", 0},
    {"memory-limit", "[NODE=]SIZE", PICTURE, add_limits, AT(picture.limits),
     "The real limit, for the gauges (120MiB, or ram=16GiB)", sizeof(MemoryLimit)},
    {"workers", NULL, PICTURE, set_switch, AT(picture.workers),
     "Add a strip of each worker's tasks and waits", 0},
    {"align", "time|progress", FOR_COMPARE | IN_PRESET, set_align, AT(picture.align),
     "One clock from the first tasks, or equal shares of tasks done (time)", 0},
    {"diff", NULL, FOR_COMPARE | IN_PRESET, set_switch, AT(picture.diff),
     "Draw the difference between two runs", 0},
    {"label", "TEXT", FOR_COMPARE | IN_PRESET, add_text, AT(picture.labels),
     "A run's name; repeat it for each run (what differs in the paths)", sizeof(char *)},
    {"title", "TEXT", PICTURE, set_text, AT(picture.title), "The heading (the run's name)", 0},
    {"caption", "WHEN[..WHEN]=TEXT", PICTURE, add_caption, AT(picture.captions),
     "A line of text from that moment on; may be repeated", sizeof(Caption)},
    {"hide", "LIST", PICTURE, set_parts, AT(picture.hidden),
     "Leave out: title, clock, gauges, counts, timeline, legend, marks, or none", 0},
    {"font", "FAMILY", PICTURE, set_text, AT(picture.font), "Font families, best first", 0},
    {"font-size", "N", PICTURE, set_font_size, AT(picture.font_size),
     "The smallest text, in pixels, or in points on a physical size", 0},
    {"color", "ROLE=#RRGGBB", PICTURE, set_color, AT(picture.colors),
     "One colour; `tilereel presets default` lists the roles", 0},
    {"preset", "NAME|FILE", FOR_RENDER | FOR_COMPARE, add_preset, AT(presets),
     "A look or a size; may be repeated, and flags override it", sizeof(char *)},
    {"max-size", "SIZE", PICTURE, set_bytes, AT(max_size),
     "Lower the frame rate or the size until the movie fits (10MB)", 0},
    {"poster", "FILE", FOR_RENDER | FOR_COMPARE, set_path, AT(poster),
     "Also write a still of the movie (.png, .pdf or .svg), at --at", 0},
    {"latex", NULL, PICTURE, set_switch, AT(latex),
     "Also write a .tex snippet that includes the output", 0},
    {"json", NULL, FOR_STATS | FOR_COMPARE, set_switch, AT(json), "Print JSON", 0},
    {"csv", NULL, FOR_STATS | FOR_COMPARE | FOR_STATE, set_switch, AT(csv), "Print CSV", 0},
    {"states", NULL, FOR_STATS, set_switch, AT(run.want_states),
     "The count and time of each worker state and kernel", 0},
    {"links", NULL, FOR_STATS, set_switch, AT(links), "Every link, and nothing else", 0},
    {"sweep", NULL, FOR_STATS, set_switch, AT(sweep),
     "Optimal loads over memory sizes, and nothing else", 0},
    {"grid", "[MATRIX=]COLUMNSxROWS", READING | IN_PRESET, add_grid, AT(run.grids),
     "Correct an inferred grid of tiles, or give the grid of ranks", sizeof(GridChoice)},
    {"rename", "OLD=NEW", READING | IN_PRESET, add_renaming, AT(run.renamings),
     "Name a matrix (M1=A); may be repeated", sizeof(Renaming)},
    {"quiet", NULL, READING, set_switch, AT(quiet), "No progress or reports; warnings stay", 0},
    {NULL, NULL, 0, NULL, 0, NULL, 0},
};
/* clang-format on */

void options_init(Options *options)
{
    *options = (Options){.set_by = g_hash_table_new(g_str_hash, g_str_equal)};
    for (const Option *option = option_table; option->name; option++)
        if (option->element)
            G_STRUCT_MEMBER(GArray *, options, option->offset) =
                g_array_new(FALSE, FALSE, option->element);
}

void options_clear(Options *options)
{
    for (const Option *option = option_table; option->name; option++)
        if (option->element)
            g_array_unref(G_STRUCT_MEMBER(GArray *, options, option->offset));
    g_hash_table_unref(options->set_by);
    g_strfreev(options->operands);
}

const Option *option_find(const char *name, unsigned audience, const char **nearest)
{
    const char *names[G_N_ELEMENTS(option_table)];
    size_t count = 0;
    for (const Option *option = option_table; option->name; option++) {
        if (!(option->audience & audience))
            continue;
        if (g_str_equal(option->name, name))
            return option;
        names[count++] = option->name;
    }
    if (nearest)
        *nearest = text_nearest(name, names, count);
    return NULL;
}

void options_next_layer(Options *options)
{
    options->layer++;
}

gboolean options_given(const Options *options, const char *name)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(options->set_by, name)) == options->layer;
}

gboolean options_set(Options *options, const Option *option, const char *value, GError **error)
{
    void *field = G_STRUCT_MEMBER_P(options, option->offset);
    if (option->element) {
        field = *(GArray **)field;
        if (!options_given(options, option->name))
            g_array_set_size(field, 0);
    }
    g_hash_table_insert(options->set_by, (gpointer)option->name, GUINT_TO_POINTER(options->layer));
    return option->set(field, value, error);
}
