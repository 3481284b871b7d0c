#include "replay/model/caveats.h"

#include <string.h>

const char *const caveat_names[] = {"cut",       "ranks_missing", "part", "simulated",
                                    "fails_law", "thrashes",      NULL};

Caveats run_caveats(const Run *run)
{
    Caveats caveats = {.simulation = run->simulation, .forecast = run->forecast};
    if (run->cut != NEVER)
        caveats.kinds |= CAVEAT_CUT;
    for (uint32_t i = 0; i < run->n_nodes; i++)
        if (run->nodes[i].missing)
            caveats.kinds |= CAVEAT_RANKS_MISSING;
    if (run->simulation)
        caveats.kinds |= CAVEAT_SIMULATED;
    if (run->n_violations > 0) {
        caveats.kinds |= CAVEAT_FAILS_LAW;
        caveats.failed_law = run->violations[0].law + 1;
    }
    if (run->thrashing_reloads > 0)
        caveats.kinds |= CAVEAT_THRASHES;
    return caveats;
}

const char *caveats_describe_lack(Caveats caveats)
{
    if (caveats.kinds & CAVEATS_TRACE_INCOMPLETE)
        return "the trace is incomplete";
    return caveats.kinds & CAVEAT_PART ? "only a part of the run" : NULL;
}

unsigned caveat_of_stored_warning(const char *warning)
{
    if (strstr(warning, " missing, and with that their tasks") ||
        strstr(warning, " is incomplete: events of rank"))
        return CAVEAT_RANKS_MISSING;
    return strstr(warning, " is incomplete: ") ? CAVEAT_CUT : 0;
}
