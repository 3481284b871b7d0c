#include "replay/readers/otf2/scalasca.h"

#include "replay/readers/io/lines.h"

#include <math.h>
#include <string.h>

gboolean scalasca_probe(const Source *source)
{
    return head_has_line(source, "PatternName");
}

/* The number after `key`, if it is from 0 to `most`. */
static gboolean field(const char *line, const char *key, double most, double *value)
{
    const char *at = strcasestr(line, key);
    if (!at)
        return FALSE;
    char *end = NULL;
    *value = g_ascii_strtod(at + strlen(key), &end);
    return end > at + strlen(key) && (!*end || g_ascii_isspace(*end)) && *value >= 0 &&
           *value <= most;
}

static gboolean parse_instance(const char *line, Finding *finding)
{
    double enter = 0, leave = 0, duration = 0, rank = 0, most = (double)LIMIT_TIME / SECOND;
    if (!field(line, "enter:", most, &enter) || !field(line, "exit:", most, &leave) ||
        !field(line, "duration:", most, &duration))
        return FALSE;
    /* The two are on different ranks for a late receiver, and come in either order. */
    finding->start = llround(MIN(enter, leave) * SECOND);
    finding->end = llround(MAX(enter, leave) * SECOND);
    finding->duration = llround(duration * SECOND);
    finding->rank = field(line, "rank:", NONE, &rank) ? (uint32_t)rank : NONE;
    return TRUE;
}

static int longest_first(gconstpointer a, gconstpointer b)
{
    return COMPARE(((const Finding *)b)->duration, ((const Finding *)a)->duration);
}

gboolean scalasca_read(Source *source, Trace *trace, GError **error)
{
    if (!scalasca_probe(source)) {
        trace_warn_of_file(trace, source->label,
                           "lacks the heading of Scalasca's statistics, and was passed over");
        return TRUE;
    }
    g_autoptr(Lines) lines = lines_open(source, error);
    if (!lines)
        return FALSE;
    Finding finding = {.tool = "Scalasca"};
    for (const char *line; (line = lines_next(lines));) {
        if (*line && *line != '-')
            finding.name = trace_name(line, strcspn(line, " \t"));
        else if (*line && finding.name && parse_instance(line, &finding))
            g_array_append_val(trace->findings, finding);
        else if (*line)
            trace_fault(trace, source->label, lines->number,
                        "an instance lacks its enter, exit or duration, and was passed over");
    }
    g_array_sort(trace->findings, longest_first);
    return lines_finish(lines, error);
}
