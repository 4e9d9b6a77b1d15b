// MTL files. What glTF's materials have no place for is kept as text, under the material's extras.mtl.
#include "io/obj/parsed.h"

#include "base/path.h"
#include "base/text.h"
#include "io/lines.h"

typedef struct {
    reading_t *reading;
    arena_t *arena;
    document_t *document;
    json_t *materials, *textures; // indices, by name and by file
    json_t *libraries;            // its keys are the files that have been read
    const char *path;             // of the file at hand
} library_t;

// One material's statements, whose meanings depend on each other.
typedef struct {
    material_t material;
    json_t *source;
    float opacity, transparency, shininess, roughness; // d, Tr, Ns and Pr; negative if not given
    const char *color_file, *opacity_file;
} draft_t;

typedef struct {
    const char *file;
    double offset[3], scale[3], strength;
} map_statement_t;

static map_statement_t parse_map(arena_t *arena, lines_t *lines)
{
    static const char *const WITH_A_WORD[] = {"-blendu", "-blendv", "-cc",    "-clamp",     "-imfchan",
                                              "-texres", "-type",   "-boost", "-colorspace"};
    map_statement_t map = {.scale = {1, 1, 1}, .strength = 1};
    for (;;) {
        const lines_t before = *lines;
        const word_t word = lines_word(lines);
        double ignored[3];
        if (word_is(word, "-o")) {
            lines_numbers(lines, map.offset, 3);
        } else if (word_is(word, "-s")) {
            lines_numbers(lines, map.scale, 3);
        } else if (word_is(word, "-bm")) {
            lines_numbers(lines, &map.strength, 1);
        } else if (word_is(word, "-t") || word_is(word, "-mm")) {
            lines_numbers(lines, ignored, 3);
        } else if (text_index(text_copy(arena, word.begin, (size_t)(word.end - word.begin)), WITH_A_WORD,
                              COUNT_OF(WITH_A_WORD)) >= 0) {
            lines_word(lines);
        } else {
            *lines = before;
            map.file = lines_rest(arena, lines);
            return map;
        }
    }
}

// -1 if it is missing.
static int texture_of(library_t *library, const char *file)
{
    document_t *document = library->document;
    const char *found = reading_find(library->reading, library->path, file), *key = found ? found : file;
    if (json_get(library->textures, key))
        return (int)json_number(json_get(library->textures, key), -1);
    image_t image = {.name = path_stem(library->arena, key)};
    reading_set_image(library->reading, &image, found ? reading_load(library->reading, found) : (bytes_t){0}, file);
    const int texture = image.missing ? -1 : document->textures.count;
    json_put_int(library->arena, library->textures, key, texture);
    if (texture >= 0) {
        PUSH(library->arena, document->textures, {.image = document->images.count});
        PUSH(library->arena, document->images, image);
    }
    return texture;
}

// The transform is given for UVs that start at the bottom, and glTF's start at the top.
static void set_map(library_t *library, draft_t *draft, map_kind_t kind, map_statement_t map)
{
    arena_t *arena = library->arena;
    json_t *source = json_new_object(arena);
    const float scale[2] = {(float)map.scale[0], (float)map.scale[1]};
    const float offset[2] = {(float)map.offset[0], (float)(1 - map.scale[1] - map.offset[1])};
    const bool moved = scale[0] != 1 || scale[1] != 1 || offset[0] != 0 || offset[1] != 0;
    if (moved && isfinite(scale[0] + scale[1] + offset[0] + offset[1])) {
        json_t *transform =
            json_put_object(arena, json_put_object(arena, source, "extensions"), "KHR_texture_transform");
        json_put_floats(arena, transform, "offset", offset, 2);
        json_put_floats(arena, transform, "scale", scale, 2);
    }
    if (kind == MAP_NORMAL && map.strength != 1)
        json_put_float(arena, source, "scale", (float)map.strength);
    draft->material.maps[kind] = (map_t){.texture = texture_of(library, map.file), .source = source};
    if (kind == MAP_COLOR)
        draft->color_file = map.file;
}

// One number stands for all three.
static bool take_floats(lines_t *lines, float *values, int count)
{
    double numbers[3];
    const int given = lines_numbers(lines, numbers, count);
    for (int i = 0; given && i < count; i++)
        values[i] = (float)numbers[i < given ? i : 0];
    return given > 0;
}

static bool apply_factor(draft_t *draft, const char *keyword, lines_t *lines)
{
    const struct {
        const char *keyword;
        float *values;
        int count;
    } factors[] = {
        {"Kd", draft->material.color, 3},     {"Ke", draft->material.emissive, 3}, {"d", &draft->opacity, 1},
        {"Tr", &draft->transparency, 1},      {"Ns", &draft->shininess, 1},        {"Pr", &draft->roughness, 1},
        {"Pm", &draft->material.metallic, 1},
    };
    for (int i = 0; i < COUNT_OF(factors); i++)
        if (text_equal_any_case(keyword, factors[i].keyword))
            return take_floats(lines, factors[i].values, factors[i].count);
    return false;
}

// Exporters, Blender among them, write normal maps as bump maps.
static bool apply_map(library_t *library, draft_t *draft, const char *keyword, lines_t *lines)
{
    static const struct {
        const char *keyword;
        map_kind_t kind;
    } MAPS[] = {{"map_Kd", MAP_COLOR},    {"map_Ke", MAP_EMISSIVE}, {"norm", MAP_NORMAL},
                {"map_Bump", MAP_NORMAL}, {"bump", MAP_NORMAL},     {"map_Kn", MAP_NORMAL}};
    for (int i = 0; i < COUNT_OF(MAPS); i++)
        if (text_equal_any_case(keyword, MAPS[i].keyword)) {
            const map_statement_t map = parse_map(library->arena, lines);
            if (*map.file)
                set_map(library, draft, MAPS[i].kind, map);
            return true;
        }
    return false;
}

static void apply_statement(library_t *library, draft_t *draft, const char *keyword, lines_t *lines)
{
    arena_t *arena = library->arena;
    if (apply_factor(draft, keyword, lines) || apply_map(library, draft, keyword, lines))
        return;
    lines_t again = *lines;
    if (text_equal_any_case(keyword, "map_d"))
        draft->opacity_file = parse_map(arena, &again).file;
    json_t *kept = json_open_object(arena, json_open_object(arena, draft->source, "extras"), "mtl");
    json_put_string(arena, kept, keyword, lines_rest(arena, lines));
}

// Such an image still travels with the model, unless it is one that is there already.
static void keep_other_maps(library_t *library, const draft_t *draft)
{
    const json_t *kept = json_get(json_get(draft->source, "extras"), "mtl");
    for (json_member_t member = json_first(kept); member.key; member = json_next(member)) {
        if (!text_starts_with(member.key, "map_") && !text_equal(member.key, "disp"))
            continue;
        lines_t lines = lines_of(bytes_of_text(json_string(member.value, "")));
        lines.line_end = lines.end;
        const char *file = parse_map(library->arena, &lines).file;
        if (*file && !text_equal(file, draft->color_file) && texture_of(library, file) >= 0)
            findings_add(library->reading->findings, SEVERITY_INFO, "texture_unused",
                         "connect it in the program that you import the model into",
                         "glTF has no place for %s, so %s is in the file but not on its material", member.key, file);
    }
}

// A texture takes the place of its factor, which exporters leave at grey or black.
static void finish_material(library_t *library, draft_t *draft)
{
    material_t *material = &draft->material;
    for (int i = 0; i < 3; i++) {
        if (material->maps[MAP_COLOR].texture >= 0)
            material->color[i] = 1;
        if (material->maps[MAP_EMISSIVE].texture >= 0)
            material->emissive[i] = 1;
    }
    if (draft->opacity >= 0)
        material->color[3] = draft->opacity;
    else if (draft->transparency >= 0 && draft->transparency < 1) // some write Tr 1 for opaque
        material->color[3] = 1 - draft->transparency;
    if (material->color[3] < 1 || text_equal(draft->opacity_file, draft->color_file))
        material->alpha = ALPHA_BLEND;
    if (draft->roughness >= 0)
        material->roughness = draft->roughness;
    else if (draft->shininess >= 0)
        material->roughness = 1 - sqrtf(lesser(draft->shininess / 1000, 1));
    material->source = draft->source;
    keep_other_maps(library, draft);

    document_t *document = library->document;
    const int index = (int)json_number(json_get(library->materials, material->name), document->materials.count);
    if (index == document->materials.count) {
        json_put_int(library->arena, library->materials, material->name, index);
        PUSH(library->arena, document->materials, *material);
    }
    document->materials.items[index] = *material;
}

static void read_statements(library_t *library, bytes_t bytes)
{
    enum { STATEMENT_COST = 1024 }; // bytes, counted against the limit
    arena_t *arena = library->arena;
    draft_t draft = {0};
    for (lines_t lines = lines_of(bytes); lines_next(&lines);) {
        reading_unpack(library->reading, STATEMENT_COST);
        const char *keyword = text_copy(arena, lines.keyword.begin, (size_t)(lines.keyword.end - lines.keyword.begin));
        if (text_equal_any_case(keyword, "newmtl")) {
            if (draft.source)
                finish_material(library, &draft);
            draft = (draft_t){
                material_plain(lines_rest(arena, &lines)), json_new_object(arena), -1, -1, -1, -1, NULL, NULL};
        } else if (draft.source) {
            apply_statement(library, &draft, keyword, &lines);
        }
    }
    if (draft.source)
        finish_material(library, &draft);
}

// Returns whether there is such a file.
static bool read_library(library_t *library, const char *name)
{
    library->path = reading_find(library->reading, library->reading->path, name);
    if (library->path && !json_get(library->libraries, library->path)) {
        json_put_bool(library->arena, library->libraries, library->path, true);
        read_statements(library, reading_load(library->reading, library->path));
    }
    return library->path != NULL;
}

// The statement is one name with spaces in it, or several names. A model that was renamed often has its MTL renamed
// too.
static bool read_libraries(library_t *library, const char *names)
{
    arena_t *arena = library->arena;
    if (read_library(library, names))
        return true;
    bool any = false;
    for (const char *at = names; *at; at += strspn(at, " \t")) {
        const size_t length = strcspn(at, " \t");
        any |= read_library(library, text_copy(arena, at, length));
        at += length;
    }
    return any || read_library(library, arena_format(arena, "%s.mtl", path_stem(arena, library->reading->path)));
}

void obj_read_materials(reading_t *reading, const obj_parsed_t *parsed, document_t *document)
{
    arena_t *arena = reading->arena;
    library_t library = {
        reading, arena, document, json_new_object(arena), json_new_object(arena), json_new_object(arena), NULL};
    for (int m = 0; m < document->materials.count; m++)
        json_put_int(arena, library.materials, document->materials.items[m].name, m);
    bool all_found = parsed->libraries.count > 0;
    for (int i = 0; i < parsed->libraries.count; i++)
        if (!read_libraries(&library, parsed->libraries.items[i])) {
            all_found = false;
            findings_add(reading->findings, SEVERITY_WARNING, "material_missing",
                         "put it beside the model, or name its folder with --assets",
                         "the material file %s was not found, so its materials are plain white",
                         parsed->libraries.items[i]);
        }
    for (int m = 0; all_found && m < document->materials.count; m++)
        if (!document->materials.items[m].source)
            findings_add(reading->findings, SEVERITY_WARNING, "material_missing", "add it to the MTL file",
                         "the material \"%s\" is in no material file, so it is plain white",
                         document->materials.items[m].name);
}
