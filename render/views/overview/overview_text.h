/* The text beside the overview's grid: the run's totals so far and, where there is room, how its
 * workers spend their time and what each holder has. */
#pragma once

#include "render/views/panel_text.h"

extern const PanelText overview_text;
