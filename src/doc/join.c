#include "doc/join.h"

#include "base/text.h"
#include "doc/freeze.h"
#include "doc/placement.h"
#include "math/ranking.h"

typedef struct {
    int node;
    const mesh_t *mesh;
    int carrier;  // the nearest joint or animated node at or above it, or -1
    int *targets; // where each of its morph targets goes
} object_t;

typedef struct {
    arena_t *arena;
    const document_t *document;
    tree_t tree;
    LIST(object_t) objects;
    LIST(const char *) target_names;
    LIST(float) target_weights;
    LIST(int) joints;
    int *slots; // for each node, and at -1 for the ground, one more than its place among the joints
    bool moves;
} joining_t;

static int place_target(joining_t *joining, const object_t *object, int target)
{
    const char *name = mesh_target_name(object->mesh, target);
    for (int t = 0; name && t < joining->target_names.count; t++) {
        bool taken = false;
        for (int earlier = 0; earlier < target; earlier++)
            taken = taken || object->targets[earlier] == t;
        if (!taken && text_equal(joining->target_names.items[t], name))
            return t;
    }
    const float *weights = joining->document->nodes.items[object->node].morph_weights;
    weights = weights ? weights : object->mesh->morph_weights;
    PUSH(joining->arena, joining->target_weights, weights ? weights[target] : 0);
    PUSH(joining->arena, joining->target_names,
         name ? name : arena_format(joining->arena, "shape_%d", joining->target_names.count));
    return joining->target_names.count - 1;
}

static void find_objects(joining_t *joining)
{
    const document_t *document = joining->document;
    const bool *is_joint = nodes_in_skins(joining->arena, document), *driven = nodes_in_clips(joining->arena, document);
    int *carriers = NEW(joining->arena, int, document->nodes.count + 1) + 1;
    carriers[-1] = -1;
    for (int i = 0; i < joining->tree.count; i++) {
        const int n = joining->tree.order[i];
        const node_t *node = &document->nodes.items[n];
        carriers[n] = is_joint[n] || driven[n] ? n : carriers[node->parent];
        if (!joining->tree.shown[n] || node->mesh < 0)
            continue;
        const mesh_t *mesh = &document->meshes.items[node->mesh];
        const object_t object = {n, mesh, carriers[n], NEW(joining->arena, int, mesh->target_count)};
        for (int t = 0; t < mesh->target_count; t++)
            object.targets[t] = place_target(joining, &object, t);
        joining->moves = joining->moves || node->skin >= 0 || carriers[n] >= 0;
        PUSH(joining->arena, joining->objects, object);
    }
}

static uint16_t slot_of(joining_t *joining, int node)
{
    if (!joining->slots[node]) {
        if (joining->joints.count == MOST_SKIN_JOINTS)
            fail(arena_context(joining->arena), FAILURE_LIMIT,
                 "the scene has too many moving objects to join; split it");
        PUSH(joining->arena, joining->joints, node);
        joining->slots[node] = joining->joints.count;
    }
    return (uint16_t)(joining->slots[node] - 1);
}

static influences_t united_influences(arena_t *scratch, joining_t *joining, const object_t *object, int primitive)
{
    const int skin = joining->document->nodes.items[object->node].skin;
    const primitive_t *own = &object->mesh->primitives[primitive];
    influences_t influences = skin >= 0 ? influences_read(scratch, own) : (influences_t){0};
    if (influences.width) {
        const skin_t *old = &joining->document->skins.items[skin];
        for (int j = 0; j < old->joint_count; j++)
            slot_of(joining, old->joints[j]);
        for (size_t i = 0; i < (size_t)influences.vertex_count * (size_t)influences.width; i++)
            influences.joints[i] = influences.amounts[i] > 0 ? slot_of(joining, old->joints[influences.joints[i]]) : 0;
        return influences;
    }
    influences = influences_create(scratch, own->vertex_count, 1);
    for (int v = 0; v < own->vertex_count; v++) {
        influences.joints[v] = slot_of(joining, object->carrier);
        influences.amounts[v] = 1;
    }
    return influences;
}

static const attributes_t *united_targets(const joining_t *joining, const object_t *object, const primitive_t *placed)
{
    arena_t *arena = joining->arena;
    if (!joining->target_names.count)
        return NULL;
    array_t *still = array_of(arena, SCALAR_F32, NEW(arena, vec3, placed->vertex_count), placed->vertex_count, 3);
    still->sparse = true;
    attributes_t *targets = NEW(arena, attributes_t, joining->target_names.count);
    for (int t = 0; t < joining->target_names.count; t++)
        targets[t] = attributes_with(arena, targets[t], "POSITION", still);
    for (int t = 0; t < object->mesh->target_count; t++)
        targets[object->targets[t]] = placed->targets[t];
    return targets;
}

static mesh_t united_mesh(joining_t *joining)
{
    arena_t *arena = joining->arena;
    LIST(primitive_t) primitives = {0};
    for (int o = 0; o < joining->objects.count; o++) {
        arena_t *scratch = arena_open(arena);
        const object_t *object = &joining->objects.items[o];
        const placement_t placement = placement_of(scratch, joining->document, &joining->tree, object->node);
        const mesh_t placed = place_mesh(arena, &placement, object->mesh);
        for (int p = 0; p < placed.primitive_count; p++) {
            primitive_t primitive = placed.primitives[p];
            primitive.targets = united_targets(joining, object, &primitive);
            if (joining->moves)
                primitive.attributes =
                    influences_store(arena, primitive.attributes, united_influences(scratch, joining, object, p));
            PUSH(arena, primitives, primitive);
        }
        arena_close(scratch);
    }
    mesh_t mesh = {joining->objects.items[0].mesh->name, primitives.items, primitives.count,
                   joining->target_names.count, .morph_weights = joining->target_weights.items};
    if (mesh.target_count)
        mesh_name_targets(arena, &mesh, joining->target_names.items);
    return mesh;
}

static int add_united_skin(joining_t *joining, document_t *result)
{
    arena_t *arena = joining->arena;
    float *binds = NEW(arena, float, 16 * joining->joints.count);
    for (int j = 0; j < joining->joints.count; j++) {
        int *node = &joining->joints.items[j];
        mat4 inverse = MAT4_IDENTITY;
        if (*node < 0)
            *node = document_add_node(arena, result, node_plain("ground"));
        else
            mat4_invert(&joining->tree.world[*node], &inverse);
        for (int i = 0; i < 16; i++)
            binds[16 * j + i] = (float)inverse.at[i];
    }
    array_t *inverse_binds = array_of(arena, SCALAR_F32, binds, joining->joints.count, 16);
    inverse_binds->square = true;
    bool in_use = result->foreign.extension;
    for (int n = 0; n < result->nodes.count; n++)
        in_use = in_use || result->nodes.items[n].skin >= 0;
    const char *name = result->skins.count ? result->skins.items[0].name : "Armature";
    result->skins.count = in_use ? result->skins.count : 0;
    PUSH(arena, result->skins, {name, joining->joints.items, inverse_binds, joining->joints.count, .skeleton = -1});
    return result->skins.count - 1;
}

// A cubic curve is read as straight between its keys.
static float morph_at(const channel_t *channel, int target_count, int target, float time)
{
    int key = 0;
    for (int high = channel->times->count; high - key > 1;) {
        const int middle = (key + high) / 2;
        *(array_value(channel->times, (size_t)middle) <= time ? &key : &high) = middle;
    }
    const size_t stride = (channel->interpolation == INTERPOLATE_CUBIC ? 3 : 1) * (size_t)target_count;
    const size_t at = (size_t)key * stride + (size_t)target +
                      (channel->interpolation == INTERPOLATE_CUBIC ? (size_t)target_count : 0);
    const float value = array_value(channel->values, at), start = array_value(channel->times, (size_t)key);
    if (channel->interpolation == INTERPOLATE_STEP || key + 1 == channel->times->count || time <= start)
        return value;
    return lerp(value, array_value(channel->values, at + stride),
                (time - start) / (array_value(channel->times, (size_t)key + 1) - start));
}

// `channels` has each object's, or NULL. The result has all their keys.
static channel_t united_channel(const joining_t *joining, const channel_t *const *channels, int node)
{
    arena_t *arena = joining->arena;
    LIST(float) times = {0};
    bool stepped = true;
    for (int o = 0; o < joining->objects.count; o++)
        for (int k = 0; channels[o] && k < channels[o]->times->count; k++) {
            PUSH(arena, times, array_value(channels[o]->times, (size_t)k));
            stepped = stepped && channels[o]->interpolation == INTERPOLATE_STEP;
        }
    if (!times.items)
        return (channel_t){0};
    sort_floats(times.items, times.count);
    int count = 1;
    for (int k = 1; k < times.count; k++)
        if (times.items[k] > times.items[count - 1])
            times.items[count++] = times.items[k];
    const int width = joining->target_names.count;
    float *values = NEW(arena, float, (size_t)count *(size_t)width);
    for (int k = 0; k < count; k++) {
        float *row = values + (size_t)k * (size_t)width;
        for (int t = 0; t < width; t++)
            row[t] = joining->target_weights.items[t];
        for (int o = joining->objects.count - 1; o >= 0; o--) {
            const object_t *object = &joining->objects.items[o];
            for (int t = 0; channels[o] && t < object->mesh->target_count; t++)
                row[object->targets[t]] = morph_at(channels[o], object->mesh->target_count, t, times.items[k]);
        }
    }
    return (channel_t){node, PATH_MORPH_WEIGHTS, stepped ? INTERPOLATE_STEP : INTERPOLATE_LINEAR,
                       array_of(arena, SCALAR_F32, times.items, count, 1),
                       .values = array_of(arena, SCALAR_F32, values, count * width, 1)};
}

static void add_morph_channel(const joining_t *joining, clip_t *clip, int node)
{
    const channel_t **channels = NEW(joining->arena, const channel_t *, joining->objects.count);
    for (int c = 0; c < clip->channel_count; c++)
        for (int o = 0; clip->channels[c].path == PATH_MORPH_WEIGHTS && o < joining->objects.count; o++)
            if (joining->objects.items[o].node == clip->channels[c].node)
                channels[o] = &clip->channels[c];
    const channel_t united = united_channel(joining, channels, node);
    if (!united.times)
        return;
    channel_t *all = NEW(joining->arena, channel_t, clip->channel_count + 1);
    for (int c = 0; c < clip->channel_count; c++)
        all[c] = clip->channels[c];
    all[clip->channel_count++] = united;
    clip->channels = all;
}

document_t *document_join(arena_t *arena, const document_t *document)
{
    document_t *result = document_derive(arena, document);
    joining_t joining = {arena, document, tree_of(arena, document),
                         .slots = NEW(arena, int, document->nodes.count + 1) + 1};
    find_objects(&joining);
    if (joining.objects.count < 2)
        return result;
    node_t whole = node_plain("joined");
    whole.mesh = result->meshes.count;
    PUSH(arena, result->meshes, united_mesh(&joining));
    const int node = document_add_node(arena, result, whole);
    for (int c = 0; c < result->clips.count; c++)
        add_morph_channel(&joining, &result->clips.items[c], node);
    bool *chosen = NEW(arena, bool, result->nodes.count);
    for (int o = 0; o < joining.objects.count; o++)
        chosen[joining.objects.items[o].node] = true;
    nodes_drop_meshes(arena, result, chosen);
    if (joining.moves) {
        const int skin = add_united_skin(&joining, result);
        result->nodes.items[node].skin = skin;
        const document_t *apart = document_derive(arena, result);
        skins_join_roots(arena, result);
        scenes_follow(arena, result, apart);
    }
    return result;
}
