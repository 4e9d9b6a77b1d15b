// Blend shapes. Each shape becomes a morph target, in-betweens too.
#include "io/fbx/read_curves.h"

#include "base/number.h"

static void add_channel(const fbx_reader_t *reader, const fbx_object_t *channel, fbx_morphs_t *morphs)
{
    const fbx_array_t fulls = fbx_array(channel->record, "FullWeights");
    int count = 0;
    for (int i = 0; i < channel->inputs.count; i++)
        count += fbx_is(channel->inputs.items[i].object, "Geometry", "Shape");
    for (int i = 0, n = 0; i < channel->inputs.count; i++) {
        const fbx_object_t *shape = channel->inputs.items[i].object;
        if (!fbx_is(shape, "Geometry", "Shape"))
            continue;
        // Blender writes a weight for each vertex here, which is not what the format means.
        const float stated = fulls.count == count ? (float)fbx_number_at(fulls, n) : 0;
        const float before = n ? morphs->items[morphs->count - 1].full : 0;
        const float full = stated > before && isfinite(stated) ? stated : before + 100.0f / (float)count;
        if (n)
            morphs->items[morphs->count - 1].after = full;
        reading_unpack(reader->reading, sizeof(fbx_morph_t));
        PUSH(reader->scratch, *morphs, {channel, shape, before, full, INFINITY, n == 0});
        n++;
    }
}

fbx_morphs_t fbx_morphs_of(const fbx_reader_t *reader, const fbx_object_t *geometry)
{
    fbx_morphs_t morphs = {0};
    for (int i = 0; i < geometry->inputs.count; i++) {
        const fbx_object_t *deformer = geometry->inputs.items[i].object;
        for (int k = 0; fbx_is(deformer, "Deformer", "BlendShape") && k < deformer->inputs.count; k++)
            if (fbx_is(deformer->inputs.items[k].object, "Deformer", "BlendShapeChannel"))
                add_channel(reader, deformer->inputs.items[k].object, &morphs);
    }
    return morphs;
}

// Rises from the shape before and falls to the one after.
float fbx_morph_weight(const fbx_morph_t *morph, double time)
{
    const fbx_record_t *own = fbx_own_property(morph->channel, "DeformPercent");
    const double still =
        fbx_number(own, FBX_PROPERTY_VALUE, fbx_number(fbx_child(morph->channel->record, "DeformPercent"), 0, 0));
    const float percent = fbx_sample(morph->channel, FBX_PERCENT, v3((float)still, 0, 0), time).x;
    float weight = (percent - morph->before) / (morph->full - morph->before);
    if (percent > morph->full && isfinite(morph->after))
        weight = greater((morph->after - percent) / (morph->after - morph->full), 0);
    else if (!morph->first)
        weight = greater(weight, 0);
    return isfinite(weight) ? weight : 0;
}

// Maya puts the deformer's name and a dot before the shape's.
static const char *target_name(arena_t *arena, const fbx_morph_t *morph)
{
    const char *name = *morph->channel->name ? morph->channel->name : morph->shape->name, *dot = strchr(name, '.');
    if (dot && !strcmp(dot + 1, morph->shape->name))
        name = dot + 1;
    return isfinite(morph->after) ? arena_format(arena, "%s_%s", name, number_from_float(morph->full).text) : name;
}

// For each control point; NULL if the shape has none but zeros.
static const vec3 *shifts_of(arena_t *arena, const fbx_object_t *shape, const char *name, const mat4 *matrix, int count)
{
    const fbx_array_t points = fbx_array(shape->record, "Indexes"), values = fbx_array(shape->record, name);
    vec3 *shifts = NEW(arena, vec3, count);
    bool any = false;
    for (int i = 0; values.count && i < points.count; i++) {
        const int64_t point = fbx_integer_at(points, i);
        if (point < 0 || point >= count || i >= values.count / 3)
            fail(arena_context(arena), FAILURE_INPUT, "the blend shape \"%s\" does not fit its mesh; " FBX_REMEDY,
                 shape->name);
        for (int k = 0; k < 3; k++)
            shifts[point].at[k] = (float)fbx_number_at(values, 3 * i + k);
        any |= v3_length(shifts[point]) > 0;
        shifts[point] = mat4_direction(matrix, shifts[point]);
    }
    return any ? shifts : NULL;
}

static attributes_t with_shifts(const fbx_reader_t *reader, attributes_t target, const char *name,
                                const primitive_t *primitive, const vec3 *shifts)
{
    reading_unpack(reader->reading, (size_t)primitive->vertex_count * sizeof(vec3));
    vec3 *values = NEW(reader->arena, vec3, primitive->vertex_count);
    int moved = 0;
    for (int v = 0; shifts && v < primitive->vertex_count; v++) {
        values[v] = shifts[primitive->source_vertices[v]];
        moved += v3_length(values[v]) > 0;
    }
    array_t *array = array_of(reader->arena, SCALAR_F32, values, primitive->vertex_count, 3);
    array->sparse = moved < primitive->vertex_count / 2;
    return attributes_with(reader->arena, target, name, array);
}

void fbx_add_targets(const fbx_reader_t *reader, const fbx_model_t *model, const mat4 *bake, mesh_t *mesh)
{
    arena_t *arena = reader->arena;
    const int count = mesh->target_count = model->morphs.count;
    const int points = fbx_array(model->geometry->record, "Vertices").count / 3;
    if (!count)
        return;
    const float to_unit = sqrtf(3); // `mat4_for_normals` makes the squares of all three axes sum to 1
    const mat4 turn = fbx_product(mat4_for_normals(bake), fbx_scaling(v3(to_unit, to_unit, to_unit)));
    reading_unpack(reader->reading, (size_t)count * (size_t)mesh->primitive_count * sizeof(array_t));
    primitive_t *primitives = COPY(arena, primitive_t, mesh->primitives, mesh->primitive_count);
    attributes_t *targets = NEW(arena, attributes_t, (size_t)count * (size_t)mesh->primitive_count);
    const char **names = NEW(reader->scratch, const char *, count);
    float *weights = NEW(arena, float, count);
    for (int t = 0; t < count; t++) {
        arena_t *scratch = arena_open(reader->scratch);
        const fbx_morph_t *morph = &model->morphs.items[t];
        const vec3 *shifts = shifts_of(scratch, morph->shape, "Vertices", bake, points);
        const vec3 *tilts = shifts_of(scratch, morph->shape, "Normals", &turn, points);
        for (int p = 0; p < mesh->primitive_count; p++) {
            attributes_t *own = targets + (size_t)p * (size_t)count;
            primitives[p].targets = own;
            own[t] = with_shifts(reader, own[t], "POSITION", &primitives[p], shifts);
            if (tilts && attributes_find(primitives[p].attributes, "NORMAL"))
                own[t] = with_shifts(reader, own[t], "NORMAL", &primitives[p], tilts);
        }
        names[t] = target_name(arena, morph);
        weights[t] = fbx_morph_weight(morph, 0);
        arena_close(scratch);
    }
    mesh->primitives = primitives;
    mesh->morph_weights = weights;
    mesh_name_targets(arena, mesh, names);
}
