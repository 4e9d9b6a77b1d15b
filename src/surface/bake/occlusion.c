#include "surface/bake/paint.h"

enum { BLOCK = 2 * GUTTER + 1, RAYS = BLOCK * BLOCK, MOST_LAYERS = 4 };
static const float REACH = 0.15f, CLEARANCE = 3e-4f; // in sizes of the source

// Spread as the cosine of their angle from the normal. Neighbouring texels get directions far apart.
static vec3 sky_direction(vec3 normal, int x, int y)
{
    static const float GOLDEN_ANGLE = 2.3999632f;
    const int index = (x % BLOCK * BLOCK + y % BLOCK) * 7 % RAYS;
    const float spread = ((float)index + 0.5f) / RAYS, angle = GOLDEN_ANGLE * (float)index;
    const vec3 right = v3_perpendicular(normal);
    const vec3 aside = v3_step(v3_scale(right, cosf(angle)), v3_cross(normal, right), sinf(angle));
    return v3_step(v3_scale(normal, sqrtf(1 - spread)), aside, sqrtf(spread));
}

bool sees_sky(const painting_t *painting, const hit_t *place, int x, int y)
{
    const framed_t *framed = &painting->source->framed;
    const soup_t *soup = &framed->gathered.soup;
    const float side = place->from_behind ? -1 : 1, clearance = CLEARANCE * framed->size, reach = REACH * framed->size;
    const vec3 facing = v3_scale(framed->facings[place->triangle], side);
    const vec3 normal = v3_scale(v3_unit(frame_at(framed, place->triangle, place->shares).normal), side);
    const vec3 from = v3_step(blend_at(soup, soup->points, place->triangle, place->shares), facing, clearance);
    vec3 way = sky_direction(normal, x, y);
    way = v3_step(way, facing, -2 * lesser(0, v3_dot(way, facing))); // never into its own face
    if (!painting->source->has_alpha)
        return !rays_blocked(painting->occluders, from, way, 0, reach);
    hit_t hit = {.distance = -clearance};
    for (int layer = 0; layer < MOST_LAYERS; layer++) {
        hit = rays_cast(painting->occluders, from, way, hit.distance + clearance, reach);
        if (hit.triangle < 0 || !is_see_through(painting->source, &hit))
            break;
    }
    return hit.triangle < 0;
}

// Replaces each value by the sum of its block's.
static void sum_blocks(float *values, float *spare, int side)
{
    memset(spare, 0, (size_t)side * (size_t)side * sizeof *spare);
    for (int shift = -GUTTER; shift <= GUTTER; shift++)
        for (int y = 0; y < side; y++)
            for (int x = shift < 0 ? -shift : 0, end = shift > 0 ? side - shift : side; x < end; x++)
                spare[y * side + x] += values[y * side + x + shift];
    memset(values, 0, (size_t)side * (size_t)side * sizeof *values);
    for (int shift = -GUTTER; shift <= GUTTER; shift++)
        for (int i = shift < 0 ? -shift * side : 0, end = (shift > 0 ? side - shift : side) * side; i < end; i++)
            values[i] += spare[i + shift * side];
}

// Only a texel inside a chart has a whole block, so only those count in the second averaging, which hides the blocks.
void apply_occlusion(arena_t *arena, const texels_t *texels, const bool *open, pixels_t *surface)
{
    static const float IN_GUTTER = 1e-3f; // the weight of the others, which serve a chart that is under a texel wide
    arena_t *scratch = arena_open(arena);
    const int side = texels->side, count = side * side;
    float *light = NEW(scratch, float, count), *weights = NEW(scratch, float, count),
          *spare = NEW(scratch, float, count);
    for (int i = 0; i < count; i++) {
        light[i] = open[i];
        weights[i] = texels->owners[i] >= 0;
    }
    sum_blocks(light, spare, side);
    sum_blocks(weights, spare, side);
    for (int i = 0; i < count; i++) {
        const float weight = texels->inside[i] ? 1 : IN_GUTTER * (float)(texels->owners[i] >= 0);
        light[i] = weight > 0 ? weight * light[i] / weights[i] : 0;
        weights[i] = weight;
    }
    sum_blocks(light, spare, side);
    sum_blocks(weights, spare, side);
    for (int i = 0; i < count; i++) {
        uint8_t *own = &surface->rgba[4 * (size_t)i];
        if (texels->owners[i] >= 0)
            *own = (uint8_t)lesser(*own, UINT8_MAX * light[i] / weights[i] + 0.5f);
    }
    arena_close(scratch);
}
