// Brings an avatar's extensions up to date with its document.
#include "io/vrm/avatar.h"

typedef struct {
    arena_t *arena;
    document_t *document;
    const moves_t *moves;
    findings_t *findings;
} following_t;

static int old_node(const following_t *following, const json_t *holder, const char *key)
{
    return index_below(json_get(holder, key), following->moves->origin->nodes.count);
}

static int material_now(const following_t *following, const json_t *bind)
{
    const document_t *origin = following->moves->origin, *document = following->document;
    const int old = index_below(json_get(bind, "material"), origin->materials.count);
    for (int m = 0; m < document->materials.count && old >= 0; m++) {
        const int now = (old + m) % document->materials.count;
        const material_t *was = &origin->materials.items[old], *is = &document->materials.items[now];
        if (was->source == is->source || text_equal(was->name, is->name) || (!was->name && !is->name && now == old))
            return now;
    }
    return -1;
}

static int target_now(const following_t *following, int node, const json_t *bind)
{
    const document_t *origin = following->moves->origin, *document = following->document;
    const mesh_t *was = &origin->meshes.items[origin->nodes.items[node].mesh];
    const mesh_t *is = &document->meshes.items[document->nodes.items[following->moves->carrier[node]].mesh];
    const int old = index_below(json_get(bind, "index"), was->target_count);
    for (int t = 0; t < is->target_count && old >= 0; t++) {
        const int now = (old + t) % is->target_count;
        if (mesh_target_name(was, old) ? text_equal(mesh_target_name(was, old), mesh_target_name(is, now)) : now == old)
            return now;
    }
    return -1;
}

// The entries of a list each name a material, or a node with a mesh and perhaps one of its morph targets.
static void follow_list(const following_t *following, const json_t *from, json_t *to, const char *list)
{
    arena_t *arena = following->arena;
    json_remove(to, list);
    for (int i = 0; i < json_count(json_get(from, list)); i++) {
        const json_t *entry = json_at(json_get(from, list), i);
        const bool of_material = json_get(entry, "material"), of_target = !of_material && json_get(entry, "index");
        const int node = old_node(following, entry, "node");
        const int now = of_material ? material_now(following, entry) : following->moves->carrier[node];
        const int target = of_target && now >= 0 ? target_now(following, node, entry) : 0;
        if (now < 0 || target < 0) {
            findings_add(following->findings, SEVERITY_WARNING, "avatar_reference_lost",
                         "set it up again in a VRM editor",
                         "one of the avatar's %s names something that the model does not have, and was left out", list);
            continue;
        }
        json_t *copy = json_put_copy(arena, json_open_array(arena, to, list), NULL, entry);
        json_put_int(arena, copy, of_material ? "material" : "node", now);
        if (of_target)
            json_put_int(arena, copy, "index", target);
    }
}

static void follow_expressions(const following_t *following, const json_t *old, json_t *vrm)
{
    static const char *const KINDS[] = {"preset", "custom"};
    static const char *const LISTS[] = {"morphTargetBinds", "materialColorBinds", "textureTransformBinds"};
    arena_t *arena = following->arena;
    for (int k = 0; k < COUNT_OF(KINDS); k++)
        for (json_member_t each = json_first(json_get(json_get(old, "expressions"), KINDS[k])); each.key;
             each = json_next(each)) {
            json_t *kind = json_open_object(arena, json_open_object(arena, vrm, "expressions"), KINDS[k]);
            for (int i = 0; i < COUNT_OF(LISTS); i++)
                follow_list(following, each.value, json_open_object(arena, kind, each.key), LISTS[i]);
        }
}

static void follow_gaze(const following_t *following, json_t *gaze, int head, const humanoid_t *now)
{
    if (following->moves->stand_in[head] >= 0 && json_get(gaze, "offsetFromHeadBone")) {
        const vec3 offset =
            moved_offset(following->moves, head, vector_in(gaze, "offsetFromHeadBone", v3(0, 0, 0)), false);
        json_put_floats(following->arena, gaze, "offsetFromHeadBone", offset.at, 3);
    }
    if (following->moves->rigged_anew && text_equal(text_in(gaze, "type"), "bone") &&
        now->nodes[BONE_LEFT + LIMB_EYE] < 0)
        findings_add(following->findings, SEVERITY_WARNING, "avatar_reference_lost",
                     "to keep the skeleton, use `sinew skin`",
                     "the avatar's gaze turned its eye joints, and the new rig has none");
}

static void follow_thumbnail(const following_t *following, json_t *meta)
{
    const document_t *origin = following->moves->origin, *document = following->document;
    const int old = index_below(json_get(meta, "thumbnailImage"), origin->images.count);
    json_remove(meta, "thumbnailImage");
    for (int i = 0; i < document->images.count && old >= 0; i++) {
        const image_t *was = &origin->images.items[old], *is = &document->images.items[i];
        if (was->source ? was->source == is->source : i == old)
            json_put_int(following->arena, meta, "thumbnailImage", i);
    }
}

// Returns false if the rig is no humanoid any more.
static bool follow_humanoid(const following_t *following, json_t *holder, humanoid_t *humanoid)
{
    for (int b = 0; b < BONE_COUNT; b++)
        humanoid->nodes[b] = following->moves->same[humanoid->nodes[b]];
    if (following->moves->rigged_anew) {
        *humanoid = humanoid_of_rig(following->document, &following->moves->rig);
        if (following->moves->rig.skeleton.plan != PLAN_BIPED || humanoid_lack(humanoid) >= 0)
            return false;
    }
    humanoid_put(following->arena, holder, humanoid);
    return true;
}

// An axis is "X" or "PositiveX", in the frame of the node that is constrained.
static void follow_axis(const following_t *following, int node, json_t *rule, const char *key)
{
    const char *text = text_in(rule, key);
    const int old = text[0] ? text[strlen(text) - 1] - 'X' : -1;
    if (old < 0 || old > 2)
        return;
    vec3 axis = v3(0, 0, 0);
    axis.at[old] = text[0] == 'N' ? -1 : 1;
    axis = moved_offset(following->moves, node, axis, true);
    int now = 0;
    for (int i = 1; i < 3; i++)
        now = fabsf(axis.at[i]) > fabsf(axis.at[now]) ? i : now;
    const char *sign = axis.at[now] < 0 ? "Negative" : "Positive";
    json_put_string(following->arena, rule, key,
                    arena_format(following->arena, "%s%c", text[1] ? sign : "", 'X' + now));
}

static void follow_constraints(const following_t *following)
{
    static const char *const NAME = "VRMC_node_constraint";
    arena_t *arena = following->arena;
    const moves_t *moves = following->moves;
    node_t *nodes = following->document->nodes.items;
    for (int n = 0; n < moves->after.count; n++)
        if (extension_of(nodes[n].source, NAME))
            json_remove(edit_extensions(arena, &nodes[n].source), NAME);
    for (int n = 0; n < moves->before.count; n++) {
        const json_t *old = extension_of(moves->origin->nodes.items[n].source, NAME);
        for (json_member_t rule = json_first(json_get(old, "constraint")); rule.key; rule = json_next(rule)) {
            if (!json_get(rule.value, "source"))
                continue;
            const int source = moves->stand_in[old_node(following, rule.value, "source")];
            if (source < 0 || moves->same[n] < 0 || source == moves->same[n]) {
                findings_add(following->findings, SEVERITY_WARNING, "avatar_reference_lost",
                             "to keep the skeleton, use `sinew skin`",
                             "a constraint was on a joint that the model no longer has, and was left out");
                continue;
            }
            json_t *copy = json_put_copy(arena, edit_extensions(arena, &nodes[moves->same[n]].source), NAME, old);
            copy = json_open_object(arena, json_open_object(arena, copy, "constraint"), rule.key);
            json_put_int(arena, copy, "source", source);
            follow_axis(following, n, copy, "rollAxis");
            follow_axis(following, n, copy, "aimAxis");
        }
    }
}

// In a VRM animation, a node stands for each expression and for the gaze.
static void follow_tracks(const following_t *following, const json_t *old, json_t *now)
{
    for (json_member_t each = json_first(old); each.key; each = json_next(each)) {
        if (json_kind(each.value) != JSON_OBJECT || text_equal(each.key, "humanoid") || text_equal(each.key, "extras"))
            continue;
        const int node = following->moves->same[old_node(following, each.value, "node")];
        if (!json_get(each.value, "node"))
            follow_tracks(following, each.value, json_open_object(following->arena, now, each.key));
        else if (node >= 0)
            json_put_int(following->arena, json_open_object(following->arena, now, each.key), "node", node);
        else
            json_remove(now, each.key);
    }
}

const document_t *vrm_follow(arena_t *arena, const document_t *document, findings_t *findings)
{
    if (!document->origin)
        return document;
    const bool is_avatar = extension_of(document->origin->source, "VRMC_vrm");
    const char *name = is_avatar ? "VRMC_vrm" : "VRMC_vrm_animation";
    const json_t *old = extension_of(document->origin->source, name);
    humanoid_t humanoid = humanoid_read(arena, document->origin, old);
    const int head = humanoid.nodes[BONE_HEAD];
    const moves_t moves = moves_since_origin(arena, document, &humanoid);
    document_t *result = document_derive(arena, document);
    const following_t following = {arena, result, &moves, findings};
    json_t *extensions = edit_extensions(arena, &result->source);
    json_t *vrm = json_put_copy(arena, extensions, name, json_kind(old) == JSON_OBJECT ? old : json_new_object(arena));
    if (is_avatar) {
        follow_expressions(&following, old, vrm);
        follow_thumbnail(&following, json_open_object(arena, vrm, "meta"));
        if (json_get(old, "firstPerson"))
            follow_list(&following, json_get(old, "firstPerson"), json_open_object(arena, vrm, "firstPerson"),
                        "meshAnnotations");
    } else {
        follow_tracks(&following, old, vrm);
    }
    const bool is_humanoid = follow_humanoid(&following, vrm, &humanoid);
    if (is_avatar && json_get(old, "lookAt"))
        follow_gaze(&following, json_open_object(arena, vrm, "lookAt"), head, &humanoid);
    follow_constraints(&following);
    springs_follow(arena, result, &moves, extensions, findings);
    if (!old || !is_humanoid)
        json_remove(extensions, name);
    if (!is_humanoid)
        findings_add(findings, SEVERITY_WARNING, "avatar_dropped", "rig it with --plan biped",
                     "the model has no humanoid rig now, so its VRM description and licence were left out");
    mark_origin(arena, result);
    return result;
}
