#include "replay/campaign/condition.h"

#include "base/text.h"

#include <string.h>

gboolean condition_parse(const char *text, Condition *condition)
{
    g_autoptr(GRegex) regex =
        g_regex_new("^ *(\\w+) *(==?|!=|<=?|>=?) *([^ =<>].*?) *$", 0, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    if (!g_regex_match(regex, text, 0, &found))
        return FALSE;
    g_auto(GStrv) parts = g_match_info_fetch_all(found);
    const char *sign = parts[2];
    unsigned orders = (strchr(sign, '<') ? ORDER_LESS : 0) | (strchr(sign, '=') ? ORDER_EQUAL : 0) |
                      (strchr(sign, '>') ? ORDER_GREATER : 0);
    *condition = (Condition){text_intern(text), text_intern(parts[1]), text_intern(parts[3]),
                             *sign == '!' ? ORDER_LESS | ORDER_GREATER : orders};
    return TRUE;
}
