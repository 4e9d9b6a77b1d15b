// The colour of the model and of the ground at a place in the picture. Coordinates are in samples.
#pragma once

#include "render/light.h"
#include "render/raster.h"

enum { SAMPLES_ACROSS = 3 }; // a pixel, each way

typedef struct {
    const subject_t *subject;
    const look_t *look;
    lens_t lens;
    raster_t raster;
    lights_t lights;
    rgba_t background; // premultiplied, as are all results here
    float grid_step;   // metres
} scenery_t;

static inline rgba_t rgba_over(rgba_t front, rgba_t back)
{
    return front + back * (1 - front[3]);
}

static inline rgba_t rgba_of(const gamma_t *gamma, rgb_t color)
{
    return (rgba_t){gamma->to_linear[(color >> 16U) & 0xFFU], gamma->to_linear[(color >> 8U) & 0xFFU],
                    gamma->to_linear[color & 0xFFU], 1};
}

// shade.c
float surface_opacity(const scenery_t *scenery, int triangle, float x, float y);
rgba_t surface_color(const scenery_t *scenery, int triangle, float x, float y);
rgba_t with_wire(const scenery_t *scenery, int triangle, float x, float y, rgba_t color);

// ground.c
float grid_step_for(float size);
void ground_row(const scenery_t *scenery, int row, float *spare, rgba_t *colors); // over the background; one a pixel
bool is_underground(const scenery_t *scenery, float x, float y, float depth);

// overlay.c; the lens is in pixels
void draw_skeleton(arena_t *arena, pixels_t *picture, const subject_t *subject, const lens_t *lens);
void draw_rings(pixels_t *picture, const look_t *look, const lens_t *lens);
