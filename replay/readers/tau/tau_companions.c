/* The files that TAU and its converters leave beside a trace. */
#include "replay/readers/reader.h"
#include "replay/readers/tau/tau_edf.h"

#include <string.h>

static gboolean is_tau_profile(const Source *source)
{
    return source_matches(source, "\\A(\\d+ templated_functions|\\s*<profile_xml>)");
}

/* The version comes after its length. */
static gboolean is_slog2(const Source *source)
{
    return source_has_at(source, 2, "SLOG 2.");
}

/* The text form is recognised by its definitions; the binary form has only its name to go by. */
static gboolean is_vtf(const Source *source)
{
    return (source_matches(source, "^CLKPERIOD ") && source_matches(source, "^NCPUS ")) ||
           (memchr(source->head, '\0', source->head_size) &&
            (g_str_has_suffix(source->name, ".vpt") || g_str_has_suffix(source->name, ".bvt")));
}

#define GIVE_TAU                                                                                   \
    "give the .trc and .edf files that it was made from, or record one with TAU_TRACE=1"

const Companion tau_companions[] = {
    {tau_edf_probe, .advice = "only names the events of a TAU trace; give the .trc files with it"},
    {is_slog2, .advice = "is Jumpshot's SLOG2, which tau2slog2 makes from a TAU trace; " GIVE_TAU},
    {is_vtf, .advice = "is Vampir's VTF, which tau2vtf makes from a TAU trace; " GIVE_TAU},
    {is_tau_profile,
     .advice = "is a TAU profile, which holds totals but no timed messages; record again with "
               "TAU_TRACE=1, and give the folder of the tautrace.*.trc files"},
    {0},
};
