#include "motion/polish/travel.h"

#include "motion/polish/easing.h"

// Lengths are in sizes, and angles in radians.
static const float SWAY = 0.12f;          // that the hips stray from a course without changing it
static const float TWIST = 0.6f;          // and that they turn from it
static const float VEER = 0.17f;          // a turn over the whole clip that is not meant
static const float OFF_ORIGIN = 0.25f;    // a body that starts further away was not made at the origin
static const float OFF_FORWARD = 0.9f;    // nor one that starts turned further
static const float UPRIGHT = 0.5f;        // the cosine of a tilt past which the hips have no heading of their own
static const float FASTEST_TURN = 3 * PI; // a second
static const float SMOOTH_TIME = 0.5f;    // seconds: about a stride
static const float ROUNDING = 1e-3f;

// Unwrapped. While the body tumbles, its heading follows its spin about the upright.
static float *headings_of(arena_t *arena, const motion_t *motion, int bone)
{
    float *yaws = NEW(arena, float, motion->frame_count);
    for (int f = 0; f < motion->frame_count; f++) {
        const quat turn = motion_frame(motion, f)[bone].turn;
        const quat before = motion_frame(motion, f ? f - 1 : 0)[bone].turn;
        yaws[f] = f ? yaws[f - 1] + quat_to_turn(quat_multiply(turn, quat_inverse(before))).y : turn_yaw(turn);
        if (quat_rotate(turn, v3(0, 1, 0)).y > UPRIGHT)
            yaws[f] += remainderf(turn_yaw(turn) - yaws[f], 2 * PI);
    }
    return yaws;
}

// Halfway between a heading that lags and one that leads, neither of which turns too fast.
static void bound_turning(arena_t *arena, const motion_t *motion, float *yaws)
{
    const float most = FASTEST_TURN / motion->rate;
    const int last = motion->frame_count - 1;
    float *leading = COPY(arena, float, yaws, motion->frame_count);
    for (int f = 1; f <= last; f++) {
        yaws[f] = clamp(yaws[f], yaws[f - 1] - most, yaws[f - 1] + most);
        leading[last - f] = clamp(leading[last - f], leading[last - f + 1] - most, leading[last - f + 1] + most);
    }
    for (int f = 0; f <= last; f++)
        yaws[f] = (yaws[f] + leading[f]) / 2;
}

static bool bone_travels(const puppet_t *puppet, const motion_t *motion, int bone)
{
    const posture_t start = motion->postures[bone], end = motion_frame(motion, motion->frame_count - 1)[bone];
    return v3_length(v3_level(v3_sub(end.place, start.place))) > SWAY / 2 * puppet->size ||
           fabsf(turn_yaw(quat_multiply(end.turn, quat_inverse(start.turn)))) > VEER;
}

static stead_t stead_under(const puppet_t *puppet, const motion_t *motion, int bone, int frame, float yaw)
{
    const vec3 rest = quat_rotate(yaw_turn(yaw), puppet->bones[bone].head);
    return (stead_t){v3_level(v3_sub(motion_frame(motion, frame)[bone].place, rest)), yaw};
}

static void keep_pace(course_t *course, const motion_t *motion, stead_t start)
{
    for (int f = 0; f < motion->frame_count; f++)
        course->steads[f] = stead_after(start, pace_stead(course->pace, (float)f / motion->rate));
}

course_t course_of_pace(arena_t *arena, const motion_t *motion, pace_t pace)
{
    course_t course = {NEW(arena, stead_t, motion->frame_count), pace, true,
                       v3_length(pace.velocity) > 0 || pace.turning != 0};
    keep_pace(&course, motion, (stead_t){.yaw = 0});
    return course;
}

static stead_t *smoothed_steads(arena_t *arena, const puppet_t *puppet, const motion_t *motion, int bone, float *yaws)
{
    const float seconds = bone == puppet->pelvis ? SMOOTH_TIME : 0;
    stead_t *steads = NEW(arena, stead_t, motion->frame_count);
    float *values = NEW(arena, float, motion->frame_count);
    if (seconds > 0)
        values_blur(arena, motion, false, seconds, yaws);
    bound_turning(arena, motion, yaws);
    for (int f = 0; f < motion->frame_count; f++)
        steads[f] = stead_under(puppet, motion, bone, f, yaws[f]);
    for (int axis = 0; axis < 3 && seconds > 0; axis += 2) {
        for (int f = 0; f < motion->frame_count; f++)
            values[f] = steads[f].shift.at[axis];
        values_blur(arena, motion, false, seconds, values);
        for (int f = 0; f < motion->frame_count; f++)
            steads[f].shift.at[axis] = values[f];
    }
    return steads;
}

// A clip that was made at the origin, facing forward, keeps its stance. One that walks off the way that its hips point
// faces that way.
static stead_t start_of(const puppet_t *puppet, const stead_t *steads, int count, float turn)
{
    const vec3 travel = v3_sub(steads[count - 1].shift, steads[0].shift);
    const float way = atan2f(travel.x, travel.z);
    stead_t start = steads[0];
    if (turn == 0 && v3_length(travel) > 2 * SWAY * puppet->size &&
        fabsf(remainderf(way - start.yaw, 2 * PI)) < TWIST / 2)
        start.yaw += remainderf(way - start.yaw, 2 * PI);
    else if (fabsf(start.yaw) < OFF_FORWARD)
        start.yaw = 0;
    if (v3_length(start.shift) < OFF_ORIGIN * puppet->size)
        start.shift = v3(0, 0, 0);
    return start;
}

course_t course_of_motion(arena_t *arena, const puppet_t *puppet, const motion_t *motion, bool loop)
{
    const int last = motion->frame_count - 1;
    const int bone = puppet->root >= 0 && bone_travels(puppet, motion, puppet->root) ? puppet->root : puppet->pelvis;
    float *yaws = headings_of(arena, motion, bone);
    const float whole = yaws[last] - yaws[0];
    const bool stays_up = quat_rotate(motion_frame(motion, last)[bone].turn, v3(0, 1, 0)).y > UPRIGHT;
    const float turn = fabsf(whole) > (loop || bone == puppet->root ? VEER : TWIST / 2) && stays_up ? whole : 0;
    const stead_t *steads = smoothed_steads(arena, puppet, motion, bone, yaws);
    const stead_t start = start_of(puppet, steads, last + 1, turn);
    const vec3 from = motion->postures[bone].place, to = motion_frame(motion, last)[bone].place;
    stead_t advance = {v3_level(v3_sub(to, quat_rotate(yaw_turn(turn), from))), turn};
    if (turn == 0 && v3_length(advance.shift) < (loop ? ROUNDING : SWAY) * puppet->size)
        advance.shift = v3(0, 0, 0);
    const stead_t own = stead_after(stead_inverse(start), stead_after(advance, start));
    course_t course = course_of_pace(arena, motion, pace_to(own, motion_duration(motion)));
    keep_pace(&course, motion, start);
    float strays = 0, twists = 0;
    const vec3 aside = v3_sub(start.shift, steads[0].shift);
    for (int f = 0; f <= last; f++) {
        strays = greater(strays, v3_distance(v3_add(steads[f].shift, aside), course.steads[f].shift));
        twists = greater(twists, fabsf(steads[f].yaw - steads[0].yaw - course.steads[f].yaw + start.yaw));
    }
    const bool turns = stays_up && (twists > TWIST || turn != 0);
    if (loop || (strays < SWAY * puppet->size && twists < TWIST && turn == 0))
        return course;
    for (int f = 0; f <= last; f++)
        course.steads[f] =
            (stead_t){v3_add(steads[f].shift, aside), start.yaw + (turns ? steads[f].yaw - steads[0].yaw : 0)};
    course.steady = false;
    course.moves = true;
    return course;
}

travel_t motion_travel(const puppet_t *puppet, const motion_t *motion, const course_t *course)
{
    if (!course->moves)
        return TRAVEL_IN_PLACE;
    return puppet->root >= 0 && bone_travels(puppet, motion, puppet->root) ? TRAVEL_ROOT : TRAVEL_HIPS;
}

void motion_remove_course(const puppet_t *puppet, motion_t *motion, const course_t *course)
{
    for (int b = 0; b < puppet->bone_count; b++) {
        const bool goes_along = bone_carries(puppet, puppet->pelvis, b) || bone_travels(puppet, motion, b);
        for (int f = 0; f < motion->frame_count; f++) {
            posture_t *bone = &motion_frame(motion, f)[b];
            if (b == puppet->root)
                *bone = (posture_t){QUAT_IDENTITY, puppet->bones[b].head};
            else if (goes_along)
                *bone = stead_bone(stead_inverse(course->steads[f]), *bone);
        }
    }
}

void motion_add_course(const puppet_t *puppet, motion_t *motion, const course_t *course)
{
    for (int f = 0; f < motion->frame_count; f++) {
        posture_t *posture = motion_frame(motion, f);
        if (puppet->root >= 0)
            posture[puppet->root] = (posture_t){QUAT_IDENTITY, puppet->bones[puppet->root].head};
        for (int b = 0; b < puppet->bone_count; b++)
            posture[b] = stead_bone(course->steads[f], posture[b]);
    }
}
