#include "io/mend.h"

#include "base/text.h"
#include "doc/influences.h"
#include "doc/tree.h"

// How far from 1 a vertex's weights may sum, for each that is not zero: the Khronos validator's figure.
static const float SUM_TOLERANCE = 2e-7f;

static bool row_is_valid(const uint16_t *joints, const float *amounts, int width, int joint_count)
{
    float total = 0, tolerance = 0;
    for (int k = 0; k < width; k++) {
        if (joints[k] >= joint_count || amounts[k] < 0)
            return false;
        for (int earlier = 0; amounts[k] > 0 && earlier < k; earlier++)
            if (amounts[earlier] > 0 && joints[earlier] == joints[k])
                return false;
        total += amounts[k];
        tolerance += amounts[k] > 0 ? SUM_TOLERANCE : 0;
    }
    return fabsf(total - 1) <= tolerance;
}

// Whether every JOINTS and WEIGHTS attribute is one of the `sets` pairs, with joints as integers.
static bool sets_are_paired(attributes_t attributes, int sets)
{
    int found = 0;
    for (int i = 0; i < attributes.count; i++) {
        const bool is_joints = text_starts_with(attributes.items[i].name, "JOINTS_");
        if (is_joints && attributes.items[i].values->scalar == SCALAR_F32)
            return false;
        found += is_joints || text_starts_with(attributes.items[i].name, "WEIGHTS_");
    }
    return found == 2 * sets;
}

// `joint_count` is 0 for a mesh that no skin binds.
static attributes_t mend_weights(reading_t *reading, const primitive_t *primitive, int joint_count, int mesh)
{
    arena_t *scratch = arena_open(reading->arena);
    influences_t rows = influences_read(scratch, primitive);
    const int bound = joint_count ? joint_count : MOST_SKIN_JOINTS + 1;
    bool valid = sets_are_paired(primitive->attributes, rows.width / 4) && (rows.width || !joint_count);
    for (size_t v = 0; valid && rows.width && v < (size_t)rows.vertex_count; v++)
        valid = row_is_valid(rows.joints + v * (size_t)rows.width, rows.amounts + v * (size_t)rows.width, rows.width,
                             bound);
    attributes_t attributes = primitive->attributes;
    if (!valid) {
        for (size_t i = 0; i < (size_t)rows.vertex_count * (size_t)rows.width; i++)
            if (rows.joints[i] >= bound && rows.amounts[i] > 0)
                fail(arena_context(scratch), FAILURE_INPUT,
                     "meshes[%d]: vertex %zu has joint %d, out of range of its skin's %d; export the model again", mesh,
                     i / (size_t)rows.width, rows.joints[i], joint_count);
        if (!rows.width && joint_count)
            rows = influences_create(scratch, rows.vertex_count, 1);
        attributes = rows.width ? influences_store(reading->arena, attributes, rows)
                                : influences_remove(reading->arena, attributes);
        reading_mended(reading, "skin weights were made to sum to 1, with each joint once");
    }
    arena_close(scratch);
    return attributes;
}

static bool has_weights(const mesh_t *mesh)
{
    for (int p = 0; p < mesh->primitive_count; p++)
        if (attributes_find(mesh->primitives[p].attributes, "JOINTS_0") &&
            attributes_find(mesh->primitives[p].attributes, "WEIGHTS_0"))
            return true;
    return false;
}

// For each mesh, the joints of the smallest skin that binds it, or 0.
static const int *settle_bindings(reading_t *reading, document_t *document)
{
    int *joint_counts = NEW(reading->arena, int, document->meshes.count);
    for (int n = 0; n < document->nodes.count; n++) {
        node_t *node = &document->nodes.items[n];
        if (node->skin < 0)
            continue;
        if (node->mesh < 0 || !has_weights(&document->meshes.items[node->mesh])) {
            node->skin = -1;
            reading_mended(reading, "a skin was taken off a node that had no weights for it");
            continue;
        }
        const int count = document->skins.items[node->skin].joint_count;
        if (!joint_counts[node->mesh] || count < joint_counts[node->mesh])
            joint_counts[node->mesh] = count;
    }
    return joint_counts;
}

static void mend_inverse_binds(reading_t *reading, skin_t *skin)
{
    const array_t *old = skin->inverse_binds;
    if (!old)
        return;
    float *values = array_copy_floats(reading->arena, old);
    bool changed = old->count != skin->joint_count || old->scalar != SCALAR_F32;
    for (int i = 3; i < 16 * skin->joint_count; i += 4) {
        const float affine = i % 16 == 15;
        changed |= values[i] != affine;
        values[i] = affine;
    }
    if (changed)
        skin->inverse_binds = array_of(reading->arena, SCALAR_F32, values, skin->joint_count, 16);
}

static bool is_above_joints(const document_t *document, const skin_t *skin)
{
    for (int j = 0; j < skin->joint_count; j++) {
        int node = skin->joints[j];
        while (node >= 0 && node != skin->skeleton)
            node = document->nodes.items[node].parent;
        if (node != skin->skeleton)
            return false;
    }
    return true;
}

void mend_skins(reading_t *reading, document_t *document)
{
    const int *joint_counts = settle_bindings(reading, document);
    for (int m = 0; m < document->meshes.count; m++) {
        mesh_t *mesh = &document->meshes.items[m];
        primitive_t *primitives = COPY(reading->arena, primitive_t, mesh->primitives, mesh->primitive_count);
        for (int p = 0; p < mesh->primitive_count; p++)
            primitives[p].attributes = mesh_repeats_vertices(mesh, p)
                                           ? primitives[p - 1].attributes
                                           : mend_weights(reading, &primitives[p], joint_counts[m], m);
        mesh->primitives = primitives;
    }
    if (!document->skins.count)
        return;
    arena_t *scratch = arena_open(reading->arena);
    const document_t *before = document_derive(scratch, document);
    skins_join_roots(reading->arena, document);
    scenes_follow(reading->arena, document, before);
    if (document->nodes.count > before->nodes.count)
        reading_mended(reading, "a skin's joints had no common root, and were given one");
    arena_close(scratch);
    for (int s = 0; s < document->skins.count; s++) {
        skin_t *skin = &document->skins.items[s];
        mend_inverse_binds(reading, skin);
        if (!is_above_joints(document, skin))
            skin->skeleton = -1;
    }
}
