// Noise is filtered as in Savitzky and Golay, "Smoothing and differentiation of data" (1964).
#include "motion/polish/curves.h"

#include "measure/motion.h"
#include "measure/motion_tracks.h"
#include "motion/polish/easing.h"

enum { LONGEST_SPIKE = 2, FEWEST_FRAMES = 12 };
static const float SPREAD_TIME = 0.12f; // seconds either side of a jump
static const float SMOOTH_TIME = 0.05f; // seconds either side of a frame that is smoothed
static const float IMPACT = 4;          // standard deviations of jitter from which a corner is meant
static const float SHAKE = 0.04f;       // radians: so much jitter is a shiver that is meant
static const float ASTRAY = 0.1f;       // in sizes: the least that a stray first frame lies from the second
static const float ASTRAY_STEPS = 6;    // and in steps like the next

// One of a joint's two curves, in a motion that has been through `motion_to_joints`.
typedef struct {
    motion_t *joints;
    int bone;
    bool shifts;
    float size;
    track_t track; // as it was
} curve_t;

// `change` is in the track's units. A loop's ends are one frame.
static void nudge(const curve_t *curve, int frame, vec3 change)
{
    const int lap = curve->track.count;
    if (!curve->track.loop && (frame < 0 || frame > lap))
        return;
    for (int f = contact_frame(curve->joints, curve->track.loop, frame); f <= lap;
         f += curve->track.loop ? lap : lap + 1) {
        posture_t *joint = &motion_frame(curve->joints, f)[curve->bone];
        if (curve->shifts)
            joint->place = v3_step(joint->place, change, curve->size / 2);
        else
            joint->turn = quat_multiply(joint->turn, quat_from_turn(change));
    }
}

// How many frames after a jump the curve jumps back, or 0.
static int spike_length(const track_t *track, int step, vec3 pop)
{
    for (int k = 1; k <= LONGEST_SPIKE && step + k < track->count; k++)
        if (v3_length(v3_add(pop, track_pop(track, step + k))) < v3_length(pop) / 2)
            return k;
    return 0;
}

static void bridge(const curve_t *curve, int from, int to)
{
    const posture_t start = motion_frame(curve->joints, from)[curve->bone],
                    end = motion_frame(curve->joints, to)[curve->bone];
    for (int f = from + 1; f < to; f++) {
        posture_t *joint = &motion_frame(curve->joints, f)[curve->bone];
        const float share = (float)(f - from) / (float)(to - from);
        if (curve->shifts)
            joint->place = v3_lerp(start.place, end.place, share);
        else
            joint->turn = quat_slerp(start.turn, end.turn, share);
    }
}

static bool mend_pops(arena_t *arena, const curve_t *curve)
{
    (void)arena;
    const int reach = frames_in(curve->joints, SPREAD_TIME);
    bool mended = false;
    for (int step = 0; step < curve->track.count; step++) {
        const vec3 pop = track_pop(&curve->track, step);
        if (v3_length(pop) == 0)
            continue;
        const int spike = spike_length(&curve->track, step, pop);
        if (spike)
            bridge(curve, step, step + spike + 1);
        for (int k = 0; k < reach && !spike; k++) {
            const float share = fade_out(0.5f + ((float)k + 0.5f) / (float)(2 * reach));
            nudge(curve, step - k, v3_scale(pop, share));
            nudge(curve, step + 1 + k, v3_scale(pop, -share));
        }
        step += spike;
        mended = true;
    }
    return mended;
}

// From a frame to the parabola that best fits those within `reach` of it.
static vec3 to_parabola(const track_t *track, int frame, int reach)
{
    const float m = (float)reach, total = (2 * m + 3) * (2 * m + 1) * (2 * m - 1);
    vec3 both = {{0}}, sum = {{0}};
    for (int k = 1; k <= reach; k++) {
        both = v3_add(both, v3_sub(track_step(track, frame + k - 1), track_step(track, frame - k)));
        sum = v3_step(sum, both, (9 * m * (m + 1) - 3 - 15 * square((float)k)) / total);
    }
    return sum;
}

static bool mend_noise(arena_t *arena, const curve_t *curve)
{
    const float jitter = track_noise(arena, &curve->track), noise = jitter < SHAKE ? jitter : 0;
    const int reach = frames_in(curve->joints, SMOOTH_TIME) + 1, count = curve->track.count;
    for (int f = 0; f < count && noise > 0; f++) {
        const vec3 change = to_parabola(&curve->track, f,
                                        curve->track.loop ? reach : clamp_int(f < count - f ? f : count - f, 0, reach));
        nudge(curve, f, v3_scale(change, fade_out(greater(v3_length(change) / (IMPACT * noise) - 1, 0))));
    }
    return noise > 0;
}

static bool mend_curves(arena_t *arena, const puppet_t *puppet, motion_t *motion, bool loop,
                        bool (*mend)(arena_t *, const curve_t *))
{
    arena_t *scratch = arena_open(arena);
    motion_t joints = motion_copy(scratch, motion);
    motion_to_joints(puppet, &joints);
    bool mended = false;
    for (int i = 0; i < 2 * puppet->bone_count; i++)
        if (bone_has_track(puppet, i / 2))
            mended |= mend(scratch, &(curve_t){&joints, i / 2, i % 2, puppet->size,
                                               track_of(scratch, puppet, &joints, i / 2, i % 2, loop)});
    if (mended) {
        motion_of_joints(puppet, &joints);
        memcpy(motion->postures, joints.postures,
               (size_t)motion->frame_count * (size_t)motion->bone_count * sizeof(posture_t));
    }
    arena_close(scratch);
    return mended;
}

bool motion_mend_pops(arena_t *arena, const puppet_t *puppet, motion_t *motion, bool loop)
{
    return mend_curves(arena, puppet, motion, loop, mend_pops);
}

bool motion_mend_noise(arena_t *arena, const puppet_t *puppet, motion_t *motion, bool loop)
{
    return mend_curves(arena, puppet, motion, loop, mend_noise);
}

bool motion_starts_astray(const puppet_t *puppet, const motion_t *motion)
{
    return motion->frame_count >= FEWEST_FRAMES &&
           frames_apart(puppet, motion, 0, 1) >
               greater(ASTRAY * puppet->size, ASTRAY_STEPS * frames_apart(puppet, motion, 1, 2));
}
