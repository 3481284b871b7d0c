#include "replay/model/dependencies.h"

#include "base/array.h"
#include "base/sort.h"

typedef enum {
    JOB_UNSEEN,
    JOB_OPEN, /* the search is among the jobs that it depends on */
    JOB_SORTED,
} JobProgress;

/* A depth-first search, with a stack of its own: a chain can be as long as the run. */
typedef struct {
    const Dependency *given; /* by `after` */
    uint32_t *first;         /* by job, and one more: where its own start in `given` */
    uint32_t *next;          /* by job: the first of those that has not been followed */
    uint32_t *last_after;    /* by job: 1 + the job that was last found to depend on it */
    uint8_t *progress;       /* by job: JobProgress */
    GArray *stack, *sorted;
} GraphSearch;

static void append_job(GraphSearch *search, uint32_t job)
{
    for (uint32_t i = search->first[job]; i < search->first[job + 1]; i++) {
        uint32_t before = search->given[i].before;
        if (search->progress[before] != JOB_SORTED || search->last_after[before] == job + 1)
            continue;
        search->last_after[before] = job + 1;
        g_array_append_val(search->sorted, search->given[i]);
    }
    search->progress[job] = JOB_SORTED;
}

static void open_job(GraphSearch *search, uint32_t job)
{
    if (search->progress[job] != JOB_UNSEEN)
        return;
    search->progress[job] = JOB_OPEN;
    g_array_append_val(search->stack, job);
}

static void search_from(GraphSearch *search, uint32_t task)
{
    GArray *stack = search->stack;
    open_job(search, task);
    while (stack->len > 0) {
        uint32_t job = g_array_index(stack, uint32_t, stack->len - 1);
        if (search->next[job] < search->first[job + 1]) {
            open_job(search, search->given[search->next[job]++].before);
        } else {
            append_job(search, job);
            g_array_set_size(stack, stack->len - 1);
        }
    }
}

void dependencies_sort(GArray *dependencies, uint32_t n_tasks, uint32_t n_jobs)
{
    if (dependencies->len == 0)
        return;
    sort_by_key(dependencies, offsetof(Dependency, after), n_jobs);
    uint32_t count = 0;
    g_autofree Dependency *given = array_steal(dependencies, &count);
    g_autofree uint32_t *first = g_new0(uint32_t, n_jobs + 1);
    for (uint32_t i = 0; i < count; i++)
        first[given[i].after + 1]++;
    for (uint32_t job = 0; job < n_jobs; job++)
        first[job + 1] += first[job];

    g_autofree uint32_t *next = g_memdup2(first, (n_jobs + 1) * sizeof *first);
    g_autofree uint32_t *last_after = g_new0(uint32_t, n_jobs + 1);
    g_autofree uint8_t *progress = g_new0(uint8_t, n_jobs + 1);
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    GraphSearch search = {given, first, next, last_after, progress, stack, dependencies};
    for (uint32_t task = 0; task < n_tasks; task++)
        search_from(&search, task);
}
