#include "replay/readers/paje/paje_dialect.h"

static const PajeDialect dialects[] = {
    {"StarPU", "Memory Node|MEMNODE|MEMMANAGER", MILLISECOND,
     .cure_for_no_links = "; give the FxT file", .cure_for_no_sizes = "; give the FxT file"},

    /* Version 1. It also draws links within collectives, and to spawned processes and threads. */
    {"EZTrace", "(?s)CT_Process.*ST_Thread", MILLISECOND, .quotes_names = TRUE,
     .message_type = "L_MPI_P2P", .cure_for_no_links = "; record with `eztrace -t mpi`",
     .cure_for_no_sizes = ""},
    {"SimGrid", "^#.*SimGrid|\\bsimgrid-platform\\b|(?s)\\bMPI_STATE\\b.*\\brank-\\d", SECOND,
     .quotes_names = TRUE, .keys_name_ranks = TRUE,
     .cure_for_no_links = "; SimGrid records them with --cfg=tracing/smpi:yes",
     .cure_for_no_sizes = "; SimGrid records sizes with --cfg=tracing/smpi/display-sizes:yes"},
    {"Akypuera", "^#.*(AKY_GIT|akypuera)", SECOND, .keys_name_ranks = TRUE,
     .cure_for_no_links = "; convert it with aky_converter, without --no-links",
     .cure_for_no_sizes = "; convert it with aky_converter, without --basic"},

    /* From h5totrace.py, which copies the profile's times. Its other links are dependencies. */
    {"PaRSEC", "(?s)\\bStream\\b.*\\bCT_ST\\b", 1, .quotes_names = TRUE, .message_type = "MPI_Comm",
     .rank_stem = "M", .states_are_tasks = TRUE,
     .cure_for_no_links = "; convert the profile with `h5totrace.py --COMM`",
     .cure_for_no_sizes = "; PaRSEC's converter writes none"},
    {.unit = SECOND,
     .cure_for_no_links = "",
     .cure_for_no_sizes = "; give each link a field Size, or its bytes for a value"},
};

const PajeDialect *paje_dialect_of(const Source *source)
{
    const PajeDialect *dialect = dialects;
    while (dialect->signature && !source_matches(source, dialect->signature))
        dialect++;
    return dialect;
}
