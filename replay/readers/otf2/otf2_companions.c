/* The files that Score-P, Scalasca and EZTrace leave beside an OTF2 archive. */
#include "replay/readers/otf2/scalasca.h"
#include "replay/readers/reader.h"

#include <string.h>

#define TAR_BLOCK 512

/* A .cubex is a tarball, and is seen whole in a folder but as its members when it is named. */
static gboolean is_cube(const Source *source)
{
    for (size_t at = 0; at <= TAR_BLOCK; at += TAR_BLOCK)
        if (source_has_at(source, at, "CUBEX.") || source_has_at(source, at, "ZCUBEX.") ||
            (source_has_at(source, at, "<?xml") && strstr(source->head + at, "<cube version")))
            return TRUE;
    return source_has_at(source, 0, "anchor.xml");
}

/* Each opens with the header of a chunk, and its byte order. */
static gboolean is_otf2_part(const Source *source)
{
    return (source_has_at(source, 0, "\x03\x42") || source_has_at(source, 0, "\x03\x23")) &&
           memchr(source->head, '\0', source->head_size);
}

#define RECORD_SCOREP                                                                              \
    "record again with SCOREP_ENABLE_TRACING=true, or `scalasca -analyze -t`, and give "           \
    "traces.otf2"

const Companion otf2_companions[] = {
    {is_otf2_part,
     .advice = "is one part of an OTF2 archive, or a damaged one; give the .otf2 file beside "
               "the folder of events, which is written only when the run ends normally"},
    {is_cube, .is_tarball = TRUE,
     .advice = "is a Cube profile, which holds totals but no timed messages; " RECORD_SCOREP},
    {scalasca_probe,
     .advice = "is Scalasca's list of the worst waits, which holds no timed messages; put it "
               "beside its traces.otf2, or " RECORD_SCOREP},
    {0},
};
