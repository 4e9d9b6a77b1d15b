// Nodes, scenes, skins and clips.
#include "io/gltf/writer.h"

#include "doc/tree.h"

static void put_index(arena_t *arena, json_t *object, const char *key, int index)
{
    if (index >= 0)
        json_put_int(arena, object, key, index);
}

static void put_indices(arena_t *arena, json_t *object, const char *key, const int *indices, int count)
{
    for (int i = 0; i < count; i++)
        json_put_int(arena, json_open_array(arena, object, key), NULL, indices[i]);
}

static json_t *put_node(const gltf_writer_t *writer, const node_t *node)
{
    arena_t *arena = writer->arena;
    json_t *json = carry_element(arena, writer->root, "nodes", node->name, node->source,
                                 "name children matrix translation rotation scale mesh skin camera weights");
    const transform_t rest = TRANSFORM_IDENTITY;
    put_unless_default(arena, json, "translation", node->local.translation.at, rest.translation.at, 3);
    put_unless_default(arena, json, "rotation", node->local.rotation.at, rest.rotation.at, 4);
    put_unless_default(arena, json, "scale", node->local.scale.at, rest.scale.at, 3);
    put_index(arena, json, "mesh", node->mesh);
    put_index(arena, json, "skin", node->skin);
    put_index(arena, json, "camera", node->camera);
    if (node->morph_weights)
        json_put_floats(arena, json, "weights", node->morph_weights,
                        writer->document->meshes.items[node->mesh].target_count);
    if (node->role)
        json_put_string(arena, own_extras(arena, json), "role", node->role);
    if (node->part.type)
        part_to_json(arena, json_put_object(arena, own_extras(arena, json), "part"), &node->part);
    return json;
}

static void put_skin(const gltf_writer_t *writer, const skin_t *skin)
{
    json_t *json = carry_element(writer->arena, writer->root, "skins", skin->name, skin->source,
                                 "name joints inverseBindMatrices skeleton");
    put_indices(writer->arena, json, "joints", skin->joints, skin->joint_count);
    put_index(writer->arena, json, "skeleton", skin->skeleton);
    if (skin->inverse_binds)
        json_put_int(writer->arena, json, "inverseBindMatrices",
                     packer_add_array(writer->packer, skin->inverse_binds, PACK_PLAIN));
}

void gltf_write_nodes(const gltf_writer_t *writer)
{
    arena_t *arena = writer->arena;
    const document_t *document = writer->document;
    json_put_int(arena, writer->root, "scene", document->scene);
    for (int s = 0; s < document->scenes.count; s++) {
        const scene_t *scene = &document->scenes.items[s];
        json_t *json = carry_element(arena, writer->root, "scenes", scene->name, scene->source, "name nodes");
        put_indices(arena, json, "nodes", scene->roots, scene->root_count);
    }
    json_t **nodes = NEW(arena, json_t *, document->nodes.count);
    for (int n = 0; n < document->nodes.count; n++)
        nodes[n] = put_node(writer, &document->nodes.items[n]);
    const tree_t tree = tree_of(arena, document);
    for (int i = 0; i < tree.count; i++) {
        const int parent = document->nodes.items[tree.order[i]].parent;
        if (parent >= 0)
            put_indices(arena, nodes[parent], "children", &tree.order[i], 1);
    }
    for (int s = 0; s < document->skins.count; s++)
        put_skin(writer, &document->skins.items[s]);
}

static void put_channel(const gltf_writer_t *writer, json_t *clip, const channel_t *channel, int index)
{
    arena_t *arena = writer->arena;
    json_t *json = carry_element(arena, clip, "channels", NULL, channel->source, "sampler target");
    json_put_int(arena, json, "sampler", index);
    const json_t *source = json_get(channel->source, "target");
    json_t *target = carry_object(arena, json, "target", source, "node path");
    put_index(arena, target, "node", channel->node);
    json_put_string(arena, target, "path",
                    channel->path == PATH_OTHER ? json_string(json_get(source, "path"), "")
                                                : GLTF_PATHS[channel->path]);
    json_t *sampler =
        carry_element(arena, clip, "samplers", NULL, channel->sampler_source, "input output interpolation");
    json_put_int(arena, sampler, "input", packer_add_array(writer->packer, channel->times, PACK_TIMES));
    json_put_int(arena, sampler, "output", packer_add_array(writer->packer, channel->values, PACK_PLAIN));
    if (channel->interpolation != INTERPOLATE_LINEAR)
        json_put_string(arena, sampler, "interpolation", GLTF_INTERPOLATIONS[channel->interpolation]);
}

void gltf_write_clips(const gltf_writer_t *writer)
{
    for (int c = 0; c < writer->document->clips.count; c++) {
        const clip_t *clip = &writer->document->clips.items[c];
        json_t *json = carry_element(writer->arena, writer->root, "animations", clip->name, clip->source,
                                     "name channels samplers");
        for (int i = 0; i < clip->channel_count; i++)
            put_channel(writer, json, &clip->channels[i], i);
        if (clip->terms)
            terms_print(writer->arena, clip->terms, own_extras(writer->arena, json));
    }
}
