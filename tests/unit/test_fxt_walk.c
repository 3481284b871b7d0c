/* The walk gives the events that libfxt gives, in every recorded FxT file. */
#include "base/scratch.h"
#include "replay/readers/fxt/fxt_walk.h"
#include "replay/readers/io/input.h"

#ifdef HAVE_FXT
#include <fxt.h>

typedef struct {
    fxt_blockev_t events;
    struct fxt_ev latest;
} Reference;

static gboolean equals_next(const FxtEvent *event, void *data)
{
    Reference *reference = data;
    const struct fxt_ev_64 *expected = &reference->latest.ev64;
    g_assert_cmpint(fxt_next_ev(reference->events, FXT_EV_TYPE_64, &reference->latest), ==,
                    FXT_EV_OK);
    g_assert_cmpuint(event->time, ==, expected->time);
    g_assert_cmpuint(event->code, ==, expected->code);
    g_assert_cmpmem(event->params, event->count * sizeof(uint64_t), expected->param,
                    expected->nb_params * sizeof(uint64_t));
    return TRUE;
}

static gboolean is_wanted(const Source *source)
{
    (void)source;
    return TRUE;
}

static void test_file(gconstpointer path)
{
    g_autoptr(Input) input = input_open((const char *const[]){path, NULL}, NULL);
    g_autoptr(GPtrArray) sources = input_sources(input, is_wanted, NULL);
    const char *plain = source_unpack(sources->pdata[0], NULL);
    fxt_t trace = fxt_open(plain);
    Reference reference = {.events = fxt_blockev_enter(trace)};
    FILE *file = fopen(plain, "rb");
    g_assert_nonnull(file);
    if (fxt_walk(file, equals_next, &reference) == FXT_WHOLE)
        g_assert_cmpint(fxt_next_ev(reference.events, FXT_EV_TYPE_64, &reference.latest), ==,
                        FXT_EV_EOT);
    else /* libfxt would exit here */
        g_assert_true(g_strrstr(path, "/cut/") && feof(file));
    fclose(file);
    fxt_blockev_leave(reference.events);
    fxt_close(trace);
    scratch_sweep();
}

static unsigned add_files_under(const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    unsigned count = 0;
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *test = g_strconcat("/fxt-walk/", path + strspn(path, "./"), NULL);
        if (g_str_has_prefix(name, "prof_file_")) {
            g_test_add_data_func_full(test, g_strdup(path), test_file, g_free);
            count++;
        }
        count += add_files_under(path);
    }
    return count;
}
#endif

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
#ifdef HAVE_FXT
    g_assert_cmpuint(add_files_under("examples"), >, 0);
    g_assert_cmpuint(add_files_under("tests/traces"), >, 0);
    add_files_under("../shared");
#endif
    return g_test_run();
}
