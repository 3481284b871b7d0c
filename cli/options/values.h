/* The parsers that the table of options points to. Each stores `value` in `field` or, if its name
 * starts with `add`, appends it to the GArray `field`. An error says what to give instead. */
#pragma once

#include <glib.h>

typedef gboolean ValueParser(void *field, const char *value, GError **error);

ValueParser set_orientation;
ValueParser set_switch, set_text, set_path, set_bytes, set_when, set_duration, set_fps, set_frames;
ValueParser set_strip, set_pace, set_align, set_view, set_size, set_font_size, set_parts, set_color;
ValueParser add_text, add_words, add_preset, add_caption, add_grid, add_renaming;
ValueParser add_region, add_conditions, set_eviction, set_text_scale;

/* Which of `names` the value is, in any letter case. */
gboolean choose_value(const char *value, const char *const *names, size_t count, unsigned *choice,
                      GError **error);

/* Splits "NAME=REST" at its last '='. The name is interned, or NULL if there is none. */
const char *value_after_name(const char *value, const char **name);

/* Some FrameParts, as set_parts() takes them. The caller frees the text. */
char *format_parts(unsigned parts);
