/* Warnings for flags that change nothing in the picture at hand. Presets are written for any view,
 * so their keys get none. */
#pragma once

#include "cli/options/options.h"
#include "render/views/view.h"

void unused_flags_warn(const Options *options, const View *view, const RenderContext *context);
