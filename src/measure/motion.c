#include "measure/motion.h"

#include "measure/motion_tracks.h"
#include "pose/limits.h"

enum { SUPPORT_SIDES = 16 };
static const float SUPPORT_HEIGHT = 0.03f; // in sizes: a point this low may bear weight
static const float BARE_SOLE = 0.04f;      // in sizes: how far a foot reaches round its joints, where it has no skin
static const float STANDING_TIME = 0.3f;   // seconds either way, over which a standing body's weight moves under
static const float STANDING_SWAY = 0.03f;  // this many sizes
static const float ROUNDING = 1e-4f;       // in sizes: the least step that a seam is held against

#define NO_FLAW ((flaw_t){.bone = -1})

static void note(flaw_t *flaw, const motion_t *motion, float amount, int bone, int frame)
{
    if (amount > flaw->worst)
        *flaw = (flaw_t){amount, flaw->mean, bone, (float)frame / motion->rate};
}

flaw_t motion_slide(const puppet_t *puppet, const motion_t *motion, const contacts_t *contacts)
{
    flaw_t flaw = NO_FLAW;
    for (int c = 0; c < contacts->spans.count; c++) {
        const contact_t span = contacts->spans.items[c];
        vec3 slid = {{0}};
        float most = 0;
        for (int f = span.first; f < span.last; f++) {
            slid = v3_add(slid, sole_slip(puppet, motion, contacts, span.limb, f).shift);
            most = greater(most, v3_length(slid));
            note(&flaw, motion, most, puppet->limbs.items[span.limb].end, contact_frame(motion, contacts->loop, f + 1));
        }
        flaw.mean += most / (float)contacts->spans.count;
    }
    return flaw;
}

flaw_t motion_penetration(const puppet_t *puppet, const motion_t *motion)
{
    flaw_t flaw = NO_FLAW;
    for (int f = 0; f < motion->frame_count; f++) {
        float deepest = 0;
        for (int p = 0; p < puppet->outline.count; p++) {
            const float depth = -outline_height(puppet, motion_frame(motion, f), p);
            deepest = greater(deepest, depth);
            note(&flaw, motion, depth, puppet->outline.items[p].bones[0], f);
        }
        flaw.mean += deepest / (float)motion->frame_count;
    }
    return flaw;
}

static vec3 weight_at(const puppet_t *puppet, const motion_t *motion, const contacts_t *contacts, int frame)
{
    const posture_t *posture = motion_frame(motion, contact_frame(motion, contacts->loop, frame));
    return stead_point(contact_stead(puppet, motion, contacts, frame), posture_balance(puppet, posture));
}

static bool stands_still(const puppet_t *puppet, const motion_t *motion, const contacts_t *contacts, int frame)
{
    const int reach = (int)ceilf(STANDING_TIME * motion->rate);
    if (!contacts->spans.count || (!contacts->loop && (frame < reach || frame + reach >= motion->frame_count)))
        return false;
    const vec3 weight = weight_at(puppet, motion, contacts, frame);
    for (int i = -2; i <= 2; i++)
        if (v3_distance(weight_at(puppet, motion, contacts, frame + i * reach / 2), weight) >
            STANDING_SWAY * puppet->size)
            return false;
    return true;
}

vec3 motion_overhang(const puppet_t *puppet, const motion_t *motion, const contacts_t *contacts, int frame)
{
    vec3 overhang = {{0}}, sides[SUPPORT_SIDES];
    if (!stands_still(puppet, motion, contacts, frame))
        return overhang;
    const posture_t *posture = motion_frame(motion, frame);
    const vec3 weight = posture_balance(puppet, posture);
    const float top =
        posture_lowest(puppet, posture) + SUPPORT_HEIGHT * puppet->size * (puppet->has_skin ? 1.0f : 2.0f);
    float outside[SUPPORT_SIDES];
    for (int s = 0; s < SUPPORT_SIDES; s++) {
        sides[s] = quat_rotate(yaw_turn(2 * PI * (float)s / SUPPORT_SIDES), v3(0, 0, 1));
        outside[s] = INFINITY;
    }
    for (int p = 0; p < puppet->outline.count; p++) {
        const vec3 point = outline_point(puppet, posture, p);
        for (int s = 0; s < SUPPORT_SIDES && point.y <= top; s++)
            outside[s] = lesser(outside[s], v3_dot(v3_sub(weight, point), sides[s]));
    }
    for (int s = 0; s < SUPPORT_SIDES; s++) {
        const float beyond = outside[s] - (puppet->has_skin ? 0 : BARE_SOLE * puppet->size);
        if (isfinite(beyond) && beyond > v3_length(overhang))
            overhang = v3_scale(sides[s], beyond);
    }
    return overhang;
}

flaw_t motion_imbalance(const puppet_t *puppet, const motion_t *motion, const contacts_t *contacts)
{
    flaw_t flaw = NO_FLAW;
    for (int f = 0; f < motion->frame_count; f++) {
        const float overhang = v3_length(motion_overhang(puppet, motion, contacts, f));
        note(&flaw, motion, overhang, puppet->pelvis, f);
        flaw.mean += overhang / (float)motion->frame_count;
    }
    return flaw;
}

flaw_t motion_breach(arena_t *arena, const puppet_t *puppet, const motion_t *motion)
{
    arena_t *scratch = arena_open(arena);
    const joint_limit_t *limits = limits_of(scratch, puppet);
    flaw_t flaw = NO_FLAW;
    for (int f = 0; f < motion->frame_count; f++) {
        float most = 0;
        for (int b = 0; b < puppet->bone_count; b++) {
            const quat bend = posture_bend(puppet, motion_frame(motion, f), b);
            const float angle = quat_angle(bend, limit_bend(&limits[b], bend));
            most = greater(most, angle > ROUNDING ? angle : 0);
            note(&flaw, motion, most, b, f);
        }
        flaw.mean += most / (float)motion->frame_count;
    }
    arena_close(scratch);
    return flaw;
}

flaw_t motion_pops(arena_t *arena, const puppet_t *puppet, const motion_t *motion, bool loop)
{
    arena_t *scratch = arena_open(arena);
    motion_t joints = motion_copy(scratch, motion);
    motion_to_joints(puppet, &joints);
    flaw_t flaw = NO_FLAW;
    for (int i = 0; i < 2 * puppet->bone_count; i++) {
        if (!bone_has_track(puppet, i / 2))
            continue;
        const track_t track = track_of(scratch, puppet, &joints, i / 2, i % 2, loop);
        for (int f = 0; f < track.count; f++) {
            const float pop = v3_length(track_pop(&track, f));
            note(&flaw, motion, pop, i / 2, f + 1);
            flaw.mean += pop / (float)track.count;
        }
    }
    arena_close(scratch);
    return flaw;
}

flaw_t motion_noise(arena_t *arena, const puppet_t *puppet, const motion_t *motion, bool loop)
{
    arena_t *scratch = arena_open(arena);
    motion_t joints = motion_copy(scratch, motion);
    motion_to_joints(puppet, &joints);
    flaw_t flaw = NO_FLAW;
    for (int b = 0; b < puppet->bone_count; b++) {
        const track_t track = track_of(scratch, puppet, &joints, b, false, loop);
        const float noise = bone_has_track(puppet, b) ? track_noise(scratch, &track) : 0;
        note(&flaw, motion, noise, b, 0);
        flaw.mean += noise / (float)puppet->bone_count;
    }
    arena_close(scratch);
    return flaw;
}

static vec3 tip_at(const puppet_t *puppet, const motion_t *motion, int bone, int frame)
{
    return bone_point(puppet, motion_frame(motion, frame), bone, puppet->bones[bone].tip);
}

static vec3 tip_step(const puppet_t *puppet, const motion_t *motion, int bone, int frame)
{
    return v3_sub(tip_at(puppet, motion, bone, frame + 1), tip_at(puppet, motion, bone, frame));
}

float frames_apart(const puppet_t *puppet, const motion_t *motion, int one, int other)
{
    const stead_t advance = motion_advance(puppet, motion, one, other);
    float most = 0;
    for (int b = 0; b < puppet->bone_count; b++)
        if (bone_has_track(puppet, b))
            most = greater(most, v3_distance(stead_point(advance, tip_at(puppet, motion, b, one)),
                                             tip_at(puppet, motion, b, other)));
    return most;
}

seam_t motion_seam(const puppet_t *puppet, const motion_t *motion)
{
    const int lap = motion->frame_count - 1;
    seam_t seam = {.step = ROUNDING * puppet->size, .swerve = ROUNDING * puppet->size, .bone = -1};
    for (int f = 0; f < lap; f++) {
        seam.step = greater(seam.step, frames_apart(puppet, motion, f, f + 1));
        for (int b = 0; b < puppet->bone_count && f > 0; b++)
            if (bone_has_track(puppet, b))
                seam.swerve = greater(seam.swerve,
                                      v3_distance(tip_step(puppet, motion, b, f), tip_step(puppet, motion, b, f - 1)));
    }
    const stead_t advance = motion_advance(puppet, motion, 0, lap);
    for (int b = 0; b < puppet->bone_count && lap > 0; b++) {
        if (!bone_has_track(puppet, b))
            continue;
        const float worst = seam_ratio(seam);
        const vec3 start = stead_point(advance, tip_at(puppet, motion, b, 0));
        const vec3 leaving = v3_sub(stead_point(advance, tip_at(puppet, motion, b, 1)), start);
        seam.gap = greater(seam.gap, v3_distance(start, tip_at(puppet, motion, b, lap)));
        seam.kink = greater(seam.kink, v3_distance(leaving, tip_step(puppet, motion, b, lap - 1)));
        seam.bone = seam_ratio(seam) > worst ? b : seam.bone;
    }
    return seam;
}

float seam_ratio(seam_t seam)
{
    return greater(seam.gap / seam.step, seam.kink / seam.swerve);
}
