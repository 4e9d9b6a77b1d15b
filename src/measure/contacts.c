// Soles over the ground, and contacts as a clip's terms.
#include "measure/contacts.h"

#include "base/text.h"

static const float DEGREE = PI / 180;
static const float TOUCH = 0.001f;      // in sizes: a point this far above a sole's lowest bears a third as much
static const float LEAST_PATCH = 0.01f; // in sizes: a smaller patch has no direction to turn

float sole_height(const puppet_t *puppet, const posture_t *posture, const puppet_limb_t *limb)
{
    float lowest = limb->sole_count ? INFINITY : limb_grip(puppet, posture, limb).y;
    for (int i = 0; i < limb->sole_count; i++)
        lowest = lesser(lowest, outline_height(puppet, posture, limb->sole[i]));
    return lowest;
}

stead_t contact_stead(const puppet_t *puppet, const motion_t *motion, const contacts_t *contacts, int frame)
{
    stead_t stead = pace_stead(contacts->pace, (float)frame / motion->rate);
    const int lap = motion->frame_count - 1;
    const int laps = contacts->loop && lap > 0 ? (frame - contact_frame(motion, true, frame)) / lap : 0;
    for (int i = 0; i < laps || i < -laps; i++) {
        const stead_t advance = motion_advance(puppet, motion, 0, lap);
        stead = stead_after(stead, laps > 0 ? advance : stead_inverse(advance));
    }
    return stead;
}

// The rigid move that best fits the sole's points, each counted by how low it is in both frames.
slip_t sole_slip(const puppet_t *puppet, const motion_t *motion, const contacts_t *contacts, int limb, int frame)
{
    const puppet_limb_t *own = &puppet->limbs.items[limb];
    const posture_t *now = motion_frame(motion, contact_frame(motion, contacts->loop, frame));
    const posture_t *next = now + (contacts->loop || frame + 1 < motion->frame_count ? motion->bone_count : 0);
    const stead_t stead = contact_stead(puppet, motion, contacts, frame);
    const stead_t step = pace_stead(contacts->pace, 1 / motion->rate);
    const vec3 origin = limb_grip(puppet, now, own);
    float least = INFINITY, total = 0, spread = 0, spin = 0;
    for (int i = 0; i < own->sole_count; i++)
        least = lesser(least, outline_height(puppet, now, own->sole[i]) + outline_height(puppet, next, own->sole[i]));
    vec3 place = {{0}}, shift = {{0}};
    for (int i = 0; i < own->sole_count; i++) {
        const vec3 from = outline_point(puppet, now, own->sole[i]), to = outline_point(puppet, next, own->sole[i]);
        const float weight = expf(-square((from.y + to.y - least) / (2 * TOUCH * puppet->size)));
        const vec3 arm = v3_level(v3_sub(from, origin)), move = v3_level(v3_sub(stead_point(step, to), from));
        place = v3_step(place, arm, weight);
        shift = v3_step(shift, move, weight);
        spread += weight * v3_dot(arm, arm);
        spin += weight * v3_cross(arm, move).y;
        total += weight;
    }
    if (total <= 0)
        return (slip_t){.place = stead_point(stead, origin)};
    place = v3_scale(place, 1 / total);
    shift = v3_scale(shift, 1 / total);
    spread = greater(spread / total - v3_dot(place, place), square(LEAST_PATCH * puppet->size));
    return (slip_t){stead_point(stead, v3_add(origin, place)), quat_rotate(yaw_turn(stead.yaw), shift),
                    (spin / total - v3_cross(place, shift).y) / spread};
}

static int limb_called(const document_t *document, const puppet_t *puppet, const char *joint)
{
    role_t role;
    const bool is_role = joint && role_parse(joint, &role);
    for (int l = 0; l < puppet->limbs.count; l++) {
        const int first = puppet->limbs.items[l].first;
        if (is_role && same_chain(role, puppet->bones[first].role))
            return l;
        for (int b = first; b < puppet->bones[first].end; b++)
            if (text_equal(document->nodes.items[puppet->bones[b].node].name, joint))
                return l;
    }
    return -1;
}

contacts_t contacts_of_terms(arena_t *arena, const document_t *document, const puppet_t *puppet, const motion_t *motion,
                             const clip_terms_t *terms)
{
    const int lap = motion->frame_count - 1;
    contacts_t contacts = {.loop = terms->loop && lap > 0};
    if (terms->travel == TRAVEL_IN_PLACE && lap > 0)
        contacts.pace = (pace_t){quat_rotate(yaw_turn(terms->heading * DEGREE), v3(0, 0, terms->speed)),
                                 terms->turn * DEGREE / motion_duration(motion)};
    const float slack = 0.05f; // of a frame
    for (int e = 0; e < terms->events.count; e++) {
        const clip_event_t *event = &terms->events.items[e];
        const int limb = text_equal(event->name, "footstep") ? limb_called(document, puppet, event->joint) : -1;
        int first = (int)clamp(ceilf(event->time * motion->rate - slack), 0, (float)lap);
        int last = (int)clamp(floorf((event->time + event->duration) * motion->rate + slack), (float)first,
                              (float)(contacts.loop ? first + lap : lap));
        if (contacts.loop && first == lap) {
            first -= lap;
            last -= lap;
        }
        if (limb >= 0)
            PUSH(arena, contacts.spans, {limb, first, last});
    }
    return contacts;
}

void terms_set_footsteps(arena_t *arena, clip_terms_t *terms, const puppet_t *puppet, const motion_t *motion,
                         const contacts_t *contacts)
{
    const clip_terms_t old = *terms;
    terms->events.items = NULL;
    terms->events.count = terms->events.capacity = 0;
    for (int e = 0; e < old.events.count; e++)
        if (!text_equal(old.events.items[e].name, "footstep"))
            PUSH(arena, terms->events, old.events.items[e]);
    for (int c = 0; c < contacts->spans.count; c++) {
        const contact_t span = contacts->spans.items[c];
        const role_text_t foot = role_text(puppet->bones[puppet->limbs.items[span.limb].end].role);
        const clip_event_t event = {"footstep", (float)span.first / motion->rate,
                                    (float)(span.last - span.first) / motion->rate,
                                    arena_format(arena, "%s", foot.text)};
        PUSH(arena, terms->events, event);
        clip_event_t *events = terms->events.items;
        for (int e = terms->events.count - 1; e > 0 && events[e - 1].time > event.time; e--) {
            events[e] = events[e - 1];
            events[e - 1] = event;
        }
    }
}

void terms_set_pace(clip_terms_t *terms, pace_t pace, float duration)
{
    terms->speed = v3_length(pace.velocity);
    terms->heading = terms->speed > 0 ? atan2f(pace.velocity.x, pace.velocity.z) / DEGREE : 0;
    terms->turn = pace.turning * duration / DEGREE;
}
