// Turns corners that index three lists into vertices that hold one of each.
#include "image/pixels.h"
#include "io/obj/parsed.h"

#include "doc/polygon.h"

#include <assert.h>

// Vertices at one point that a corner is compared with. Past that it gets its own, so that the work stays linear.
enum { MOST_COMPARED = 32 };

typedef struct {
    obj_corner_t corner;
    int earlier; // the vertex before it at the same point, + 1
} vertex_t;

typedef struct {
    arena_t *arena, *scratch;
    const obj_parsed_t *parsed;
    int *latest; // for each point, its latest vertex in the part at hand, + 1
    LIST(vertex_t) vertices;
    float color_scale;
} builder_t;

static int vertex_of(builder_t *builder, obj_corner_t corner)
{
    int *latest = &builder->latest[corner.point];
    for (int at = *latest, compared = 0; at && compared < MOST_COMPARED; compared++) {
        assert(builder->vertices.items);
        const vertex_t *vertex = &builder->vertices.items[at - 1];
        if (vertex->corner.uv == corner.uv && vertex->corner.normal == corner.normal)
            return at - 1;
        at = vertex->earlier;
    }
    PUSH(builder->scratch, builder->vertices, {corner, *latest});
    *latest = builder->vertices.count;
    return *latest - 1;
}

// The vertices round each face, one face after another.
static int *number_vertices(builder_t *builder, const obj_part_t *part, int *count)
{
    *count = 0;
    for (int f = 0; f < part->faces.count; f++)
        *count += part->faces.items[f].size;
    int *outlines = NEW(builder->scratch, int, *count), *at = outlines;
    builder->vertices.count = 0;
    for (int f = 0; f < part->faces.count; f++)
        for (int k = 0; k < part->faces.items[f].size; k++)
            *at++ = vertex_of(builder, builder->parsed->corners.items[part->faces.items[f].first + k]);
    for (int v = 0; v < builder->vertices.count; v++)
        builder->latest[builder->vertices.items[v].corner.point] = 0;
    return outlines;
}

static vec3 linear_color(const builder_t *builder, int point)
{
    vec3 color = v3_scale(builder->parsed->colors.items[point], builder->color_scale);
    for (int i = 0; i < 3; i++)
        color.at[i] = srgb_to_linear(color.at[i]);
    return v3_min(color, v3(1, 1, 1));
}

static bool has_color(const obj_parsed_t *parsed, int point)
{
    return point < parsed->colors.count && parsed->colors.items[point].x >= 0;
}

static void *add_attribute(const builder_t *builder, primitive_t *primitive, const char *name, int width)
{
    float *values = NEW(builder->arena, float, (size_t)width *(size_t)primitive->vertex_count);
    primitive->attributes =
        attributes_with(builder->arena, primitive->attributes, name,
                        array_of(builder->arena, SCALAR_F32, values, primitive->vertex_count, width));
    return values;
}

// Returns the positions. A corner with no normal among others that have one gets zero, to be mended from its faces.
static const vec3 *fill_vertices(const builder_t *builder, primitive_t *primitive)
{
    const obj_parsed_t *parsed = builder->parsed;
    const int count = primitive->vertex_count = builder->vertices.count;
    bool any_normal = false, any_uv = false, any_color = false;
    for (int v = 0; v < count; v++) {
        const obj_corner_t corner = builder->vertices.items[v].corner;
        any_normal |= corner.normal >= 0;
        any_uv |= corner.uv >= 0;
        any_color |= has_color(parsed, corner.point);
    }
    vec3 *points = add_attribute(builder, primitive, "POSITION", 3);
    vec3 *normals = any_normal ? add_attribute(builder, primitive, "NORMAL", 3) : NULL;
    obj_uv_t *uvs = any_uv ? add_attribute(builder, primitive, "TEXCOORD_0", 2) : NULL;
    vec3 *colors = any_color ? add_attribute(builder, primitive, "COLOR_0", 3) : NULL;
    int *sources = NEW(builder->arena, int, count);
    for (int v = 0; v < count; v++) {
        const obj_corner_t corner = builder->vertices.items[v].corner;
        sources[v] = corner.point;
        points[v] = parsed->points.items[corner.point];
        if (normals && corner.normal >= 0)
            normals[v] = v3_unit(parsed->normals.items[corner.normal]);
        if (uvs && corner.uv >= 0)
            uvs[v] = parsed->uvs.items[corner.uv];
        if (colors)
            colors[v] = has_color(parsed, corner.point) ? linear_color(builder, corner.point) : v3(1, 1, 1);
    }
    primitive->source_vertices = sources;
    return points;
}

static void cut_faces(const builder_t *builder, const obj_part_t *part, const vec3 *points, const int *outline,
                      int *corners)
{
    for (int f = 0; f < part->faces.count; f++) {
        const int size = part->faces.items[f].size;
        if (part->shape == SHAPE_TRIANGLES) {
            polygon_triangulate(builder->scratch, points, outline, size, corners);
            corners += 3 * (size - 2);
        } else {
            for (int k = 0; k < size; k++) {
                *corners++ = outline[k];
                if (part->shape == SHAPE_LINES && k > 0 && k < size - 1)
                    *corners++ = outline[k];
            }
        }
        outline += size;
    }
}

static primitive_t build_primitive(builder_t *builder, const obj_part_t *part)
{
    primitive_t primitive = {.shape = part->shape, .material = part->material};
    const int faces = part->faces.count;
    int count;
    const int *outlines = number_vertices(builder, part, &count);
    const vec3 *points = fill_vertices(builder, &primitive);
    primitive.corner_count = count;
    if (part->shape != SHAPE_POINTS)
        primitive.corner_count = part->shape == SHAPE_LINES ? 2 * (count - faces) : 3 * (count - 2 * faces);
    int *corners = NEW(builder->arena, int, primitive.corner_count);
    cut_faces(builder, part, points, outlines, corners);
    primitive.corners = corners;
    if (part->shape == SHAPE_TRIANGLES && count > 3 * faces) {
        int *sizes = NEW(builder->arena, int, faces);
        for (int f = 0; f < faces; f++)
            sizes[f] = part->faces.items[f].size;
        primitive.face_sizes = sizes;
        primitive.face_count = faces;
    }
    return primitive;
}

// Colours run to 1 or to 255, and the file does not say which. Scanners overshoot 1 a little.
static float color_scale_of(const obj_parsed_t *parsed)
{
    for (int i = 0; i < parsed->colors.count; i++)
        if (v3_largest(parsed->colors.items[i]) >= 2)
            return 1.0f / 255;
    return 1;
}

void obj_build_meshes(reading_t *reading, const obj_parsed_t *parsed, document_t *document)
{
    arena_t *arena = reading->arena, *scratch = arena_open(arena);
    builder_t builder = {.arena = arena,
                         .scratch = scratch,
                         .parsed = parsed,
                         .latest = NEW(scratch, int, parsed->points.count),
                         .color_scale = color_scale_of(parsed)};
    typedef LIST(primitive_t) primitives_t;
    primitives_t *of_node = NEW(scratch, primitives_t, document->nodes.count);
    for (int p = 0; p < parsed->parts.count; p++)
        PUSH(arena, of_node[parsed->parts.items[p].node], build_primitive(&builder, &parsed->parts.items[p]));
    for (int n = 0; n < document->nodes.count; n++) {
        node_t *node = &document->nodes.items[n];
        if (!of_node[n].count)
            continue;
        node->mesh = document->meshes.count;
        PUSH(arena, document->meshes,
             {.name = node->name, .primitives = of_node[n].items, .primitive_count = of_node[n].count});
    }
    arena_close(scratch);
}
