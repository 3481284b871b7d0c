/* Many runs, each reduced to its figures and to the fields of its name: what tables and charts are
 * made from. All strings here are interned. */
#pragma once

#include "replay/analyses/problem.h"
#include "replay/campaign/columns.h"
#include "replay/campaign/field.h"
#include "replay/model/settings.h"

/* What a chart can plot, or runs be grouped by: a Column or, from N_COLUMNS on, a field. */
typedef unsigned Variable;

#define MOST_FIELDS (LIMIT_FIELDS + N_SETTINGS + 1) /* those of --key, the settings, the policy */
#define FIELD_VARIABLE(field) (N_COLUMNS + (field))

typedef struct {
    const char *label;
    const char *path; /* with its policy; for telling which runs belong together, and never shown */
    Caveats caveats;
    Problem problem;
    unsigned baseline; /* the index of the run that it is set against, which may be its own */
    /* The baseline's columns; or, if it has repeats, the medians of that many runs. */
    double baseline_values[N_COLUMNS];
    unsigned baseline_runs;
    const char *fields[MOST_FIELDS];
    /* By Variable; NAN is unknown. For a field of text or of versions, the value's place among that
     * field's. */
    double values[N_COLUMNS + MOST_FIELDS];
    gboolean on_gpus;                       /* GPUs did the work */
    gboolean knows_times;                   /* as in Knowledge */
    gboolean approximate, time_is_estimate; /* as in NodeSummary */
    const char *divergence;  /* from its baseline, in words; NULL if they were not compared */
    gboolean has_same_tasks; /* as its baseline, so that it diverges at none */
} RunFigures;

/* All but the label, the path, the fields, and what sets it against its baseline. */
RunFigures run_figures(const Run *run);

static inline gboolean run_figure_is_forecast(const RunFigures *run, Column column)
{
    return (run->caveats.kinds & CAVEAT_SIMULATED) && column_is_timed(column);
}

typedef struct {
    const char *name;
    FieldKind kind;
    gboolean varies;
    gboolean counts_repeats; /* of one run, so that it tells no unlike runs apart */
} NameField;

typedef struct {
    NameField fields[MOST_FIELDS];
    unsigned n_fields;
    unsigned n_key_fields;     /* the first of them, which --key names */
    unsigned n_operand_fields; /* those and the settings; the policy follows, if it is a field */
    /* The runs are told apart and grouped by their fields, and not each by its label. */
    gboolean goes_by_fields;
    GArray *runs; /* RunFigures, in the order in which they were given */
    gboolean mixes_problems;

    Variable x;     /* or NONE */
    GArray *y, *by; /* Variable */
    gboolean by_was_given;
} Campaign;

#define CAMPAIGN_RUN(campaign, i) (&g_array_index((campaign)->runs, RunFigures, i))

/* What stands between the words of a label or a path. */
#define LABEL_SEPARATORS "/-_=, "

static inline const RunFigures *run_baseline(const Campaign *campaign, const RunFigures *run)
{
    return CAMPAIGN_RUN(campaign, run->baseline);
}

/* A campaign is given its fields, then the roles of its variables, then its runs, and is then
 * finished. */
Campaign *campaign_new(void);
void campaign_free(Campaign *campaign);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Campaign, campaign_free)

/* An error if a column or another field has that name. */
gboolean campaign_add_field(Campaign *campaign, const char *name, FieldKind kind, GError **error);

/* The field or column of that name; or NONE, with an error that names `flag`. */
Variable campaign_variable(const Campaign *campaign, const char *flag, const char *name,
                           GError **error);

/* The names that --x, --y and --by gave. `x` may be NULL, and the arrays of strings empty. */
gboolean campaign_set_roles(Campaign *campaign, const char *x, const GArray *y, const GArray *by,
                            GError **error);

/* Orders each field's values, chooses `by` if --by named nothing, and gives each run its baseline.
 */
void campaign_finish(Campaign *campaign);

/* As a user names it in a flag. */
const char *variable_name(const Campaign *campaign, Variable variable);
/* As a table for people names it. */
const char *variable_heading(const Campaign *campaign, Variable variable);
/* As the axis of a chart names it. */
const char *variable_title(const Campaign *campaign, Variable variable);
gboolean variable_is_number(const Campaign *campaign, Variable variable);
/* Its value in the run, for people. */
const char *variable_text(const RunFigures *run, Variable variable);

/* Whether any run has a value in that column. */
gboolean campaign_knows(const Campaign *campaign, Column column);

/* The fields that tell unlike runs apart, as Variables: all that vary, but for those that only
 * count repeats. Those in `except`, which may be NULL, are left out. The caller owns the array. */
GArray *campaign_settings(const Campaign *campaign, const GArray *except);
