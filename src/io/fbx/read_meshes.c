// Turns polygons into a primitive for each material, and puts the meshes on their nodes.
#include "io/fbx/read_polygons.h"

#include "doc/influences.h"
#include "doc/polygon.h"
#include "image/pixels.h"

// Vertices at one point that a corner is compared with. Past that it gets its own, so that the work stays linear.
enum { MOST_COMPARED = 32 };

typedef LIST(int) indices_t;

typedef struct {
    const fbx_reader_t *reader;
    const fbx_model_t *model;
    arena_t *scratch;
    fbx_polygons_t polygons;
    fbx_binding_t binding;
    // The vertices of the primitive at hand.
    int vertex_count;
    int *corner_of; // the first that uses each
    int *earlier;   // the vertex before each at the same point, + 1
    int *latest;    // for each point, its latest vertex, + 1
} builder_t;

static bool corners_match(const fbx_polygons_t *polygons, int a, int b)
{
    for (int i = 0; i < polygons->layers.count; i++) {
        const fbx_corner_layer_t *layer = &polygons->layers.items[i];
        const size_t width = (size_t)layer->width;
        for (size_t k = 0; k < width; k++)
            if (layer->values[(size_t)a * width + k] != layer->values[(size_t)b * width + k])
                return false;
    }
    return true;
}

static int vertex_of(builder_t *builder, int corner)
{
    int *latest = &builder->latest[builder->polygons.corners[corner]];
    for (int at = *latest, compared = 0; at && compared < MOST_COMPARED; at = builder->earlier[at - 1], compared++)
        if (corners_match(&builder->polygons, builder->corner_of[at - 1], corner))
            return at - 1;
    builder->corner_of[builder->vertex_count] = corner;
    builder->earlier[builder->vertex_count] = *latest;
    *latest = ++builder->vertex_count;
    return *latest - 1;
}

// FBX's UVs start at the bottom, and its colours are sRGB.
static const array_t *layer_values(const builder_t *builder, const fbx_corner_layer_t *layer)
{
    const mat4 turn = mat4_for_normals(&builder->binding.bake);
    const size_t width = (size_t)layer->width;
    float *values = NEW(builder->reader->arena, float, width *(size_t)builder->vertex_count), *row = values;
    for (int v = 0; v < builder->vertex_count; v++, row += width) {
        memcpy(row, layer->values + width * (size_t)builder->corner_of[v], width * sizeof(float));
        if (layer->kind == LAYER_NORMAL)
            *(vec3 *)row = v3_unit(mat4_direction(&turn, *(vec3 *)row));
        if (layer->kind == LAYER_UV)
            row[1] = 1 - row[1];
        for (int i = 0; layer->kind == LAYER_COLOR && i < 3; i++)
            row[i] = srgb_to_linear(row[i]);
    }
    return array_of(builder->reader->arena, SCALAR_F32, values, builder->vertex_count, layer->width);
}

static void add_weights(const builder_t *builder, primitive_t *primitive)
{
    const fbx_binding_t *binding = &builder->binding;
    const size_t width = (size_t)binding->width;
    reading_unpack(builder->reader->reading, (size_t)primitive->vertex_count * width * sizeof(float));
    const influences_t rows = influences_create(builder->scratch, primitive->vertex_count, binding->width);
    for (size_t v = 0; v < (size_t)primitive->vertex_count; v++) {
        const size_t from = (size_t)primitive->source_vertices[v] * width;
        memcpy(rows.joints + v * width, binding->joints + from, width * sizeof *rows.joints);
        memcpy(rows.amounts + v * width, binding->amounts + from, width * sizeof *rows.amounts);
    }
    primitive->attributes = influences_store(builder->reader->arena, primitive->attributes, rows);
}

// Returns the positions.
static const vec3 *fill_vertices(const builder_t *builder, primitive_t *primitive)
{
    arena_t *arena = builder->reader->arena;
    const fbx_polygons_t *polygons = &builder->polygons;
    const int count = primitive->vertex_count = builder->vertex_count;
    int *sources = NEW(arena, int, count);
    vec3 *points = NEW(arena, vec3, count);
    for (int v = 0; v < count; v++) {
        sources[v] = polygons->corners[builder->corner_of[v]];
        builder->latest[sources[v]] = 0;
        points[v] = mat4_point(&builder->binding.bake, polygons->points[sources[v]]);
        if (!isfinite(points[v].x + points[v].y + points[v].z))
            fail(arena_context(arena), FAILURE_INPUT, "vertex %d of \"%s\" is not a finite number; " FBX_REMEDY,
                 sources[v], builder->model->object->name);
    }
    primitive->source_vertices = sources;
    primitive->attributes =
        attributes_with(arena, primitive->attributes, "POSITION", array_of(arena, SCALAR_F32, points, count, 3));
    for (int i = 0; i < polygons->layers.count; i++)
        primitive->attributes = attributes_with(arena, primitive->attributes, polygons->layers.items[i].attribute,
                                                layer_values(builder, &polygons->layers.items[i]));
    if (builder->binding.skin >= 0)
        add_weights(builder, primitive);
    return points;
}

static primitive_t build_primitive(builder_t *builder, indices_t faces, int material)
{
    arena_t *arena = builder->reader->arena;
    const int *starts = builder->polygons.starts;
    const bool mirrored = mat4_determinant(&builder->binding.bake) < 0;
    int *sizes = NEW(arena, int, faces.count), total = 0;
    for (int f = 0; f < faces.count; f++)
        total += sizes[f] = starts[faces.items[f] + 1] - starts[faces.items[f]];
    int *outline = NEW(builder->scratch, int, total);
    builder->vertex_count = 0;
    for (int f = 0, at = 0; f < faces.count; f++)
        for (int k = 0; k < sizes[f]; k++)
            outline[at++] = vertex_of(builder, starts[faces.items[f]] + (mirrored && k ? sizes[f] - k : k));
    primitive_t primitive = {
        .shape = SHAPE_TRIANGLES, .material = material, .corner_count = 3 * (total - 2 * faces.count)};
    const vec3 *points = fill_vertices(builder, &primitive);
    int *corners = NEW(arena, int, primitive.corner_count);
    primitive.corners = corners;
    for (int f = 0; f < faces.count; f++) {
        polygon_triangulate(builder->scratch, points, outline, sizes[f], corners);
        outline += sizes[f];
        corners += 3 * (sizes[f] - 2);
    }
    if (total > 3 * faces.count) {
        primitive.face_sizes = sizes;
        primitive.face_count = faces.count;
    }
    return primitive;
}

// Returns the mesh's index, or -1 if it has no faces.
static int build_mesh(builder_t *builder, indices_t materials)
{
    const fbx_reader_t *reader = builder->reader;
    const fbx_polygons_t *polygons = &builder->polygons;
    builder->corner_of = NEW(builder->scratch, int, polygons->corner_count);
    builder->earlier = NEW(builder->scratch, int, polygons->corner_count);
    builder->latest = NEW(builder->scratch, int, polygons->point_count);
    indices_t *faces = NEW(builder->scratch, indices_t, materials.count + 1); // the last have no material
    for (int f = 0; f < polygons->face_count; f++) {
        const int slot = polygons->slots[f];
        if (polygons->starts[f + 1] - polygons->starts[f] >= 3)
            PUSH(builder->scratch, faces[slot >= 0 && slot < materials.count ? slot : materials.count], f);
        else
            fbx_drops(reader, "faces with fewer than three corners");
    }
    LIST(primitive_t) primitives = {0};
    for (int slot = 0; slot <= materials.count; slot++)
        if (faces[slot].count)
            PUSH(reader->arena, primitives,
                 build_primitive(builder, faces[slot], slot < materials.count ? materials.items[slot] : -1));
    if (!primitives.count && polygons->point_count)
        fbx_drops(reader, "\"%s\", which has no faces", builder->model->object->name);
    if (!primitives.count)
        return -1;
    const char *name = builder->model->geometry->name;
    mesh_t mesh = {*name ? name : builder->model->object->name, primitives.items, .primitive_count = primitives.count};
    fbx_add_targets(reader, builder->model, &builder->binding.bake, &mesh);
    PUSH(reader->arena, reader->document->meshes, mesh);
    return reader->document->meshes.count - 1;
}

// What a mesh was made from, besides its geometry.
typedef struct {
    indices_t materials;
    mat4 bake;
    int skin, mesh;
} recipe_t;
typedef LIST(recipe_t) recipes_t;

static bool recipes_match(const recipe_t *a, const recipe_t *b)
{
    bool same = a->skin == b->skin && a->materials.count == b->materials.count;
    for (int i = 0; same && i < a->materials.count; i++)
        same = a->materials.items[i] == b->materials.items[i];
    for (int i = 0; same && i < 16; i++)
        same = a->bake.at[i] == b->bake.at[i];
    return same;
}

static recipe_t mesh_of(fbx_reader_t *reader, int index, recipes_t *made)
{
    const fbx_model_t *model = &reader->models.items[index];
    builder_t builder = {.reader = reader, .model = model, .scratch = arena_open(reader->scratch)};
    builder.binding = fbx_bind(builder.scratch, reader, index);
    recipe_t recipe = {.bake = builder.binding.bake, .skin = builder.binding.skin};
    for (int i = 0; i < model->object->inputs.count; i++)
        if (fbx_is(model->object->inputs.items[i].object, "Material", NULL))
            PUSH(reader->scratch, recipe.materials,
                 fbx_material(reader, model->object->inputs.items[i].object, model->geometry));
    int same = 0;
    while (same < made->count && !recipes_match(&made->items[same], &recipe))
        same++;
    if (same == made->count) {
        builder.polygons = fbx_polygons_of(builder.scratch, reader, model);
        recipe.mesh = build_mesh(&builder, recipe.materials);
        PUSH(reader->scratch, *made, recipe);
    }
    arena_close(builder.scratch);
    return made->items[same];
}

// Only its joints move a skinned mesh, so it goes to the origin: on a new node, if anything needs the old one.
static int node_for_skin(const fbx_reader_t *reader, int index)
{
    fbx_model_t *model = &reader->models.items[index];
    document_t *document = reader->document;
    if (model->is_joint || fbx_input(model->object, "Model", NULL)) {
        PUSH(reader->arena, document->nodes, node_plain(arena_format(reader->arena, "%s_mesh", model->object->name)));
        return document->nodes.count - 1;
    }
    document->nodes.items[index].parent = -1;
    document->nodes.items[index].local = TRANSFORM_IDENTITY;
    return index;
}

void fbx_read_meshes(fbx_reader_t *reader)
{
    recipes_t *made = NEW(reader->scratch, recipes_t, reader->objects.count);
    for (int m = 0; m < reader->models.count; m++) {
        fbx_model_t *model = &reader->models.items[m];
        if (!model->geometry)
            continue;
        checkpoint(arena_context(reader->arena), "reading", (double)m / reader->models.count);
        model->morphs = fbx_morphs_of(reader, model->geometry);
        const recipe_t recipe = mesh_of(reader, m, &made[model->geometry - reader->objects.items]);
        if (recipe.mesh < 0) {
            model->morphs.count = 0;
            continue;
        }
        model->mesh_node = recipe.skin >= 0 ? node_for_skin(reader, m) : m;
        reader->document->nodes.items[model->mesh_node].mesh = recipe.mesh;
        reader->document->nodes.items[model->mesh_node].skin = recipe.skin;
        if (fbx_property_number(model->object, "Visibility", 1) == 0)
            fbx_drops(reader, "the hiding of \"%s\", which is shown", model->object->name);
    }
}
