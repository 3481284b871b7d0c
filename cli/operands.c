#include "cli/operands.h"

#include "base/text_list.h"
#include "cli/labels.h"
#include "cli/operand_settings.h"
#include "replay/campaign/condition.h"
#include "replay/campaign/key.h"

#include <math.h>
#include <string.h>

#define MOST_VALUES_LISTED 12

/* With = and !=, the condition may list several values. */
static gboolean is_listed(FieldKind kind, const char *value, const char *list)
{
    g_auto(GStrv) values = g_strsplit(list, ",", -1);
    for (char **listed = values; *listed; listed++)
        if (field_compare(kind, value, g_strstrip(*listed)) == 0)
            return TRUE;
    return g_str_equal(value, list);
}

static gboolean is_about_order(const Condition *condition)
{
    return !(condition->orders & ORDER_LESS) != !(condition->orders & ORDER_GREATER);
}

static gboolean value_meets(FieldKind kind, const char *value, const Condition *condition)
{
    return is_about_order(condition)
               ? condition_holds(condition, field_compare(kind, value, condition->value), 0)
               : is_listed(kind, value, condition->value) == (condition->orders == ORDER_EQUAL);
}

/* All conditions must hold, but of several that set one field equal, any will do. */
static gboolean is_chosen(const RunOperand *operand, const OperandFields *fields,
                          const GArray *where)
{
    for (unsigned field = 0; field < fields->count; field++) {
        gboolean is_set_equal = FALSE, is_equal = FALSE;
        for (guint i = 0; i < where->len; i++) {
            const Condition *condition = &g_array_index(where, Condition, i);
            if (condition->subject != fields->names[field])
                continue;
            gboolean holds = value_meets(fields->kinds[field], operand->fields[field], condition);
            if (condition->orders != ORDER_EQUAL && !holds)
                return FALSE;
            is_set_equal |= condition->orders == ORDER_EQUAL;
            is_equal |= condition->orders == ORDER_EQUAL && holds;
        }
        if (is_set_equal && !is_equal)
            return FALSE;
    }
    return TRUE;
}

/* A value that no run has is a slip, which would silently leave a line out of the chart. */
static gboolean check_value(const Condition *condition, const char *value, const GArray *operands,
                            unsigned field, FieldKind kind, GError **error)
{
    g_autoptr(GPtrArray) known = text_list_new();
    for (guint i = 0; i < operands->len; i++) {
        const char *own = RUN_OPERAND(operands, i)->fields[field];
        if (field_compare(kind, own, value) == 0 || g_str_equal(own, condition->value))
            return TRUE;
        text_list_add(known, "%s", known->len < MOST_VALUES_LISTED ? own : "others");
    }
    g_autofree char *choices = text_join_choices((const char *const *)known->pdata, known->len);
    return misuse(error, "--where %s: no run has %s=%s; give %s", condition->text,
                  condition->subject, value, choices);
}

static gboolean check_order(const Condition *condition, const GArray *operands, unsigned field,
                            FieldKind kind, GError **error)
{
    const char *own = RUN_OPERAND(operands, 0)->fields[field];
    if (kind != FIELD_TEXT)
        return !isnan(field_compare(kind, own, condition->value)) ||
               misuse(error, "--where %s: %s is not %s, as %s is", condition->text,
                      condition->value, field_kind_name(kind), own);
    for (guint i = 1; i < operands->len && !isnan(field_amount(FIELD_NUMBER, own)); i++)
        own = RUN_OPERAND(operands, i)->fields[field];
    return misuse(
        error, "--where %s: %s is not a number; compare text with = or !=", condition->text, own);
}

static gboolean check_condition(const Condition *condition, const OperandFields *fields,
                                const GArray *operands, GError **error)
{
    unsigned field = 0;
    while (field < fields->count && fields->names[field] != condition->subject)
        field++;
    if (field == fields->count) {
        g_autofree char *choices = text_join_choices(fields->names, fields->count);
        return misuse(error, "--where %s: the runs have no field %s; give %s", condition->text,
                      condition->subject, choices);
    }
    if (is_about_order(condition))
        return check_order(condition, operands, field, fields->kinds[field], error);
    g_auto(GStrv) values = g_strsplit(condition->value, ",", -1);
    for (char **value = values; *value; value++)
        if (!check_value(condition, g_strstrip(*value), operands, field, fields->kinds[field],
                         error))
            return FALSE;
    return TRUE;
}

static gboolean keep_chosen(GArray *operands, const OperandFields *fields, const GArray *where,
                            GError **error)
{
    if (fields->count == 0)
        return where->len == 0 ||
               misuse(error, "--where chooses by fields, and not all the runs have settings from "
                             "`tilereel record`; take fields from their names, as with --key "
                             "'{sched}-n{n}-m{mem}'");
    for (guint i = 0; i < where->len; i++)
        if (!check_condition(&g_array_index(where, Condition, i), fields, operands, error))
            return FALSE;
    guint kept = 0;
    for (guint i = 0; i < operands->len; i++)
        if (is_chosen(RUN_OPERAND(operands, i), fields, where))
            *RUN_OPERAND(operands, kept++) = *RUN_OPERAND(operands, i);
    g_array_set_size(operands, kept);
    return kept > 0 || misuse(error, "no run meets all of --where; leave out a condition");
}

static void give_names(GArray *operands, const GArray *labels)
{
    guint count = operands->len;
    g_autofree const char **paths = g_new(const char *, count),
                          **settings = g_new0(const char *, count),
                          **names = g_new0(const char *, count);
    for (guint i = 0; i < count; i++) {
        paths[i] = RUN_OPERAND(operands, i)->path;
        settings[i] = RUN_OPERAND(operands, i)->settings;
    }
    if (count > 1)
        labels_of_runs(paths, settings[0] ? settings : NULL, count, names);
    for (guint i = 0; i < count; i++)
        RUN_OPERAND(operands, i)->name =
            labels->len == count ? g_array_index(labels, const char *, i) : names[i];
}

/* From all the runs, so that --where does not change what a value means. */
static void find_kinds(OperandFields *fields, const GArray *operands)
{
    g_autofree const char **values = g_new(const char *, operands->len);
    for (unsigned field = 0; field < fields->count; field++) {
        for (guint i = 0; i < operands->len; i++)
            values[i] = RUN_OPERAND(operands, i)->fields[field];
        fields->kinds[field] = field_kind(fields->names[field], values, operands->len);
    }
}

static gboolean add_key_fields(OperandFields *fields, const char *pattern, GArray *operands,
                               GError **error)
{
    g_autoptr(NameKey) key = name_key_new(pattern, error);
    if (!key) {
        g_prefix_error(error, "--key %s: ", pattern);
        return FALSE;
    }
    for (RunOperand *operand = RUN_OPERAND(operands, 0);
         operand < RUN_OPERAND(operands, operands->len); operand++) {
        g_auto(GStrv) spellings = label_spellings(operand->path);
        if (!name_key_read(key, (const char *const *)spellings, operand->fields, error)) {
            g_prefix_error(error, "%s: ", operand->path);
            return FALSE;
        }
    }
    memcpy(fields->names, key->fields, key->n_fields * sizeof *key->fields);
    fields->count = fields->n_of_key = key->n_fields;
    return TRUE;
}

static gboolean is_named_in_flags(const Options *options, const char *field)
{
    gboolean named = g_strcmp0(options->x, field) == 0;
    for (guint i = 0; i < options->by->len; i++)
        named |= g_str_equal(g_array_index(options->by, const char *, i), field);
    for (guint i = 0; i < options->where->len; i++)
        named |= g_str_equal(g_array_index(options->where, Condition, i).subject, field);
    return named;
}

/* Whether two runs that agree in all the fields of --key differ in that setting. */
static gboolean adds_to_key(const OperandFields *fields, const GArray *operands, Setting setting)
{
    g_autoptr(GHashTable) values =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (guint i = 0; i < operands->len; i++) {
        const RunOperand *operand = RUN_OPERAND(operands, i);
        GBytes *own = g_bytes_new(operand->fields, fields->n_of_key * sizeof *operand->fields);
        const char *value = setting_value(operand->settings, setting),
                   *other = g_hash_table_lookup(values, own);
        g_hash_table_insert(values, own, (gpointer)value);
        if (other && other != value)
            return TRUE;
    }
    return FALSE;
}

/* Beside --key, a setting that only repeats one of its fields would split each line of a chart. */
static gboolean is_field(const Options *options, const OperandFields *fields,
                         const GArray *operands, Setting setting)
{
    for (unsigned i = 0; i < fields->n_of_key; i++)
        if (g_str_equal(fields->names[i], setting_name(setting)))
            return FALSE;
    if (is_named_in_flags(options, setting_name(setting)))
        return TRUE;
    if (options->key)
        return adds_to_key(fields, operands, setting);
    for (guint i = 0; i < operands->len; i++)
        if (setting_is_set(RUN_OPERAND(operands, i)->settings, setting))
            return TRUE;
    return FALSE;
}

static void add_setting_fields(OperandFields *fields, const Options *options, GArray *operands)
{
    g_autofree const char **settings = g_new(const char *, operands->len);
    if (!settings_of_paths(options->run_cache, (const char *const *)options->operands,
                           operands->len, settings))
        return;
    for (guint i = 0; i < operands->len; i++)
        RUN_OPERAND(operands, i)->settings = settings[i];
    for (Setting setting = 0; setting < N_SETTINGS; setting++) {
        if (!is_field(options, fields, operands, setting))
            continue;
        for (guint i = 0; i < operands->len; i++)
            RUN_OPERAND(operands, i)->fields[fields->count] = setting_value(settings[i], setting);
        fields->names[fields->count++] = text_intern(setting_name(setting));
    }
}

GArray *operands_choose(const Options *options, OperandFields *fields, GError **error)
{
    g_autoptr(GArray) operands = g_array_new(FALSE, FALSE, sizeof(RunOperand));
    for (char **path = options->operands; *path; path++)
        g_array_append_vals(operands, &(RunOperand){.path = *path}, 1);
    *fields = (OperandFields){0};
    if (options->key && !add_key_fields(fields, options->key, operands, error))
        return NULL;
    add_setting_fields(fields, options, operands);
    find_kinds(fields, operands);
    OperandFields compared = *fields;
    for (unsigned i = fields->n_of_key; i < fields->count; i++)
        if (g_str_has_suffix(fields->names[i], "_mem"))
            compared.kinds[i] = FIELD_LIMIT;
    if (!keep_chosen(operands, &compared, options->where, error))
        return NULL;
    give_names(operands, options->picture.labels);
    return g_steal_pointer(&operands);
}
