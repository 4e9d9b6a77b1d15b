#include "render/shade.h"

static const rgba_t INSIDE = {0.3f, 0.1f, 0.16f, 1}; // the back of a one-sided face of clay
static const rgba_t WIRE = {0.012f, 0.014f, 0.025f, 1};
static const float WIRE_REACH = 0.42f * SAMPLES_ACROSS; // on each side of an edge
static const float OVERLAY_ROUGHNESS = 0.8f, MARK_GLOW = 0.3f;

// A place on a triangle, with the places a pixel to the right and a pixel below for the scale of textures.
typedef struct {
    const coat_t *coat;
    const int *corners;
    vec3 shares, right, below;
} hit_t;

static vec3 shares_at(const spot_t spots[3], float x, float y)
{
    vec3 shares;
    for (int k = 0; k < 3; k++) {
        const spot_t *a = &spots[(k + 1) % 3], *b = &spots[(k + 2) % 3];
        shares.at[k] = ((a->x - x) * (b->y - y) - (b->x - x) * (a->y - y)) * spots[k].zoom;
    }
    const float sum = shares.x + shares.y + shares.z;
    return sum != 0 ? v3_scale(shares, 1 / sum) : v3(1, 0, 0);
}

static hit_t hit_at(const scenery_t *scenery, int triangle, float x, float y)
{
    const int *corners = scenery->raster.corners + 3 * triangle;
    const spot_t *all = scenery->raster.spots, spots[3] = {all[corners[0]], all[corners[1]], all[corners[2]]};
    hit_t hit = {.coat = coat_of(scenery->subject, triangle), .corners = corners, .shares = shares_at(spots, x, y)};
    if (scenery->subject->textured) {
        hit.right = v3_sub(shares_at(spots, x + SAMPLES_ACROSS, y), hit.shares);
        hit.below = v3_sub(shares_at(spots, x, y + SAMPLES_ACROSS), hit.shares);
    }
    return hit;
}

static vec3 blend(const hit_t *hit, const vec3 *values)
{
    return v3_step(v3_step(v3_scale(values[hit->corners[0]], hit->shares.x), values[hit->corners[1]], hit->shares.y),
                   values[hit->corners[2]], hit->shares.z);
}

// White where there is no such map.
static rgba_t sample_map(const hit_t *hit, map_kind_t kind)
{
    const finish_map_t *map = &hit->coat->finish->maps[kind];
    if (!hit->coat->uvs[kind])
        return (rgba_t){1, 1, 1, 1};
    vec3 u, v;
    for (int k = 0; k < 3; k++) {
        const float *uv = hit->coat->uvs[kind] + 2 * (hit->corners[k] - hit->coat->first_point);
        u.at[k] = map->transform[0][0] * uv[0] + map->transform[0][1] * uv[1] + map->transform[0][2];
        v.at[k] = map->transform[1][0] * uv[0] + map->transform[1][1] * uv[1] + map->transform[1][2];
    }
    const float width = (float)map->image->levels[0].width, height = (float)map->image->levels[0].height;
    const float across = square(v3_dot(u, hit->right) * width) + square(v3_dot(v, hit->right) * height);
    const float down = square(v3_dot(u, hit->below) * width) + square(v3_dot(v, hit->below) * height);
    // The longer side of the footprint would blur a slanting face, and the shorter sparkle.
    const float footprint = 0.7f * sqrtf(greater(lesser(across, down), greater(across, down) / 4));
    return mipmap_sample(map->image, &map->sampler, v3_dot(u, hit->shares), v3_dot(v, hit->shares), footprint);
}

static rgba_t base_color(const hit_t *hit)
{
    const coat_t *coat = hit->coat;
    // Vertex colours on faces with no material are the whole of their colour.
    rgba_t color = coat->colors && coat->finish->is_clay ? (rgba_t){1, 1, 1, 1} : coat->finish->color;
    for (int c = 0; c < coat->color_width && c < 4; c++) {
        float value = 0;
        for (int k = 0; k < 3; k++)
            value += hit->shares.at[k] * coat->colors[(hit->corners[k] - coat->first_point) * coat->color_width + c];
        color[c] *= clamp(value, 0, 1);
    }
    return color * sample_map(hit, MAP_COLOR);
}

float surface_opacity(const scenery_t *scenery, int triangle, float x, float y)
{
    const hit_t hit = hit_at(scenery, triangle, x, y);
    return base_color(&hit)[3];
}

static vec3 bumped(const subject_t *subject, const hit_t *hit, vec3 normal)
{
    const rgba_t bump = 2 * sample_map(hit, MAP_NORMAL) - 1;
    const float strength = hit->coat->finish->maps[MAP_NORMAL].strength;
    const vec3 tangent = v3_unit(v3_reject(blend(hit, subject->tangents), normal)), across = v3_cross(normal, tangent);
    const float hand = v3_dot(across, blend(hit, subject->bitangents)) < 0 ? -1 : 1;
    return v3_unit(
        v3_step(v3_step(v3_scale(normal, bump[2]), tangent, bump[0] * strength), across, bump[1] * strength * hand));
}

static vec3 normal_at(const subject_t *subject, const hit_t *hit)
{
    vec3 normal = hit->coat->normals ? v3_unit(blend(hit, subject->normals)) : v3(0, 0, 0);
    if (!(v3_dot(normal, normal) > 0)) {
        const vec3 *points = subject->points, first = points[hit->corners[0]];
        normal =
            v3_unit(v3_cross(v3_toward(first, points[hit->corners[1]]), v3_toward(first, points[hit->corners[2]])));
    }
    return hit->coat->uvs[MAP_NORMAL] ? bumped(subject, hit, normal) : normal;
}

static void read_material(const hit_t *hit, speck_t *speck)
{
    const finish_t *finish = hit->coat->finish;
    const rgba_t metal = sample_map(hit, MAP_METALLIC_ROUGHNESS);
    speck->color = base_color(hit);
    speck->color[3] = finish->alpha == ALPHA_BLEND ? clamp(speck->color[3], 0, 1) : 1;
    speck->emitted =
        (rgba_t){finish->emissive.x, finish->emissive.y, finish->emissive.z} * sample_map(hit, MAP_EMISSIVE);
    speck->metallic = clamp(finish->metallic * metal[2], 0, 1);
    speck->roughness = clamp(finish->roughness * metal[1], 0, 1);
    speck->openness = lerp(1, sample_map(hit, MAP_OCCLUSION)[0], finish->maps[MAP_OCCLUSION].strength);
}

static rgba_t heat_color(float heat)
{
    static const rgba_t RAMP[] = {{0.42f, 0.42f, 0.44f, 1}, {0.03f, 0.15f, 0.85f, 1}, {0, 0.55f, 0.55f, 1},
                                  {0.15f, 0.7f, 0.04f, 1},  {0.95f, 0.7f, 0, 1},      {0.85f, 0.02f, 0.01f, 1}};
    static const float STOPS[] = {0, 0.05f, 0.25f, 0.5f, 0.75f, 1};
    int stop = 1;
    heat = clamp(heat, 0, 1);
    while (heat > STOPS[stop])
        stop++;
    return RAMP[stop - 1] +
           (RAMP[stop] - RAMP[stop - 1]) * ((heat - STOPS[stop - 1]) / (STOPS[stop] - STOPS[stop - 1]));
}

// Returns false if the look leaves this place its material.
static bool read_overlay(const scenery_t *scenery, const hit_t *hit, int triangle, speck_t *speck)
{
    const look_t *look = scenery->look;
    const int *corners = hit->corners;
    if (look->marks && look->marks[triangle]) {
        speck->color = rgba_of(scenery->subject->gamma, look->marks[triangle]);
        speck->emitted = speck->color * MARK_GLOW;
    } else if (look->heat) {
        speck->color =
            heat_color(v3_dot(hit->shares, v3(look->heat[corners[0]], look->heat[corners[1]], look->heat[corners[2]])));
    } else if (look->tints) {
        const vec3 tint = blend(hit, look->tints);
        speck->color = (rgba_t){tint.x, tint.y, tint.z, 1};
    } else {
        return false;
    }
    return true;
}

rgba_t surface_color(const scenery_t *scenery, int triangle, float x, float y)
{
    const subject_t *subject = scenery->subject;
    const hit_t hit = hit_at(scenery, triangle, x, y);
    vec3 sight;
    lens_ray(&scenery->lens, x, y, &sight);
    speck_t speck = {.place = blend(&hit, subject->points),
                     .normal = normal_at(subject, &hit),
                     .toward_eye = v3_unit(v3_scale(sight, -1)),
                     .roughness = OVERLAY_ROUGHNESS,
                     .openness = 1};
    const bool overlaid = read_overlay(scenery, &hit, triangle, &speck);
    if (!overlaid)
        read_material(&hit, &speck);
    if (raster_facing(&scenery->raster, triangle) < 0) {
        speck.normal = v3_scale(speck.normal, -1);
        if (!overlaid && !hit.coat->finish->double_sided)
            speck.color = INSIDE;
    }
    const rgba_t color = hit.coat->finish->unlit && !overlaid ? speck.color : light_speck(&scenery->lights, &speck);
    return color * (rgba_t){color[3], color[3], color[3], 1};
}

rgba_t with_wire(const scenery_t *scenery, int triangle, float x, float y, rgba_t color)
{
    static const float OPACITY = 0.85f;
    const int *corners = scenery->raster.corners + 3 * triangle;
    float nearest = INFINITY; // squared
    for (int k = 0; k < 3; k++) {
        const spot_t a = scenery->raster.spots[corners[k]], b = scenery->raster.spots[corners[(k + 1) % 3]];
        if (!(scenery->subject->diagonals[triangle] & (1U << (unsigned)k)))
            nearest =
                lesser(square((a.x - x) * (b.y - y) - (b.x - x) * (a.y - y)) / (square(a.x - b.x) + square(a.y - b.y)),
                       nearest);
    }
    return rgba_over(WIRE * (OPACITY * clamp(WIRE_REACH + 0.5f - sqrtf(nearest), 0, 1)), color);
}
