#include "replay/analyses/divergence.h"

/* One worker's tasks, in order. */
typedef struct {
    const uint32_t *tasks;
    const uint64_t *hashes; /* the run's */
    uint64_t class;         /* workers are alike if this is equal */
    uint32_t count;
    uint32_t worker;
} TaskSequence;

/* One of the two runs. */
typedef struct {
    const Run *run;
    uint64_t *hashes;    /* by task: of its kernel and its tiles */
    uint32_t *by_worker; /* all tasks */
    GArray *sequences;   /* TaskSequence, of the workers that have tasks */
} ComparedRun;

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

/* A matrix goes by the name that it has in `namer`, if it has a counterpart there. */
static uint64_t *hash_tasks(const Run *run, const Run *namer, gboolean with_tiles)
{
    g_autofree guint *matrices = g_new0(guint, run->n_matrices + 1);
    for (uint32_t i = 0; i < run->n_matrices; i++) {
        uint32_t other = run == namer ? NONE : comparison_matrix(run, i, namer);
        matrices[i] =
            g_str_hash(other == NONE ? run->matrices[i].name : namer->matrices[other].name);
    }
    uint64_t *hashes = g_new0(uint64_t, run->n_tasks + 1);
    for (uint32_t i = 0; i < run->n_tasks; i++)
        hashes[i] = mix(0, g_str_hash(run->tasks[i].name));
    for (uint32_t i = 0; i < run->n_operands && with_tiles; i++) {
        const Tile *tile = &run->tiles[run->operands[i].tile];
        uint64_t *hash = &hashes[run->operands[i].task];
        *hash = mix(mix(*hash, matrices[tile->matrix]), map_key(tile->x, tile->y));
    }
    return hashes;
}

static uint32_t count_in_common(const TaskSequence *a, const TaskSequence *b)
{
    uint32_t count = 0;
    while (count < MIN(a->count, b->count) &&
           a->hashes[a->tasks[count]] == b->hashes[b->tasks[count]])
        count++;
    return count;
}

static int by_class_and_first_task(const TaskSequence *a, const TaskSequence *b)
{
    if (a->class != b->class)
        return COMPARE(a->class, b->class);
    return COMPARE(a->hashes[a->tasks[0]], b->hashes[b->tasks[0]]);
}

static int by_class_and_tasks(gconstpointer left, gconstpointer right)
{
    const TaskSequence *a = left, *b = right;
    if (a->class != b->class)
        return COMPARE(a->class, b->class);
    uint32_t same = count_in_common(a, b);
    if (same == MIN(a->count, b->count))
        return COMPARE(a->count, b->count);
    return COMPARE(a->hashes[a->tasks[same]], b->hashes[b->tasks[same]]);
}

static int by_class_and_worker(gconstpointer left, gconstpointer right)
{
    const TaskSequence *a = left, *b = right;
    return a->class != b->class ? COMPARE(a->class, b->class) : COMPARE(a->worker, b->worker);
}

static ComparedRun compared_run(const Run *run, const Run *namer, gboolean with_tiles)
{
    ComparedRun self = {run, hash_tasks(run, namer, with_tiles), g_new0(uint32_t, run->n_tasks + 1),
                        g_array_new(FALSE, FALSE, sizeof(TaskSequence))};
    g_autofree uint32_t *places = g_new0(uint32_t, run->n_workers + 1);
    for (uint32_t i = 0; i < run->n_tasks; i++)
        places[run->tasks[i].worker]++;
    for (uint32_t worker = 0, first = 0; worker < run->n_workers; worker++) {
        const Node *node = &run->nodes[run->workers[worker].node];
        TaskSequence sequence = {&self.by_worker[first], self.hashes,
                                 map_key(node->rank, node->kind), places[worker], worker};
        if (sequence.count > 0)
            g_array_append_val(self.sequences, sequence);
        places[worker] = first;
        first += sequence.count;
    }
    for (uint32_t i = 0; i < run->n_tasks; i++)
        self.by_worker[places[run->tasks[i].worker]++] = i;
    g_array_sort(self.sequences, by_class_and_tasks);
    return self;
}

static void compared_run_clear(ComparedRun *self)
{
    g_free(self->hashes);
    g_free(self->by_worker);
    g_array_unref(self->sequences);
}

typedef struct {
    ComparedRun runs[2];
    Divergence earliest;
    unsigned earlier; /* the run whose task starts first there */

} DivergenceSearch;

/* Either may be NULL, for a worker that has no counterpart at work. */
static void compare_pair(DivergenceSearch *search, const TaskSequence *const pair[2])
{
    Divergence found = {.time = NEVER};
    uint32_t in_common = pair[0] && pair[1] ? count_in_common(pair[0], pair[1]) : 0;
    unsigned earlier = 0;
    for (unsigned i = 0; i < 2; i++) {
        const Run *run = search->runs[i].run;
        found.workers[i] = pair[i] ? pair[i]->worker : NONE;
        gboolean goes_on = pair[i] && in_common < pair[i]->count;
        found.tasks[i] = goes_on ? pair[i]->tasks[in_common] : NONE;
        Time time = goes_on ? comparison_clock(run, run->tasks[found.tasks[i]].start) : NEVER;
        if (time < found.time) {
            found.time = time;
            found.number = found.tasks[i] + 1;
            earlier = i;
        }
    }
    if (found.time < search->earliest.time ||
        (found.time == search->earliest.time && found.number < search->earliest.number)) {
        search->earliest = found;
        search->earlier = earlier;
    }
}

static int by_class(const TaskSequence *a, const TaskSequence *b)
{
    return COMPARE(a->class, b->class);
}

/* Pairs the sequences that `order` finds equal, in turn, and leaves the others in their runs. */
static void pair_off(DivergenceSearch *search,
                     int (*order)(const TaskSequence *, const TaskSequence *))
{
    GArray *lists[2] = {search->runs[0].sequences, search->runs[1].sequences};
    guint next[2] = {0, 0}, kept[2] = {0, 0};
    while (next[0] < lists[0]->len || next[1] < lists[1]->len) {
        const TaskSequence *pair[2] = {NULL, NULL};
        for (unsigned i = 0; i < 2; i++)
            if (next[i] < lists[i]->len)
                pair[i] = &g_array_index(lists[i], TaskSequence, next[i]);
        if (pair[0] && pair[1] && order(pair[0], pair[1]) == 0) {
            compare_pair(search, pair);
            next[0]++;
            next[1]++;
            continue;
        }
        unsigned lone = !pair[0] || (pair[1] && order(pair[0], pair[1]) > 0);
        g_array_index(lists[lone], TaskSequence, kept[lone]++) =
            g_array_index(lists[lone], TaskSequence, next[lone]++);
    }
    for (unsigned i = 0; i < 2; i++)
        g_array_set_size(lists[i], kept[i]);
}

static int by_all_tasks(const TaskSequence *a, const TaskSequence *b)
{
    return by_class_and_tasks(a, b);
}

/* Workers that are alike are matched by all their tasks, failing that by their first, and last in
 * their own order. */
static void match_workers(DivergenceSearch *search)
{
    pair_off(search, by_all_tasks);
    pair_off(search, by_class_and_first_task);
    for (unsigned i = 0; i < 2; i++)
        g_array_sort(search->runs[i].sequences, by_class_and_worker);
    pair_off(search, by_class);
    for (unsigned i = 0; i < 2; i++) {
        for (guint s = 0; s < search->runs[i].sequences->len; s++) {
            const TaskSequence *pair[2] = {NULL, NULL};
            pair[i] = &g_array_index(search->runs[i].sequences, TaskSequence, s);
            compare_pair(search, pair);
        }
    }
}

/* The same task in `other`, or NONE. Of several that are alike, the nth stands for the nth. */
static uint32_t counterpart(const ComparedRun *own, uint32_t task, const ComparedRun *other)
{
    uint32_t earlier = 0;
    for (uint32_t i = 0; i < task; i++)
        earlier += own->hashes[i] == own->hashes[task];
    for (uint32_t i = 0; i < other->run->n_tasks; i++)
        if (other->hashes[i] == own->hashes[task] && earlier-- == 0)
            return i;
    return NONE;
}

static void say_what_differs(DivergenceSearch *search, gboolean with_tiles)
{
    Divergence *found = &search->earliest;
    const ComparedRun *own = &search->runs[search->earlier],
                      *other = &search->runs[!search->earlier];
    const Run *run = other->run;
    uint32_t task = found->tasks[search->earlier], instead = found->tasks[!search->earlier];
    uint32_t same = with_tiles ? counterpart(own, task, other) : NONE;
    uint32_t worker = found->workers[!search->earlier];
    uint32_t node =
        worker != NONE
            ? run->workers[worker].node
            : comparison_node(own->run, task_node(own->run, &own->run->tasks[task]), run);
    if (same != NONE && task_node(run, &run->tasks[same]) != node) {
        found->differs = "node";
        found->tasks[!search->earlier] = same;
    } else if (instead == NONE) {
        found->differs = "count";
    } else {
        found->differs =
            run->tasks[instead].name == own->run->tasks[task].name ? "tiles" : "kernel";
    }
}

Divergence divergence_of(const Run *a, const Run *b)
{
    gboolean with_tiles = (a->knows & b->knows & KNOWS_OPERANDS) != 0;
    DivergenceSearch search = {{compared_run(a, b, with_tiles), compared_run(b, b, with_tiles)},
                               .earliest = {NEVER, NULL, {NONE, NONE}, {NONE, NONE}, 0}};
    match_workers(&search);
    if (search.earliest.time != NEVER)
        say_what_differs(&search, with_tiles);
    compared_run_clear(&search.runs[0]);
    compared_run_clear(&search.runs[1]);
    return search.earliest;
}

const char *divergence_describe_match(const Divergence *divergence, const Run *const runs[2],
                                      const char *const labels[2])
{
    if (divergence->workers[0] == NONE || divergence->workers[1] == NONE)
        return "";
    const char *first = run_worker_name(runs[0], divergence->workers[0]);
    const char *second = run_worker_name(runs[1], divergence->workers[1]);
    if (g_str_equal(first, second))
        return "";
    return text_intern_printf(
        " (the workers have changed places: elsewhere, %s in %s does what %s does in %s)", second,
        labels[1], first, labels[0]);
}
