#include "replay/model/settings.h"

#include "base/text_list.h"
#include "replay/model/final_nodes.h"

#include <string.h>

#define MEBIBYTE (UINT64_C(1) << 20)
#define DRIVERS "(CUDA|HIP|OPENCL)"

static const struct {
    const char *name;
    const char *variables; /* a regular expression */
    const char *unset;
} known[N_SETTINGS] = {
    [SETTING_SCHEDULER] = {"sched", "^STARPU_SCHED$", "default"},
    [SETTING_GPU_MEMORY] = {"gpu_mem", "^STARPU_LIMIT_" DRIVERS "(_\\d{1,3})?_MEM$", "all"},
    [SETTING_CPU_MEMORY] = {"cpu_mem", "^STARPU_LIMIT_CPU(_NUMA(_\\d{1,3})?)?_MEM$", "all"},
    [SETTING_PIPELINE] = {"pipeline", "^STARPU_" DRIVERS "_PIPELINE$", "2"},
    [SETTING_PREFETCH] = {"prefetch", "^STARPU_PREFETCH$", "1"},
};

/* N_SETTINGS for a variable that is not kept. */
static Setting setting_of(const char *variable)
{
    Setting setting = g_str_has_prefix(variable, "STARPU_") ? 0 : N_SETTINGS;
    while (setting < N_SETTINGS && !g_regex_match_simple(known[setting].variables, variable,
                                                         G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0))
        setting++;
    return setting;
}

gboolean settings_keep(const char *variable)
{
    return setting_of(variable) != N_SETTINGS;
}

gboolean settings_allow(const char *variable, const char *value)
{
    return g_regex_match_simple(
        setting_of(variable) == SETTING_SCHEDULER ? "^[[:alnum:]][\\w.+-]{0,63}$" : "^\\d{1,9}$",
        value, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0);
}

const char *settings_of_environment(char *const *environment)
{
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (; *environment; environment++) {
        g_auto(GStrv) parts = g_strsplit(*environment, "=", 2);
        if (parts[0] && parts[1] && settings_keep(parts[0]) && settings_allow(parts[0], parts[1]))
            g_ptr_array_add(kept, *environment);
    }
    g_ptr_array_sort(kept, text_compare_elements);
    g_ptr_array_add(kept, NULL);
    g_autofree char *text = g_strjoinv(" ", (char **)kept->pdata);
    return text_intern(text);
}

GStrv settings_split(const char *settings)
{
    return g_strsplit(settings, " ", -1);
}

/* -1 if the variable is not set. */
static int64_t number_of(const char *settings, const char *variable)
{
    g_auto(GStrv) all = settings_split(settings);
    const char *value = g_environ_getenv(all, variable);
    return value ? g_ascii_strtoll(value, NULL, 10) : -1;
}

const char *setting_name(Setting setting)
{
    return known[setting].name;
}

/* Whether StarPU ignores the variable, as it does a GPU's own limit beside one for all GPUs. */
static gboolean is_overruled(const char *settings, const char *variable)
{
    g_autoptr(GRegex) device = g_regex_new("_\\d+_MEM$", 0, 0, NULL);
    g_autofree char *general = g_regex_replace_literal(device, variable, -1, 0, "_MEM", 0, NULL);
    return setting_of(variable) == SETTING_GPU_MEMORY && !g_str_equal(general, variable) &&
           number_of(settings, general) >= 0;
}

/* Its variables' values, with + between them. It is empty if none is set. */
static const char *values_of(const char *settings, Setting setting)
{
    g_auto(GStrv) all = settings_split(settings);
    g_autoptr(GString) text = g_string_new(NULL);
    for (char **variable = all; *variable; variable++) {
        char *value = strchr(*variable, '=');
        *value++ = '\0';
        if (setting_of(*variable) == setting && !is_overruled(settings, *variable) &&
            !g_str_equal(text->str, value))
            g_string_append_printf(text, "%s%s", text->len ? "+" : "", value);
    }
    return text_intern(text->str);
}

gboolean setting_is_set(const char *settings, Setting setting)
{
    return *values_of(settings, setting) != '\0';
}

const char *setting_value(const char *settings, Setting setting)
{
    const char *values = values_of(settings, setting);
    if (!*values)
        return text_intern(known[setting].unset);
    return setting == SETTING_GPU_MEMORY || setting == SETTING_CPU_MEMORY
               ? text_intern_printf("%s MiB", values)
               : values;
}

static const char *phrase_of(const char *settings, Setting setting)
{
    const char *value = setting_value(settings, setting);
    gboolean is_set = setting_is_set(settings, setting);
    switch (setting) {
    case SETTING_SCHEDULER:
        return is_set ? value : "default scheduler";
    case SETTING_GPU_MEMORY:
        if (!is_set)
            return "no GPU limit";
        return text_intern_printf("%s %s", value, strchr(value, '+') ? "on the GPUs" : "a GPU");
    case SETTING_CPU_MEMORY:
        return is_set ? text_intern_printf("%s of RAM", value) : "no RAM limit";
    case SETTING_PIPELINE:
        return text_intern_printf("pipeline %s", value);
    default:
        return number_of(settings, "STARPU_PREFETCH") == 0 ? "no prefetch" : "prefetch";
    }
}

const char *settings_phrase(const char *settings, unsigned chosen)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (Setting setting = 0; setting < N_SETTINGS; setting++)
        if (chosen & 1U << setting)
            g_string_append_printf(text, "%s%s", text->len ? ", " : "",
                                   phrase_of(settings, setting));
    return text_intern(text->str);
}

unsigned settings_that_differ(const char *const *settings, unsigned count)
{
    unsigned differ = 0;
    for (unsigned i = 1; i < count; i++)
        for (Setting setting = 0; setting < N_SETTINGS && settings[i] != settings[i - 1]; setting++)
            if (setting_value(settings[i], setting) != setting_value(settings[i - 1], setting))
                differ |= 1U << setting;
    return differ;
}

/* The node's driver as StarPU's variables spell it, which its workers' names tell; or NULL. */
static const char *driver_of(const Run *run, uint32_t node)
{
    static const char *const drivers[] = {"CUDA", "HIP", "OPENCL"};
    for (const Worker *worker = run->workers; worker < run->workers + run->n_workers; worker++) {
        g_autofree char *name = worker->node == node ? g_ascii_strup(worker->name, -1) : NULL;
        for (size_t i = 0; name && i < G_N_ELEMENTS(drivers); i++)
            if (strstr(name, drivers[i]))
                return drivers[i];
    }
    return NULL;
}

static NodeLimit limit_by(const Run *run, const char *variable, unsigned sharers)
{
    int64_t mebibytes = number_of(run->settings, variable);
    return mebibytes > 0
               ? (NodeLimit){text_intern(variable), mebibytes, mebibytes / sharers * MEBIBYTE}
               : (NodeLimit){0};
}

static NodeLimit limit_of_gpu(const Run *run, uint32_t node)
{
    const char *driver = driver_of(run, node);
    if (!driver)
        return (NodeLimit){0};
    NodeLimit limit = limit_by(run, short_text("STARPU_LIMIT_%s_MEM", driver).text, 1);
    return limit.variable
               ? limit
               : limit_by(
                     run,
                     short_text("STARPU_LIMIT_%s_%d_MEM", driver, run->nodes[node].device).text, 1);
}

/* A trace does not tell which NUMA node is which, so one's own limit leaves all unknown. */
static NodeLimit limit_of_ram(const Run *run, uint32_t node)
{
    if (g_regex_match_simple("_NUMA_\\d", run->settings, 0, 0))
        return (NodeLimit){0};
    unsigned numa_nodes = 0;
    for (const Node *other = run->nodes; other < run->nodes + run->n_nodes; other++)
        numa_nodes += other->kind == NODE_RAM && other->rank == run->nodes[node].rank;
    NodeLimit limit = limit_by(run, "STARPU_LIMIT_CPU_NUMA_MEM", 1);
    return limit.variable ? limit : limit_by(run, "STARPU_LIMIT_CPU_MEM", MAX(numa_nodes, 1));
}

static gpointer find_limits(const Run *run)
{
    NodeLimit *limits = g_new0(NodeLimit, run->n_nodes + 1);
    const NodeState *ends = run_final_nodes(run);
    for (uint32_t i = 0; i < run->n_nodes; i++) {
        if (run->nodes[i].kind == NODE_GPU)
            limits[i] = limit_of_gpu(run, i);
        else if (run->nodes[i].kind == NODE_RAM)
            limits[i] = limit_of_ram(run, i);
        if (limits[i].bytes < ends[i].peak_bytes)
            limits[i] = (NodeLimit){0};
    }
    return limits;
}

NodeLimit settings_limit(const Run *run, uint32_t node)
{
    if (!run->settings || !strstr(run->settings, "_LIMIT_") || run->sizeless)
        return (NodeLimit){0};
    return ((const NodeLimit *)run_analysis(run, find_limits, g_free))[node];
}

int settings_pipeline(const Run *run)
{
    for (uint32_t i = 0; run->settings && i < run->n_nodes; i++) {
        const char *driver = run->nodes[i].kind == NODE_GPU ? driver_of(run, i) : NULL;
        if (driver)
            return (int)number_of(run->settings, short_text("STARPU_%s_PIPELINE", driver).text);
    }
    return -1;
}

void settings_warn_of_limits(Run *run)
{
    for (uint32_t i = 0; run->settings && i < run->n_nodes; i++) {
        NodeLimit stated = run->nodes[i].kind == NODE_GPU ? limit_of_gpu(run, i) : (NodeLimit){0};
        if (!stated.variable || run->sizeless || settings_limit(run, i).variable)
            continue;
        const char *warning = text_intern_printf(
            "%s held %s, so it did not run with %s=%" G_GUINT64_FORMAT
            "; correct the run's settings file",
            run->nodes[i].name, format_bytes(run_final_nodes(run)[i].peak_bytes).text,
            stated.variable, stated.mebibytes);
        text_list_add(run->warnings, "%s", warning);
        text_list_add(run->public_warnings, "%s", warning);
        return;
    }
}

unsigned settings_in_effect(const Run *run)
{
    if (!run->settings)
        return 0;
    unsigned used = setting_is_set(run->settings, SETTING_SCHEDULER) << SETTING_SCHEDULER |
                    (settings_pipeline(run) >= 0) << SETTING_PIPELINE |
                    (number_of(run->settings, "STARPU_PREFETCH") == 0) << SETTING_PREFETCH;
    for (uint32_t i = 0; i < run->n_nodes; i++)
        if (settings_limit(run, i).variable)
            used |=
                1U << (run->nodes[i].kind == NODE_GPU ? SETTING_GPU_MEMORY : SETTING_CPU_MEMORY);
    return used;
}
