// Chooses the joints that a level does without.
#include "surface/lod/joints.h"

#include "body/bearings.h"
#include "body/joints.h"

enum { TIER_WEIGHTLESS, TIER_DETAIL, TIER_BODY, TIER_NEVER };

typedef struct {
    const known_rig_t *rig;
    float *flesh; // for each joint, the area of skin that it moves
    int *parents; // among the joints that are left
    int *children;
    bool *pinned, *gone;
} pruning_t;

static bool is_limb(role_t role)
{
    return (role.part == PART_ARM || role.part == PART_LEG) && role.use == USE_BONE;
}

static int tier_of(const pruning_t *pruning, int j)
{
    const role_t role = pruning->rig->skeleton.joints.items[j].role;
    const bool is_bone = role.use == USE_BONE && !role.digit;
    const bool essential = role.part == PART_HEAD || (role.part == PART_SPINE && !role.index) ||
                           ((is_limb(role) || role.part == PART_WING) && role.index < 2);
    // A limb shortens from its end, so that what is left of it keeps its roles.
    if (pruning->gone[j] || pruning->pinned[j] || pruning->parents[j] < 0 || (is_bone && essential) ||
        (is_limb(role) && pruning->children[j]))
        return TIER_NEVER;
    if (pruning->flesh[j] <= 0 && !pruning->children[j])
        return TIER_WEIGHTLESS;
    const bool is_detail = !is_bone || role.part == PART_EYE || role.part == PART_JAW || role.part == PART_EXTRA;
    return is_detail ? TIER_DETAIL : TIER_BODY;
}

// The skin that would stiffen, times about the length of it.
static float loss_of(const pruning_t *pruning, int j)
{
    const joint_t *joints = pruning->rig->skeleton.joints.items;
    return pruning->flesh[j] *
           (sqrtf(pruning->flesh[j]) + v3_distance(joints[j].position, joints[pruning->parents[j]].position));
}

static int least_missed(const pruning_t *pruning)
{
    int best = -1, lowest = TIER_NEVER;
    for (int j = 0; j < pruning->rig->found.joint_count; j++) {
        const int tier = tier_of(pruning, j);
        if (tier < lowest || (tier == lowest && best >= 0 && loss_of(pruning, j) < loss_of(pruning, best))) {
            best = j;
            lowest = tier;
        }
    }
    return best;
}

static void drop(pruning_t *pruning, int joint)
{
    const int parent = pruning->parents[joint];
    pruning->gone[joint] = true;
    pruning->flesh[parent] += pruning->flesh[joint];
    pruning->children[parent] += pruning->children[joint] - 1;
    for (int j = joint + 1; j < pruning->rig->found.joint_count; j++)
        pruning->parents[j] = pruning->parents[j] == joint ? parent : pruning->parents[j];
}

static int twin_of(const known_rig_t *rig, int joint)
{
    role_t role = rig->skeleton.joints.items[joint].role;
    if (role.side == SIDE_MIDDLE)
        return -1;
    role.side = role.side == SIDE_LEFT ? SIDE_RIGHT : SIDE_LEFT;
    return joint_with_role(&rig->skeleton, role);
}

static float *flesh_of(arena_t *arena, const document_t *document, const known_rig_t *rig)
{
    const gathered_t gathered = document_gather(arena, document, NULL);
    const rig_weights_t weights = document_weights(arena, document, &gathered, &rig->found);
    float *flesh = NEW(arena, float, rig->found.joint_count);
    for (int t = 0; t < gathered.soup.triangle_count; t++) {
        const int *corners = gathered.soup.corners + 3 * t;
        const vec3 *points = gathered.soup.points, a = points[corners[0]];
        const float share = v3_length(v3_cross(v3_sub(points[corners[1]], a), v3_sub(points[corners[2]], a))) / 6;
        for (int i = 0; i < 3 * weights.width; i++) {
            const size_t slot = (size_t)corners[i % 3] * (size_t)weights.width + (size_t)(i / 3);
            flesh[weights.joints[slot]] += share * weights.amounts[slot];
        }
    }
    return flesh;
}

const bool *joints_to_drop(arena_t *arena, const document_t *document, const known_rig_t *rig, int most)
{
    bool *dropped = NEW(arena, bool, document->nodes.count);
    arena_t *scratch = arena_open(arena);
    const int count = rig->found.joint_count;
    pruning_t pruning = {rig,
                         flesh_of(scratch, document, rig),
                         NEW(scratch, int, count),
                         NEW(scratch, int, count),
                         NEW(scratch, bool, count),
                         NEW(scratch, bool, count)};
    for (int j = 0; j < count; j++) {
        pruning.parents[j] = rig->found.joints[j].joint.parent;
        pruning.pinned[j] = node_holds_something(&document->nodes.items[rig->found.joints[j].node]);
        if (pruning.parents[j] >= 0)
            pruning.children[pruning.parents[j]]++;
    }
    for (int left = count, joint; left > most && (joint = least_missed(&pruning)) >= 0; left--) {
        checkpoint(arena_context(arena), "Reducing the skeleton", (double)most / left);
        drop(&pruning, joint);
        const int twin = twin_of(rig, joint);
        if (twin >= 0 && tier_of(&pruning, twin) != TIER_NEVER) {
            drop(&pruning, twin);
            left--;
        }
    }
    for (int j = 0; j < count; j++)
        dropped[rig->found.joints[j].node] = pruning.gone[j];
    arena_close(scratch);
    return dropped;
}
