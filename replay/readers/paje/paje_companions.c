/* The tables that StarVZ makes of a StarPU trace. It then removes the Paje and .rec files. */
#include "replay/readers/reader.h"

static gboolean is_starvz_table(const Source *source)
{
    return source_matches(source,
                          "\\A(Nature, ?(ResourceId|Container), ?Type|Parent, ?Name, ?Type, "
                          "?Nature|Dependent,JobId|Handle,.*HomeNode|.*,JobId,.*SubmitTime)");
}

static gboolean is_columnar_table(const Source *source)
{
    return source_has_at(source, 0, "PAR1") || source_has_at(source, 0, "FEA1") ||
           source_has_at(source, 0, "ARROW1");
}

#define GIVE_STARPU                                                                                \
    "which tilereel does not read; give the prof_file_* or paje.trace that it was made from"

const Companion paje_companions[] = {
    {is_starvz_table, .advice = "is one of StarVZ's CSV tables, " GIVE_STARPU},
    {is_columnar_table,
     .advice = "is a Parquet or Feather table such as StarVZ makes, " GIVE_STARPU},
    {0},
};
