// Binary PLY. UVs go on the vertices, where Blender and three.js look; with a texture, on the faces too, for MeshLab.
#include "base/buffer.h"
#include "io/ply/ply.h"
#include "io/stamp.h"
#include "io/still.h"

typedef struct {
    bool normals, uvs, colors;
    LIST(const char *) textures;
    int *texture_of_image; // + 1; -1 for an image that cannot be written
} layout_t;

static void add_texture(writing_t *writing, const document_t *document, layout_t *layout, int image)
{
    const plain_image_t plain = writing_plain_image(writing, &document->images.items[image]);
    if (plain.bytes.size) {
        pieces_t pieces = {0};
        PUSH(writing->arena, pieces, plain.bytes);
        PUSH(writing->arena, layout->textures, writing_add_file(writing, plain.extension, pieces));
    }
    layout->texture_of_image[image] = plain.bytes.size ? layout->textures.count : -1;
}

static layout_t layout_of(writing_t *writing, const document_t *document, const still_t *still)
{
    layout_t layout = {.normals = true, .texture_of_image = NEW(writing->arena, int, document->images.count)};
    for (int s = 0; s < still->surfaces.count; s++) {
        const still_surface_t *surface = &still->surfaces.items[s];
        uint8_t rgba[4];
        still_color(surface, -1, rgba);
        layout.normals &= surface->normals != NULL;
        layout.uvs |= surface->uvs != NULL;
        layout.colors |=
            attributes_find(surface->primitive->attributes, "COLOR_0") || memcmp(rgba, "\xFF\xFF\xFF\xFF", 4) != 0;
        if (surface->image >= 0 && !layout.texture_of_image[surface->image])
            add_texture(writing, document, &layout, surface->image);
    }
    return layout;
}

static void add_uv(buffer_t *out, const still_surface_t *surface, int vertex)
{
    buffer_add(out, surface->uvs ? surface->uvs + 2 * vertex : (const float[2]){0}, 2 * sizeof(float));
}

static void add_vertices(buffer_t *out, const layout_t *layout, const still_surface_t *surface)
{
    for (int v = 0; v < surface->primitive->vertex_count; v++) {
        buffer_add(out, &surface->points[v], sizeof(vec3));
        if (layout->normals)
            buffer_add(out, &surface->normals[v], sizeof(vec3));
        if (layout->uvs)
            add_uv(out, surface, v);
        if (layout->colors)
            still_color(surface, v, buffer_extend(out, 4));
    }
}

// Returns how many. A list's length is a byte, so a surface with a larger face is written as triangles.
static int add_faces(buffer_t *out, const layout_t *layout, const still_surface_t *surface, int first_vertex)
{
    const primitive_t *primitive = surface->primitive;
    const int *polygons = primitive->face_sizes ? primitive_outlines(out->arena, primitive) : NULL;
    for (int f = 0; polygons && f < primitive->face_count; f++)
        if (primitive->face_sizes[f] > UINT8_MAX / 2)
            polygons = NULL;
    const int count = polygons ? primitive->face_count : primitive_triangle_count(primitive);
    const int *outline = polygons ? polygons : primitive->corners;
    const int numbered = surface->image >= 0 ? layout->texture_of_image[surface->image] : -1;
    const int32_t texture = numbered > 0 ? numbered - 1 : -1;
    for (int f = 0; f < count; f++) {
        const int size = polygons ? primitive->face_sizes[f] : 3;
        *buffer_extend(out, 1) = (uint8_t)size;
        for (int k = 0; k < size; k++)
            buffer_add(out, &(int32_t){first_vertex + outline[k]}, sizeof(int32_t));
        if (layout->textures.count) {
            *buffer_extend(out, 1) = (uint8_t)(2 * size);
            for (int k = 0; k < size; k++)
                add_uv(out, surface, outline[k]);
            buffer_add(out, &texture, sizeof texture);
        }
        outline += size;
    }
    return count;
}

static bytes_t header_of(const writing_t *writing, const layout_t *layout, int vertex_count, int face_count)
{
    buffer_t out = {.arena = writing->arena};
    buffer_format(&out, "ply\nformat binary_little_endian 1.0\ncomment %s\n", stamp_text(writing));
    for (int t = 0; t < layout->textures.count; t++)
        buffer_format(&out, "comment TextureFile %s\n", layout->textures.items[t]);
    buffer_format(&out, "element vertex %d\nproperty float x\nproperty float y\nproperty float z\n", vertex_count);
    if (layout->normals)
        buffer_text(&out, "property float nx\nproperty float ny\nproperty float nz\n");
    if (layout->uvs)
        buffer_text(&out, "property float s\nproperty float t\n");
    if (layout->colors)
        buffer_text(&out, "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar alpha\n");
    buffer_format(&out, "element face %d\nproperty list uchar int vertex_indices\n", face_count);
    if (layout->textures.count)
        buffer_text(&out, "property list uchar float texcoord\nproperty int texnumber\n");
    buffer_text(&out, "end_header\n");
    return buffer_bytes(&out);
}

pieces_t ply_write(writing_t *writing, const document_t *document)
{
    arena_t *arena = writing->arena;
    const still_t still = still_of(writing, document);
    const layout_t layout = layout_of(writing, document, &still);
    writing_drops_for_static(writing, document, HOLDS_COLORS | HOLDS_UVS | HOLDS_COLOR_MAPS);
    if (still.objects.count > 1)
        writing_drops(writing, "%d separate objects, which were joined", still.objects.count);
    buffer_t vertices = {.arena = arena}, faces = {.arena = arena};
    int vertex_count = 0, face_count = 0;
    for (int s = 0; s < still.surfaces.count; s++) {
        add_vertices(&vertices, &layout, &still.surfaces.items[s]);
        face_count += add_faces(&faces, &layout, &still.surfaces.items[s], vertex_count);
        vertex_count += still.surfaces.items[s].primitive->vertex_count;
    }
    pieces_t pieces = {0};
    PUSH(arena, pieces, header_of(writing, &layout, vertex_count, face_count));
    PUSH(arena, pieces, buffer_bytes(&vertices));
    PUSH(arena, pieces, buffer_bytes(&faces));
    return pieces;
}
