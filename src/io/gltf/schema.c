#include "io/gltf/schema.h"

#include "base/text.h"

const int GLTF_SCALARS[] = {5120, 5121, 5122, 5123, 5125, 5126};
const char *const GLTF_PATHS[] = {"translation", "rotation", "scale", "weights"};
const char *const GLTF_INTERPOLATIONS[] = {"LINEAR", "STEP", "CUBICSPLINE"};
const char *const GLTF_ALPHAS[] = {"OPAQUE", "MASK", "BLEND"};
const char *const GLTF_MAPS[] = {"baseColorTexture", "metallicRoughnessTexture", "normalTexture", "occlusionTexture",
                                 "emissiveTexture"};
const gltf_row_t GLTF_ROWS[] = {{"SCALAR", 1, false}, {"VEC2", 2, false}, {"VEC3", 3, false}, {"VEC4", 4, false},
                                {"MAT2", 4, true},    {"MAT3", 9, true},  {"MAT4", 16, true}};
const gltf_image_kind_t GLTF_IMAGE_KINDS[] = {{"image/webp", "EXT_texture_webp"},
                                              {"image/ktx2", "KHR_texture_basisu"},
                                              {"image/avif", "EXT_texture_avif"},
                                              {"image/vnd-ms.dds", "MSFT_texture_dds"}};

bool extension_is_unpacked(const char *name)
{
    static const char *const NAMES[] = {"KHR_draco_mesh_compression", "EXT_meshopt_compression",
                                        "KHR_meshopt_compression", "EXT_mesh_gpu_instancing", "KHR_mesh_quantization"};
    return text_index(name, NAMES, COUNT_OF(NAMES)) >= 0;
}

bool extension_is_known(const char *name)
{
    static const char *const FAMILIES[] = {"KHR_materials_",      "KHR_texture_", "EXT_texture_",       "MSFT_texture_",
                                           "KHR_lights_punctual", "KHR_xmp",      "KHR_node_visibility"};
    static const char *const OF_VRM[] = {"VRM",
                                         "VRMC_vrm",
                                         "VRMC_vrm_animation",
                                         "VRMC_springBone",
                                         "VRMC_springBone_extended_collider",
                                         "VRMC_springBone_limit",
                                         "VRMC_node_constraint",
                                         "VRMC_materials_mtoon",
                                         "VRMC_materials_hdr_emissiveMultiplier"};
    if (text_index(name, OF_VRM, COUNT_OF(OF_VRM)) >= 0)
        return true;
    for (int i = 0; i < COUNT_OF(FAMILIES); i++)
        if (text_starts_with(name, FAMILIES[i]))
            return true;
    return extension_is_unpacked(name);
}

void extensions_collect(arena_t *arena, const json_t *json, json_t *names)
{
    for (int i = 0; i < json_count(json); i++)
        extensions_collect(arena, json_at(json, i), names);
    for (json_member_t member = json_first(json); member.key; member = json_next(member)) {
        if (text_equal(member.key, "extensions"))
            for (json_member_t used = json_first(member.value); used.key; used = json_next(used))
                json_put_bool(arena, names, used.key, true);
        if (!text_equal(member.key, "extras"))
            extensions_collect(arena, member.value, names);
    }
}
