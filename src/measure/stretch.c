#include "measure/stretch.h"

static const float ONE_TEXEL = 1.0f / 1024; // of the UV square

const map_t *material_first_map(const document_t *document, int material)
{
    for (int m = 0; material >= 0 && m < MAP_COUNT; m++)
        if (document->materials.items[material].maps[m].texture >= 0)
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

uv_stretch_t measure_uv_stretch(arena_t *arena, const document_t *document, const gathered_t *gathered)
{
    uv_stretch_t stretch = {.share = 0};
    const soup_t *soup = &gathered->soup;
    double whole = 0, stretched = 0;
    for (const span_t *span = gathered->spans; span < gathered->spans + gathered->span_count; span++) {
        const primitive_t *primitive = span_primitive(document, span);
        const map_t *map = material_first_map(document, primitive->material);
        const array_t *set = map ? attributes_find_set(primitive->attributes, "TEXCOORD", map->uv_set) : NULL;
        if (!set || set->width != 2)
            continue;
        arena_t *scratch = arena_open(arena);
        const float *uvs = array_floats(scratch, set);
        const vec3 scale = map_scale(map);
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
                stretched += area;
                PUSH(arena, stretch.triangles, t);
            }
        }
        arena_close(scratch);
    }
    stretch.textured = whole > 0;
    stretch.share = whole > 0 ? (float)(stretched / whole) : 0;
    return stretch;
}
