/* Frames as PNG files with a palette, compressed side by side. */
#pragma once

#include "render/outputs/frame_source.h"

typedef gboolean (*PngTaker)(unsigned frame, const GByteArray *png, void *data, GError **error);

/* Hands each frame to `take`, in order. Only every `whole_every`th frame is whole: in the others,
 * pixels that have not changed are transparent. */
gboolean png_each_frame(FrameSource *frames, unsigned whole_every, PngTaker take, void *data,
                        GError **error);
