#include "replay/simulation/what_if.h"

#include <inttypes.h>

gboolean what_if_changes_anything(const WhatIf *what_if)
{
    return what_if_changes_memory(what_if) || what_if_changes_speeds(what_if);
}

static ShortText format_factor(double factor, const char *sign)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return short_text("%s%s", g_ascii_formatd(digits, sizeof digits, "%g", factor), sign);
}

static char *room_setting(const NodeSize *room)
{
    ShortText size = room->factor > 0 ? format_factor(room->factor, "x")
                                      : short_text("%" PRIu64 "%s", room->amount,
                                                   room->in_tiles ? "tiles" : "B");
    return g_strdup_printf("room=%s%s%s", room->node ? room->node : "", room->node ? "=" : "",
                           size.text);
}

GPtrArray *what_if_settings(const WhatIf *what_if)
{
    GPtrArray *settings = g_ptr_array_new_with_free_func(g_free);
    if (what_if->policy)
        g_ptr_array_add(settings, g_strconcat("policy=", what_if->policy->name, NULL));
    for (guint i = 0; what_if->rooms && i < what_if->rooms->len; i++)
        g_ptr_array_add(settings, room_setting(&g_array_index(what_if->rooms, NodeSize, i)));
    if (what_if->bandwidth > 0)
        g_ptr_array_add(
            settings, g_strconcat("bandwidth=", format_factor(what_if->bandwidth, "x").text, NULL));
    if (what_if->gpu_speed > 0)
        g_ptr_array_add(
            settings, g_strconcat("gpu-speed=", format_factor(what_if->gpu_speed, "x").text, NULL));
    if (what_if->sets_lookahead)
        g_ptr_array_add(settings, g_strdup_printf("lookahead=%u", what_if->lookahead));
    return settings;
}

const char *what_if_flags(const WhatIf *what_if)
{
    g_autoptr(GPtrArray) settings = what_if_settings(what_if);
    g_autoptr(GString) flags = g_string_new(NULL);
    for (guint i = 0; i < settings->len; i++) {
        g_auto(GStrv) parts = g_strsplit(settings->pdata[i], "=", 2);
        g_autofree char *value = text_shell_word(parts[1]);
        g_string_append_printf(flags, "%s--%s %s", i ? " " : "", parts[0], value);
    }
    return text_intern(flags->str);
}

static const char *comma(const GString *text)
{
    return text->len > 0 ? ", " : "";
}

void what_if_append_speeds(const WhatIf *what_if, GString *text)
{
    if (what_if->bandwidth > 0)
        g_string_append_printf(text, "%slinks %s as fast", comma(text),
                               format_factor(what_if->bandwidth, "×").text);
    if (what_if->gpu_speed > 0)
        g_string_append_printf(text, "%sGPUs %s as fast", comma(text),
                               format_factor(what_if->gpu_speed, "×").text);
    if (what_if->sets_lookahead)
        g_string_append_printf(text, "%slookahead %u", comma(text), what_if->lookahead);
}

static void append_room(GString *text, const NodeSize *room)
{
    g_string_append(text, comma(text));
    if (room->factor > 0)
        g_string_append_printf(text, "%s the room", format_factor(room->factor, "×").text);
    else if (room->in_tiles)
        g_string_append_printf(text, "%s tile%s", format_count(room->amount).text,
                               plural(room->amount));
    else
        g_string_append(text, format_bytes(room->amount).text);
    if (room->node)
        g_string_append_printf(text, " on %s", room->node);
}

static const char *describe(const WhatIf *what_if, const char *after_policy)
{
    g_autoptr(GString) name = g_string_new(NULL);
    if (what_if->policy)
        g_string_printf(name, "%s%s", what_if->policy->name, after_policy);
    for (guint i = 0; what_if->rooms && i < what_if->rooms->len; i++)
        append_room(name, &g_array_index(what_if->rooms, NodeSize, i));
    what_if_append_speeds(what_if, name);
    return text_intern(name->len > 0 ? name->str : "recorded");
}

const char *what_if_name(const WhatIf *what_if)
{
    return describe(what_if, "");
}

const char *what_if_phrase(const WhatIf *what_if)
{
    return describe(what_if, " evictions");
}
