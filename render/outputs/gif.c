/* GIF. libavcodec's encoder is slow and has no threads, so batches of frames are encoded side
 * by side. Each batch's encoder first sees the frame before it, and so stores only changes. */
#include "render/outputs/av.h"
#include "render/outputs/ordered_pool.h"

#include <libavutil/imgutils.h>

#define BATCH_BYTES (14 << 20)
#define SHORTEST_BATCH 3
#define MUXER_SETTINGS "loop=0;final_delay=200" /* hundredths of a second */

static const AVRational hundredth = {1, 100};

typedef struct {
    Size size;
    uint32_t palette[AVPALETTE_COUNT];
    Muxer muxer;
    AVBufferPool *pool;
} Gif;

static void encode(void *job, void *data)
{
    FrameBatch *batch = job;
    g_autoptr(AVCodecContext) encoder =
        encoder_new("gif", ((const Gif *)data)->size, AV_PIX_FMT_PAL8, hundredth);
    batch->status = encoder_open(encoder, "");
    for (guint i = 0; i <= batch->frames->len && batch->status >= 0; i++) {
        g_autoptr(AVFrame) frame =
            i < batch->frames->len ? g_steal_pointer(&batch->frames->pdata[i]) : NULL;
        batch->status = encoder_feed(encoder, frame, batch->packets);
    }
    if (batch->primed && batch->packets->len > 0)
        g_ptr_array_remove_index(batch->packets, 0);
}

static gboolean take(void *job, void *data, GError **error)
{
    return muxer_write(&((Gif *)data)->muxer, job, error);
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

static gboolean add_frame(FrameBatch *batch, Gif *gif, const Raster *raster, int64_t time,
                          GError **error)
{
    AVFrame *frame = copy_frame(gif, raster, time);
    g_ptr_array_add(batch->frames, frame);
    return encoding_went_well(frame ? 0 : AVERROR(ENOMEM), gif->muxer.draft, error);
}

static gboolean encode_all(FrameSource *frames, Gif *gif, GError **error)
{
    g_autoptr(OrderedPool) pool = ordered_pool_new(
        (OrderedPoolSetup){encode, take, frame_batch_free, gif, .backlog = 1}, error);
    guint length = MAX(BATCH_BYTES / gif->size.width / gif->size.height, SHORTEST_BATCH);
    g_autoptr(FrameBatch) batch = frame_batch_new();
    for (unsigned i = 0; pool && i < frames->n_frames; i++) {
        const Raster *raster = frame_source_pixels(frames, i);
        int64_t time = llround(i * 100 / frames->fps);
        if (!add_frame(batch, gif, raster, time, error))
            return FALSE;
        if (batch->frames->len <= length && i + 1 < frames->n_frames)
            continue;
        FrameBatch *full = batch;
        batch = frame_batch_new();
        batch->primed = TRUE;
        if (!ordered_pool_give(pool, full, error) || !add_frame(batch, gif, raster, time, error))
            return FALSE;
    }
    return pool && ordered_pool_finish(pool, error);
}

static gboolean write_gif(FrameSource *frames, Target *target, GError **error)
{
    Gif gif = {.size = frames->size};
    /* Only NO_INK is transparent. Given that, the encoder need not search each frame for an ink to
     * spare. */
    for (unsigned ink = NO_INK + 1; ink < AVPALETTE_COUNT; ink++)
        gif.palette[ink] = 0xff000000 | frames->palette->colors[ink];
    av_log_set_level(AV_LOG_QUIET);
    g_autoptr(AVCodecContext) model = encoder_new("gif", gif.size, AV_PIX_FMT_PAL8, hundredth);
    gif.pool = av_buffer_pool_init(AVPALETTE_SIZE + (size_t)gif.size.width * gif.size.height, NULL);
    gboolean written =
        encoding_went_well(model && gif.pool ? 0 : AVERROR(ENOMEM), TARGET_DRAFT(target), error) &&
        muxer_open(&gif.muxer, TARGET_DRAFT(target), "gif", model, MUXER_SETTINGS, error) &&
        encode_all(frames, &gif, error) && muxer_finish(&gif.muxer, error);
    muxer_clear(&gif.muxer);
    av_buffer_pool_uninit(&gif.pool);
    return written;
}

/* Browsers stretch a delay of one hundredth to ten. */
const Output gif_output = {"gif",         MOTION_USUALLY, INCLUDE_MOVIE,
                           .fastest = 50, .codec = "gif", .write = write_gif};
