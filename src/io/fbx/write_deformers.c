// Skins, their bind pose, and morph targets. Every skinned mesh lies at the origin: see `fbx_arrange`.
#include "io/fbx/writer.h"

// The points that one joint moves.
typedef struct {
    int *points;
    double *weights;
    size_t count;
} cluster_t;

static fbx_value_t as_matrix(arena_t *arena, const mat4 *matrix)
{
    return as_array(FBX_F64S, COPY(arena, mat4, matrix, 1), 16);
}

// A joint that is bound flat has no such matrix, and is given its rest one.
static mat4 bind_matrix(const fbx_writer_t *writer, const skin_t *skin, int joint)
{
    const mat4 inverse = skin_inverse_bind(skin, joint);
    mat4 matrix;
    return mat4_invert(&inverse, &matrix) ? matrix : writer->tree.world[skin->joints[joint]];
}

static bool is_sheared(const mat4 *matrix)
{
    static const float SQUARE = 1e-3f; // the cosine between two axes that is taken for rounding
    vec3 axes[3];
    for (int i = 0; i < 3; i++)
        axes[i] = v3_unit(v3((float)matrix->at[4 * i], (float)matrix->at[4 * i + 1], (float)matrix->at[4 * i + 2]));
    for (int i = 0; i < 3; i++)
        if (fabsf(v3_dot(axes[i], axes[(i + 1) % 3])) > SQUARE)
            return true;
    return false;
}

static const cluster_t *sort_into_clusters(arena_t *arena, const polymesh_t *polymesh, int joint_count)
{
    cluster_t *clusters = NEW(arena, cluster_t, joint_count);
    arena_t *scratch = arena_open(arena);
    const influences_t influences = polymesh_influences(scratch, polymesh);
    const size_t width = (size_t)influences.width, slots = width * (size_t)polymesh->point_count;
    for (size_t slot = 0; slot < slots; slot++)
        clusters[influences.joints[slot]].count += influences.amounts[slot] > 0;
    for (int j = 0; j < joint_count; j++)
        clusters[j] = (cluster_t){NEW(arena, int, clusters[j].count), NEW(arena, double, clusters[j].count), 0};
    for (size_t slot = 0; slot < slots; slot++) {
        cluster_t *cluster = &clusters[influences.joints[slot]];
        if (influences.amounts[slot] > 0) {
            cluster->points[cluster->count] = (int)(slot / width);
            cluster->weights[cluster->count++] = influences.amounts[slot];
        }
    }
    arena_close(scratch);
    return clusters;
}

// Blender makes the node above a skeleton its armature, and misplaces the mesh unless told where that lies.
static void put_armature(const fbx_writer_t *writer, fbx_draft_t *cluster, int node)
{
    while (node >= 0 && writer->is_joint[node])
        node = writer->document->nodes.items[node].parent;
    if (node >= 0)
        PUT(cluster, "TransformAssociateModel", as_matrix(writer->arena, &writer->tree.world[node]));
}

// A joint with no weight has a cluster too: importers take its bind pose, and that it is a bone, from there.
void fbx_write_skin(fbx_writer_t *writer, int node, const polymesh_t *polymesh, fbx_id_t geometry)
{
    const skin_t *skin = &writer->document->skins.items[writer->document->nodes.items[node].skin];
    const fbx_written_t deformer = fbx_add_object(writer, "Deformer", skin->name ? skin->name : "", "Deformer", "Skin");
    PUT(deformer.draft, "Version", as_int(101));
    PUT(deformer.draft, "Link_DeformAcuracy", as_real(50));
    PUT(deformer.draft, "SkinningType", as_text("Linear"));
    fbx_link(writer, deformer.id, geometry, NULL);
    const cluster_t *clusters = sort_into_clusters(writer->arena, polymesh, skin->joint_count);
    for (int j = 0; j < skin->joint_count; j++) {
        const fbx_written_t cluster =
            fbx_add_object(writer, "Deformer", fbx_node_name(writer, skin->joints[j]), "SubDeformer", "Cluster");
        const mat4 inverse = skin_inverse_bind(skin, j), bind = bind_matrix(writer, skin, j);
        if (clusters[j].count && is_sheared(&bind))
            findings_add(
                writer->writing->findings, SEVERITY_WARNING, "shear_lost",
                "apply the skeleton's scale in a modelling tool, or save as .glb",
                "the joint \"%s\" is bound with a shear, which FBX importers drop, so its skin will be distorted",
                fbx_node_name(writer, skin->joints[j]));
        PUT(cluster.draft, "Version", as_int(100));
        PUT(cluster.draft, "UserData", as_text(""), as_text(""));
        if (clusters[j].count) {
            PUT(cluster.draft, "Indexes", as_array(FBX_I32S, clusters[j].points, clusters[j].count));
            PUT(cluster.draft, "Weights", as_array(FBX_F64S, clusters[j].weights, clusters[j].count));
        }
        PUT(cluster.draft, "Transform", as_matrix(writer->arena, &inverse));
        PUT(cluster.draft, "TransformLink", as_matrix(writer->arena, &bind));
        put_armature(writer, cluster.draft, skin->joints[j]);
        fbx_link(writer, cluster.id, deformer.id, NULL);
        fbx_link(writer, writer->models[skin->joints[j]], cluster.id, NULL);
    }
}

// It must cover the skinned meshes, their joints, and all above them.
void fbx_write_bind_pose(fbx_writer_t *writer)
{
    const document_t *document = writer->document;
    const node_t *nodes = document->nodes.items;
    mat4 *matrices = COPY(writer->arena, mat4, writer->tree.world, document->nodes.count);
    bool *covered = NEW(writer->arena, bool, document->nodes.count + 1) + 1;
    for (int n = 0; n < document->nodes.count; n++) {
        if (!writer->models[n] || nodes[n].skin < 0 || !fbx_shows_faces(document, &nodes[n]))
            continue;
        const skin_t *skin = &document->skins.items[nodes[n].skin];
        covered[n] = true;
        for (int j = 0; j < skin->joint_count; j++) {
            covered[skin->joints[j]] = true;
            matrices[skin->joints[j]] = bind_matrix(writer, skin, j);
        }
    }
    int count = 0;
    for (int i = writer->tree.count - 1; i >= 0; i--) {
        const int n = writer->tree.order[i];
        covered[nodes[n].parent] |= covered[n];
        count += covered[n];
    }
    if (!count)
        return;
    fbx_draft_t *pose = fbx_add_object(writer, "Pose", "BindPose", "Pose", "BindPose").draft;
    PUT(pose, "Type", as_text("BindPose"));
    PUT(pose, "Version", as_int(100));
    PUT(pose, "NbPoseNodes", as_int(count));
    for (int n = 0; n < document->nodes.count; n++)
        if (covered[n]) {
            fbx_draft_t *entry = PUT_GROUP(pose, "PoseNode");
            PUT(entry, "Node", as_long(writer->models[n]));
            PUT(entry, "Matrix", as_matrix(writer->arena, &matrices[n]));
        }
}

// Lists the points that move. One that moves none lists the first, since importers drop an empty shape.
static fbx_id_t write_shape(fbx_writer_t *writer, const polymesh_t *polymesh, int target, const char *name)
{
    arena_t *scratch = arena_open(writer->arena);
    const vec3 *shifts = polymesh_shifts(scratch, polymesh, target);
    int *points = NEW(scratch, int, polymesh->point_count);
    vec3 *moves = NEW(scratch, vec3, polymesh->point_count);
    size_t count = 0;
    for (int i = 0; i < polymesh->point_count; i++)
        if (shifts[i].x != 0 || shifts[i].y != 0 || shifts[i].z != 0) {
            points[count] = i;
            moves[count++] = shifts[i];
        }
    count += !count;
    const fbx_written_t shape = fbx_add_object(writer, "Geometry", name, "Geometry", "Shape");
    PUT(shape.draft, "Version", as_int(100));
    PUT(shape.draft, "Indexes", as_array(FBX_I32S, COPY(writer->arena, int, points, count), count));
    PUT(shape.draft, "Vertices", as_reals(writer->arena, (const float *)moves, 3 * count));
    arena_close(scratch);
    return shape.id;
}

void fbx_write_morphs(fbx_writer_t *writer, int node, const polymesh_t *polymesh, fbx_id_t geometry)
{
    static const double FULL_WEIGHT = 100;
    const mesh_t *mesh = polymesh->mesh;
    const fbx_written_t deformer =
        fbx_add_object(writer, "Deformer", arena_format(writer->arena, "%s_morphs", fbx_node_name(writer, node)),
                       "Deformer", "BlendShape");
    PUT(deformer.draft, "Version", as_int(100));
    fbx_link(writer, deformer.id, geometry, NULL);
    writer->morph_channels[node] = NEW(writer->arena, fbx_id_t, mesh->target_count);
    for (int t = 0; t < mesh->target_count; t++) {
        const char *name = mesh_target_name(mesh, t);
        name = name ? name : arena_format(writer->arena, "target_%d", t);
        const fbx_value_t percent = as_real(FULL_WEIGHT * writer->rest.morph_weights[node][t]);
        const fbx_written_t channel = fbx_add_object(writer, "Deformer", name, "SubDeformer", "BlendShapeChannel");
        PUT(channel.draft, "Version", as_int(100));
        PUT_PROPERTY(PUT_GROUP(channel.draft, "Properties70"), "DeformPercent", "Number", "A", percent);
        PUT(channel.draft, "DeformPercent", percent);
        PUT(channel.draft, "FullWeights", as_array(FBX_F64S, &FULL_WEIGHT, 1));
        fbx_link(writer, channel.id, deformer.id, NULL);
        fbx_link(writer, write_shape(writer, polymesh, t, name), channel.id, NULL);
        writer->morph_channels[node][t] = channel.id;
    }
}
