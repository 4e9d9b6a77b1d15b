#include "motion/polish/transition.h"

#include "motion/polish/easing.h"
#include "motion/polish/plant.h"
#include "motion/polish/travel.h"

static const float STEP_HEIGHT = 0.25f; // of the way that a foot has to go
static const float HIGHEST_STEP = 0.1f; // in lengths of its leg

// Takes the travel out, and returns its pace.
static pace_t bring_in_place(draft_t *draft)
{
    if (draft->terms.travel <= TRAVEL_IN_PLACE)
        return contacts_of_terms(draft->arena, draft->document, draft->puppet, &draft->motion, &draft->terms).pace;
    const course_t course = course_of_motion(draft->arena, draft->puppet, &draft->motion, draft->terms.loop);
    motion_remove_course(draft->puppet, &draft->motion, &course);
    return course.pace;
}

// Feet go straight from their places in one clip to those in the other, and lift to do it.
static void step_across(const puppet_t *puppet, const posture_t *from, const posture_t *to, float share,
                        posture_t *blend)
{
    for (int l = 0; l < puppet->limbs.count; l++) {
        const puppet_limb_t *limb = &puppet->limbs.items[l];
        if (puppet->bones[limb->first].role.part != PART_LEG)
            continue;
        const vec3 start = limb_grip(puppet, from, limb), end = limb_grip(puppet, to, limb);
        vec3 goal = v3_lerp(start, end, share);
        goal.y += 4 * share * (1 - share) *
                  lesser(STEP_HEIGHT * v3_length(v3_level(v3_sub(end, start))), HIGHEST_STEP * limb->length);
        limb_reach(puppet, blend, limb, goal);
    }
}

// Blends scales, morph weights and the nodes that are no joints.
static void blend_poses(const document_t *document, const pose_t *from, const pose_t *to, float share, pose_t *blend)
{
    for (int n = 0; n < document->nodes.count; n++) {
        const transform_t a = from->locals[n], b = to->locals[n];
        blend->locals[n] = (transform_t){v3_lerp(a.translation, b.translation, share),
                                         quat_slerp(a.rotation, b.rotation, share), v3_lerp(a.scale, b.scale, share)};
        for (int t = 0;
             blend->morph_weights[n] && t < document->meshes.items[document->nodes.items[n].mesh].target_count; t++)
            blend->morph_weights[n][t] = lerp(from->morph_weights[n][t], to->morph_weights[n][t], share);
    }
}

// A loop plays on past its end, and plays before its start, so velocities meet as well as poses.
draft_t draft_transition(draft_t *from, draft_t *to, float seconds)
{
    const puppet_t *puppet = from->puppet;
    const float rate = from->motion.rate;
    const int steps = frames_in(&from->motion, seconds);
    if (to->motion.rate != rate && to->motion.frame_count > 1)
        draft_retime(to, motion_duration(&to->motion), rate);
    const pace_t leaving = bring_in_place(from), arriving = bring_in_place(to);
    draft_t draft = {from->arena,
                     from->document,
                     puppet,
                     take_at_rest(from->arena, from->document, steps + 1, rate),
                     motion_at_rest(from->arena, puppet, steps + 1, rate),
                     .terms = {.travel = from->terms.travel > TRAVEL_IN_PLACE ? from->terms.travel : to->terms.travel,
                               .airborne = from->terms.airborne || to->terms.airborne}};
    course_t course = course_of_pace(draft.arena, &draft.motion, leaving);
    for (int f = 0; f <= steps; f++) {
        const float share = 1 - fade_out((float)f / (float)steps);
        const int a = contact_frame(&from->motion, from->terms.loop, from->motion.frame_count - 1 + f);
        const int b = contact_frame(&to->motion, to->terms.loop, f - steps);
        posture_t *blend = motion_frame(&draft.motion, f);
        blend_poses(draft.document, &from->take.frames[a], &to->take.frames[b], share, &draft.take.frames[f]);
        posture_blend(puppet, motion_frame(&from->motion, a), motion_frame(&to->motion, b), share, blend);
        if (f > 0 && f < steps)
            step_across(puppet, motion_frame(&from->motion, a), motion_frame(&to->motion, b), share, blend);
        const pace_t pace = {v3_lerp(leaving.velocity, arriving.velocity, share),
                             lerp(leaving.turning, arriving.turning, share)};
        if (f > 0)
            course.steads[f] = stead_after(course.steads[f - 1], pace_stead(pace, 1 / rate));
    }
    if (!draft.terms.airborne && puppet->has_skin)
        plant(draft.arena, puppet, &draft.motion, &(contacts_t){.loop = false});
    if (draft.terms.travel > TRAVEL_IN_PLACE)
        motion_add_course(puppet, &draft.motion, &course);
    terms_set_pace(&draft.terms, pace_to(course.steads[steps], (float)steps / rate), (float)steps / rate);
    return draft;
}
