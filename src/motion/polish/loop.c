// The cut is found as in Kovar, Gleicher and Pighin, "Motion graphs" (2002), and closed as in Bollo, "Inertialization"
// (2018).
#include "motion/polish/loop.h"

#include "measure/motion.h"
#include "measure/motion_tracks.h"
#include "motion/polish/easing.h"

enum { MOST_CANDIDATES = 600 };       // frames that are tried as a cycle's start
static const float NEAR_STEPS = 2.5f; // the ends of a loop are within this many of its largest steps
static const float NEAR_SHARE = 0.3f; // and within this share of the furthest that it gets from its start
static const float DRIFT = 0.08f;     // in sizes: less travel over a lap is not meant
static const float VEER = 0.17f;      // nor is a turn of fewer radians
static const float MEET_TIME = 0.2f;  // seconds either side of the seam, over which velocities are brought together
static const float KINKED = 0.9f;     // the share of the largest ordinary swerve from which that is done
static const float SHORTEST_CYCLE = 0.25f, LONGEST_CYCLE = 4; // seconds
static const float LONGER_COST = 0.02f; // a second, added to a cycle's mismatch, so that one stride beats two

bool motion_seems_loop(const puppet_t *puppet, const motion_t *motion)
{
    const int lap = motion->frame_count - 1;
    float furthest = 0;
    for (int f = 1; f < lap; f++)
        furthest = greater(furthest, frames_apart(puppet, motion, 0, f));
    const seam_t seam = motion_seam(puppet, motion);
    return lap > 3 && seam.gap <= NEAR_STEPS * seam.step &&
           (seam.gap < NEAR_SHARE * furthest ||
            (loop_surplus(puppet, motion) < 0 && seam.gap < 2 * NEAR_SHARE * furthest));
}

int loop_surplus(const puppet_t *puppet, const motion_t *motion)
{
    const int lap = motion->frame_count - 1;
    if (lap < 4)
        return 0;
    const float before = frames_apart(puppet, motion, lap - 2, lap - 1),
                last = frames_apart(puppet, motion, lap - 1, lap);
    const float gap = frames_apart(puppet, motion, lap, 0), first = frames_apart(puppet, motion, 0, 1);
    const float usual = lesser(before, first);
    if (greater(last, gap) < 0.1f * usual)
        return 1;
    // One frame short, the gap is a step like those on either side of it, and in line with them.
    const bool is_step = gap > 0.5f * lesser(last, first) && gap < 1.5f * greater(last, first);
    return is_step && frames_apart(puppet, motion, lap - 1, 0) > 1.3f * gap &&
                   frames_apart(puppet, motion, lap, 1) > 1.3f * gap
               ? -1
               : 0;
}

// Each frame's tips, as seen from its own pelvis over the ground.
static vec3 *shapes_of(arena_t *arena, const puppet_t *puppet, const motion_t *motion)
{
    vec3 *shapes = NEW(arena, vec3, (size_t)motion->frame_count * (size_t)puppet->bone_count), *shape = shapes;
    for (int f = 0; f < motion->frame_count; f++) {
        const posture_t *posture = motion_frame(motion, f), pelvis = posture[puppet->pelvis];
        const stead_t back = stead_inverse((stead_t){v3_level(pelvis.place), turn_yaw(pelvis.turn)});
        for (int b = 0; b < puppet->bone_count; b++, shape++)
            if (bone_has_track(puppet, b) && !puppet->bones[b].role.digit)
                *shape = stead_point(back, bone_point(puppet, posture, b, puppet->bones[b].tip));
    }
    return shapes;
}

static float shapes_apart(const vec3 *shapes, int width, int one, int other)
{
    float sum = 0;
    for (int b = 0; b < width; b++)
        sum += v3_distance_squared(shapes[(size_t)one * (size_t)width + (size_t)b],
                                   shapes[(size_t)other * (size_t)width + (size_t)b]);
    return sqrtf(sum);
}

bool motion_find_cycle(arena_t *arena, const puppet_t *puppet, const motion_t *motion, int *first, int *last)
{
    arena_t *scratch = arena_open(arena);
    const vec3 *shapes = shapes_of(scratch, puppet, motion);
    const int ahead = frames_in(motion, 0.05f), end = motion->frame_count - ahead, width = puppet->bone_count;
    float best = INFINITY;
    for (int from = 0; from < end; from += 1 + end / MOST_CANDIDATES) {
        float furthest = 0;
        for (int to = from + 1; to < end && to - from <= frames_in(motion, LONGEST_CYCLE); to++) {
            const float apart = shapes_apart(shapes, width, from, to); // the frames after them stand for velocity
            const float both = (apart + shapes_apart(shapes, width, from + ahead, to + ahead)) / 2;
            furthest = greater(furthest, apart);
            if (to - from < frames_in(motion, SHORTEST_CYCLE) || both >= NEAR_SHARE * furthest)
                continue;
            const float cost = both / furthest + LONGER_COST * (float)(to - from) / motion->rate;
            if (cost < best) {
                best = cost;
                *first = from;
                *last = to;
            }
        }
    }
    arena_close(scratch);
    return isfinite(best);
}

// A change to a joint: a turn in its own frame, and a shift in its parent's.
typedef struct {
    vec3 turn, shift;
} change_t;

static change_t change_between(posture_t from, posture_t to)
{
    return (change_t){quat_to_turn(quat_multiply(quat_inverse(from.turn), to.turn)), v3_sub(to.place, from.place)};
}

static void apply(posture_t *joint, change_t change, float share)
{
    joint->turn = quat_multiply(joint->turn, quat_from_turn(v3_scale(change.turn, share)));
    joint->place = v3_step(joint->place, change.shift, share);
}

// What a lap ought to carry the body by. Turning about the pelvis leaves its travel as it is.
static stead_t intended_advance(const puppet_t *puppet, const motion_t *motion)
{
    const int lap = motion->frame_count - 1;
    const vec3 start = motion->postures[puppet->pelvis].place, end = motion_frame(motion, lap)[puppet->pelvis].place;
    const stead_t advance = motion_advance(puppet, motion, 0, lap);
    if (fabsf(advance.yaw) > VEER)
        return advance;
    const vec3 travel = v3_level(v3_sub(end, start));
    return (stead_t){.shift = v3_length(travel) > DRIFT * puppet->size ? travel : v3(0, 0, 0)};
}

// A frame of the next lap, as joints. A root or a control that the body leaves behind stays behind.
static posture_t *next_lap(arena_t *arena, const puppet_t *puppet, const motion_t *motion, stead_t advance, int frame)
{
    posture_t *posture = COPY(arena, posture_t, motion_frame(motion, frame), puppet->bone_count);
    for (int b = 0; b < puppet->bone_count; b++) {
        const posture_t start = motion->postures[b], end = motion_frame(motion, motion->frame_count - 1)[b];
        const posture_t moved = stead_bone(advance, start);
        const float if_carried = v3_distance(moved.place, end.place) + puppet->size * quat_angle(moved.turn, end.turn);
        const float if_left = v3_distance(start.place, end.place) + puppet->size * quat_angle(start.turn, end.turn);
        if (bone_carries(puppet, puppet->pelvis, b) || if_carried < if_left)
            posture[b] = stead_bone(advance, posture[b]);
    }
    posture_to_joints(puppet, posture);
    return posture;
}

static void close_gap(arena_t *arena, const puppet_t *puppet, motion_t *motion, stead_t advance)
{
    const int lap = motion->frame_count - 1;
    const posture_t *wanted = next_lap(arena, puppet, motion, advance, 0);
    motion_to_joints(puppet, motion);
    for (int b = 0; b < puppet->bone_count; b++) {
        const change_t gap = change_between(motion_frame(motion, lap)[b], wanted[b]);
        for (int f = 1; f <= lap; f++)
            apply(&motion_frame(motion, f)[b], gap, (float)f / (float)lap);
    }
    motion_of_joints(puppet, motion);
}

// Bends each curve on both sides of the seam, which stays where it is, so that the steps into and out of it are equal.
static void close_kink(arena_t *arena, const puppet_t *puppet, motion_t *motion, stead_t advance)
{
    const int lap = motion->frame_count - 1, reach = clamp_int(frames_in(motion, MEET_TIME), 2, lap / 2);
    const posture_t *after = next_lap(arena, puppet, motion, advance, 1);
    motion_to_joints(puppet, motion);
    for (int b = 0; b < puppet->bone_count; b++) {
        const posture_t seam = motion_frame(motion, lap)[b];
        const change_t in = change_between(motion_frame(motion, lap - 1)[b], seam),
                       out = change_between(seam, after[b]);
        const change_t kink = {v3_sub(in.turn, out.turn), v3_sub(in.shift, out.shift)};
        const quat unturn = quat_multiply(motion->postures[b].turn, quat_inverse(seam.turn));
        for (int k = 1; k < reach; k++) {
            const float share = 0.5f * (float)k * square((float)(reach - k) / (float)(reach - 1));
            apply(&motion_frame(motion, lap - k)[b], kink, share);
            apply(&motion_frame(motion, k)[b], (change_t){kink.turn, quat_rotate(unturn, kink.shift)}, share);
        }
    }
    motion_of_joints(puppet, motion);
}

void motion_close_loop(arena_t *arena, const puppet_t *puppet, motion_t *motion)
{
    if (motion->frame_count < 2)
        return;
    arena_t *scratch = arena_open(arena);
    const stead_t advance = intended_advance(puppet, motion);
    close_gap(scratch, puppet, motion, advance);
    if (motion->frame_count > 4 && seam_ratio(motion_seam(puppet, motion)) > KINKED)
        close_kink(scratch, puppet, motion, advance);
    arena_close(scratch);
}
