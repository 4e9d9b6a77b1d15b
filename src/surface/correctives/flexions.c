// The bends that are worth a shape, and how far a joint has gone into one.
#include "surface/correctives/correctives.h"

#include "doc/tree.h"

static const float DEGREE = PI / 180;
static const float HINGE_BEND = 120, TIGHTEST_HINGE = 160, LEAST_BEND = 25; // degrees

typedef enum { WAY_FORWARD, WAY_BACK, WAY_OUT, WAY_IN, WAY_COUNT } way_t;
static const char *const way_names[] = {"forward", "back", "out", "in"};
// In degrees. A limb swings in only until it hangs straight down.
static const float ARM_SWINGS[] = {90, 60, 75, 80}, LEG_SWINGS[] = {100, 45, 60, 45};

static float angle_between(vec3 a, vec3 b)
{
    return atan2f(v3_length(v3_cross(a, b)), v3_dot(a, b)) / DEGREE;
}

static const char *joint_label(arena_t *arena, role_t role)
{
    static const char *const words[][2] = {
        [PART_ARM] = {"shoulder", "elbow"}, [PART_LEG] = {"hip", "knee"}, [PART_WING] = {"wing", "wing_elbow"}};
    const char *side = role.side == SIDE_LEFT ? "_left" : role.side == SIDE_RIGHT ? "_right" : "";
    return arena_format(arena, "%s%s%s", words[role.part][role.index],
                        role.pair ? arena_format(arena, "%d", role.pair + 1) : "", side);
}

typedef struct {
    arena_t *arena;
    const puppet_t *puppet;
    tree_t tree;
    flexions_t flexions;
} listing_t;

static void add_flexion(listing_t *listing, int b, const char *way, vec3 body_axis, float degrees)
{
    const puppet_bone_t *bone = &listing->puppet->bones[b];
    const vec3 world_axis = direction_out_of(&listing->puppet->basis, v3_unit(body_axis));
    const vec3 axis = mat4_axis_into(&listing->tree.world[bone->node], world_axis);
    const char *label = joint_label(listing->arena, bone->role);
    if (degrees >= LEAST_BEND && v3_length(axis) > 0)
        PUSH(listing->arena, listing->flexions,
             {arena_format(listing->arena, "corrective_%s%s%s", label, *way ? "_" : "", way), b, bone->role.index == 1,
              world_axis, axis, degrees * DEGREE});
}

static void add_hinge(listing_t *listing, int b)
{
    const puppet_bone_t *bone = &listing->puppet->bones[b];
    const vec3 upper = v3_sub(bone->head, listing->puppet->bones[bone->parent].head);
    const float bent = angle_between(upper, v3_sub(bone->tip, bone->head));
    add_flexion(listing, b, "", bone->hinge, lesser(HINGE_BEND, TIGHTEST_HINGE - bent));
}

static void add_ball(listing_t *listing, int b)
{
    const puppet_bone_t *bone = &listing->puppet->bones[b];
    const vec3 along = v3_toward(bone->head, bone->tip);
    const vec3 forward = v3_unit(v3_reject(v3(0, 0, 1), along)), across = v3_cross(along, forward);
    const vec3 outward = v3(bone->role.side == SIDE_RIGHT ? -1 : 1, 1, 0);
    const vec3 out = v3_scale(across, v3_dot(across, outward) < 0 ? -1 : 1);
    const vec3 ways[] = {forward, v3_scale(forward, -1), out, v3_scale(out, -1)};
    const float *swings = bone->role.part == PART_LEG ? LEG_SWINGS : ARM_SWINGS;
    for (way_t way = 0; way < WAY_COUNT; way++)
        add_flexion(listing, b, way_names[way], v3_cross(along, ways[way]),
                    way == WAY_IN ? lesser(swings[way], angle_between(along, v3(0, -1, 0))) : swings[way]);
}

static bool hangs_from(const document_t *document, int node, int above)
{
    while (node >= 0 && node != above)
        node = document->nodes.items[node].parent;
    return node >= 0;
}

flexions_t flexions_of(arena_t *arena, const flesh_t *flesh)
{
    const puppet_t *puppet = &flesh->puppet;
    listing_t listing = {arena, puppet, .tree = tree_of(arena, flesh->document)};
    for (int b = 0; b < puppet->bone_count; b++) {
        const puppet_bone_t *bone = &puppet->bones[b];
        const role_t role = bone->role;
        if ((role.part != PART_ARM && role.part != PART_LEG && role.part != PART_WING) || role.use != USE_BONE ||
            role.digit || bone->parent < 0)
            continue;
        if (role.index == 0)
            add_ball(&listing, b);
        // Under any other parent, its own rotation would not tell how far it is bent.
        else if (role.index == 1 && hangs_from(flesh->document, bone->node, puppet->bones[bone->parent].node))
            add_hinge(&listing, b);
    }
    return listing.flexions;
}

float corrective_weight(const corrective_t *corrective, quat rest, quat rotation)
{
    const quat turn = quat_beside(quat_multiply(quat_inverse(rest), rotation), QUAT_IDENTITY);
    const float angle = 2 * atan2f(v3_dot(v3(turn.x, turn.y, turn.z), corrective->flexion.axis), turn.w);
    const float at = clamp(angle / corrective->flexion.angle, 0, 1) * (CURVE_KEYS - 1);
    const int key = clamp_int((int)at, 0, CURVE_KEYS - 2);
    return lerp(corrective->curve[key], corrective->curve[key + 1], at - (float)key);
}

json_t *corrective_describe(arena_t *arena, json_t *list, const flesh_t *flesh, const corrective_t *corrective)
{
    const flexion_t *flexion = &corrective->flexion;
    const puppet_bone_t *bone = &flesh->puppet.bones[flexion->bone];
    const float degrees = roundf(100 * flexion->angle / DEGREE) / 100;
    json_t *entry = json_put_object(arena, list, NULL);
    json_put_string(arena, entry, "name", flexion->name);
    json_put_string(arena, entry, "joint", flesh->rig->found.joints[bone->joint].joint.name);
    json_put_string(arena, entry, "role", role_text(bone->role).text);
    json_put_floats(arena, entry, "axis", flexion->axis.at, 3);
    json_put_floats(arena, entry, "world_axis", flexion->world_axis.at, 3);
    json_put_float(arena, entry, "angle", degrees);
    json_t *curve = json_put_array(arena, entry, "curve");
    for (int k = 0; k < CURVE_KEYS; k++)
        json_put_floats(arena, curve, NULL, (float[]){degrees * (float)k / (CURVE_KEYS - 1), corrective->curve[k]}, 2);
    return entry;
}
