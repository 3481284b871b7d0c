#include "replay/readers/paje/paje_dialect.h"

static const PajeDialect dialects[] = {
    {"StarPU", "Memory Node|MEMNODE|MEMMANAGER", MILLISECOND,
     .cure_for_no_links = "; give the FxT file", .cure_for_no_sizes = "; give the FxT file"},

    /* Version 1. It also draws links within collectives, and to spawned processes and threads. */
    {"EZTrace", "(?s)CT_Process.*ST_Thread", MILLISECOND, .quotes_names = TRUE,
     .message_type = "L_MPI_P2P", .cure_for_no_links = "; record with `eztrace -t mpi`",
     .cure_for_no_sizes = ""},
    {"SimGrid", "^#.*SimGrid|(?s)\\bMPI_STATE\\b.*\\brank-\\d", SECOND, .quotes_names = TRUE,
     .cure_for_no_links = "; SimGrid records them with --cfg=tracing/smpi:yes",
     .cure_for_no_sizes = "; SimGrid records sizes with --cfg=tracing/smpi/display-sizes:yes"},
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
