#include "doc/map_use.h"

enum { GLTF_NEAREST = 9728, GLTF_CLAMP = 33071, GLTF_MIRROR = 33648 };

static float setting(const json_t *value, float fallback)
{
    const double number = json_number(value, fallback);
    return fabs(number) < 1e30 ? (float)number : fallback;
}

static const json_t *item_at(const json_t *list, const json_t *index)
{
    const double at = json_number(index, -1);
    return at >= 0 && at < json_count(list) ? json_at(list, (int)at) : NULL;
}

map_use_t map_use(const document_t *document, const material_t *material, map_kind_t kind)
{
    const map_t *map = &material->maps[kind];
    if (map->texture < 0)
        return (map_use_t){.image = -1};
    const texture_t *texture = &document->textures.items[map->texture];
    const json_t *transform = json_get(json_get(map->source, "extensions"), "KHR_texture_transform");
    const json_t *sampler = item_at(json_get(document->source, "samplers"), json_get(texture->source, "sampler"));
    map_use_t use = {.image = texture->image,
                     .uv_set = (int)clamp(setting(json_get(transform, "texCoord"), (float)map->uv_set), 0, UINT8_MAX),
                     .rotation = setting(json_get(transform, "rotation"), 0),
                     .blocky = json_number(json_get(sampler, "magFilter"), 0) == GLTF_NEAREST,
                     .strength = setting(json_get(map->source, kind == MAP_NORMAL ? "scale" : "strength"), 1)};
    for (int i = 0; i < 2; i++) {
        const double wrap = json_number(json_get(sampler, i ? "wrapT" : "wrapS"), 0);
        use.wrap[i] = wrap == GLTF_CLAMP ? WRAP_CLAMP : wrap == GLTF_MIRROR ? WRAP_MIRROR : WRAP_REPEAT;
        use.scale[i] = setting(json_at(json_get(transform, "scale"), i), 1);
        use.offset[i] = setting(json_at(json_get(transform, "offset"), i), 0);
        use.transformed |= use.scale[i] != 1 || use.offset[i] != 0 || use.rotation != 0;
    }
    // glTF scales and turns about the top left corner.
    use.offset[0] += use.scale[1] * sinf(use.rotation);
    use.offset[1] = 1 - use.offset[1] - use.scale[1] * cosf(use.rotation);
    return use;
}
