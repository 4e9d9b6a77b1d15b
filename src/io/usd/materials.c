// Materials, as UsdPreviewSurface networks.
#include "io/usd/writer.h"

#include "base/path.h"
#include "io/textures.h"

static const char *const MAP_PRIMS[MAP_COUNT] = {"Color", "MetallicRoughness", "Normal", "Occlusion", "Emissive"};

typedef struct {
    usd_writer_t *writer;
    layer_t *layer;
    const char **files; // for each image: NULL until it is needed, and "" if it cannot be saved
    const material_t *material;
    const char *path;
    bool painted, faded; // a mesh that has it has vertex colours other than white; or other than opaque
    map_use_t maps[MAP_COUNT];
} network_t;

static const char *file_of(const network_t *network, int image)
{
    usd_writer_t *writer = network->writer;
    if (!network->files[image]) {
        const plain_image_t plain = writing_plain_image(writer->writing, &writer->document->images.items[image]);
        const char *ending = image_file_ending(writer->arena, writer->document, image, plain.extension);
        network->files[image] =
            plain.bytes.size ? writing_add_file(writer->writing, ending, pieces_of(writer->arena, plain.bytes)) : "";
    }
    return network->files[image];
}

static void open_shader(layer_t *layer, const char *identifier, const char *id)
{
    layer_open_prim(layer, (prim_t){"Shader", identifier, NULL, NULL});
    layer_line(layer, "uniform token info:id = \"%s\"", id);
}

static void put_input(layer_t *layer, const char *type, const char *name, const float *values, int width)
{
    layer_line(layer, "%s inputs:%s = ", type, name);
    layer_tuple(layer, values, width);
}

static void put_link(const network_t *network, const char *type, const char *name, const char *shader,
                     const char *output)
{
    layer_line(network->layer, "%s inputs:%s.connect = <%s/%s.outputs:%s>", type, name, network->path, shader, output);
}

static void put_reader(layer_t *layer, const char *identifier, const char *primvar, const float *fallback, int width)
{
    const char *type = (const char *[]){"float", "float2", "float3"}[width - 1];
    open_shader(layer, identifier, arena_format(layer->text.arena, "UsdPrimvarReader_%s", type));
    layer_line(layer, "string inputs:varname = \"%s\"", primvar);
    put_input(layer, type, "fallback", fallback, width);
    layer_line(layer, "%s outputs:result", type);
    layer_close(layer);
}

// Returns the shader whose result they are.
static const char *put_uvs(const network_t *network, map_kind_t kind)
{
    arena_t *arena = network->writer->arena;
    const map_use_t *map = &network->maps[kind];
    const char *reader = arena_format(arena, "%sUV", MAP_PRIMS[kind]);
    put_reader(network->layer, reader, usd_uv_name(arena, map->uv_set), (float[]){0, 0}, 2);
    if (!map->transformed)
        return reader;
    const char *placer = arena_format(arena, "%sPlacement", MAP_PRIMS[kind]);
    open_shader(network->layer, placer, "UsdTransform2d");
    put_link(network, "float2", "in", reader, "result");
    put_input(network->layer, "float2", "scale", map->scale, 2);
    put_input(network->layer, "float", "rotation", (float[]){map->rotation * 180 / PI}, 1);
    put_input(network->layer, "float2", "translation", map->offset, 2);
    layer_line(network->layer, "float2 outputs:result");
    layer_close(network->layer);
    return placer;
}

static void put_texture(const network_t *network, map_kind_t kind)
{
    static const char *const WRAPS[] = {[WRAP_REPEAT] = "repeat", [WRAP_CLAMP] = "clamp", [WRAP_MIRROR] = "mirror"};
    static const char *const OUTPUTS[MAP_COUNT][2] = {{"float3 outputs:rgb", "float outputs:a"},
                                                      {"float outputs:g", "float outputs:b"},
                                                      {"float3 outputs:rgb"},
                                                      {"float outputs:r"},
                                                      {"float3 outputs:rgb"}};
    layer_t *layer = network->layer;
    const map_use_t *map = &network->maps[kind];
    const float *color = network->material->color, *glow = network->material->emissive, strength = map->strength;
    const float scales[MAP_COUNT][4] = {{color[0], color[1], color[2], color[3]},
                                        {1, network->material->roughness, network->material->metallic, 1},
                                        {2 * strength, 2 * strength, 2, 1},
                                        {strength, 1, 1, 1},
                                        {glow[0], glow[1], glow[2], 1}};
    const float biases[MAP_COUNT][4] = {[MAP_NORMAL] = {-strength, -strength, -1}, [MAP_OCCLUSION] = {1 - strength}};
    const char *uvs = put_uvs(network, kind), *file = file_of(network, map->image);
    const char *quote = strchr(file, '@') ? "@@@" : "@";
    open_shader(layer, MAP_PRIMS[kind], "UsdUVTexture");
    layer_line(layer, "asset inputs:file = %s./%s%s", quote, file, quote);
    layer_line(layer, "token inputs:sourceColorSpace = \"%s\"",
               kind == MAP_COLOR || kind == MAP_EMISSIVE ? "sRGB" : "raw");
    put_link(network, "float2", "st", uvs, "result");
    layer_line(layer, "token inputs:wrapS = \"%s\"", WRAPS[map->wrap[0]]);
    layer_line(layer, "token inputs:wrapT = \"%s\"", WRAPS[map->wrap[1]]);
    put_input(layer, "float4", "scale", scales[kind], 4);
    put_input(layer, "float4", "bias", biases[kind], 4);
    for (int i = 0; i < 2 && OUTPUTS[kind][i]; i++)
        layer_line(layer, "%s", OUTPUTS[kind][i]);
    layer_close(layer);
}

// From the map if there is one; else from `factor`, if that is not NULL.
static void put_channel(const network_t *network, const char *type, const char *name, map_kind_t kind,
                        const char *output, const float *factor)
{
    if (network->maps[kind].image >= 0)
        put_link(network, type, name, MAP_PRIMS[kind], output);
    else if (factor)
        put_input(network->layer, type, name, factor, (int)strlen(output));
}

static void put_surface(const network_t *network)
{
    layer_t *layer = network->layer;
    const material_t *material = network->material;
    const bool textured = network->maps[MAP_COLOR].image >= 0, clear = material->alpha != ALPHA_OPAQUE;
    const bool painted = network->painted && !textured, faded = network->faded && clear && !textured;
    if (textured && (network->painted || (network->faded && clear)))
        writing_drops(network->writer->writing, "a texture tinted by vertex colours: they are only in displayColor");
    if (painted)
        put_reader(layer, "VertexColor", "displayColor", material->color, 3);
    if (faded)
        put_reader(layer, "VertexOpacity", "displayOpacity", &material->color[3], 1);
    open_shader(layer, "Surface", "UsdPreviewSurface");
    put_channel(network, "color3f", "diffuseColor", MAP_COLOR, "rgb", material->color);
    if (painted)
        put_link(network, "color3f", "diffuseColor", "VertexColor", "result");
    if (clear)
        put_channel(network, "float", "opacity", MAP_COLOR, "a", &material->color[3]);
    if (faded)
        put_link(network, "float", "opacity", "VertexOpacity", "result");
    if (material->alpha == ALPHA_MASK)
        put_input(layer, "float", "opacityThreshold", &material->alpha_cutoff, 1);
    put_channel(network, "float", "metallic", MAP_METALLIC_ROUGHNESS, "b", &material->metallic);
    put_channel(network, "float", "roughness", MAP_METALLIC_ROUGHNESS, "g", &material->roughness);
    put_channel(network, "normal3f", "normal", MAP_NORMAL, "rgb", NULL);
    put_channel(network, "float", "occlusion", MAP_OCCLUSION, "r", NULL);
    put_channel(network, "color3f", "emissiveColor", MAP_EMISSIVE, "rgb", material->emissive);
    layer_line(layer, "token outputs:surface");
    layer_close(layer);
}

static void put_material(network_t *network)
{
    layer_t *layer = network->layer;
    layer_open_prim(layer, (prim_t){"Material", path_name(network->path), .name = network->material->name});
    layer_line(layer, "token outputs:surface.connect = <%s/Surface.outputs:surface>", network->path);
    for (map_kind_t kind = 0; kind < MAP_COUNT; kind++) {
        map_use_t *map = &network->maps[kind];
        *map = map_use(network->writer->document, network->material, kind);
        if (map->image >= 0 && *file_of(network, map->image))
            put_texture(network, kind);
        else
            map->image = -1;
    }
    put_surface(network);
    layer_close(layer);
}

static void note_colors(network_t *networks, const mesh_t *mesh)
{
    for (int p = 0; p < mesh->primitive_count; p++) {
        const array_t *colors = attributes_find(mesh->primitives[p].attributes, "COLOR_0");
        if (!colors || mesh->primitives[p].material < 0)
            continue;
        network_t *network = &networks[mesh->primitives[p].material];
        for (size_t i = 0; i < (size_t)colors->count * (size_t)colors->width; i++)
            if (array_value(colors, i) < 1)
                *(i % (size_t)colors->width == 3 ? &network->faded : &network->painted) = true;
    }
}

void usd_write_materials(usd_writer_t *writer, const char *path)
{
    arena_t *arena = writer->arena;
    const document_t *document = writer->document;
    if (!document->materials.count)
        return;
    json_t *taken = json_new_object(arena);
    const char **files = NEW(arena, const char *, document->images.count);
    network_t *networks = NEW(arena, network_t, document->materials.count);
    writer->material_paths = NEW(arena, const char *, document->materials.count);
    for (int m = 0; m < document->materials.count; m++) {
        const material_t *material = &document->materials.items[m];
        writer->material_paths[m] =
            arena_format(arena, "%s/%s", path, layer_identifier(arena, taken, material->name, "Material"));
        networks[m] = (network_t){writer, &writer->layer, files, material, .path = writer->material_paths[m]};
    }
    for (int m = 0; m < document->meshes.count; m++)
        note_colors(networks, &document->meshes.items[m]);
    layer_open_prim(&writer->layer, (prim_t){"Scope", path_name(path), NULL, NULL});
    for (int m = 0; m < document->materials.count; m++)
        put_material(&networks[m]);
    layer_close(&writer->layer);
}
