#include "motion/retarget/journey.h"

#include "motion/polish/travel.h"

static const float DRIFT = 0.08f;     // in body sizes: less travel over a loop is not meant
static const float LOCOMOTION = 0.5f; // in body sizes: what covers less ground, and is no loop, is a lunge or a fall

void journey_start_at_origin(arena_t *arena, const puppet_t *puppet, motion_t *motion, bool loop)
{
    const stead_t back = stead_inverse(course_of_motion(arena, puppet, motion, loop).steads[0]);
    for (size_t i = 0; i < (size_t)motion->frame_count * (size_t)motion->bone_count; i++)
        motion->postures[i] = stead_bone(back, motion->postures[i]);
}

void journey_settle(arena_t *arena, const puppet_t *puppet, motion_t *motion, contacts_t *contacts, travel_t wanted,
                    clip_terms_t *terms)
{
    const bool on_treadmill = v3_length(contacts->pace.velocity) > 0 || contacts->pace.turning != 0;
    course_t course = on_treadmill ? course_of_pace(arena, motion, contacts->pace)
                                   : course_of_motion(arena, puppet, motion, contacts->loop);
    const float distance = v3_length(course.pace.velocity) * motion_duration(motion);
    if (!on_treadmill && contacts->loop && course.pace.turning == 0 && distance < DRIFT * puppet->size)
        course = course_of_pace(arena, motion, (pace_t){0});
    terms->travel = on_treadmill ? TRAVEL_IN_PLACE : motion_travel(puppet, motion, &course);
    terms_set_pace(terms, course.pace, motion_duration(motion));
    // A game that moves the body at an even pace leaves its feet planted only if the course is steady.
    const bool is_locomotion = course.steady && (contacts->loop || distance > LOCOMOTION * puppet->size);
    if (!course.moves || (wanted == TRAVEL_UNKNOWN && !is_locomotion))
        return;
    if (!on_treadmill)
        motion_remove_course(puppet, motion, &course);
    if (wanted == TRAVEL_ROOT)
        motion_add_course(puppet, motion, &course);
    terms->travel = wanted == TRAVEL_ROOT ? TRAVEL_ROOT : TRAVEL_IN_PLACE;
    contacts->pace = wanted == TRAVEL_ROOT ? (pace_t){0} : course.pace;
}
