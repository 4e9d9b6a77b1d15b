#include "io/bvh/bvh.h"

#include "base/path.h"
#include "doc/tree.h"
#include "io/bvh/take.h"
#include "io/lines.h"

bool bvh_recognise(bytes_t bytes)
{
    if (bytes.size == 0)
        return false;
    lines_t lines = lines_of(bytes);
    return word_is_any_case(lines_any_word(&lines), "hierarchy");
}

static bool has_channel(const bvh_joint_t *joint, int kind)
{
    for (int c = 0; c < joint->channel_count; c++)
        if (joint->channels[c] / 3 == kind / 3)
            return true;
    return false;
}

// Node j is joint j.
static void add_nodes(arena_t *arena, document_t *document, const bvh_take_t *take, const bvh_stance_t *stance)
{
    for (int j = 0; j < take->joints.count; j++) {
        const bvh_joint_t *joint = &take->joints.items[j];
        node_t node = node_plain(joint->name);
        node.parent = joint->parent;
        node.local = bvh_local(take, j, stance->rest_frame);
        if (joint->parent < 0 && has_channel(joint, BVH_POSITION))
            node.local.translation = v3_add(node.local.translation, stance->lift);
        document_add_node(arena, document, node);
    }
}

static const array_t *keys_of(reading_t *reading, const bvh_take_t *take, int joint, channel_path_t path)
{
    const int width = path == PATH_ROTATION ? 4 : 3;
    const size_t row = (size_t)width * sizeof(float);
    reading_unpack(reading, row * (size_t)take->frame_count);
    float *keys = arena_alloc(reading->arena, (size_t)take->frame_count, row);
    quat rotation = QUAT_IDENTITY;
    for (int f = 0; f < take->frame_count; f++) {
        const transform_t local = bvh_local(take, joint, f);
        rotation = quat_beside(local.rotation, rotation);
        const vec3 vector = path == PATH_SCALE ? local.scale : local.translation;
        memcpy(keys + (size_t)f * (size_t)width, path == PATH_ROTATION ? rotation.at : vector.at, row);
    }
    return array_of(reading->arena, SCALAR_F32, keys, take->frame_count, width);
}

static void add_clip(reading_t *reading, document_t *document, const bvh_take_t *take)
{
    static const int KINDS[] = {
        [PATH_TRANSLATION] = BVH_POSITION, [PATH_ROTATION] = BVH_ROTATION, [PATH_SCALE] = BVH_SCALE};
    arena_t *arena = reading->arena;
    float *seconds = NEW(arena, float, take->frame_count);
    for (int f = 0; f < take->frame_count; f++)
        seconds[f] = (float)(f * take->frame_time);
    const array_t *times = array_of(arena, SCALAR_F32, seconds, take->frame_count, 1);
    LIST(channel_t) channels = {0};
    for (int j = 0; j < take->joints.count; j++)
        for (channel_path_t path = PATH_TRANSLATION; path <= PATH_SCALE; path++)
            if (has_channel(&take->joints.items[j], KINDS[path]))
                PUSH(arena, channels,
                     {.node = j, .path = path, .times = times, .values = keys_of(reading, take, j, path)});
    PUSH(arena, document->clips,
         {.name = path_stem(arena, reading->path), .channels = channels.items, .channel_count = channels.count});
}

// End Sites stay out of the skin, as the tips of other skeletons do.
static void add_skin(arena_t *arena, arena_t *scratch, document_t *document, const bvh_take_t *take)
{
    const tree_t tree = tree_of(scratch, document);
    int *joints = NEW(arena, int, take->joints.count), count = 0;
    float *binds = NEW(arena, float, 16 * take->joints.count);
    for (int j = 0; j < take->joints.count; j++) {
        if (take->joints.items[j].is_end)
            continue;
        mat4 inverse;
        mat4_invert(&tree.world[j], &inverse);
        for (int i = 0; i < 16; i++)
            binds[16 * count + i] = (float)inverse.at[i];
        joints[count++] = j;
    }
    array_t *inverse_binds = array_of(arena, SCALAR_F32, binds, count, 16);
    inverse_binds->square = true;
    PUSH(arena, document->skins,
         {.joints = joints, .inverse_binds = inverse_binds, .joint_count = count, .skeleton = -1});
    skins_join_roots(arena, document);
    scene_show_all(arena, document);
}

document_t *bvh_read(reading_t *reading, bytes_t bytes)
{
    arena_t *arena = reading->arena, *scratch = arena_open(arena);
    const bvh_take_t take = bvh_parse(scratch, reading, bytes);
    const bvh_stance_t stance = bvh_find_stance(scratch, &take, reading->options.axes);
    document_t *document = document_create(arena);
    add_nodes(arena, document, &take, &stance);
    if (take.frame_count)
        add_clip(reading, document, &take);
    if (stance.rest_frame >= 0)
        findings_add(reading->findings, SEVERITY_INFO, "rest_from_first_frame", NULL,
                     "the skeleton does not stand with its rotations at zero, so its first frame is the rest pose");
    document = reading_to_metres(reading, document, stance.unit, stance.axes,
                                 "BVH states neither, so they were judged from the skeleton and its motion");
    add_skin(arena, scratch, document, &take);
    arena_close(scratch);
    return document;
}
