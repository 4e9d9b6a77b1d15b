#include "surface/bake/texels.h"

static const float WELL_WITHIN = 1e-3f; // a share under which a texel may lie on two triangles that merely touch

// Where all three are positive, the place is on the triangle.
static bool plane_shares(const vec3 *at, float x, float y, float shares[3])
{
    for (int k = 0; k < 3; k++) {
        const vec3 a = at[(k + 1) % 3], b = at[(k + 2) % 3];
        shares[k] = (a.x - x) * (b.y - y) - (a.y - y) * (b.x - x);
    }
    const float whole = shares[0] + shares[1] + shares[2];
    for (int k = 0; k < 3; k++)
        shares[k] /= whole;
    return whole != 0 && shares[0] >= 0 && shares[1] >= 0 && shares[2] >= 0;
}

float texel_shares(const texels_t *texels, int triangle, float x, float y, float shares[3])
{
    const vec3 *at = texels->corners + 3 * triangle, place = v3(x, y, 0);
    if (plane_shares(at, x, y, shares))
        return 0;
    float least = INFINITY;
    for (int k = 0; k < 3; k++) {
        const float along = segment_fraction(place, at[k], at[(k + 1) % 3]);
        const float distance = v3_distance_squared(place, v3_lerp(at[k], at[(k + 1) % 3], along));
        if (k == 0 || distance < least) {
            least = distance;
            shares[k] = 1 - along;
            shares[(k + 1) % 3] = along;
            shares[(k + 2) % 3] = 0;
        }
    }
    return sqrtf(least);
}

// An atlas that lies in another tile than the first is moved there, as repeating does.
static const vec3 *read_corners(arena_t *arena, const framed_t *model, int side)
{
    const gathered_t *gathered = &model->gathered;
    vec3 *corners = NEW(arena, vec3, 3 * gathered->soup.triangle_count);
    for (const span_t *span = gathered->spans; span < gathered->spans + gathered->span_count; span++) {
        const array_t *uvs = attributes_find(span_primitive(model->document, span)->attributes, "TEXCOORD_0");
        for (int t = span->first_triangle; t < span->first_triangle + span->triangle_count; t++) {
            vec3 *at = corners + 3 * t;
            for (int k = 0; k < 3; k++) {
                const size_t vertex = (size_t)(gathered->soup.corners[3 * t + k] - span->first_point);
                at[k] = v3(array_value(uvs, 2 * vertex), array_value(uvs, 2 * vertex + 1), 0);
            }
            const vec3 tile =
                v3(floorf((at[0].x + at[1].x + at[2].x) / 3), floorf((at[0].y + at[1].y + at[2].y) / 3), 0);
            for (int k = 0; k < 3; k++)
                at[k] = v3_scale(v3_sub(at[k], tile), (float)side);
        }
    }
    return corners;
}

typedef struct {
    int left, right, top, bottom; // texels, inclusive
} bounds_t;

static bounds_t bounds_of(const vec3 *at, int side, float margin)
{
    const vec3 low = v3_min(v3_min(at[0], at[1]), at[2]), high = v3_max(v3_max(at[0], at[1]), at[2]);
    const float last = (float)side - 1;
    return (bounds_t){(int)clamp(low.x - margin, 0, last), (int)clamp(high.x + margin, 0, last),
                      (int)clamp(low.y - margin, 0, last), (int)clamp(high.y + margin, 0, last)};
}

// Returns how many of its texels were another's.
static int claim_inside(texels_t *texels, int t)
{
    const bounds_t bounds = bounds_of(texels->corners + 3 * t, texels->side, 0);
    int taken = 0;
    for (int y = bounds.top; y <= bounds.bottom; y++)
        for (int x = bounds.left, i = y * texels->side + x; x <= bounds.right; x++, i++) {
            float shares[3];
            if (!plane_shares(texels->corners + 3 * t, (float)x + 0.5f, (float)y + 0.5f, shares))
                continue;
            taken += texels->inside[i] && lesser(lesser(shares[0], shares[1]), shares[2]) > WELL_WITHIN;
            texels->owners[i] = t;
            texels->inside[i] = true;
        }
    return taken;
}

static void claim_gutter(texels_t *texels, int t, float *distances)
{
    const float reach = GUTTER * sqrtf(2) + 0.01f;
    const bounds_t bounds = bounds_of(texels->corners + 3 * t, texels->side, GUTTER);
    for (int y = bounds.top; y <= bounds.bottom; y++)
        for (int x = bounds.left, i = y * texels->side + x; x <= bounds.right; x++, i++) {
            float shares[3];
            const float distance =
                texels->inside[i] ? INFINITY : texel_shares(texels, t, (float)x + 0.5f, (float)y + 0.5f, shares);
            if (distance <= reach && (texels->owners[i] < 0 || distance < distances[i])) {
                texels->owners[i] = t;
                distances[i] = distance;
            }
        }
}

texels_t texels_of(arena_t *arena, const framed_t *model, int side)
{
    const int count = model->gathered.soup.triangle_count;
    texels_t texels = {side, read_corners(arena, model, side), NEW(arena, int, side *side),
                       NEW(arena, bool, side *side), 0};
    for (int i = 0; i < side * side; i++)
        texels.owners[i] = -1;
    double area = 0, taken = 0;
    for (int t = 0; t < count; t++) {
        const vec3 *at = texels.corners + 3 * t;
        checkpoint(arena_context(arena), "laying out texels", (double)t / count);
        area += v3_length(v3_cross(v3_sub(at[1], at[0]), v3_sub(at[2], at[0]))) / 2;
        taken += claim_inside(&texels, t);
    }
    texels.overlap = area > 0 ? (float)fmax(taken / area, 1 - (double)side * side / area) : 1;
    arena_t *scratch = arena_open(arena);
    float *distances = NEW(scratch, float, side *side);
    for (int t = 0; t < count; t++)
        if (v3_length(model->facings[t]) > 0)
            claim_gutter(&texels, t, distances);
    arena_close(scratch);
    return texels;
}

int *nearest_known(arena_t *arena, const bool *known, int side)
{
    int *nearest = NEW(arena, int, side *side), count = 0;
    arena_t *scratch = arena_open(arena);
    int *waiting = NEW(scratch, int, side *side);
    bool *reached = COPY(scratch, bool, known, side *side);
    for (int i = 0; i < side * side; i++)
        if (known[i])
            waiting[count++] = nearest[i] = i;
    for (int next = 0; next < count; next++) {
        const int i = waiting[next], x = i % side;
        const int beside[4] = {x > 0 ? i - 1 : -1, x + 1 < side ? i + 1 : -1, i - side, i + side};
        for (int k = 0; k < 4; k++)
            if (beside[k] >= 0 && beside[k] < side * side && !reached[beside[k]]) {
                reached[beside[k]] = true;
                nearest[beside[k]] = nearest[i];
                waiting[count++] = beside[k];
            }
    }
    arena_close(scratch);
    return nearest;
}
