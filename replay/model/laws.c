#include "replay/model/laws.h"

#include <inttypes.h>

#define TRUST_ALL (TRUST_LOADS | TRUST_RESIDENCY | TRUST_PEAKS | TRUST_OPTIMUM)

static const struct {
    const char *text;
    unsigned doubts; /* Trust */
    const char *quantities, *cause;
} laws[N_LAWS] = {
    [LAW_SOURCE_HOLDS] = {"a tile leaves only a node that holds it",
                          TRUST_RESIDENCY | TRUST_PEAKS | TRUST_OPTIMUM,
                          "evictions, reloads, peaks and optimal loads",
                          "the trace may lack the tile's arrival"},
    [LAW_READS_RESIDENT] = {"a task reads only what is resident where it reads it",
                            TRUST_RESIDENCY | TRUST_PEAKS | TRUST_OPTIMUM,
                            "evictions, reloads, peaks and optimal loads",
                            "the trace may lack the tile's arrival"},
    [LAW_LOAD_BOUNDS] = {"a node's loads are no fewer than its optimal loads", TRUST_OPTIMUM,
                         "optimal and compulsory loads", "the trace may lack transfers"},
    [LAW_NO_SELF_LINK] = {"a StarPU run has no link from a node to itself",
                          TRUST_LOADS | TRUST_OPTIMUM, "loads and bytes moved",
                          "the program may use sub-communicators, whose ranks are not recorded"},
    [LAW_BYTES_ONCE] = {"a byte of data counts once on a node", TRUST_PEAKS | TRUST_OPTIMUM,
                        "peaks and optimal loads",
                        "the tile seems to be a part of a whole that was not recognised"},
    [LAW_ONE_SIZE] = {"the handles of one tile have one size",
                      TRUST_RESIDENCY | TRUST_PEAKS | TRUST_OPTIMUM,
                      "evictions, reloads, peaks and optimal loads",
                      "different data may have been taken for one tile"},
};

const char *law_text(Law law)
{
    return laws[law].text;
}

Violation law_violations(const Run *run, Law law)
{
    Violation first = {law, NONE, 0, NEVER, NONE};
    for (const Violation *at = run->violations; at < run->violations + run->n_violations; at++) {
        if (at->law != law)
            continue;
        uint64_t count = first.count + at->count;
        first = first.count == 0 || at->time < first.time ? *at : first;
        first.count = count;
    }
    return first;
}

/* A message that names no true receiver may be missing from any node. */
unsigned laws_trust(const Run *run, uint32_t node)
{
    unsigned trust = TRUST_ALL;
    for (const Violation *at = run->violations; at < run->violations + run->n_violations; at++)
        if (node == NONE || at->node == node || at->law == LAW_NO_SELF_LINK)
            trust &= ~laws[at->law].doubts;
    return trust;
}

char *violation_describe(const Run *run, Violation first)
{
    g_autoptr(GString) place = g_string_new(NULL);
    if (first.time != NEVER)
        g_string_append_printf(place, " at %s ms", format_exact_ms(first.time).text);
    g_string_append_printf(place, " on %s", run->nodes[first.node].name);
    g_autofree char *tile = first.tile == NONE ? NULL : run_tile_name(run, first.tile);
    return g_strdup_printf(
        "law %d (%s) fails %" PRIu64 " time%s, first%s%s%s, so %s are unknown %s; %s, or "
        "tilereel misreads it",
        first.law + 1, laws[first.law].text, first.count, plural(first.count), place->str,
        tile ? " for " : "", tile ? tile : "", laws[first.law].quantities,
        first.law == LAW_NO_SELF_LINK ? "on every node" : "where it fails", laws[first.law].cause);
}
