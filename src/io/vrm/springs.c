// Springs on hair, skirts and tails, and colliders that keep them out of the body.
#include "io/vrm/avatar.h"

#include "body/foreign/cues.h"
#include "body/joints.h"
#include "math/ranking.h"

enum { MOST_LINKS = 64 };
#define COLLIDER_SHARE 0.4f // of a bone's vertices, those that its collider encloses
#define THICKEST_LINK 0.02f // metres, on a body of ordinary height
#define ORDINARY_HIPS 0.9f  // metres above the ground

typedef struct {
    int joints[MOST_LINKS], count; // those that swing
    vec3 ends[MOST_LINKS];         // of each, in world space
    int tail;                      // the node at the last end
} chain_t;

typedef struct {
    arena_t *arena;
    document_t *document;
    const known_rig_t *rig;
    tree_t tree;
    json_t *json;
    float hit_radius;
    LIST(chain_t) chains;
} building_t;

static vec3 in_frame(const building_t *building, int node, vec3 point)
{
    mat4 inverse;
    mat4_invert(&building->tree.world[node], &inverse);
    return mat4_point(&inverse, point);
}

static void trace_chain(building_t *building, int first)
{
    const skeleton_t *skeleton = &building->rig->skeleton;
    const found_joint_t *found = building->rig->found.joints;
    chain_t chain = {.joints = {first}, .count = 1, .tail = -1};
    for (int j = first + 1; j < skeleton->joints.count && chain.count < MOST_LINKS && chain.tail < 0; j++) {
        const joint_t *joint = &skeleton->joints.items[j];
        if (joint->parent != chain.joints[chain.count - 1] ||
            !same_chain(joint->role, skeleton->joints.items[first].role))
            continue;
        chain.ends[chain.count - 1] = joint->position;
        if (joint->role.use == USE_END)
            chain.tail = found[j].node;
        else
            chain.joints[chain.count++] = j;
    }
    if (chain.tail < 0) {
        const joint_t *last = &skeleton->joints.items[chain.joints[chain.count - 1]];
        const vec3 onward = v3_lerp(skeleton->joints.items[last->parent].position, last->position, 1.5f);
        const int node = found[chain.joints[chain.count - 1]].node;
        chain.ends[chain.count - 1] = v3_distance(last->position, last->tip) > 0 ? last->tip : onward;
        chain.tail = add_tail_node(building->arena, building->document, node,
                                   in_frame(building, node, chain.ends[chain.count - 1]));
    }
    PUSH(building->arena, building->chains, chain);
}

static float clearance(const chain_t *chain, vec3 from, vec3 to)
{
    float least = INFINITY;
    for (int i = 0; i < chain->count; i++)
        least = lesser(least, v3_distance(chain->ends[i], segment_nearest(chain->ends[i], from, to)));
    return least;
}

// A capsule along the bone, or a ball in the head. It shrinks, by up to a half, to leave the chains where they rest.
static void add_collider(const building_t *building, int j, const soup_t *soup, rig_weights_t weights, float *distances)
{
    arena_t *arena = building->arena;
    const joint_t *joint = &building->rig->skeleton.joints.items[j];
    const bool is_head = joint->role.part == PART_HEAD;
    const vec3 from = v3_lerp(joint->position, joint->tip, is_head ? 0.5f : 0), to = is_head ? from : joint->tip;
    int count = 0;
    for (int p = 0; p < soup->point_count; p++)
        if (weights.joints[(size_t)p * (size_t)weights.width] == j)
            distances[count++] = v3_distance(soup->points[p], segment_nearest(soup->points[p], from, to));
    if (!count)
        return;
    sort_floats(distances, count);
    const float flesh = distances[(int)(COLLIDER_SHARE * (float)count)];
    float radius = flesh;
    for (int c = 0; c < building->chains.count; c++) {
        const float room = 0.99f * clearance(&building->chains.items[c], from, to) - building->hit_radius;
        radius = room > flesh / 2 ? lesser(radius, room) : radius;
    }
    const int node = building->rig->found.joints[j].node;
    json_t *group = append_to(arena, building->json, "colliderGroups");
    json_put_string(arena, group, "name", building->rig->found.joints[j].joint.name);
    json_put_int(arena, json_put_array(arena, group, "colliders"), NULL,
                 json_count(json_get(building->json, "colliders")));
    json_t *collider = append_to(arena, building->json, "colliders");
    json_put_int(arena, collider, "node", node);
    json_t *shape = json_put_object(arena, json_put_object(arena, collider, "shape"), is_head ? "sphere" : "capsule");
    json_put_floats(arena, shape, "offset", in_frame(building, node, from).at, 3);
    json_put_float(arena, shape, "radius", radius);
    if (!is_head)
        json_put_floats(arena, shape, "tail", in_frame(building, node, to).at, 3);
}

static void add_colliders(const building_t *building)
{
    arena_t *scratch = arena_open(building->arena);
    const gathered_t gathered = document_gather(scratch, building->document, NULL);
    const rig_weights_t weights = document_weights(scratch, building->document, &gathered, &building->rig->found);
    float *distances = NEW(scratch, float, gathered.soup.point_count);
    for (int j = 0; j < building->rig->skeleton.joints.count; j++) {
        const role_t role = building->rig->skeleton.joints.items[j].role;
        const bool is_limb = (role.part == PART_ARM || role.part == PART_LEG) && !role.digit && role.index < 2;
        if (role.use == USE_BONE && (is_limb || role.part == PART_HEAD || role.part == PART_SPINE))
            add_collider(building, j, &gathered.soup, weights, distances);
    }
    arena_close(scratch);
}

// A collider that a chain rests inside would throw it out on the first frame.
static bool group_is_clear(const building_t *building, const json_t *group, const chain_t *chain)
{
    const json_t *colliders = json_get(building->json, "colliders"), *members = json_get(group, "colliders");
    for (int i = 0; i < json_count(members); i++) {
        const json_t *collider = json_at(colliders, index_below(json_at(members, i), json_count(colliders)));
        const json_t *shape = json_first(json_get(collider, "shape")).value;
        const mat4 *world = &building->tree.world[index_below(json_get(collider, "node"), building->tree.count)];
        const vec3 offset = vector_in(shape, "offset", v3(0, 0, 0));
        if (clearance(chain, mat4_point(world, offset), mat4_point(world, vector_in(shape, "tail", offset))) <
            float_in(shape, "radius", 0) + building->hit_radius)
            return false;
    }
    return true;
}

// The joint of the origin's springs that is nearest to a point, if one is within `reach`.
static const json_t *nearest_old_joint(const moves_t *moves, vec3 point, float reach)
{
    const json_t *springs = json_get(extension_of(moves->origin->source, "VRMC_springBone"), "springs"), *best = NULL;
    for (int s = 0; s < json_count(springs); s++) {
        const json_t *joints = json_get(json_at(springs, s), "joints");
        for (int j = 0; j + 1 < json_count(joints); j++) {
            const int n = index_below(json_get(json_at(joints, j), "node"), moves->before.count);
            const float distance =
                n < 0 ? INFINITY
                      : v3_distance(point, mat4_point(&moves->moves[n], mat4_translation(&moves->before.world[n])));
            best = distance < reach ? json_at(joints, j) : best;
            reach = lesser(reach, distance);
        }
    }
    return best;
}

// What hangs swings freely. What stands out, such as an ear or a horn, only quivers. Gravity is in the shape already.
static void add_spring(const building_t *building, const chain_t *chain, const moves_t *moves)
{
    arena_t *arena = building->arena;
    const skeleton_t *skeleton = &building->rig->skeleton;
    const joint_t *first = &skeleton->joints.items[chain->joints[0]];
    const vec3 span = v3_sub(chain->ends[chain->count - 1], first->position);
    const float hanging = clamp(-v3_dot(v3_unit(span), skeleton->up), 0, 1);
    const float stiffness = first->role.part == PART_TAIL ? 1.5f : lerp(4, 0.8f, hanging);
    json_t *spring = append_to(arena, building->json, "springs");
    json_put_string(arena, spring, "name", building->rig->found.joints[chain->joints[0]].joint.name);
    for (int i = 0; i < chain->count; i++) {
        const json_t *old =
            moves ? nearest_old_joint(moves, skeleton->joints.items[chain->joints[i]].position, v3_length(span)) : NULL;
        json_t *joint = append_to(arena, spring, "joints");
        json_put_int(arena, joint, "node", building->rig->found.joints[chain->joints[i]].node);
        json_put_float(arena, joint, "hitRadius", building->hit_radius);
        json_put_float(arena, joint, "stiffness",
                       float_in(old, "stiffness", stiffness * lerp(1, 0.6f, (float)i / (float)chain->count)));
        json_put_float(arena, joint, "gravityPower", float_in(old, "gravityPower", 0));
        json_put_float(arena, joint, "dragForce", float_in(old, "dragForce", 0.4f));
    }
    json_put_int(arena, append_to(arena, spring, "joints"), "node", chain->tail);
    const json_t *groups = json_get(building->json, "colliderGroups");
    for (int g = 0; g < json_count(groups); g++)
        if (group_is_clear(building, json_at(groups, g), chain))
            json_put_int(arena, json_open_array(arena, spring, "colliderGroups"), NULL, g);
}

// An artist's brows and lips are extra chains too, but must not swing.
static bool is_facial(const known_rig_t *rig, int joint)
{
    const char *name = rig->found.joints[joint].joint.name;
    return name && cue_of(name).facial;
}

int springs_build(arena_t *arena, document_t *document, const known_rig_t *rig, json_t *extensions,
                  const moves_t *moves)
{
    const skeleton_t *skeleton = &rig->skeleton;
    const int hips = joint_with_role(skeleton, (role_t){.part = PART_SPINE});
    if (hips < 0 || !document_triangle_count(arena, document))
        return 0;
    const float height = v3_dot(skeleton->joints.items[hips].position, skeleton->up) - skeleton->ground;
    building_t building = {arena, document, rig, tree_of(arena, document),
                           .hit_radius = THICKEST_LINK * fabsf(height) / ORDINARY_HIPS};
    for (int j = 0; j < skeleton->joints.count; j++) {
        const joint_t *joint = &skeleton->joints.items[j];
        if ((joint->role.part == PART_EXTRA || joint->role.part == PART_TAIL) && joint->role.use == USE_BONE &&
            joint->parent >= 0 && !same_chain(joint->role, skeleton->joints.items[joint->parent].role) &&
            !is_facial(rig, j))
            trace_chain(&building, j);
    }
    if (!building.chains.count)
        return 0;
    building.json = json_open_object(arena, extensions, "VRMC_springBone");
    json_put_string(arena, building.json, "specVersion", "1.0");
    if (!json_get(building.json, "colliders"))
        add_colliders(&building);
    for (int c = 0; c < building.chains.count; c++)
        add_spring(&building, &building.chains.items[c], moves);
    return building.chains.count;
}
