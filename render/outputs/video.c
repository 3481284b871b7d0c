/* MP4 with H.264 and WebM with VP9: 8-bit 4:2:0 in BT.709, which every player takes. */
#include "render/outputs/av.h"
#include "render/outputs/ordered_pool.h"

typedef struct {
    const char *encoder; /* NULL for any other of the format's codec */
    const char *options;
    const char *quantiser; /* the encoder's name for it; NULL to set both qmin and qmax */
    unsigned finest, step;
} EncoderSettings;

typedef struct {
    const char *name, *muxing;
    const EncoderSettings *encoders; /* best first, down to the one for any other */
} Container;

typedef struct {
    uint8_t luma[PALETTE_SIZE];
    uint32_t chroma[PALETTE_SIZE]; /* blue in the high half and red in the low, in sixteenths */
    const Raster *raster;
    AVFrame *canvas;
    AVCodecContext *encoder;
    Muxer muxer;
} Video;

static void convert_palette(Video *video, const Palette *palette)
{
    for (unsigned ink = 0; ink < PALETTE_SIZE; ink++) {
        Rgb rgb = palette->colors[ink];
        double luma = (0.2126 * RED(rgb) + 0.7152 * GREEN(rgb) + 0.0722 * BLUE(rgb)) / 255,
               blue = (BLUE(rgb) / 255.0 - luma) / 1.8556, red = (RED(rgb) / 255.0 - luma) / 1.5748;
        video->luma[ink] = lround(16 + 219 * luma);
        video->chroma[ink] = lround(16 * (128 + 224 * blue)) << 16 | lround(16 * (128 + 224 * red));
    }
}

/* Where a side is odd, the last pixel is doubled. */
static void convert(Rect part, void *data)
{
    const Video *video = data;
    const AVFrame *frame = video->canvas;
    Size size = video->raster->size;
    for (int y = part.y; y < rect_bottom(part); y += 2) {
        const Ink *upper = &video->raster->pixels[(size_t)y * size.width],
                  *lower = y + 1 < size.height ? upper + size.width : upper;
        uint8_t *top = frame->data[0] + y * frame->linesize[0], *bottom = top + frame->linesize[0],
                *blue = frame->data[1] + y / 2 * frame->linesize[1],
                *red = frame->data[2] + y / 2 * frame->linesize[2];
        for (int x = part.x; x < rect_right(part); x += 2) {
            int next = MIN(x + 1, size.width - 1);
            Ink a = upper[x], b = upper[next], c = lower[x], d = lower[next];
            uint32_t sum = video->chroma[a] + video->chroma[b] + video->chroma[c] +
                           video->chroma[d] + (32 << 16 | 32);
            top[x] = video->luma[a];
            top[x + 1] = video->luma[b];
            bottom[x] = video->luma[c];
            bottom[x + 1] = video->luma[d];
            blue[x / 2] = sum >> 22;
            red[x / 2] = (sum & 0xffff) >> 6;
        }
    }
}

static void encode(void *data, void *video)
{
    FrameBatch *job = data;
    if (job->status >= 0)
        job->status = encoder_feed(((Video *)video)->encoder, job->frames->pdata[0], job->packets);
}

static gboolean take(void *data, void *video, GError **error)
{
    return muxer_write(&((Video *)video)->muxer, data, error);
}

/* A batch of one frame. After the last, that is NULL, which ends the stream. */
static FrameBatch *next_job(FrameSource *frames, Video *video, unsigned index)
{
    FrameBatch *job = frame_batch_new();
    g_ptr_array_add(job->frames, NULL);
    if (index == frames->n_frames)
        return job;
    video->raster = frame_source_pixels(frames, index);
    /* This copies the canvas if the encoder still has it. */
    job->status = av_frame_make_writable(video->canvas);
    if (job->status < 0)
        return job;
    raster_visit_changes(video->raster, (Rect){0, 0, video->canvas->width, video->canvas->height},
                         convert, video);
    video->canvas->pts = index;
    job->frames->pdata[0] = av_frame_clone(video->canvas);
    job->status = job->frames->pdata[0] ? 0 : AVERROR(ENOMEM);
    return job;
}

static gboolean encode_all(FrameSource *frames, Video *video, GError **error)
{
    g_autoptr(OrderedPool) pool = ordered_pool_new(
        (OrderedPoolSetup){encode, take, frame_batch_free, video, .threads = 1, .backlog = 3},
        error);
    for (unsigned i = 0; pool && i <= frames->n_frames; i++)
        if (!ordered_pool_give(pool, next_job(frames, video, i), error))
            return FALSE;
    return pool && ordered_pool_finish(pool, error);
}

/* Returns FFmpeg's status. The caller frees `*opened` in any case. */
static int open_encoder(AVCodecContext **opened, const char *name, const EncoderSettings *settings,
                        const FrameSource *frames)
{
    Size size = {even_up(frames->size.width), even_up(frames->size.height)};
    AVRational rate = av_d2q(frames->fps, 1001 * 120);
    avcodec_free_context(opened);
    AVCodecContext *encoder = *opened = encoder_new(name, size, AV_PIX_FMT_YUV420P, av_inv_q(rate));
    if (!encoder)
        return AVERROR(ENOMEM);
    encoder->framerate = rate;
    encoder->sample_aspect_ratio = (AVRational){1, 1};
    encoder->colorspace = AVCOL_SPC_BT709;
    encoder->color_primaries = AVCOL_PRI_BT709;
    encoder->color_trc = AVCOL_TRC_BT709;
    encoder->color_range = AVCOL_RANGE_MPEG;
    encoder->chroma_sample_location = AVCHROMA_LOC_CENTER;
    encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    unsigned quantiser = settings->finest + frames->quality_drop * settings->step;
    g_autofree char *options =
        settings->quantiser
            ? g_strdup_printf("%s;%s=%u", settings->options, settings->quantiser, quantiser)
            : g_strdup_printf("%s;qmin=%u;qmax=%u", settings->options, quantiser, quantiser);
    return encoder_open(encoder, options);
}

/* The best encoder that FFmpeg has. Those with no settings of their own mostly need hardware, so
 * each is tried until one opens. */
static AVCodecContext *choose_encoder(const FrameSource *frames, const Target *target,
                                      const EncoderSettings *settings, GError **error)
{
    g_autoptr(AVCodecContext) encoder = NULL;
    for (; settings->encoder; settings++)
        if (avcodec_find_encoder_by_name(settings->encoder))
            return encoding_went_well(open_encoder(&encoder, settings->encoder, settings, frames),
                                      TARGET_DRAFT(target), error)
                       ? g_steal_pointer(&encoder)
                       : NULL;
    enum AVCodecID id = avcodec_descriptor_get_by_name(target->output->codec)->id;
    void *place = NULL;
    for (const AVCodec *codec; (codec = av_codec_iterate(&place));)
        if (codec->id == id && av_codec_is_encoder(codec) &&
            open_encoder(&encoder, codec->name, settings, frames) >= 0)
            return g_steal_pointer(&encoder);
    target_refuse_codec(target->output, target->path, error);
    return NULL;
}

static gboolean write_video(FrameSource *frames, Target *target, const Container *container,
                            GError **error)
{
    av_log_set_level(AV_LOG_QUIET);
    g_autoptr(AVCodecContext) encoder = choose_encoder(frames, target, container->encoders, error);
    if (!encoder)
        return FALSE;
    g_autoptr(AVFrame) canvas =
        frame_new((Size){encoder->width, encoder->height}, AV_PIX_FMT_YUV420P);
    Video video = {.canvas = canvas, .encoder = encoder};
    convert_palette(&video, frames->palette);
    gboolean written =
        encoding_went_well(canvas ? 0 : AVERROR(ENOMEM), TARGET_DRAFT(target), error) &&
        muxer_open(&video.muxer, TARGET_DRAFT(target), container->name, encoder, container->muxing,
                   error) &&
        encode_all(frames, &video, error) && muxer_finish(&video.muxer, error);
    muxer_clear(&video.muxer);
    return written;
}

/* A bit rate so high that the quantiser alone sets the quality. */
#define ANY_ENCODER "b=20M;g=250"

/* The centre of an unmarked tile must decode nearer to its own colour than to any other, and text
 * must stay crisp. These are the largest errors, in levels of 255, over every 17th frame of the
 * default movie of a run of 11,480 tasks: in a channel at those centres, and in brightness around
 * the text.
 *
 *   x264 settings                   processor time    file   tiles  text
 *   veryfast, CRF 18                         4.2 s  2.4 MB      42    57
 *   ultrafast, QP 20                         1.8 s  4.3 MB      15    18
 *   ultrafast, QP 18 (chosen)                1.6 s  4.8 MB      13    14
 *   ultrafast, QP 12, chroma QP 2            1.8 s  8.0 MB       4     8 */
static gboolean write_mp4(FrameSource *frames, Target *target, GError **error)
{
    static const EncoderSettings encoders[] = {
        {"libx264", "threads=auto;preset=ultrafast", "qp", 18, 8},
        /* Listed so that it is preferred to the encoders that need hardware. */
        {"libopenh264", ANY_ENCODER, NULL, 18, 8},
        {NULL, ANY_ENCODER, NULL, 18, 8},
    };
    return write_video(frames, target, &(Container){"mp4", "movflags=+faststart", encoders}, error);
}

static gboolean write_webm(FrameSource *frames, Target *target, GError **error)
{
    static const EncoderSettings encoders[] = {
        {"libvpx-vp9",
         "threads=auto;deadline=realtime;cpu-used=6;row-mt=1;tune-content=screen;b=0;g=125;lag-in-"
         "frames=0",
         "crf", 12, 12},
        {NULL, ANY_ENCODER, NULL, 12, 12},
    };
    return write_video(frames, target, &(Container){"webm", "", encoders}, error);
}

/* The limits of H.264's level 5.2, at which the decoders of phones and laptops stop. */
static const char *excess(Size size)
{
    return MAX(size.width, size.height) > 4096 ||
                   divide_up(size.width, 16) * divide_up(size.height, 16) > 36864
               ? "larger than many players decode; give a --size within 4096x2304"
               : NULL;
}

const Output mp4_output = {
    "mp4",           MOTION_ALWAYS,     INCLUDE_MOVIE, .most_quality_drop = 2, .excess = excess,
    .codec = "h264", .write = write_mp4};
const Output webm_output = {
    "webm",           MOTION_ALWAYS,  INCLUDE_MOVIE,      .most_quality_drop = 2,
    .excess = excess, .codec = "vp9", .write = write_webm};
