/* The states and links of a Paje file, gathered for whichever reading of them fits its writer. */
#pragma once

#include "replay/readers/paje/paje_keys.h"
#include "replay/readers/states/state_track.h"

/* The states of one type on one container. Its track's states index the file's values. */
typedef struct {
    const PajeEntity *container, *type;
    StateTrack *track;
} PajeLane;

typedef struct {
    Time start, end; /* NEVER for an end that the file lacks */
    uint64_t bytes;
    uint32_t from, to; /* indices of containers */
    uint32_t line;
    uint32_t next; /* the link that waits behind it, with the same key */
    uint8_t sized;
    uint8_t is_message; /* as far as its type tells */
} PajeLink;

typedef struct {
    PajeFile *file;
    GArray *lanes, *links;
    GHashTable *lane_ids, *first_open, *last_open;
    PajeKeys *keys; /* NULL unless the writer's keys name the ranks */
} PajeContent;

#define PAJE_LANE(content, i) (&g_array_index((content)->lanes, PajeLane, i))
#define PAJE_LINK(content, i) (&g_array_index((content)->links, PajeLink, i))

/* Takes over `file`. */
PajeContent *paje_content_new(PajeFile *file);
void paje_content_free(PajeContent *content);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PajeContent, paje_content_free)

void paje_add_state(PajeContent *content, const PajeEvent *event);

/* Pairs the two ends, in either order, and returns the link's index. */
uint32_t paje_add_link_end(PajeContent *content, const PajeEvent *event);

/* Whether the link has both its ends. One that lacks either is counted as a fault. */
gboolean paje_link_is_whole(const PajeContent *content, const PajeLink *link);

/* As state_track_stays(). Open states end when the lane's container, or one that holds it, is
 * destroyed; or else at the file's last time. */
void paje_lane_stays(const PajeContent *content, const PajeLane *lane, TakeStay take, void *data);
