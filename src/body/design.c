#include "body/design.h"

#include "body/conform.h"
#include "body/extra_joints.h"
#include "body/frames.h"
#include "body/hint_pins.h"
#include "body/naming.h"

#include <limits.h>

enum { FITTED_BIPED_SPINE = 4 };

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
    const role_t finger = {.part = PART_ARM, .side = SIDE_LEFT, .digit = 2};
    options.no_fingers |=
        scheme_lacks(&wishes->convention->schemes[options.plan_given ? options.plan : PLAN_BIPED], finger);
    return options;
}

// Whether the fit places the joint, rather than a naming scheme or an option that adds it afterwards.
static bool is_fitted(const wishes_t *wishes, role_t role)
{
    const scheme_t *scheme = &wishes->convention->schemes[PLAN_BIPED];
    const bool recut = (role.part == PART_NECK && scheme->neck_joints) ||
                       (role.part == PART_SPINE && scheme->spine_joints && scheme->spine_joints != FITTED_BIPED_SPINE);
    return role.part != PART_ROOT && !(recut && role.index) && (role.use == USE_BONE || role.use == USE_END);
}

static fit_options_t pinned_options(arena_t *arena, const wishes_t *wishes, const pins_t *pins)
{
    pins_t fitted = {0};
    for (int i = 0; i < pins->count; i++)
        if (is_fitted(wishes, pins->items[i].role))
            PUSH(arena, fitted, pins->items[i]);
    fit_options_t options = merged_options(arena, wishes);
    options.pins = fitted.items;
    options.pin_count = fitted.count;
    return options;
}

static void complete(arena_t *arena, skeleton_t *skeleton, const surface_t *surface, const wishes_t *wishes,
                     const pins_t *pins)
{
    const scheme_t *scheme = &wishes->convention->schemes[skeleton->plan];
    drop_spare_joints(skeleton, scheme, false);
    add_required_joints(arena, skeleton, scheme);
    hold_to_pins(skeleton, pins);
    add_twist_joints(arena, skeleton, wishes->twist && !scheme->twists ? TWISTS_SINGLE : scheme->twists);
    if (wishes->sockets)
        add_sockets(arena, skeleton, surface);
    if (wishes->root || scheme->needs[NEEDS_ROOT] || scheme->needs[NEEDS_ROOT_LINK])
        add_ground_root(arena, skeleton, scheme->needs[NEEDS_ROOT_LINK]);
    hold_to_pins(skeleton, pins);
    if (wishes->fit.max_joints && skeleton->joints.count + scheme->followers.count > wishes->fit.max_joints)
        remove_end_markers(skeleton);
    name_joints(arena, skeleton, scheme);
    frame_joints(skeleton, scheme);
    add_followers(arena, skeleton, scheme);
}

typedef struct {
    arena_t *arena;
    const surface_t *surface;
    const wishes_t *wishes;
    pins_t pins;
    int reserved; // of the budget, for the joints that are added to the fitted ones
    fit_t fit;
} attempt_t;

// How many joints are added is known only after a fit, so one that leaves no room for them is repeated.
static void design_within_budget(void *argument)
{
    attempt_t *attempt = argument;
    fit_options_t options = pinned_options(attempt->arena, attempt->wishes, &attempt->pins);
    const skeleton_t *skeleton = &attempt->fit.skeleton;
    const int budget = options.max_joints;
    for (attempt->reserved = 0; !budget || attempt->reserved < budget;) {
        options.max_joints = budget - attempt->reserved;
        attempt->fit = fit_skeleton(attempt->arena, attempt->surface, &options);
        int fitted = 0;
        for (int j = 0; j < skeleton->joints.count; j++)
            fitted += skeleton->joints.items[j].deforms;
        complete(attempt->arena, &attempt->fit.skeleton, attempt->surface, attempt->wishes, &attempt->pins);
        if (!budget || skeleton->joints.count <= budget)
            return;
        attempt->reserved = clamp_int(skeleton->joints.count - fitted, attempt->reserved + 1, INT_MAX);
    }
    fail(arena_context(attempt->arena), FAILURE_INPUT, "that leaves none for the body; raise it");
}

// A pinned fit may grow a part that an unpinned one lacks, so the hints are held to the latter only once it has failed.
static fit_t design(attempt_t attempt)
{
    context_t *context = arena_context(attempt.arena);
    if (context_try(context, design_within_budget, &attempt))
        return attempt.fit;
    const failure_t failure = context->failure;
    const char *message = arena_format(attempt.arena, "%s", context->message);
    if (failure == FAILURE_INPUT && attempt.reserved)
        fail(context, failure, "--max-joints is %d, of which the other options take %d, and %s",
             attempt.wishes->fit.max_joints, attempt.reserved, message);
    if (failure == FAILURE_INPUT && attempt.pins.count) {
        attempt.pins.count = 0;
        const fit_t unpinned = design(attempt);
        require_hinted_joints(attempt.arena, &attempt.wishes->hints, &unpinned.skeleton);
    }
    fail(context, failure, "%s", message);
}

fit_t design_skeleton(arena_t *arena, const surface_t *surface, const wishes_t *wishes)
{
    attempt_t attempt = {.arena = arena, .surface = surface, .wishes = wishes};
    const fit_t unpinned = hints_need_skeleton(&wishes->hints) ? design(attempt) : (fit_t){0};
    attempt.pins = pins_from_hints(arena, &wishes->hints, surface, &unpinned.skeleton);
    const fit_t fit = design(attempt);
    require_hinted_joints(arena, &wishes->hints, &fit.skeleton);
    return fit;
}
