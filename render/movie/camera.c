#include "render/movie/camera.h"

#include "render/movie/fade.h"

#include <string.h>

/* The share of the move, at either end, in which all but the grids fades out or in. */
#define FADING 0.25

/* What the camera sees of a matrix, and where on the canvas. */
typedef struct {
    double left, top, columns, rows; /* in tiles of the whole matrix */
    double x, y;                     /* of its corner */
    double tiles_a_pixel;
} Viewport;

typedef struct {
    ShownGrid whole; /* in the picture of whole matrices */
    Viewport ends[2];
    /* Of that grid, at each stop's moment; NULL where the matrix is not drawn then. They are copied
     * for the first frame, as no scene can be had before the palette is finished. */
    CellStyle *cells[2];
} Track;

struct Camera {
    CameraStop stops[2];
    GArray *grids[2]; /* ShownGrid: those of each stop that move */
    GArray *tracks;
    /* The second picture's view of whole matrices, from which the tiles get their colours. */
    Picture *whole;
    PictureOptions options;
    GArray *no_entries;
};

void camera_free(Camera *camera)
{
    g_clear_pointer(&camera->whole, picture_free);
    g_array_unref(camera->no_entries);
    for (guint i = 0; i < camera->tracks->len; i++) {
        g_free(g_array_index(camera->tracks, Track, i).cells[0]);
        g_free(g_array_index(camera->tracks, Track, i).cells[1]);
    }
    g_array_unref(camera->tracks);
    g_array_unref(camera->grids[0]);
    g_array_unref(camera->grids[1]);
    g_free(camera);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Camera, camera_free)

/* The grid of that run and matrix: in the same panel if there is one, and else in any. */
static const ShownGrid *find_match(const GArray *grids, const ShownGrid *wanted)
{
    const ShownGrid *found = NULL;
    for (guint i = 0; i < grids->len; i++) {
        const ShownGrid *grid = &g_array_index(grids, ShownGrid, i);
        if (grid->group == wanted->group && g_str_equal(grid->matrix, wanted->matrix) &&
            (!found || g_str_equal(grid->panel, wanted->panel)))
            found = grid;
    }
    return found;
}

/* How many of the coordinates along `whole` come before the first along `part`. */
static guint offset_of(const GArray *part, const GArray *whole)
{
    guint before = 0;
    while (before < whole->len &&
           g_array_index(whole, int32_t, before) < g_array_index(part, int32_t, 0))
        before++;
    return before;
}

static Viewport viewport_of(const ShownGrid *grid, const ShownGrid *whole)
{
    return (Viewport){offset_of(grid->across, whole->across),
                      offset_of(grid->down, whole->down),
                      grid->across->len,
                      grid->down->len,
                      grid->box.x,
                      grid->box.y,
                      (double)grid->scale.merge / grid->scale.pitch};
}

/* Returns whether any of them pans or zooms. */
static gboolean find_tracks(Camera *camera)
{
    g_autoptr(GArray) before =
        picture_list_grids(camera->stops[0].picture, &camera->stops[0].moment);
    g_autoptr(GArray) after =
        picture_list_grids(camera->stops[1].picture, &camera->stops[1].moment);
    g_autoptr(GArray) wholes = picture_list_grids(camera->whole, &camera->stops[1].moment);
    gboolean moves = FALSE;
    for (guint i = 0; i < after->len; i++) {
        const ShownGrid *to = &g_array_index(after, ShownGrid, i);
        const ShownGrid *from = find_match(before, to), *whole = find_match(wholes, to);
        if (!from || !whole)
            continue;
        Track track = {*whole, {viewport_of(from, whole), viewport_of(to, whole)}, {NULL, NULL}};
        const Viewport *ends = track.ends;
        moves |= ends[0].left != ends[1].left || ends[0].top != ends[1].top ||
                 ends[0].columns != ends[1].columns || ends[0].rows != ends[1].rows;
        g_array_append_val(camera->tracks, track);
        g_array_append_vals(camera->grids[0], from, 1);
        g_array_append_vals(camera->grids[1], to, 1);
    }
    return moves;
}

Camera *camera_new(CameraStop from, CameraStop to, PaletteBuilder *palette)
{
    const RenderContext *before = picture_context(from.picture),
                        *after = picture_context(to.picture);
    const View *view = picture_view(to.picture);
    if (!before->set || !after->set || !run_sets_have_same_runs(before->set, after->set) ||
        !view->body->list_grids || before->options->orientation != after->options->orientation ||
        before->options->selection.regions->len + after->options->selection.regions->len == 0)
        return NULL;

    g_autoptr(Camera) camera = g_new(Camera, 1);
    *camera = (Camera){{from, to},
                       {g_array_new(FALSE, FALSE, sizeof(ShownGrid)),
                        g_array_new(FALSE, FALSE, sizeof(ShownGrid))},
                       g_array_new(FALSE, FALSE, sizeof(Track)),
                       .options = *after->options,
                       .no_entries = g_array_new(FALSE, FALSE, sizeof(gpointer))};
    camera->options.selection.regions = camera->options.captions = camera->no_entries;
    camera->options.pace = PACE_TIME;
    camera->options.hidden |= PART_MARKS | PART_TITLE | PART_TIMELINE;
    camera->whole = picture_of_runs(after->set, view, &camera->options, palette, NULL);
    return camera->whole && find_tracks(camera) ? g_steal_pointer(&camera) : NULL;
}

static double between(double from, double to, double part)
{
    return from + (to - from) * part;
}

static Viewport viewport_at(const Viewport ends[2], double part)
{
    const Viewport *a = &ends[0], *b = &ends[1];
    return (Viewport){between(a->left, b->left, part),
                      between(a->top, b->top, part),
                      between(a->columns, b->columns, part),
                      between(a->rows, b->rows, part),
                      between(a->x, b->x, part),
                      between(a->y, b->y, part),
                      between(a->tiles_a_pixel, b->tiles_a_pixel, part)};
}

static CellStyle *copy_cells(const Scene *scene, Rect box)
{
    for (unsigned i = 0; i < scene->items->len; i++) {
        const Item *item = scene_item(scene, i);
        if (item->kind == ITEM_GRID && memcmp(&item->bounds, &box, sizeof box) == 0)
            return g_memdup2(scene_data(scene, i), item->size);
    }
    return NULL;
}

static void copy_all_cells(Camera *camera)
{
    for (int stop = 0; stop < 2; stop++) {
        const Scene *scene = picture_scene(camera->whole, camera->stops[stop].moment);
        for (guint i = 0; i < camera->tracks->len; i++) {
            Track *track = &g_array_index(camera->tracks, Track, i);
            track->cells[stop] = copy_cells(scene, track->whole.box);
        }
    }
}

static void draw_cell(Scene *scene, CellStyle style, Rect cell, Rect clip)
{
    Rect seen = rect_intersect(cell, clip);
    if (!style.fill || rect_is_empty(seen))
        return;
    if (cell_style_is_plain(style) || memcmp(&seen, &cell, sizeof cell) != 0)
        scene_box(scene, seen, style.fill);
    else
        scene_grid(scene, cell.x, cell.y, (Size){1, 1}, (Scale){cell.width, 0, 1}, &style);
}

static void draw_track(Scene *scene, const Track *track, double part)
{
    Viewport view = viewport_at(track->ends, part);
    Scale scale = track->whole.scale;
    Size cells =
        scale_cells(scale, (Size){(int)track->whole.across->len, (int)track->whole.down->len});
    double tile = 1 / view.tiles_a_pixel, pitch = tile * scale.merge;
    int side = MAX((int)pitch - scale_at(MAX((int)pitch, 1)).gap, 1);
    Rect clip = {(int)lround(view.x), (int)lround(view.y), (int)lround(view.columns * tile),
                 (int)lround(view.rows * tile)};
    for (int i = 0; i < cells.width * cells.height; i++) {
        int column = i % cells.width, row = i / cells.width;
        Rect cell = {(int)lround(view.x + column * pitch - view.left * tile),
                     (int)lround(view.y + row * pitch - view.top * tile), side, side};
        CellStyle from = track->cells[track->cells[0] ? 0 : 1][i];
        draw_cell(scene, fade_cell(scene->palette, from, track->cells[1][i], part), cell, clip);
    }
}

Scene *camera_scene_new(Camera *camera, double part)
{
    int nearer = part >= 0.5;
    const CameraStop *stop = &camera->stops[nearer];
    double opacity = MAX(1 - MIN(part, 1 - part) / FADING, 0);
    Scene *scene =
        fade_scene_new(picture_scene(stop->picture, stop->moment), opacity, camera->grids[nearer]);
    scene->outline = picture_context(stop->picture)->theme->inks[COLOR_TEXT];

    if (!g_array_index(camera->tracks, Track, 0).cells[1])
        copy_all_cells(camera);
    double eased = part * part * (3 - 2 * part);
    for (guint i = 0; i < camera->tracks->len; i++)
        draw_track(scene, &g_array_index(camera->tracks, Track, i), eased);
    return scene;
}
