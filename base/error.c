#include "base/error.h"

GQuark tilereel_error_quark(void)
{
    return g_quark_from_static_string("tilereel-error");
}
