// Draws a head's depth and colour from the front.
#include "surface/face.h"

#include "body/joints.h"
#include "geom/surface.h"
#include "image/pixels.h"

typedef struct {
    const material_t *material; // or NULL
    int material_index;
    const pixels_t *image;
    const float *uvs, *colors; // or NULL
    int color_width;
} paint_t;

static paint_t paint_of(arena_t *arena, const document_t *document, const primitive_t *primitive, pixels_t *images)
{
    const array_t *colors = attributes_find(primitive->attributes, "COLOR_0");
    paint_t paint = {.material_index = primitive->material,
                     .colors = colors ? array_floats(arena, colors) : NULL,
                     .color_width = colors ? colors->width : 0};
    if (primitive->material < 0)
        return paint;
    paint.material = &document->materials.items[primitive->material];
    const map_t *map = &paint.material->maps[MAP_COLOR];
    const int image = map->texture < 0 ? -1 : document->textures.items[map->texture].image;
    const array_t *uvs = attributes_find_set(primitive->attributes, "TEXCOORD", map->uv_set);
    if (image < 0 || !uvs)
        return paint;
    if (!images[image].rgba)
        images[image] = pixels_decode(arena, document->images.items[image].bytes);
    paint.image = &images[image];
    paint.uvs = images[image].rgba ? array_floats(arena, uvs) : NULL;
    return paint;
}

static float blend(const float *values, int width, int column, const int vertices[3], vec3 shares)
{
    return v3_dot(shares, v3(values[vertices[0] * width + column], values[vertices[1] * width + column],
                             values[vertices[2] * width + column]));
}

// Returns false where the surface is seen through.
static bool shade(const paint_t *paint, const int vertices[3], vec3 shares, vec3 *color)
{
    float rgba[4] = {1, 1, 1, 1};
    if (paint->uvs)
        pixels_sample(paint->image, blend(paint->uvs, 2, 0, vertices, shares),
                      blend(paint->uvs, 2, 1, vertices, shares), rgba);
    for (int c = 0; c < 3; c++) {
        const float tint = paint->colors ? blend(paint->colors, paint->color_width, c, vertices, shares) : 1;
        color->at[c] = linear_to_srgb(
            clamp(srgb_to_linear(rgba[c]) * tint * (paint->material ? paint->material->color[c] : 1), 0, 1));
    }
    return !paint->material || paint->material->alpha == ALPHA_OPAQUE || rgba[3] * paint->material->color[3] > 0.5f;
}

static float turn_of(vec3 a, vec3 b, vec3 c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static void draw_triangle(portrait_t *portrait, const paint_t *paint, const int *points, int first_point,
                          portrait_pixel_t drawn)
{
    vec3 at[3];
    int vertices[3];
    for (int k = 0; k < 3; k++) {
        const vec3 point = portrait->gathered.soup.points[points[k]];
        at[k] = v3((point.x - portrait->left) / portrait->step, (point.y - portrait->bottom) / portrait->step, point.z);
        vertices[k] = points[k] - first_point;
    }
    const float area = turn_of(at[0], at[1], at[2]);
    const vec3 low = v3_min(at[0], v3_min(at[1], at[2])), high = v3_max(at[0], v3_max(at[1], at[2]));
    for (int y = (int)clamp(low.y, 0, PORTRAIT_SIZE); y < PORTRAIT_SIZE && (float)y < high.y && area != 0; y++)
        for (int x = (int)clamp(low.x, 0, PORTRAIT_SIZE); x < PORTRAIT_SIZE && (float)x < high.x; x++) {
            const vec3 p = v3((float)x + 0.5f, (float)y + 0.5f, 0);
            const vec3 shares =
                v3_scale(v3(turn_of(p, at[1], at[2]), turn_of(at[0], p, at[2]), turn_of(at[0], at[1], p)), 1 / area);
            portrait_pixel_t *pixel = &portrait->pixels[y * PORTRAIT_SIZE + x];
            drawn.depth = v3_dot(shares, v3(at[0].z, at[1].z, at[2].z));
            if (lesser(shares.x, lesser(shares.y, shares.z)) > -1e-5f &&
                (!pixel->covered || drawn.depth > pixel->depth) && shade(paint, vertices, shares, &drawn.color))
                *pixel = drawn;
        }
}

// Fills each point's share in the head, with all that hangs from it, and the eye that it belongs to.
static void weigh_points(const skeleton_t *skeleton, rig_weights_t weights, int count, float *shares, side_t *eyes)
{
    for (size_t slot = 0; slot < (size_t)count * (size_t)weights.width; slot++) {
        const joint_t *joint = &skeleton->joints.items[weights.joints[slot]];
        while ((joint->role.part == PART_NONE || joint->role.part == PART_EXTRA) && joint->parent >= 0)
            joint = &skeleton->joints.items[joint->parent];
        if (joint->role.part >= PART_HEAD && joint->role.part <= PART_EYE)
            shares[slot / (size_t)weights.width] += weights.amounts[slot];
        if (joint->role.part == PART_EYE && weights.amounts[slot] > 0.5f)
            eyes[slot / (size_t)weights.width] = joint->role.side;
    }
}

static int leader_of(int *leaders, int point)
{
    while (leaders[point] != point)
        point = leaders[point] = leaders[leaders[point]];
    return point;
}

// For each point, a number that its connected surface shares.
static const int *find_pieces(arena_t *arena, const soup_t *soup)
{
    const surface_t surface = surface_weld(arena, soup);
    int *leaders = NEW(arena, int, surface.point_count), *pieces = NEW(arena, int, soup->point_count);
    for (int p = 0; p < surface.point_count; p++)
        leaders[p] = p;
    for (int c = 0; c < 3 * surface.triangle_count; c++) {
        const int leader = leader_of(leaders, surface.corners[next_corner(c)]);
        leaders[leader_of(leaders, surface.corners[c])] = leader;
    }
    for (int p = 0; p < soup->point_count; p++)
        pieces[p] = leader_of(leaders, surface.point_of[p]);
    return pieces;
}

static void frame_head(portrait_t *portrait, vec3 joint)
{
    vec3 low = joint, high = joint;
    for (int p = 0; p < portrait->gathered.soup.point_count; p++)
        if (portrait->shares[p] > 0.5f) {
            low = v3_min(low, portrait->gathered.soup.points[p]);
            high = v3_max(high, portrait->gathered.soup.points[p]);
        }
    low.y = greater(low.y, 2 * joint.y - high.y); // long hair is left out
    const float side = greater(1.1f * greater(high.x - low.x, high.y - low.y), 1e-9f);
    portrait->step = side / PORTRAIT_SIZE;
    portrait->left = (low.x + high.x - side) / 2;
    portrait->bottom = (low.y + high.y - side) / 2;
    portrait->middle = (joint.x - portrait->left) / portrait->step;
}

portrait_t portrait_of(arena_t *arena, const document_t *document, const known_rig_t *rig)
{
    const int head = joint_with_role(&rig->skeleton, (role_t){.part = PART_HEAD});
    if (head < 0)
        fail(arena_context(arena), FAILURE_INPUT, "the rig has no head joint; run `sinew rig` on the model");
    portrait_t portrait = {NEW(arena, portrait_pixel_t, PORTRAIT_SIZE * PORTRAIT_SIZE),
                           .node = rig->found.joints[head].node, .gathered = document_gather(arena, document, NULL)};
    const gathered_t *gathered = &portrait.gathered;
    arena_t *scratch = arena_open(arena);
    float *shares = NEW(arena, float, gathered->soup.point_count);
    side_t *eyes = NEW(scratch, side_t, gathered->soup.point_count);
    weigh_points(&rig->skeleton, document_weights(scratch, document, gathered, &rig->found), gathered->soup.point_count,
                 shares, eyes);
    portrait.shares = shares;
    frame_head(&portrait, rig->skeleton.joints.items[head].position);
    const int *pieces = find_pieces(scratch, &gathered->soup);
    pixels_t *images = NEW(scratch, pixels_t, document->images.count);
    for (const span_t *span = gathered->spans; span < gathered->spans + gathered->span_count; span++) {
        paint_t paint = {0};
        bool painted = false;
        for (int t = span->first_triangle; t < span->first_triangle + span->triangle_count; t++) {
            const int *points = &gathered->soup.corners[3 * t];
            if (shares[points[0]] + shares[points[1]] + shares[points[2]] < 0.5f)
                continue;
            if (!painted)
                paint = paint_of(scratch, document, &document->meshes.items[span->mesh].primitives[span->primitive],
                                 images);
            painted = true;
            draw_triangle(&portrait, &paint, points, span->first_point,
                          (portrait_pixel_t){true, eyes[points[0]], .material = paint.material_index,
                                             .piece = pieces[points[0]]});
        }
    }
    arena_close(scratch);
    return portrait;
}
