#include "geom/key_table.h"
#include "image/pixels.h"
#include "io/3mf/3mf.h"
#include "io/3mf/archive.h"
#include "io/3mf/part.h"
#include "io/3mf/xml.h"
#include "io/still.h"

#define PROLOGUE "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
#define RELATIONSHIPS                                                                                                  \
    PROLOGUE "<Relationships xmlns=\"http://schemas.openxmlformats.org/package/2006/relationships\">\n"

static const char CONTENT_TYPES[] =
    PROLOGUE "<Types xmlns=\"http://schemas.openxmlformats.org/package/2006/content-types\">\n"
             "<Default Extension=\"rels\" ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>\n"
             "<Default Extension=\"model\" ContentType=\"application/vnd.ms-package.3dmanufacturing-3dmodel+xml\"/>\n"
             "<Default Extension=\"png\" ContentType=\"image/png\"/>\n"
             "<Default Extension=\"jpg\" ContentType=\"image/jpeg\"/>\n</Types>\n";
static const char ROOT_RELATIONSHIPS[] =
    RELATIONSHIPS "<Relationship Id=\"model\" Target=\"/3D/3dmodel.model\" Type=\"" TMF_SCHEMAS "2013/01/3dmodel\"/>\n"
                  "</Relationships>\n";

enum { BASES_ID = 1 }; // its entries are the document's materials, then one for surfaces that have none

typedef struct {
    writing_t *writing;
    const document_t *document;
    buffer_t model, texture_links;
    LIST(archive_entry_t) entries;
    int *texture_of_material; // an id once it is written; -1 if it cannot be
    int last_id;
} writer_t;

// Where a surface's triangles take their colour from.
typedef struct {
    int group;
    int base;           // the entry of them all, unless there are
    const int *entries; // one a vertex
} paint_t;

static void add_color(buffer_t *out, const still_surface_t *surface, int vertex)
{
    uint8_t rgba[4];
    still_color(surface, vertex, rgba);
    buffer_format(out, "#%02X%02X%02X%02X", rgba[0], rgba[1], rgba[2], rgba[3]);
}

static void add_bases(writer_t *writer)
{
    buffer_t *out = &writer->model;
    buffer_format(out, "<basematerials id=\"%d\">\n", BASES_ID);
    for (int m = 0; m <= writer->document->materials.count; m++) {
        const material_t *material =
            m < writer->document->materials.count ? &writer->document->materials.items[m] : NULL;
        buffer_text(out, "<base name=\"");
        xml_add_escaped(out, material && material->name ? material->name : "material");
        buffer_text(out, "\" displaycolor=\"");
        add_color(out, &(still_surface_t){.material = material}, -1);
        buffer_text(out, "\"/>\n");
    }
    buffer_text(out, "</basematerials>\n");
}

// A texture in 3MF has no factor, so that goes into its pixels.
static plain_image_t tinted_image(writing_t *writing, const image_t *image, const float factor[4])
{
    const plain_image_t plain = writing_plain_image(writing, image);
    if (!plain.bytes.size || (factor[0] == 1 && factor[1] == 1 && factor[2] == 1))
        return plain;
    arena_t *scratch = arena_open(writing->arena);
    const pixels_t pixels = pixels_decode(scratch, plain.bytes);
    for (size_t i = 0; i < 3 && pixels.rgba; i++) {
        uint8_t tinted[256];
        for (int level = 0; level < 256; level++)
            tinted[level] = (uint8_t)lroundf(255 * linear_to_srgb(factor[i] * srgb_to_linear((float)level / 255)));
        for (size_t at = i; at < 4 * (size_t)pixels.width * (size_t)pixels.height; at += 4)
            pixels.rgba[at] = tinted[pixels.rgba[at]];
    }
    const plain_image_t result = pixels.rgba ? (plain_image_t){pixels_to_png(writing->arena, &pixels), ".png"} : plain;
    arena_close(scratch);
    return result;
}

static int add_texture(writer_t *writer, const still_surface_t *surface)
{
    arena_t *arena = writer->writing->arena;
    const plain_image_t image =
        tinted_image(writer->writing, &writer->document->images.items[surface->image], surface->material->color);
    if (!image.bytes.size)
        return -1;
    const int id = ++writer->last_id;
    const char *path = arena_format(arena, "3D/Textures/texture%d%s", id, image.extension);
    PUSH(arena, writer->entries, {path, image.bytes});
    buffer_format(&writer->model, "<m:texture2d id=\"%d\" path=\"/%s\" contenttype=\"image/%s\"/>\n", id, path,
                  strcmp(image.extension, ".png") == 0 ? "png" : "jpeg");
    buffer_format(&writer->texture_links,
                  "<Relationship Id=\"texture%d\" Target=\"/%s\" Type=\"" TMF_SCHEMAS "2013/01/3dtexture\"/>\n", id,
                  path);
    return id;
}

static void add_float(buffer_t *out, const char *name, float value)
{
    buffer_text(out, name);
    buffer_float(out, value);
    buffer_char(out, '"');
}

// Lists a surface's distinct UVs in a texture or, with none, its distinct vertex colours.
static paint_t add_group(writer_t *writer, arena_t *scratch, const still_surface_t *surface, int texture)
{
    buffer_t *out = &writer->model;
    const int id = ++writer->last_id, count = surface->primitive->vertex_count;
    if (texture > 0)
        buffer_format(out, "<m:texture2dgroup id=\"%d\" texid=\"%d\">\n", id, texture);
    else
        buffer_format(out, "<m:colorgroup id=\"%d\">\n", id);
    key_table_t distinct = key_table_create(scratch, count);
    int *entries = NEW(scratch, int, count);
    for (int v = 0; v < count; v++) {
        uint64_t key = 0;
        if (texture > 0)
            memcpy(&key, surface->uvs + 2 * v, sizeof key);
        else
            still_color(surface, v, (uint8_t *)&key);
        const int known = distinct.count;
        entries[v] = key_table_number(&distinct, key);
        if (entries[v] == known && texture > 0) {
            add_float(out, "<m:tex2coord u=\"", surface->uvs[2 * v]);
            add_float(out, " v=\"", surface->uvs[2 * v + 1]);
            buffer_text(out, "/>\n");
        } else if (entries[v] == known) {
            buffer_text(out, "<m:color color=\"");
            add_color(out, surface, v);
            buffer_text(out, "\"/>\n");
        }
    }
    buffer_text(out, texture > 0 ? "</m:texture2dgroup>\n" : "</m:colorgroup>\n");
    return (paint_t){.group = id, .entries = entries};
}

static paint_t add_paint(writer_t *writer, arena_t *scratch, const still_surface_t *surface)
{
    const int material = surface->primitive->material;
    if (surface->image >= 0 && !writer->texture_of_material[material])
        writer->texture_of_material[material] = add_texture(writer, surface);
    const int texture = surface->image >= 0 ? writer->texture_of_material[material] : -1;
    const bool has_colors = attributes_find(surface->primitive->attributes, "COLOR_0") != NULL;
    if (texture > 0 && has_colors)
        writing_drops(writer->writing, "vertex colours under a texture");
    if (texture < 0 && surface->uvs)
        writing_drops(writer->writing, "UVs with no texture");
    if (texture > 0 || has_colors)
        return add_group(writer, scratch, surface, texture);
    return (paint_t){.group = BASES_ID, .base = material >= 0 ? material : writer->document->materials.count};
}

// `welded` has the surface's corners as the object's points.
static void add_triangles(buffer_t *out, const still_surface_t *surface, const paint_t *paint, const int *welded)
{
    for (int c = 0; c < surface->primitive->corner_count; c += 3) {
        const int *corners = surface->primitive->corners + c;
        if (triangle_is_collapsed(welded + c))
            continue;
        buffer_format(out, "<triangle v1=\"%d\" v2=\"%d\" v3=\"%d\" pid=\"%d\"", welded[c], welded[c + 1],
                      welded[c + 2], paint->group);
        if (paint->entries)
            buffer_format(out, " p1=\"%d\" p2=\"%d\" p3=\"%d\"/>\n", paint->entries[corners[0]],
                          paint->entries[corners[1]], paint->entries[corners[2]]);
        else
            buffer_format(out, " p1=\"%d\"/>\n", paint->base);
    }
}

static void open_object(writer_t *writer, const char *name)
{
    buffer_format(&writer->model, "<object id=\"%d\" type=\"model\" name=\"", ++writer->last_id);
    xml_add_escaped(&writer->model, name);
    buffer_char(&writer->model, '"');
}

// Returns its id.
static int add_object(writer_t *writer, const still_object_t *object)
{
    buffer_t *out = &writer->model;
    arena_t *scratch = arena_open(writer->writing->arena);
    const char *name = object->name ? object->name : writer->writing->stem;
    const soup_t soup = still_weld(scratch, object->surfaces, object->surface_count);
    still_check_closed(writer->writing, &soup, name);
    for (int t = 0; t < soup.triangle_count; t++)
        if (triangle_is_collapsed(soup.corners + 3 * t))
            writing_drops(writer->writing, "a triangle with two corners at one place");
    paint_t *paints = NEW(scratch, paint_t, object->surface_count);
    for (int s = 0; s < object->surface_count; s++)
        paints[s] = add_paint(writer, scratch, &object->surfaces[s]);
    open_object(writer, name);
    buffer_format(out, " pid=\"%d\" pindex=\"%d\">\n<mesh>\n<vertices>\n", paints[0].group, paints[0].base);
    for (int p = 0; p < soup.point_count; p++) {
        add_float(out, "<vertex x=\"", soup.points[p].x);
        add_float(out, " y=\"", soup.points[p].y);
        add_float(out, " z=\"", soup.points[p].z);
        buffer_text(out, "/>\n");
    }
    buffer_text(out, "</vertices>\n<triangles>\n");
    for (int s = 0, first = 0; s < object->surface_count; first += object->surfaces[s++].primitive->corner_count)
        add_triangles(out, &object->surfaces[s], &paints[s], soup.corners + first);
    buffer_text(out, "</triangles>\n</mesh>\n</object>\n");
    arena_close(scratch);
    return writer->last_id;
}

// Slicers drop each item of the build on the plate, so several objects are the components of one. Returns its id.
static int add_objects(writer_t *writer, const still_t *still)
{
    int *ids = NEW(writer->writing->arena, int, still->objects.count);
    for (int o = 0; o < still->objects.count; o++)
        ids[o] = add_object(writer, &still->objects.items[o]);
    if (still->objects.count > 1) {
        open_object(writer, writer->writing->stem);
        buffer_text(&writer->model, ">\n<components>\n");
        for (int o = 0; o < still->objects.count; o++)
            buffer_format(&writer->model, "<component objectid=\"%d\"/>\n", ids[o]);
        buffer_text(&writer->model, "</components>\n</object>\n");
    }
    return writer->last_id;
}

pieces_t tmf_write(writing_t *writing, const document_t *document)
{
    arena_t *arena = writing->arena;
    const char *unit = tmf_unit_name(writing->options.unit);
    if (!unit || writing->options.axes != AXES_Z_UP)
        fail(arena_context(arena), FAILURE_USAGE,
             "3MF has Z up, and is in microns, millimetres, centimetres, metres, inches or feet; ask for one of those");
    const still_t still = still_of(writing, document);
    writing_drops_for_static(writing, document, HOLDS_COLORS | HOLDS_UVS | HOLDS_COLOR_MAPS);
    writer_t writer = {writing,
                       document,
                       {.arena = arena},
                       {.arena = arena},
                       .last_id = BASES_ID,
                       .texture_of_material = NEW(arena, int, document->materials.count)};
    PUSH(arena, writer.entries, {"[Content_Types].xml", bytes_of_text(CONTENT_TYPES)});
    PUSH(arena, writer.entries, {"_rels/.rels", bytes_of_text(ROOT_RELATIONSHIPS)});
    buffer_format(&writer.model,
                  PROLOGUE "<model unit=\"%s\" xmlns=\"" TMF_SCHEMAS "core/2015/02\" xmlns:m=\"" TMF_SCHEMAS
                           "material/2015/02\">\n"
                           "<metadata name=\"Application\">Sinew</metadata>\n<resources>\n",
                  unit);
    add_bases(&writer);
    const int item = add_objects(&writer, &still);
    buffer_format(&writer.model, "</resources>\n<build>\n<item objectid=\"%d\"/>\n</build>\n</model>\n", item);
    PUSH(arena, writer.entries, {"3D/3dmodel.model", buffer_bytes(&writer.model)});
    if (writer.texture_links.size) {
        const char *links =
            arena_format(arena, RELATIONSHIPS "%s</Relationships>\n", buffer_string(&writer.texture_links));
        PUSH(arena, writer.entries, {"3D/_rels/3dmodel.model.rels", bytes_of_text(links)});
    }
    pieces_t pieces = {0};
    PUSH(arena, pieces, archive_pack(arena, writer.entries.items, writer.entries.count));
    return pieces;
}
