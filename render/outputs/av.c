#include "render/outputs/av.h"

#include "base/shortage.h"

#include <errno.h>

AVCodecContext *encoder_new(const char *name, Size size, enum AVPixelFormat format, AVRational tick)
{
    AVCodecContext *encoder = avcodec_alloc_context3(avcodec_find_encoder_by_name(name));
    if (encoder) {
        encoder->width = size.width;
        encoder->height = size.height;
        encoder->pix_fmt = format;
        encoder->time_base = tick;
        encoder->flags |= AV_CODEC_FLAG_BITEXACT;
    }
    return encoder;
}

int encoder_open(AVCodecContext *encoder, const char *settings)
{
    AVDictionary *options = NULL;
    int status = encoder ? av_dict_parse_string(&options, settings, "=", ";", 0) : AVERROR(ENOMEM);
    if (status >= 0)
        status = avcodec_open2(encoder, NULL, &options);
    av_dict_free(&options);
    return status;
}

AVFrame *frame_new(Size size, enum AVPixelFormat format)
{
    g_autoptr(AVFrame) frame = av_frame_alloc();
    if (!frame)
        return NULL;
    frame->width = size.width;
    frame->height = size.height;
    frame->format = format;
    return av_frame_get_buffer(frame, 0) < 0 ? NULL : g_steal_pointer(&frame);
}

static void packet_free(void *packet)
{
    av_packet_free((AVPacket **)&packet);
}

FrameBatch *frame_batch_new(void)
{
    FrameBatch batch = {.frames = g_ptr_array_new_with_free_func(frame_free),
                        .packets = g_ptr_array_new_with_free_func(packet_free)};
    return g_memdup2(&batch, sizeof batch);
}

void frame_batch_free(void *data)
{
    FrameBatch *batch = data;
    g_ptr_array_unref(batch->frames);
    g_ptr_array_unref(batch->packets);
    g_free(batch);
}

int encoder_feed(AVCodecContext *encoder, const AVFrame *frame, GPtrArray *packets)
{
    int status = avcodec_send_frame(encoder, frame);
    while (status >= 0) {
        AVPacket *packet = av_packet_alloc();
        status = packet ? avcodec_receive_packet(encoder, packet) : AVERROR(ENOMEM);
        if (status >= 0)
            g_ptr_array_add(packets, packet);
        else
            av_packet_free(&packet);
    }
    return status == AVERROR(EAGAIN) || status == AVERROR_EOF ? 0 : status;
}

gboolean encoding_went_well(int status, const Draft *draft, GError **error)
{
    if (status >= 0)
        return TRUE;
    /* errno is that of another thread. x264 reports no cause, and after it has run out of memory,
     * closing it may hang. */
    if (status == AVERROR(ENOMEM) || shortage_memory_is_low())
        errno = ENOMEM;
    shortage_check();
    return fail(error, "%s: FFmpeg cannot encode it: %s; try a smaller --size, or another format",
                draft->path, av_err2str(status));
}

static gboolean writing_went_well(int status, const Muxer *muxer, GError **error)
{
    /* FFmpeg's own codes are four letters, far beyond any errno. */
    if (status >= 0 || status < -0xffff)
        return encoding_went_well(status, muxer->draft, error);
    errno = AVUNERROR(status);
    return draft_fail(muxer->draft, error);
}

gboolean muxer_open(Muxer *muxer, const Draft *draft, const char *format,
                    const AVCodecContext *encoder, const char *settings, GError **error)
{
    *muxer = (Muxer){NULL, encoder->time_base, draft};
    /* Without the prefix, a colon in the path would name a protocol. */
    g_autofree char *url = g_strconcat("file:", draft->temporary, NULL);
    int status = avformat_alloc_output_context2(&muxer->context, NULL, format, url);
    if (status < 0)
        return encoding_went_well(status, draft, error);
    muxer->context->flags |= AVFMT_FLAG_BITEXACT;
    AVStream *stream = avformat_new_stream(muxer->context, NULL);
    status = stream ? avcodec_parameters_from_context(stream->codecpar, encoder) : AVERROR(ENOMEM);
    if (!stream || status < 0)
        return encoding_went_well(status, draft, error);
    stream->time_base = encoder->time_base;
    stream->avg_frame_rate = encoder->framerate;

    AVDictionary *options = NULL;
    status = av_dict_parse_string(&options, settings, "=", ";", 0);
    if (status >= 0)
        status = avio_open(&muxer->context->pb, url, AVIO_FLAG_WRITE);
    if (status >= 0)
        status = avformat_write_header(muxer->context, &options);
    av_dict_free(&options);
    return writing_went_well(status, muxer, error);
}

gboolean muxer_write(Muxer *muxer, const FrameBatch *batch, GError **error)
{
    if (!encoding_went_well(batch->status, muxer->draft, error))
        return FALSE;
    int status = 0;
    for (guint i = 0; i < batch->packets->len && status >= 0; i++) {
        AVPacket *packet = batch->packets->pdata[i];
        packet->duration = 1;
        av_packet_rescale_ts(packet, muxer->tick, muxer->context->streams[0]->time_base);
        status = av_write_frame(muxer->context, packet);
    }
    return writing_went_well(status, muxer, error);
}

gboolean muxer_finish(Muxer *muxer, GError **error)
{
    return writing_went_well(av_write_trailer(muxer->context), muxer, error) &&
           writing_went_well(avio_closep(&muxer->context->pb), muxer, error);
}

void muxer_clear(Muxer *muxer)
{
    if (muxer->context)
        avio_closep(&muxer->context->pb);
    avformat_free_context(muxer->context);
}
