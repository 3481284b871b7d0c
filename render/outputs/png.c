/* Frames as PNG files with a palette, compressed side by side. */
#include "render/outputs/ordered_pool.h"
#include "render/outputs/output.h"

#include <png.h>

#define POINTS_PER_METRE (72 / 0.0254)

typedef struct {
    Draft *draft;
    Ink *pixels;
    GByteArray *png;
    gboolean done;
} PngJob;

static void append(png_structp png, png_bytep bytes, size_t size)
{
    g_byte_array_append(png_get_io_ptr(png), bytes, size);
}

static void flush_nothing(png_structp png)
{
    (void)png;
}

static void G_GNUC_NORETURN give_up(png_structp png, png_const_charp message)
{
    (void)message;
    png_longjmp(png, 1);
}

static void write_image(png_structp png, png_infop info, const FrameSource *frames,
                        const PngJob *job)
{
    png_color colors[PALETTE_SIZE];
    for (unsigned i = 0; i < frames->palette->count; i++) {
        Rgb rgb = frames->palette->colors[i];
        colors[i] = (png_color){RED(rgb), GREEN(rgb), BLUE(rgb)};
    }
    png_set_write_fn(png, job->png, append, flush_nothing);
    png_set_IHDR(png, info, frames->size.width, frames->size.height, 8, PNG_COLOR_TYPE_PALETTE,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_PLTE(png, info, colors, frames->palette->count);
    png_uint_32 density = lround(frames->context->theme->per_point * POINTS_PER_METRE);
    if (density)
        png_set_pHYs(png, info, density, density, PNG_RESOLUTION_METER);
    png_write_info(png, info);
    for (int y = 0; y < frames->size.height; y++)
        png_write_row(png, &job->pixels[(size_t)y * frames->size.width]);
    png_write_end(png, NULL);
}

/* On the pool's threads, which read only the palette, the size and the theme of `frames`. */
static void compress_frame(void *data, void *frames)
{
    PngJob *job = data;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, give_up, NULL);
    png_infop info = png_create_info_struct(png);
    if (info) {
        if (setjmp(png_jmpbuf(png)) == 0) {
            write_image(png, info, frames, job);
            job->done = TRUE;
        }
    }
    png_destroy_write_struct(&png, &info);
}

static gboolean hand_over(void *data, void *frames, GError **error)
{
    (void)frames;
    const PngJob *job = data;
    if (!job->done)
        return fail(error, "libpng ran out of memory; give a smaller --size");
    return draft_write(job->draft, job->png->data, job->png->len, error);
}

static void free_job(void *data)
{
    PngJob *job = data;
    g_free(job->pixels);
    g_byte_array_unref(job->png);
    g_free(job);
}

static gboolean write_png(FrameSource *frames, Target *target, GError **error)
{
    size_t size = (size_t)frames->size.width * frames->size.height;
    g_autoptr(OrderedPool) pool = ordered_pool_new(
        (OrderedPoolSetup){compress_frame, hand_over, free_job, frames, .backlog = 2}, error);
    for (unsigned i = 0; pool && i < frames->n_frames; i++) {
        PngJob job = {target->drafts->pdata[i],
                      g_memdup2(frame_source_pixels(frames, i)->pixels, size), g_byte_array_new(),
                      FALSE};
        if (!ordered_pool_give(pool, g_memdup2(&job, sizeof job), error))
            return FALSE;
    }
    return pool && ordered_pool_finish(pool, error);
}

/* The pattern is the last %d or %04d of the file's own name. Any other % is just a character, and
 * so is one that starts a word, as in 50%done.png. */
static char *frame_path(const char *path, unsigned frame)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("^(.*)%(0[1-9](?=d)|[1-9]?(?!d[A-Za-z\\x80-\\xff]))d([^/]*)$",
                    G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, path, 0, &match))
        return NULL;
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    return g_strdup_printf("%s%0*u%s", parts[1], (int)g_ascii_strtoll(parts[2], NULL, 10), frame,
                           parts[3]);
}

const Output png_output = {"png", MOTION_NEVER, INCLUDE_GRAPHIC, .write = write_png};
const Output frames_output = {"png", MOTION_USUALLY, INCLUDE_POSTER, .frame_path = frame_path,
                              .write = write_png};
