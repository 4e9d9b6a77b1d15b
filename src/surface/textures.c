#include "surface/textures.h"

#include "base/path.h"
#include "base/text.h"
#include "image/pixels.h"

enum { JPEG_QUALITY = 92 };

static int image_of_map(const document_t *document, const material_t *material, map_kind_t kind)
{
    const int texture = material->maps[kind].texture;
    return texture >= 0 ? document->textures.items[texture].image : -1;
}

static bool serves_as(const document_t *document, int image, map_kind_t kind)
{
    for (int m = 0; m < document->materials.count; m++)
        if (image_of_map(document, &document->materials.items[m], kind) == image)
            return true;
    return false;
}

static void report_untouched(const image_t *image, findings_t *findings)
{
    findings_add(findings, SEVERITY_WARNING, "texture_untouched", "save it as PNG, JPEG or WebP",
                 "the texture '%s' (%s) cannot be decoded, so it was not fitted to the target",
                 image->name ? image->name : "", image->media_type);
}

static pixels_t decode(arena_t *arena, const image_t *image, findings_t *findings)
{
    const pixels_t pixels = pixels_decode(arena, image->bytes);
    if (!pixels.rgba)
        report_untouched(image, findings);
    return pixels;
}

// In the encoding that it had, since a texture's extension may depend on that.
static void replace_pixels(arena_t *arena, image_t *image, const pixels_t *pixels)
{
    if (text_equal(image->media_type, "image/jpeg"))
        image->bytes = pixels_to_jpeg(arena, pixels, JPEG_QUALITY);
    else if (text_equal(image->media_type, "image/webp"))
        image->bytes = pixels_to_webp(arena, pixels, JPEG_QUALITY);
    else
        image->bytes = pixels_to_png(arena, pixels);
}

static int shrunk(int length, int longer, int side)
{
    return clamp_int((int)(((int64_t)length * side + longer / 2) / longer), 1, side);
}

int shrink_textures(arena_t *arena, document_t *document, int side, findings_t *findings)
{
    int count = 0;
    for (int i = 0; i < document->images.count; i++) {
        image_t *image = &document->images.items[i];
        int width, height;
        if (image_measure(image->bytes, &width, &height) && width <= side && height <= side)
            continue;
        arena_t *scratch = arena_open(arena);
        const pixels_t pixels = decode(scratch, image, findings);
        if (pixels.rgba) {
            const int longer = width > height ? width : height;
            const bool is_color = serves_as(document, i, MAP_COLOR) || serves_as(document, i, MAP_EMISSIVE);
            const pixels_t small =
                pixels_resize(scratch, &pixels, shrunk(width, longer, side), shrunk(height, longer, side), is_color);
            replace_pixels(arena, image, &small);
            count++;
        }
        arena_close(scratch);
    }
    return count;
}

void flip_normal_maps(arena_t *arena, document_t *document, findings_t *findings)
{
    for (int i = 0; i < document->images.count; i++) {
        if (!serves_as(document, i, MAP_NORMAL) || document->images.items[i].missing)
            continue;
        arena_t *scratch = arena_open(arena);
        const pixels_t pixels = decode(scratch, &document->images.items[i], findings);
        for (size_t p = 0; p < (size_t)pixels.width * (size_t)pixels.height; p++)
            pixels.rgba[4 * p + 1] = UINT8_MAX - pixels.rgba[4 * p + 1];
        if (pixels.rgba)
            replace_pixels(arena, &document->images.items[i], &pixels);
        arena_close(scratch);
    }
}

typedef enum { ONE, METAL, ROUGH, SMOOTH, OPEN, QUANTITY_COUNT } quantity_t; // OPEN is one less the occlusion

static const struct {
    packing_t packing;
    const char *name;
    quantity_t channels[4];
} LAYOUTS[] = {
    {PACKING_UNITY, "Mask", {METAL, OPEN, ONE, SMOOTH}},
    {PACKING_UNREAL, "ORM", {OPEN, ROUGH, METAL, ONE}},
    {PACKING_SEPARATE, "Metalness", {METAL, METAL, METAL, ONE}},
    {PACKING_SEPARATE, "Roughness", {ROUGH, ROUGH, ROUGH, ONE}},
};

typedef struct {
    const material_t *material;
    pixels_t finish, occlusion; // either may have none
} maps_t;

static pixels_t pixels_of_map(arena_t *arena, const document_t *document, const material_t *material, map_kind_t kind,
                              findings_t *findings)
{
    const int image = image_of_map(document, material, kind);
    return image >= 0 && !document->images.items[image].missing
               ? decode(arena, &document->images.items[image], findings)
               : (pixels_t){0};
}

static bytes_t pack_map(arena_t *arena, const maps_t *maps, const quantity_t channels[4])
{
    arena_t *scratch = arena_open(arena);
    const pixels_t *larger = maps->finish.width >= maps->occlusion.width ? &maps->finish : &maps->occlusion;
    const pixels_t packed = pixels_create(scratch, larger->width, larger->height);
    const float strength = (float)json_number(json_get(maps->material->maps[MAP_OCCLUSION].source, "strength"), 1);
    for (int p = 0; p < packed.width * packed.height; p++) {
        const int row = p / packed.width, column = p % packed.width;
        const float u = ((float)column + 0.5f) / (float)packed.width, v = ((float)row + 0.5f) / (float)packed.height;
        float finish[4] = {1, 1, 1, 1}, occlusion[4] = {1, 1, 1, 1};
        if (maps->finish.rgba)
            pixels_sample(&maps->finish, u, v, finish);
        if (maps->occlusion.rgba)
            pixels_sample(&maps->occlusion, u, v, occlusion);
        const float rough = finish[1] * maps->material->roughness;
        const float values[QUANTITY_COUNT] = {[ONE] = 1,
                                              [METAL] = finish[2] * maps->material->metallic,
                                              [ROUGH] = rough,
                                              [SMOOTH] = 1 - rough,
                                              [OPEN] = lerp(1, occlusion[0], strength)};
        for (int c = 0; c < 4; c++)
            packed.rgba[4 * (size_t)p + (size_t)c] = (uint8_t)lroundf(UINT8_MAX * clamp(values[channels[c]], 0, 1));
    }
    const bytes_t png = pixels_to_png(arena, &packed);
    arena_close(scratch);
    return png;
}

packed_maps_t pack_textures(arena_t *arena, const document_t *document, packing_t packing, findings_t *findings)
{
    packed_maps_t packed = {0};
    file_labels_t labels = {0};
    for (int m = 0; m < document->materials.count && packing != PACKING_GLTF; m++) {
        arena_t *scratch = arena_open(arena);
        const material_t *material = &document->materials.items[m];
        const maps_t maps = {material, pixels_of_map(scratch, document, material, MAP_METALLIC_ROUGHNESS, findings),
                             pixels_of_map(scratch, document, material, MAP_OCCLUSION, findings)};
        const char *label = path_label(arena, &labels, material->name, "material");
        for (int i = 0; i < COUNT_OF(LAYOUTS) && (maps.finish.rgba || maps.occlusion.rgba); i++)
            if (LAYOUTS[i].packing == packing)
                PUSH(arena, packed,
                     {arena_format(arena, "_%s_%s.png", label, LAYOUTS[i].name),
                      pack_map(arena, &maps, LAYOUTS[i].channels)});
        arena_close(scratch);
    }
    return packed;
}
