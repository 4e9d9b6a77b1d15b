// What a hand holds, or a forearm has strapped to it, moves with that bone alone and reaches farther than flesh does.
#include "surface/parts/gear.h"

#include "body/bearings.h"
#include "body/joints.h"

#define WHOLLY 0.9f     // the share of a piece that one bone must carry
#define SLENDER 0.3f    // the most area of a pole or a blade, over the square of its length
#define OFF_CENTRE 0.4f // how far from its middle to its end a weapon is gripped
#define FLAT 0.55f      // a shield is at least this wide for its length, and thinner than this for its width

// In heights of the character.
#define LONG 0.22f       // the least length of a thing that is held
#define PAIRED_LONG 0.4f // that of one whose like is on the other arm, as a gauntlet's is
#define SLEEVE 0.09f     // what lies this near to the arm's line may be a hand or a glove
#define OFF_BONE 0.06f   // farther than this from every bone is no thin limb
#define TOUCH 0.01f
#define LEAST_FIST 0.04f // the radii round the palm at which a fused thing may be cut off
#define FIST_STEP 0.015f
#define THICKEST_SHAFT 0.09f
enum { FIST_RADII = 6 };

typedef struct {
    arena_t *arena;
    partition_t *partition;
    const wearer_t *wearer;
    int bone, other_bone; // the same on the other side, or -1
    vec3 grip, along;     // the forearm's direction
} arm_t;

static float piece_length(const piece_t *piece)
{
    return v3_distance(piece->extent.low, piece->extent.high);
}

static bool is_off_bones(const wearer_t *wearer, vec3 place)
{
    const joint_t *joints = wearer->skeleton.joints.items;
    for (const joint_t *joint = joints; joint < joints + wearer->skeleton.joints.count; joint++)
        if (joint->role.part != PART_EXTRA &&
            v3_distance(place, segment_nearest(place, joint->position, joint->tip)) < OFF_BONE * wearer->height)
            return false;
    return true;
}

// Guessed weights share a long pole among the bones that it passes. It still lies mostly far from them.
static bool is_stray(const arm_t *arm, const piece_t *piece)
{
    if (!arm->wearer->guessed || arm->wearer->skeleton.joints.items[arm->bone].role.index < 2)
        return false;
    if (carried_share(arm->partition, arm->wearer, piece, arm->bone, false) > 0.5f)
        return true;
    float off = 0;
    for (int i = 0; i < piece->count; i++)
        if (is_off_bones(arm->wearer, piece_triangle_middle(arm->partition, piece->triangles[i])))
            off += piece_triangle_area(arm->partition, piece->triangles[i]);
    return off > piece->area / 2;
}

static bool passes_grip(const arm_t *arm, const piece_t *piece)
{
    for (int i = 0; i < 3 * piece->count; i++) {
        const int corner = 3 * piece->triangles[i / 3] + i % 3;
        const vec3 near = segment_nearest(arm->grip, corner_place(arm->partition, corner),
                                          corner_place(arm->partition, next_corner(corner)));
        if (v3_distance(near, arm->grip) < SLEEVE * arm->wearer->height)
            return true;
    }
    return false;
}

static bool is_carried_by(const arm_t *arm, const piece_t *piece)
{
    const float length = piece_length(piece);
    return carried_share(arm->partition, arm->wearer, piece, arm->bone, false) >= WHOLLY ||
           (length > LONG * arm->wearer->height && piece->area < SLENDER * square(length) && passes_grip(arm, piece) &&
            is_stray(arm, piece));
}

static bool has_twin(const arm_t *arm, const piece_t *piece)
{
    const pieces_t *pieces = &arm->wearer->pieces;
    for (const piece_t *other = pieces->items; arm->other_bone >= 0 && other < pieces->items + pieces->count; other++)
        if (fabsf(other->area - piece->area) < 0.03f * piece->area &&
            carried_share(arm->partition, arm->wearer, other, arm->other_bone, false) > 0.5f)
            return true;
    return false;
}

static bool follows_arm(const arm_t *arm, const piece_t *piece)
{
    for (int i = 0; i < piece->count; i++) {
        const vec3 offset = v3_sub(piece_triangle_middle(arm->partition, piece->triangles[i]), arm->grip);
        if (v3_length(v3_reject(offset, arm->along)) > SLEEVE * arm->wearer->height)
            return false;
    }
    return true;
}

// The corner of the part that is farthest from a place, across the two axes, which may be zero.
static vec3 farthest_offset(const partition_t *partition, int part, vec3 from, vec3 first, vec3 second)
{
    vec3 best = v3(0, 0, 0);
    for (int c = 0; c < 3 * partition->gathered.soup.triangle_count; c++) {
        const vec3 offset = v3_reject(v3_reject(v3_sub(corner_place(partition, c), from), first), second);
        if (partition->part_of[c / 3] == part && v3_length(offset) > v3_length(best))
            best = offset;
    }
    return best;
}

static const char *name_by_shape(const partition_t *partition, int part, vec3 grip)
{
    const extent_t extent = part_extent(partition, part);
    const vec3 middle = extent_middle(extent), none = v3(0, 0, 0);
    const vec3 length = farthest_offset(partition, part, middle, none, none);
    const vec3 width = farthest_offset(partition, part, middle, v3_unit(length), none);
    const vec3 depth = farthest_offset(partition, part, middle, v3_unit(length), v3_unit(width));
    const bool held_by_end = fabsf(v3_dot(v3_sub(grip, middle), v3_unit(length))) > OFF_CENTRE * v3_length(length);
    if (held_by_end || v3_length(width) < FLAT * v3_length(length))
        return "weapon";
    return v3_length(depth) < FLAT * v3_length(width) ? "shield" : "prop";
}

static void name_held(const arm_t *arm, int part)
{
    const bool left = arm->wearer->skeleton.joints.items[arm->bone].role.side == SIDE_LEFT;
    arm->partition->parts.items[part].name =
        arena_format(arm->arena, "%s_%s", name_by_shape(arm->partition, part, arm->grip), left ? "left" : "right");
}

static bool pieces_touch(const arm_t *arm, const piece_t *held, const piece_t *piece)
{
    const float slack = TOUCH * arm->wearer->height;
    for (int i = 0; i < held->count && extent_gap(held->extent, piece->extent) < slack; i++) {
        const int corner = 3 * held->triangles[i];
        const vec3 a = corner_place(arm->partition, corner), b = corner_place(arm->partition, corner + 1),
                   c = corner_place(arm->partition, corner + 2);
        if (extent_gap(extent_with(extent_with((extent_t){a, a}, b), c), piece->extent) < slack)
            return true;
    }
    return false;
}

static bool is_socketed(const arm_t *arm, const piece_t *piece)
{
    return carried_share(arm->partition, arm->wearer, piece, arm->bone, true) > WHOLLY;
}

static bool is_held(const arm_t *arm, const piece_t *piece)
{
    const float length = piece_length(piece) / arm->wearer->height;
    if (length < LONG / 2 || !is_carried_by(arm, piece))
        return false;
    if (is_socketed(arm, piece))
        return true;
    if (has_twin(arm, piece))
        return length > PAIRED_LONG && arm->wearer->skeleton.joints.items[arm->bone].role.index > 1;
    return length > (follows_arm(arm, piece) ? PAIRED_LONG : LONG);
}

// A guard, a pommel or a spear's head, and no part of the hand.
static bool is_fitting(const arm_t *arm, const piece_t *piece)
{
    return is_socketed(arm, piece) || ((is_carried_by(arm, piece) || is_stray(arm, piece)) && !has_twin(arm, piece));
}

// Long pieces start it, and it spreads over the fittings that they touch.
static bool take_loose(const arm_t *arm)
{
    partition_t *partition = arm->partition;
    const piece_t *first = arm->wearer->pieces.items, *end = first + arm->wearer->pieces.count;
    LIST(const piece_t *) taken = {0};
    for (const piece_t *piece = first; piece < end; piece++)
        if (!partition->part_of[piece->triangles[0]] && is_held(arm, piece))
            PUSH(arm->arena, taken, piece);
    if (!taken.count)
        return false;
    const int part = add_gear(arm->arena, partition, "held", arm->grip);
    for (int i = 0; i < taken.count; i++)
        give_piece(partition, taken.items[i], part);
    for (int i = 0; i < taken.count; i++)
        for (const piece_t *piece = first; piece < end; piece++)
            if (!partition->part_of[piece->triangles[0]] && pieces_touch(arm, taken.items[i], piece) &&
                is_fitting(arm, piece)) {
                give_piece(partition, piece, part);
                PUSH(arm->arena, taken, piece);
            }
    name_held(arm, part);
    return true;
}

// How wide the piece is where it leaves the ball round the palm; INFINITY if it does not.
static float shaft_width(const arm_t *arm, const piece_t *piece, float radius)
{
    extent_t rim = NO_EXTENT;
    for (int i = 0; i < 3 * piece->count; i++) {
        const vec3 place = corner_place(arm->partition, 3 * piece->triangles[i / 3] + i % 3);
        if (v3_distance(place, arm->grip) < radius + TOUCH * arm->wearer->height)
            rim = extent_with(rim, place);
    }
    return v3_distance(rim.low, rim.high);
}

// Without the fist, a fused weapon falls off. The cut is clear if it goes through a thin shaft.
static void take_fused(const arm_t *arm)
{
    partition_t *partition = arm->partition;
    const float height = arm->wearer->height;
    bool *outside = NEW(arm->arena, bool, partition->gathered.soup.triangle_count);
    int part = 0;
    for (int r = 0; r < FIST_RADII; r++) {
        const float radius = height * (LEAST_FIST + FIST_STEP * (float)r);
        for (int t = 0; t < partition->gathered.soup.triangle_count; t++)
            outside[t] = !partition->part_of[t] && v3_distance(piece_triangle_middle(partition, t), arm->grip) > radius;
        arena_t *scratch = arena_open(arm->arena);
        const pieces_t pieces = body_pieces(scratch, partition, outside);
        for (const piece_t *piece = pieces.items; piece != pieces.items + pieces.count; piece++)
            if (piece_length(piece) > LONG * height && shaft_width(arm, piece, radius) < THICKEST_SHAFT * height &&
                is_carried_by(arm, piece)) {
                part = part ? part : add_gear(arm->arena, partition, "held", arm->grip);
                give_piece(partition, piece, part);
            }
        arena_close(scratch);
    }
    if (part)
        name_held(arm, part);
}

// A hand's bone may be no more than a wrist, or run on down a weapon, so its length is held to the forearm's.
static vec3 grip_of(const skeleton_t *skeleton, int bone)
{
    const joint_t *joint = &skeleton->joints.items[bone];
    role_t forearm = joint->role;
    forearm.index = 1;
    const int elbow = joint_with_role(skeleton, forearm);
    if (elbow < 0 || elbow == bone)
        return v3_lerp(joint->position, joint->tip, 0.5f);
    const vec3 along = v3_sub(joint->position, skeleton->joints.items[elbow].position);
    const float reach =
        clamp(v3_distance(joint->position, joint->tip) / 2, 0.2f * v3_length(along), 0.4f * v3_length(along));
    return v3_step(joint->position, v3_unit(along), reach);
}

void take_held(arena_t *arena, partition_t *partition, const wearer_t *wearer)
{
    const skeleton_t *skeleton = &wearer->skeleton;
    for (int j = 0; j < skeleton->joints.count; j++) {
        role_t role = skeleton->joints.items[j].role;
        if (role.part != PART_ARM || role.index < 1 || carrying_bone(wearer, j) != j)
            continue;
        role.side = role.side == SIDE_LEFT ? SIDE_RIGHT : SIDE_LEFT;
        const vec3 grip = grip_of(skeleton, j);
        const arm_t arm = {arena,
                           partition,
                           wearer,
                           j,
                           joint_with_role(skeleton, role),
                           grip,
                           v3_toward(skeleton->joints.items[j].position, grip)};
        if (!take_loose(&arm) && role.index > 1)
            take_fused(&arm);
    }
}
