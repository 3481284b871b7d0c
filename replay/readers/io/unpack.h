/* Compression and tar, through libarchive. */
#pragma once

#include "replay/readers/io/input.h"

/* Fills in `head`, `head_size` and `packed`. */
gboolean unpack_head(Source *source, GError **error);

gboolean unpack_is_tar(const Source *source);

/* Writes the source's content to the new file `target`, and sets `cut`. */
gboolean unpack_file(Source *source, const char *target, GError **error);

/* Writes the tarball's regular files under the scratch folder `target`. */
gboolean unpack_tar(Source *source, const char *target, GError **error);

/* The first bytes of the tarball's first file of that name, with a NUL after them; or NULL. It
 * writes nothing to disk. The caller frees them. */
char *unpack_tar_head(Source *source, const char *name);
