/* Files that stand where a Paje file could: StarVZ's tables, after making which it removes the Paje
 * and .rec files, and what PaRSEC and SimGrid record in other formats. */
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

/* Newer profiles start with an offset of 8 bytes. */
static gboolean is_parsec_profile(const Source *source)
{
    static const char magic[] = "#PARSEC BINARY PROFILE";
    return source_has_at(source, 0, magic) || source_has_at(source, sizeof(int64_t), magic);
}

static gboolean is_hdf5(const Source *source)
{
    return source_has_at(source, 0, "\x89HDF\r\n\x1a\n");
}

/* Either the actions of a rank, or the list of the files that hold those. */
static gboolean is_time_independent(const Source *source)
{
    return source_matches(source, "\\A(#.*\\n)*([0-9]+ init\\b.*\\n[0-9]+ [A-Za-z_]+|"
                                  ".*_files/.*_rank-[0-9]+\\.txt\\r?$)");
}

#define CONVERT_HDF5 "`h5totrace.py --COMM`, and give the Paje file that it writes"

#define GIVE_STARPU                                                                                \
    "which tilereel does not read; give the prof_file_* or paje.trace that it was made from"

const Companion paje_companions[] = {
    {is_starvz_table, .advice = "is one of StarVZ's CSV tables, " GIVE_STARPU},
    {is_columnar_table,
     .advice = "is a Parquet or Feather table such as StarVZ makes, " GIVE_STARPU},
    {is_parsec_profile, .stands_alone = TRUE,
     .advice =
         "is a binary profile of PaRSEC, which tilereel does not read; convert the files of all "
         "ranks with PaRSEC's profile2h5.py and then " CONVERT_HDF5},
    {is_hdf5, .stands_alone = TRUE,
     .advice =
         "is an HDF5 file, which tilereel does not read; if it is a profile of PaRSEC, convert "
         "it with " CONVERT_HDF5},
    {is_time_independent, .stands_alone = TRUE,
     .advice =
         "is a time-independent trace of SimGrid, which has no times; record with `smpirun "
         "-trace --cfg=tracing/smpi/display-sizes:yes` in place of -trace-ti, or add those flags "
         "to `smpirun -replay`, and give the Paje file"},
    {0},
};
