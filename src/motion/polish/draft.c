#include "motion/polish/draft.h"

#include "base/text.h"
#include "motion/polish/keys.h"

static const float MOST_TRANSFORMS = 2e7f; // in a retimed clip
static const float SWAY = 0.08f;           // in sizes: less travel over a lap is none
static const float TWIN_GAP = 0.005f;      // in sizes: how far from another's mirror image a joint with no role may lie

draft_t draft_of_clip(arena_t *arena, const document_t *document, const puppet_t *puppet, const clip_t *clip)
{
    const take_t take = take_of_clip(arena, document, clip, clip_frame_rate(clip));
    return (draft_t){arena,
                     document,
                     puppet,
                     take,
                     motion_of_take(arena, document, puppet, &take),
                     clip->terms ? *clip->terms : (clip_terms_t){0},
                     0,
                     clip_duration(clip),
                     clip->terms != NULL};
}

static void append_first_frame(draft_t *draft)
{
    const int count = draft->motion.frame_count, bones = draft->motion.bone_count;
    const vec3 travel = v3_level(v3_sub(motion_frame(&draft->motion, count - 1)[draft->puppet->pelvis].place,
                                        draft->motion.postures[draft->puppet->pelvis].place));
    const bool travels = v3_length(travel) > SWAY * draft->puppet->size;
    const motion_t longer = motion_at_rest(draft->arena, draft->puppet, count + 1, draft->motion.rate);
    memcpy(longer.postures, draft->motion.postures, (size_t)count * (size_t)bones * sizeof(posture_t));
    for (int b = 0; b < bones; b++) {
        posture_t bone = longer.postures[b];
        if (travels && v3_distance(bone.place, motion_frame(&longer, count - 1)[b].place) > v3_length(travel) / 2)
            bone.place = v3_step(bone.place, travel, (float)count / (float)(count - 1));
        motion_frame(&longer, count)[b] = bone;
    }
    pose_t *frames = NEW(draft->arena, pose_t, count + 1);
    memcpy(frames, draft->take.frames, (size_t)count * sizeof *frames);
    frames[count] = (pose_t){COPY(draft->arena, transform_t, frames[0].locals, draft->document->nodes.count),
                             frames[0].morph_weights};
    draft->take.frames = frames;
    draft->motion = longer;
}

void draft_trim(draft_t *draft, int first, int last)
{
    const float rate = draft->motion.rate, duration = motion_duration(&draft->motion);
    if (last == draft->motion.frame_count)
        append_first_frame(draft);
    else
        draft->terms = terms_between(draft->arena, &draft->terms, duration, (float)first / rate, (float)last / rate);
    draft->terms.turn *= (float)(last - first) / (rate * duration);
    draft->end = draft->start + (float)last / rate;
    draft->start += (float)first / rate;
    draft->take.frames += first;
    draft->motion.postures = motion_frame(&draft->motion, first);
    draft->take.frame_count = draft->motion.frame_count = last - first + 1;
}

static void stretch_windows(arena_t *arena, clip_windows_t *windows, float factor)
{
    const clip_windows_t old = *windows;
    *windows = (clip_windows_t){0};
    for (int w = 0; w < old.count; w++)
        PUSH(arena, *windows, {old.items[w].start * factor, old.items[w].end * factor});
}

// A copy, with lists and texts of its own, that lasts `factor` times as long.
static clip_terms_t terms_stretched(arena_t *arena, const clip_terms_t *terms, float factor)
{
    clip_terms_t copy = *terms;
    copy.speed /= factor;
    stretch_windows(arena, &copy.cancel, factor);
    stretch_windows(arena, &copy.invulnerable, factor);
    memset(&copy.events, 0, sizeof copy.events);
    for (int e = 0; e < terms->events.count; e++) {
        const clip_event_t *event = &terms->events.items[e];
        PUSH(arena, copy.events,
             {event->name, event->time * factor, event->duration * factor,
              event->joint ? arena_format(arena, "%s", event->joint) : NULL});
    }
    copy.striking_joint = terms->striking_joint ? arena_format(arena, "%s", terms->striking_joint) : NULL;
    return copy;
}

void draft_retime(draft_t *draft, float seconds, float rate)
{
    const float duration = motion_duration(&draft->motion), steps = greater(roundf(seconds * rate), 1);
    if (steps * (float)draft->document->nodes.count > MOST_TRANSFORMS)
        fail(arena_context(draft->arena), FAILURE_LIMIT,
             "a clip would have %.0f frames, which is too many; raise --speed or lower --fps", steps);
    take_set_motion(draft->arena, draft->document, draft->puppet, &draft->motion, &draft->take);
    const clip_t clip = clip_of_take(draft->arena, draft->document, &draft->take, NULL);
    draft->take = take_at_rest(draft->arena, draft->document, (int)steps + 1, rate);
    for (int f = 0; f < draft->take.frame_count; f++)
        pose_play(&draft->take.frames[f], &clip, duration * (float)f / steps);
    draft->motion = motion_of_take(draft->arena, draft->document, draft->puppet, &draft->take);
    draft->terms = terms_stretched(draft->arena, &draft->terms, steps / (rate * duration));
}

static vec3 reflected(vec3 a)
{
    return v3(-a.x, a.y, a.z);
}

// A joint with no role is paired by where it lies. One with no twin is its own.
static int twin_of(const puppet_t *puppet, const int *twins, int bone)
{
    const puppet_bone_t *own = &puppet->bones[bone];
    if (own->twin >= 0)
        return own->twin;
    int best = bone;
    float least = lesser(TWIN_GAP * puppet->size, fabsf(own->head.x));
    for (int b = 0; b < puppet->bone_count; b++) {
        const puppet_bone_t *other = &puppet->bones[b];
        const float gap = v3_distance(other->head, reflected(own->head));
        if (gap < least && other->twin < 0 && other->parent == (own->parent < 0 ? -1 : twins[own->parent])) {
            best = b;
            least = gap;
        }
    }
    return best;
}

static vec3 rest_offset(const puppet_t *puppet, int bone)
{
    const puppet_bone_t *own = &puppet->bones[bone];
    return own->parent < 0 ? own->head : v3_sub(own->head, puppet->bones[own->parent].head);
}

static const char *twin_joint(const draft_t *draft, const int *twins, const char *joint)
{
    role_t role;
    const bool is_role = joint && role_parse(joint, &role);
    for (int b = 0; b < draft->puppet->bone_count && joint; b++) {
        const puppet_bone_t *bone = &draft->puppet->bones[b], *twin = &draft->puppet->bones[twins[b]];
        if (is_role && role_equal(role, bone->role))
            return arena_format(draft->arena, "%s", role_text(twin->role).text);
        if (!is_role && text_equal(draft->document->nodes.items[bone->node].name, joint))
            return draft->document->nodes.items[twin->node].name;
    }
    return joint;
}

void draft_mirror(draft_t *draft)
{
    const puppet_t *puppet = draft->puppet;
    int *twins = NEW(draft->arena, int, puppet->bone_count);
    for (int b = 0; b < puppet->bone_count; b++)
        twins[b] = twin_of(puppet, twins, b);
    motion_to_joints(puppet, &draft->motion);
    const motion_t old = motion_copy(draft->arena, &draft->motion);
    for (int f = 0; f < old.frame_count; f++)
        for (int b = 0; b < puppet->bone_count; b++) {
            posture_t joint = motion_frame(&old, f)[twins[b]];
            joint.turn.y = -joint.turn.y;
            joint.turn.z = -joint.turn.z;
            joint.place = v3_add(rest_offset(puppet, b), reflected(v3_sub(joint.place, rest_offset(puppet, twins[b]))));
            motion_frame(&draft->motion, f)[b] = joint;
        }
    motion_of_joints(puppet, &draft->motion);
    clip_terms_t *terms = &draft->terms;
    *terms = terms_stretched(draft->arena, terms, 1);
    terms->heading = 0 - terms->heading;
    terms->turn = 0 - terms->turn;
    terms->striking_joint = twin_joint(draft, twins, terms->striking_joint);
    for (int e = 0; e < terms->events.count; e++)
        terms->events.items[e].joint = twin_joint(draft, twins, terms->events.items[e].joint);
}

// Of a material, a light or a camera.
static channel_t channel_retimed(arena_t *arena, const draft_t *draft, channel_t channel)
{
    const int count = draft->motion.frame_count, width = channel_width(&channel);
    if (draft->start == 0 && fabsf(draft->end - motion_duration(&draft->motion)) < 0.5f / draft->motion.rate)
        return channel;
    float *times = NEW(arena, float, count), *values = NEW(arena, float, (size_t)count *(size_t)width);
    for (int f = 0; f < count; f++) {
        times[f] = (float)f / draft->motion.rate;
        channel_sample(&channel, lerp(draft->start, draft->end, (float)f / (float)(count - 1)),
                       values + (size_t)f * (size_t)width);
    }
    channel.times = array_of(arena, SCALAR_F32, times, count, 1);
    channel.values = array_of(arena, SCALAR_F32, values, count * width / channel.values->width, channel.values->width);
    channel.interpolation = channel.interpolation == INTERPOLATE_STEP ? INTERPOLATE_STEP : INTERPOLATE_LINEAR;
    return channel;
}

clip_t clip_of_draft(arena_t *arena, draft_t *draft, const clip_t *source, float tolerance, float *error)
{
    take_set_motion(draft->arena, draft->document, draft->puppet, &draft->motion, &draft->take);
    clip_t clip = clip_of_take_reduced(arena, draft->document, draft->puppet, &draft->take,
                                       source ? source->name : NULL, tolerance, error);
    LIST(channel_t) channels = {0};
    for (int c = 0; c < clip.channel_count; c++)
        PUSH(arena, channels, clip.channels[c]);
    for (int c = 0; source && c < source->channel_count; c++)
        if (source->channels[c].path == PATH_OTHER)
            PUSH(arena, channels, channel_retimed(arena, draft, source->channels[c]));
    clip_terms_t *terms = NEW(arena, clip_terms_t, 1);
    *terms = terms_stretched(arena, &draft->terms, 1);
    return (clip_t){clip.name, channels.items, channels.count, source ? source->source : NULL, terms};
}
