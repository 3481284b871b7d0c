#include "cli/storyboard/production.h"

#include "cli/console.h"

#include "cli/runs.h"
#include "cli/storyboard/scene_subject.h"
#include "cli/unused_flags.h"

struct Production {
    const Storyboard *storyboard;
    const Options *command;
    SceneSettings *whole;
    GPtrArray *settings, *subjects; /* of each scene */
    gboolean has_warned;
};

void production_free(Production *production)
{
    g_ptr_array_unref(production->subjects);
    g_ptr_array_unref(production->settings);
    g_clear_pointer(&production->whole, scene_settings_free);
    g_free(production);
}

Production *production_new(const Storyboard *storyboard, const Options *command, GError **error)
{
    g_autoptr(Production) production = g_new(Production, 1);
    *production = (Production){storyboard,
                               command,
                               scene_settings_new(storyboard, NULL, command, NULL, error),
                               g_ptr_array_new_with_free_func((GDestroyNotify)scene_settings_free),
                               g_ptr_array_new_with_free_func((GDestroyNotify)scene_subject_free),
                               FALSE};
    if (!production->whole)
        return NULL;
    for (guint i = 0; i < storyboard->scenes->len; i++) {
        SceneSettings *settings =
            scene_settings_new(storyboard, STORYBOARD_SCENE(storyboard, i), command, NULL, error);
        if (!settings)
            return NULL;
        g_ptr_array_add(production->settings, settings);
    }
    return g_steal_pointer(&production);
}

/* Whether the scene, without that key, no longer fails with that message. With no `canvas`, it is
 * only read. */
static gboolean is_to_blame(const Production *production, const Section *scene, const IniEntry *key,
                            const PictureOptions *canvas, const char *message)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(SceneSettings) settings =
        scene_settings_new(production->storyboard, scene, production->command, key, &error);
    g_autoptr(SceneSubject) subject = settings ? scene_subject_new(settings, &error) : NULL;
    g_autoptr(Movie) movie = movie_new();
    if (subject && canvas)
        scene_subject_add_shot(subject, movie, canvas, &production->whole->options.picture, &error);
    return !error || !g_str_equal(error->message, message);
}

/* Some mistakes show only once the runs are read, such as a region that has no tile. Their line is
 * that of the last key without which they go. The view and the runs are tried last, as much else
 * depends on them. */
static unsigned find_cause(const Production *production, guint index, const PictureOptions *canvas,
                           const char *message)
{
    const Section *scene = STORYBOARD_SCENE(production->storyboard, index);
    const Section *sections[] = {scene, &production->storyboard->common};
    const char *const last_resorts[] = {"view", "runs", "preset", NULL};
    for (gboolean is_last = FALSE; is_last <= TRUE; is_last++) {
        for (size_t s = 0; s < G_N_ELEMENTS(sections); s++) {
            for (guint i = sections[s]->entries->len; i-- > 0;) {
                const IniEntry *key = sections[s]->entries->pdata[i];
                if (g_strv_contains(last_resorts, key->key) == is_last &&
                    is_to_blame(production, scene, key, canvas, message))
                    return key->line;
            }
        }
    }
    return scene->line;
}

/* Puts the line before the error. Always FALSE. */
static gboolean blame(const Production *production, guint index, const PictureOptions *canvas,
                      GError *cause, GError **error)
{
    const Storyboard *storyboard = production->storyboard;
    console_set_silent(TRUE); /* the trials would repeat each warning */
    unsigned line = storyboard->path ? find_cause(production, index, canvas, cause->message) : 0;
    console_set_silent(FALSE);
    g_propagate_prefixed_error(error, cause, "%s", storyboard_place(storyboard, line));
    return FALSE;
}

/* A chart keeps only its runs' figures. So a run that another scene has too is read whole, first.
 */
static void read_runs_that_charts_share(const Production *production)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) charts = g_ptr_array_new();
    for (guint i = 0; i < production->settings->len; i++) {
        const SceneSettings *settings = production->settings->pdata[i];
        for (char **path = settings->options.operands; *path; path++) {
            guint count = GPOINTER_TO_UINT(g_hash_table_lookup(seen, *path));
            g_hash_table_insert(seen, *path, GUINT_TO_POINTER(count + 1));
            if (scene_is_chart(settings))
                g_ptr_array_add(charts, *path);
        }
    }
    const Options *options = &production->whole->options;
    for (guint i = 0; i < charts->len; i++) {
        const char *path = charts->pdata[i];
        if (GPOINTER_TO_UINT(g_hash_table_lookup(seen, path)) < 2)
            continue;
        g_hash_table_remove(seen, path);
        /* What is no trace, such as saved figures, is left for the chart to read or to refuse. */
        g_autoptr(Run) run = runs_cache_find(options->run_cache, path);
        if (!run)
            run = run_read((const char *const[]){path, NULL}, &options->run, NULL);
        runs_cache_add(options->run_cache, path, run);
    }
}

gboolean production_read_runs(Production *production, GError **error)
{
    read_runs_that_charts_share(production);
    for (guint i = 0; i < production->settings->len; i++) {
        GError *cause = NULL;
        SceneSubject *subject = scene_subject_new(production->settings->pdata[i], &cause);
        if (!subject)
            return blame(production, i, NULL, cause, error);
        g_ptr_array_add(production->subjects, subject);
    }
    return TRUE;
}

static void warn_of_scene(const Production *production, guint index, const Picture *picture)
{
    const SceneSettings *settings = production->settings->pdata[index];
    const RenderContext *context = picture_context(picture);
    const char *place = storyboard_place(production->storyboard,
                                         STORYBOARD_SCENE(production->storyboard, index)->line);
    const GPtrArray *warnings = picture_warnings(picture);
    for (guint i = 0; i < warnings->len; i++)
        console_warn("%s%s", place, (const char *)warnings->pdata[i]);
    if (production->storyboard->path)
        unused_keys_warn(&settings->options, settings->own_layer, place, picture_view(picture),
                         context);
}

gboolean production_add_shots(Movie *movie, const PictureOptions *canvas, void *data,
                              GError **error)
{
    Production *production = data;
    for (guint i = 0; i < production->subjects->len; i++) {
        GError *cause = NULL;
        if (!scene_subject_add_shot(production->subjects->pdata[i], movie, canvas,
                                    &production->whole->options.picture, &cause))
            return blame(production, i, canvas, cause, error);
        if (!production->has_warned)
            warn_of_scene(production, i, movie_picture(movie, i));
    }
    production->has_warned = TRUE;
    return movie_count_frames(movie) <= LIMIT_FRAMES ||
           misuse(error, "the scenes have over %s frames, the limit; shorten them, or lower `fps`",
                  format_count(LIMIT_FRAMES).text);
}

gboolean production_write(Production *production, gboolean wants_frames, GError **error)
{
    g_autoptr(RenderJob) job =
        render_job_open_storyboard(&production->whole->options, wants_frames, error);
    return job && production_read_runs(production, error) &&
           render_job_write(job, production_add_shots, production, error);
}
