#include "surface/parts/swatches.h"

#include "geom/sets.h"
#include "geom/surface.h"
#include "math/ranking.h"

#define LEAST_SHARE 0.01f // of the area, for a group of its own
#define CROWDED 0.2f      // the share of the area in lesser pieces at which pieces say little
#define DISTINCT 0.22f    // between two colours, in sRGB from 0 to 1

enum { SHADES = 6, BINS = SHADES * SHADES * SHADES }; // of the histogram of colours

// Each triangle's share of the area. They are all 0 if it has none.
static const float *area_shares(arena_t *arena, const primitive_t *primitive, const vec3 *points)
{
    const int count = primitive_triangle_count(primitive);
    float *areas = NEW(arena, float, count);
    double total = 0;
    for (int t = 0; t < count; t++) {
        const int *at = primitive->corners + 3 * t;
        areas[t] = v3_length(v3_cross(v3_sub(points[at[1]], points[at[0]]), v3_sub(points[at[2]], points[at[0]])));
        total += areas[t];
    }
    for (int t = 0; t < count && total > 0; t++)
        areas[t] = (float)(areas[t] / total);
    return areas;
}

static const vec3 *points_of(arena_t *arena, const primitive_t *primitive)
{
    return (const vec3 *)array_floats(arena, attributes_find(primitive->attributes, "POSITION"));
}

swatches_t swatches_by_piece(arena_t *arena, const primitive_t *primitive)
{
    const soup_t soup = {points_of(arena, primitive), primitive->corners, primitive->vertex_count,
                         primitive_triangle_count(primitive)};
    const float *shares = area_shares(arena, primitive, soup.points);
    swatches_t swatches = {.group_of = NEW(arena, int, soup.triangle_count)};
    if (shares[index_of_largest(shares, soup.triangle_count)] == 0)
        return swatches;
    const surface_t surface = surface_weld(arena, &soup);
    int *pieces = sets_create(arena, surface.point_count);
    for (int c = 0; c < primitive->corner_count; c++)
        sets_join(pieces, surface.point_of[soup.corners[c]], surface.point_of[soup.corners[next_corner(c)]]);
    const int count = sets_number(pieces, surface.point_count);
    float *sizes = NEW(arena, float, count), left = 1;
    int *groups = NEW(arena, int, count);
    for (int t = 0; t < soup.triangle_count; t++)
        sizes[pieces[surface.point_of[soup.corners[3 * t]]]] += shares[t];
    for (int p = index_of_largest(sizes, count); sizes[p] >= LEAST_SHARE && swatches.count < MOST_SWATCHES;
         p = index_of_largest(sizes, count)) {
        left -= sizes[p];
        sizes[p] = 0;
        swatches.labels[swatches.count] = "piece";
        groups[p] = swatches.count++;
    }
    for (int t = 0; t < soup.triangle_count; t++)
        swatches.group_of[t] = groups[pieces[surface.point_of[soup.corners[3 * t]]]];
    swatches.crowded = left > CROWDED;
    return swatches;
}

// The mean of an attribute's column over a triangle, by these shares of its corners.
static float mixed(const array_t *array, const int *corners, const float *shares, int column)
{
    float sum = 0;
    for (int k = 0; k < 3; k++)
        sum += shares[k] * array_value(array, (size_t)corners[k] * (size_t)array->width + (size_t)column);
    return sum;
}

typedef struct {
    const pixels_t *image; // or NULL
    const array_t *uvs, *tints;
    float offset[2], scale[2], rotation; // of the UVs
} paint_t;

static paint_t paint_of(arena_t *arena, const document_t *document, const primitive_t *primitive, pixels_t *images)
{
    paint_t paint = {.tints = attributes_find_set(primitive->attributes, "COLOR", 0)};
    const map_t *map = primitive->material < 0 ? NULL : &document->materials.items[primitive->material].maps[MAP_COLOR];
    const int image = !map || map->texture < 0 ? -1 : document->textures.items[map->texture].image;
    if (image < 0)
        return paint;
    if (!images[image].rgba)
        images[image] = pixels_decode(arena, document->images.items[image].bytes);
    paint.uvs = attributes_find_set(primitive->attributes, "TEXCOORD", map->uv_set);
    paint.image = paint.uvs && images[image].rgba ? &images[image] : NULL;
    const json_t *change = json_get(json_get(map->source, "extensions"), "KHR_texture_transform");
    paint.rotation = (float)json_number(json_get(change, "rotation"), 0);
    for (int i = 0; i < 2; i++) {
        paint.offset[i] = (float)json_number(json_at(json_get(change, "offset"), i), 0);
        paint.scale[i] = (float)json_number(json_at(json_get(change, "scale"), i), 1);
    }
    return paint;
}

// In sRGB.
static vec3 triangle_color(const paint_t *paint, const int *corners)
{
    static const float spots[3][3] = {{0.6f, 0.2f, 0.2f}, {0.2f, 0.6f, 0.2f}, {0.2f, 0.2f, 0.6f}};
    vec3 color = v3(0, 0, 0);
    for (int s = 0; s < 3; s++) {
        float texel[4] = {1, 1, 1, 1};
        if (paint->image) {
            const float u = paint->scale[0] * mixed(paint->uvs, corners, spots[s], 0);
            const float v = paint->scale[1] * mixed(paint->uvs, corners, spots[s], 1);
            const float cosine = cosf(paint->rotation), sine = sinf(paint->rotation);
            pixels_sample(paint->image, paint->offset[0] + cosine * u + sine * v,
                          paint->offset[1] - sine * u + cosine * v, texel);
        }
        for (int i = 0; i < 3; i++) {
            const float tint =
                paint->tints ? linear_to_srgb(clamp(mixed(paint->tints, corners, spots[s], i), 0, 1)) : 1;
            color.at[i] += clamp(texel[i] * tint, 0, 1) / 3;
        }
    }
    return color;
}

static int nearest_color(const vec3 *palette, int count, vec3 color)
{
    int best = 0;
    for (int i = 1; i < count; i++)
        best = v3_distance_squared(palette[i], color) < v3_distance_squared(palette[best], color) ? i : best;
    return best;
}

static const char *color_name(vec3 color)
{
    static const char *const names[] = {"black", "grey", "white", "red",    "orange", "yellow",
                                        "green", "cyan", "blue",  "purple", "brown",  "tan"};
    static const vec3 colors[] = {{{0.1f, 0.1f, 0.1f}}, {{0.5f, 0.5f, 0.5f}},  {{0.9f, 0.9f, 0.9f}},
                                  {{0.8f, 0.1f, 0.1f}}, {{0.9f, 0.5f, 0.1f}},  {{0.9f, 0.85f, 0.2f}},
                                  {{0.2f, 0.6f, 0.2f}}, {{0.2f, 0.75f, 0.8f}}, {{0.15f, 0.25f, 0.8f}},
                                  {{0.6f, 0.2f, 0.7f}}, {{0.45f, 0.3f, 0.2f}}, {{0.85f, 0.7f, 0.55f}}};
    return names[nearest_color(colors, COUNT_OF(colors), color)];
}

// The palette is the peaks of a histogram, commonest first, each well apart from those before it.
swatches_t swatches_by_color(arena_t *arena, const document_t *document, const primitive_t *primitive, pixels_t *images)
{
    const int count = primitive_triangle_count(primitive);
    const paint_t paint = paint_of(arena, document, primitive, images);
    const float *shares = area_shares(arena, primitive, points_of(arena, primitive));
    vec3 *colors = NEW(arena, vec3, count), sums[BINS] = {0}, palette[MOST_SWATCHES];
    float areas[BINS] = {0};
    for (int t = 0; t < count; t++) {
        colors[t] = triangle_color(&paint, primitive->corners + 3 * t);
        int bin = 0;
        for (int i = 0; i < 3; i++)
            bin = bin * SHADES + clamp_int((int)(colors[t].at[i] * SHADES), 0, SHADES - 1);
        areas[bin] += shares[t];
        sums[bin] = v3_step(sums[bin], colors[t], shares[t]);
    }
    swatches_t swatches = {.group_of = NEW(arena, int, count)};
    for (int b = index_of_largest(areas, BINS); areas[b] >= LEAST_SHARE && swatches.count < MOST_SWATCHES;
         b = index_of_largest(areas, BINS)) {
        const vec3 color = v3_scale(sums[b], 1 / areas[b]);
        areas[b] = 0;
        if (swatches.count && v3_distance(color, palette[nearest_color(palette, swatches.count, color)]) < DISTINCT)
            continue;
        swatches.labels[swatches.count] = color_name(color);
        palette[swatches.count++] = color;
    }
    for (int t = 0; t < count; t++)
        swatches.group_of[t] = nearest_color(palette, swatches.count, colors[t]);
    return swatches;
}
