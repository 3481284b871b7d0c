#include "replay/readers/reader.h"

static gboolean probe(const Source *source)
{
    (void)source;
    return FALSE;
}

const Reader task_records_reader = {.probe = probe};
