#include "io/mend.h"

#include "base/number.h"
#include "base/text.h"

// How far from 1 a direction's length may be: the Khronos validator's figure, which allows for 8-bit normals.
static const float UNIT_TOLERANCE = 0.0067f;
enum { MOST_UV_SETS = 16 };

// The encodings that an attribute may have besides floats, a bit each.
enum { I8 = 1, U8 = 2, I16 = 4, U16 = 8, SIGNED = I8 | I16, UNSIGNED = U8 | U16, ANY = SIGNED | UNSIGNED };

typedef struct {
    const char *name; // ends in an underscore where a set's number follows
    int least_width, most_width;
    unsigned whole, normalized;
} semantic_t;

static const semantic_t SEMANTICS[] = {
    {"POSITION", 3, 3, ANY, ANY},    {"NORMAL", 3, 3, 0, SIGNED},   {"TANGENT", 4, 4, 0, SIGNED},
    {"TEXCOORD_", 2, 2, ANY, ANY},   {"COLOR_", 3, 4, 0, UNSIGNED}, {"JOINTS_", 4, 4, UNSIGNED, 0},
    {"WEIGHTS_", 4, 4, 0, UNSIGNED},
};
static const semantic_t CUSTOM = {"_", 1, 16, ANY, ANY};

// The number of the set in a name such as COLOR_1, or -1.
static int set_number(const char *name, const char *kind)
{
    if (!text_starts_with(name, kind))
        return -1;
    const char *digits = name + strlen(kind), *end = digits + strlen(digits);
    int set;
    const bool plain = (digits[0] >= '1' && digits[0] <= '9') || text_equal(digits, "0");
    return plain && number_parse_int(digits, end, &set) == end ? set : -1;
}

static const semantic_t *semantic_of(const char *name)
{
    for (int i = 0; i < COUNT_OF(SEMANTICS); i++)
        if (strchr(SEMANTICS[i].name, '_') ? set_number(name, SEMANTICS[i].name) >= 0
                                           : text_equal(name, SEMANTICS[i].name))
            return &SEMANTICS[i];
    return name[0] == '_' ? &CUSTOM : NULL;
}

static const array_t *with_finite_values(reading_t *reading, const array_t *array, const char *name)
{
    const float *old = array->data;
    float *values = NULL;
    for (size_t i = 0; array->scalar == SCALAR_F32 && i < (size_t)array->count * (size_t)array->width; i++)
        if (!isfinite(old[i])) {
            values = values ? values : array_copy_floats(reading->arena, array);
            values[i] = 0;
        }
    if (values)
        reading_mended(reading, "%s values that were not finite were replaced", name);
    return values ? array_replace(reading->arena, array, values) : array;
}

static const array_t *in_allowed_encoding(reading_t *reading, attribute_t attribute, const semantic_t *semantic,
                                          unsigned mask)
{
    const array_t *array = attribute.values;
    if (array->scalar == SCALAR_F32)
        return with_finite_values(reading, array, attribute.name);
    if ((array->normalized ? semantic->normalized : semantic->whole) & mask & (1U << array->scalar))
        return array;
    array_t meant = *array;
    meant.normalized |= !semantic->whole && array->scalar != SCALAR_U32; // these are fractions, flag or no flag
    return array_replace(reading->arena, array, array_copy_floats(reading->arena, &meant));
}

// What has a name or a shape that glTF does not define is kept as a custom attribute.
static attributes_t mend_encodings(reading_t *reading, attributes_t old)
{
    attribute_t *items = NEW(reading->arena, attribute_t, old.count);
    int count = 0;
    for (int i = 0; i < old.count; i++) {
        attribute_t attribute = old.items[i];
        const semantic_t *semantic = semantic_of(attribute.name);
        if (!semantic || attribute.values->width < semantic->least_width ||
            attribute.values->width > semantic->most_width || (attribute.values->square && semantic != &CUSTOM)) {
            reading_mended(reading, "the attribute %s is not one of glTF's, and became _%s", attribute.name,
                           attribute.name);
            attribute.name = arena_format(reading->arena, "_%s", attribute.name);
            semantic = &CUSTOM;
        }
        attribute.values = in_allowed_encoding(reading, attribute, semantic, ANY);
        if (!attributes_find((attributes_t){items, count}, attribute.name))
            items[count++] = attribute;
    }
    return (attributes_t){items, count};
}

static attributes_t mend_target(reading_t *reading, attributes_t base, attributes_t old)
{
    attribute_t *items = NEW(reading->arena, attribute_t, old.count);
    int count = 0;
    for (int i = 0; i < old.count; i++) {
        attribute_t shift = old.items[i];
        const array_t *moved = attributes_find(base, shift.name);
        const bool is_tangent = text_equal(shift.name, "TANGENT"), is_set = strchr(shift.name, '_');
        if (!moved || shift.values->width != (is_tangent ? 3 : moved->width) ||
            set_number(shift.name, "JOINTS_") >= 0 || set_number(shift.name, "WEIGHTS_") >= 0) {
            reading_mended(reading, "a morph target's %s matched nothing in its mesh, and was dropped", shift.name);
            continue;
        }
        shift.values = in_allowed_encoding(reading, shift, semantic_of(shift.name), is_set ? 0 : SIGNED);
        items[count++] = shift;
    }
    if (count == 0) { // glTF has no empty target
        const int rows = base.items[0].values->count;
        reading_unpack(reading, (size_t)rows * sizeof(vec3));
        array_t *still = array_of(reading->arena, SCALAR_F32, NEW(reading->arena, vec3, rows), rows, 3);
        still->sparse = true;
        return attributes_with(reading->arena, (attributes_t){0}, "POSITION", still);
    }
    return (attributes_t){items, count};
}

static bool is_unit(const float *row)
{
    return fabsf(v3_length(v3(row[0], row[1], row[2])) - 1) <= UNIT_TOLERANCE;
}

static bool all_unit(arena_t *arena, const array_t *array)
{
    arena_t *scratch = arena_open(arena);
    const float *row = array_floats(scratch, array);
    bool unit = true;
    for (int v = 0; unit && v < array->count; v++, row += array->width)
        unit = is_unit(row) && (array->width == 3 || fabsf(row[3]) == 1);
    arena_close(scratch);
    return unit;
}

static vec3 unit_or(vec3 direction, vec3 fallback)
{
    const float largest = greater(fabsf(direction.x), greater(fabsf(direction.y), fabsf(direction.z)));
    const vec3 scaled = v3(direction.x / largest, direction.y / largest, direction.z / largest);
    return isnormal(largest) && isfinite(v3_length(scaled)) ? v3_unit(scaled) : fallback;
}

static const vec3 *summed_face_normals(arena_t *arena, const primitive_t *primitive)
{
    const vec3 *points = (const vec3 *)array_floats(arena, attributes_find(primitive->attributes, "POSITION"));
    vec3 *sums = NEW(arena, vec3, primitive->vertex_count);
    for (int t = 0; t < primitive_triangle_count(primitive); t++) {
        const int *at = primitive->corners + 3 * t;
        const vec3 normal = v3_cross(v3_sub(points[at[1]], points[at[0]]), v3_sub(points[at[2]], points[at[0]]));
        for (int k = 0; k < 3; k++)
            sums[at[k]] = v3_add(sums[at[k]], normal);
    }
    return sums;
}

// A normal with no length is taken from the faces, and a tangent with none lies across them.
static void mend_directions(reading_t *reading, primitive_t *primitive, const char *name)
{
    const array_t *old = attributes_find(primitive->attributes, name);
    if (!old || all_unit(reading->arena, old))
        return;
    arena_t *scratch = arena_open(reading->arena);
    const vec3 *faces = summed_face_normals(scratch, primitive);
    float *values = array_copy_floats(reading->arena, old), *row = values;
    for (int v = 0; v < old->count; v++, row += old->width) {
        const vec3 up = unit_or(faces[v], v3(0, 1, 0));
        if (!is_unit(row))
            *(vec3 *)row = unit_or(*(vec3 *)row, old->width == 3 ? up : v3_perpendicular(up));
        if (old->width == 4)
            row[3] = row[3] < 0 ? -1 : 1;
    }
    arena_close(scratch);
    primitive->attributes =
        attributes_with(reading->arena, primitive->attributes, name, array_replace(reading->arena, old, values));
    reading_mended(reading, "%s vectors were given unit length", name);
}

static void mend_colors(reading_t *reading, primitive_t *primitive)
{
    const array_t *old = attributes_find(primitive->attributes, "COLOR_0");
    float *values = NULL;
    for (size_t i = 0; old && old->scalar == SCALAR_F32 && i < (size_t)old->count * (size_t)old->width; i++) {
        const float value = ((const float *)old->data)[i];
        if (value < 0 || value > 1) {
            values = values ? values : array_copy_floats(reading->arena, old);
            values[i] = clamp(value, 0, 1);
        }
    }
    if (!values)
        return;
    primitive->attributes =
        attributes_with(reading->arena, primitive->attributes, "COLOR_0", array_replace(reading->arena, old, values));
    reading_mended(reading, "vertex colours were brought between 0 and 1");
}

// The UV sets that the textures anywhere in an extension need.
static int uv_sets_in(const json_t *json)
{
    int sets = 0;
    if (json_get(json, "index") || json_get(json, "texCoord"))
        sets = 1 + (int)clamp((float)json_number(json_get(json, "texCoord"), 0), 0, MOST_UV_SETS);
    for (json_member_t member = json_first(json); member.key; member = json_next(member)) {
        const int below = text_equal(member.key, "extras") ? 0 : uv_sets_in(member.value);
        sets = below > sets ? below : sets;
    }
    return sets;
}

static int uv_sets_of(const material_t *material)
{
    int sets = uv_sets_in(json_get(material->source, "extensions"));
    for (int i = 0; i < MAP_COUNT; i++)
        if (material->maps[i].texture >= 0 && material->maps[i].uv_set >= sets)
            sets = material->maps[i].uv_set + 1;
    return sets;
}

// Sets are numbered from 0 with no gap, and there are at least `needed`.
static void fill_sets(reading_t *reading, primitive_t *primitive, const char *kind, int needed, int width, float value)
{
    arena_t *arena = reading->arena;
    const char *prefix = arena_format(arena, "%s_", kind);
    for (int i = 0; i < primitive->attributes.count; i++) {
        const int set = set_number(primitive->attributes.items[i].name, prefix);
        needed = set > needed ? set : needed;
    }
    for (int set = 0; set < needed && set <= MOST_UV_SETS; set++) {
        if (attributes_find_set(primitive->attributes, kind, set))
            continue;
        const size_t count = (size_t)primitive->vertex_count * (size_t)width;
        reading_unpack(reading, count * sizeof(float));
        float *values = NEW(arena, float, count);
        for (size_t i = 0; i < count; i++)
            values[i] = value;
        primitive->attributes = attributes_with(arena, primitive->attributes, arena_format(arena, "%s%d", prefix, set),
                                                array_of(arena, SCALAR_F32, values, primitive->vertex_count, width));
        reading_mended(reading, "a mesh lacked the %s%d that it needs, and was given a blank one", prefix, set);
    }
}

static void mend_primitive(reading_t *reading, primitive_t *primitive, int target_count)
{
    primitive->attributes = mend_encodings(reading, primitive->attributes);
    mend_directions(reading, primitive, "NORMAL");
    mend_directions(reading, primitive, "TANGENT");
    mend_colors(reading, primitive);
    fill_sets(reading, primitive, "COLOR", 0, 3, 1);
    attributes_t *targets = NEW(reading->arena, attributes_t, target_count);
    for (int t = 0; t < target_count; t++)
        targets[t] = mend_target(reading, primitive->attributes, primitive->targets[t]);
    primitive->targets = targets;
}

void mend_vertices(reading_t *reading, document_t *document)
{
    for (int m = 0; m < document->meshes.count; m++) {
        mesh_t *mesh = &document->meshes.items[m];
        primitive_t *primitives = COPY(reading->arena, primitive_t, mesh->primitives, mesh->primitive_count);
        for (int p = 0; p < mesh->primitive_count; p++) {
            if (mesh_repeats_vertices(mesh, p)) {
                primitives[p].attributes = primitives[p - 1].attributes;
                primitives[p].targets = primitives[p - 1].targets;
            } else {
                mend_primitive(reading, &primitives[p], mesh->target_count);
            }
            const int material = primitives[p].material;
            fill_sets(reading, &primitives[p], "TEXCOORD",
                      material >= 0 ? uv_sets_of(&document->materials.items[material]) : 0, 2, 0);
        }
        mesh->primitives = primitives;
    }
}
