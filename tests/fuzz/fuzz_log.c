/* The event log. Whatever is read must also be read back from its export. */
#include "replay/forecast/enough_room.h"
#include "replay/forecast/levers.h"
#include "replay/forecast/simulate.h"
#include "replay/writers/writer.h"
#include "tests/fuzz/fuzz.h"

/* Nothing that a log says may make a simulation hang. */
static void forecast(const Run *run, size_t choice)
{
    g_autoptr(GPtrArray) policies = policy_names();
    g_autoptr(GError) error = NULL;
    g_autoptr(Run) simulated = simulate(
        run, &(WhatIf){.policy = policy_named(policies->pdata[choice % policies->len])}, &error);
    g_assert(simulated || run->end > LIMIT_TIME / 2 || !strstr(error->message, "does not end"));
    run_levers(run);
    run_enough_room(run);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *folder = fuzz_write(data, size, (const char *const[]){"run.csv", NULL});
    g_autofree char *path = g_build_filename(folder, "run.csv", NULL);
    const char *const paths[] = {path, NULL};
    g_autoptr(GError) error = NULL;
    g_autoptr(Run) run = run_read(paths, &(RunOptions){0}, &error);
    g_assert(run || *error->message);
    if (!run)
        return 0;
    fuzz_replay(run);
    forecast(run, size);
    g_autoptr(Draft) draft = draft_new(path, &error);
    g_assert_true(draft && writer_fill(writer_for(path, NULL), run, draft, &error) &&
                  draft_commit(draft, &error));
    g_assert_no_error(error);
    g_autoptr(Run) again = run_read(paths, &(RunOptions){0}, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(again->n_events, ==, run->n_events);
    g_assert_cmpuint(again->n_tiles, ==, run->n_tiles);
    g_assert_cmpuint(again->n_nodes, ==, run->n_nodes);
    return 0;
}
