#include "cli/options/options.h"

#include "cli/options/values.h"
#include "cli/options/what_if_values.h"
#include "render/views/view.h"
#include "replay/campaign/condition.h"

#include <stddef.h>

#define PICTURE (FOR_RENDER | FOR_COMPARE | IN_PRESET)
#define LOOK (PICTURE | FOR_WHY)      /* what suits the movie of one eviction too */
#define MOVIE (LOOK | FOR_STORYBOARD) /* and every scene of a storyboard */
#define READING (FOR_WHY | FOR_RENDER | FOR_COMPARE | FOR_STATS | FOR_STATE | FOR_EXPORT)
#define AT(field) offsetof(Options, field)

/* clang-format off */
const Option option_table[] = {
    {"output", "FILE", FOR_RENDER | FOR_COMPARE | FOR_WHY | FOR_STORYBOARD | FOR_EXPORT | FOR_RECORD, set_path, AT(output),
     .help = "Where to write; the extension picks the format"},
    {"view", "NAME", PICTURE, set_view, AT(picture.view),
     .help = "What to draw:", .choices = view_names},
    {"from", "WHEN", PICTURE | FOR_STATS | FOR_WHY, set_when, AT(picture.from), .help = "Start of the window (the first task with data; for stats, 0)"},
    {"to", "WHEN", PICTURE | FOR_STATS | FOR_WHY, set_when, AT(picture.to), .help = "End of the window (the last task with data; for stats, the trace's end)"},
    {"at", "WHEN", PICTURE | FOR_STATE, set_when, AT(picture.at),
     .help = "One moment (the middle; in a picture of counts, the end)"},
    {"duration", "TIME", LOOK, set_duration, AT(picture.duration), .help = "Length of the movie (15s)"},
    {"fps", "N", MOVIE, set_fps, AT(picture.fps), .help = "Frames a second (25)"},
    {"frames", "N", LOOK, set_frames, AT(picture.frames), .help = "Exactly this many frames"},
    {"pace", "time|tasks|events", PICTURE, set_pace, AT(picture.pace),
     .help = "Equal steps in time or in tasks done, or one event a step (time)"},
    {"strip", "N", PICTURE, set_strip, AT(picture.strip), .help = "N moments in one figure"},
    {"size", "SIZE", MOVIE, set_size, AT(picture.size),
     .help = "Pixels (1280x720), or a width in cm, mm, in or pt (8.5cm, 12x7cm)"},
    {"nodes", "LIST", PICTURE | FOR_STATE, add_words, AT(picture.selection.nodes),
     .help = "Only these nodes: names, kinds or ids (gpu0,ram or gpu or r0n1)", .element = sizeof(char *)},
    {"matrix", "LIST", PICTURE | FOR_STATE | FOR_STATS, add_words, AT(picture.selection.matrices),
     .help = "Only these matrices", .element = sizeof(char *)},
    {"region", "[A:]X0-X1,Y0-Y1", PICTURE | FOR_STATE | FOR_STATS, add_region,
     AT(picture.selection.regions),
     .help = "Only these tiles (4-9,10-15); may be repeated", .element = sizeof(Region)},
    {"transpose", NULL, LOOK | FOR_STATE, set_orientation, AT(picture.orientation),
     .help = "Draw the first coordinate as the row (for Chameleon; --no-transpose: never)"},
    {"tile", "A:X,Y", PICTURE | FOR_STATS, set_text, AT(picture.tile), .help = "Follow one tile"},
    {"memory-limit", "[NODE=]SIZE", PICTURE, add_limits, AT(picture.limits),
     .help = "The real limit, for the gauges (120MiB, or ram=16GiB)", .element = sizeof(NodeSize)},
    {"workers", NULL, PICTURE, set_switch, AT(picture.workers),
     .help = "Add a strip of each worker's tasks and waits"},
    {"align", "time|progress", FOR_COMPARE | IN_PRESET, set_align, AT(picture.align),
     .help = "One clock from the first tasks, or equal shares of tasks done (time)"},
    {"diff", NULL, FOR_COMPARE | IN_PRESET, set_switch, AT(diff),
     .help = "Draw the difference between two runs"},
    {"label", "TEXT", FOR_COMPARE | IN_PRESET, add_text, AT(picture.labels),
     .help = "A run's name; repeat it for each run (what differs in the paths)", .element = sizeof(char *)},
    {"key", "PATTERN", FOR_COMPARE, set_text, AT(key),
     .help = "Take fields from the runs' names ('{sched}-n{n}-m{mem}')"},
    {"where", "FIELD=VALUE", FOR_COMPARE, add_conditions, AT(where),
     .help = "Only these runs (mem=150, sched=dmdas,lws or 'n>=12'); may be repeated", .element = sizeof(Condition)},
    {"x", "COLUMN", FOR_COMPARE, set_text, AT(x),
     .help = "The field or column along a chart (working_set_bytes)"},
    {"y", "COLUMN", FOR_COMPARE, add_words, AT(y),
     .help = "The column up a chart (gflops), or the columns of a table", .element = sizeof(char *)},
    {"x-title", "TEXT", FOR_COMPARE | IN_PRESET, set_text, AT(picture.x_title),
     .help = "The title along a chart, with its unit, as in 'GPU memory (MiB)' (the name of --x)"},
    {"y-title", "TEXT", FOR_COMPARE | IN_PRESET, set_text, AT(picture.y_title),
     .help = "The title up a chart (the name of --y)"},
    {"by", "FIELDS", FOR_COMPARE, add_words, AT(by),
     .help = "What is compared, with a line or a bar for each (the fields that are text)", .element = sizeof(char *)},
    {"fail-if", "CONDITION", FOR_COMPARE, add_conditions, AT(fail_if),
     .help = "Exit with 3 if it holds for a run, against its baseline ('moved_bytes>1.05x')", .element = sizeof(Condition)},
    {"title", "TEXT", LOOK, set_text, AT(picture.title), .help = "The heading (the finding, above the run's name)"},
    {"caption", "WHEN[..WHEN]=TEXT", PICTURE, add_caption, AT(picture.captions),
     .help = "A line of text from that moment on; may be repeated", .element = sizeof(Caption)},
    {"hide", "LIST", MOVIE, set_parts, AT(picture.hidden),
     .help = "Leave out: title, clock, gauges, counts, timeline, legend, marks, details, or none"},
    {"font", "FAMILY", MOVIE, set_text, AT(picture.font), .help = "Font families, best first"},
    {"font-size", "N", MOVIE, set_font_size, AT(picture.font_size),
     .help = "The smallest text, in pixels, or in points on a physical size"},
    {"text-scale", "N", IN_PRESET, set_text_scale, AT(picture.text_scale),
     .help = "How many times as large the text is as suits the size, unless there is a font-size"},
    {"color", "ROLE=#RRGGBB", MOVIE, set_color, AT(picture.colors),
     .help = "One colour; `tilereel presets default` lists the roles"},
    {"preset", "NAME|FILE", FOR_RENDER | FOR_COMPARE | FOR_WHY | FOR_STORYBOARD, add_preset, AT(presets),
     .help = "A look or a size; may be repeated, and flags override it", .element = sizeof(char *)},
    {"max-size", "SIZE", MOVIE, set_bytes, AT(max_size),
     .help = "Lower the frame rate or the size until the movie fits (10MB)"},
    {"poster", "FILE", FOR_RENDER | FOR_COMPARE | FOR_WHY | FOR_STORYBOARD, set_path, AT(poster),
     .help = "Also write a still of the movie (.png, .pdf or .svg), at --at"},
    {"latex", NULL, MOVIE, set_switch, AT(latex),
     .help = "Also write a .tex snippet that includes the output"},
    {"slide", NULL, IN_PRESET, set_switch, AT(picture.slide),
     .help = "The snippet of --latex is for a talk, and not for a paper"},
    {"against", "TRACE", FOR_WHY, set_path, AT(against),
     .help = "Explain the gap to this other run of the same problem"},
    {"eviction", "N", FOR_WHY, set_eviction, AT(eviction),
     .help = "Tell of the Nth costliest eviction (in a figure, the costliest needless one)"},
    {"json", NULL, FOR_STATS | FOR_COMPARE | FOR_WHY, set_switch, AT(json), .help = "Print JSON"},
    {"csv", NULL, FOR_STATS | FOR_COMPARE | FOR_WHY | FOR_STATE, set_switch, AT(csv), .help = "Print CSV"},
    {"states", NULL, FOR_STATS, set_switch, AT(run.want_states),
     .help = "The count and time of each worker state and kernel"},
    {"links", NULL, FOR_STATS, set_switch, AT(links), .help = "Every link, and nothing else"},
    {"sweep", NULL, FOR_STATS, set_switch, AT(sweep),
     .help = "Optimal loads over memory sizes, and nothing else"},
    {"grid", "[MATRIX=]COLUMNSxROWS", READING | IN_PRESET, add_grid, AT(run.grids),
     .help = "Correct an inferred grid of tiles, or give the grid of ranks", .element = sizeof(GridChoice)},
    {"rename", "OLD=NEW", READING | IN_PRESET, add_renaming, AT(run.renamings),
     .help = "Name a matrix (M1=A); may be repeated", .element = sizeof(Renaming)},
    {"policy", "NAME", READING, add_policy, AT(policies),
     .help = "Simulate the same tasks with other evictions:", .element = sizeof(gpointer), .choices = policy_choices},
    {"room", "[NODE=]SIZE", READING, add_rooms, AT(changes.rooms),
     .help = "Simulate with this memory: 2x, 200MiB or 54tiles (the peak)", .element = sizeof(NodeSize)},
    {"bandwidth", "FACTOR", READING, set_factor, AT(changes.bandwidth),
     .help = "Simulate with every link this much faster, as in 2x"},
    {"gpu-speed", "FACTOR", READING, set_factor, AT(changes.gpu_speed),
     .help = "Simulate with the GPUs' kernels this much faster, as in 2x"},
    {"lookahead", "N", READING, set_lookahead, AT(changes),
     .help = "Simulate workers that fetch for their next N tasks, and for none beyond"},
    {"what-if", "CHANGES", FOR_COMPARE, add_what_if, AT(what_ifs),
     .help = "One more run beside the recorded one (room=2x,policy=optimal); may be repeated", .element = sizeof(WhatIf)},
    {"quiet", NULL, READING | FOR_STORYBOARD | FOR_RECORD, set_switch, AT(quiet), .help = "No progress or reports; warnings stay"},
    {0},
};
/* clang-format on */

void options_init(Options *options)
{
    *options = (Options){.set_by = g_hash_table_new(g_str_hash, g_str_equal),
                         .variants = g_array_new(FALSE, FALSE, sizeof(Variant)),
                         .flags = g_array_new(FALSE, FALSE, sizeof(Flag))};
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
    g_array_unref(options->variants);
    g_array_unref(options->flags);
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

gboolean option_may_repeat(const Option *option)
{
    return option->element > 0 || option->set == set_color;
}

void options_next_layer(Options *options)
{
    options->layer++;
}

unsigned options_layer(const Options *options, const char *name)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(options->set_by, name));
}

gboolean options_given(const Options *options, const char *name)
{
    return options_layer(options, name) == options->layer;
}

gboolean options_chosen(const Options *options, const char *name)
{
    return options_layer(options, name) > options->default_layer;
}

PictureOptions options_picture(const Options *options)
{
    PictureOptions picture = options->picture;
    /* A preset hides the title that nobody asked for, and not one that is given after it. */
    if (options_layer(options, "title") > options_layer(options, "hide"))
        picture.hidden &= ~(unsigned)PART_TITLE;
    return picture;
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

void options_suit_eviction(PictureOptions *picture, GArray *empty)
{
    picture->view = picture->tile = NULL;
    picture->from = picture->to = picture->at = (When){0};
    picture->strip = 0;
    picture->pace = PACE_TIME;
    picture->selection = (Selection){empty, empty, empty};
    picture->captions = empty;
}
