#include "doc/mesh.h"

#include <stdio.h>

const array_t *attributes_find(attributes_t attributes, const char *name)
{
    for (int i = 0; i < attributes.count; i++)
        if (strcmp(attributes.items[i].name, name) == 0)
            return attributes.items[i].values;
    return NULL;
}

attributes_t attributes_with(arena_t *arena, attributes_t attributes, const char *name, const array_t *values)
{
    attribute_t *items = NEW(arena, attribute_t, attributes.count + 1);
    int count = 0;
    for (int i = 0; i < attributes.count; i++) {
        attribute_t attribute = attributes.items[i];
        if (strcmp(attribute.name, name) == 0)
            attribute.values = values;
        if (attribute.values)
            items[count++] = attribute;
    }
    if (values && !attributes_find(attributes, name))
        items[count++] = (attribute_t){name, values};
    return (attributes_t){items, count};
}

const array_t *attributes_find_set(attributes_t attributes, const char *kind, int set)
{
    char name[32];
    (void)snprintf(name, sizeof name, "%s_%d", kind, set);
    return attributes_find(attributes, name);
}

int primitive_triangle_count(const primitive_t *primitive)
{
    return primitive->shape == SHAPE_TRIANGLES ? primitive->corner_count / 3 : 0;
}

static bool same_attributes(attributes_t a, attributes_t b)
{
    for (int i = 0; i < a.count; i++)
        if (attributes_find(b, a.items[i].name) != a.items[i].values)
            return false;
    return a.count == b.count;
}

bool mesh_repeats_vertices(const mesh_t *mesh, int primitive)
{
    if (primitive == 0)
        return false;
    const primitive_t *a = &mesh->primitives[primitive - 1], *b = &mesh->primitives[primitive];
    for (int t = 0; t < mesh->target_count; t++)
        if (!same_attributes(a->targets[t], b->targets[t]))
            return false;
    return same_attributes(a->attributes, b->attributes);
}

// Inserts each triangle's new corner, searching from the end, which is where a fan has it.
static bool trace_face(const int *triangles, int size, int *outline)
{
    memcpy(outline, triangles, 3 * sizeof *outline);
    for (int count = 3; count < size; count++) {
        const int *triangle = triangles + 3 * (count - 2);
        int at = count - 1;
        while (at >= 0 && (outline[at] != triangle[1] || outline[(at + 1) % count] != triangle[0]))
            at--;
        if (at < 0)
            return false;
        memmove(outline + at + 2, outline + at + 1, (size_t)(count - at - 1) * sizeof *outline);
        outline[at + 1] = triangle[2];
    }
    return true;
}

const int *primitive_outlines(arena_t *arena, const primitive_t *primitive)
{
    if (!primitive->face_sizes)
        return primitive->corners;
    const int triangle_count = primitive_triangle_count(primitive);
    int *outlines = NEW(arena, int, triangle_count + 2 * (size_t)primitive->face_count);
    int triangle = 0;
    for (int face = 0; face < primitive->face_count; face++) {
        const int size = primitive->face_sizes[face];
        if (size < 3 || size > MOST_FACE_CORNERS || size - 2 > triangle_count - triangle ||
            !trace_face(primitive->corners + 3 * triangle, size, outlines + triangle + 2 * face))
            return NULL;
        triangle += size - 2;
    }
    return triangle == triangle_count ? outlines : NULL;
}

const char *mesh_target_name(const mesh_t *mesh, int target)
{
    return json_string(json_at(json_get(json_get(mesh->source, "extras"), "targetNames"), target), NULL);
}

void mesh_name_targets(arena_t *arena, mesh_t *mesh, const char *const *names)
{
    json_t *source = json_copy_object(arena, mesh->source);
    json_t *list = json_put_array(arena, json_open_object(arena, source, "extras"), "targetNames");
    for (int t = 0; t < mesh->target_count; t++) {
        const char *name = names[t] ? names[t] : mesh_target_name(mesh, t);
        json_put_string(arena, list, NULL, name ? name : arena_format(arena, "target_%d", t));
    }
    mesh->source = source;
}
