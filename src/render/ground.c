// The ground is never solid: it is a grid and shadows laid over the background.
#include "render/shade.h"

static const float CELLS_ACROSS = 16; // at most, along the model's size
static const float LINE_OPACITY = 0.36f, SLAB_OPACITY = 0.22f;
static const float TINT = 0.2f;          // of a line's opacity, between the lines
static const float SHADOW_BORDER = 0.1f; // of the picture's width: shadows fade there, so that no side cuts one off
static const float FADE = 1.1f;          // the grid's reach from the model, in its sizes
static const float EDGE_ON = 1e-3f;      // the slope of sight under which an orthographic camera sees no plane
static const float SUNK = 2e-3f;         // of the model's size: how far under the ground is still on it
static const float MOST_CELLS = 1e6f;    // from the origin; further out, a float cannot place a line

// 1, 2 or 5 times a power of ten.
float grid_step_for(float size)
{
    const float least = size / CELLS_ACROSS, decade = powf(10, floorf(log10f(least)));
    if (least <= 2 * decade)
        return 2 * decade;
    return least <= 5 * decade ? 5 * decade : 10 * decade;
}

// What a row of pixels sees of the ground. The camera never rolls, so all of the row is at one depth.
static bool ground_line(const scenery_t *scenery, int row, line_t *line)
{
    const lens_t *lens = &scenery->lens;
    vec3 sight;
    const vec3 origin = lens_ray(lens, 0.5f * SAMPLES_ACROSS, ((float)row + 0.5f) * SAMPLES_ACROSS, &sight);
    const float depth = (scenery->subject->floor - origin.y) / sight.y, away = 1 + depth * lens->camera.convergence;
    *line = (line_t){v3_step(origin, sight, depth), v3_scale(lens->camera.right, away * SAMPLES_ACROSS / lens->scale),
                     scenery->look->width};
    return sight.y < -EDGE_ON && away > 0;
}

// How much of a pixel the nearest line covers, where the pixel spans `blur` metres. Lines fade before they crowd.
static inline float line_share(float coordinate, float step, float blur)
{
    const float cells = lesser(fabsf(coordinate / step), MOST_CELLS);
    const float distance = step * fabsf(cells - (float)(int)(cells + 0.5f));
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

static void draw_grid(const scenery_t *scenery, const line_t *line, const line_t *below, rgba_t *colors)
{
    const vec3 middle = extent_middle(scenery->subject->extent);
    const float fade = 1 / square(FADE * scenery->subject->size);
    const rgba_t color = ink(scenery, LINE_OPACITY);
    for (int i = 0; i < line->count; i++) {
        const vec3 place = v3_step(line->start, line->step, (float)i);
        const float near = 1 - (square(place.x - middle.x) + square(place.z - middle.z)) * fade;
        if (!(near > 0))
            continue;
        const vec3 down = v3_sub(v3_step(below->start, below->step, (float)i), place);
        const float share =
            greater(line_share(place.x, scenery->grid_step, sqrtf(square(line->step.x) + square(down.x))),
                    line_share(place.z, scenery->grid_step, sqrtf(square(line->step.z) + square(down.z))));
        colors[i] = rgba_over(color * (square(near) * (share + TINT)), colors[i]);
    }
}

void ground_row(const scenery_t *scenery, int row, float *spare, rgba_t *colors)
{
    const camera_t *camera = &scenery->lens.camera;
    const bool edge_on = camera->convergence == 0 && fabsf(camera->ahead.y) <= EDGE_ON;
    for (int i = 0; edge_on && i < scenery->look->width; i++)
        colors[i] = rgba_over(
            slab_color(scenery, ((float)i + 0.5f) * SAMPLES_ACROSS, ((float)row + 0.5f) * SAMPLES_ACROSS), colors[i]);
    line_t line, below;
    if (!ground_line(scenery, row, &line) || !ground_line(scenery, row + 1, &below))
        return;
    if (!scenery->look->no_grid)
        draw_grid(scenery, &line, &below, colors);
    ground_shadows(&scenery->lights, &line, spare);
    const float fade = 1 / (SHADOW_BORDER * (float)line.count);
    const float above = lesser((float)(scenery->look->height - 1 - row) * 2 * fade, 1);
    for (int i = 0; i < line.count; i++) {
        const float within = lesser(lesser((float)i, (float)(line.count - 1 - i)) * fade, 1);
        colors[i] = rgba_over((rgba_t){0, 0, 0, spare[i] * within * above}, colors[i]);
    }
}

bool is_underground(const scenery_t *scenery, float x, float y, float depth)
{
    vec3 sight;
    const vec3 origin = lens_ray(&scenery->lens, x, y, &sight);
    const float height = origin.y + sight.y * depth / (1 - depth * scenery->lens.camera.convergence);
    return height < scenery->subject->floor - SUNK * scenery->subject->size;
}
