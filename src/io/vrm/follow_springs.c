// Brings an avatar's springs and colliders up to date with its document.
#include "io/vrm/avatar.h"

// Goes through a collider, whose extensions may have shapes too.
static void move_shapes(arena_t *arena, const moves_t *moves, int node, const json_t *old, json_t *now)
{
    for (json_member_t each = json_first(old); each.key; each = json_next(each)) {
        const bool is_normal = text_equal(each.key, "normal");
        if (json_kind(each.value) == JSON_OBJECT && !text_equal(each.key, "extras"))
            move_shapes(arena, moves, node, each.value, json_open_object(arena, now, each.key));
        else if (text_equal(each.key, "radius"))
            json_put_float(arena, now, each.key, moves->scale * float_or(each.value, 0));
        else if (is_normal || text_equal(each.key, "tail"))
            json_put_floats(arena, now, each.key,
                            moved_offset(moves, node, vector_in(old, each.key, v3(0, 0, 0)), is_normal).at, 3);
    }
    if (json_get(old, "radius") || json_get(old, "offset"))
        json_put_floats(arena, now, "offset",
                        moved_offset(moves, node, vector_in(old, "offset", v3(0, 0, 0)), false).at, 3);
}

// Keeps those of a list of indices that are not -1 in `table`, as they are there.
static void renumber(arena_t *arena, const json_t *old, json_t *now, const char *list, const int *table, int count)
{
    json_remove(now, list);
    for (int i = 0; i < json_count(json_get(old, list)); i++) {
        const int index = index_below(json_at(json_get(old, list), i), count);
        if (index >= 0 && table[index] >= 0)
            json_put_int(arena, json_open_array(arena, now, list), NULL, table[index]);
    }
}

// Returns each group's new index, or -1.
static const int *follow_colliders(arena_t *arena, const moves_t *moves, const json_t *old, json_t *now)
{
    const json_t *colliders = json_get(old, "colliders"), *groups = json_get(old, "colliderGroups");
    int *collider_now = NEW(arena, int, json_count(colliders)), *group_now = NEW(arena, int, json_count(groups));
    for (int i = 0, kept = 0; i < json_count(colliders); i++) {
        const int node = index_below(json_get(json_at(colliders, i), "node"), moves->before.count);
        collider_now[i] = moves->stand_in[node] < 0 ? -1 : kept++;
        if (collider_now[i] < 0)
            continue;
        json_t *copy = json_put_copy(arena, json_open_array(arena, now, "colliders"), NULL, json_at(colliders, i));
        move_shapes(arena, moves, node, json_at(colliders, i), copy);
        json_put_int(arena, copy, "node", moves->stand_in[node]);
    }
    for (int i = 0, kept = 0; i < json_count(groups); i++) {
        json_t *copy = json_copy_object(arena, json_at(groups, i));
        renumber(arena, json_at(groups, i), copy, "colliders", collider_now, json_count(colliders));
        group_now[i] = json_get(copy, "colliders") ? kept++ : -1;
        if (group_now[i] >= 0)
            json_put_copy(arena, json_open_array(arena, now, "colliderGroups"), NULL, copy);
    }
    return group_now;
}

// NULL if one of its joints has gone.
static json_t *follow_spring(arena_t *arena, const moves_t *moves, const json_t *spring)
{
    json_t *copy = json_copy_object(arena, spring), *list = json_put_array(arena, copy, "joints");
    for (int i = 0; i < json_count(json_get(spring, "joints")); i++) {
        const json_t *joint = json_at(json_get(spring, "joints"), i);
        const int node = moves->same[index_below(json_get(joint, "node"), moves->before.count)];
        if (node < 0)
            return NULL;
        json_t *now = json_put_copy(arena, list, NULL, joint);
        json_put_int(arena, now, "node", node);
        if (json_get(joint, "hitRadius"))
            json_put_float(arena, now, "hitRadius", moves->scale * float_in(joint, "hitRadius", 0));
        const vec3 gravity = vector_in(joint, "gravityDir", v3(0, -1, 0));
        if (fabsf(gravity.x) + fabsf(gravity.z) > 0) // down stays down, but a wind turns with the model
            json_put_floats(arena, now, "gravityDir", quat_rotate(quat_twist(moves->turn, v3(0, 1, 0)), gravity).at, 3);
    }
    const int centre = moves->stand_in[index_below(json_get(spring, "center"), moves->before.count)];
    json_remove(copy, "center");
    if (centre >= 0)
        json_put_int(arena, copy, "center", centre);
    return json_count(list) ? copy : NULL;
}

void springs_follow(arena_t *arena, document_t *document, const moves_t *moves, json_t *extensions,
                    findings_t *findings)
{
    const json_t *old = extension_of(moves->origin->source, "VRMC_springBone"), *springs = json_get(old, "springs");
    if (json_kind(old) != JSON_OBJECT)
        return;
    json_t *now = json_put_copy(arena, extensions, "VRMC_springBone", old);
    json_remove(now, "colliders");
    json_remove(now, "colliderGroups");
    json_remove(now, "springs");
    const int *groups = follow_colliders(arena, moves, old, now);
    int lost = 0;
    for (int i = 0; i < json_count(springs); i++) {
        json_t *spring = follow_spring(arena, moves, json_at(springs, i));
        lost += !spring;
        if (!spring)
            continue;
        renumber(arena, json_at(springs, i), spring, "colliderGroups", groups,
                 json_count(json_get(old, "colliderGroups")));
        json_put_copy(arena, json_open_array(arena, now, "springs"), NULL, spring);
    }
    const int made = moves->rigged_anew ? springs_build(arena, document, &moves->rig, extensions, moves) : 0;
    if (lost)
        findings_add(findings, SEVERITY_WARNING, "springs_rebuilt",
                     "to keep the skeleton and its springs, use `sinew skin`",
                     "%d of the avatar's springs went with their joints, and %d were made on the new rig", lost, made);
}
