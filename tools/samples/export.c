#include "samples/export.h"

#include "body/frames.h"
#include "doc/rig.h"
#include "samples/figure.h"
#include "samples/texture.h"

enum { CLIP_KEYS = 25 }; // the last repeats the first

#define CLIP_SECONDS 1.0f
#define ROUGHNESS 0.65f

static const char *plan_of(const sample_t *sample)
{
    return sample->skeleton.plan == PLAN_CHAIN ? "chain" : sample_name(sample->kind);
}

static const vec3 *true_normals(arena_t *arena, const sample_t *sample)
{
    vec3 *normals = NEW(arena, vec3, sample->soup.point_count);
    for (int i = 0; i < sample->pieces.count; i++) {
        const sample_piece_t *piece = &sample->pieces.items[i];
        for (int point = piece->first_point; point < piece->first_point + piece->point_count; point++)
            normals[point] = field_normal(sample->fields[i], sample->soup.points[point]);
    }
    return normals;
}

static const array_t *spread_to_vertices(arena_t *arena, const vec3 *values, const int *point_of, int count)
{
    vec3 *rows = NEW(arena, vec3, count);
    for (int i = 0; i < count; i++)
        rows[i] = values[point_of[i]];
    return array_of(arena, SCALAR_F32, rows, count, 3);
}

// Charts are cut in the order of the triangles, so a piece's vertices are a run that starts at its first corner.
static primitive_t primitive_of(arena_t *arena, const sample_t *sample, const sample_piece_t *piece,
                                const atlas_t *atlas, const vec3 *normals)
{
    const int corner_count = 3 * piece->triangle_count, first = atlas->corners[3 * piece->first_triangle];
    int *corners = NEW(arena, int, corner_count), count = 0;
    for (int i = 0; i < corner_count; i++) {
        corners[i] = atlas->corners[3 * piece->first_triangle + i] - first;
        count = corners[i] < count ? count : corners[i] + 1;
    }
    const attribute_t attributes[] = {
        {"POSITION", spread_to_vertices(arena, sample->soup.points, atlas->point_of + first, count)},
        {"NORMAL", spread_to_vertices(arena, normals, atlas->point_of + first, count)},
        {"TEXCOORD_0", array_of(arena, SCALAR_F32, atlas->uvs + 2 * first, count, 2)},
    };
    return (primitive_t){
        .shape = SHAPE_TRIANGLES,
        .vertex_count = count,
        .attributes = {COPY(arena, attribute_t, attributes, COUNT_OF(attributes)), COUNT_OF(attributes)},
        .corners = corners,
        .corner_count = corner_count,
        .material = 0};
}

static document_t *bare_document(arena_t *arena, const sample_t *sample, const baked_t *baked)
{
    document_t *document = document_create(arena);
    const char *name = sample_name(sample->kind);
    material_t material = material_plain(name);
    material.roughness = ROUGHNESS;
    material.maps[MAP_COLOR].texture = 0;
    PUSH(arena, document->images, {.name = name, .media_type = "image/png", .bytes = baked->png});
    PUSH(arena, document->textures, {.image = 0});
    PUSH(arena, document->materials, material);

    const vec3 *normals = true_normals(arena, sample);
    for (int i = 0; i < sample->pieces.count; i++) {
        const sample_piece_t *piece = &sample->pieces.items[i];
        const primitive_t primitive = primitive_of(arena, sample, piece, &baked->atlas, normals);
        PUSH(arena, document->meshes,
             {.name = piece->name, .primitives = COPY(arena, primitive_t, &primitive, 1), .primitive_count = 1});
        node_t node = node_plain(piece->name);
        node.mesh = i;
        document_add_node(arena, document, node);
    }
    return document;
}

document_t *sample_document(arena_t *arena, const sample_t *sample)
{
    const baked_t baked = texture_bake(arena, sample);
    return bare_document(arena, sample, &baked);
}

static const rig_joint_t *rig_joints(arena_t *arena, skeleton_t skeleton)
{
    skeleton.joints.items = COPY(arena, joint_t, skeleton.joints.items, skeleton.joints.count);
    orient_joints(&skeleton, false);
    rig_joint_t *joints = NEW(arena, rig_joint_t, skeleton.joints.count);
    for (int i = 0; i < skeleton.joints.count; i++) {
        const joint_t *joint = &skeleton.joints.items[i];
        const char *role = arena_format(arena, "%s", role_text(joint->role).text);
        joints[i] = (rig_joint_t){role, role, joint->parent, joint->position,
                                  quat_from_axes(joint->axes[0], joint->axes[1], joint->axes[2])};
    }
    return joints;
}

static rig_weights_t vertex_weights(arena_t *arena, const weights_t *weights, const atlas_t *atlas)
{
    const int width = weights->width;
    uint16_t *joints = NEW(arena, uint16_t, width * atlas->vertex_count);
    float *amounts = NEW(arena, float, width * atlas->vertex_count);
    for (int i = 0; i < width * atlas->vertex_count; i++) {
        joints[i] = weights->joints[width * atlas->point_of[i / width] + i % width];
        amounts[i] = weights->amounts[width * atlas->point_of[i / width] + i % width];
    }
    return (rig_weights_t){joints, amounts, width};
}

// NULL for a joint that keeps still.
static const array_t *swing_keys(arena_t *arena, const anatomy_t *anatomy, role_t role, quat local, quat world)
{
    quat *keys = NEW(arena, quat, CLIP_KEYS);
    bool moves = false;
    for (int key = 0; key < CLIP_KEYS; key++) {
        const quat swing = figure_swing(anatomy, role, (float)(key % (CLIP_KEYS - 1)) / (CLIP_KEYS - 1), 1);
        keys[key] = quat_unit(quat_multiply(local, quat_multiply(quat_inverse(world), quat_multiply(swing, world))));
        moves |= swing.w < 1;
    }
    return moves ? array_of(arena, SCALAR_F32, keys, CLIP_KEYS, 4) : NULL;
}

static void add_clip(arena_t *arena, document_t *document, const sample_t *sample, const rig_t *rig)
{
    float *seconds = NEW(arena, float, CLIP_KEYS);
    for (int key = 0; key < CLIP_KEYS; key++)
        seconds[key] = CLIP_SECONDS * key / (CLIP_KEYS - 1);
    const array_t *times = array_of(arena, SCALAR_F32, seconds, CLIP_KEYS, 1);
    LIST(channel_t) channels = {0};
    for (int i = 0; i < rig->joint_count; i++) {
        const int node = document->skins.items[0].joints[i];
        const array_t *keys = swing_keys(arena, anatomy_of(sample->kind), sample->skeleton.joints.items[i].role,
                                         document->nodes.items[node].local.rotation, rig->joints[i].rotation);
        if (keys)
            PUSH(arena, channels, {.node = node, .path = PATH_ROTATION, .times = times, .values = keys});
    }
    PUSH(arena, document->clips, {.name = "test", .channels = channels.items, .channel_count = channels.count});
}

document_t *sample_rigged_document(arena_t *arena, const sample_t *sample)
{
    const baked_t baked = texture_bake(arena, sample);
    const document_t *bare = bare_document(arena, sample, &baked);
    const gathered_t gathered = document_gather(arena, bare, NULL);
    const rig_t rig = {rig_joints(arena, sample->skeleton), sample->skeleton.joints.count,
                       vertex_weights(arena, &sample->weights, &baked.atlas), plan_of(sample)};
    findings_t findings = {.arena = arena};
    document_t *document = document_attach_rig(arena, bare, &gathered, &rig, &findings);
    add_clip(arena, document, sample, &rig);
    return document;
}

json_t *sample_joints_json(arena_t *arena, const sample_t *sample)
{
    json_t *root = json_new_object(arena);
    json_put_string(arena, root, "plan", plan_of(sample));
    json_t *joints = json_put_array(arena, root, "joints");
    for (int i = 0; i < sample->skeleton.joints.count; i++) {
        const joint_t *joint = &sample->skeleton.joints.items[i];
        json_t *entry = json_put_object(arena, joints, NULL);
        json_put_string(arena, entry, "role", role_text(joint->role).text);
        json_put_int(arena, entry, "parent", joint->parent);
        json_put_floats(arena, entry, "position", joint->position.at, 3);
    }
    return root;
}
