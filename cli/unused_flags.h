/* Warnings for flags that change nothing in the picture at hand. Presets are written for any view,
 * so their keys get none. */
#pragma once

#include "cli/options/options.h"
#include "render/views/view.h"

void unused_flags_warn(const Options *options, const View *view, const RenderContext *context);
/* The same for the keys of a storyboard's scene, which set that layer. Each warning starts with
 * `place`. */
void unused_keys_warn(const Options *options, unsigned layer, const char *place, const View *view,
                      const RenderContext *context);
