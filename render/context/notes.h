/* What a reader of a frame or a page alone must be told. `notes` is a text_list. */
#pragma once

#include "render/context/render_state.h"

/* What every frame must say if a run is simulated, or else NULL. It is interned. */
const char *notes_of_simulation(const RenderState *state);

/* Ends a description with that note, if there is one, and frees the string. */
char *notes_end_description(const RenderState *state, GString *text);

/* Those that no frame may lack. The note of a simulation comes first. */
void notes_add_vital(const RenderState *state, GPtrArray *notes);

/* Returns whether there is one. */
gboolean notes_add_tile_selection(const Selection *selection, GPtrArray *notes);

/* That a trace is incomplete, fails a law or thrashes. */
void notes_add_doubts(const RenderState *state, GPtrArray *notes);
