// A weighted Procrustes fit a bone and frame. Skinning is linear, so the skin is summed once, into the moments of the
// points that each new bone shares with each old joint, and a frame costs nothing per vertex.
#include "motion/retarget/refit.h"

#include "base/pool.h"
#include "base/text.h"
#include "geom/nearest.h"
#include "motion/retarget/mover.h"

#include <string.h>

enum { MOST_SAMPLES = 6000, NEWTON_STEPS = 3 };
static const float DAMPING = 1e-3f; // of a fit's stiffness: holds the roll of a bone whose skin lies along a line

// Of some points' offsets from their bone's centre.
typedef struct {
    int node; // of the old joint
    float weight;
    vec3 first, second[3];
} moments_t;

typedef struct {
    vec3 centre; // in the world, at rest
    float weight;
    LIST(moments_t) shares;
} patch_t;

typedef struct {
    const document_t *before;
    const puppet_t *puppet;
    tree_t tree;   // of `before`
    mat4 *unrests; // a node of `before`
    patch_t *patches;
    const take_t *take;
    const motion_t *motion;
    mat4 *worlds;    // a node, for each worker
    posture_t *fits; // a bone, likewise
} refit_t;

static void add_share(arena_t *arena, patch_t *patch, int node, vec3 point, float weight)
{
    int i = 0;
    while (i < patch->shares.count && patch->shares.items[i].node != node)
        i++;
    if (i == patch->shares.count)
        PUSH(arena, patch->shares, {.node = node});
    moments_t *share = &patch->shares.items[i];
    const vec3 offset = v3_sub(point, patch->centre);
    share->weight += weight;
    share->first = v3_step(share->first, offset, weight);
    for (int axis = 0; axis < 3; axis++)
        share->second[axis] = v3_step(share->second[axis], offset, weight * offset.at[axis]);
}

typedef struct {
    gathered_t gathered;
    rig_weights_t weights;
} bound_skin_t;

static bound_skin_t bound_skin(arena_t *arena, const document_t *document, const found_skeleton_t *skeleton)
{
    const gathered_t gathered = document_gather(arena, document, NULL);
    return (bound_skin_t){gathered, document_weights(arena, document, &gathered, skeleton)};
}

// Points nearly always keep their order, and then no tree is built.
static int same_point(arena_t *arena, const soup_t *soup, const nearest_tree_t **tree, int guess, vec3 point,
                      float size)
{
    if (guess < soup->point_count && v3_distance(soup->points[guess], point) < 1e-5f * size)
        return guess;
    *tree = *tree ? *tree : nearest_tree_build(arena, soup);
    const nearest_t near = nearest_find(*tree, point);
    int corner = near.shares[1] > near.shares[0];
    corner = near.shares[2] > near.shares[corner] ? 2 : corner;
    return soup->corners[3 * near.triangle + corner];
}

// A point counts by a high power of its weight, since one that a bone shares tells little of that bone alone.
static patch_t *patches_of(arena_t *arena, const document_t *before, const document_t *after, const known_rig_t *rig,
                           const puppet_t *puppet)
{
    const found_skeleton_t joints = document_skeleton(arena, before);
    const bound_skin_t old = bound_skin(arena, before, &joints), own = bound_skin(arena, after, &rig->found);
    const soup_t *soup = &own.gathered.soup;
    const nearest_tree_t *tree = NULL;
    patch_t *patches = NEW(arena, patch_t, puppet->bone_count); // by joint
    for (int pass = 0; pass < 2; pass++)
        for (int p = 0; p < soup->point_count; p += 1 + soup->point_count / MOST_SAMPLES) {
            const vec3 point = soup->points[p];
            const size_t row = (size_t)old.weights.width *
                               (size_t)same_point(arena, &old.gathered.soup, &tree, p, point, puppet->size);
            for (int k = 0; k < own.weights.width && old.weights.amounts[row] > 0; k++) {
                const size_t slot = (size_t)p * (size_t)own.weights.width + (size_t)k;
                const float weight = square(square(own.weights.amounts[slot]));
                patch_t *patch = &patches[own.weights.joints[slot]];
                if (weight > 0 && !pass)
                    patch->centre = v3_lerp(patch->centre, point, weight / (patch->weight += weight));
                for (size_t i = row; weight > 0 && pass && i < row + (size_t)old.weights.width; i++)
                    if (old.weights.amounts[i] > 0)
                        add_share(arena, patch, joints.joints[old.weights.joints[i]].node, point,
                                  weight * old.weights.amounts[i]);
            }
        }
    return patches;
}

// The rotation that best takes the axes to these columns, by Newton's method from one that is near.
static quat nearest_rotation(const vec3 columns[3], quat turn)
{
    for (int step = 0; step < NEWTON_STEPS; step++) {
        vec3 torque = v3(0, 0, 0), rows[3] = {{{0}}};
        float trace = 0;
        for (int i = 0; i < 3; i++) {
            const vec3 axis = quat_rotate(turn, v3(i == 0, i == 1, i == 2));
            torque = v3_add(torque, v3_cross(axis, columns[i]));
            trace += v3_length(columns[i]);
            for (int r = 0; r < 3; r++)
                rows[r] = v3_step(v3_step(rows[r], axis, -columns[i].at[r] / 2), columns[i], -axis.at[r] / 2);
        }
        if (trace <= 0)
            break;
        for (int r = 0; r < 3; r++) {
            rows[r] = v3_scale(rows[r], 1 / trace);
            rows[r].at[r] += 1 + DAMPING;
        }
        vec3 change = v3(0, 0, 0);
        for (int r = 0; r < 3; r++)
            change = v3_step(change, v3_cross(rows[(r + 1) % 3], rows[(r + 2) % 3]), torque.at[r] / trace);
        change = v3_scale(change, 1 / v3_dot(rows[0], v3_cross(rows[1], rows[2])));
        turn = quat_unit(quat_multiply(quat_from_turn(change), turn));
    }
    return turn;
}

static quat rotation_in(const mat4 *m)
{
    const vec3 x = v3_unit(mat4_direction(m, v3(1, 0, 0))), y = v3_unit(v3_reject(mat4_direction(m, v3(0, 1, 0)), x));
    return v3_length(v3_cross(x, y)) > 0.5f ? quat_from_axes(x, y, v3_cross(x, y)) : QUAT_IDENTITY;
}

static posture_t fit_bone(const refit_t *refit, const mat4 *worlds, int bone)
{
    const basis_t *basis = &refit->puppet->basis;
    const patch_t *patch = &refit->patches[refit->puppet->bones[bone].joint];
    vec3 centre = v3(0, 0, 0), columns[3] = {{{0}}};
    quat guess = QUAT_IDENTITY;
    float heaviest = 0;
    for (int i = 0; i < patch->shares.count; i++) {
        const moments_t *share = &patch->shares.items[i];
        const mat4 move = mat4_multiply(&worlds[share->node], &refit->unrests[share->node]);
        const vec3 shift = v3_sub(mat4_point(&move, patch->centre), patch->centre);
        centre = v3_step(v3_add(centre, mat4_direction(&move, share->first)), shift, share->weight);
        for (int axis = 0; axis < 3; axis++)
            columns[axis] = v3_step(v3_add(columns[axis], mat4_direction(&move, share->second[axis])), shift,
                                    share->first.at[axis]);
        guess = share->weight > heaviest ? rotation_in(&move) : guess;
        heaviest = greater(heaviest, share->weight);
    }
    quat turn = nearest_rotation(columns, guess);
    const vec3 axis = direction_into(basis, v3(turn.x, turn.y, turn.z));
    turn = (quat){{axis.x, axis.y, axis.z, turn.w}};
    const vec3 to_head = v3_sub(refit->puppet->bones[bone].head, point_into(basis, patch->centre));
    return (posture_t){
        turn, v3_add(point_into(basis, v3_step(patch->centre, centre, 1 / patch->weight)), quat_rotate(turn, to_head))};
}

static bool has_patch(const refit_t *refit, int bone)
{
    return refit->patches[refit->puppet->bones[bone].joint].shares.count > 0;
}

// Bones keep their lengths, so the trunk is placed where it errs least, and limbs reach for their ends' places.
static void fit_frame(const refit_t *refit, const mat4 *worlds, posture_t *fits, posture_t *posture)
{
    const puppet_t *puppet = refit->puppet;
    vec3 error = v3(0, 0, 0);
    float mass = 0;
    for (int b = 0; b < puppet->bone_count; b++) {
        const puppet_bone_t *bone = &puppet->bones[b];
        if (!has_patch(refit, b) || b == puppet->root) {
            posture_hang(puppet, posture, b, bone->parent < 0 ? QUAT_IDENTITY : posture[bone->parent].turn);
            continue;
        }
        fits[b] = fit_bone(refit, worlds, b);
        posture_hang(puppet, posture, b, fits[b].turn);
        if (bone->mass > 0)
            error = v3_lerp(error, v3_sub(fits[b].place, posture[b].place), bone->mass / (mass += bone->mass));
    }
    posture_shift(puppet, posture, error);
    for (int i = 0; i < puppet->limbs.count; i++) {
        const puppet_limb_t *limb = &puppet->limbs.items[i];
        if (has_patch(refit, limb->end) && puppet->bones[limb->first].role.part <= PART_LEG)
            limb_reach(puppet, posture, limb, limb_grip(puppet, fits, limb));
    }
}

static void fit_frames(void *shared, int begin, int end, int worker)
{
    const refit_t *refit = shared;
    mat4 *worlds = refit->worlds + (size_t)worker * (size_t)refit->before->nodes.count;
    for (int f = begin; f < end; f++) {
        pose_worlds(refit->before, &refit->tree, refit->take->frames[f].locals, worlds);
        fit_frame(refit, worlds, refit->fits + (size_t)worker * (size_t)refit->puppet->bone_count,
                  motion_frame(refit->motion, f));
    }
}

static clip_t refit_clip(arena_t *arena, refit_t refit, const document_t *after, const clip_t *clip)
{
    arena_t *scratch = arena_open(arena);
    const take_t theirs = take_of_clip(scratch, refit.before, clip, clip_frame_rate(clip));
    take_require_room(scratch, after, clip, theirs.rate);
    const motion_t motion = motion_at_rest(scratch, refit.puppet, theirs.frame_count, theirs.rate);
    refit.take = &theirs;
    refit.motion = &motion;
    parallel_for(scratch, motion.frame_count, 32, fit_frames, &refit);
    take_t take = take_at_rest(scratch, after, theirs.frame_count, theirs.rate);
    take_set_motion(scratch, after, refit.puppet, &motion, &take);
    clip_t made = clip_of_take(arena, after, &take, clip->name);
    made.source = clip->source;
    arena_close(scratch);
    return made;
}

// The role of the new bone that lies nearest to an old joint.
static const char *successor(arena_t *arena, const refit_t *refit, const char *name)
{
    const puppet_t *puppet = refit->puppet;
    for (int n = 0; n < refit->before->nodes.count; n++) {
        const node_t *node = &refit->before->nodes.items[n];
        if (!text_equal(node->name, name) && !text_equal(node->role, name))
            continue;
        const vec3 place = point_into(&puppet->basis, mat4_translation(&refit->tree.world[n]));
        int best = puppet->pelvis;
        for (int b = 0; b < puppet->bone_count; b++)
            if (has_patch(refit, b) &&
                v3_distance(puppet->bones[b].head, place) < v3_distance(puppet->bones[best].head, place))
                best = b;
        return arena_format(arena, "%s", role_text(puppet->bones[best].role).text);
    }
    return name;
}

static const clip_terms_t *refit_terms(arena_t *arena, const refit_t *refit, const clip_terms_t *theirs)
{
    clip_terms_t *terms = COPY(arena, clip_terms_t, theirs, 1);
    terms->travel = theirs->travel == TRAVEL_ROOT ? TRAVEL_HIPS : theirs->travel;
    terms->striking_joint = successor(arena, refit, theirs->striking_joint);
    terms->events = (__typeof__(terms->events)){0};
    for (int i = 0; i < theirs->events.count; i++) {
        clip_event_t event = theirs->events.items[i];
        event.joint = successor(arena, refit, event.joint);
        PUSH(arena, terms->events, event);
    }
    return terms;
}

static bool moves_joints(const clip_t *clip, const bool *is_joint)
{
    for (int c = 0; c < clip->channel_count; c++)
        if (clip->channels[c].path <= PATH_SCALE && is_joint[clip->channels[c].node])
            return true;
    return false;
}

// What is left of a clip shares its name and its keys.
static bool is_remnant(const clip_t *left, const clip_t *whole)
{
    for (int c = 0; c < whole->channel_count && left->name == whole->name; c++)
        if (whole->channels[c].times == left->channels[0].times)
            return true;
    return false;
}

static void add_channels(arena_t *arena, clip_t *clip, const clip_t *more)
{
    channel_t *channels = NEW(arena, channel_t, clip->channel_count + more->channel_count);
    memcpy(channels, clip->channels, (size_t)clip->channel_count * sizeof *channels);
    memcpy(channels + clip->channel_count, more->channels, (size_t)more->channel_count * sizeof *channels);
    clip->channels = channels;
    clip->channel_count += more->channel_count;
}

static refit_t refit_of(arena_t *arena, const document_t *before, const document_t *after)
{
    const known_rig_t rig = recover_rig(arena, after);
    const puppet_t puppet = puppet_of(arena, after, &rig);
    const refit_t refit = {before,
                           COPY(arena, puppet_t, &puppet, 1),
                           tree_of(arena, before),
                           NEW(arena, mat4, before->nodes.count),
                           patches_of(arena, before, after, &rig, &puppet),
                           .worlds = NEW(arena, mat4, worker_count(arena) * before->nodes.count),
                           .fits = NEW(arena, posture_t, worker_count(arena) * puppet.bone_count)};
    for (int n = 0; n < before->nodes.count; n++)
        mat4_invert(&refit.tree.world[n], &refit.unrests[n]);
    return refit;
}

void document_refit_clips(arena_t *arena, const document_t *before, document_t *after, findings_t *findings)
{
    arena_t *scratch = arena_open(arena);
    const bool *is_joint = nodes_in_skins(scratch, before);
    refit_t refit = {0};
    __typeof__(after->clips) clips = {0};
    int left = 0, carried = 0;
    for (int c = 0; c < before->clips.count; c++) {
        const clip_t *whole = &before->clips.items[c];
        const clip_t *remnant = left < after->clips.count && is_remnant(&after->clips.items[left], whole)
                                    ? &after->clips.items[left++]
                                    : NULL;
        if (!moves_joints(whole, is_joint)) {
            if (remnant)
                PUSH(arena, clips, *remnant);
            continue;
        }
        checkpoint(arena_context(arena), "fitting clips", (double)c / before->clips.count);
        refit = carried++ ? refit : refit_of(scratch, before, after);
        clip_t clip = refit_clip(arena, refit, after, whole);
        clip.terms = whole->terms ? refit_terms(arena, &refit, whole->terms) : NULL;
        if (remnant)
            add_channels(arena, &clip, remnant);
        PUSH(arena, clips, clip);
    }
    for (; left < after->clips.count; left++)
        PUSH(arena, clips, after->clips.items[left]);
    after->clips = clips;
    if (carried)
        findings_add(findings, SEVERITY_INFO, "clips_refitted", "to leave them behind, give --no-clips",
                     "%d clip%s fitted to the new rig", carried, carried == 1 ? " was" : "s were");
    arena_close(scratch);
}
