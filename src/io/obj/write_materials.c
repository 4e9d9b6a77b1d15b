// MTL files. Readers take a map in place of its factor, and each from a whole image, so a map that has a factor or
// shares its image becomes an image of its own.
#include "io/obj/writer.h"

#include "base/buffer.h"
#include "image/pixels.h"
#include "io/textures.h"

enum { ALL_CHANNELS = -1, GREEN = 1, BLUE = 2, ALPHA = 3 };

typedef struct {
    int image, channel;
    float factors[4];
} recipe_t;

typedef struct {
    recipe_t recipe;
    const char *file; // NULL if the image cannot be saved
} saved_t;

typedef struct {
    writing_t *writing;
    const document_t *document;
    buffer_t text;
    LIST(saved_t) saved;
} mtl_writer_t;

// Empty if the image cannot be decoded. Colours are sRGB, and single channels linear.
static bytes_t derive_image(arena_t *arena, bytes_t bytes, const recipe_t *recipe)
{
    uint8_t table[4][256];
    for (int k = 0; k < 4; k++)
        for (int level = 0; level < 256; level++) {
            const float value = (float)level / 255, factor = recipe->factors[k];
            const bool is_color = recipe->channel == ALL_CHANNELS && k != ALPHA;
            const float product = is_color ? linear_to_srgb(srgb_to_linear(value) * factor) : value * factor;
            table[k][level] = (uint8_t)lroundf(255 * clamp(product, 0, 1));
        }
    arena_t *scratch = arena_open(arena);
    const pixels_t pixels = pixels_decode(scratch, bytes);
    for (size_t i = 0; pixels.rgba && i < (size_t)pixels.width * (size_t)pixels.height; i++) {
        uint8_t *pixel = pixels.rgba + 4 * i;
        for (int k = 0; k < 4; k++)
            pixel[k] = table[k][pixel[k]];
        if (recipe->channel != ALL_CHANNELS) {
            memset(pixel, pixel[recipe->channel], 3);
            pixel[ALPHA] = UINT8_MAX;
        }
    }
    const bytes_t png = pixels.rgba ? pixels_to_png(arena, &pixels) : (bytes_t){0};
    arena_close(scratch);
    return png;
}

static bool same_recipe(const recipe_t *a, const recipe_t *b)
{
    for (int k = 0; k < 4; k++)
        if (a->factors[k] != b->factors[k])
            return false;
    return a->image == b->image && a->channel == b->channel;
}

static const char *file_of(mtl_writer_t *writer, recipe_t recipe)
{
    for (int i = 0; i < writer->saved.count; i++)
        if (same_recipe(&writer->saved.items[i].recipe, &recipe))
            return writer->saved.items[i].file;
    arena_t *arena = writer->writing->arena;
    plain_image_t plain = writing_plain_image(writer->writing, &writer->document->images.items[recipe.image]);
    if (plain.bytes.size && !same_recipe(&recipe, &(recipe_t){recipe.image, ALL_CHANNELS, {1, 1, 1, 1}})) {
        plain.bytes = derive_image(arena, plain.bytes, &recipe);
        plain.extension = recipe.channel == GREEN  ? "_roughness.png"
                          : recipe.channel == BLUE ? "_metallic.png"
                                                   : ".png";
        if (!plain.bytes.size)
            writing_drops(writer->writing, "a texture that cannot be decoded");
    }
    const char *ending = image_file_ending(arena, writer->document, recipe.image, plain.extension);
    const char *file =
        plain.bytes.size ? writing_add_file(writer->writing, ending, pieces_of(arena, plain.bytes)) : NULL;
    PUSH(arena, writer->saved, {recipe, file});
    return file;
}

static void put_numbers(buffer_t *text, const char *keyword, const float *values, int count)
{
    buffer_format(text, "%s ", keyword);
    buffer_floats(text, values, count, " ");
}

// Returns whether there is such a map. `factor` may be NULL.
static bool put_map(mtl_writer_t *writer, const char *keyword, map_use_t map, int channel, const float *factor)
{
    recipe_t recipe = {map.image, channel, {1, 1, 1, 1}};
    for (int k = 0; factor && k < 3; k++)
        recipe.factors[k] = factor[channel == ALL_CHANNELS ? k : 0];
    const char *file = map.image >= 0 ? file_of(writer, recipe) : NULL;
    if (!file)
        return false;
    buffer_t *text = &writer->text;
    buffer_format(text, "\n%s", keyword);
    if (map.transformed) {
        put_numbers(text, " -o", (float[]){map.offset[0], map.offset[1], 0}, 3);
        put_numbers(text, " -s", (float[]){map.scale[0], map.scale[1], 1}, 3);
    }
    if (map.wrap[0] == WRAP_CLAMP && map.wrap[1] == WRAP_CLAMP)
        buffer_text(text, " -clamp on");
    if (map.strength != 1)
        put_numbers(text, " -bm", &map.strength, 1);
    buffer_format(text, " %s", file);
    if (map.rotation != 0 || map.wrap[0] == WRAP_MIRROR || map.wrap[1] == WRAP_MIRROR)
        writing_drops(writer->writing, "the turn or the mirroring of a texture");
    return true;
}

static void put_material(mtl_writer_t *writer, const material_t *material, const char *name)
{
    static const float WHITE[3] = {1, 1, 1}, SPECULAR[3] = {0.5f, 0.5f, 0.5f}; // Blender's, for any dielectric
    const document_t *document = writer->document;
    buffer_t *text = &writer->text;
    const map_use_t color = map_use(document, material, MAP_COLOR);
    const map_use_t finish = map_use(document, material, MAP_METALLIC_ROUGHNESS);
    const bool clear = material->alpha != ALPHA_OPAQUE;
    buffer_format(text, "\nnewmtl %s\nillum 2", name);
    const bool textured = put_map(writer, "map_Kd", color, ALL_CHANNELS, material->color);
    if (clear)
        put_map(writer, "map_d", color, ALL_CHANNELS, material->color);
    const bool glows =
        put_map(writer, "map_Ke", map_use(document, material, MAP_EMISSIVE), ALL_CHANNELS, material->emissive);
    put_map(writer, "map_Bump", map_use(document, material, MAP_NORMAL), ALL_CHANNELS, NULL);
    put_map(writer, "map_Pr", finish, GREEN, &material->roughness);
    const bool part_metal = put_map(writer, "map_Pm", finish, BLUE, &material->metallic);
    put_numbers(text, "\nKd", textured ? WHITE : material->color, 3);
    put_numbers(text, "\nKs", SPECULAR, 3);
    put_numbers(text, "\nKe", glows ? WHITE : material->emissive, 3);
    put_numbers(text, "\nNs", (float[]){1000 * square(1 - material->roughness)}, 1);
    put_numbers(text, "\nPr", &material->roughness, 1);
    put_numbers(text, "\nPm", (float[]){part_metal ? 0 : material->metallic}, 1); // for readers that skip the map
    put_numbers(text, "\nd", clear ? &material->color[ALPHA] : WHITE, 1);
    buffer_char(text, '\n');
    if (material->maps[MAP_OCCLUSION].texture >= 0)
        writing_drops(writer->writing, "occlusion maps");
}

static bool any_bare(const document_t *document)
{
    for (int m = 0; m < document->meshes.count; m++)
        for (int p = 0; p < document->meshes.items[m].primitive_count; p++)
            if (document->meshes.items[m].primitives[p].material < 0)
                return true;
    return false;
}

obj_library_t obj_write_materials(writing_t *writing, const document_t *document)
{
    if (!document->materials.count)
        return (obj_library_t){0};
    arena_t *arena = writing->arena;
    mtl_writer_t writer = {writing, document, .text = {.arena = arena}};
    const char **names = NEW(arena, const char *, document->materials.count + 1) + 1;
    json_t *taken = json_new_object(arena);
    buffer_text(&writer.text, "# Sinew\n");
    for (int m = 0; m < document->materials.count; m++) {
        names[m] = obj_name(arena, taken, document->materials.items[m].name, "material");
        put_material(&writer, &document->materials.items[m], names[m]);
    }
    if (any_bare(document)) {
        const material_t plain = material_plain(NULL);
        names[-1] = obj_name(arena, taken, NULL, "plain");
        put_material(&writer, &plain, names[-1]);
    }
    return (obj_library_t){writing_add_file(writing, ".mtl", pieces_of(arena, buffer_bytes(&writer.text))), names};
}
