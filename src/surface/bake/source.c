#include "surface/bake/source.h"

#include "base/tasks.h"

static const float FLAT_FACES = 0.9999f; // a crease that leaves faces as glTF shows them when they have no normals

static const json_t *extension_of(const material_t *material, const char *name)
{
    return json_get(json_get(material->source, "extensions"), name);
}

// Of the older specular and glossiness model, the diffuse colour and the glossiness factor are taken.
static material_t material_shown(const document_t *document, const primitive_t *primitive)
{
    if (primitive->material < 0)
        return material_plain(NULL);
    material_t material = document->materials.items[primitive->material];
    const json_t *older = extension_of(&material, "KHR_materials_pbrSpecularGlossiness");
    if (!older || material.maps[MAP_COLOR].texture >= 0)
        return material;
    const json_t *map = json_get(older, "diffuseTexture");
    const double texture = json_number(json_get(map, "index"), -1);
    if (texture >= 0 && texture < document->textures.count)
        material.maps[MAP_COLOR] =
            (map_t){(int)texture, (int)clamp((float)json_number(json_get(map, "texCoord"), 0), 0, UINT8_MAX), map};
    for (int c = 0; c < 4; c++)
        material.color[c] = clamp((float)json_number(json_at(json_get(older, "diffuseFactor"), c), 1), 0, 1);
    material.metallic = 0;
    material.roughness = 1 - clamp((float)json_number(json_get(older, "glossinessFactor"), 1), 0, 1);
    return material;
}

static const document_t *with_frames(arena_t *arena, const document_t *document)
{
    document_t *result = document_derive(arena, document);
    for (mesh_t *mesh = result->meshes.items; mesh < result->meshes.items + result->meshes.count; mesh++) {
        primitive_t *primitives = COPY(arena, primitive_t, mesh->primitives, mesh->primitive_count);
        mesh->primitives = primitives;
        mesh->target_count = 0;
        for (primitive_t *primitive = primitives; primitive < primitives + mesh->primitive_count; primitive++) {
            const material_t material = material_shown(document, primitive);
            const map_use_t use = map_use(document, &material, MAP_NORMAL);
            const bool has_normals = attributes_find(primitive->attributes, "NORMAL");
            if (use.image < 0 || !primitive_triangle_count(primitive) ||
                !attributes_find_set(primitive->attributes, "TEXCOORD", use.uv_set))
                continue;
            if (!has_normals)
                primitive_add_normals(arena, primitive, 0, FLAT_FACES);
            if (!has_normals || !attributes_find(primitive->attributes, "TANGENT"))
                primitive_add_tangents(arena, primitive, 0, use.uv_set);
        }
    }
    return result;
}

// An image, read as data or as colours.
typedef struct {
    const image_t *image; // NULL unless it is wanted
    const gamma_t *gamma;
    const mipmap_t *mipmap;
} decoding_t;

static void decode(arena_t *arena, void *argument)
{
    decoding_t *decoding = argument;
    const pixels_t pixels = decoding->image->missing ? (pixels_t){0} : pixels_decode(arena, decoding->image->bytes);
    decoding->mipmap = pixels.rgba ? mipmap_create(arena, pixels, decoding->gamma) : NULL;
}

static bool holds_colors(map_kind_t kind)
{
    return kind == MAP_COLOR || kind == MAP_EMISSIVE;
}

static void decode_layers(arena_t *arena, const source_t *source, paintwork_t *paintworks, findings_t *findings)
{
    const document_t *document = source->framed.document;
    const int layer_count = source->framed.gathered.span_count * MAP_COUNT;
    decoding_t *decodings = NEW(arena, decoding_t, 2 * document->images.count);
    LIST(task_t) tasks = {0};
    for (int i = 0; i < layer_count; i++) {
        const layer_t *layer = &paintworks[i / MAP_COUNT].layers[i % MAP_COUNT];
        const bool is_color = holds_colors(i % MAP_COUNT);
        decoding_t *decoding = layer->uvs ? &decodings[2 * layer->use.image + is_color] : NULL;
        if (decoding && !decoding->image) {
            *decoding = (decoding_t){&document->images.items[layer->use.image], is_color ? source->gamma : NULL, NULL};
            PUSH(arena, tasks, {decode, decoding});
        }
    }
    run_tasks(arena, tasks.items, tasks.count);
    for (int i = 0; i < layer_count; i++) {
        layer_t *layer = &paintworks[i / MAP_COUNT].layers[i % MAP_COUNT];
        const decoding_t *decoding = layer->uvs ? &decodings[2 * layer->use.image + holds_colors(i % MAP_COUNT)] : NULL;
        layer->image = decoding ? decoding->mipmap : NULL;
        if (decoding && !decoding->mipmap)
            findings_add(findings, SEVERITY_WARNING, "texture_unbaked", "supply it as PNG, JPEG or WebP",
                         "the texture '%s' is missing or cannot be decoded, so the bake is without it",
                         decoding->image->name ? decoding->image->name : "");
    }
}

static paintwork_t paintwork_of(arena_t *arena, const document_t *document, const primitive_t *primitive)
{
    static const float MOST_GLOW = 1e9f;
    paintwork_t work = {.material = material_shown(document, primitive)};
    const json_t *strength = extension_of(&work.material, "KHR_materials_emissive_strength");
    work.glow = clamp((float)json_number(json_get(strength, "emissiveStrength"), 1), 0, MOST_GLOW);
    const array_t *colors = attributes_find(primitive->attributes, "COLOR_0");
    work.colors = colors ? array_floats(arena, colors) : NULL;
    work.color_width = colors ? colors->width : 0;
    for (map_kind_t kind = 0; kind < MAP_COUNT; kind++) {
        const map_use_t use = map_use(document, &work.material, kind);
        const array_t *uvs = use.image >= 0 ? attributes_find_set(primitive->attributes, "TEXCOORD", use.uv_set) : NULL;
        work.layers[kind] =
            (layer_t){NULL, use, cosf(use.rotation), sinf(use.rotation), uvs ? array_floats(arena, uvs) : NULL};
    }
    return work;
}

source_t bake_source_of(arena_t *arena, const document_t *document, findings_t *findings)
{
    source_t source = {framed_of(arena, with_frames(arena, document)), .gamma = gamma_create(arena), .glow = 1};
    const gathered_t *gathered = &source.framed.gathered;
    paintwork_t *paintworks = NEW(arena, paintwork_t, gathered->span_count);
    for (int s = 0; s < gathered->span_count; s++) {
        paintworks[s] = paintwork_of(arena, document, span_primitive(source.framed.document, &gathered->spans[s]));
        source.glow = greater(source.glow, paintworks[s].glow);
        source.has_alpha |= paintworks[s].material.alpha != ALPHA_OPAQUE;
    }
    decode_layers(arena, &source, paintworks, findings);
    source.paintworks = paintworks;
    return source;
}

// A place on one span.
typedef struct {
    const paintwork_t *work;
    int vertices[3];
    const float *shares;
    float spread; // the area that is read, over twice the triangle's
} reading_place_t;

static reading_place_t locate(const source_t *source, const hit_t *hit, float width)
{
    const gathered_t *gathered = &source->framed.gathered;
    const int s = source->framed.spans[hit->triangle];
    const float doubled_area = v3_length(soup_cross(&gathered->soup, hit->triangle));
    reading_place_t place = {
        &source->paintworks[s], {0}, hit->shares, doubled_area > 0 ? square(width) / doubled_area : 0};
    for (int k = 0; k < 3; k++)
        place.vertices[k] = gathered->soup.corners[3 * hit->triangle + k] - gathered->spans[s].first_point;
    return place;
}

// White where there is no such map.
static rgba_t read_layer(const reading_place_t *place, map_kind_t kind)
{
    const layer_t *layer = &place->work->layers[kind];
    if (!layer->image)
        return (rgba_t){1, 1, 1, 1};
    const map_use_t *use = &layer->use;
    const float *a = layer->uvs + 2 * place->vertices[0], *b = layer->uvs + 2 * place->vertices[1];
    const float *c = layer->uvs + 2 * place->vertices[2], *shares = place->shares;
    const float u = use->scale[0] * (shares[0] * a[0] + shares[1] * b[0] + shares[2] * c[0]);
    const float v = use->scale[1] * (1 - shares[0] * a[1] - shares[1] * b[1] - shares[2] * c[1]);
    const float uv_area =
        ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) * use->scale[0] * use->scale[1];
    const float texels = (float)layer->image->levels[0].width * (float)layer->image->levels[0].height;
    const sampler_t sampler = {{use->wrap[0], use->wrap[1]}, use->blocky};
    return mipmap_sample(layer->image, &sampler, layer->cosine * u - layer->sine * v + use->offset[0],
                         1 - (layer->sine * u + layer->cosine * v + use->offset[1]),
                         sqrtf(fabsf(uv_area) * texels * place->spread));
}

// A mask's alpha is moved so that its cut-off is a half.
static rgba_t read_color(const reading_place_t *place)
{
    const paintwork_t *work = place->work;
    rgba_t color = read_layer(place, MAP_COLOR);
    for (int c = 0; c < 4; c++) {
        float painted = c < work->color_width ? 0 : 1;
        for (int k = 0; k < 3 && c < work->color_width; k++)
            painted += place->shares[k] * work->colors[place->vertices[k] * work->color_width + c];
        color[c] *= painted * work->material.color[c];
    }
    const float cutoff = work->material.alpha_cutoff;
    if (work->material.alpha == ALPHA_OPAQUE)
        color[3] = 1;
    else if (work->material.alpha == ALPHA_MASK)
        color[3] = color[3] < cutoff ? color[3] / cutoff / 2 : 1 - (1 - color[3]) / greater(1 - cutoff, 1e-6f) / 2;
    return color;
}

static vec3 read_normal(const source_t *source, const hit_t *hit, const reading_place_t *place)
{
    const tangent_frame_t frame = frame_at(&source->framed, hit->triangle, hit->shares);
    const layer_t *layer = &place->work->layers[MAP_NORMAL];
    if (!layer->image)
        return v3_unit(frame.normal);
    const rgba_t bump = read_layer(place, MAP_NORMAL) * 2 - 1;
    const vec3 tilt = v3_step(v3_scale(frame.tangent, bump[0]), frame.bitangent, bump[1]);
    return v3_unit(v3_step(v3_scale(frame.normal, bump[2]), tilt, layer->use.strength));
}

swatch_t swatch_at(const source_t *source, const hit_t *place, float width)
{
    const reading_place_t at = locate(source, place, width);
    const material_t *material = &at.work->material;
    const rgba_t finish = read_layer(&at, MAP_METALLIC_ROUGHNESS);
    const rgba_t emissive = {material->emissive[0], material->emissive[1], material->emissive[2], 0};
    const float occlusion = lerp(1, read_layer(&at, MAP_OCCLUSION)[0], at.work->layers[MAP_OCCLUSION].use.strength);
    return (swatch_t){read_color(&at),
                      {occlusion, finish[1] * material->roughness, finish[2] * material->metallic, 1},
                      read_layer(&at, MAP_EMISSIVE) * emissive * (at.work->glow / source->glow),
                      read_normal(source, place, &at)};
}

bool is_see_through(const source_t *source, const hit_t *place)
{
    if (source->paintworks[source->framed.spans[place->triangle]].material.alpha == ALPHA_OPAQUE)
        return false;
    const reading_place_t at = locate(source, place, 0);
    return read_color(&at)[3] < 0.5f;
}
