/* Warnings for flags that change nothing in the picture at hand. Presets are written for any view,
 * so their keys get none. */
#pragma once

#include "cli/options.h"
#include "render/picture.h"

void unused_flags_warn(const Options *options, const Picture *picture);
