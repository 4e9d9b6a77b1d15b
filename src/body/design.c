#include "body/design.h"

#include "body/conform.h"
#include "body/extra_joints.h"
#include "body/frames.h"
#include "body/hint_pins.h"
#include "body/naming.h"
#include "body/plan_names.h"

// The cosine beyond which up and forward are too nearly the same line to set a frame.
static const float MOST_ALIGNED = 0.95f;

static fit_options_t merged_options(arena_t *arena, const wishes_t *wishes)
{
    fit_options_t options = wishes->fit;
    if (!options.plan_given) {
        options.plan_given = wishes->hints.plan_given;
        options.plan = wishes->hints.plan;
    }
    if (v3_length(options.up) == 0)
        options.up = wishes->hints.up;
    if (v3_length(options.forward) == 0)
        options.forward = wishes->hints.forward;
    const float alignment = fabsf(v3_dot(options.up, options.forward));
    if (alignment > MOST_ALIGNED)
        fail(arena_context(arena), FAILURE_USAGE, "--up and --forward lie along the same line; change one of them");
    if (alignment > 1e-6f)
        options.forward = v3_unit(v3_reject(options.forward, options.up));
    options.no_fingers |= scheme_for(wishes->names, PLAN_BIPED)->no_fingers;
    return options;
}

// The fit is given the pins on anatomy; those on joints that are added afterwards only move their own joint.
static fit_t fit_around_pins(arena_t *arena, const surface_t *surface, fit_options_t options, const pins_t *pins)
{
    pins_t anatomical = {0};
    for (int i = 0; i < pins->count; i++) {
        const role_t role = pins->items[i].role;
        if (role.part != PART_ROOT && (role.use == USE_BONE || role.use == USE_END))
            PUSH(arena, anatomical, pins->items[i]);
    }
    options.pins = anatomical.items;
    options.pin_count = anatomical.count;
    return fit_skeleton(arena, surface, &options);
}

static void complete(arena_t *arena, skeleton_t *skeleton, const surface_t *surface, const wishes_t *wishes,
                     const pins_t *pins)
{
    const scheme_t *scheme = scheme_for(wishes->names, skeleton->plan);
    conform_to_scheme(arena, skeleton, scheme);
    hold_to_pins(skeleton, pins);
    if (wishes->twist || scheme->twist)
        add_twist_joints(arena, skeleton, scheme->twist_chains);
    if (wishes->sockets)
        add_sockets(arena, skeleton, surface);
    if (wishes->root || scheme->root)
        add_ground_root(arena, skeleton);
    hold_to_pins(skeleton, pins);
    if (wishes->fit.max_joints && skeleton->joints.count > wishes->fit.max_joints)
        remove_end_markers(skeleton);
    name_joints(arena, skeleton, scheme);
    orient_joints(skeleton, scheme->level_head);
}

// How many joints are added to the fitted ones is known only after a fit, so one that leaves no room is repeated.
static fit_t design_within_budget(arena_t *arena, const surface_t *surface, const wishes_t *wishes, const pins_t *pins)
{
    fit_options_t options = merged_options(arena, wishes);
    const int budget = options.max_joints;
    for (;;) {
        fit_t fit = fit_around_pins(arena, surface, options, pins);
        int fitted = 0;
        for (int j = 0; j < fit.skeleton.joints.count; j++)
            fitted += fit.skeleton.joints.items[j].deforms;
        complete(arena, &fit.skeleton, surface, wishes, pins);
        const int count = fit.skeleton.joints.count;
        if (!budget || count <= budget)
            return fit;
        if (fitted > options.max_joints || options.max_joints == 1)
            fail(arena_context(arena), FAILURE_INPUT,
                 "this %s needs %d joints with these options, and --max-joints is %d; raise it",
                 plan_name(fit.skeleton.plan), count, budget);
        options.max_joints = clamp_int(fitted - (count - budget), 1, budget);
    }
}

fit_t design_skeleton(arena_t *arena, const surface_t *surface, const wishes_t *wishes)
{
    fit_t unpinned = {0};
    if (hints_need_skeleton(&wishes->hints))
        unpinned = design_within_budget(arena, surface, wishes, &(pins_t){0});
    const pins_t pins = pins_from_hints(arena, &wishes->hints, surface, &unpinned.skeleton);
    const fit_t fit = design_within_budget(arena, surface, wishes, &pins);
    require_hinted_joints(arena, &wishes->hints, &fit.skeleton);
    return fit;
}
