/* The table of `compare` as a file: .csv, .md or .tex. */
#pragma once

#include "base/scratch.h"
#include "cli/options/options.h"
#include "replay/campaign/campaign.h"

typedef enum {
    TABLE_FILE_NONE,
    TABLE_FILE_CSV,
    TABLE_FILE_MARKDOWN,
    TABLE_FILE_LATEX,
} TableFormat;

/* By the extension. `path` may be NULL. */
TableFormat table_file_format(const char *path);

/* Checks all that can be checked of -o before the runs are read. */
Draft *table_file_open(const Options *options, GError **error);

gboolean table_file_write(Draft *draft, const Campaign *campaign, const Options *options,
                          GError **error);
