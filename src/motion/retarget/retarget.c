#include "motion/retarget/retarget.h"

#include "measure/motion.h"
#include "motion/polish/keys.h"
#include "motion/polish/loop.h"
#include "motion/polish/plant.h"
#include "motion/retarget/hands.h"
#include "motion/retarget/journey.h"
#include "motion/retarget/transfer.h"
#include "pose/limits.h"

enum {
    LONGEST_REDUCED = 400
}; // frames: a longer take is there to be cut up, and `polish` drops keys when it does that
static const float NEAR_GROUND = 0.1f;              // in sizes: a body that is higher is in the air
static const float KEY_ERROR = USUAL_KEY_ERROR / 2; // leaves room for what planting misses
static const float LOOP_GAP = 0.01f;   // in sizes: a take whose ends are further apart only happens to end as it began
static const float SWAY = 0.1f;        // in sizes: hips that end nearer to their start have not travelled
static const float SPREAD_WING = 0.6f; // of its length, that it reaches out from the line of flight
static const float SAME_SCALE = 1e-4f;

bool clip_fits(arena_t *arena, const pairing_t *pairing, const clip_t *clip)
{
    const document_t *document = pairing->source->document;
    bool *drives = NEW(arena, bool, document->nodes.count);
    for (int b = 0; b < pairing->target->puppet.bone_count; b++) {
        const int from = pairing->pairs[b].from;
        for (int n = from < 0 ? -1 : pairing->source->puppet.bones[from].node; n >= 0 && !drives[n];
             n = document->nodes.items[n].parent)
            drives[n] = true;
    }
    for (int c = 0; c < clip->channel_count; c++)
        if (clip->channels[c].path <= PATH_ROTATION && drives[clip->channels[c].node])
            return true;
    return false;
}

static contacts_t source_contacts(arena_t *arena, const mover_t *source, const motion_t *motion,
                                  const clip_terms_t *terms, bool loop)
{
    if (source->puppet.plan == PLAN_AQUATIC && !terms)
        return (contacts_t){.loop = loop};
    const contacts_t stated =
        terms ? contacts_of_terms(arena, source->document, &source->puppet, motion, terms) : (contacts_t){0};
    if (terms && (stated.spans.count || terms->airborne || terms->speed > 0))
        return stated;
    return contacts_find(arena, &source->puppet, motion, loop, NULL);
}

static contacts_t carry_contacts(arena_t *arena, const pairing_t *pairing, const contacts_t *theirs, float scale)
{
    const puppet_t *source = &pairing->source->puppet, *target = &pairing->target->puppet;
    contacts_t contacts = {.loop = theirs->loop,
                           .pace = {v3_scale(theirs->pace.velocity, scale), theirs->pace.turning}};
    for (int i = 0; i < theirs->spans.count; i++) {
        const contact_t span = theirs->spans.items[i];
        for (int limb = 0; limb < target->limbs.count; limb++)
            if (paired_limb(pairing, &target->limbs.items[limb]) == &source->limbs.items[span.limb])
                PUSH(arena, contacts.spans, {limb, span.first, span.last});
    }
    return contacts;
}

// A body of another build would hover where the source lies or sits on the ground.
static void lower_to_ground(const pairing_t *pairing, const motion_t *theirs, float floor, float scale,
                            motion_t *motion)
{
    const puppet_t *source = &pairing->source->puppet, *target = &pairing->target->puppet;
    for (int f = 0; f < motion->frame_count; f++) {
        const float height = greater(posture_lowest(source, motion_frame(theirs, f)) - floor, 0);
        const float nearness = 1 - height / (NEAR_GROUND * source->size);
        const float excess = nearness > 0 ? posture_lowest(target, motion_frame(motion, f)) - scale * height : 0;
        if (excess > 0)
            posture_shift(target, motion_frame(motion, f), v3(0, -excess * nearness, 0));
    }
}

// A role of the source's may be another joint in the target, and its name none.
static const char *carry_joint(arena_t *arena, const pairing_t *pairing, const char *name)
{
    const puppet_t *target = &pairing->target->puppet;
    for (int from = name ? mover_bone(pairing->source, name) : -1; from >= 0;
         from = pairing->source->puppet.bones[from].parent)
        for (int b = target->bone_count - 1; b >= 0; b--)
            if (pairing->pairs[b].from == from && target->bones[b].role.part != PART_NONE)
                return arena_format(arena, "%s", role_text(target->bones[b].role).text);
    return NULL;
}

static clip_terms_t carry_terms(arena_t *arena, const pairing_t *pairing, const clip_terms_t *theirs, float scale)
{
    if (!theirs)
        return (clip_terms_t){0};
    clip_terms_t terms = *theirs;
    terms.reach *= scale;
    terms.striking_joint = carry_joint(arena, pairing, theirs->striking_joint);
    terms.events = (__typeof__(terms.events)){0};
    for (int i = 0; i < theirs->events.count; i++) {
        clip_event_t event = theirs->events.items[i];
        event.joint = carry_joint(arena, pairing, event.joint);
        PUSH(arena, terms.events, event);
    }
    return terms;
}

// A copy also swells and shrinks as the source does, where that is alike along every axis.
static void copy_scales(const source_t *source, const pairing_t *pairing, const take_t *theirs, take_t *take)
{
    const puppet_t *target = &pairing->target->puppet;
    for (int b = 0; b < target->bone_count; b++) {
        if (pairing->pairs[b].from < 0 || pairing->pairs[b].ignored)
            continue;
        const int from = pairing->source->puppet.bones[pairing->pairs[b].from].node;
        const vec3 rest = source->document->nodes.items[from].local.scale;
        for (int f = 0; f < take->frame_count && rest.x * rest.y * rest.z != 0; f++) {
            const vec3 now = theirs->frames[f].locals[from].scale;
            const float factor = cbrtf(now.x * now.y * now.z / (rest.x * rest.y * rest.z));
            vec3 *scale = &take->frames[f].locals[target->bones[b].node].scale;
            *scale = fabsf(factor - 1) > SAME_SCALE ? v3_scale(*scale, factor) : *scale;
        }
    }
}

typedef struct {
    take_t take;
    motion_t motion;
    contacts_t contacts;
    bool airborne;
} original_t;

// A loop that stops a frame short gets that frame, and one whose last frame is doubled loses it. A copy keeps its own.
static bool find_loop(arena_t *arena, const pairing_t *pairing, motion_t *motion)
{
    const puppet_t *puppet = &pairing->source->puppet;
    if (!motion_seems_loop(puppet, motion))
        return false;
    const int last = motion->frame_count - 1, surplus = pairing->is_copy ? 0 : loop_surplus(puppet, motion);
    if (surplus >= 0) {
        motion->frame_count -= surplus;
        return frames_apart(puppet, motion, 0, last) < LOOP_GAP * puppet->size;
    }
    const vec3 travel =
        v3_level(v3_sub(motion_frame(motion, last)[puppet->pelvis].place, motion->postures[puppet->pelvis].place));
    const bool travels = v3_length(travel) > SWAY * puppet->size;
    const stead_t lap = {.shift = v3_scale(travel, travels ? (float)(last + 1) / (float)last : 0)};
    const motion_t whole = motion_at_rest(arena, puppet, last + 2, motion->rate);
    for (int f = 0; f <= last + 1; f++)
        for (int b = 0; b < puppet->bone_count; b++)
            motion_frame(&whole, f)[b] = f <= last ? motion_frame(motion, f)[b] : stead_bone(lap, motion->postures[b]);
    *motion = whole;
    return true;
}

// Flight is often keyed where the bird stood, so still feet under spread wings are not planted.
static bool flies(const puppet_t *puppet, const motion_t *motion, const contacts_t *contacts)
{
    const puppet_limb_t *wing = puppet_limb(puppet, PART_WING, 0, SIDE_LEFT);
    if (puppet->plan != PLAN_AVIAN || !wing || v3_length(contacts->pace.velocity) > 0)
        return false;
    float spread = 0;
    for (int f = 0; f < motion->frame_count; f++) {
        const posture_t *posture = motion_frame(motion, f);
        const vec3 span = v3_sub(limb_grip(puppet, posture, wing), posture[wing->first].place);
        spread += hypotf(span.x, span.y) / (float)motion->frame_count;
    }
    return !contacts->spans.count || spread > SPREAD_WING * wing->length;
}

static original_t read_original(arena_t *arena, const source_t *source, const pairing_t *pairing, const clip_t *clip,
                                float rate)
{
    const puppet_t *puppet = &source->mover.puppet;
    original_t own = {.take = source_take(arena, source, clip, rate)};
    own.motion = motion_of_take(arena, source->mover.document, puppet, &own.take);
    const bool loop = clip->terms ? clip->terms->loop : find_loop(arena, pairing, &own.motion);
    if (!pairing->is_copy && !puppet->has_skin && !clip->terms)
        journey_start_at_origin(arena, puppet, &own.motion, loop);
    own.contacts = source_contacts(arena, &source->mover, &own.motion, clip->terms, loop);
    own.airborne =
        clip->terms ? clip->terms->airborne : puppet->plan == PLAN_AQUATIC || flies(puppet, &own.motion, &own.contacts);
    if (own.airborne)
        own.contacts = (contacts_t){.loop = own.contacts.loop};
    return own;
}

static void fix_contacts(arena_t *arena, const pairing_t *pairing, const original_t *original, float scale,
                         motion_t *motion, const contacts_t *contacts)
{
    const puppet_t *puppet = &pairing->target->puppet;
    if (contacts->loop)
        motion_close_loop(arena, puppet, motion);
    if (!pairing->is_copy) {
        hands_meet(pairing, &original->motion, motion);
        hands_clear(arena, pairing, motion, contacts->loop);
        hands_lift_loads(arena, puppet, motion, contacts->loop);
    }
    if (original->airborne)
        return;
    lower_to_ground(pairing, &original->motion, original->contacts.floor, scale, motion);
    plant(arena, puppet, motion, contacts);
}

static travel_t travel_wanted(const retarget_options_t *options)
{
    if (options->root_motion)
        return TRAVEL_ROOT;
    return options->in_place ? TRAVEL_IN_PLACE : TRAVEL_UNKNOWN;
}

retargeted_t retarget_clip(arena_t *arena, const source_t *source, const pairing_t *pairing, const clip_t *clip,
                           const char *name, const retarget_options_t *options)
{
    arena_t *scratch = arena_open(arena);
    const document_t *document = pairing->target->document;
    const puppet_t *puppet = &pairing->target->puppet;
    const float rate = options->rate > 0 ? options->rate : clip_frame_rate(clip);
    take_require_room(scratch, document, clip, rate);
    const original_t original = read_original(scratch, source, pairing, clip, rate);

    const float scale = transfer_scale(scratch, pairing);
    motion_t motion = transfer_motion(scratch, pairing, &original.motion, original.contacts.floor);
    contacts_t contacts = carry_contacts(scratch, pairing, &original.contacts, scale);
    if (!pairing->is_copy)
        motion_clamp(scratch, puppet, &motion);
    transfer_finish(pairing, &motion);
    if (!options->no_fixes) {
        fix_contacts(scratch, pairing, &original, scale, &motion, &contacts);
        transfer_finish(pairing, &motion);
    }

    clip_terms_t terms = carry_terms(arena, pairing, clip->terms, scale);
    terms.loop = contacts.loop;
    terms.airborne = original.airborne;
    journey_settle(scratch, puppet, &motion, &contacts, travel_wanted(options), &terms);
    terms_set_footsteps(arena, &terms, puppet, &motion, &contacts);

    take_t take = take_at_rest(scratch, document, motion.frame_count, rate);
    if (pairing->is_copy)
        copy_scales(source, pairing, &original.take, &take);
    take_set_motion(scratch, document, puppet, &motion, &take);
    retargeted_t made = {take.frame_count > LONGEST_REDUCED ? clip_of_take(arena, document, &take, name)
                                                            : clip_of_take_reduced(arena, document, puppet, &take, name,
                                                                                   KEY_ERROR * puppet->size, NULL),
                         rate, motion.frame_count, motion_slide(puppet, &motion, &contacts).worst / puppet->size,
                         original.airborne ? 0 : motion_penetration(puppet, &motion).worst / puppet->size};
    made.clip.terms = COPY(arena, clip_terms_t, &terms, 1);
    arena_close(scratch);
    return made;
}
