#include "doc/placement.h"

// Matrices that place a mesh this close, as a share of its size, differ only by the rounding of a file's floats.
static const float SAME_PLACE = 1e-5f;

typedef struct {
    vec3 low, high;
} bounds_t;

static bounds_t mesh_bounds(arena_t *arena, const mesh_t *mesh)
{
    arena_t *scratch = arena_open(arena);
    bounds_t bounds = {v3(INFINITY, INFINITY, INFINITY), v3(-INFINITY, -INFINITY, -INFINITY)};
    for (int p = 0; p < mesh->primitive_count; p++) {
        if (mesh_repeats_vertices(mesh, p))
            continue;
        const array_t *positions = attributes_find(mesh->primitives[p].attributes, "POSITION");
        const vec3 *points = (const vec3 *)array_floats(scratch, positions);
        for (int v = 0; v < positions->count; v++)
            bounds = (bounds_t){v3_min(bounds.low, points[v]), v3_max(bounds.high, points[v])};
    }
    arena_close(scratch);
    return bounds;
}

static bool place_alike(const mat4 *a, const mat4 *b, bounds_t bounds)
{
    const float tolerance = SAME_PLACE * v3_length(mat4_direction(a, v3_sub(bounds.high, bounds.low)));
    for (unsigned i = 0; i < 8; i++) {
        const vec3 corner = v3(i & 1U ? bounds.high.x : bounds.low.x, i & 2U ? bounds.high.y : bounds.low.y,
                               i & 4U ? bounds.high.z : bounds.low.z);
        if (!(v3_distance(mat4_point(a, corner), mat4_point(b, corner)) <= tolerance))
            return false;
    }
    return true;
}

placement_t placement_of(arena_t *arena, const document_t *document, const tree_t *tree, int node)
{
    const node_t *object = &document->nodes.items[node];
    if (object->skin < 0)
        return (placement_t){.whole = tree->world[node]};
    const skin_t *skin = &document->skins.items[object->skin];
    const bounds_t bounds = mesh_bounds(arena, &document->meshes.items[object->mesh]);
    mat4 *joints = NEW(arena, mat4, skin->joint_count);
    bool at_rest = true;
    for (int j = 0; j < skin->joint_count; j++) {
        const mat4 inverse_bind = skin_inverse_bind(skin, j);
        joints[j] = mat4_multiply(&tree->world[skin->joints[j]], &inverse_bind);
        at_rest = at_rest && place_alike(&joints[0], &joints[j], bounds);
    }
    if (!at_rest)
        return (placement_t){.joints = joints};
    return (placement_t){.whole = place_alike(&joints[0], &MAT4_IDENTITY, bounds) ? MAT4_IDENTITY : joints[0]};
}

static mat4 blend(const placement_t *placement, const influences_t *influences, int vertex)
{
    mat4 sum = {0};
    double total = 0;
    for (int k = 0; k < influences->width; k++) {
        const size_t slot = (size_t)vertex * (size_t)influences->width + (size_t)k;
        const double amount = influences->amounts[slot];
        for (int i = 0; amount > 0 && i < 16; i++)
            sum.at[i] += amount * placement->joints[influences->joints[slot]].at[i];
        total += amount;
    }
    for (int i = 0; i < 16; i++)
        sum.at[i] /= total;
    return sum;
}

mat4 placement_at(const placement_t *placement, const influences_t *influences, int vertex)
{
    return placement->joints ? blend(placement, influences, vertex) : placement->whole;
}

static vec3 finite_point(arena_t *arena, vec3 point)
{
    if (!isfinite(point.x + point.y + point.z))
        fail(arena_context(arena), FAILURE_INPUT,
             "the model's transforms throw a vertex out of the range of numbers; correct their scales");
    return point;
}

bool place_points(arena_t *arena, const placement_t *placement, const primitive_t *primitive, vec3 *points)
{
    arena_t *scratch = arena_open(arena);
    const vec3 *local = (const vec3 *)array_floats(scratch, attributes_find(primitive->attributes, "POSITION"));
    const influences_t influences = placement->joints ? influences_read(scratch, primitive) : (influences_t){0};
    mat4 matrix = placement->whole;
    int mirrored = mat4_determinant(&matrix) < 0 ? primitive->vertex_count : 0;
    for (int v = 0; v < primitive->vertex_count; v++) {
        if (placement->joints) {
            matrix = blend(placement, &influences, v);
            mirrored += mat4_determinant(&matrix) < 0;
        }
        points[v] = finite_point(arena, mat4_point(&matrix, local[v]));
    }
    arena_close(scratch);
    return mirrored > primitive->vertex_count / 2;
}

typedef enum { VECTOR_POSITION, VECTOR_NORMAL, VECTOR_TANGENT, VECTOR_COUNT } vector_kind_t;
static const char *const VECTOR_NAMES[VECTOR_COUNT] = {"POSITION", "NORMAL", "TANGENT"};

// One kind of vector: the rows of the base shape and of each morph target, NULL where it has none.
typedef struct {
    float *base, **targets;
    int width, target_count;
} vectors_t;

static float *take_vectors(arena_t *arena, attributes_t *attributes, vector_kind_t kind)
{
    const array_t *old = attributes_find(*attributes, VECTOR_NAMES[kind]);
    if (!old)
        return NULL;
    float *values = array_copy_floats(arena, old);
    *attributes = attributes_with(arena, *attributes, VECTOR_NAMES[kind], array_replace(arena, old, values));
    return values;
}

// A unit vector's displacements shrink or grow with it, so that the morphed direction is the one that it was.
static void turn_vertex(arena_t *arena, const vectors_t *vectors, vector_kind_t kind, const mat4 *matrix, int vertex)
{
    float factor = 1;
    if (kind != VECTOR_POSITION) {
        vec3 *base = (vec3 *)(vectors->base + (size_t)vertex * (size_t)vectors->width);
        const vec3 turned = mat4_direction(matrix, *base);
        const float length = v3_length(turned);
        if (!isnormal(length * length))
            return;
        factor = 1 / length;
        *base = v3_scale(turned, factor);
    }
    for (int t = 0; t < vectors->target_count; t++) {
        vec3 *shifts = (vec3 *)vectors->targets[t];
        if (shifts)
            shifts[vertex] = finite_point(arena, v3_scale(mat4_direction(matrix, shifts[vertex]), factor));
    }
}

static void turn_vectors(arena_t *arena, const placement_t *placement, const influences_t *influences,
                         const vectors_t *vectors, vector_kind_t kind)
{
    mat4 matrix = placement->whole;
    for (int v = 0; v < influences->vertex_count; v++) {
        if (placement->joints)
            matrix = blend(placement, influences, v);
        if (kind == VECTOR_NORMAL && (placement->joints || v == 0))
            matrix = mat4_for_normals(&matrix);
        turn_vertex(arena, vectors, kind, &matrix, v);
        if (kind == VECTOR_TANGENT && mat4_determinant(&matrix) < 0)
            vectors->base[4 * (size_t)v + 3] *= -1;
    }
}

// Returns whether they were mirrored.
static bool place_vertices(arena_t *arena, const placement_t *placement, primitive_t *primitive, int target_count)
{
    arena_t *scratch = arena_open(arena);
    const primitive_t local = *primitive;
    const influences_t influences =
        placement->joints ? influences_read(scratch, &local) : (influences_t){.vertex_count = local.vertex_count};
    attributes_t *targets = COPY(arena, attributes_t, local.targets, target_count);
    bool mirrored = false;
    for (vector_kind_t kind = 0; kind < VECTOR_COUNT; kind++) {
        const vectors_t vectors = {.base = take_vectors(arena, &primitive->attributes, kind),
                                   .targets = NEW(scratch, float *, target_count),
                                   .width = kind == VECTOR_TANGENT ? 4 : 3,
                                   .target_count = target_count};
        if (!vectors.base)
            continue;
        for (int t = 0; t < target_count; t++)
            vectors.targets[t] = take_vectors(arena, &targets[t], kind);
        if (kind == VECTOR_POSITION)
            mirrored = place_points(scratch, placement, &local, (vec3 *)vectors.base);
        turn_vectors(arena, placement, &influences, &vectors, kind);
    }
    primitive->targets = targets;
    arena_close(scratch);
    return mirrored;
}

// Swapping the first two corners keeps the form in which faces are stored.
static void reverse_winding(arena_t *arena, primitive_t *primitive)
{
    int *corners = COPY(arena, int, primitive->corners, primitive->corner_count);
    for (int t = 0; t < primitive_triangle_count(primitive); t++) {
        corners[3 * t] = primitive->corners[3 * t + 1];
        corners[3 * t + 1] = primitive->corners[3 * t];
    }
    primitive->corners = corners;
}

mesh_t place_mesh(arena_t *arena, const placement_t *placement, const mesh_t *mesh)
{
    const bool moves = placement->joints || !mat4_is_identity(&placement->whole);
    primitive_t *primitives = COPY(arena, primitive_t, mesh->primitives, mesh->primitive_count);
    bool mirrored = false;
    for (int p = 0; p < mesh->primitive_count; p++) {
        primitive_t *primitive = &primitives[p];
        if (mesh_repeats_vertices(mesh, p)) {
            primitive->attributes = primitives[p - 1].attributes;
            primitive->targets = primitives[p - 1].targets;
        } else {
            mirrored = moves && place_vertices(arena, placement, primitive, mesh->target_count);
            primitive->attributes = influences_remove(arena, primitive->attributes);
        }
        if (mirrored)
            reverse_winding(arena, primitive);
    }
    mesh_t placed = *mesh;
    placed.primitives = primitives;
    return placed;
}
