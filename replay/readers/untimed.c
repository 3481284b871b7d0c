/* Files that the tools for MPI leave beside a trace, and that are not one. They are told apart only
 * to say what would do instead. */
#include "replay/readers/reader.h"
#include "replay/readers/scalasca.h"
#include "replay/readers/tau_edf.h"

#include <string.h>

#define TAR_BLOCK 512

static gboolean has_at(const Source *source, size_t offset, const char *text)
{
    return source->head_size >= offset + strlen(text) &&
           memcmp(source->head + offset, text, strlen(text)) == 0;
}

static gboolean matches(const Source *source, const char *pattern)
{
    return g_regex_match_simple(pattern, source->head, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

/* A .cubex is a tarball, and is seen whole in a folder but as its members when it is named. */
static gboolean is_cube(const Source *source)
{
    for (size_t at = 0; at <= TAR_BLOCK; at += TAR_BLOCK)
        if (has_at(source, at, "CUBEX.") || has_at(source, at, "ZCUBEX.") ||
            (has_at(source, at, "<?xml") && strstr(source->head + at, "<cube version")))
            return TRUE;
    return has_at(source, 0, "anchor.xml");
}

static gboolean is_tau_profile(const Source *source)
{
    return matches(source, "\\A(\\d+ templated_functions|\\s*<profile_xml>)");
}

/* The version comes after its length. */
static gboolean is_slog2(const Source *source)
{
    return has_at(source, 2, "SLOG 2.");
}

/* The text form is told by its definitions; the binary form has only its name to go by. */
static gboolean is_vtf(const Source *source)
{
    return (matches(source, "^CLKPERIOD ") && matches(source, "^NCPUS ")) ||
           (memchr(source->head, '\0', source->head_size) &&
            (g_str_has_suffix(source->name, ".vpt") || g_str_has_suffix(source->name, ".bvt")));
}

/* Each opens with the header of a chunk, and its byte order. */
static gboolean is_otf2_part(const Source *source)
{
    return (has_at(source, 0, "\x03\x42") || has_at(source, 0, "\x03\x23")) &&
           memchr(source->head, '\0', source->head_size);
}

#define RECORD_SCOREP                                                                              \
    "record again with SCOREP_ENABLE_TRACING=true, or `scalasca -analyze -t`, and give "           \
    "traces.otf2"
#define GIVE_TAU "give the .trc and .edf files that it was made from"

static const struct {
    gboolean (*probe)(const Source *source);
    const char *answer;
} kinds[] = {
    {is_otf2_part, "is one part of an OTF2 archive, or a damaged one; give the .otf2 file beside "
                   "the folder of events, "
                   "which is written only when the run ends normally"},
    {tau_edf_probe, "only names the events of a TAU trace; give the .trc files with it"},
    {is_slog2, "is Jumpshot's SLOG2, which tau2slog2 makes from a TAU trace; " GIVE_TAU
               ", or record one with TAU_TRACE=1"},
    {is_vtf, "is Vampir's VTF, which tau2vtf makes from a TAU trace; " GIVE_TAU
             ", or record one with TAU_TRACE=1"},
    {is_cube, "is a Cube profile, which holds totals but no timed messages; " RECORD_SCOREP},
    {scalasca_probe, "is Scalasca's list of the worst waits, which holds no timed messages; put it "
                     "beside its traces.otf2, or " RECORD_SCOREP},
    {is_tau_profile,
     "is a TAU profile, which holds totals but no timed messages; record again with "
     "TAU_TRACE=1, and give the folder of the tautrace.*.trc files"},
};

static gboolean probe(const Source *source)
{
    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++)
        if (kinds[k].probe(source))
            return TRUE;
    return FALSE;
}

static gboolean explain(const Reading *reading, Trace *trace, GError **error)
{
    (void)trace;
    const Source *source = reading->sources->pdata[0];
    size_t k = 0;
    while (!kinds[k].probe(source))
        k++;
    g_autofree char *parent = g_path_get_dirname(source->label);
    gboolean member = kinds[k].probe == is_cube && g_file_test(parent, G_FILE_TEST_IS_REGULAR);
    return fail(error, "%s: %s", member ? parent : source->label, kinds[k].answer);
}

const Reader untimed_reader = {.name = "untimed", .probe = probe, .read = explain};
