#include "cli/operands.h"

#include "base/text_list.h"
#include "cli/labels.h"
#include "replay/campaign/condition.h"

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
static gboolean is_chosen(const RunOperand *operand, const NameKey *key, const GArray *where)
{
    for (unsigned field = 0; field < key->n_fields; field++) {
        gboolean is_set_equal = FALSE, is_equal = FALSE;
        for (guint i = 0; i < where->len; i++) {
            const Condition *condition = &g_array_index(where, Condition, i);
            if (condition->subject != key->fields[field])
                continue;
            gboolean holds = value_meets(key->kinds[field], operand->fields[field], condition);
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

static gboolean check_condition(const Condition *condition, const NameKey *key,
                                const GArray *operands, GError **error)
{
    unsigned field = 0;
    while (field < key->n_fields && key->fields[field] != condition->subject)
        field++;
    if (field == key->n_fields) {
        g_autofree char *choices = text_join_choices(key->fields, key->n_fields);
        return misuse(error, "--where %s: --key has no field %s; give %s", condition->text,
                      condition->subject, choices);
    }
    if (is_about_order(condition))
        return check_order(condition, operands, field, key->kinds[field], error);
    g_auto(GStrv) values = g_strsplit(condition->value, ",", -1);
    for (char **value = values; *value; value++)
        if (!check_value(condition, g_strstrip(*value), operands, field, key->kinds[field], error))
            return FALSE;
    return TRUE;
}

static gboolean keep_chosen(GArray *operands, const NameKey *key, const GArray *where,
                            GError **error)
{
    if (!key)
        return where->len == 0 ||
               misuse(error, "--where chooses by the fields of --key; add one, such as --key "
                             "'{sched}-n{n}-m{mem}'");
    for (guint i = 0; i < where->len; i++)
        if (!check_condition(&g_array_index(where, Condition, i), key, operands, error))
            return FALSE;
    guint kept = 0;
    for (guint i = 0; i < operands->len; i++)
        if (is_chosen(RUN_OPERAND(operands, i), key, where))
            *RUN_OPERAND(operands, kept++) = *RUN_OPERAND(operands, i);
    g_array_set_size(operands, kept);
    return kept > 0 || misuse(error, "no run meets all of --where; leave out a condition");
}

static void give_names(GArray *operands, const GArray *labels)
{
    guint count = operands->len;
    g_autofree const char **paths = g_new(const char *, count),
                          **names = g_new0(const char *, count);
    for (guint i = 0; i < count; i++)
        paths[i] = RUN_OPERAND(operands, i)->path;
    if (count > 1)
        labels_of_paths(paths, count, names);
    for (guint i = 0; i < count; i++)
        RUN_OPERAND(operands, i)->name =
            labels->len == count ? g_array_index(labels, const char *, i) : names[i];
}

/* From all the runs, so that --where does not change what a value means. */
static void find_kinds(NameKey *key, const GArray *operands)
{
    g_autofree const char **values = g_new(const char *, operands->len);
    for (unsigned field = 0; field < key->n_fields; field++) {
        for (guint i = 0; i < operands->len; i++)
            values[i] = RUN_OPERAND(operands, i)->fields[field];
        key->kinds[field] = field_kind(key->fields[field], values, operands->len);
    }
}

GArray *operands_choose(const Options *options, NameKey *key, GError **error)
{
    g_autoptr(GArray) operands = g_array_new(FALSE, FALSE, sizeof(RunOperand));
    for (char **path = options->operands; *path; path++) {
        RunOperand operand = {.path = *path};
        g_auto(GStrv) spellings = key ? label_spellings(*path) : NULL;
        if (key && !name_key_read(key, (const char *const *)spellings, operand.fields, error)) {
            g_prefix_error(error, "%s: ", *path);
            return NULL;
        }
        g_array_append_val(operands, operand);
    }
    if (key)
        find_kinds(key, operands);
    if (!keep_chosen(operands, key, options->where, error))
        return NULL;
    give_names(operands, options->picture.labels);
    return g_steal_pointer(&operands);
}
