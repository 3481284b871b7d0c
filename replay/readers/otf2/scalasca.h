/* Scalasca's trace.stat: each kind of wait that it found, with the worst instances. */
#pragma once

#include "replay/model/trace.h"
#include "replay/readers/io/input.h"

gboolean scalasca_probe(const Source *source);

/* Adds the instances as findings, longest first. A line that makes no sense is a fault of the
 * trace, not an error. */
gboolean scalasca_read(Source *source, Trace *trace, GError **error);
