/* What the formats that libavcodec encodes have in common. Statuses are FFmpeg's. */
#pragma once

#include "render/outputs/output.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>

static inline void encoder_free(AVCodecContext *encoder)
{
    avcodec_free_context(&encoder);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AVCodecContext, encoder_free)

static inline void frame_free(void *frame)
{
    av_frame_free((AVFrame **)&frame);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AVFrame, frame_free)

/* Not yet open; NULL if memory is short. */
AVCodecContext *encoder_new(const char *name, Size size, enum AVPixelFormat format,
                            AVRational tick);

/* `settings` are "key=value;key=value". */
int encoder_open(AVCodecContext *encoder, const char *settings);

/* With room for its pixels; NULL if memory is short. */
AVFrame *frame_new(Size size, enum AVPixelFormat format);

/* Frames on their way through an encoder: a job for an OrderedPool. It owns both arrays' items. */
typedef struct {
    GPtrArray *frames, *packets;
    int status;
    gboolean primed; /* its first frame is the last of the batch before */
} FrameBatch;

FrameBatch *frame_batch_new(void);
void frame_batch_free(void *data);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FrameBatch, frame_batch_free)

/* Adds the packets that are ready. A NULL `frame` ends the stream. */
int encoder_feed(AVCodecContext *encoder, const AVFrame *frame, GPtrArray *packets);

typedef struct {
    AVFormatContext *context;
    AVRational tick;
    const Draft *draft;
} Muxer;

gboolean muxer_open(Muxer *muxer, const Draft *draft, const char *format,
                    const AVCodecContext *encoder, const char *settings, GError **error);
/* Writes the batch's packets, or reports that its encoding failed. */
gboolean muxer_write(Muxer *muxer, const FrameBatch *batch, GError **error);
gboolean muxer_finish(Muxer *muxer, GError **error);
void muxer_clear(Muxer *muxer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Muxer, muxer_clear)

/* TRUE unless the status is an error, which it then reports as one of encoding. */
gboolean encoding_went_well(int status, const Draft *draft, GError **error);
