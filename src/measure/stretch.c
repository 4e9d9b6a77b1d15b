#include "measure/stretch.h"

#include "image/pixels.h"

enum { LOOKS = 200, MOST_LOOKED_AT = 2048 * 2048 }; // places in a texture; its pixels, beyond which it is no palette
static const float GRAIN = 1.0f / 128;              // of the UV square
static const float DETAIL = 0.012f;                 // how far a colour is from the mean of those a grain to either side
static const float FEW_DETAILED = 0.15f;            // of the places
static const float SLIGHT = 0.02f;                  // of the textured area: not worth decoding an image for
static const float ONE_TEXEL = 1.0f / 1024;         // of the UV square

// Strands on see-through cards are drawn out on purpose, so such a material gives none.
static const map_t *first_map(const document_t *document, int material)
{
    for (int m = 0; material >= 0 && m < MAP_COUNT; m++)
        if (document->materials.items[material].maps[m].texture >= 0 &&
            document->materials.items[material].alpha == ALPHA_OPAQUE)
            return &document->materials.items[material].maps[m];
    return NULL;
}

// `a` and `b` are two sides of a triangle, and `p` and `q` the same in UV space. With singular values s and t of the
// map between them, the sum below is (s / t + t / s) times the product of the two areas, doubled each.
static bool is_stretched(vec3 a, vec3 b, vec3 p, vec3 q, float doubled_area)
{
    if (greater(v3_dot(p, p), v3_dot(q, q)) < square(ONE_TEXEL))
        return false;
    const double sum =
        (double)v3_dot(p, p) * v3_dot(b, b) + (double)v3_dot(q, q) * v3_dot(a, a) - 2.0 * v3_dot(p, q) * v3_dot(a, b);
    return sum > (MOST_STRETCH + 1.0 / MOST_STRETCH) * doubled_area * fabsf(v3_cross(p, q).z);
}

// KHR_texture_transform may scale U and V differently, as it does to unpack quantised UVs.
static vec3 map_scale(const map_t *map)
{
    const json_t *scale = json_get(json_get(json_get(map->source, "extensions"), "KHR_texture_transform"), "scale");
    return v3((float)json_number(json_at(scale, 0), 1), (float)json_number(json_at(scale, 1), 1), 0);
}

static bool has_detail(const pixels_t *pixels, vec3 uv)
{
    float middle[4], before[4], after[4];
    pixels_sample(pixels, uv.x, uv.y, middle);
    for (int axis = 0; axis < 2; axis++) {
        const float u = axis ? 0 : GRAIN, v = axis ? GRAIN : 0;
        pixels_sample(pixels, uv.x - u, uv.y - v, before);
        pixels_sample(pixels, uv.x + u, uv.y + v, after);
        for (int c = 0; c < 3; c++)
            if (fabsf((before[c] + after[c]) / 2 - middle[c]) > DETAIL)
                return true;
    }
    return false;
}

typedef struct {
    LIST(int) triangles; // that are stretched
    LIST(vec3) uvs;      // of their middles
    double area;
} strain_t;

// Flat colours and even gradients look the same however they are drawn out.
static bool is_palette(arena_t *arena, const image_t *image, const strain_t *strain)
{
    int width = 0, height = 0, detailed = 0;
    if (image->missing || !image_measure(image->bytes, &width, &height) || (int64_t)width * height > MOST_LOOKED_AT)
        return false;
    arena_t *scratch = arena_open(arena);
    const pixels_t pixels = pixels_decode(scratch, image->bytes);
    const bool decoded = pixels.rgba;
    for (int i = 0; i < LOOKS && decoded; i++)
        detailed += has_detail(&pixels, strain->uvs.items[(int64_t)i * strain->uvs.count / LOOKS]);
    arena_close(scratch);
    return decoded && (float)detailed < FEW_DETAILED * LOOKS;
}

// Returns the span's area, doubled.
static double measure_span(arena_t *arena, const soup_t *soup, const span_t *span, const array_t *set, vec3 scale,
                           strain_t *strain)
{
    const float *uvs = array_floats(arena, set);
    double whole = 0;
    for (int t = span->first_triangle; t < span->first_triangle + span->triangle_count; t++) {
        vec3 at[3], uv[3];
        for (int k = 0; k < 3; k++) {
            const int point = soup->corners[3 * t + k], vertex = point - span->first_point;
            at[k] = soup->points[point];
            uv[k] = v3(scale.x * uvs[2 * vertex], scale.y * uvs[2 * vertex + 1], 0);
        }
        const vec3 a = v3_sub(at[1], at[0]), b = v3_sub(at[2], at[0]);
        const float area = v3_length(v3_cross(a, b));
        whole += area;
        if (area > 0 && is_stretched(a, b, v3_sub(uv[1], uv[0]), v3_sub(uv[2], uv[0]), area)) {
            strain->area += area;
            PUSH(arena, strain->triangles, t);
            PUSH(arena, strain->uvs, v3_scale(v3_add(v3_add(uv[0], uv[1]), uv[2]), 1.0f / 3));
        }
    }
    return whole;
}

uv_stretch_t measure_uv_stretch(arena_t *arena, const document_t *document, const gathered_t *gathered)
{
    arena_t *scratch = arena_open(arena);
    strain_t *strains = NEW(scratch, strain_t, document->images.count);
    double whole = 0, stretched = 0;
    for (const span_t *span = gathered->spans; span < gathered->spans + gathered->span_count; span++) {
        const primitive_t *primitive = span_primitive(document, span);
        const map_t *map = first_map(document, primitive->material);
        const array_t *set = map ? attributes_find_set(primitive->attributes, "TEXCOORD", map->uv_set) : NULL;
        const int image = set ? document->textures.items[map->texture].image : -1;
        if (image >= 0 && set->width == 2)
            whole += measure_span(scratch, &gathered->soup, span, set, map_scale(map), &strains[image]);
    }
    uv_stretch_t stretch = {.share = 0};
    for (int i = 0; i < document->images.count; i++) {
        if (strains[i].area <= SLIGHT * whole || is_palette(scratch, &document->images.items[i], &strains[i]))
            continue;
        stretched += strains[i].area;
        for (int t = 0; t < strains[i].triangles.count; t++)
            PUSH(arena, stretch.triangles, strains[i].triangles.items[t]);
    }
    stretch.share = whole > 0 ? (float)(stretched / whole) : 0;
    arena_close(scratch);
    return stretch;
}
