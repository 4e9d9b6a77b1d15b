// Attaching, removing and reweighting rigs, on random scenes.
#include "models.h"

#include "base/text.h"
#include "doc/rig.h"
#include "doc/tree.h"

enum { SEEDS = 25, JOINTS = 5 };
static const float CLOSE = 2e-4f; // the scenes are about ten across

static rig_weights_t random_weights(arena_t *arena, uint32_t *seed, int point_count, int joint_count, int width)
{
    uint16_t *joints = NEW(arena, uint16_t, point_count * width);
    float *amounts = NEW(arena, float, point_count *width);
    for (int i = 0; i < point_count * width; i++) {
        joints[i] = (uint16_t)trial_below(seed, joint_count);
        amounts[i] = 1.01f + trial_random(seed);
    }
    return (rig_weights_t){joints, amounts, width};
}

static rig_t random_rig(arena_t *arena, uint32_t seed, int point_count)
{
    rig_joint_t *joints = NEW(arena, rig_joint_t, JOINTS);
    for (int j = 0; j < JOINTS; j++) {
        joints[j] = (rig_joint_t){arena_format(arena, "joint %d", j), arena_format(arena, "spine[%d]", j), j - 1,
                                  trial_point(&seed), QUAT_IDENTITY};
        joints[j].rotation = trial_rotation(&seed);
    }
    return (rig_t){joints, JOINTS, random_weights(arena, &seed, point_count, JOINTS, seed % 2 ? 8 : 3), "biped"};
}

// The span of the object's quad. Names are unique among the nodes that have meshes.
static const span_t *span_named(const document_t *document, const gathered_t *gathered, const char *name)
{
    const span_t *span = gathered->spans;
    while (!text_equal(document->nodes.items[span->node].name, name))
        cr_assert_lt(++span, gathered->spans + gathered->span_count);
    return span;
}

static void expect_same_shape(arena_t *arena, const document_t *before, const document_t *after)
{
    const gathered_t old = document_gather(arena, before, NULL), now = document_gather(arena, after, NULL);
    cr_assert(old.span_count == now.span_count && old.soup.point_count == now.soup.point_count);
    for (const span_t *was = old.spans; was < old.spans + old.span_count; was += 2) {
        const span_t *is = span_named(after, &now, before->nodes.items[was->node].name);
        for (int k = 0; k < 6; k++)
            EXPECT_NEAR(old.soup.points[old.soup.corners[3 * was->first_triangle + k]],
                        now.soup.points[now.soup.corners[3 * is->first_triangle + k]], CLOSE);
    }
}

static vec3 camera_target(arena_t *arena, const document_t *document)
{
    int n = 0;
    while (document->nodes.items[n].camera < 0)
        n++;
    const tree_t tree = tree_of(arena, document);
    cr_expect(tree.shown[n]);
    return mat4_point(&tree.world[n], v3(1, 2, 3));
}

static float weight_on(rig_weights_t weights, int point, int joint)
{
    float on = 0, total = 0;
    for (int i = point * weights.width; i < (point + 1) * weights.width; i++) {
        on += weights.joints[i] == joint ? weights.amounts[i] : 0;
        total += weights.amounts[i];
    }
    return on / total;
}

// Of every object that `after` has skinned.
static void expect_weights(arena_t *arena, const document_t *before, rig_weights_t given, const document_t *after)
{
    const gathered_t old = document_gather(arena, before, NULL), now = document_gather(arena, after, NULL);
    const found_skeleton_t skeleton = document_skeleton(arena, after);
    const rig_weights_t found = document_weights(arena, after, &now, &skeleton);
    float worst = 0;
    for (const span_t *was = old.spans; was < old.spans + old.span_count; was += 2) {
        const span_t *is = span_named(after, &now, before->nodes.items[was->node].name);
        cr_expect(before->nodes.items[was->node].skin < 0 || after->nodes.items[is->node].skin >= 0);
        for (int v = 0; after->nodes.items[is->node].skin >= 0 && v < is->point_count; v++)
            for (int j = 0; j < skeleton.joint_count; j++)
                worst += fabsf(weight_on(found, is->first_point + v, j) - weight_on(given, was->first_point + v, j));
    }
    cr_expect(worst < 1e-4f, "off by %g", worst);
}

static void expect_bound_at_rest(arena_t *arena, const document_t *document)
{
    cr_assert_eq(document->skins.count, 1);
    const skin_t *skin = &document->skins.items[0];
    const tree_t tree = tree_of(arena, document);
    cr_expect_eq(skin->skeleton, -1);
    for (int j = 0; j < skin->joint_count; j++) {
        mat4 bind;
        for (int i = 0; i < 16; i++)
            bind.at[i] = array_value(skin->inverse_binds, 16 * j + i);
        EXPECT_NEAR(mat4_point(&tree.world[skin->joints[j]], mat4_point(&bind, v3(1, 2, 3))), v3(1, 2, 3), 1e-5f);
    }
    for (int n = 0; n < tree.count; n++)
        cr_expect(document->nodes.items[n].skin < 0 || mat4_is_identity(&tree.world[n]));
}

// Each quad's normal, tangent and morph target are tied to its corners, and must have moved with them.
static void expect_vectors_follow(arena_t *arena, const primitive_t *quad)
{
    const vec3 *points = attributes_find(quad->attributes, "POSITION")->data;
    const vec3 *normals = attributes_find(quad->attributes, "NORMAL")->data;
    const vec3 *shifts = attributes_find(quad->targets[0], "POSITION")->data;
    const float *tangent = attributes_find(quad->attributes, "TANGENT")->data;
    const int *at = primitive_outlines(arena, quad);
    const vec3 face = v3_cross(v3_sub(points[at[1]], points[at[0]]), v3_sub(points[at[2]], points[at[0]]));
    const vec3 along = v3(tangent[0], tangent[1], tangent[2]);
    EXPECT_NEAR(normals[2], v3_unit(face), CLOSE);
    EXPECT_NEAR(along, v3_toward(points[0], points[1]), CLOSE);
    cr_expect_gt(tangent[3] * v3_dot(v3_cross(normals[0], along), v3_sub(points[3], points[0])), 0);
    EXPECT_NEAR(v3_add(points[1], shifts[1]), points[2], CLOSE);
}

TRIAL(rigs, attaching_moves_nothing)
{
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        const document_t *bare = model_random(arena, seed, false);
        const bytes_t untouched = model_save(arena, bare);
        const gathered_t gathered = document_gather(arena, bare, NULL);
        const rig_t rig = random_rig(arena, seed, gathered.soup.point_count);
        const document_t *rigged =
            model_reread(arena, document_attach_rig(arena, bare, &gathered, &rig, &(findings_t){.arena = arena}));
        cr_expect_arr_eq(model_save(arena, bare).data, untouched.data, untouched.size);
        expect_same_shape(arena, bare, rigged);
        expect_bound_at_rest(arena, rigged);
        expect_weights(arena, bare, rig.weights, rigged);
        EXPECT_NEAR(camera_target(arena, rigged), camera_target(arena, bare), CLOSE);
        cr_expect_eq(rigged->clips.items[0].channel_count, 2);
        for (int n = 0; n < rigged->nodes.count; n++)
            if (rigged->nodes.items[n].mesh >= 0) {
                cr_expect_eq(rigged->nodes.items[n].skin, 0);
                expect_vectors_follow(arena, rigged->meshes.items[rigged->nodes.items[n].mesh].primitives);
            }
        const found_skeleton_t skeleton = document_skeleton(arena, rigged);
        cr_assert_eq(skeleton.joint_count, JOINTS);
        for (int j = 0; j < JOINTS; j++) {
            const rig_joint_t found = skeleton.joints[j].joint, given = rig.joints[j];
            cr_expect(text_equal(found.role, given.role) && found.parent == given.parent);
            EXPECT_NEAR(v3_add(found.position, quat_rotate(found.rotation, v3(1, 2, 3))),
                        v3_add(given.position, quat_rotate(given.rotation, v3(1, 2, 3))), 1e-5f);
        }
    }
}

TRIAL(rigs, one_object_is_rigged_alone)
{
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        const document_t *bare = model_random(arena, seed, false);
        const gathered_t gathered = document_gather(arena, bare, "node 11");
        const rig_t rig = random_rig(arena, seed, gathered.soup.point_count);
        const document_t *rigged = document_attach_rig(arena, bare, &gathered, &rig, &(findings_t){.arena = arena});
        expect_same_shape(arena, bare, model_reread(arena, rigged));
        cr_expect(rigged->nodes.items[11].skin == 0 && rigged->nodes.items[10].skin < 0);
        cr_expect_eq(rigged->meshes.items[2].primitives, bare->meshes.items[2].primitives);
    }
}

TRIAL(rigs, removing_keeps_the_rest_shape)
{
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        const document_t *rigged = model_random(arena, seed, true);
        findings_t findings = {.arena = arena};
        const document_t *bare = model_reread(arena, document_remove_rig(arena, rigged, &findings));
        expect_same_shape(arena, rigged, bare);
        EXPECT_NEAR(camera_target(arena, bare), camera_target(arena, rigged), CLOSE);
        EXPECT_PART(findings_find(&findings, "rig_replaced")->message, "rig of 5 joints");
        EXPECT_NO_PART(model_saved_json(arena, bare), "JOINTS_0");
        cr_assert(bare->skins.count == 0 && bare->clips.items[0].channel_count == 1);
        cr_expect_str_eq(bare->nodes.items[bare->clips.items[0].channels[0].node].name, "node 11");
        for (int n = 1; n <= JOINTS; n++)
            if (rigged->nodes.items[n].mesh < 0)
                EXPECT_NO_PART(model_saved_json(arena, bare), arena_format(arena, "'node %d'", n));
    }
}

TRIAL(rigs, removing_renumbers_nothing_under_an_unknown_extension)
{
    document_t *rigged = model_random(arena, 0, true);
    rigged->foreign.extension = "ACME_x";
    rigged->nodes.items[1].mesh = rigged->nodes.items[1].skin = -1;
    findings_t findings = {.arena = arena};
    const document_t *bare = document_remove_rig(arena, rigged, &findings);
    model_check(arena, bare);
    cr_expect_str_eq(bare->nodes.items[11].name, "node 11");
    cr_expect_not(tree_of(arena, bare).shown[1]);
    EXPECT_PART(findings_find(&findings, "extension_stale")->message, "ACME_x");
}

TRIAL(rigs, new_weights_leave_joints_clips_and_shape)
{
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        const document_t *before = model_random(arena, seed, true);
        for (uint32_t pass = 0; pass < 2; pass++) {
            const gathered_t gathered = document_gather(arena, before, NULL);
            const found_skeleton_t skeleton = document_skeleton(arena, before);
            const rig_weights_t weights =
                random_weights(arena, &(uint32_t){pass}, gathered.soup.point_count, JOINTS, 4);
            findings_t findings = {.arena = arena};
            const document_t *after =
                model_reread(arena, document_replace_weights(arena, before, &gathered, &skeleton, weights, &findings));
            expect_same_shape(arena, before, after);
            expect_bound_at_rest(arena, after);
            expect_weights(arena, before, weights, after);
            cr_expect_eq(findings_find(&findings, "skin_rebound") != NULL, pass == 0);
            cr_expect_eq(after->clips.items[0].channel_count, 2);
            for (int n = 1; n <= JOINTS; n++)
                cr_expect_arr_eq(&after->nodes.items[n].local, &before->nodes.items[n].local, sizeof(transform_t));
            before = after;
        }
    }
}

TRIAL(rigs, a_skeleton_is_read_through_plain_nodes_and_has_its_tips)
{
    const char *members =
        TRIANGLE ",'skins':[{'joints':[2,0]}],'nodes':[{'children':[1],'scale':[2,2,2]},{'children':[2]},"
                 "{'name':'hand','translation':[1,0,0],'children':[3,4]},"
                 "{'name':'hand_end','translation':[0,1,0]},{'name':'sword','mesh':0}]";
    const document_t *document = model_parse(arena, model_glb(arena, members, (bytes_t){0}));
    const found_skeleton_t skeleton = document_skeleton(arena, document);
    cr_assert(skeleton.joint_count == 2 && skeleton.joints[1].joint.parent == 0 &&
              skeleton.joints[1].marker_count == 1);
    EXPECT_NEAR(skeleton.joints[1].markers[0], v3(2, 2, 0), 0);
    const gathered_t gathered = document_gather(arena, document, NULL);
    cr_expect_eq(weight_on(document_weights(arena, document, &gathered, &skeleton), 2, 1), 1);
    EXPECT_NO_PART(model_saved_json(arena, document_remove_rig(arena, document, &(findings_t){.arena = arena})),
                   "hand");
}

TRIAL(rigs, the_checker_notices_broken_documents)
{
    const document_t *sound = model_random(arena, 0, true);
    document_t *broken[4];
    for (int i = 0; i < COUNT_OF(broken); i++)
        broken[i] = document_derive(arena, sound);
    broken[0]->nodes.items[11].parent = 11;
    broken[1]->nodes.items[11].mesh = 0;
    broken[2]->nodes.items[3].local.scale.x = NAN;
    broken[3]->meshes.count = 2;
    for (int i = 0; i < COUNT_OF(broken); i++)
        cr_expect_not_null(document_check(arena, broken[i]), "case %d", i);
    cr_expect_null(document_check(arena, sound));
}
