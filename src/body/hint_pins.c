#include "body/hint_pins.h"

#include "body/joints.h"
#include "body/lookup.h"

// From the model's centre along any axis, in its longest sides. Farther means other units or another model.
static const float FARTHEST_PIN = 1;

static bool gives_role(const hint_t *hint, role_t *role)
{
    return role_parse(hint->joint, role) && role->part != PART_NONE;
}

bool hints_need_skeleton(const hints_t *hints)
{
    role_t role;
    for (int i = 0; i < hints->joints.count; i++)
        if (hints->joints.items[i].both_sides || !gives_role(&hints->joints.items[i], &role))
            return true;
    return false;
}

static bool is_pinned(const pins_t *pins, role_t role)
{
    for (int i = 0; i < pins->count; i++)
        if (role_equal(pins->items[i].role, role))
            return true;
    return false;
}

static pin_t pin_of(arena_t *arena, const hint_t *hint, const surface_t *surface, const skeleton_t *unpinned)
{
    pin_t pin = {.position = hint->position};
    if (!gives_role(hint, &pin.role))
        pin.role = unpinned->joints.items[joint_called(arena, unpinned, hint->joint, hint->place)].role;
    const vec3 offset = surface_from_world(surface, hint->position);
    if (v3_largest(v3_max(offset, v3_scale(offset, -1))) > FARTHEST_PIN)
        fail(arena_context(arena), FAILURE_INPUT,
             "%s: '%s' lies far outside the model; give positions in its own world space, as --save-hints does",
             hint->place, hint->joint);
    return pin;
}

// Across the upright plane through the spine.
static pin_t mirrored(const skeleton_t *skeleton, pin_t pin)
{
    const vec3 left = body_left(skeleton);
    float middle = 0, count = 0;
    for (int j = 0; j < skeleton->joints.count; j++)
        if (skeleton->joints.items[j].role.part == PART_SPINE && skeleton->joints.items[j].role.use == USE_BONE) {
            middle += v3_dot(skeleton->joints.items[j].position, left);
            count++;
        }
    pin.role.side = pin.role.side == SIDE_LEFT ? SIDE_RIGHT : SIDE_LEFT;
    pin.position = v3_step(pin.position, left, 2 * (middle / count - v3_dot(pin.position, left)));
    return pin;
}

pins_t pins_from_hints(arena_t *arena, const hints_t *hints, const surface_t *surface, const skeleton_t *unpinned)
{
    pins_t pins = {0};
    for (int i = 0; i < hints->joints.count; i++) {
        const hint_t *hint = &hints->joints.items[i];
        const pin_t pin = pin_of(arena, hint, surface, unpinned);
        if (is_pinned(&pins, pin.role))
            fail(arena_context(arena), FAILURE_INPUT, "%s: '%s' is pinned twice; keep one", hint->place, hint->joint);
        if (hint->both_sides && pin.role.side == SIDE_MIDDLE)
            fail(arena_context(arena), FAILURE_INPUT, "%s: '%s' has no twin on the other side; leave out \"sides\"",
                 hint->place, hint->joint);
        PUSH(arena, pins, pin);
    }
    for (int i = 0; i < hints->joints.count; i++) {
        if (!hints->joints.items[i].both_sides)
            continue;
        const pin_t twin = mirrored(unpinned, pins.items[i]);
        if (!is_pinned(&pins, twin.role))
            PUSH(arena, pins, twin);
    }
    return pins;
}

void hold_to_pins(skeleton_t *skeleton, const pins_t *pins)
{
    for (int i = 0; i < pins->count; i++) {
        const int joint = joint_with_role(skeleton, pins->items[i].role);
        if (joint >= 0)
            joint_move(skeleton, joint, pins->items[i].position);
    }
}

// End markers come and go with options such as --no-fingers, and nothing hangs on them.
void require_hinted_joints(arena_t *arena, const hints_t *hints, const skeleton_t *skeleton)
{
    role_t role;
    for (const hint_t *hint = hints->joints.items; hint < hints->joints.items + hints->joints.count; hint++)
        if (!gives_role(hint, &role) || role.use != USE_END)
            (void)joint_called(arena, skeleton, hint->joint, hint->place);
}
