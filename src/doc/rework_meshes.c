// Makes a document's meshes from reworked faces.
#include "doc/rework.h"

#include "base/text.h"
#include "doc/freeze.h"
#include "doc/mix.h"
#include "doc/placement.h"
#include "doc/polygon.h"
#include "geom/edges.h"

// What all the objects' new meshes are made from.
typedef struct {
    const document_t *document;
    const gathered_t *gathered;
    const rework_t *rework;
    tree_t tree;
    fans_t span_faces;
    vec3 *face_normals, *point_normals; // unit, in world space; NULL while every face keeps its own
    int *point_vertices;                // one more than the latest vertex on each point; zero between spans
} making_t;

static vec3 face_area(const rework_t *rework, const work_face_t *face)
{
    const work_corner_t *corners = &rework->corners.items[face->first_corner];
    vec3 area = v3(0, 0, 0);
    for (int k = 2; k < face->size; k++) {
        const vec3 a = rework->points.items[corners[0].point].position;
        area = v3_add(area, v3_cross(v3_sub(rework->points.items[corners[k - 1].point].position, a),
                                     v3_sub(rework->points.items[corners[k].point].position, a)));
    }
    return area;
}

static void find_normals(arena_t *arena, making_t *making)
{
    const rework_t *rework = making->rework;
    making->face_normals = NEW(arena, vec3, rework->faces.count);
    making->point_normals = NEW(arena, vec3, rework->points.count);
    for (int f = 0; f < rework->faces.count; f++) {
        const work_face_t *face = &rework->faces.items[f];
        const vec3 area = face_area(rework, face);
        making->face_normals[f] = v3_unit(area);
        for (int k = 0; k < face->size; k++) {
            vec3 *normal = &making->point_normals[rework->corners.items[face->first_corner + k].point];
            *normal = v3_add(*normal, area);
        }
    }
}

static making_t making_of(arena_t *arena, const document_t *document, const gathered_t *gathered,
                          const rework_t *rework)
{
    making_t making = {document, gathered, rework, tree_of(arena, document),
                       .point_vertices = NEW(arena, int, rework->points.count)};
    int *spans = NEW(arena, int, rework->faces.count);
    bool reshaded = false;
    for (int f = 0; f < rework->faces.count; f++) {
        spans[f] = rework->faces.items[f].size ? rework->faces.items[f].span : gathered->span_count;
        reshaded = reshaded || rework->faces.items[f].shade != SHADE_KEEP;
    }
    making.span_faces = point_fans(arena, spans, rework->faces.count, gathered->span_count + 1);
    if (reshaded)
        find_normals(arena, &making);
    return making;
}

// All that tells one new vertex from another on the same point. It has no padding.
typedef struct {
    mix_t look;
    float uv[2];
    vec3 normal; // in world space; zero to take the old one
    int reversed;
} look_t;

typedef struct {
    look_t look;
    int point;
    int earlier; // one more than the vertex before it on that point
} vertex_t;
typedef LIST(vertex_t) vertices_t;

static mix_t mix_at(const gathered_t *gathered, const span_t *span, spot_t spot)
{
    int vertices[3];
    for (int k = 0; k < 3; k++)
        vertices[k] = gathered->soup.corners[3 * spot.triangle + k] - span->first_point;
    return mix_of(span->primitive, vertices, spot.shares);
}

static bool points_inward(const making_t *making, const span_t *span, int face, const look_t *look,
                          const placement_t *placement, const influences_t *influences)
{
    const array_t *normals = attributes_find(span_primitive(making->document, span)->attributes, "NORMAL");
    const int vertex = look->look.vertices[0];
    const mat4 matrix = placement_at(placement, influences, vertex), turn = mat4_for_normals(&matrix);
    vec3 normal = v3(0, 0, 0);
    for (int i = 0; normals && i < 3; i++)
        normal.at[i] = array_value(normals, 3 * (size_t)vertex + (size_t)i);
    return v3_dot(mat4_direction(&turn, normal), making->face_normals[face]) < 0;
}

static look_t look_of(const making_t *making, const span_t *span, int face, int corner)
{
    const work_corner_t *own = &making->rework->corners.items[corner];
    const shade_t shade = making->rework->faces.items[face].shade;
    look_t look = {.look = mix_at(making->gathered, span, own->origin)};
    if (making->rework->uvs)
        memcpy(look.uv, making->rework->uvs + 2 * (size_t)corner, sizeof look.uv);
    if (shade == SHADE_SMOOTH || shade == SHADE_FLAT)
        look.normal = shade == SHADE_FLAT ? making->face_normals[face] : v3_unit(making->point_normals[own->point]);
    return look;
}

// Past this many looks on one point, as on the hub of a flat fan, a repeat is not searched for.
enum { MOST_COMPARED = 32 };

static int vertex_for(arena_t *arena, const making_t *making, vertices_t *vertices, int point, look_t look)
{
    int *latest = &making->point_vertices[point];
    for (int v = *latest, tried = 0; v && tried < MOST_COMPARED; v = vertices->items[v - 1].earlier, tried++)
        if (!memcmp(&vertices->items[v - 1].look, &look, sizeof look)) // NOLINT(bugprone-suspicious-memory-comparison)
            return v - 1;
    PUSH(arena, *vertices, {look, point, *latest});
    *latest = vertices->count;
    return vertices->count - 1;
}

// Returns the vertices round each of the span's faces, wound for the object's own space.
static int *find_vertices(arena_t *arena, const making_t *making, int s, const placement_t *placement,
                          vertices_t *vertices)
{
    const span_t *span = &making->gathered->spans[s];
    const bool mirrored = span_is_mirrored(making->document, making->gathered, span);
    const influences_t influences =
        placement->joints ? influences_read(arena, span_primitive(making->document, span)) : (influences_t){0};
    LIST(int) outlines = {0};
    for (int i = making->span_faces.starts[s]; i < making->span_faces.starts[s + 1]; i++) {
        const int f = making->span_faces.corners[i];
        const work_face_t *face = &making->rework->faces.items[f];
        for (int k = 0; k < face->size; k++) {
            const int corner = face->first_corner + (mirrored ? (face->size - k) % face->size : k);
            look_t look = look_of(making, span, f, corner);
            look.reversed = face->shade == SHADE_ALIGN && points_inward(making, span, f, &look, placement, &influences);
            PUSH(arena, outlines,
                 vertex_for(arena, making, vertices, making->rework->corners.items[corner].point, look));
        }
    }
    for (int v = 0; v < vertices->count; v++)
        making->point_vertices[vertices->items[v].point] = 0;
    return outlines.items;
}

static attributes_t mix_attributes(arena_t *arena, const mesh_t *mesh, int primitive, int target, const mix_t *looks,
                                   const mix_t *shapes, int count)
{
    arena_t *scratch = arena_open(arena);
    const array_t **arrays = NEW(scratch, const array_t *, mesh->primitive_count);
    const primitive_t *own = &mesh->primitives[primitive];
    attributes_t old = target < 0 ? influences_remove(scratch, own->attributes) : own->targets[target], new = {0};
    for (int a = 0; a < old.count; a++) {
        const char *name = old.items[a].name;
        const bool is_shift = target >= 0 && text_equal(name, "POSITION");
        for (int p = 0; is_shift && p < mesh->primitive_count; p++)
            arrays[p] = attributes_find(mesh->primitives[p].targets[target], name);
        arrays[primitive] = old.items[a].values;
        const array_t *mixed = mix_attribute(arena, name, arrays, is_shift ? shapes : looks, count);
        new = attributes_with(arena, new, name,
                              mixed ? mixed : array_of(arena, SCALAR_F32, NEW(arena, vec3, count), count, 3));
    }
    arena_close(scratch);
    return new;
}

static float *rows_of(attributes_t attributes, const char *name)
{
    const array_t *array = attributes_find(attributes, name);
    return array ? (float *)array->data : NULL; // fresh from `mix_attribute`, and shared with nothing yet
}

static void square_tangent(float *tangent, vec3 normal)
{
    const vec3 along = v3_reject(v3(tangent[0], tangent[1], tangent[2]), normal);
    *(vec3 *)tangent = v3_length(along) > 1e-4f ? v3_unit(along) : v3_perpendicular(normal);
    tangent[3] = tangent[3] < 0 ? -1 : 1;
}

// A vertex that has not moved keeps its numbers to the bit.
static void settle_vertices(const making_t *making, const span_t *span, const placement_t *placement,
                            const influences_t *influences, const vertices_t *vertices, attributes_t attributes)
{
    vec3 *points = (vec3 *)rows_of(attributes, "POSITION"), *normals = (vec3 *)rows_of(attributes, "NORMAL");
    float *tangents = rows_of(attributes, "TANGENT");
    mat4 back = MAT4_IDENTITY, turn = MAT4_IDENTITY;
    for (int v = 0; v < vertices->count; v++) {
        const look_t *look = &vertices->items[v].look;
        const vec3 position = making->rework->points.items[vertices->items[v].point].position;
        if (placement->joints || v == 0) {
            const mat4 matrix = placement_at(placement, influences, v);
            mat4_invert(&matrix, &back);
            turn = mat4_for_normals(&back);
        }
        if (look->look.shares[0] != 1 ||
            v3_distance(position, making->gathered->soup.points[span->first_point + look->look.vertices[0]]) > 0)
            points[v] = mat4_point(&back, position);
        if (!normals)
            continue;
        const vec3 normal = v3_length(look->normal) > 0 ? mat4_direction(&turn, look->normal)
                                                        : v3_scale(normals[v], look->reversed ? -1 : 1);
        normals[v] = v3_length(normal) > 1e-15f ? v3_unit(normal) : v3(0, 1, 0);
        if (tangents)
            square_tangent(tangents + 4 * (size_t)v, normals[v]);
    }
}

static void make_vertices(arena_t *arena, const making_t *making, const span_t *span, const placement_t *placement,
                          const vertices_t *vertices, primitive_t *primitive)
{
    arena_t *scratch = arena_open(arena);
    const mesh_t *mesh = &making->document->meshes.items[span->mesh];
    const int count = vertices->count;
    mix_t *looks = NEW(scratch, mix_t, count), *shapes = NEW(scratch, mix_t, count);
    float *uvs = making->rework->uvs ? NEW(arena, float, 2 * count) : NULL;
    bool all_reshaded = true;
    for (int v = 0; v < count; v++) {
        const spot_t origin = making->rework->points.items[vertices->items[v].point].origin;
        const span_t *under =
            origin.triangle >= 0 ? &making->gathered->spans[span_of_triangle(making->gathered, origin.triangle)] : NULL;
        looks[v] = vertices->items[v].look.look;
        shapes[v] = under && under->node == span->node ? mix_at(making->gathered, under, origin) : looks[v];
        all_reshaded = all_reshaded && v3_length(vertices->items[v].look.normal) > 0;
        if (uvs)
            memcpy(uvs + 2 * v, vertices->items[v].look.uv, 2 * sizeof *uvs);
    }
    attributes_t attributes = mix_attributes(arena, mesh, span->primitive, -1, looks, shapes, count);
    if (all_reshaded && !attributes_find(attributes, "NORMAL"))
        attributes = attributes_with(arena, attributes, "NORMAL",
                                     array_of(arena, SCALAR_F32, NEW(arena, vec3, count), count, 3));
    if (uvs)
        attributes = attributes_with(arena, attributes, "TEXCOORD_0", array_of(arena, SCALAR_F32, uvs, count, 2));
    const influences_t influences = mix_influences(scratch, mesh, shapes, count);
    settle_vertices(making, span, placement, &influences, vertices, attributes);
    primitive->attributes = influences.width ? influences_store(arena, attributes, influences) : attributes;
    attributes_t *targets = NEW(arena, attributes_t, mesh->target_count);
    for (int t = 0; t < mesh->target_count; t++)
        targets[t] = mix_attributes(arena, mesh, span->primitive, t, looks, shapes, count);
    primitive->targets = targets;
    primitive->vertex_count = count;
    arena_close(scratch);
}

static void make_faces(arena_t *arena, const making_t *making, int s, const int *outlines, primitive_t *primitive)
{
    const int *faces = making->span_faces.corners + making->span_faces.starts[s];
    const int count = making->span_faces.starts[s + 1] - making->span_faces.starts[s];
    int *sizes = NEW(arena, int, count), triangles = 0;
    for (int i = 0; i < count; i++) {
        sizes[i] = making->rework->faces.items[faces[i]].size;
        triangles += sizes[i] - 2;
    }
    int *corners = NEW(arena, int, 3 * triangles);
    primitive->corners = corners;
    primitive->corner_count = 3 * triangles;
    primitive->face_sizes = triangles > count ? sizes : NULL;
    primitive->face_count = triangles > count ? count : 0;
    const vec3 *points = (const vec3 *)rows_of(primitive->attributes, "POSITION");
    for (int i = 0; i < count; i++) {
        polygon_triangulate(arena, points, outlines, sizes[i], corners);
        outlines += sizes[i];
        corners += 3 * (sizes[i] - 2);
    }
}

static mesh_t make_mesh(arena_t *arena, const making_t *making, int first_span)
{
    arena_t *scratch = arena_open(arena);
    const span_t *spans = making->gathered->spans;
    const placement_t placement = placement_of(scratch, making->document, &making->tree, spans[first_span].node);
    mesh_t mesh = making->document->meshes.items[spans[first_span].mesh];
    LIST(primitive_t) primitives = {0};
    for (int s = first_span; s < first_span + mesh.primitive_count; s++) {
        primitive_t primitive = *span_primitive(making->document, &spans[s]);
        if (primitive.shape == SHAPE_TRIANGLES) {
            vertices_t vertices = {0};
            const int *outlines = find_vertices(scratch, making, s, &placement, &vertices);
            if (!vertices.count)
                continue;
            primitive.source_vertices = NULL;
            make_vertices(arena, making, &spans[s], &placement, &vertices, &primitive);
            make_faces(arena, making, s, outlines, &primitive);
        }
        PUSH(arena, primitives, primitive);
    }
    mesh.primitives = primitives.items;
    mesh.primitive_count = primitives.count;
    arena_close(scratch);
    return mesh;
}

mesh_t rework_mesh(arena_t *arena, const document_t *document, const gathered_t *gathered, const rework_t *rework,
                   int node)
{
    arena_t *scratch = arena_open(arena);
    const making_t making = making_of(scratch, document, gathered, rework);
    int first_span = 0;
    while (gathered->spans[first_span].node != node)
        first_span++;
    const mesh_t mesh = make_mesh(arena, &making, first_span);
    arena_close(scratch);
    return mesh;
}

document_t *document_rework(arena_t *arena, const document_t *document, const gathered_t *gathered,
                            const rework_t *rework, const bool *chosen)
{
    arena_t *scratch = arena_open(arena);
    document_t *result = document_derive(arena, document);
    const making_t making = making_of(scratch, document, gathered, rework);
    int *users = mesh_users(scratch, document);
    bool *emptied = NEW(scratch, bool, document->nodes.count);
    for (int s = 0; s < gathered->span_count; s++) {
        const int node = gathered->spans[s].node;
        if (gathered->spans[s].primitive > 0 || (chosen && !chosen[node]))
            continue;
        const mesh_t mesh = make_mesh(arena, &making, s);
        emptied[node] = !mesh.primitive_count;
        if (!emptied[node])
            node_set_mesh(arena, result, users, node, mesh);
    }
    nodes_drop_meshes(arena, result, emptied);
    arena_close(scratch);
    return result;
}
