// EXT_mesh_gpu_instancing: each instance becomes a child of its node.
#include "io/gltf/reader.h"

#include "base/text.h"

enum { TRANSLATION, ROTATION, SCALE, PART_COUNT };

// Returns how many instances there are.
static int read_parts(gltf_reader_t *reader, element_t attributes, const array_t *parts[PART_COUNT])
{
    static const char *const NAMES[PART_COUNT] = {"TRANSLATION", "ROTATION", "SCALE"};
    int count = -1;
    for (json_member_t member = json_first(attributes.json); member.key; member = json_next(member)) {
        const array_t *array = gltf_accessor(reader, element_index(attributes, member.key, "accessors", REQUIRED));
        const int part = text_index(member.key, NAMES, PART_COUNT);
        if ((count >= 0 && array->count != count) || (part >= 0 && array->width != (part == ROTATION ? 4 : 3)))
            element_fail(attributes, "its instances' %s has the wrong count or type", member.key);
        gltf_require_finite(attributes, array, "instance");
        count = array->count;
        if (part >= 0)
            parts[part] = array;
        else
            findings_add(reader->reading->findings, SEVERITY_WARNING, "data_dropped", NULL,
                         "instances became nodes, which have no place for their %s", member.key);
    }
    return count;
}

static transform_t instance_transform(const array_t *const parts[PART_COUNT], size_t instance)
{
    transform_t local = TRANSFORM_IDENTITY;
    float *const fields[PART_COUNT] = {local.translation.at, local.rotation.at, local.scale.at};
    for (int part = 0; part < PART_COUNT; part++)
        for (int i = 0; parts[part] && i < parts[part]->width; i++)
            fields[part][i] = array_value(parts[part], instance * (size_t)parts[part]->width + (size_t)i);
    local.rotation = quat_unit(local.rotation);
    return local;
}

typedef struct {
    int first, count;
} brood_t;

static brood_t expand_node(gltf_reader_t *reader, int n)
{
    document_t *document = reader->document;
    const element_t instancing = element_extension(element_in(reader->top, "nodes", n), "EXT_mesh_gpu_instancing");
    const node_t parent = document->nodes.items[n];
    const array_t *parts[PART_COUNT] = {0};
    const brood_t brood = {document->nodes.count, read_parts(reader, element_field(instancing, "attributes"), parts)};
    if (parent.mesh < 0 || brood.count <= 0)
        return (brood_t){n, 1};
    reading_count_instances(reader->reading, (size_t)brood.count);
    for (int i = 0; i < brood.count; i++) {
        node_t child = node_plain(parent.name ? arena_format(reader->arena, "%s_%d", parent.name, i) : NULL);
        child.parent = n;
        child.local = instance_transform(parts, (size_t)i);
        child.mesh = parent.mesh;
        child.skin = parent.skin;
        child.morph_weights = parent.morph_weights;
        document_add_node(reader->arena, document, child);
    }
    document->nodes.items[n].mesh = document->nodes.items[n].skin = -1;
    document->nodes.items[n].morph_weights = NULL;
    return brood;
}

static void spread_morphs(gltf_reader_t *reader, clip_t *clip, const brood_t *broods)
{
    LIST(channel_t) channels = {0};
    for (int i = 0; i < clip->channel_count; i++) {
        channel_t channel = clip->channels[i];
        const brood_t brood = channel.path == PATH_MORPH_WEIGHTS ? broods[channel.node] : (brood_t){channel.node, 1};
        reading_count_instances(reader->reading, (size_t)brood.count - 1);
        for (channel.node = brood.first; channel.node < brood.first + brood.count; channel.node++)
            PUSH(reader->arena, channels, channel);
    }
    clip->channels = channels.items;
    clip->channel_count = channels.count;
}

void gltf_expand_instances(gltf_reader_t *reader)
{
    const int count = element_list_count(reader->top, "nodes"), before = reader->document->nodes.count;
    brood_t *broods = NEW(reader->arena, brood_t, count);
    for (int n = 0; n < count; n++)
        broods[n] = expand_node(reader, n);
    for (int c = 0; reader->document->nodes.count > before && c < reader->document->clips.count; c++)
        spread_morphs(reader, &reader->document->clips.items[c], broods);
}
