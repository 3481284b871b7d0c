/* StarPU's data.rec, which describes the handles, and tasks.rec, which says which each task used.
 */
#pragma once

#include "replay/readers/reader.h"
#include "replay/readers/starpu/starpu_log.h"

typedef struct {
    Source *data, *tasks; /* NULL where there is none */
} RecordFiles;

gboolean is_data_records(const Source *source);
gboolean is_task_records(const Source *source);

/* Finds both among the files that the user gave, or else beside the first source. */
gboolean record_files_find(const Reading *reading, RecordFiles *files, GError **error);

/* If the log has jobs already, this adds their operands; if not, it adds the jobs. */
gboolean task_records_read(Source *source, StarpuLog *log, GError **error);

/* Call after everything else is in the log, to which the records must belong. */
gboolean data_records_read(Source *source, StarpuLog *log, GError **error);
