#include "motion/retarget/source.h"

#include "base/text.h"

// A first frame is no part of the motion if its joints jump this far, on average, as a share of the body's size, and
// so many times farther than in the frames that follow.
static const float POSE_JUMP = 0.03f, POSE_JUMP_RATIO = 8;
static const float LEVEL_ARM = 0.8f; // the least cosine between a T pose's arm and the line of its shoulders
enum { FRAMES_COMPARED = 4 };

static take_t sample(arena_t *arena, const document_t *document, const clip_t *clip, float start, float end, int count)
{
    const take_t take = take_at_rest(arena, document, count, 1);
    for (int f = 0; f < count; f++)
        pose_play(&take.frames[f], clip, f ? lerp(start, end, (float)f / (float)(count - 1)) : start);
    return take;
}

static float first_key(const clip_t *clip)
{
    float first = clip_duration(clip);
    for (int c = 0; c < clip->channel_count; c++) {
        first = lesser(first, array_value(clip->channels[c].times, 0));
    }
    return first;
}

static motion_t opening_of(arena_t *arena, const source_t *source, const clip_t *clip)
{
    const float start = first_key(clip), end = start + (FRAMES_COMPARED - 1) / clip_frame_rate(clip);
    const take_t take = sample(arena, source->document, clip, start, end, FRAMES_COMPARED);
    return motion_of_take(arena, source->mover.document, &source->mover.puppet, &take);
}

// Travel aside.
static float mean_step(const puppet_t *puppet, const motion_t *motion, int frame)
{
    const posture_t *one = motion_frame(motion, frame), *other = motion_frame(motion, frame + 1);
    const vec3 travel = v3_sub(other[puppet->pelvis].place, one[puppet->pelvis].place);
    float sum = 0;
    for (int b = 0; b < puppet->bone_count; b++)
        sum += v3_distance(v3_add(one[b].place, travel), other[b].place);
    return sum / (float)puppet->bone_count / puppet->size;
}

static bool is_t_pose(const puppet_t *puppet, const posture_t *posture)
{
    const puppet_limb_t *left = puppet_limb(puppet, PART_ARM, 0, SIDE_LEFT);
    const puppet_limb_t *right = puppet_limb(puppet, PART_ARM, 0, SIDE_RIGHT);
    if (!left || !right)
        return false;
    const vec3 across = v3_toward(posture[right->first].place, posture[left->first].place);
    return v3_dot(v3_toward(posture[left->first].place, posture[left->end].place), across) > LEVEL_ARM &&
           v3_dot(v3_toward(posture[right->end].place, posture[right->first].place), across) > LEVEL_ARM;
}

bool clip_leads_with_pose(arena_t *arena, const source_t *source, const clip_t *clip)
{
    const puppet_t *puppet = &source->mover.puppet;
    if (!puppet->bone_count || (clip_duration(clip) - first_key(clip)) * clip_frame_rate(clip) < FRAMES_COMPARED)
        return false;
    arena_t *scratch = arena_open(arena);
    const motion_t opening = opening_of(scratch, source, clip);
    const float later = greater(mean_step(puppet, &opening, 1), mean_step(puppet, &opening, 2));
    const bool leads = is_t_pose(puppet, opening.postures) &&
                       mean_step(puppet, &opening, 0) > greater(POSE_JUMP, POSE_JUMP_RATIO * later);
    arena_close(scratch);
    return leads;
}

take_t source_take(arena_t *arena, const source_t *source, const clip_t *clip, float rate)
{
    take_require_room(arena, source->document, clip, rate);
    const float start = clip_leads_with_pose(arena, source, clip) ? first_key(clip) + 1 / clip_frame_rate(clip) : 0;
    const float end = clip_duration(clip);
    const int steps = (int)greater(roundf((end - start) * rate), end > start);
    take_t take = sample(arena, source->document, clip, start, end, steps + 1);
    take.rate = rate;
    return take;
}

// Only rotations are taken: bones keep their lengths, and the body its place. Such a frame is made to square the limbs,
// so a rest pose that is a T already has the better neck and head.
static const document_t *at_first_frame(arena_t *arena, const mover_t *mover)
{
    const document_t *document = mover->document;
    const puppet_t *puppet = &mover->puppet;
    document_t *posed = document_derive(arena, document);
    pose_t pose = pose_at_rest(arena, document);
    pose_play(&pose, &document->clips.items[0], 0);
    const bool stands = is_t_pose(puppet, posture_at_rest(arena, puppet));
    for (int b = 0; b < puppet->bone_count && stands; b++)
        if (puppet->bones[b].role.part == PART_NECK || puppet->bones[b].role.part == PART_HEAD)
            pose.locals[puppet->bones[b].node] = document->nodes.items[puppet->bones[b].node].local;
    for (int n = 0; n < posed->nodes.count; n++)
        posed->nodes.items[n].local.rotation = pose.locals[n].rotation;
    return posed;
}

static const document_t *posed_like(arena_t *arena, const document_t *document, const document_t *rest)
{
    document_t *posed = document_derive(arena, document);
    const bool *moved = nodes_in_clips(arena, document);
    int found = 0;
    for (int n = 0; n < posed->nodes.count; n++)
        for (int r = 0; r < rest->nodes.count; r++)
            if (text_equal(posed->nodes.items[n].name, rest->nodes.items[r].name)) {
                posed->nodes.items[n].local = rest->nodes.items[r].local;
                found += moved[n];
                break;
            }
    if (!found)
        fail(arena_context(arena), FAILURE_INPUT,
             "--motion-rest names none of the joints that the motion moves; give a file with the same skeleton");
    return posed;
}

source_t source_of(arena_t *arena, const document_t *document, const document_t *rest)
{
    source_t source = {document, mover_of(arena, rest ? posed_like(arena, document, rest) : document)};
    if (!rest && !source.mover.puppet.has_skin && clip_leads_with_pose(arena, &source, &document->clips.items[0]))
        source.mover = mover_of(arena, at_first_frame(arena, &source.mover));
    return source;
}
