// Skins. FBX binds a mesh with a cluster for each joint, which lists the points that the joint moves.
#include "io/fbx/reader.h"

#include "doc/influences.h"
#include "doc/tree.h"

static const double SAME_PLACE = 1e-4; // of a mesh's size
static const double MOST_GROWTH = 8;   // in volume, between a bind pose and a default pose in the same units
enum { MOST_INFLUENCES = 4 * MOST_INFLUENCE_SETS };

typedef struct {
    int model;
    mat4 from_geometry; // to the joint's space
    mat4 bind;          // the joint, in the file's world
    fbx_array_t points, amounts;
} cluster_t;
typedef LIST(cluster_t) clusters_t;

static bool read_matrix(const fbx_record_t *record, const char *name, mat4 *matrix)
{
    const fbx_array_t values = fbx_array(record, name);
    mat4 read = MAT4_IDENTITY;
    for (int i = 0; i < 16; i++) {
        if (values.count != 16 || !isfinite((float)fbx_number_at(values, i)))
            return false;
        read.at[i] = i % 4 == 3 ? read.at[i] : fbx_number_at(values, i);
    }
    *matrix = read;
    return true;
}

// Those that have weights: exporters leave the matrices of the others stale.
static clusters_t clusters_of(arena_t *arena, const fbx_reader_t *reader, const fbx_model_t *model)
{
    const fbx_object_t *skin = fbx_input(model->geometry, "Deformer", "Skin");
    clusters_t clusters = {0};
    for (int i = 0; skin && i < skin->inputs.count; i++) {
        const fbx_object_t *object = skin->inputs.items[i].object, *joint = fbx_input(object, "Model", NULL);
        if (!joint || !fbx_is(object, "Deformer", "Cluster"))
            continue;
        cluster_t cluster = {.model = joint->made - 1,
                             .bind = reader->models.items[joint->made - 1].rest,
                             .points = fbx_array(object->record, "Indexes"),
                             .amounts = fbx_array(object->record, "Weights")};
        if (cluster.points.count != cluster.amounts.count)
            fail(arena_context(arena), FAILURE_INPUT, "the joint \"%s\" has %d vertices and %d weights; " FBX_REMEDY,
                 joint->name, cluster.points.count, cluster.amounts.count);
        read_matrix(object->record, "TransformLink", &cluster.bind);
        mat4 from_model = fbx_product(fbx_inverse(cluster.bind), model->rest);
        read_matrix(object->record, "Transform", &from_model);
        cluster.from_geometry = fbx_product(from_model, model->geometric);
        if (cluster.points.count)
            PUSH(arena, clusters, cluster);
    }
    return clusters;
}

static mat4 rest_placement(const fbx_reader_t *reader, const cluster_t *cluster)
{
    return fbx_product(reader->models.items[cluster->model].rest, cluster->from_geometry);
}

// Whether the joints at rest leave the mesh undeformed, wherever they put it.
static bool rests_as_bound(const fbx_reader_t *reader, const fbx_model_t *model, clusters_t clusters)
{
    const fbx_array_t coordinates = fbx_array(model->geometry->record, "Vertices");
    double reach = 0;
    for (int i = 0; i < coordinates.count; i++)
        reach = fmax(reach, fabs(fbx_number_at(coordinates, i)));
    for (int c = 1; c < clusters.count; c++) {
        const mat4 gap = fbx_product(fbx_inverse(rest_placement(reader, &clusters.items[0])),
                                     rest_placement(reader, &clusters.items[c]));
        for (int i = 0; i < 15; i++)
            if (!(fabs(gap.at[i] - (i % 5 == 0)) <= SAME_PLACE * (i < 12 ? 1 : reach)))
                return false;
    }
    return true;
}

static void rebind(fbx_model_t *joint, const mat4 *bind)
{
    const double growth = mat4_determinant(bind) / mat4_determinant(&joint->rest);
    if (joint->is_joint && !joint->rebound && growth > 1 / MOST_GROWTH && growth < MOST_GROWTH) {
        joint->rest = *bind;
        joint->rebound = true;
    }
}

// Bind poses place the joints that have no weights, too.
static void rebind_from_poses(fbx_reader_t *reader)
{
    for (int i = 0; i < reader->objects.count; i++) {
        const fbx_object_t *pose = &reader->objects.items[i];
        const fbx_record_t *entry = fbx_is(pose, "Pose", "BindPose") ? fbx_first(pose->record) : NULL;
        for (mat4 bind; entry; entry = entry->next) {
            const fbx_object_t *joint = fbx_object_find(&reader->objects, fbx_integer(fbx_child(entry, "Node"), 0, 0));
            if (fbx_is(joint, "Model", NULL) && read_matrix(entry, "Matrix", &bind))
                rebind(&reader->models.items[joint->made - 1], &bind);
        }
    }
}

// An animated file's default pose is whichever frame was showing when it was saved. A still one's is meant.
void fbx_rest_in_bind_pose(fbx_reader_t *reader)
{
    fbx_model_t *models = reader->models.items;
    bool animated = false, posed = false;
    for (int i = 0; i < reader->objects.count; i++)
        animated |= fbx_is(&reader->objects.items[i], "AnimationCurve", NULL);
    arena_t *scratch = arena_open(reader->scratch);
    clusters_t *clusters = NEW(scratch, clusters_t, reader->models.count);
    for (int m = 0; animated && m < reader->models.count; m++) {
        clusters[m] = clusters_of(scratch, reader, &models[m]);
        posed = posed || (clusters[m].count && !rests_as_bound(reader, &models[m], clusters[m]));
    }
    for (int m = 0; posed && m < reader->models.count; m++)
        for (int c = 0; c < clusters[m].count; c++)
            rebind(&models[clusters[m].items[c].model], &clusters[m].items[c].bind);
    if (posed)
        rebind_from_poses(reader);
    for (int m = 0; posed && m < reader->models.count; m++)
        if (!models[m].rebound && models[m].parent >= 0)
            models[m].rest = fbx_product(models[models[m].parent].rest, fbx_model_local(reader, m, 0));
    arena_close(scratch);
}

// Joints are of one skeleton if this is the same: their topmost joint's parent, or else that joint.
static int skeleton_of(const fbx_reader_t *reader, int joint)
{
    const fbx_model_t *models = reader->models.items;
    for (int m = joint; m >= 0; m = models[m].parent)
        joint = models[m].is_joint ? m : joint;
    return models[joint].parent >= 0 ? models[joint].parent : joint;
}

static mat4 inverse_rest(const fbx_reader_t *reader, int model)
{
    const fbx_model_t *own = &reader->models.items[model];
    return fbx_inverse(fbx_product(fbx_product(reader->to_document, own->rest), own->correction));
}

// A skin of all the joints of the chosen skeletons; an earlier one, if that is the same. Each array has an entry a
// model. `binds` has NULL for the inverse of the rest pose, and `places` gets each joint's index in the skin.
static int make_skin(const fbx_reader_t *reader, const bool *skeletons, const mat4 *const *binds, int *places)
{
    arena_t *arena = reader->arena;
    LIST(int) joints = {0};
    for (int m = 0; m < reader->models.count; m++)
        if (reader->models.items[m].is_joint && skeletons[skeleton_of(reader, m)]) {
            places[m] = joints.count;
            PUSH(arena, joints, m);
        }
    if (joints.count > MOST_SKIN_JOINTS)
        fail(arena_context(arena), FAILURE_INPUT, "a skeleton has over %d joints; split it", MOST_SKIN_JOINTS);
    const size_t count = (size_t)joints.count;
    reading_unpack(reader->reading, count * sizeof(mat4));
    float *values = NEW(arena, float, 16 * count);
    for (size_t j = 0; j < count; j++) {
        const mat4 bind = binds[joints.items[j]] ? *binds[joints.items[j]] : inverse_rest(reader, joints.items[j]);
        for (size_t i = 0; i < 16; i++)
            if (!isfinite(values[16 * j + i] = (float)bind.at[i]))
                fail(arena_context(arena), FAILURE_INPUT, "a bind pose is out of the range of numbers; " FBX_REMEDY);
    }
    document_t *document = reader->document;
    for (int s = 0; count && s < document->skins.count; s++) {
        const skin_t *skin = &document->skins.items[s];
        if (skin->joint_count == joints.count && !memcmp(skin->joints, joints.items, count * sizeof(int)) &&
            !memcmp(skin->inverse_binds->data, values, 16 * count * sizeof(float)))
            return s;
    }
    PUSH(arena, document->skins,
         {NULL, joints.items, array_of(arena, SCALAR_F32, values, joints.count, 16), joints.count, .skeleton = -1});
    return document->skins.count - 1;
}

// The most weights that any point has.
static int count_influences(arena_t *arena, const fbx_model_t *model, clusters_t clusters, int point_count)
{
    int *counts = NEW(arena, int, point_count), most = 0;
    for (int c = 0; c < clusters.count; c++)
        for (int i = 0; i < clusters.items[c].points.count; i++) {
            const int64_t point = fbx_integer_at(clusters.items[c].points, i);
            if (point < 0 || point >= point_count)
                fail(arena_context(arena), FAILURE_INPUT, "the skin of \"%s\" names vertex %lld of %d; " FBX_REMEDY,
                     model->object->name, (long long)point, point_count);
            counts[point] += fbx_number_at(clusters.items[c].amounts, i) > 0;
            most = counts[point] > most ? counts[point] : most;
        }
    return most < MOST_INFLUENCES ? most : MOST_INFLUENCES;
}

// Each weight takes the place of its point's lightest.
static void add_weights(fbx_binding_t *binding, const cluster_t *cluster, int joint)
{
    for (int i = 0; i < cluster->points.count; i++) {
        const size_t row = (size_t)fbx_integer_at(cluster->points, i) * (size_t)binding->width;
        const float amount = (float)fbx_number_at(cluster->amounts, i);
        size_t slot = row;
        for (size_t k = row; k < row + (size_t)binding->width; k++)
            slot = binding->amounts[k] < binding->amounts[slot] ? k : slot;
        if (amount > binding->amounts[slot]) {
            binding->amounts[slot] = lesser(amount, 1e6f);
            binding->joints[slot] = (uint16_t)joint;
        }
    }
}

static void report_losses(const fbx_reader_t *reader, const fbx_model_t *model, const fbx_binding_t *binding,
                          int point_count)
{
    int loose = 0;
    for (size_t p = 0; p < (size_t)point_count; p++)
        loose += binding->amounts[p * (size_t)binding->width] == 0;
    if (loose)
        findings_add(reader->reading->findings, SEVERITY_WARNING, "vertices_unweighted", "run `sinew skin`",
                     "%d vertices of \"%s\" had no weights, and follow the root joint", loose, model->object->name);
    const fbx_object_t *skin = fbx_input(model->geometry, "Deformer", "Skin");
    const fbx_record_t *method = fbx_child(skin->record, "SkinningType");
    if (fbx_says(method, 0, "DualQuaternion") || fbx_says(method, 0, "Blend"))
        fbx_drops(reader, "dual-quaternion skinning, which became linear");
    for (int i = 0; i < model->geometry->inputs.count; i++)
        if (model->geometry->inputs.items[i].object != skin &&
            fbx_is(model->geometry->inputs.items[i].object, "Deformer", "Skin"))
            fbx_drops(reader, "the second skin of \"%s\"", model->object->name);
}

fbx_binding_t fbx_bind(arena_t *arena, fbx_reader_t *reader, int model)
{
    const fbx_model_t *models = reader->models.items, *own = &models[model];
    const int point_count = fbx_array(own->geometry->record, "Vertices").count / 3;
    const clusters_t clusters = clusters_of(arena, reader, own);
    if (!clusters.count && fbx_input(own->geometry, "Deformer", "Skin"))
        findings_add(reader->reading->findings, SEVERITY_WARNING, "skin_empty", "run `sinew skin`",
                     "the file holds no weights for \"%s\", so it does not follow its skeleton", own->object->name);
    fbx_binding_t binding = {.skin = -1,
                             .bake = fbx_product(own->uncorrection, own->geometric),
                             .width = clusters.count ? count_influences(arena, own, clusters, point_count) : 0};
    if (!binding.width)
        return binding;
    const bool exact = rests_as_bound(reader, own, clusters);
    const cluster_t *first = &clusters.items[0];
    binding.bake = fbx_product(reader->to_document,
                               exact ? rest_placement(reader, first) : fbx_product(first->bind, first->from_geometry));
    bool *skeletons = NEW(arena, bool, reader->models.count);
    const mat4 **binds = NEW(arena, const mat4 *, reader->models.count);
    for (int c = 0; c < clusters.count; c++) {
        const cluster_t *cluster = &clusters.items[c];
        const mat4 bind = fbx_product(fbx_product(models[cluster->model].uncorrection, cluster->from_geometry),
                                      fbx_inverse(binding.bake));
        skeletons[skeleton_of(reader, cluster->model)] = true;
        binds[cluster->model] = exact ? NULL : COPY(arena, mat4, &bind, 1);
    }
    int *places = NEW(arena, int, reader->models.count);
    binding.skin = make_skin(reader, skeletons, binds, places);
    const size_t slots = (size_t)point_count * (size_t)binding.width;
    reading_unpack(reader->reading, slots * (sizeof(uint16_t) + sizeof(float)));
    binding.joints = NEW(arena, uint16_t, slots);
    binding.amounts = NEW(arena, float, slots);
    for (int c = 0; c < clusters.count; c++)
        add_weights(&binding, &clusters.items[c], places[clusters.items[c].model]);
    report_losses(reader, own, &binding, point_count);
    return binding;
}

void fbx_skin_bare_skeletons(fbx_reader_t *reader)
{
    const int count = reader->models.count;
    bool *skinned = nodes_in_skins(reader->scratch, reader->document), *skeletons = NEW(reader->scratch, bool, count);
    const mat4 **binds = NEW(reader->scratch, const mat4 *, count);
    int *places = NEW(reader->scratch, int, count);
    for (int m = 0; m < count; m++) {
        if (!reader->models.items[m].is_joint || skinned[m])
            continue;
        skeletons[skeleton_of(reader, m)] = true;
        const int made = make_skin(reader, skeletons, binds, places);
        skeletons[skeleton_of(reader, m)] = false;
        const skin_t *skin = &reader->document->skins.items[made];
        for (int j = 0; j < skin->joint_count; j++)
            skinned[skin->joints[j]] = true;
    }
}
