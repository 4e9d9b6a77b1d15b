#include "doc/polymesh.h"

#include "geom/key_table.h"

enum { LOOK_AHEAD = 16 }; // keys between fetching a table's memory and using it

// Values are told apart by 64-bit digests alone: two of a million collide in one mesh of 30 million.
static uint64_t mix(uint64_t digest, uint64_t word)
{
    digest = (digest ^ word) * 0x9E3779B97F4A7C15ULL;
    digest = (digest ^ digest >> 32U) * 0xD6E8FEB86659FD93ULL;
    return digest ^ digest >> 32U;
}

static uint64_t mix_floats(uint64_t digest, const float *values, int count)
{
    for (int i = 0; i < count; i++) {
        const float value = values[i] + 0.0f; // -0 becomes 0
        uint32_t bits;
        memcpy(&bits, &value, sizeof bits);
        digest = mix(digest + 1, bits);
    }
    return digest;
}

// NULL if there is no such attribute.
static const vec3 *vectors_of(arena_t *arena, attributes_t attributes, const char *name)
{
    const array_t *array = attributes_find(attributes, name);
    return array ? (const vec3 *)array_floats(arena, array) : NULL;
}

// Of all that decides where each vertex goes. The order of its weights does not count, nor do shifts of zero.
static const uint64_t *digest_vertices(arena_t *arena, const primitive_t *primitive, int target_count)
{
    uint64_t *digests = NEW(arena, uint64_t, primitive->vertex_count);
    arena_t *scratch = arena_open(arena);
    const vec3 *positions = (const vec3 *)array_floats(scratch, attributes_find(primitive->attributes, "POSITION"));
    const influences_t weights = influences_read(scratch, primitive);
    for (int v = 0; v < primitive->vertex_count; v++) {
        uint64_t sum = 0;
        for (size_t slot = (size_t)v * (size_t)weights.width, end = slot + (size_t)weights.width; slot < end; slot++)
            if (weights.amounts[slot] > 0)
                sum += mix_floats(mix(1, weights.joints[slot]), &weights.amounts[slot], 1);
        digests[v] = mix_floats(sum, positions[v].at, 3);
    }
    for (int t = 0; t < target_count; t++) {
        const vec3 *shifts = vectors_of(scratch, primitive->targets[t], "POSITION");
        for (int v = 0; shifts && v < primitive->vertex_count; v++)
            if (shifts[v].x != 0 || shifts[v].y != 0 || shifts[v].z != 0)
                digests[v] = mix_floats(mix(digests[v], (uint64_t)t), shifts[v].at, 3);
    }
    arena_close(scratch);
    return digests;
}

static int count_faces(const primitive_t *primitive)
{
    return primitive->face_sizes ? primitive->face_count : primitive_triangle_count(primitive);
}

static void list_faces(arena_t *arena, polymesh_t *polymesh)
{
    const mesh_t *mesh = polymesh->mesh;
    for (int p = 0; p < mesh->primitive_count; p++) {
        polymesh->face_count += count_faces(&mesh->primitives[p]);
        polymesh->corner_count +=
            primitive_triangle_count(&mesh->primitives[p]) + 2 * count_faces(&mesh->primitives[p]);
    }
    int *sizes = NEW(arena, int, polymesh->face_count), *materials = NEW(arena, int, polymesh->face_count);
    mesh_vertex_t *corners = NEW(arena, mesh_vertex_t, polymesh->corner_count);
    polymesh->face_sizes = sizes;
    polymesh->face_materials = materials;
    polymesh->corner_vertices = corners;
    for (int p = 0; p < mesh->primitive_count; p++) {
        arena_t *scratch = arena_open(arena);
        const primitive_t *primitive = &mesh->primitives[p];
        const int *outlines = primitive_outlines(scratch, primitive);
        for (int f = 0, count = count_faces(primitive); f < count; f++) {
            const int size = primitive->face_sizes ? primitive->face_sizes[f] : 3;
            *sizes++ = size;
            *materials++ = primitive->material;
            for (int k = 0; k < size; k++)
                *corners++ = (mesh_vertex_t){p, *outlines++};
        }
        arena_close(scratch);
    }
}

// For each primitive, the first of those that have its vertices.
static const int *vertex_owners(arena_t *arena, const mesh_t *mesh)
{
    int *owners = NEW(arena, int, mesh->primitive_count);
    for (int p = 0; p < mesh->primitive_count; p++)
        owners[p] = mesh_repeats_vertices(mesh, p) ? owners[p - 1] : p;
    return owners;
}

typedef LIST(mesh_vertex_t) vertex_list_t;

// Numbers the distinct digests of the vertices in use, in the vertices' order, and gives each corner its number.
// `digests` has an array for each owner. `firsts` gets a vertex for each number.
static int *number_corners(arena_t *arena, const polymesh_t *polymesh, const int *owners,
                           const uint64_t *const *digests, vertex_list_t *firsts)
{
    const mesh_t *mesh = polymesh->mesh;
    int *corner_numbers = NEW(arena, int, polymesh->corner_count);
    arena_t *scratch = arena_open(arena);
    int **numbers = NEW(scratch, int *, mesh->primitive_count), used = 0;
    for (int p = 0; p < mesh->primitive_count; p++)
        numbers[p] = owners[p] == p ? NEW(scratch, int, mesh->primitives[p].vertex_count) : numbers[owners[p]];
    for (int c = 0; c < polymesh->corner_count; c++) {
        int *mark = &numbers[polymesh->corner_vertices[c].primitive][polymesh->corner_vertices[c].vertex];
        used += !*mark;
        *mark = 1;
    }
    key_table_t table = key_table_create(scratch, used);
    for (int p = 0; p < mesh->primitive_count; p++)
        for (int v = 0, count = mesh->primitives[p].vertex_count; owners[p] == p && v < count; v++) {
            if (v + LOOK_AHEAD < count)
                key_table_expect(&table, digests[p][v + LOOK_AHEAD]);
            if (!numbers[p][v])
                continue;
            numbers[p][v] = key_table_number(&table, digests[p][v]);
            if (numbers[p][v] == firsts->count)
                PUSH(arena, *firsts, {p, v});
        }
    for (int c = 0; c < polymesh->corner_count; c++)
        corner_numbers[c] = numbers[polymesh->corner_vertices[c].primitive][polymesh->corner_vertices[c].vertex];
    arena_close(scratch);
    return corner_numbers;
}

static int add_spare(arena_t *arena, vertex_list_t *points, int point)
{
    PUSH(arena, *points, points->items[point]);
    return points->count - 1;
}

// Faces that repeat others share their spare points, so that the back of a sheet is one surface too.
static void spare_points(arena_t *arena, const polymesh_t *polymesh, int *corners, vertex_list_t *points)
{
    arena_t *scratch = arena_open(arena);
    uint64_t *digests = NEW(scratch, uint64_t, polymesh->face_count + LOOK_AHEAD);
    for (int f = 0, c = 0; f < polymesh->face_count; f++)
        for (int k = 0; k < polymesh->face_sizes[f]; k++)
            digests[f] += mix(UINT64_MAX, (uint64_t)corners[c++]);
    key_table_t faces = key_table_create(scratch, polymesh->face_count);
    int *backs = NEW(scratch, int, points->count), *last_face = NEW(scratch, int, points->count);
    uint8_t *repeats = NEW(scratch, uint8_t, polymesh->face_count);
    for (int f = 0; f < polymesh->face_count; corners += polymesh->face_sizes[f++]) {
        key_table_expect(&faces, digests[f + LOOK_AHEAD]);
        uint8_t *earlier = &repeats[key_table_number(&faces, digests[f])];
        for (int k = 0; k < polymesh->face_sizes[f]; k++) {
            const int point = corners[k];
            if (last_face[point] == f + 1 || *earlier > 1) {
                corners[k] = add_spare(arena, points, point);
            } else if (*earlier) {
                backs[point] = backs[point] ? backs[point] : add_spare(arena, points, point);
                corners[k] = backs[point];
            }
            last_face[point] = f + 1;
        }
        *earlier += *earlier < 2;
    }
    arena_close(scratch);
}

// Each point's position or, for a target that is not -1, its shift.
static const vec3 *point_vectors(arena_t *arena, const polymesh_t *polymesh, int target)
{
    const mesh_t *mesh = polymesh->mesh;
    vec3 *vectors = NEW(arena, vec3, polymesh->point_count);
    arena_t *scratch = arena_open(arena);
    const vec3 **sources = NEW(scratch, const vec3 *, mesh->primitive_count);
    for (int p = 0; p < mesh->primitive_count; p++) {
        const primitive_t *primitive = &mesh->primitives[p];
        if (!mesh_repeats_vertices(mesh, p))
            sources[p] =
                vectors_of(scratch, target < 0 ? primitive->attributes : primitive->targets[target], "POSITION");
    }
    for (int i = 0; i < polymesh->point_count; i++) {
        const mesh_vertex_t from = polymesh->point_vertices[i];
        if (sources[from.primitive])
            vectors[i] = sources[from.primitive][from.vertex];
    }
    arena_close(scratch);
    return vectors;
}

polymesh_t polymesh_of(arena_t *arena, const mesh_t *mesh)
{
    polymesh_t polymesh = {.mesh = mesh};
    list_faces(arena, &polymesh);
    arena_t *scratch = arena_open(arena);
    const int *owners = vertex_owners(scratch, mesh);
    const uint64_t **digests = NEW(scratch, const uint64_t *, mesh->primitive_count);
    for (int p = 0; p < mesh->primitive_count; p++)
        if (owners[p] == p)
            digests[p] = digest_vertices(scratch, &mesh->primitives[p], mesh->target_count);
    vertex_list_t points = {0};
    int *corners = number_corners(arena, &polymesh, owners, digests, &points);
    arena_close(scratch);
    spare_points(arena, &polymesh, corners, &points);
    polymesh.corner_points = corners;
    polymesh.point_vertices = points.items;
    polymesh.point_count = points.count;
    polymesh.points = point_vectors(arena, &polymesh, -1);
    return polymesh;
}

static void read_row(const array_t *array, int vertex, int width, const float *fallback, float *row)
{
    for (int i = 0; i < width; i++)
        row[i] = array && i < array->width ? array_value(array, (size_t)vertex * (size_t)array->width + (size_t)i)
                                           : fallback[i];
}

corner_values_t polymesh_corner_values(arena_t *arena, const polymesh_t *polymesh, const char *attribute, int width,
                                       const float *fallback)
{
    const mesh_t *mesh = polymesh->mesh;
    const array_t **arrays = NEW(arena, const array_t *, mesh->primitive_count);
    bool any = false;
    for (int p = 0; p < mesh->primitive_count; p++) {
        arrays[p] = attributes_find(mesh->primitives[p].attributes, attribute);
        any |= arrays[p] && count_faces(&mesh->primitives[p]);
    }
    if (!any)
        return (corner_values_t){0};
    arena_t *scratch = arena_open(arena);
    const int *owners = vertex_owners(scratch, mesh);
    uint64_t **digests = NEW(scratch, uint64_t *, mesh->primitive_count);
    for (int p = 0; p < mesh->primitive_count; p++) {
        const int count = owners[p] == p ? mesh->primitives[p].vertex_count : 0;
        digests[p] = NEW(scratch, uint64_t, count);
        for (int v = 0; v < count; v++) {
            float row[4];
            read_row(arrays[p], v, width, fallback, row);
            digests[p][v] = mix_floats(0, row, width);
        }
    }
    vertex_list_t firsts = {0};
    const int *corner_rows = number_corners(arena, polymesh, owners, (const uint64_t *const *)digests, &firsts);
    arena_close(scratch);
    float *rows = NEW(arena, float, (size_t)firsts.count *(size_t)width);
    for (int i = 0; i < firsts.count; i++)
        read_row(arrays[firsts.items[i].primitive], firsts.items[i].vertex, width, fallback,
                 rows + (size_t)i * (size_t)width);
    return (corner_values_t){rows, firsts.count, corner_rows};
}

static vec3 face_normal(const vec3 *points, const int *corners, int size)
{
    const vec3 first = points[corners[0]];
    vec3 sum = {0};
    for (int k = 2; k < size; k++)
        sum = v3_add(sum, v3_cross(v3_sub(points[corners[k - 1]], first), v3_sub(points[corners[k]], first)));
    return v3_length(sum) > 0 ? v3_unit(sum) : v3(0, 1, 0);
}

corner_values_t polymesh_normals(arena_t *arena, const polymesh_t *polymesh)
{
    const mesh_t *mesh = polymesh->mesh;
    const corner_values_t given = polymesh_corner_values(arena, polymesh, "NORMAL", 3, v3(0, 1, 0).at);
    bool *flat = NEW(arena, bool, mesh->primitive_count);
    int flat_faces = 0;
    for (int p = 0; p < mesh->primitive_count; p++) {
        flat[p] = !attributes_find(mesh->primitives[p].attributes, "NORMAL");
        flat_faces += flat[p] ? count_faces(&mesh->primitives[p]) : 0;
    }
    if (!given.rows || !flat_faces)
        return given;
    vec3 *rows = NEW(arena, vec3, given.row_count + flat_faces);
    memcpy(rows, given.rows, (size_t)given.row_count * sizeof *rows);
    int *corner_rows = COPY(arena, int, given.corner_rows, polymesh->corner_count), count = given.row_count;
    for (int f = 0, c = 0; f < polymesh->face_count; c += polymesh->face_sizes[f++]) {
        if (!flat[polymesh->corner_vertices[c].primitive])
            continue;
        for (int k = 0; k < polymesh->face_sizes[f]; k++)
            corner_rows[c + k] = count;
        rows[count++] = face_normal(polymesh->points, polymesh->corner_points + c, polymesh->face_sizes[f]);
    }
    return (corner_values_t){(const float *)rows, count, corner_rows};
}

influences_t polymesh_influences(arena_t *arena, const polymesh_t *polymesh)
{
    const mesh_t *mesh = polymesh->mesh;
    arena_t *scratch = arena_open(arena);
    influences_t *sources = NEW(scratch, influences_t, mesh->primitive_count);
    int width = 0;
    for (int p = 0; p < mesh->primitive_count; p++) {
        sources[p] = mesh_repeats_vertices(mesh, p) ? sources[p - 1] : influences_read(scratch, &mesh->primitives[p]);
        width = sources[p].width > width ? sources[p].width : width;
    }
    const influences_t influences = influences_create(arena, polymesh->point_count, width);
    for (int i = 0; i < polymesh->point_count; i++) {
        const influences_t *source = &sources[polymesh->point_vertices[i].primitive];
        const size_t slots = (size_t)source->width, from = (size_t)polymesh->point_vertices[i].vertex * slots;
        const size_t to = (size_t)i * (size_t)width;
        memcpy(influences.joints + to, source->joints + from, slots * sizeof *influences.joints);
        memcpy(influences.amounts + to, source->amounts + from, slots * sizeof *influences.amounts);
        influences_tidy_row(influences.joints + to, influences.amounts + to, width);
    }
    arena_close(scratch);
    return influences;
}

const vec3 *polymesh_shifts(arena_t *arena, const polymesh_t *polymesh, int target)
{
    return point_vectors(arena, polymesh, target);
}
