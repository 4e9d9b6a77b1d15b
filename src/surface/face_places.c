#include "body/bearings.h"
#include "body/joints.h"
#include "surface/face.h"

static const float UPRIGHT = 0.95f; // cosine

static feature_hint_t place_of(const portrait_t *portrait, feature_t feature, feature_hint_t hint)
{
    const portrait_pixel_t *pixel = portrait_at(portrait, feature.x, feature.y);
    if (feature.half_width == 0 || feature.guessed || !pixel->covered)
        return hint;
    const float step = portrait->step;
    const vec3 found = v3(portrait->left + step * feature.x, portrait->bottom + step * feature.y, pixel->depth);
    return (feature_hint_t){true, hint.given ? hint.position : found, 2 * step * feature.half_width,
                            2 * step * feature.half_height};
}

face_hints_t face_places(arena_t *arena, const document_t *document, const known_rig_t *rig, const face_hints_t *hints)
{
    const skeleton_t *skeleton = &rig->skeleton;
    if (skeleton->plan != PLAN_BIPED || skeleton->up.y < UPRIGHT || skeleton->forward.z < UPRIGHT ||
        joint_with_role(skeleton, (role_t){.part = PART_HEAD}) < 0)
        return *hints;
    arena_t *scratch = arena_open(arena);
    const face_t face = face_find(scratch, document, rig, hints);
    const face_hints_t places = {place_of(&face.portrait, face.eyes[0], hints->left_eye),
                                 place_of(&face.portrait, face.eyes[1], hints->right_eye),
                                 place_of(&face.portrait, face.mouth, hints->mouth)};
    arena_close(scratch);
    return places;
}
