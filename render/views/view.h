#pragma once

#include <glib.h>

GPtrArray *view_names(void);
