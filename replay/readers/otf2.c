#include "replay/readers/reader.h"

static gboolean probe(const Source *source)
{
    (void)source;
    return FALSE;
}

const Reader otf2_reader = {.probe = probe};
