#include "io/faces.h"

#include "base/path.h"
#include "base/text.h"
#include "doc/polygon.h"
#include "geom/key_table.h"
#include "image/pixels.h"

// Vertices at one point that a corner is compared with. Past that it gets its own, so that the work stays linear.
enum { MOST_COMPARED = 32 };

typedef struct {
    face_corner_t corner;
    int earlier; // the vertex before it at the same point, + 1
} vertex_t;

void faces_add(arena_t *arena, reading_t *reading, faces_t *faces, const face_corner_t *corners, int size)
{
    reading_count_triangles(reading, size - 2);
    PUSH(arena, faces->sizes, size);
    for (int k = 0; k < size; k++)
        PUSH(arena, faces->corners, corners[k]);
}

static bool look_alike(const face_corner_t *a, const face_corner_t *b)
{
    return a->uv[0] == b->uv[0] && a->uv[1] == b->uv[1] && memcmp(a->rgba, b->rgba, sizeof a->rgba) == 0;
}

// Gives each corner a vertex, and returns how many there are. `latest` has a zero for each point, before and after.
static int number_vertices(const faces_t *faces, int *latest, vertex_t *vertices, int *outlines)
{
    int count = 0;
    for (int c = 0; c < faces->corners.count; c++) {
        const face_corner_t *corner = &faces->corners.items[c];
        int at = latest[corner->point];
        for (int compared = 1; at && !look_alike(&vertices[at - 1].corner, corner); compared++)
            at = compared < MOST_COMPARED ? vertices[at - 1].earlier : 0;
        if (!at) {
            vertices[count++] = (vertex_t){*corner, latest[corner->point]};
            at = latest[corner->point] = count;
        }
        outlines[c] = at - 1;
    }
    for (int v = 0; v < count; v++)
        latest[vertices[v].corner.point] = 0;
    return count;
}

static void *add_attribute(arena_t *arena, primitive_t *primitive, const char *name, int width)
{
    float *values = arena_alloc(arena, (size_t)primitive->vertex_count, (size_t)width * sizeof(float));
    primitive->attributes = attributes_with(arena, primitive->attributes, name,
                                            array_of(arena, SCALAR_F32, values, primitive->vertex_count, width));
    return values;
}

// Returns the positions.
static const vec3 *fill_vertices(arena_t *arena, const face_points_t *from, const faces_t *faces,
                                 const vertex_t *vertices, primitive_t *primitive)
{
    vec3 *points = add_attribute(arena, primitive, "POSITION", 3);
    vec3 *normals = from->normals ? add_attribute(arena, primitive, "NORMAL", 3) : NULL;
    float *uvs = faces->has_uvs ? add_attribute(arena, primitive, "TEXCOORD_0", 2) : NULL;
    float *colors = faces->has_colors ? add_attribute(arena, primitive, "COLOR_0", 4) : NULL;
    int *sources = NEW(arena, int, primitive->vertex_count);
    for (int v = 0; v < primitive->vertex_count; v++) {
        const face_corner_t *corner = &vertices[v].corner;
        sources[v] = corner->point;
        points[v] = from->points[corner->point];
        if (normals)
            normals[v] = v3_unit(from->normals[corner->point]);
        if (uvs)
            memcpy(uvs + 2 * v, corner->uv, sizeof corner->uv);
        for (int i = 0; colors && i < 4; i++) {
            const float value = (float)corner->rgba[i] / 255;
            colors[4 * v + i] = i < 3 ? lesser(srgb_to_linear(value), 1) : value;
        }
    }
    primitive->source_vertices = from->numbered ? sources : NULL;
    return points;
}

static primitive_t build_primitive(arena_t *arena, const face_points_t *from, const faces_t *faces, int *latest)
{
    arena_t *scratch = arena_open(arena);
    vertex_t *vertices = NEW(scratch, vertex_t, faces->corners.count);
    int *outline = NEW(scratch, int, faces->corners.count);
    primitive_t primitive = {.shape = SHAPE_TRIANGLES,
                             .vertex_count = number_vertices(faces, latest, vertices, outline),
                             .corner_count = 3 * (faces->corners.count - 2 * faces->sizes.count),
                             .material = faces->material};
    const vec3 *points = fill_vertices(arena, from, faces, vertices, &primitive);
    int *corners = NEW(arena, int, primitive.corner_count);
    primitive.corners = corners;
    for (int f = 0; f < faces->sizes.count; f++) {
        const int size = faces->sizes.items[f];
        polygon_triangulate(scratch, points, outline, size, corners);
        outline += size;
        corners += 3 * (size - 2);
    }
    if (faces->corners.count > 3 * faces->sizes.count) {
        primitive.face_sizes = COPY(arena, int, faces->sizes.items, faces->sizes.count);
        primitive.face_count = faces->sizes.count;
    }
    arena_close(scratch);
    return primitive;
}

int faces_add_mesh(reading_t *reading, document_t *document, const char *name, const face_points_t *points,
                   const faces_t *groups, int group_count)
{
    arena_t *arena = reading->arena, *scratch = arena_open(arena);
    int *latest = NEW(scratch, int, points->point_count);
    LIST(primitive_t) primitives = {0};
    for (int g = 0; g < group_count; g++)
        if (groups[g].sizes.count)
            PUSH(arena, primitives, build_primitive(arena, points, &groups[g], latest));
    arena_close(scratch);
    if (!primitives.count)
        return -1;
    PUSH(arena, document->meshes, {.name = name, .primitives = primitives.items, .primitive_count = primitives.count});
    return document->meshes.count - 1;
}

int faces_add_textured_material(reading_t *reading, document_t *document, const char *path, bytes_t bytes)
{
    arena_t *arena = reading->arena;
    image_t image = {.name = text_valid(arena, path_stem(arena, path))};
    reading_set_image(reading, &image, bytes, path);
    material_t material = material_plain(image.name);
    material.maps[MAP_COLOR].texture = document->textures.count;
    PUSH(arena, document->textures, {.image = document->images.count});
    PUSH(arena, document->images, image);
    PUSH(arena, document->materials, material);
    return document->materials.count - 1;
}

static uint64_t bits_of(float value)
{
    uint32_t bits = 0;
    if (value != 0)
        memcpy(&bits, &value, sizeof bits);
    return bits;
}

int *number_places(arena_t *arena, const vec3 *points, int count)
{
    int *numbers = NEW(arena, int, count);
    arena_t *scratch = arena_open(arena);
    key_table_t columns = key_table_create(scratch, count), places = key_table_create(scratch, count);
    for (int p = 0; p < count; p++) {
        const int column = key_table_number(&columns, bits_of(points[p].x) << 32U | bits_of(points[p].y));
        numbers[p] = key_table_number(&places, (uint64_t)column << 32U | bits_of(points[p].z));
    }
    arena_close(scratch);
    return numbers;
}
