#include "io/fbx/read_polygons.h"

#include "base/text.h"

enum { MOST_SETS = 8 }; // of UVs, and of colours

typedef enum { BY_CORNER, BY_POINT, BY_FACE, ALL_SAME, BY_OTHER } mapping_t;

static const struct {
    const char *element, *values, *indices, *attribute;
    int width, most;
} KINDS[] = {
    [LAYER_NORMAL] = {"LayerElementNormal", "Normals", "NormalsIndex", "NORMAL", 3, 1},
    [LAYER_UV] = {"LayerElementUV", "UV", "UVIndex", "TEXCOORD", 2, MOST_SETS},
    [LAYER_COLOR] = {"LayerElementColor", "Colors", "ColorIndex", "COLOR", 4, MOST_SETS},
};

static mapping_t mapping_of(const fbx_record_t *element)
{
    const fbx_record_t *type = fbx_child(element, "MappingInformationType");
    if (fbx_says(type, 0, "ByPolygonVertex"))
        return BY_CORNER;
    if (fbx_says(type, 0, "ByVertice") || fbx_says(type, 0, "ByVertex") || fbx_says(type, 0, "ByControlPoint"))
        return BY_POINT;
    if (fbx_says(type, 0, "ByPolygon"))
        return BY_FACE;
    return fbx_says(type, 0, "AllSame") ? ALL_SAME : BY_OTHER;
}

static int place_of(const fbx_polygons_t *polygons, mapping_t mapping, int face, int corner)
{
    const int places[] = {[BY_CORNER] = corner, [BY_POINT] = polygons->corners[corner], [BY_FACE] = face, 0, 0};
    return places[mapping];
}

// The last corner of each face has its bits flipped.
static void read_faces(arena_t *arena, const fbx_reader_t *reader, const fbx_model_t *model, fbx_polygons_t *polygons)
{
    const fbx_array_t indices = fbx_array(model->geometry->record, "PolygonVertexIndex");
    reading_unpack(reader->reading, (size_t)indices.count * 2 * sizeof(int));
    polygons->corner_count = indices.count;
    polygons->corners = NEW(arena, int, indices.count);
    polygons->starts = NEW(arena, int, (size_t)indices.count + 1);
    for (int c = 0; c < indices.count; c++) {
        const int64_t index = fbx_integer_at(indices, c), point = index < 0 ? -(index + 1) : index;
        const int size = c + 1 - polygons->starts[polygons->face_count];
        if (point >= polygons->point_count)
            fail(arena_context(arena), FAILURE_INPUT, "face %d of \"%s\" names vertex %lld of %d; " FBX_REMEDY,
                 polygons->face_count, model->object->name, (long long)point, polygons->point_count);
        if (size > MOST_FACE_CORNERS)
            fail(arena_context(arena), FAILURE_INPUT, "face %d of \"%s\" has over %d corners; triangulate it",
                 polygons->face_count, model->object->name, MOST_FACE_CORNERS);
        polygons->corners[c] = (int)point;
        reading_count_triangles(reader->reading, size > 2);
        if (index < 0 || c + 1 == indices.count)
            polygons->starts[++polygons->face_count] = c + 1;
    }
}

// A corner that has no value gets zeros, or white.
static float *read_layer(arena_t *arena, const fbx_reader_t *reader, const fbx_polygons_t *polygons,
                         const fbx_record_t *element, fbx_layer_kind_t kind)
{
    const fbx_array_t values = fbx_array(element, KINDS[kind].values),
                      indices = fbx_array(element, KINDS[kind].indices);
    const bool indexed = indices.count && !fbx_says(fbx_child(element, "ReferenceInformationType"), 0, "Direct");
    const mapping_t mapping = mapping_of(element);
    const int width = KINDS[kind].width;
    reading_unpack(reader->reading, (size_t)polygons->corner_count * (size_t)width * sizeof(float));
    float *result = NEW(arena, float, (size_t)polygons->corner_count *(size_t)width), *at = result;
    bool overrun = false;
    for (int f = 0; f < polygons->face_count; f++)
        for (int c = polygons->starts[f]; c < polygons->starts[f + 1]; c++) {
            int64_t row = place_of(polygons, mapping, f, c);
            if (indexed)
                row = row < indices.count ? fbx_integer_at(indices, (int)row) : values.count;
            const bool present = row >= 0 && row < values.count / width;
            overrun |= row >= 0 && !present;
            for (int i = 0; i < width; i++)
                *at++ = present ? (float)fbx_number_at(values, (int)row * width + i) : (float)(kind == LAYER_COLOR);
        }
    if (overrun)
        reading_mended(reader->reading, "a mesh had too few %s values, and the rest were left blank",
                       KINDS[kind].values);
    return result;
}

static void read_layers(arena_t *arena, const fbx_reader_t *reader, const fbx_record_t *geometry,
                        fbx_polygons_t *polygons, fbx_layer_kind_t kind)
{
    int count = 0;
    for (const fbx_record_t *element = fbx_first(geometry); element; element = element->next) {
        if (!text_equal(element->name, KINDS[kind].element) || !fbx_array(element, KINDS[kind].values).count)
            continue;
        if (count == KINDS[kind].most || mapping_of(element) == BY_OTHER) {
            fbx_drops(reader, "a layer of %s that is one too many, or is not on corners, points or faces",
                      KINDS[kind].values);
            continue;
        }
        const char *name = KINDS[kind].attribute;
        PUSH(arena, polygons->layers,
             {kind, kind == LAYER_NORMAL ? name : arena_format(reader->arena, "%s_%d", name, count), KINDS[kind].width,
              read_layer(arena, reader, polygons, element, kind)});
        count++;
    }
}

// With no normals in the file, each corner takes those of the faces at its point. Where the file marks any face or edge
// as hard, the mesh is left without, and so is shaded flat.
static void add_smooth_normals(arena_t *arena, const fbx_record_t *geometry, fbx_polygons_t *polygons)
{
    const fbx_array_t smoothing = fbx_array(fbx_child(geometry, "LayerElementSmoothing"), "Smoothing");
    bool smooth = smoothing.count > 0;
    for (int i = 0; i < smoothing.count; i++)
        smooth &= fbx_integer_at(smoothing, i) != 0;
    if (!smooth)
        return;
    vec3 *sums = NEW(arena, vec3, polygons->point_count), *normals = NEW(arena, vec3, polygons->corner_count);
    const int *corners = polygons->corners;
    for (int f = 0; f < polygons->face_count; f++) {
        const int first = polygons->starts[f], end = polygons->starts[f + 1];
        const vec3 *points = polygons->points, origin = points[corners[first]];
        vec3 area = v3(0, 0, 0);
        for (int c = first + 2; c < end; c++)
            area = v3_add(area, v3_cross(v3_sub(points[corners[c - 1]], origin), v3_sub(points[corners[c]], origin)));
        for (int c = first; c < end; c++)
            sums[corners[c]] = v3_add(sums[corners[c]], area);
    }
    for (int c = 0; c < polygons->corner_count; c++)
        normals[c] = v3_unit(sums[corners[c]]);
    PUSH(arena, polygons->layers, {LAYER_NORMAL, "NORMAL", 3, (float *)normals});
}

static void read_slots(arena_t *arena, const fbx_record_t *geometry, fbx_polygons_t *polygons)
{
    const fbx_record_t *element = fbx_child(geometry, "LayerElementMaterial");
    const fbx_array_t slots = fbx_array(element, "Materials");
    const mapping_t mapping = mapping_of(element);
    polygons->slots = NEW(arena, int, polygons->face_count);
    for (int f = 0; slots.count && f < polygons->face_count; f++) {
        const int place = clamp_int(place_of(polygons, mapping, f, polygons->starts[f]), 0, slots.count - 1);
        polygons->slots[f] = (int)fbx_integer_at(slots, place);
    }
}

fbx_polygons_t fbx_polygons_of(arena_t *arena, const fbx_reader_t *reader, const fbx_model_t *model)
{
    const fbx_record_t *geometry = model->geometry->record;
    const fbx_array_t coordinates = fbx_array(geometry, "Vertices");
    reading_unpack(reader->reading, (size_t)coordinates.count * sizeof(float));
    fbx_polygons_t polygons = {NEW(arena, vec3, coordinates.count / 3), .point_count = coordinates.count / 3};
    for (int i = 0; i < 3 * polygons.point_count; i++)
        polygons.points[i / 3].at[i % 3] = (float)fbx_number_at(coordinates, i);
    read_faces(arena, reader, model, &polygons);
    read_layers(arena, reader, geometry, &polygons, LAYER_NORMAL);
    if (!polygons.layers.count)
        add_smooth_normals(arena, geometry, &polygons);
    read_layers(arena, reader, geometry, &polygons, LAYER_UV);
    read_layers(arena, reader, geometry, &polygons, LAYER_COLOR);
    read_slots(arena, geometry, &polygons);
    if (fbx_child(geometry, "LayerElementTangent"))
        fbx_drops(reader, "tangents, which engines work out again");
    if (fbx_child(geometry, "LayerElementEdgeCrease") || fbx_child(geometry, "LayerElementVertexCrease"))
        fbx_drops(reader, "subdivision creases");
    return polygons;
}
