#include "doc/corner_values.h"

#include "doc/freeze.h"

#include <string.h>

static attributes_t pick_rows(arena_t *arena, attributes_t old, const int *rows, int count)
{
    attribute_t *items = COPY(arena, attribute_t, old.items, old.count);
    for (int a = 0; a < old.count; a++) {
        array_t *array = COPY(arena, array_t, items[a].values, 1);
        const size_t size = array_row_size(array);
        char *data = arena_alloc(arena, (size_t)count, size);
        for (int v = 0; v < count; v++)
            memcpy(data + (size_t)v * size, (const char *)array->data + (size_t)rows[v] * size, size);
        array->data = data;
        array->count = count;
        array->source = NULL;
        items[a].values = array;
    }
    return (attributes_t){items, old.count};
}

static void pick_vertices(arena_t *arena, primitive_t *primitive, int target_count, const int *rows, int count)
{
    attributes_t *targets = NEW(arena, attributes_t, target_count);
    for (int t = 0; t < target_count; t++)
        targets[t] = pick_rows(arena, primitive->targets[t], rows, count);
    primitive->attributes = pick_rows(arena, primitive->attributes, rows, count);
    primitive->targets = targets;
    primitive->vertex_count = count;
    primitive->source_vertices = NULL;
}

void primitive_set_corners(arena_t *arena, primitive_t *primitive, int target_count, const char *name,
                           const float *values, int width)
{
    arena_t *scratch = arena_open(arena);
    const int most = primitive->corner_count;
    const size_t size = (size_t)width * sizeof *values;
    int *corners = NEW(arena, int, most), *rows = NEW(scratch, int, most), count = 0;
    // One more than the latest new vertex on each old one, and than the one before each new one.
    int *latest = NEW(scratch, int, primitive->vertex_count), *earlier = NEW(scratch, int, most);
    float *kept = arena_alloc(scratch, (size_t)most, size);
    for (int c = 0; c < most; c++) {
        const int old = primitive->corners[c];
        const float *value = values + (size_t)c * (size_t)width;
        int v = latest[old];
        while (v && memcmp(kept + (size_t)(v - 1) * (size_t)width, value, size) != 0)
            v = earlier[v - 1];
        if (!v) {
            memcpy(kept + (size_t)count * (size_t)width, value, size);
            rows[count] = old;
            earlier[count] = latest[old];
            v = latest[old] = ++count;
        }
        corners[c] = v - 1;
    }
    pick_vertices(arena, primitive, target_count, rows, count);
    const array_t *array = array_of(arena, SCALAR_F32, arena_copy(arena, kept, (size_t)count, size), count, width);
    primitive->attributes = attributes_with(arena, primitive->attributes, name, array);
    primitive->corners = corners;
    arena_close(scratch);
}

static const float *own_order(arena_t *arena, const float *values, int triangle_count, int width, bool mirrored)
{
    float *swapped = mirrored ? COPY(arena, float, values, 3 * (size_t)triangle_count * (size_t)width) : NULL;
    for (size_t t = 0, row = (size_t)width; mirrored && t < (size_t)triangle_count; t++) {
        memcpy(swapped + 3 * t * row, values + (3 * t + 1) * row, row * sizeof *values);
        memcpy(swapped + (3 * t + 1) * row, values + 3 * t * row, row * sizeof *values);
    }
    return mirrored ? swapped : values;
}

document_t *document_set_corners(arena_t *arena, const document_t *document, const gathered_t *gathered,
                                 const char *name, const float *values, int width)
{
    arena_t *scratch = arena_open(arena);
    document_t *result = document_derive(arena, document);
    int *users = mesh_users(scratch, document);
    for (int s = 0; s < gathered->span_count;) {
        const int node = gathered->spans[s].node;
        mesh_t mesh = document->meshes.items[gathered->spans[s].mesh];
        primitive_t *primitives = COPY(arena, primitive_t, mesh.primitives, mesh.primitive_count);
        for (int p = 0; p < mesh.primitive_count; p++) {
            const span_t *span = &gathered->spans[s++];
            if (!span->triangle_count)
                continue;
            const float *own = own_order(scratch, values + 3 * (size_t)span->first_triangle * (size_t)width,
                                         span->triangle_count, width, span_is_mirrored(document, gathered, span));
            primitive_set_corners(arena, &primitives[p], mesh.target_count, name, own, width);
        }
        mesh.primitives = primitives;
        node_set_mesh(arena, result, users, node, mesh);
    }
    arena_close(scratch);
    return result;
}

void primitive_drop_attribute(arena_t *arena, primitive_t *primitive, int target_count, const char *name)
{
    attributes_t *targets = NEW(arena, attributes_t, target_count);
    for (int t = 0; t < target_count; t++)
        targets[t] = attributes_with(arena, primitive->targets[t], name, NULL);
    primitive->attributes = attributes_with(arena, primitive->attributes, name, NULL);
    primitive->targets = targets;
}

int *primitive_face_starts(arena_t *arena, const primitive_t *primitive)
{
    const int count = primitive_triangle_count(primitive);
    int *starts = NEW(arena, int, count);
    for (int f = 0, t = 0; t < count; f++)
        for (int first = t, end = t + (primitive->face_sizes ? primitive->face_sizes[f] - 2 : 1); t < end; t++)
            starts[t] = first;
    return starts;
}
