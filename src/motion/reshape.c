#include "motion/reshape.h"

#include "base/pool.h"
#include "doc/freeze.h"
#include "geom/surface.h"

static const float MOST_PULL = 0.35f;   // of a point's distance from its bones
static const float SAME_WEIGHTS = 0.5f; // the weight that coincident points have in common, if they are of one surface
static const float NEAR_BONE = 1e-3f;   // in sizes
static const float WEB_STRETCH = 2.5f;  // of a triangle's outline
enum { POINTS_A_CHUNK = 2048 };

typedef struct {
    const stance_t *stance;
    rig_weights_t weights;
    const quat *duals; // a bone: half its translation, times its turn
    const vec3 *tips;  // a bone, in the stance
    const soup_t *soup;
    quat outwards; // from the body's space to the world's
    reshaped_t shape;
} skinning_t;

typedef struct {
    const uint16_t *bones;
    const float *amounts;
    int count;
} row_t;

static row_t row_of(rig_weights_t weights, int point)
{
    const size_t first = (size_t)point * (size_t)weights.width;
    row_t row = {weights.joints + first, weights.amounts + first, 0};
    while (row.count < weights.width && row.amounts[row.count] > 0)
        row.count++;
    return row;
}

static vec3 blend_point(const skinning_t *skinning, row_t row, vec3 point, quat *turn)
{
    quat real = {{0}}, dual = {{0}};
    for (int k = 0; k < row.count; k++)
        for (int i = 0; i < 4; i++) {
            real.at[i] += row.amounts[k] * skinning->stance->bones[row.bones[k]].turn.at[i];
            dual.at[i] += row.amounts[k] * skinning->duals[row.bones[k]].at[i];
        }
    *turn = quat_unit(real);
    const quat shift = quat_multiply(dual, quat_inverse(*turn));
    const float length = greater(sqrtf(quat_dot(real, real)), 1e-3f);
    return v3_step(quat_rotate(*turn, point), v3(shift.x, shift.y, shift.z), 2 / length);
}

// Flesh keeps its depth over the bones that are nearest to it.
static vec3 take_back_bulge(const skinning_t *skinning, row_t row, vec3 before, vec3 after)
{
    const stance_t *stance = skinning->stance;
    float total = 0, depth_before = 0, depth_after = 0;
    vec3 outward = {{0}};
    for (int k = 0; k < row.count; k++) {
        const stance_bone_t *bone = &stance->bones[row.bones[k]];
        const float depth = v3_distance(before, segment_nearest(before, bone->head, bone->tip));
        const vec3 offset = v3_sub(after, segment_nearest(after, bone->placed, skinning->tips[row.bones[k]]));
        const float share = row.amounts[k] / square(square(depth / stance->size + NEAR_BONE));
        total += share;
        depth_before += share * depth;
        depth_after += share * v3_length(offset);
        outward = v3_step(outward, offset, share);
    }
    if (!(depth_after > depth_before))
        return after;
    return v3_step(after, outward, -lesser(1 - depth_before / depth_after, MOST_PULL) / total);
}

static void skin_points(void *shared, int begin, int end, int worker)
{
    (void)worker;
    const skinning_t *skinning = shared;
    for (int v = begin; v < end; v++) {
        const row_t row = row_of(skinning->weights, v);
        const vec3 before = skinning->stance->flesh[v];
        quat turn = QUAT_IDENTITY;
        vec3 after = row.count ? blend_point(skinning, row, before, &turn) : before;
        after = row.count > 1 ? take_back_bulge(skinning, row, before, after) : after;
        skinning->shape.points[v] = point_out_of(&skinning->stance->basis, after);
        skinning->shape.turns[v] =
            quat_multiply(skinning->outwards, quat_multiply(turn, quat_inverse(skinning->outwards)));
    }
}

static float weight_in_common(row_t a, row_t b)
{
    float common = 0;
    for (int i = 0; i < a.count; i++)
        for (int k = 0; k < b.count; k++)
            common += a.bones[i] == b.bones[k] ? lesser(a.amounts[i], b.amounts[k]) : 0;
    return common;
}

static void close_seams(arena_t *arena, const skinning_t *skinning)
{
    const surface_t surface = surface_weld(arena, skinning->soup);
    const vec3 *old = skinning->soup->points;
    int *firsts = NEW(arena, int, surface.point_count); // one more than the first point that was welded into each
    for (int v = 0; v < skinning->soup->point_count; v++) {
        const int first = firsts[surface.point_of[v]] - 1;
        if (first < 0)
            firsts[surface.point_of[v]] = v + 1;
        else if (weight_in_common(row_of(skinning->weights, v), row_of(skinning->weights, first)) >= SAME_WEIGHTS)
            skinning->shape.points[v] = v3_add(skinning->shape.points[first],
                                               quat_rotate(skinning->shape.turns[first], v3_sub(old[v], old[first])));
    }
}

reshaped_t reshape_skin(arena_t *arena, const stance_t *stance, const soup_t *soup, rig_weights_t weights)
{
    const reshaped_t shape = {NEW(arena, vec3, soup->point_count), NEW(arena, quat, soup->point_count)};
    arena_t *scratch = arena_open(arena);
    quat *duals = NEW(scratch, quat, stance->count);
    vec3 *tips = NEW(scratch, vec3, stance->count);
    for (int b = 0; b < stance->count; b++) {
        const stance_bone_t *bone = &stance->bones[b];
        const vec3 shift = v3_sub(bone->placed, quat_rotate(bone->turn, bone->head));
        duals[b] = quat_multiply((quat){{shift.x / 2, shift.y / 2, shift.z / 2, 0}}, bone->turn);
        tips[b] = v3_add(shift, quat_rotate(bone->turn, bone->tip));
    }
    const vec3 *axes = stance->basis.axes;
    skinning_t skinning = {stance, weights, duals, tips, soup, quat_from_axes(axes[0], axes[1], axes[2]), shape};
    parallel_for(arena, soup->point_count, POINTS_A_CHUNK, skin_points, &skinning);
    close_seams(scratch, &skinning);
    arena_close(scratch);
    return shape;
}

float reshape_webbing(const soup_t *soup, const reshaped_t *shape)
{
    double whole = 0, webbed = 0;
    for (int t = 0; t < soup->triangle_count; t++) {
        const int *corners = soup->corners + 3 * (size_t)t;
        float before = 0, after = 0;
        for (int i = 0; i < 3; i++) {
            before += v3_distance(soup->points[corners[i]], soup->points[corners[(i + 1) % 3]]);
            after += v3_distance(shape->points[corners[i]], shape->points[corners[(i + 1) % 3]]);
        }
        const vec3 a = shape->points[corners[0]], b = shape->points[corners[1]], c = shape->points[corners[2]];
        const float area = v3_length(v3_cross(v3_sub(b, a), v3_sub(c, a)));
        whole += area;
        webbed += after > WEB_STRETCH * before ? area : 0;
    }
    return whole > 0 ? (float)(webbed / whole) : 0;
}

static attributes_t turn_vectors(arena_t *arena, attributes_t attributes, const quat *turns)
{
    static const char *const NAMES[] = {"POSITION", "NORMAL", "TANGENT"};
    for (int i = 0; i < COUNT_OF(NAMES); i++) {
        const array_t *old = attributes_find(attributes, NAMES[i]);
        if (!old)
            continue;
        float *values = array_copy_floats(arena, old);
        for (int v = 0; v < old->count; v++) {
            vec3 *vector = (vec3 *)(values + (size_t)v * (size_t)old->width);
            *vector = quat_rotate(turns[v], *vector);
        }
        attributes = attributes_with(arena, attributes, NAMES[i], array_replace(arena, old, values));
    }
    return attributes;
}

static void reshape_primitive(arena_t *arena, primitive_t *primitive, int target_count, const vec3 *points,
                              const quat *turns)
{
    const array_t *old = attributes_find(primitive->attributes, "POSITION");
    const float *positions = (const float *)COPY(arena, vec3, points, primitive->vertex_count);
    primitive->attributes = attributes_with(arena, turn_vectors(arena, primitive->attributes, turns), "POSITION",
                                            array_replace(arena, old, positions));
    attributes_t *targets = NEW(arena, attributes_t, target_count);
    for (int t = 0; t < target_count; t++)
        targets[t] = turn_vectors(arena, primitive->targets[t], turns);
    primitive->targets = targets;
}

const bool *reshape_meshes(arena_t *arena, document_t *document, const gathered_t *gathered, const reshaped_t *shape)
{
    bool *shaped = NEW(arena, bool, document->nodes.count);
    int *users = mesh_users(arena, document);
    for (int s = 0; s < gathered->span_count; s++) {
        const span_t *spans = &gathered->spans[s]; // an object's follow each other, one a primitive
        const node_t *node = &document->nodes.items[spans->node];
        if (spans->primitive > 0 || node->skin < 0)
            continue;
        mesh_t mesh = document->meshes.items[node->mesh];
        primitive_t *primitives = COPY(arena, primitive_t, mesh.primitives, mesh.primitive_count);
        for (int p = 0; p < mesh.primitive_count; p++) {
            const int first = spans[p].first_point;
            if (mesh_repeats_vertices(&mesh, p)) {
                primitives[p].attributes = primitives[p - 1].attributes;
                primitives[p].targets = primitives[p - 1].targets;
            } else {
                reshape_primitive(arena, &primitives[p], mesh.target_count, shape->points + first,
                                  shape->turns + first);
            }
        }
        mesh.primitives = primitives;
        node_set_mesh(arena, document, users, spans->node, mesh);
        shaped[spans->node] = true;
    }
    return shaped;
}
