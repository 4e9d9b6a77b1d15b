// The ground is never solid: it is a grid and shadows laid over the background.
#include "render/shade.h"

static const float CELLS_ACROSS = 12; // at most, along the model's size
static const float LINE_OPACITY = 0.32f, SLAB_OPACITY = 0.22f;
static const float FADE = 1.1f;     // the grid's reach from the model, in its sizes
static const float EDGE_ON = 1e-3f; // the slope of sight under which an orthographic camera sees no plane
static const float SUNK = 2e-3f;    // of the model's size: how far under the ground is still on it

// 1, 2 or 5 times a power of ten.
float grid_step_for(float size)
{
    const float least = size / CELLS_ACROSS, decade = powf(10, floorf(log10f(least)));
    if (least <= 2 * decade)
        return 2 * decade;
    return least <= 5 * decade ? 5 * decade : 10 * decade;
}

static bool ground_place(const scenery_t *scenery, float x, float y, vec3 *place)
{
    vec3 sight;
    const vec3 origin = lens_ray(&scenery->lens, x, y, &sight);
    const float depth = (scenery->subject->floor - origin.y) / sight.y;
    *place = v3_step(origin, sight, depth);
    return sight.y < -EDGE_ON && depth * scenery->lens.camera.convergence > -1;
}

// How much of a pixel the nearest line covers, where the pixel spans `blur` metres. Lines fade before they crowd.
static float line_share(float coordinate, float step, float blur)
{
    const float distance = fabsf(coordinate - step * rintf(coordinate / step));
    return clamp(1 - distance / blur, 0, 1) * clamp(1.2f - 4 * blur / step, 0, 1);
}

// Dark on a light background, and light on a dark one.
static rgba_t ink(const scenery_t *scenery, float opacity)
{
    const float tone = !scenery->look->transparent && scenery->background[1] < 0.15f ? 0.25f : 0.02f;
    return (rgba_t){tone, tone, 1.3f * tone, 1} * opacity;
}

// From the side, the ground is a slab with the grid's lines down it.
static rgba_t slab_color(const scenery_t *scenery, float x, float y)
{
    vec3 sight;
    const vec3 place = lens_ray(&scenery->lens, x, y, &sight);
    const float pixel = SAMPLES_ACROSS / scenery->lens.scale;
    const float line =
        scenery->look->no_grid ? 0 : line_share(v3_dot(place, scenery->lens.camera.right), scenery->grid_step, pixel);
    return ink(scenery, clamp((scenery->subject->floor - place.y) / pixel + 0.5f, 0, 1) * SLAB_OPACITY * (1 + line));
}

static float grid_share(const scenery_t *scenery, float x, float y, vec3 place)
{
    const subject_t *subject = scenery->subject;
    const vec3 middle = extent_middle(subject->extent);
    const float near = 1 - (square(place.x - middle.x) + square(place.z - middle.z)) / square(FADE * subject->size);
    vec3 right, below;
    if (near <= 0 || !ground_place(scenery, x + SAMPLES_ACROSS, y, &right) ||
        !ground_place(scenery, x, y + SAMPLES_ACROSS, &below))
        return 0;
    float share = 0;
    for (int axis = 0; axis < 3; axis += 2) {
        const float blur = sqrtf(square(right.at[axis] - place.at[axis]) + square(below.at[axis] - place.at[axis]));
        share = greater(share, line_share(place.at[axis], scenery->grid_step, blur));
    }
    return square(near) * (share + 0.25f);
}

rgba_t ground_color(const scenery_t *scenery, float x, float y)
{
    const camera_t *camera = &scenery->lens.camera;
    vec3 place;
    if (camera->convergence == 0 && fabsf(camera->ahead.y) <= EDGE_ON)
        return slab_color(scenery, x, y);
    if (!ground_place(scenery, x, y, &place))
        return (rgba_t){0};
    const rgba_t grid = ink(scenery, scenery->look->no_grid ? 0 : LINE_OPACITY * grid_share(scenery, x, y, place));
    return rgba_over((rgba_t){0, 0, 0, ground_shadow(&scenery->lights, place)}, grid);
}

bool is_underground(const scenery_t *scenery, float x, float y, float depth)
{
    vec3 sight;
    const vec3 origin = lens_ray(&scenery->lens, x, y, &sight);
    const float height = origin.y + sight.y * depth / (1 - depth * scenery->lens.camera.convergence);
    return height < scenery->subject->floor - SUNK * scenery->subject->size;
}
