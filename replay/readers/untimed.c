#include "replay/readers/reader.h"

static gboolean probe(const Source *source)
{
    (void)source;
    return FALSE;
}

const Reader untimed_reader = {.probe = probe};
