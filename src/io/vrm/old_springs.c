// Springs as 0.x has them: whole branches that share their settings, and colliders that are balls.
#include "io/vrm/avatar.h"

enum { MOST_BALLS = 8, MOST_GROUPS = 256 }; // for one capsule; for one spring
#define LEAF_LENGTH 0.07f                   // metres: how long 0.x takes a bone with no child to be

static const word_t SETTINGS[] = {{"stiffness", "stiffiness"},
                                  {"gravityPower", "gravityPower"},
                                  {"dragForce", "dragForce"},
                                  {"hitRadius", "hitRadius"}};
static const float DEFAULTS[COUNT_OF(SETTINGS)] = {1, 0, 0.5f, 0};

vec3 old_vector(const json_t *object, const char *key, vec3 fallback)
{
    const json_t *vector = json_get(object, key);
    return v3(float_in(vector, "x", fallback.x), float_in(vector, "y", fallback.y),
              0 - float_in(vector, "z", -fallback.z));
}

void put_old_vector(arena_t *arena, json_t *object, const char *key, vec3 vector)
{
    json_t *json = json_put_object(arena, object, key);
    json_put_float(arena, json, "x", vector.x);
    json_put_float(arena, json, "y", vector.y);
    json_put_float(arena, json, "z", 0 - vector.z);
}

static void upgrade_colliders(arena_t *arena, const json_t *groups, json_t *json)
{
    for (int g = 0; g < json_count(groups); g++) {
        const json_t *balls = json_get(json_at(groups, g), "colliders");
        json_t *group = append_to(arena, json, "colliderGroups");
        for (int i = 0; i < json_count(balls); i++) {
            json_put_int(arena, json_open_array(arena, group, "colliders"), NULL,
                         json_count(json_get(json, "colliders")));
            json_t *collider = append_to(arena, json, "colliders");
            json_put_int(arena, collider, "node", index_below(json_get(json_at(groups, g), "node"), INT32_MAX));
            json_t *sphere = json_put_object(arena, json_put_object(arena, collider, "shape"), "sphere");
            json_put_floats(arena, sphere, "offset", old_vector(json_at(balls, i), "offset", v3(0, 0, 0)).at, 3);
            json_put_float(arena, sphere, "radius", float_in(json_at(balls, i), "radius", 0));
        }
    }
}

// The node goes on into its first child, or into a new tail unless it is one.
static void upgrade_chain(arena_t *arena, document_t *document, int node, const int *first_child, const json_t *group,
                          json_t *json)
{
    json_t *spring = append_to(arena, json, "springs");
    json_put_string(arena, spring, "name", text_in(group, "comment"));
    json_put_int(arena, spring, "center", index_below(json_get(group, "center"), INT32_MAX));
    for (int i = 0; i < json_count(json_get(group, "colliderGroups")) && i < MOST_GROUPS; i++)
        json_put_int(arena, json_open_array(arena, spring, "colliderGroups"), NULL,
                     index_below(json_at(json_get(group, "colliderGroups"), i), INT32_MAX));
    for (;; node = first_child[node]) {
        json_t *joint = append_to(arena, spring, "joints");
        json_put_int(arena, joint, "node", node);
        for (int i = 0; i < COUNT_OF(SETTINGS); i++)
            json_put_float(arena, joint, SETTINGS[i].now, greater(float_in(group, SETTINGS[i].old, DEFAULTS[i]), 0));
        json_put_floats(arena, joint, "gravityDir", old_vector(group, "gravityDir", v3(0, -1, 0)).at, 3);
        if (first_child[node] < 0)
            break;
    }
    const node_t leaf = document->nodes.items[node];
    const bool is_tail = (leaf.name && strstr(leaf.name, "_end")) || (leaf.role && strstr(leaf.role, ".end"));
    const vec3 onward = quat_rotate(quat_inverse(leaf.local.rotation), v3_unit(leaf.local.translation));
    if (!is_tail)
        json_put_int(arena, append_to(arena, spring, "joints"), "node",
                     add_tail_node(arena, document, node, v3_scale(onward, LEAF_LENGTH)));
}

void springs_upgrade(arena_t *arena, document_t *document, const json_t *old, json_t *extensions)
{
    const json_t *physics = json_get(old, "secondaryAnimation"), *groups = json_get(physics, "boneGroups");
    json_t *json = json_put_object(arena, extensions, "VRMC_springBone");
    json_put_string(arena, json, "specVersion", "1.0");
    upgrade_colliders(arena, json_get(physics, "colliderGroups"), json);
    const tree_t tree = tree_of(arena, document);
    const json_t **group_of = NEW(arena, const json_t *, tree.count + 1) + 1;
    for (int g = 0; g < json_count(groups); g++)
        for (int i = 0; i < json_count(json_get(json_at(groups, g), "bones")); i++)
            group_of[index_below(json_at(json_get(json_at(groups, g), "bones"), i), tree.count)] = json_at(groups, g);
    group_of[-1] = NULL;
    int *first_child = NEW(arena, int, tree.count + 1) + 1;
    for (int i = tree.count - 1; i >= 0; i--) {
        first_child[tree.order[i]] -= 1; // so far one more than the index
        first_child[document->nodes.items[tree.order[i]].parent] = tree.order[i] + 1;
    }
    for (int i = 0; i < tree.count; i++) {
        const int n = tree.order[i], parent = document->nodes.items[n].parent;
        group_of[n] = group_of[n] ? group_of[n] : group_of[parent];
        if (group_of[n] && (!group_of[parent] || first_child[parent] != n))
            upgrade_chain(arena, document, n, first_child, group_of[n], json);
    }
    if (!json_get(json, "springs") && !json_get(json, "colliders"))
        json_remove(extensions, "VRMC_springBone");
}

// A group of 0.x is on one node, so each collider becomes a group; a capsule, of a row of balls.
static void downgrade_collider(arena_t *arena, const json_t *collider, json_t *group)
{
    const json_t *shape = json_first(json_get(collider, "shape")).value;
    const vec3 from = vector_in(shape, "offset", v3(0, 0, 0)), to = vector_in(shape, "tail", from);
    const float radius = float_in(shape, "radius", 0);
    const int gaps = radius > 0 ? (int)lesser(ceilf(v3_distance(from, to) / radius), MOST_BALLS - 1) : 0;
    json_put_copy(arena, group, "node", json_get(collider, "node"));
    for (int i = 0; i <= gaps; i++) {
        json_t *ball = append_to(arena, group, "colliders");
        put_old_vector(arena, ball, "offset", v3_lerp(from, to, gaps ? (float)i / (float)gaps : 0));
        json_put_float(arena, ball, "radius", radius);
    }
}

static void downgrade_spring(arena_t *arena, const json_t *springs, const json_t *spring, json_t *group)
{
    const json_t *first = json_at(json_get(spring, "joints"), 0), *used = json_get(spring, "colliderGroups");
    json_put_string(arena, group, "comment", text_in(spring, "name"));
    for (int i = 0; i < COUNT_OF(SETTINGS); i++)
        json_put_float(arena, group, SETTINGS[i].old, float_in(first, SETTINGS[i].now, DEFAULTS[i]));
    put_old_vector(arena, group, "gravityDir", vector_in(first, "gravityDir", v3(0, -1, 0)));
    json_put_int(arena, group, "center", index_below(json_get(spring, "center"), INT32_MAX));
    json_put_copy(arena, json_put_array(arena, group, "bones"), NULL, json_get(first, "node"));
    json_t *list = json_put_array(arena, group, "colliderGroups");
    for (int g = 0; g < json_count(used) && g < MOST_GROUPS; g++) {
        const json_t *members =
            json_get(json_at(json_get(springs, "colliderGroups"), (int)float_or(json_at(used, g), 0)), "colliders");
        for (int i = 0; i < json_count(members) && json_count(list) < MOST_GROUPS; i++)
            json_put_copy(arena, list, NULL, json_at(members, i));
    }
}

void springs_downgrade(arena_t *arena, const document_t *document, const json_t *springs, json_t *old)
{
    json_t *physics = json_put_object(arena, old, "secondaryAnimation");
    json_t *groups = json_put_array(arena, physics, "boneGroups"),
           *balls = json_put_array(arena, physics, "colliderGroups");
    const json_t *colliders = json_get(springs, "colliders"), *list = json_get(springs, "springs");
    for (int i = 0; i < json_count(colliders); i++)
        downgrade_collider(arena, json_at(colliders, i), json_put_object(arena, balls, NULL));
    int *roots = NEW(arena, int, json_count(list));
    bool *is_root = NEW(arena, bool, document->nodes.count);
    for (int s = 0; s < json_count(list); s++) {
        roots[s] = (int)json_number(json_get(json_at(json_get(json_at(list, s), "joints"), 0), "node"), 0);
        is_root[roots[s]] = true;
    }
    for (int s = 0; s < json_count(list); s++) {
        int above = document->nodes.items[roots[s]].parent;
        while (above >= 0 && !is_root[above])
            above = document->nodes.items[above].parent;
        if (above < 0) // else it swings with that branch already
            downgrade_spring(arena, springs, json_at(list, s), json_put_object(arena, groups, NULL));
    }
}
