/* GIF. libavcodec's encoder is slow and has no threads, so stretches of the movie are encoded side
 * by side. Each stretch's encoder first sees the frame before it, and so stores only changes. */
#include "render/outputs/av.h"
#include "render/outputs/crew.h"

#include <libavutil/imgutils.h>

#define STRETCH_BYTES (14 << 20)
#define SHORTEST_STRETCH 3
#define MUXER_SETTINGS "loop=0;final_delay=200" /* hundredths of a second */

static const AVRational hundredth = {1, 100};

typedef struct {
    GPtrArray *frames;
    gboolean primed; /* its first frame is the last of the stretch before */
    GPtrArray *packets;
    int status;
} Stretch;

typedef struct {
    Size size;
    uint32_t palette[AVPALETTE_COUNT];
    Muxer muxer;
    AVBufferPool *pool;
} Gif;

static Stretch *stretch_new(void)
{
    Stretch stretch = {g_ptr_array_new_with_free_func(frame_free), FALSE, packets_new(), 0};
    return g_memdup2(&stretch, sizeof stretch);
}

static void stretch_free(void *data)
{
    Stretch *stretch = data;
    g_ptr_array_unref(stretch->frames);
    g_ptr_array_unref(stretch->packets);
    g_free(stretch);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stretch, stretch_free)

static void encode(void *job, void *data)
{
    Stretch *stretch = job;
    g_autoptr(AVCodecContext) encoder =
        encoder_new("gif", ((const Gif *)data)->size, AV_PIX_FMT_PAL8, hundredth);
    stretch->status = encoder_open(encoder, "");
    for (guint i = 0; i <= stretch->frames->len && stretch->status >= 0; i++) {
        g_autoptr(AVFrame) frame =
            i < stretch->frames->len ? g_steal_pointer(&stretch->frames->pdata[i]) : NULL;
        stretch->status = encoder_feed(encoder, frame, stretch->packets);
    }
    if (stretch->primed && stretch->packets->len > 0)
        g_ptr_array_remove_index(stretch->packets, 0);
}

static gboolean take(void *job, void *data, GError **error)
{
    const Stretch *stretch = job;
    Muxer *muxer = &((Gif *)data)->muxer;
    return encoding_went_well(stretch->status, muxer->draft, error) &&
           muxer_write(muxer, stretch->packets, error);
}

/* The frames come from a pool: fresh memory would cost more than painting them. */
static AVFrame *copy_frame(Gif *gif, const Raster *raster, int64_t time)
{
    g_autoptr(AVFrame) frame = av_frame_alloc();
    if (!frame || !(frame->buf[0] = av_buffer_pool_get(gif->pool)))
        return NULL;
    frame->format = AV_PIX_FMT_PAL8;
    frame->width = frame->linesize[0] = gif->size.width;
    frame->height = gif->size.height;
    frame->pts = time;
    frame->data[1] = memcpy(frame->buf[0]->data, gif->palette, AVPALETTE_SIZE);
    frame->data[0] = memcpy(frame->data[1] + AVPALETTE_SIZE, raster->pixels,
                            (size_t)frame->width * frame->height);
    return g_steal_pointer(&frame);
}

static gboolean add_frame(Stretch *stretch, Gif *gif, const Raster *raster, int64_t time,
                          GError **error)
{
    AVFrame *frame = copy_frame(gif, raster, time);
    g_ptr_array_add(stretch->frames, frame);
    return encoding_went_well(frame ? 0 : AVERROR(ENOMEM), gif->muxer.draft, error);
}

static gboolean encode_all(Film *film, Gif *gif, GError **error)
{
    g_autoptr(Crew) crew =
        crew_new((CrewPlan){encode, take, stretch_free, gif, .backlog = 1}, error);
    guint length = MAX(STRETCH_BYTES / gif->size.width / gif->size.height, SHORTEST_STRETCH);
    g_autoptr(Stretch) stretch = stretch_new();
    for (unsigned i = 0; crew && i < film->n_frames; i++) {
        const Raster *raster = film_pixels(film, i);
        int64_t time = llround(i * 100 / film->fps);
        if (!add_frame(stretch, gif, raster, time, error))
            return FALSE;
        if (stretch->frames->len <= length && i + 1 < film->n_frames)
            continue;
        Stretch *full = stretch;
        stretch = stretch_new();
        stretch->primed = TRUE;
        if (!crew_give(crew, full, error) || !add_frame(stretch, gif, raster, time, error))
            return FALSE;
    }
    return crew && crew_finish(crew, error);
}

static gboolean write_gif(Film *film, Target *target, GError **error)
{
    const Stage *stage = picture_stage(film->picture);
    Gif gif = {.size = stage->size};
    /* Only NO_INK is transparent. Given that, the encoder need not search each frame for an ink to
     * spare. */
    for (unsigned ink = NO_INK + 1; ink < AVPALETTE_COUNT; ink++)
        gif.palette[ink] = 0xff000000 | stage->palette->colors[ink];
    av_log_set_level(AV_LOG_QUIET);
    g_autoptr(AVCodecContext) model = encoder_new("gif", gif.size, AV_PIX_FMT_PAL8, hundredth);
    gif.pool = av_buffer_pool_init(AVPALETTE_SIZE + (size_t)gif.size.width * gif.size.height, NULL);
    gboolean written =
        encoding_went_well(model && gif.pool ? 0 : AVERROR(ENOMEM), TARGET_DRAFT(target), error) &&
        muxer_open(&gif.muxer, TARGET_DRAFT(target), "gif", model, MUXER_SETTINGS, error) &&
        encode_all(film, &gif, error) && muxer_finish(&gif.muxer, error);
    muxer_clear(&gif.muxer);
    av_buffer_pool_uninit(&gif.pool);
    return written;
}

/* Browsers stretch a delay of one hundredth to ten. */
const Output gif_output = {"gif",         MOTION_USUALLY,   INCLUDE_MOVIE,
                           .fastest = 50, .encoder = "gif", .write = write_gif};
