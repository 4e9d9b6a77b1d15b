#include "io/writing.h"

#include "base/path.h"
#include "base/text.h"
#include "image/pixels.h"

#include <stdarg.h>
#include <stdio.h>

static bool name_taken(const writing_t *writing, const char *name)
{
    for (int i = 0; i < writing->side_files.count; i++)
        if (text_equal_any_case(writing->side_files.items[i].name, name))
            return true;
    return false;
}

const char *writing_add_file(writing_t *writing, const char *ending, pieces_t pieces)
{
    arena_t *arena = writing->arena;
    char *wanted = arena_format(arena, "%s%s", writing->stem, ending);
    path_make_safe(wanted + strlen(writing->stem));
    const char *name = wanted;
    for (int number = 2; name_taken(writing, name); number++)
        name = arena_format(arena, "%s_%d%s", path_stem(arena, wanted), number, path_extension(wanted));
    PUSH(arena, writing->side_files, {name, pieces});
    return name;
}

void writing_drops(writing_t *writing, const char *format, ...)
{
    char what[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    findings_add(writing->findings, SEVERITY_WARNING, "format_cannot_hold", "save as .glb to keep everything",
                 "%s cannot hold %s", writing->format, what);
}

static void drop_counted(writing_t *writing, int count, const char *what)
{
    if (count)
        writing_drops(writing, "%d %s%s", count, what, count == 1 ? "" : "s");
}

static void drop_from_materials(writing_t *writing, const document_t *document, unsigned holds)
{
    int color_maps = 0, other_maps = 0;
    for (int m = 0; m < document->materials.count; m++)
        for (map_kind_t kind = 0; kind < MAP_COUNT; kind++)
            *(kind == MAP_COLOR ? &color_maps : &other_maps) += document->materials.items[m].maps[kind].texture >= 0;
    drop_counted(writing, holds & HOLDS_COLORS ? 0 : document->materials.count, "material");
    drop_counted(writing, holds & HOLDS_COLOR_MAPS ? 0 : color_maps, "colour texture");
    drop_counted(writing, holds & HOLDS_OTHER_MAPS ? 0 : other_maps, "normal, roughness, occlusion or emission map");
}

static void drop_from_meshes(writing_t *writing, const document_t *document, unsigned holds)
{
    int targets = 0;
    bool colors = false, uvs = false, more_uvs = false, lines = false;
    for (int m = 0; m < document->meshes.count; m++) {
        const mesh_t *mesh = &document->meshes.items[m];
        targets += mesh->target_count;
        for (int p = 0; p < mesh->primitive_count; p++) {
            colors |= attributes_find(mesh->primitives[p].attributes, "COLOR_0") != NULL;
            uvs |= attributes_find(mesh->primitives[p].attributes, "TEXCOORD_0") != NULL;
            more_uvs |= attributes_find(mesh->primitives[p].attributes, "TEXCOORD_1") != NULL;
            lines |= mesh->primitives[p].shape != SHAPE_TRIANGLES;
        }
    }
    drop_counted(writing, targets, "morph target");
    if (colors && !(holds & HOLDS_COLORS))
        writing_drops(writing, "vertex colours");
    if (holds & HOLDS_UVS ? more_uvs : uvs)
        writing_drops(writing, "%s", holds & HOLDS_UVS ? "a second UV set" : "UVs");
    if (lines && !(holds & HOLDS_LINES))
        writing_drops(writing, "points and lines");
}

void writing_drops_for_static(writing_t *writing, const document_t *document, unsigned holds)
{
    int cameras = 0;
    for (int n = 0; n < document->nodes.count; n++)
        cameras += document->nodes.items[n].camera >= 0;
    if (document->skins.count)
        writing_drops(writing, "the skeleton and its weights");
    drop_counted(writing, document->clips.count, "clip");
    drop_counted(writing, cameras, "camera");
    drop_counted(writing, document->scenes.count - 1, "further scene");
    drop_from_meshes(writing, document, holds);
    drop_from_materials(writing, document, holds);
}

plain_image_t writing_plain_image(writing_t *writing, const image_t *image)
{
    const bool is_jpeg = text_equal(image->media_type, "image/jpeg");
    if (!image->missing && (is_jpeg || text_equal(image->media_type, "image/png")))
        return (plain_image_t){image->bytes, is_jpeg ? ".jpg" : ".png"};
    arena_t *scratch = arena_open(writing->arena);
    const pixels_t pixels = image->missing ? (pixels_t){0} : pixels_decode(scratch, image->bytes);
    const plain_image_t plain = {pixels.rgba ? pixels_to_png(writing->arena, &pixels) : (bytes_t){0}, ".png"};
    arena_close(scratch);
    if (!plain.bytes.size)
        writing_drops(writing, "the texture '%s', which is %s", image->name ? image->name : "",
                      image->missing ? "missing" : image->media_type);
    return plain;
}
