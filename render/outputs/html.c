#include "render/outputs/output.h"
const Output html_output = {"html", MOTION_ALWAYS, INCLUDE_POSTER, .write = NULL};
