#include "trial.h"

#include "doc/transform.h"
#include "pose/motion.h"
#include "samples/export.h"

static const document_t *turned_sample(arena_t *arena, sample_kind_t plan, uint32_t *seed)
{
    sample_options_t settings = sample_defaults();
    settings.triangles = 2000;
    const sample_t sample = sample_make(arena, plan, &settings);
    const quat turn = quat_from_angle(v3(0, 1, 0), PI / 2 * (float)trial_below(seed, 4));
    return document_transform(arena, sample_rigged_document(arena, &sample),
                              (similarity_t){3, turn, trial_point(seed)});
}

TRIAL(puppet, postures_come_back_from_a_take_and_limbs_reach)
{
    uint32_t seed = 3;
    for (sample_kind_t i = 0; i <= SAMPLE_AQUATIC; i++) {
        const document_t *document = turned_sample(arena, i, &seed);
        const known_rig_t rig = recover_rig(arena, document);
        const puppet_t puppet = puppet_of(arena, document, &rig);
        const motion_t motion = motion_at_rest(arena, &puppet, 1, 30);
        posture_t *posture = motion.postures;
        cr_expect(fabsf(posture_lowest(&puppet, posture)) < 1e-3f * puppet.size, "%s", sample_name(i));
        cr_expect(puppet.bones[puppet.pelvis].end - puppet.pelvis >= puppet.bone_count - 1, "%s", sample_name(i));
        posture_turn(&puppet, posture, puppet.pelvis, trial_rotation(&seed));
        for (int l = 0; l < puppet.limbs.count; l++) {
            const puppet_limb_t *limb = &puppet.limbs.items[l];
            const vec3 goal = v3_step(posture[limb->first].place, v3_unit(trial_point(&seed)), 0.8f * limb->length);
            if (limb->first == limb->last)
                continue;
            cr_expect(limb_reach(&puppet, posture, limb, goal) < 1e-4f * puppet.size, "%s, limb %d", sample_name(i), l);
            limb_point(&puppet, posture, limb, trial_point(&seed));
            EXPECT_NEAR(bone_point(&puppet, posture, limb->end, limb->grip), goal, 1e-4f * puppet.size);
        }
        take_t take = take_at_rest(arena, document, 1, 30);
        take_set_motion(arena, document, &puppet, &motion, &take);
        const posture_t *back = motion_of_take(arena, document, &puppet, &take).postures;
        for (int b = 0; b < puppet.bone_count; b++) {
            const int node = puppet.bones[b].node;
            EXPECT_NEAR(back[b].place, posture[b].place, 1e-4f * puppet.size);
            cr_expect(quat_angle(back[b].turn, posture[b].turn) < 1e-3f);
            EXPECT_NEAR(take.frames[0].locals[node].translation, document->nodes.items[node].local.translation, 0);
        }
    }
}
