// The document's invariants. Indices are checked before anything follows them.
#include "doc/document.h"

#include "doc/influences.h"
#include "doc/tree.h"

#define REQUIRE(condition)                                                                                             \
    do {                                                                                                               \
        if (!(condition))                                                                                              \
            return #condition;                                                                                         \
    } while (0)

// Each returns NULL, or the condition that does not hold.
typedef const char *rule_t(arena_t *arena, const document_t *document, int index);

static bool within(int index, int count)
{
    return index >= 0 && index < count;
}

static bool none_or_within(int index, int count)
{
    return index >= -1 && index < count;
}

static bool all_finite(const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return false;
    return true;
}

static bool has_finite_rows(const array_t *array, int count)
{
    return array && array->count == count &&
           (array->scalar != SCALAR_F32 || all_finite(array->data, (size_t)count * (size_t)array->width));
}

static const char *check_primitive(arena_t *arena, const primitive_t *primitive, int target_count)
{
    const array_t *positions = attributes_find(primitive->attributes, "POSITION");
    REQUIRE(positions && positions->width == 3 && primitive->vertex_count > 0);
    for (int i = 0; i < primitive->attributes.count; i++)
        REQUIRE(has_finite_rows(primitive->attributes.items[i].values, primitive->vertex_count));
    for (int t = 0; t < target_count; t++)
        for (int i = 0; i < primitive->targets[t].count; i++) {
            const attribute_t shift = primitive->targets[t].items[i];
            REQUIRE(attributes_find(primitive->attributes, shift.name));
            REQUIRE(has_finite_rows(shift.values, primitive->vertex_count));
        }
    REQUIRE(primitive->corner_count > 0);
    REQUIRE(primitive->shape != SHAPE_TRIANGLES || primitive->corner_count % 3 == 0);
    for (int i = 0; i < primitive->corner_count; i++)
        REQUIRE(within(primitive->corners[i], primitive->vertex_count));
    REQUIRE(primitive_outlines(arena, primitive));
    return NULL;
}

static const char *check_mesh(arena_t *arena, const document_t *document, int index)
{
    const mesh_t *mesh = &document->meshes.items[index];
    REQUIRE(mesh->primitive_count > 0);
    for (int p = 0; p < mesh->primitive_count; p++) {
        REQUIRE(none_or_within(mesh->primitives[p].material, document->materials.count));
        const char *broken = check_primitive(arena, &mesh->primitives[p], mesh->target_count);
        if (broken)
            return broken;
    }
    return NULL;
}

static const char *check_node(arena_t *arena, const document_t *document, int index)
{
    (void)arena;
    const node_t *node = &document->nodes.items[index];
    REQUIRE(none_or_within(node->parent, document->nodes.count));
    REQUIRE(none_or_within(node->mesh, document->meshes.count));
    REQUIRE(none_or_within(node->skin, document->skins.count));
    REQUIRE(none_or_within(node->camera, json_count(json_get(document->source, "cameras"))));
    REQUIRE(node->mesh >= 0 || (node->skin < 0 && !node->morph_weights));
    REQUIRE(all_finite(node->local.translation.at, 3) && all_finite(node->local.scale.at, 3));
    const quat q = node->local.rotation;
    REQUIRE(fabsf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < 1e-4f);
    REQUIRE(!part_moves(&node->part) || fabsf(v3_length(node->part.axis) - 1) < 1e-4f);
    REQUIRE(node->part.low <= 0 && node->part.high >= 0);
    return NULL;
}

static const char *check_scene(arena_t *arena, const document_t *document, int index)
{
    const scene_t *scene = &document->scenes.items[index];
    bool *listed = NEW(arena, bool, document->nodes.count);
    for (int r = 0; r < scene->root_count; r++) {
        const int root = scene->roots[r];
        REQUIRE(within(root, document->nodes.count) && document->nodes.items[root].parent < 0 && !listed[root]);
        listed[root] = true;
    }
    return NULL;
}

static const char *check_material(arena_t *arena, const document_t *document, int index)
{
    (void)arena;
    for (int i = 0; i < MAP_COUNT; i++)
        REQUIRE(none_or_within(document->materials.items[index].maps[i].texture, document->textures.count));
    return NULL;
}

static const char *check_texture(arena_t *arena, const document_t *document, int index)
{
    (void)arena;
    REQUIRE(none_or_within(document->textures.items[index].image, document->images.count));
    return NULL;
}

static const char *check_image(arena_t *arena, const document_t *document, int index)
{
    (void)arena;
    REQUIRE(document->images.items[index].media_type && document->images.items[index].bytes.size > 0);
    return NULL;
}

static const char *check_skin(arena_t *arena, const document_t *document, int index)
{
    const skin_t *skin = &document->skins.items[index];
    REQUIRE(skin->joint_count > 0 && none_or_within(skin->skeleton, document->nodes.count));
    REQUIRE(!skin->inverse_binds ||
            (skin->inverse_binds->width == 16 && has_finite_rows(skin->inverse_binds, skin->joint_count)));
    bool *listed = NEW(arena, bool, document->nodes.count);
    for (int j = 0; j < skin->joint_count; j++) {
        REQUIRE(within(skin->joints[j], document->nodes.count) && !listed[skin->joints[j]]);
        listed[skin->joints[j]] = true;
    }
    return NULL;
}

static const char *check_channel(const document_t *document, const channel_t *channel)
{
    const array_t *times = channel->times;
    REQUIRE(times->count > 0 && times->width == 1 && has_finite_rows(times, times->count));
    REQUIRE(array_value(times, 0) >= 0);
    for (int k = 1; k < times->count; k++)
        REQUIRE(array_value(times, k) > array_value(times, k - 1));
    if (channel->path == PATH_OTHER)
        return NULL;
    REQUIRE(within(channel->node, document->nodes.count));
    int rows = times->count * (channel->interpolation == INTERPOLATE_CUBIC ? 3 : 1);
    int width = channel->path == PATH_ROTATION ? 4 : 3;
    if (channel->path == PATH_MORPH_WEIGHTS) {
        const int mesh = document->nodes.items[channel->node].mesh;
        REQUIRE(mesh >= 0);
        rows *= document->meshes.items[mesh].target_count;
        width = 1;
    }
    REQUIRE(channel->values->width == width && has_finite_rows(channel->values, rows));
    return NULL;
}

static const char *check_clip(arena_t *arena, const document_t *document, int index)
{
    (void)arena;
    const clip_t *clip = &document->clips.items[index];
    const char *broken = NULL;
    REQUIRE(clip->channel_count > 0);
    for (int i = 0; !broken && i < clip->channel_count; i++)
        broken = check_channel(document, &clip->channels[i]);
    return broken;
}

static const char *check_weights(influences_t influences, int joint_count)
{
    REQUIRE(influences.width > 0);
    for (size_t v = 0; v < (size_t)influences.vertex_count; v++) {
        const size_t row = v * (size_t)influences.width;
        double total = 0;
        for (size_t k = row; k < row + (size_t)influences.width; k++) {
            REQUIRE(influences.joints[k] < joint_count && influences.amounts[k] >= 0);
            total += influences.amounts[k];
        }
        REQUIRE(fabs(total - 1) < 1e-5);
    }
    return NULL;
}

static const char *check_binding(arena_t *arena, const document_t *document, int index)
{
    const node_t *node = &document->nodes.items[index];
    const char *broken = NULL;
    for (int p = 0; node->skin >= 0 && !broken && p < document->meshes.items[node->mesh].primitive_count; p++)
        broken = check_weights(influences_read(arena, &document->meshes.items[node->mesh].primitives[p]),
                               document->skins.items[node->skin].joint_count);
    return broken;
}

static const char *check_hierarchy(arena_t *arena, const document_t *document, int index)
{
    (void)index;
    REQUIRE(within(document->scene, document->scenes.count));
    const tree_t tree = tree_of(arena, document);
    REQUIRE(tree.count == document->nodes.count);
    for (int s = 0; s < document->skins.count; s++) {
        const skin_t *skin = &document->skins.items[s];
        for (int j = 0; j < skin->joint_count; j++)
            REQUIRE(tree.root[skin->joints[j]] == tree.root[skin->joints[0]]);
    }
    for (int n = 0; n < tree.count; n++) {
        const int skin = document->nodes.items[n].skin;
        REQUIRE(skin < 0 || !tree.shown[n] || tree.shown[document->skins.items[skin].joints[0]]);
    }
    return NULL;
}

const char *document_check(arena_t *arena, const document_t *document)
{
    const struct {
        const char *name;
        rule_t *rule;
        int count;
    } rules[] = {
        {"mesh", check_mesh, document->meshes.count},         {"node", check_node, document->nodes.count},
        {"scene", check_scene, document->scenes.count},       {"material", check_material, document->materials.count},
        {"texture", check_texture, document->textures.count}, {"image", check_image, document->images.count},
        {"skin", check_skin, document->skins.count},          {"clip", check_clip, document->clips.count},
        {"node", check_binding, document->nodes.count},       {"hierarchy", check_hierarchy, 1},
    };
    for (int r = 0; r < COUNT_OF(rules); r++)
        for (int i = 0; i < rules[r].count; i++) {
            arena_t *scratch = arena_open(arena);
            const char *broken = rules[r].rule(scratch, document, i);
            arena_close(scratch);
            if (broken)
                return arena_format(arena, "%s %d breaks the rule: %s", rules[r].name, i, broken);
        }
    return NULL;
}
