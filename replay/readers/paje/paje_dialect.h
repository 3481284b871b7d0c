/* What a Paje file does not say, and what therefore depends on the program that wrote it. */
#pragma once

#include "replay/model/trace.h"
#include "replay/readers/io/input.h"

typedef struct {
    const char *writer;    /* NULL for the dialect of any writer that is not known */
    const char *signature; /* a regular expression that matches the head of its files */
    Time unit;
    const char *message_type;  /* the one type of link that is a message; NULL if all are */
    const char *rank_stem;     /* before the number in a rank's name, besides "rank" and "P#" */
    gboolean quotes_names;     /* always, so a further word on a line is no part of a name */
    gboolean keys_name_ranks;  /* see paje_keys.h */
    gboolean states_are_tasks; /* and not MPI's calls, so that none is a wait for a message */

    /* Advice that is appended to the warning about each lack. It starts with "; ", or is empty. */
    const char *cure_for_no_links, *cure_for_no_sizes;
} PajeDialect;

const PajeDialect *paje_dialect_of(const Source *source);
