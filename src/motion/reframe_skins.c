#include "motion/reframe_skins.h"

#include "doc/freeze.h"
#include "doc/placement.h"

// A joint rests in its bind pose if it moves none of its vertices by this share of the mesh's size.
static const float AT_REST = 2e-5f;

typedef struct {
    arena_t *arena, *scratch;
    document_t *after;
    const document_t *before;
    tree_t then, now;
    int *users;
} rebinding_t;

typedef struct {
    mat4 *matrices; // what each joint does to its vertices at rest
    bool *weighted;
    int first;  // joint with weight, or -1
    bool posed; // the joints with weight do not all do the same
} resting_t;

static void survey_primitive(arena_t *arena, const primitive_t *primitive, resting_t *resting)
{
    arena_t *scratch = arena_open(arena);
    const influences_t rows = influences_read(scratch, primitive);
    const vec3 *points = (const vec3 *)array_floats(scratch, attributes_find(primitive->attributes, "POSITION"));
    float size = 0, furthest = 0;
    for (size_t slot = 0; slot < (size_t)rows.vertex_count * (size_t)rows.width; slot++) {
        if (!(rows.amounts[slot] > 0))
            continue;
        const int joint = rows.joints[slot];
        const vec3 point = points[slot / (size_t)rows.width];
        resting->weighted[joint] = true;
        resting->first = resting->first < 0 ? joint : resting->first;
        const mat4 *first = &resting->matrices[resting->first];
        size = greater(size, v3_length(mat4_point(first, point)));
        furthest =
            greater(furthest, v3_distance(mat4_point(first, point), mat4_point(&resting->matrices[joint], point)));
    }
    resting->posed |= furthest > AT_REST * size;
    arena_close(scratch);
}

static resting_t survey_skin(const rebinding_t *r, int s)
{
    const skin_t *skin = &r->before->skins.items[s];
    resting_t resting = {NEW(r->scratch, mat4, skin->joint_count), NEW(r->scratch, bool, skin->joint_count), -1, false};
    for (int j = 0; j < skin->joint_count; j++) {
        const mat4 bind = skin_inverse_bind(skin, j);
        resting.matrices[j] = mat4_multiply(&r->then.world[skin->joints[j]], &bind);
    }
    for (const node_t *node = r->before->nodes.items; node < r->before->nodes.items + r->before->nodes.count; node++)
        for (int p = 0; node->skin == s && p < r->before->meshes.items[node->mesh].primitive_count; p++)
            survey_primitive(r->scratch, &r->before->meshes.items[node->mesh].primitives[p], &resting);
    return resting;
}

// Like `place_mesh`, but the weights stay.
static mesh_t placed_with_weights(arena_t *arena, const placement_t *placement, const mesh_t *old)
{
    mesh_t mesh = place_mesh(arena, placement, old);
    primitive_t *primitives = COPY(arena, primitive_t, mesh.primitives, mesh.primitive_count);
    for (int p = 0; p < mesh.primitive_count; p++) {
        const attributes_t had = old->primitives[p].attributes;
        for (const attribute_t *each = had.items; each < had.items + had.count; each++)
            if (!attributes_find(primitives[p].attributes, each->name))
                primitives[p].attributes = attributes_with(arena, primitives[p].attributes, each->name, each->values);
        if (mesh_repeats_vertices(old, p))
            primitives[p].attributes = primitives[p - 1].attributes;
    }
    mesh.primitives = primitives;
    return mesh;
}

static void place_meshes(const rebinding_t *r, int s, const placement_t *placement)
{
    for (int n = 0; n < r->before->nodes.count; n++) {
        const node_t *node = &r->before->nodes.items[n];
        if (node->skin == s)
            node_set_mesh(r->arena, r->after, r->users, n,
                          placed_with_weights(r->arena, placement, &r->before->meshes.items[node->mesh]));
    }
}

// The rounding of a file's floats is no reason to rewrite its vertices.
static bool is_near_identity(const mat4 *m)
{
    const mat4 identity = MAT4_IDENTITY;
    for (int i = 0; i < 16; i++)
        if (fabs(m->at[i] - identity.at[i]) > AT_REST / 10)
            return false;
    return true;
}

// Returns whether the binds are now exact.
static bool rebind_skin(const rebinding_t *r, int s, const int *added, int added_count)
{
    const skin_t old = r->before->skins.items[s];
    const resting_t resting = survey_skin(r, s);
    const bool exact = !resting.posed || !r->before->clips.count;
    mat4 whole = resting.first < 0 ? MAT4_IDENTITY : resting.matrices[resting.first], back;
    if (is_near_identity(&whole) || !mat4_invert(&whole, &back))
        whole = back = MAT4_IDENTITY;
    if (resting.posed && exact)
        place_meshes(r, s, &(placement_t){.joints = resting.matrices});
    else if (!mat4_is_identity(&whole))
        place_meshes(r, s, &(placement_t){.whole = whole});
    const int count = old.joint_count + (r->then.shown[old.joints[0]] ? added_count : 0);
    int *joints = NEW(r->arena, int, count);
    float *binds = NEW(r->arena, float, 16 * count);
    for (int j = 0; j < count; j++) {
        joints[j] = j < old.joint_count ? old.joints[j] : added[j - old.joint_count];
        mat4 bind;
        const bool flattened = !mat4_invert(&r->now.world[joints[j]], &bind);
        if (j < old.joint_count && (flattened || (!exact && resting.weighted[j]))) {
            const mat4 was = flattened ? skin_inverse_bind(&old, j) : mat4_multiply(&bind, &resting.matrices[j]);
            bind = mat4_multiply(&was, &back);
        }
        for (int i = 0; i < 16; i++)
            binds[16 * j + i] = (float)bind.at[i];
    }
    r->after->skins.items[s] =
        (skin_t){old.name, joints, array_of(r->arena, SCALAR_F32, binds, count, 16), count, -1, old.source};
    return exact;
}

void skins_follow_frames(arena_t *arena, document_t *after, const document_t *before, const int *added, int added_count,
                         findings_t *findings)
{
    arena_t *scratch = arena_open(arena);
    const rebinding_t r = {
        arena, scratch, after, before, tree_of(scratch, before), tree_of(scratch, after), mesh_users(scratch, after)};
    for (int s = 0; s < after->skins.count; s++)
        if (!rebind_skin(&r, s, added, added_count))
            findings_add(findings, SEVERITY_INFO, "rest_not_bind", "--rest binds it afresh in a rest pose",
                         "the skin was bound in another pose than the one that it rests in, and still is");
    arena_close(scratch);
}
