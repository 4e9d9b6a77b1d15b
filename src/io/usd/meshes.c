// Mesh prims, with their primvars, weights, blend shapes and subsets.
#include "io/usd/writer.h"

#include "base/path.h"
#include "doc/polymesh.h"

typedef struct {
    usd_writer_t *writer;
    arena_t *scratch;
    layer_t *layer;
    int node;
    polymesh_t polymesh;
    json_t *children; // its keys are the identifiers of the prims inside
} mesh_prim_t;

static void put_faces(const mesh_prim_t *prim)
{
    layer_t *layer = prim->layer;
    const polymesh_t *polymesh = &prim->polymesh;
    vec3 extent[2] = {polymesh->points[0], polymesh->points[0]};
    for (int i = 0; i < polymesh->point_count; i++) {
        extent[0] = v3_min(extent[0], polymesh->points[i]);
        extent[1] = v3_max(extent[1], polymesh->points[i]);
    }
    bool double_sided = false;
    for (int p = 0; p < polymesh->mesh->primitive_count; p++) {
        const int material = polymesh->mesh->primitives[p].material;
        double_sided |= material >= 0 && prim->writer->document->materials.items[material].double_sided;
    }
    layer_line(layer, "uniform token subdivisionScheme = \"none\"");
    if (double_sided)
        layer_line(layer, "uniform bool doubleSided = 1");
    layer_line(layer, "float3[] extent = ");
    layer_tuples(layer, (const float *)extent, 2, 3);
    layer_line(layer, "point3f[] points = ");
    layer_tuples(layer, (const float *)polymesh->points, (size_t)polymesh->point_count, 3);
    layer_line(layer, "int[] faceVertexCounts = ");
    layer_ints(layer, polymesh->face_sizes, (size_t)polymesh->face_count);
    layer_line(layer, "int[] faceVertexIndices = ");
    layer_ints(layer, polymesh->corner_points, (size_t)polymesh->corner_count);
}

// With no `corner_rows`, there is a row a corner.
static void put_primvar(const mesh_prim_t *prim, const char *type, const char *name, corner_values_t values, int width)
{
    if (!values.rows)
        return;
    layer_line(prim->layer, "%s[] primvars:%s = ", type, name);
    layer_tuples(prim->layer, values.rows, (size_t)values.row_count, width);
    buffer_text(&prim->layer->text, " (interpolation = \"faceVarying\")");
    if (values.corner_rows) {
        layer_line(prim->layer, "int[] primvars:%s:indices = ", name);
        layer_ints(prim->layer, values.corner_rows, (size_t)prim->polymesh.corner_count);
    }
}

const char *usd_uv_name(arena_t *arena, int set)
{
    return set ? arena_format(arena, "st%d", set) : "st";
}

static void put_uvs(const mesh_prim_t *prim)
{
    for (int set = 0;; set++) {
        const char *attribute = arena_format(prim->scratch, "TEXCOORD_%d", set);
        corner_values_t uvs = polymesh_corner_values(prim->scratch, &prim->polymesh, attribute, 2, (float[]){0, 0});
        if (!uvs.rows)
            return;
        float *rows = COPY(prim->scratch, float, uvs.rows, 2 * (size_t)uvs.row_count);
        for (size_t i = 0; i < (size_t)uvs.row_count; i++)
            rows[2 * i + 1] = 1 - rows[2 * i + 1];
        uvs.rows = rows;
        put_primvar(prim, "texCoord2f", usd_uv_name(prim->scratch, set), uvs, 2);
    }
}

// A preview surface cannot multiply, so the material's colour goes into the vertices'.
static void put_colors(const mesh_prim_t *prim)
{
    static const float WHITE[4] = {1, 1, 1, 1};
    const polymesh_t *polymesh = &prim->polymesh;
    const corner_values_t given = polymesh_corner_values(prim->scratch, polymesh, "COLOR_0", 4, WHITE);
    if (!given.rows)
        return;
    vec3 *colors = NEW(prim->scratch, vec3, polymesh->corner_count);
    float *opacities = NEW(prim->scratch, float, polymesh->corner_count);
    bool clear = false;
    for (int f = 0, c = 0; f < polymesh->face_count; f++) {
        const int m = polymesh->face_materials[f];
        const material_t *material = m >= 0 ? &prim->writer->document->materials.items[m] : NULL;
        const float *tint = material ? material->color : WHITE;
        for (int k = 0; k < polymesh->face_sizes[f]; k++, c++) {
            const float *row = given.rows + 4 * (size_t)given.corner_rows[c];
            colors[c] = v3(row[0] * tint[0], row[1] * tint[1], row[2] * tint[2]);
            opacities[c] = material && material->alpha != ALPHA_OPAQUE ? row[3] * tint[3] : 1;
            clear |= opacities[c] < 1;
        }
    }
    put_primvar(prim, "color3f", "displayColor", (corner_values_t){(float *)colors, polymesh->corner_count, NULL}, 3);
    if (clear)
        put_primvar(prim, "float", "displayOpacity", (corner_values_t){opacities, polymesh->corner_count, NULL}, 1);
}

static void put_influences(layer_t *layer, const int *joints, const float *amounts, size_t count, const char *metadata)
{
    layer_line(layer, "int[] primvars:skel:jointIndices = ");
    layer_ints(layer, joints, count);
    buffer_text(&layer->text, metadata);
    layer_line(layer, "float[] primvars:skel:jointWeights = ");
    layer_tuples(layer, amounts, count, 1);
    buffer_text(&layer->text, metadata);
}

static void put_weights(const mesh_prim_t *prim, const skin_t *skin)
{
    const influences_t influences = polymesh_influences(prim->scratch, &prim->polymesh);
    const size_t count = (size_t)influences.vertex_count * (size_t)influences.width;
    int *joints = NEW(prim->scratch, int, count);
    for (size_t i = 0; i < count; i++)
        joints[i] = influences.amounts[i] > 0 ? prim->writer->rig.joint_of[skin->joints[influences.joints[i]]] : 0;
    put_influences(prim->layer, joints, influences.amounts, count,
                   arena_format(prim->scratch, " (elementSize = %d; interpolation = \"vertex\")", influences.width));
}

// Returns the transform from the mesh's space to that of the bind pose.
static mat4 put_carrier(const mesh_prim_t *prim, int joint)
{
    const usd_writer_t *writer = prim->writer;
    const mat4 local = writer->rig.joint_of[prim->node] == joint ? MAT4_IDENTITY
                                                                 : mat4_from_transform(writer->rest.locals[prim->node]);
    put_influences(prim->layer, &joint, (float[]){1}, 1, " (elementSize = 1; interpolation = \"constant\")");
    return mat4_multiply(&writer->rig.skeletons.items[0].binds[joint], &local);
}

// Skinning ignores the prim's own transform, which places the mesh for programs that do not skin.
static void put_binding(const mesh_prim_t *prim)
{
    const usd_writer_t *writer = prim->writer;
    const int skin = writer->document->nodes.items[prim->node].skin, carrier = usd_carrier(writer, prim->node);
    usd_binding_t binding = {0, MAT4_IDENTITY};
    if (skin >= 0) {
        binding = writer->rig.bindings[skin];
        put_weights(prim, &writer->document->skins.items[skin]);
    } else if (carrier >= 0) {
        binding.geometry = put_carrier(prim, carrier);
    }
    layer_line(prim->layer, "rel skel:skeleton = <%s>", writer->rig.skeletons.items[binding.skeleton].path);
    if (skin < 0 && carrier < 0)
        return;
    layer_line(prim->layer, "matrix4d primvars:skel:geomBindTransform = ");
    layer_matrix(prim->layer, &binding.geometry);
    if (mat4_is_identity(&binding.geometry))
        return;
    layer_line(prim->layer, "matrix4d xformOp:transform = ");
    layer_matrix(prim->layer, &binding.geometry);
    layer_line(prim->layer, "uniform token[] xformOpOrder = [\"xformOp:transform\"]");
}

// Point 0 is always listed, since a shape with no list has an offset for every point.
static void put_shape(const mesh_prim_t *prim, int target, const char *identifier)
{
    const polymesh_t *polymesh = &prim->polymesh;
    arena_t *scratch = arena_open(prim->scratch);
    const vec3 *shifts = polymesh_shifts(scratch, polymesh, target);
    vec3 *offsets = NEW(scratch, vec3, polymesh->point_count);
    int *points = NEW(scratch, int, polymesh->point_count);
    size_t count = 0;
    for (int i = 0; i < polymesh->point_count; i++)
        if (i == 0 || shifts[i].x != 0 || shifts[i].y != 0 || shifts[i].z != 0) {
            offsets[count] = shifts[i];
            points[count++] = i;
        }
    layer_open_prim(prim->layer, (prim_t){"BlendShape", identifier, .name = mesh_target_name(polymesh->mesh, target)});
    layer_line(prim->layer, "uniform vector3f[] offsets = ");
    layer_tuples(prim->layer, (const float *)offsets, count, 3);
    layer_line(prim->layer, "uniform int[] pointIndices = ");
    layer_ints(prim->layer, points, count);
    layer_close(prim->layer);
    arena_close(scratch);
}

static void put_shapes(const mesh_prim_t *prim, const char *path)
{
    const mesh_t *mesh = prim->polymesh.mesh;
    const char **identifiers = NEW(prim->scratch, const char *, mesh->target_count);
    layer_line(prim->layer, "uniform token[] skel:blendShapes = ");
    layer_strings(prim->layer, prim->writer->rig.shape_names[prim->node], mesh->target_count);
    layer_line(prim->layer, "rel skel:blendShapeTargets = [");
    for (int t = 0; t < mesh->target_count; t++) {
        identifiers[t] = layer_identifier(prim->scratch, prim->children, mesh_target_name(mesh, t), "Shape");
        buffer_format(&prim->layer->text, "%s<%s/%s>", t ? ", " : "", path, identifiers[t]);
    }
    buffer_char(&prim->layer->text, ']');
    for (int t = 0; t < mesh->target_count; t++)
        put_shape(prim, t, identifiers[t]);
}

static void put_subset(const mesh_prim_t *prim, int material, const int *faces, int count)
{
    const char *path = prim->writer->material_paths[material];
    layer_open_prim(prim->layer,
                    (prim_t){"GeomSubset", layer_identifier(prim->scratch, prim->children, path_name(path), "Faces"),
                             .metadata = "prepend apiSchemas = [\"MaterialBindingAPI\"]"});
    layer_line(prim->layer, "uniform token elementType = \"face\"");
    layer_line(prim->layer, "uniform token familyName = \"materialBind\"");
    layer_line(prim->layer, "int[] indices = ");
    layer_ints(prim->layer, faces, (size_t)count);
    layer_line(prim->layer, "rel material:binding = <%s>", path);
    layer_close(prim->layer);
}

static void put_materials(const mesh_prim_t *prim)
{
    const polymesh_t *polymesh = &prim->polymesh;
    const int material_count = prim->writer->document->materials.count, first = polymesh->face_materials[0];
    LIST(int) *faces = arena_alloc(prim->scratch, (size_t)material_count + 1, sizeof *faces);
    for (int f = 0; f < polymesh->face_count; f++)
        PUSH(prim->scratch, faces[polymesh->face_materials[f] + 1], f);
    if (faces[first + 1].count == polymesh->face_count) {
        if (first >= 0)
            layer_line(prim->layer, "rel material:binding = <%s>", prim->writer->material_paths[first]);
        return;
    }
    layer_line(prim->layer, "uniform token subsetFamily:materialBind:familyType = \"nonOverlapping\"");
    for (int m = 0; m < material_count; m++)
        if (faces[m + 1].count)
            put_subset(prim, m, faces[m + 1].items, faces[m + 1].count);
}

void usd_write_mesh(usd_writer_t *writer, int node, const char *path, const char *name, bool placed)
{
    const node_t *object = &writer->document->nodes.items[node];
    const mesh_t *mesh = &writer->document->meshes.items[object->mesh];
    arena_t *scratch = arena_open(writer->arena);
    const mesh_prim_t prim = {
        writer, scratch, &writer->layer, node, polymesh_of(scratch, mesh), json_new_object(scratch)};
    const bool bound = object->skin >= 0 || usd_carrier(writer, node) >= 0 || mesh->target_count;
    const char *schemas = bound ? "prepend apiSchemas = [\"MaterialBindingAPI\", \"SkelBindingAPI\"]"
                                : "prepend apiSchemas = [\"MaterialBindingAPI\"]";
    layer_open_prim(prim.layer, (prim_t){"Mesh", path_name(path), name, schemas});
    if (placed)
        usd_write_transform(writer, node);
    put_faces(&prim);
    put_primvar(&prim, "normal3f", "normals", polymesh_normals(scratch, &prim.polymesh), 3);
    put_uvs(&prim);
    put_colors(&prim);
    if (bound)
        put_binding(&prim);
    if (mesh->target_count)
        put_shapes(&prim, path);
    put_materials(&prim);
    layer_close(prim.layer);
    arena_close(scratch);
}
