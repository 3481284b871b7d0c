/* The move from one picture of some runs to another that shows other tiles of them. Each grid
 * glides to its new place, and pans and zooms over its whole matrix as it goes. */
#pragma once

#include "render/picture.h"

typedef struct Camera Camera;

typedef struct {
    Picture *picture; /* must outlive the camera */
    Moment moment;
} CameraStop;

/* NULL unless the pictures are of the same runs, and have other regions of a matrix. */
Camera *camera_new(CameraStop from, CameraStop to, PaletteBuilder *palette);
void camera_free(Camera *camera);

/* `part` goes from 0 to 1 through the move. The caller owns the scene. */
Scene *camera_scene_new(Camera *camera, double part);
