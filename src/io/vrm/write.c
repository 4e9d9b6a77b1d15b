// Makes an avatar of a rigged biped.
#include "io/vrm/avatar.h"

#include "body/plan_names.h"
#include "doc/transform.h"
#include "io/gltf/gltf.h"
#include "motion/rest.h"
#include "surface/face.h"

#define STRAIGHT_ENOUGH 0.985f // the cosine of ten degrees

typedef struct {
    writing_t *writing;
    arena_t *arena;
    vrm_options_t options;
    document_t *document;
    humanoid_t humanoid;
} avatar_t;

static mat4 bone_world(const avatar_t *avatar, int bone)
{
    return tree_of(avatar->arena, avatar->document).world[avatar->humanoid.nodes[bone]];
}

static vec3 bone_place(const avatar_t *avatar, int bone)
{
    const mat4 world = bone_world(avatar, bone);
    return mat4_translation(&world);
}

// A spine can be added, and so can the end of a limb.
static int lack_beyond_repair(humanoid_t humanoid)
{
    static const int LIMBS[] = {BONE_LEFT + LIMB_UPPER_LEG, BONE_LEFT + LIMB_UPPER_ARM, BONE_RIGHT + LIMB_UPPER_LEG,
                                BONE_RIGHT + LIMB_UPPER_ARM};
    humanoid.nodes[BONE_SPINE] = humanoid.nodes[BONE_HIPS];
    for (int i = 0; i < COUNT_OF(LIMBS); i++) {
        int *limb = &humanoid.nodes[LIMBS[i]];
        if (limb[2] < 0)
            limb[1] = limb[2] = limb[0];
    }
    return humanoid_lack(&humanoid);
}

static void find_humanoid(avatar_t *avatar, const known_rig_t *rig)
{
    context_t *context = arena_context(avatar->arena);
    if (!rig->found.joint_count || !document_triangle_count(avatar->arena, avatar->document))
        fail(context, FAILURE_INPUT, "a VRM is a rigged figure, and this model has no %s",
             rig->found.joint_count ? "mesh; save it as GLB" : "rig; run `sinew rig` on it first");
    if (rig->skeleton.plan != PLAN_BIPED)
        fail(context, FAILURE_INPUT,
             "a VRM must be a biped, and this rig's plan is %s; save it as GLB, or rig it with --plan biped",
             plan_name(rig->skeleton.plan));
    avatar->humanoid =
        humanoid_read(avatar->arena, avatar->document, extension_of(avatar->document->source, "VRMC_vrm"));
    if (humanoid_lack(&avatar->humanoid) >= 0)
        avatar->humanoid = humanoid_of_rig(avatar->document, rig);
    const int lack = lack_beyond_repair(avatar->humanoid);
    if (lack >= 0)
        fail(context, FAILURE_INPUT,
             "a VRM needs a %s joint in one chain with the hips, and this rig has none; run `sinew rig` on the model",
             bone_name(avatar->arena, lack, VRM_VERSION_1));
}

static bool is_in_t_pose(const avatar_t *avatar, vec3 left)
{
    for (int side = BONE_LEFT; side < BONE_COUNT; side += LIMB_COUNT)
        for (int bone = side + LIMB_UPPER_ARM; bone < side + LIMB_HAND; bone++)
            if (v3_dot(v3_toward(bone_place(avatar, bone), bone_place(avatar, bone + 1)), left) *
                    (side == BONE_LEFT ? 1.0f : -1.0f) <
                STRAIGHT_ENOUGH)
                return false;
    return true;
}

// An avatar's maker may have meant a sole to sink a little, or a body to end above its feet.
static bool is_grounded(const avatar_t *avatar, const known_rig_t *rig)
{
    const float foot = bone_place(avatar, BONE_LEFT + LIMB_FOOT).y, slack = 0.02f * bone_place(avatar, BONE_HIPS).y;
    return fabsf(rig->skeleton.ground) < slack || (rig->skeleton.ground > foot + slack && foot > -slack);
}

// Facing +Z, with the soles on the ground and the hips over the origin. An avatar that stands so already is left alone.
static void stand(avatar_t *avatar, const known_rig_t *rig)
{
    arena_t *arena = avatar->arena;
    const bool was_avatar = extension_of(avatar->document->source, "VRMC_vrm");
    const vec3 left = v3_cross(rig->skeleton.up, rig->skeleton.forward);
    if (!was_avatar || humanoid_lack(&avatar->humanoid) >= 0 || !is_in_t_pose(avatar, left))
        avatar->document = document_set_rest(arena, avatar->document, rig, REST_T, avatar->writing->findings).document;
    else if (rig->skeleton.up.y > STRAIGHT_ENOUGH && rig->skeleton.forward.z > STRAIGHT_ENOUGH &&
             is_grounded(avatar, rig))
        return;
    const skeleton_t now = recover_rig(arena, avatar->document).skeleton;
    const quat turn = quat_inverse(quat_from_axes(v3_cross(now.up, now.forward), now.up, now.forward));
    const vec3 hips = quat_rotate(turn, bone_place(avatar, BONE_HIPS));
    avatar->document =
        document_transform(arena, avatar->document, (similarity_t){1, turn, v3(-hips.x, -now.ground, -hips.z)});
}

// Hints are given on the model as it came, and go where the head has gone.
static void carry_hints(avatar_t *avatar, const mat4 *head_before)
{
    face_hints_t *face = &avatar->options.face;
    feature_hint_t *hints[] = {&face->left_eye, &face->right_eye, &face->mouth};
    const mat4 head = bone_world(avatar, BONE_HEAD);
    mat4 back;
    mat4_invert(head_before, &back);
    for (int i = 0; i < COUNT_OF(hints); i++)
        hints[i]->position = mat4_point(&head, mat4_point(&back, hints[i]->position));
}

static void describe_gaze(const avatar_t *avatar, const face_t *face, json_t *vrm)
{
    static const char *const RANGES[] = {"rangeMapHorizontalInner", "rangeMapHorizontalOuter", "rangeMapVerticalDown",
                                         "rangeMapVerticalUp"};
    static const float EYE_TURN = 12; // degrees, for a target at right angles
    arena_t *arena = avatar->arena;
    const bool has_eyes =
        avatar->humanoid.nodes[BONE_LEFT + LIMB_EYE] >= 0 && avatar->humanoid.nodes[BONE_RIGHT + LIMB_EYE] >= 0;
    const bool by_bones = has_eyes || !expression_works(vrm, "lookLeft");
    const vec3 eyes =
        has_eyes ? v3_lerp(bone_place(avatar, BONE_LEFT + LIMB_EYE), bone_place(avatar, BONE_RIGHT + LIMB_EYE), 0.5f)
                 : face->viewpoint;
    mat4 head = bone_world(avatar, BONE_HEAD), into_head;
    mat4_invert(&head, &into_head);
    json_t *gaze = json_put_object(arena, vrm, "lookAt");
    json_put_string(arena, gaze, "type", by_bones ? "bone" : "expression");
    json_put_floats(arena, gaze, "offsetFromHeadBone", mat4_point(&into_head, eyes).at, 3);
    for (int i = 0; i < COUNT_OF(RANGES); i++) {
        json_t *range = json_put_object(arena, gaze, RANGES[i]);
        json_put_float(arena, range, "inputMaxValue", 90);
        json_put_float(arena, range, "outputScale", by_bones ? EYE_TURN : 1);
    }
}

static void report_face(const avatar_t *avatar, const json_t *vrm)
{
    const bool blinks = expression_works(vrm, "blink"), speaks = expression_works(vrm, "aa");
    const char *both = !blinks && !speaks ? "blink or speak" : "blink";
    if (!blinks || !speaks)
        findings_add(avatar->writing->findings, SEVERITY_WARNING, "expressions_missing",
                     avatar->options.expressions ? "mark the eyes and the mouth under \"face\" in a file for --hints"
                                                 : "build a blink and the vowels with `sinew convert --expressions`",
                     "the avatar cannot %s: %s", blinks ? "speak" : both,
                     avatar->options.expressions ? "those features were not found on its face"
                                                 : "it has no morph targets for that");
}

static void describe_face(avatar_t *avatar, const known_rig_t *rig, json_t *vrm)
{
    arena_t *arena = avatar->arena;
    expressions_from_morphs(arena, avatar->document, vrm);
    const bool blink = avatar->options.expressions && !expression_works(vrm, "blink");
    const bool vowels = avatar->options.expressions && !expression_works(vrm, "aa");
    if (blink || vowels || !json_get(vrm, "lookAt")) {
        const face_t face = face_find(arena, avatar->document, rig, &avatar->options.face);
        face_add_shapes(arena, avatar->document, &face, blink, vowels, avatar->writing->findings);
        expressions_from_morphs(arena, avatar->document, vrm);
        if (!json_get(vrm, "lookAt"))
            describe_gaze(avatar, &face, vrm);
    }
    report_face(avatar, vrm);
}

// VRM's readers take only PNG and JPEG.
static void make_images_plain(const avatar_t *avatar)
{
    for (int i = 0; i < avatar->document->images.count; i++) {
        image_t *image = &avatar->document->images.items[i];
        if (text_equal(image->media_type, "image/png") || text_equal(image->media_type, "image/jpeg"))
            continue;
        const plain_image_t plain = writing_plain_image(avatar->writing, image);
        if (plain.bytes.size) {
            image->bytes = plain.bytes;
            image->media_type = text_equal(plain.extension, ".png") ? "image/png" : "image/jpeg";
        }
    }
}

static void describe(avatar_t *avatar)
{
    arena_t *arena = avatar->arena;
    const known_rig_t rig = recover_rig(arena, avatar->document);
    json_t *extensions = edit_extensions(arena, &avatar->document->source),
           *vrm = json_open_object(arena, extensions, "VRMC_vrm");
    json_put_string(arena, vrm, "specVersion", "1.0");
    meta_fill(avatar->writing, vrm, &avatar->options);
    if (!json_get(extensions, "VRMC_springBone"))
        springs_build(arena, avatar->document, &rig, extensions, NULL);
    describe_face(avatar, &rig, vrm);
    humanoid_complete_limbs(avatar->writing, avatar->document, &rig, &avatar->humanoid);
    humanoid_complete(arena, avatar->document, &avatar->humanoid, (vrm_version_t)avatar->options.version);
    humanoid_put(arena, vrm, &avatar->humanoid);
    if (avatar->options.toon)
        toon_materials(arena, avatar->document);
    make_images_plain(avatar);
}

static document_t *followed(const avatar_t *avatar, const document_t *document)
{
    return document_derive(avatar->arena, vrm_follow(avatar->arena, document, avatar->writing->findings));
}

static void make_old(avatar_t *avatar)
{
    if (avatar->document->clips.count)
        writing_drops(avatar->writing, "clips, in 0.x");
    avatar->document->clips.count = 0;
    mark_origin(avatar->arena, avatar->document);
    avatar->document = followed(avatar, turn_about(avatar->arena, avatar->document));
    avatar_downgrade(avatar->writing, avatar->document);
}

pieces_t vrm_write(writing_t *writing, const document_t *document)
{
    avatar_t avatar = {writing, writing->arena,
                       .options = writing->options.vrm ? *writing->options.vrm : (vrm_options_t){0}};
    avatar.document = followed(&avatar, document);
    const known_rig_t rig = recover_rig(avatar.arena, avatar.document);
    find_humanoid(&avatar, &rig);
    document_keep_roles(avatar.arena, avatar.document, &rig);
    const mat4 head = bone_world(&avatar, BONE_HEAD);
    stand(&avatar, &rig);
    carry_hints(&avatar, &head);
    avatar.document = followed(&avatar, avatar.document);
    avatar.document->origin = NULL;
    describe(&avatar);
    if (avatar.options.version == VRM_VERSION_0)
        make_old(&avatar);
    writing->options.compress = false;
    return glb_write(writing, avatar.document);
}
