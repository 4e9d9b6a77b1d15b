#include "doc/mix.h"

#include "base/text.h"

mix_t mix_of(int primitive, const int vertices[3], const float shares[3])
{
    mix_t mix = {.primitive = primitive};
    for (int i = 0; i < 3; i++) {
        int at = i;
        for (; at > 0 && (mix.shares[at - 1] < shares[i] ||
                          (mix.shares[at - 1] == shares[i] && mix.vertices[at - 1] > vertices[i]));
             at--) {
            mix.shares[at] = mix.shares[at - 1];
            mix.vertices[at] = mix.vertices[at - 1];
        }
        mix.shares[at] = shares[i];
        mix.vertices[at] = vertices[i];
    }
    for (int i = 1; i < 3; i++)
        mix.vertices[i] = mix.shares[i] == 0 ? mix.vertices[0] : mix.vertices[i];
    return mix;
}

static bool is_label(const char *name, const array_t *array)
{
    return array->scalar != SCALAR_F32 && !array->normalized && name[0] == '_';
}

static const array_t *pick_rows(arena_t *arena, const array_t *old, const mix_t *mixes, int count)
{
    const size_t size = array_row_size(old);
    uint8_t *rows = arena_alloc(arena, (size_t)count, size);
    for (int v = 0; v < count; v++)
        memcpy(rows + (size_t)v * size, (const uint8_t *)old->data + (size_t)mixes[v].vertices[0] * size, size);
    return array_of(arena, old->scalar, rows, count, old->width);
}

static void mix_row(const array_t *old, const mix_t *mix, int width, float *row)
{
    for (int k = 0; k < 3; k++)
        for (int i = 0; mix->shares[k] != 0 && i < width; i++)
            row[i] += mix->shares[k] * array_value(old, (size_t)mix->vertices[k] * (size_t)old->width + (size_t)i);
}

const array_t *mix_attribute(arena_t *arena, const char *name, const array_t *const *arrays, const mix_t *mixes,
                             int count)
{
    const array_t *first = NULL;
    for (int v = 0; v < count && !first; v++)
        first = arrays[mixes[v].primitive];
    if (!first || is_label(name, first))
        return first ? pick_rows(arena, first, mixes, count) : NULL;
    float *values = NEW(arena, float, (size_t)count *(size_t)first->width);
    for (int v = 0; v < count; v++)
        if (arrays[mixes[v].primitive])
            mix_row(arrays[mixes[v].primitive], &mixes[v], first->width, values + (size_t)v * (size_t)first->width);
    const bool is_color = text_starts_with(name, "COLOR_");
    for (size_t i = 0; is_color && i < (size_t)count * (size_t)first->width; i++)
        values[i] = clamp(values[i], 0, 1);
    array_t *mixed = array_of(arena, SCALAR_F32, values, count, first->width);
    mixed->sparse = first->sparse;
    return mixed;
}

static void mix_joints(const influences_t *old, const mix_t *mix, const influences_t *new, int vertex)
{
    uint16_t joints[3 * 4 * MOST_INFLUENCE_SETS] = {0};
    float amounts[3 * 4 * MOST_INFLUENCE_SETS] = {0};
    int count = 0;
    for (int k = 0; k < 3; k++)
        for (int i = 0; mix->shares[k] > 0 && i < old->width; i++) {
            const size_t slot = (size_t)mix->vertices[k] * (size_t)old->width + (size_t)i;
            joints[count] = old->joints[slot];
            amounts[count++] = mix->shares[k] * old->amounts[slot];
        }
    influences_tidy_row(joints, amounts, count);
    memcpy(new->joints + (size_t)vertex *(size_t) new->width, joints, (size_t) new->width * sizeof *joints);
    memcpy(new->amounts + (size_t)vertex *(size_t) new->width, amounts, (size_t) new->width * sizeof *amounts);
}

influences_t mix_influences(arena_t *arena, const mesh_t *mesh, const mix_t *mixes, int count)
{
    arena_t *scratch = arena_open(arena);
    influences_t *old = NEW(scratch, influences_t, mesh->primitive_count);
    int width = 0;
    for (int v = 0; v < count; v++) {
        influences_t *own = &old[mixes[v].primitive];
        if (!own->vertex_count)
            *own = influences_read(scratch, &mesh->primitives[mixes[v].primitive]);
        width = own->width > width ? own->width : width;
    }
    const influences_t mixed = influences_create(arena, count, width);
    for (int v = 0; v < count && width; v++)
        mix_joints(&old[mixes[v].primitive], &mixes[v], &mixed, v);
    arena_close(scratch);
    return mixed;
}
