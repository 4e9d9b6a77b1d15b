#include "surface/lod/bends.h"

#include "pose/deform.h"
#include "pose/puppet.h"

// In radians.
static const float HINGE_BENDS[GUIDING_BENDS + 1] = {1.9f, 0.9f, PI / 2}; // of elbows and knees, in each pose
static const float LIMB_SWING = 0.8f, OTHER_SWING = 0.3f;
static const float GOLDEN_ANGLE = 2.39996f; // between the ways that one joint and the next swing

static void bend_bone(pose_t *pose, const tree_t *tree, const puppet_t *puppet, int b, int which)
{
    const puppet_bone_t *bone = &puppet->bones[b];
    const part_t part = bone->role.part;
    const bool in_limb = part == PART_ARM || part == PART_LEG || part == PART_WING;
    const bool is_hinge = in_limb && !bone->role.digit && bone->role.index == 1 && v3_length(bone->hinge) > 0;
    const vec3 along = v3_distance(bone->head, bone->tip) > 0 ? v3_toward(bone->head, bone->tip) : v3(0, 1, 0);
    const float way = GOLDEN_ANGLE * (float)b + PI / 2 * (which < GUIDING_BENDS ? (float)which : 2.5f);
    const vec3 axis = is_hinge ? bone->hinge : quat_rotate(quat_from_angle(along, way), v3_perpendicular(along));
    const float angle = is_hinge ? HINGE_BENDS[which] : in_limb ? LIMB_SWING : OTHER_SWING;
    const vec3 local = mat4_axis_into(&tree->world[bone->node], direction_out_of(&puppet->basis, axis));
    quat *rotation = &pose->locals[bone->node].rotation;
    *rotation = quat_multiply(*rotation, quat_from_angle(local, angle));
}

// Many targets at full weight would make a shape that nobody sees, so they share it.
static void play_morphs(pose_t *pose, const document_t *document, int which)
{
    for (int n = 0; n < document->nodes.count; n++) {
        const int count =
            pose->morph_weights[n] ? document->meshes.items[document->nodes.items[n].mesh].target_count : 0;
        for (int t = 0; t < count; t++)
            pose->morph_weights[n][t] =
                which == GUIDING_BENDS || t % GUIDING_BENDS == which ? lesser(1, sqrtf(2 / (float)count)) : 0;
    }
}

bends_t bends_of(arena_t *arena, const document_t *document, const known_rig_t *rig)
{
    arena_t *scratch = arena_open(arena);
    const tree_t tree = tree_of(scratch, document);
    const puppet_t puppet = rig->skeleton.joints.count ? puppet_of(scratch, document, rig) : (puppet_t){0};
    bends_t bends = {.deforms = puppet.bone_count > 0};
    for (int m = 0; m < document->meshes.count; m++)
        bends.deforms = bends.deforms || document->meshes.items[m].target_count;
    for (int which = 0; which <= GUIDING_BENDS; which++) {
        pose_t *pose = which < GUIDING_BENDS ? &bends.guiding[which] : &bends.trial;
        *pose = pose_at_rest(arena, document);
        play_morphs(pose, document, which);
        for (int b = 0; b < puppet.bone_count; b++)
            if (b != puppet.root && b != puppet.pelvis && puppet.bones[b].role.use == USE_BONE)
                bend_bone(pose, &tree, &puppet, b, which);
    }
    arena_close(scratch);
    return bends;
}

vec3 *points_in_pose(arena_t *arena, const document_t *document, const gathered_t *gathered, const pose_t *pose)
{
    vec3 *points = NEW(arena, vec3, gathered->soup.point_count);
    arena_t *scratch = arena_open(arena);
    deform_points(deformer_create(scratch, document, gathered), pose, points);
    arena_close(scratch);
    return points;
}
