// After Kovar, Schreiner and Gleicher, "Footskate cleanup for motion capture editing" (2002), but what is held is the
// part of the skin that touches the ground, so a foot may roll.
#include "motion/polish/plant.h"

#include "measure/motion.h"
#include "motion/polish/easing.h"
#include "motion/polish/ground.h"

enum { PASSES = 4 };                  // a sole bends with its leg, so each pass leaves a little of the last one's slide
static const float FADE_TIME = 0.25f; // seconds over which a foot's correction comes and goes
static const float EASE_TIME = 0.1f;  // and over which that correction's speed does
static const float SINK_TIME = 0.15f; // and the body sinks
static const float CLEAR_TIME = 0.05f;   // and a swinging foot is lifted
static const float PIVOT = 0.45f;        // radians: a planted foot that turns more does so on purpose
static const float STRAIGHTEST = 0.985f; // of its length, that a limb is stretched to: beyond, the knee snaps
static const float MOST_SINK = 0.2f;     // in lengths of the limb that asks for it
static const float MOST_SLIP = 0.12f;    // likewise: how far a hip gives way to a leg that cannot reach
static const float SETTLED = 2e-4f;      // in sizes: a correction that is not worth making
static const float GRAZE = 2e-3f;        // in sizes: how deep the body may lie before it is taken off its feet
static const float MOST_LEAN = 0.08f;    // in sizes: a body that overhangs more is leaning on something
static const float LEAN_TIME = 0.4f;

// What one limb is to do in one frame.
typedef struct {
    vec3 shift;
    float yaw;  // about its grip
    float grip; // how firmly it holds the ground, from 0 to 1
    bool planted;
    vec3 goal;
} hold_t;

typedef struct {
    arena_t *arena;
    const puppet_t *puppet;
    motion_t *motion;
    const contacts_t *contacts;
    float *sunk; // so far, in each frame
} planter_t;

static int frame_of(const planter_t *planter, int frame)
{
    return contact_frame(planter->motion, planter->contacts->loop, frame);
}

static vec3 ground_grip(const planter_t *planter, const puppet_limb_t *limb, int frame)
{
    return stead_point(contact_stead(planter->puppet, planter->motion, planter->contacts, frame),
                       limb_grip(planter->puppet, motion_frame(planter->motion, frame_of(planter, frame)), limb));
}

// Makes the corrections of a contact as small as they can be; and, if it never ends, brings them round to their start.
static void centre_holds(hold_t *holds, int count, bool endless)
{
    const hold_t start = holds[0], end = holds[count - 1];
    hold_t mean = {.yaw = 0};
    for (int k = 0; k < count; k++) {
        const float share = endless ? (float)k / (float)(count - 1) : 0;
        holds[k].shift = v3_step(holds[k].shift, v3_sub(start.shift, end.shift), share);
        holds[k].yaw += (start.yaw - end.yaw) * share;
        mean.shift = v3_step(mean.shift, holds[k].shift, 1 / (float)count);
        mean.yaw += holds[k].yaw / (float)count;
    }
    for (int k = 0; k < count; k++) {
        holds[k].shift = v3_sub(holds[k].shift, mean.shift);
        holds[k].yaw -= mean.yaw;
    }
}

static void hold_span(const planter_t *planter, contact_t span, hold_t *holds)
{
    const puppet_t *puppet = planter->puppet;
    const puppet_limb_t *limb = &puppet->limbs.items[span.limb];
    const int count = span.last - span.first + 1;
    const bool endless = planter->contacts->loop && count >= planter->motion->frame_count;
    hold_t *own = NEW(planter->arena, hold_t, count);
    slip_t *slips = NEW(planter->arena, slip_t, count);
    float widest = 0;
    for (int k = 0; k + 1 < count; k++) {
        slips[k] = sole_slip(puppet, planter->motion, planter->contacts, span.limb, span.first + k);
        own[k + 1].yaw = own[k].yaw - slips[k].yaw;
        widest = greater(widest, fabsf(own[k + 1].yaw));
    }
    for (int k = 0; k < count && (widest > PIVOT || !limb->flat); k++)
        own[k].yaw = 0;
    centre_holds(own, count, endless);
    for (int k = 0; k + 1 < count; k++) {
        const vec3 from = ground_grip(planter, limb, span.first + k),
                   to = ground_grip(planter, limb, span.first + k + 1);
        const vec3 before = stead_point((stead_t){from, own[k].yaw}, v3_sub(slips[k].place, from));
        const vec3 after =
            stead_point((stead_t){to, own[k + 1].yaw}, v3_sub(v3_add(slips[k].place, slips[k].shift), to));
        own[k + 1].shift = v3_add(own[k].shift, v3_level(v3_sub(before, after)));
    }
    centre_holds(own, count, endless);
    for (int k = 0; k < count; k++) {
        const int frame = frame_of(planter, span.first + k);
        const float yaw = contact_stead(puppet, planter->motion, planter->contacts, span.first + k).yaw;
        holds[frame] = (hold_t){quat_rotate(yaw_turn(-yaw), own[k].shift), own[k].yaw, 1, .planted = true};
        holds[frame].shift.y = -sole_height(puppet, motion_frame(planter->motion, frame), limb);
    }
}

// Lets the correction at one end of a contact die away, one way in time, before the next contact.
static void fade_from(const planter_t *planter, hold_t *holds, int edge, int way)
{
    const motion_t *motion = planter->motion;
    const hold_t end = holds[edge], inner = holds[frame_of(planter, edge - way)];
    const vec3 speed = inner.planted ? v3_level(v3_sub(end.shift, inner.shift)) : v3(0, 0, 0);
    int gap = 1;
    while (gap < frames_in(motion, FADE_TIME) && !holds[frame_of(planter, edge + way * gap)].planted)
        gap++;
    const float ease = lesser((float)gap, (float)frames_in(motion, EASE_TIME));
    for (int k = 1; k < gap; k++) {
        const int frame = edge + way * k;
        if (!planter->contacts->loop && frame != frame_of(planter, frame))
            break;
        hold_t *hold = &holds[frame_of(planter, frame)];
        const float share = fade_out((float)k / (float)gap), coast = square(greater(1 - (float)k / ease, 0));
        hold->shift = v3_step(v3_step(hold->shift, end.shift, share), speed, (float)k * coast);
        hold->yaw += end.yaw * share;
        hold->grip += share;
    }
}

static void clear_swings(const planter_t *planter, const puppet_limb_t *limb, hold_t *holds)
{
    const motion_t *motion = planter->motion;
    float *depths = NEW(planter->arena, float, motion->frame_count);
    for (int f = 0; f < motion->frame_count; f++)
        depths[f] = greater(-sole_height(planter->puppet, motion_frame(motion, f), limb) - holds[f].shift.y, 0);
    values_envelop(planter->arena, motion, planter->contacts->loop, CLEAR_TIME, depths);
    for (int f = 0; f < motion->frame_count; f++)
        holds[f].shift.y += holds[f].planted ? 0 : depths[f];
}

static hold_t *holds_of(const planter_t *planter, int limb)
{
    const motion_t *motion = planter->motion;
    const contacts_t *contacts = planter->contacts;
    const puppet_limb_t *own = &planter->puppet->limbs.items[limb];
    hold_t *holds = NEW(planter->arena, hold_t, motion->frame_count);
    for (int c = 0; c < contacts->spans.count; c++)
        if (contacts->spans.items[c].limb == limb)
            hold_span(planter, contacts->spans.items[c], holds);
    for (int f = 0; f < motion->frame_count - contacts->loop; f++)
        for (int way = -1; way <= 1 && holds[f].planted; way += 2)
            fade_from(planter, holds, f, way);
    if (contacts->loop) {
        const stead_t lap = {.yaw = motion_advance(planter->puppet, motion, 0, motion->frame_count - 1).yaw};
        holds[motion->frame_count - 1] = holds[0];
        holds[motion->frame_count - 1].shift = stead_point(lap, holds[0].shift);
    }
    clear_swings(planter, own, holds);
    for (int f = 0; f < motion->frame_count; f++)
        holds[f].goal = v3_add(limb_grip(planter->puppet, motion_frame(motion, f), own), holds[f].shift);
    return holds;
}

// How far from its top a limb may be asked to reach.
static float reach_allowed(const puppet_t *puppet, const posture_t *posture, const puppet_limb_t *limb)
{
    const vec3 grip = limb_grip(puppet, posture, limb);
    float length = v3_distance(posture[limb->end].place, grip);
    for (int b = limb->first; b != limb->end; b = puppet->bones[b].next)
        length += v3_distance(posture[b].place, posture[puppet->bones[b].next].place);
    return greater(STRAIGHTEST * length, v3_distance(posture[limb->first].place, grip));
}

static float sink_needed(const planter_t *planter, const puppet_limb_t *limb, int frame, vec3 goal)
{
    const posture_t *posture = motion_frame(planter->motion, frame);
    const vec3 span = v3_sub(posture[limb->first].place, goal);
    const float aside = v3_length(v3_level(span)), reach = reach_allowed(planter->puppet, posture, limb);
    const float needed = span.y - sqrtf(greater(square(reach) - square(aside), 0));
    const float of_use = span.y - aside / 2; // under that, a leg sprawls and sinking brings it little nearer
    return lesser(lesser(needed, of_use), MOST_SINK * limb->length - planter->sunk[frame]);
}

static float *sinks_of(const planter_t *planter, hold_t *const *holds)
{
    const puppet_t *puppet = planter->puppet;
    const float *depths = trunk_depths(planter->arena, puppet, planter->motion);
    float *sinks = NEW(planter->arena, float, planter->motion->frame_count);
    for (int f = 0; f < planter->motion->frame_count; f++) {
        for (int l = 0; l < puppet->limbs.count; l++)
            if (holds[l] && holds[l][f].planted)
                sinks[f] = greater(sinks[f], sink_needed(planter, &puppet->limbs.items[l], f, holds[l][f].goal));
        sinks[f] = lesser(sinks[f], greater(-depths[f], 0));
    }
    values_envelop(planter->arena, planter->motion, planter->contacts->loop, SINK_TIME, sinks);
    return sinks;
}

static void move_limb(const puppet_t *puppet, posture_t *posture, const puppet_limb_t *limb, hold_t hold, bool forced)
{
    if (fabsf(hold.yaw) * limb->length + v3_distance(limb_grip(puppet, posture, limb), hold.goal) <
        0.1f * SETTLED * puppet->size)
        return;
    const vec3 top = posture[limb->first].place;
    const float reach = lesser(v3_distance(top, hold.goal), reach_allowed(puppet, posture, limb));
    limb_reach(puppet, posture, limb, v3_step(top, v3_toward(top, hold.goal), reach));
    posture_turn(puppet, posture, limb->end, yaw_turn(hold.yaw));
    const vec3 short_by = v3_sub(hold.goal, limb_grip(puppet, posture, limb));
    const float slip = clamp(v3_length(short_by) - 5 * SETTLED * puppet->size, 0, MOST_SLIP * limb->length);
    if (forced && slip > 0)
        posture_move(puppet, posture, limb->first, v3_scale(v3_unit(short_by), slip * lesser(hold.grip, 1)));
}

// Returns the largest correction that it set out to make.
static float plant_once(const planter_t *planter, bool forced)
{
    const puppet_t *puppet = planter->puppet;
    hold_t **holds = NEW(planter->arena, hold_t *, puppet->limbs.count);
    for (int l = 0; l < puppet->limbs.count; l++)
        if (puppet->bones[puppet->limbs.items[l].first].role.part <= PART_LEG)
            holds[l] = holds_of(planter, l);
    const float *sinks = sinks_of(planter, holds);
    float most = 0;
    for (int f = 0; f < planter->motion->frame_count; f++) {
        posture_t *posture = motion_frame(planter->motion, f);
        posture_move(puppet, posture, puppet->pelvis, v3(0, -sinks[f], 0));
        planter->sunk[f] += sinks[f];
        for (int l = 0; l < puppet->limbs.count; l++) {
            if (!holds[l])
                continue;
            const puppet_limb_t *limb = &puppet->limbs.items[l];
            hold_t hold = holds[l][f];
            if (puppet->bones[limb->first].role.part == PART_ARM) // a free hand goes with the body
                hold.goal.y -= sinks[f] * greater(1 - hold.grip, 0);
            move_limb(puppet, posture, limb, hold, forced);
            most = greater(most, v3_length(hold.shift));
        }
    }
    return most;
}

void motion_raise(const puppet_t *puppet, motion_t *motion, float height)
{
    for (int f = 0; f < motion->frame_count; f++)
        posture_move(puppet, motion_frame(motion, f), puppet->pelvis, v3(0, height, 0));
}

void plant(arena_t *arena, const puppet_t *puppet, motion_t *motion, const contacts_t *contacts)
{
    arena_t *scratch = arena_open(arena);
    planter_t planter = {NULL, puppet, motion, contacts, NEW(scratch, float, motion->frame_count)};
    motion_raise(puppet, motion, -contacts->floor);
    float left = INFINITY;
    for (int pass = 0; pass < PASSES && left > SETTLED * puppet->size; pass++) {
        planter.arena = arena_open(scratch);
        if (pass < PASSES / 2)
            lift_body(planter.arena, puppet, motion, contacts->loop, trunk_depths(planter.arena, puppet, motion));
        left = plant_once(&planter, pass + 1 == PASSES);
        arena_close(planter.arena);
    }
    lift_appendages(scratch, puppet, motion, contacts->loop);
    float *depths = NEW(scratch, float, motion->frame_count);
    for (int f = 0; f < motion->frame_count; f++)
        depths[f] = -posture_lowest(puppet, motion_frame(motion, f)) - GRAZE * puppet->size;
    lift_body(scratch, puppet, motion, contacts->loop, depths);
    arena_close(scratch);
}

// Moves the body while its feet stay.
static void lean(const puppet_t *puppet, posture_t *posture, vec3 shift)
{
    posture_move(puppet, posture, puppet->pelvis, shift);
    for (int l = 0; l < puppet->limbs.count; l++) {
        const puppet_limb_t *limb = &puppet->limbs.items[l];
        if (puppet->bones[limb->first].role.part == PART_LEG)
            move_limb(puppet, posture, limb, (hold_t){.goal = v3_sub(limb_grip(puppet, posture, limb), shift)}, false);
    }
}

void motion_balance(arena_t *arena, const puppet_t *puppet, motion_t *motion, const contacts_t *contacts)
{
    const float overhang = motion_imbalance(puppet, motion, contacts).worst;
    if (overhang <= 0 || overhang > MOST_LEAN * puppet->size)
        return;
    const float gain = 1.5f; // the legs stay behind, and the weight should end inside the edge
    arena_t *scratch = arena_open(arena);
    float *ways[4]; // how far the weight must go to the right, back, left and front
    for (int w = 0; w < 4; w++)
        ways[w] = NEW(scratch, float, motion->frame_count);
    for (int f = 0; f < motion->frame_count; f++) {
        const vec3 over = motion_overhang(puppet, motion, contacts, f);
        for (int w = 0; w < 4; w++)
            ways[w][f] = greater((w < 2 ? gain : -gain) * (w % 2 ? over.z : over.x), 0);
    }
    for (int w = 0; w < 4; w++)
        values_envelop(scratch, motion, contacts->loop, LEAN_TIME, ways[w]);
    for (int f = 0; f < motion->frame_count; f++)
        lean(puppet, motion_frame(motion, f), v3(ways[2][f] - ways[0][f], 0, ways[3][f] - ways[1][f]));
    arena_close(scratch);
}
