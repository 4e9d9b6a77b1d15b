#include "samples/texture.h"

#include <spng.h>
#include <stdlib.h>
#include <string.h>

#include "samples/field.h"

enum {
    SIDE = 1024,  // texels
    BLEED = 2,    // texels that a chart's colour spreads beyond it, for filtering
    EYE_ZOOM = 4, // eyes are small, and looked at
};

typedef struct {
    uint8_t rgb[SIDE * SIDE][3];
    uint8_t ring[SIDE * SIDE]; // 0 where nothing is painted, 1 inside a chart, more in its bleed
} canvas_t;

static void paint_texel(canvas_t *canvas, int texel, vec3 colour)
{
    for (int i = 0; i < 3; i++)
        canvas->rgb[texel][i] = (uint8_t)(colour.at[i] + 0.5f);
    canvas->ring[texel] = 1;
}

static float twice_area(vec3 a, vec3 b, vec3 c)
{
    return v3_cross(v3_sub(b, a), v3_sub(c, a)).z;
}

// `flat` is in texels.
static void paint_triangle(canvas_t *canvas, const field_t *field, const vec3 flat[3], const vec3 points[3])
{
    const vec3 low = v3_min(flat[0], v3_min(flat[1], flat[2])), high = v3_max(flat[0], v3_max(flat[1], flat[2]));
    const float area = twice_area(flat[0], flat[1], flat[2]);
    for (int y = (int)low.y; y <= (int)high.y && area != 0; y++)
        for (int x = (int)low.x; x <= (int)high.x; x++) {
            const vec3 centre = v3(x + 0.5f, y + 0.5f, 0);
            const float u = twice_area(flat[0], centre, flat[2]) / area,
                        v = twice_area(flat[0], flat[1], centre) / area;
            if (u < 0 || v < 0 || u + v > 1)
                continue;
            const vec3 point = v3_step(v3_lerp(points[0], points[1], u), v3_sub(points[2], points[0]), v);
            paint_texel(canvas, y * SIDE + x, field_colour(field, point));
        }
    // A sliver may cover no texel's centre.
    for (int i = 0; i < 3; i++) {
        const int texel = (int)flat[i].y * SIDE + (int)flat[i].x;
        if (!canvas->ring[texel])
            paint_texel(canvas, texel, field_colour(field, points[i]));
    }
}

static void paint_piece(canvas_t *canvas, const sample_t *sample, const atlas_t *atlas, int index)
{
    const sample_piece_t *piece = &sample->pieces.items[index];
    for (int triangle = piece->first_triangle; triangle < piece->first_triangle + piece->triangle_count; triangle++) {
        vec3 flat[3], points[3];
        for (int i = 0; i < 3; i++) {
            const int vertex = atlas->corners[3 * triangle + i];
            flat[i] = v3(SIDE * atlas->uvs[2 * vertex], SIDE * atlas->uvs[2 * vertex + 1], 0);
            points[i] = sample->soup.points[atlas->point_of[vertex]];
        }
        paint_triangle(canvas, sample->fields[index], flat, points);
    }
}

static void bleed(canvas_t *canvas, int ring)
{
    static const int steps[] = {-1, 1, -SIDE, SIDE, -SIDE - 1, -SIDE + 1, SIDE - 1, SIDE + 1};
    for (int texel = SIDE + 1; texel < SIDE * SIDE - SIDE - 1; texel++)
        for (int i = 0; i < COUNT_OF(steps) && canvas->ring[texel] == ring; i++)
            if (!canvas->ring[texel + steps[i]]) {
                memcpy(canvas->rgb[texel + steps[i]], canvas->rgb[texel], 3);
                canvas->ring[texel + steps[i]] = (uint8_t)(ring + 1);
            }
}

static bytes_t encode(arena_t *arena, const canvas_t *canvas)
{
    spng_ctx *encoder = spng_ctx_new(SPNG_CTX_ENCODER);
    struct spng_ihdr header = {.width = SIDE, .height = SIDE, .bit_depth = 8, .color_type = SPNG_COLOR_TYPE_TRUECOLOR};
    int error = spng_set_option(encoder, SPNG_ENCODE_TO_BUFFER, 1) || spng_set_ihdr(encoder, &header) ||
                spng_set_option(encoder, SPNG_FILTER_CHOICE, SPNG_DISABLE_FILTERING) ||
                spng_encode_image(encoder, canvas->rgb, sizeof canvas->rgb, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    size_t size = 0;
    void *png = error ? NULL : spng_get_png_buffer(encoder, &size, &error);
    spng_ctx_free(encoder);
    if (!png)
        fail(arena_context(arena), FAILURE_MEMORY, "out of memory while encoding the texture");
    arena_adopt(arena, png, free);
    return (bytes_t){png, size};
}

baked_t texture_bake(arena_t *arena, const sample_t *sample)
{
    arena_t *scratch = arena_open(arena);
    float *zoom = NEW(scratch, float, sample->soup.triangle_count);
    for (int i = 0; i < sample->pieces.count; i++) {
        const sample_piece_t *piece = &sample->pieces.items[i];
        for (int j = 0; j < piece->triangle_count; j++)
            zoom[piece->first_triangle + j] = strcmp(piece->name, "eyes") == 0 ? EYE_ZOOM : 1;
    }
    baked_t baked = {.atlas = atlas_build(arena, &sample->soup, zoom, (2.0f * BLEED + 2) / SIDE)};
    canvas_t *canvas = NEW(scratch, canvas_t, 1);
    for (int i = 0; i < sample->pieces.count; i++)
        paint_piece(canvas, sample, &baked.atlas, i);
    for (int ring = 1; ring <= BLEED; ring++)
        bleed(canvas, ring);
    baked.png = encode(arena, canvas);
    arena_close(scratch);
    return baked;
}
