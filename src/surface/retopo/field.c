#include "surface/retopo/field.h"

static const float BONE_HOLD = 0.06f; // how far a bone turns a direction at each smoothing
enum { MOST_LEVELS = 32, FEWEST_ROUNDS = 2, MOST_ROUNDS = 12 };

// A knot, or on a coarser level two patches of the one below.
typedef struct {
    vec3 at, normal, way, cross, node;
    float area, span;
    vec3 guide; // unit, where `hold` is not 0
    float hold; // 1 for a direction that must follow the guide
    rank_t rank;
    vec3 pin; // a node lies on the guide's line through it, on a curve; or on it, at a corner
    int parent;
} patch_t;

typedef struct {
    LIST(patch_t) patches;
    LIST(int) starts; // of each patch's links, and their end
    LIST(int) links;
} level_t;

struct field {
    context_t *context;
    level_t levels[MOST_LEVELS];
    int count;
};

// The one of a cross's four directions that is most like `like`.
static inline vec3 way_like(vec3 way, vec3 normal, vec3 like)
{
    const vec3 other = v3_cross(normal, way);
    const float a = v3_dot(way, like), b = v3_dot(other, like);
    return fabsf(a) > fabsf(b) ? v3_scale(way, copysignf(1, a)) : v3_scale(other, copysignf(1, b));
}

static vec3 tangent(vec3 way, vec3 normal)
{
    const vec3 flat = v3_reject(way, normal);
    return v3_dot(flat, flat) > 1e-12f ? v3_unit(flat) : v3_perpendicular(normal);
}

static void set_way(patch_t *patch, vec3 way)
{
    patch->way = tangent(way, patch->normal);
    patch->cross = v3_cross(patch->normal, patch->way);
}

static void guide_by_bones(patch_t *patch, const guides_t *guides)
{
    const guide_bone_t *best = NULL;
    float nearest = INFINITY;
    for (int b = 0; b < guides->bones.count; b++) {
        const guide_bone_t *bone = &guides->bones.items[b];
        const float distance = v3_distance_squared(patch->at, segment_nearest(patch->at, bone->from, bone->to));
        best = distance < nearest ? bone : best;
        nearest = lesser(nearest, distance);
    }
    if (!best || !best->leads)
        return;
    const vec3 along = v3_toward(best->from, best->to);
    const float facing = v3_dot(patch->normal, v3_toward(segment_nearest(patch->at, best->from, best->to), patch->at));
    patch->guide = tangent(along, patch->normal);
    patch->hold = BONE_HOLD * square(square(v3_dot(patch->guide, along) * greater(facing, 0)));
}

static void guide_by_creases(patch_t *patch, const net_t *net, int knot)
{
    vec3 sum = v3(0, 0, 0);
    EACH_SIDE (s, net, knot) {
        const vec3 along = v3_sub(side_head(net, s)->at, patch->at);
        if (net->sides.items[s].crease)
            sum = v3_step(sum, along, v3_dot(sum, along) < 0 ? -1 : 1);
    }
    patch->guide = tangent(sum, patch->normal);
    patch->hold = patch->rank == RANK_CURVE ? 1 : 0;
}

static level_t finest_level(arena_t *arena, const net_t *net, const guides_t *guides)
{
    level_t level = {0};
    for (int k = 0; k < net->knots.count; k++) {
        const knot_t *knot = &net->knots.items[k];
        patch_t patch = {knot->at,           knot->normal,       .area = knot->area + 1e-12f,
                         .span = knot->span, .rank = knot->rank, .pin = knot->at};
        if (knot->rank == RANK_FREE)
            guide_by_bones(&patch, guides);
        else if (knot->rank != RANK_GHOST)
            guide_by_creases(&patch, net, k);
        PUSH(arena, level.patches, patch);
        PUSH(arena, level.starts, level.links.count);
        EACH_SIDE (s, net, k) {
            if (side_is_real(net, s))
                PUSH(arena, level.links, side_to(net, s));
        }
    }
    PUSH(arena, level.starts, level.links.count);
    return level;
}

static patch_t merged(const patch_t *a, const patch_t *b)
{
    const float share = b->area / (a->area + b->area);
    patch_t patch = b->rank > a->rank || (b->rank == a->rank && b->hold > a->hold) ? *b : *a;
    const vec3 normal = v3_lerp(a->normal, b->normal, share);
    patch.at = v3_lerp(a->at, b->at, share);
    patch.normal = v3_length(normal) > 1e-6f ? v3_unit(normal) : a->normal;
    patch.area = a->area + b->area;
    patch.span = lerp(a->span, b->span, share);
    if (patch.rank == RANK_CURVE || a->hold + b->hold == 0) {
        patch.guide = tangent(patch.guide, patch.normal);
        return patch;
    }
    const vec3 sum = v3_step(v3_scale(a->guide, a->hold), way_like(b->guide, b->normal, a->guide), b->hold);
    patch.guide = tangent(sum, patch.normal);
    patch.hold = lesser(v3_length(sum) * 0.6f, 1);
    return patch;
}

// The nearest free neighbour that faces alike; or the patch itself.
static int partner_of(const level_t *level, int p)
{
    const patch_t *patches = level->patches.items;
    int best = p;
    float least = INFINITY;
    for (int i = level->starts.items[p]; i < level->starts.items[p + 1]; i++) {
        const patch_t *other = &patches[level->links.items[i]];
        const float cost = v3_distance(patches[p].at, other->at) * (1.3f - v3_dot(patches[p].normal, other->normal));
        if (other->parent < 0 && cost < least) {
            best = level->links.items[i];
            least = cost;
        }
    }
    return best;
}

static level_t coarser_level(arena_t *arena, level_t *fine)
{
    level_t level = {0};
    arena_t *scratch = arena_open(arena);
    patch_t *patches = fine->patches.items;
    int *children = NEW(scratch, int, 2 * fine->patches.count), *seen = NEW(scratch, int, fine->patches.count);
    for (int p = 0; p < fine->patches.count; p++)
        patches[p].parent = -1;
    for (int p = 0; p < fine->patches.count; p++) {
        if (patches[p].parent >= 0 || fine->starts.items[p] == fine->starts.items[p + 1])
            continue;
        const int partner = partner_of(fine, p), parent = level.patches.count;
        patches[p].parent = patches[partner].parent = parent;
        children[2 * parent] = p;
        children[2 * parent + 1] = partner;
        PUSH(arena, level.patches, partner == p ? patches[p] : merged(&patches[p], &patches[partner]));
    }
    for (int p = 0; p < level.patches.count; p++) {
        PUSH(arena, level.starts, level.links.count);
        seen[p] = p + 1;
        for (const int *child = children + 2 * p; child < children + 2 * p + 2; child++)
            for (int i = fine->starts.items[*child]; i < fine->starts.items[*child + 1]; i++) {
                const int other = patches[fine->links.items[i]].parent;
                if (seen[other] != p + 1)
                    PUSH(arena, level.links, other);
                seen[other] = p + 1;
            }
        level.patches.items[p].parent = -1;
    }
    PUSH(arena, level.starts, level.links.count);
    arena_close(scratch);
    return level;
}

// Crosses are compared in space, not after being turned into one plane, and so line up with ridges by themselves.
static void smooth_way(const level_t *level, int p)
{
    patch_t *own = &level->patches.items[p];
    const vec3 u = own->way, v = v3_cross(own->normal, u);
    float along = 1e-3f, across = 0;
    for (int i = level->starts.items[p]; i < level->starts.items[p + 1] && own->hold < 1; i++) {
        const patch_t *other = &level->patches.items[level->links.items[i]];
        const float au = v3_dot(other->way, u), av = v3_dot(other->way, v);
        const float bu = v3_dot(other->cross, u), bv = v3_dot(other->cross, v);
        const float turns[4][2] = {{au, av}, {av, -au}, {bu, bv}, {bv, -bu}};
        int best = 0;
        for (int k = 1; k < 4; k++)
            best = fabsf(turns[k][0]) > fabsf(turns[best][0]) ? k : best;
        along += fabsf(turns[best][0]);
        across += turns[best][1] * copysignf(1, turns[best][0]);
    }
    vec3 way = v3_unit(v3_step(v3_scale(u, along), v, across));
    if (own->hold > 0)
        way = v3_lerp(way_like(way, own->normal, own->guide), own->guide, own->hold);
    set_way(own, way);
}

// The finest levels are most of the work, and have little left to settle.
static int rounds_on(const field_t *field, const level_t *level)
{
    const int height = (int)(level - field->levels);
    return clamp_int(FEWEST_ROUNDS << clamp_int(height, 0, 4), 0, MOST_ROUNDS);
}

field_t *field_of(arena_t *arena, const net_t *net, const guides_t *guides)
{
    field_t *field = NEW(arena, field_t, 1);
    field->context = arena_context(arena);
    field->levels[field->count++] = finest_level(arena, net, guides);
    for (; field->count < MOST_LEVELS && field->levels[field->count - 1].links.count; field->count++)
        field->levels[field->count] = coarser_level(arena, &field->levels[field->count - 1]);
    for (const level_t *level = field->levels + field->count; level-- > field->levels;) {
        checkpoint(field->context, "Finding the flow", 0.3);
        for (patch_t *patch = level->patches.items; patch < level->patches.items + level->patches.count; patch++)
            set_way(patch, patch->parent < 0 ? v3(0, 1, 0) : level[1].patches.items[patch->parent].way);
        for (int round = 0; round < rounds_on(field, level); round++)
            for (int p = 0; p < level->patches.count; p++)
                smooth_way(level, round % 2 ? p : level->patches.count - 1 - p);
    }
    return field;
}

static inline float whole(float value)
{
    return (float)(int)(value + copysignf(0.5f, value));
}

// The point nearest to `near` of the patch's lattice through `node`.
static inline vec3 node_near(const patch_t *patch, vec3 node, vec3 near, float length)
{
    const float edge = length * patch->span;
    const vec3 offset = v3_scale(v3_sub(near, node), 1 / edge);
    return v3_step(v3_step(node, patch->way, edge * whole(v3_dot(offset, patch->way))), patch->cross,
                   edge * whole(v3_dot(offset, patch->cross)));
}

static vec3 on_plane(const patch_t *patch, vec3 point)
{
    return v3_add(patch->at, v3_reject(v3_sub(point, patch->at), patch->normal));
}

static void smooth_node(const level_t *level, int p, float length)
{
    patch_t *own = &level->patches.items[p];
    vec3 node = own->rank == RANK_CORNER ? own->pin : own->node;
    vec3 shift = v3(0, 0, 0);
    float weight = 0;
    for (int i = level->starts.items[p]; i < level->starts.items[p + 1] && own->rank != RANK_CORNER; i++) {
        const patch_t *other = &level->patches.items[level->links.items[i]];
        const vec3 theirs = node_near(other, other->node, v3_lerp(own->at, other->at, 0.5f), length);
        shift = v3_add(shift, v3_sub(theirs, node_near(own, node, theirs, length)));
        weight++;
    }
    node = v3_step(node, shift, 1 / greater(weight, 1));
    if (own->rank == RANK_CURVE) {
        node = node_near(own, node, own->pin, length);
        node = v3_step(own->pin, own->guide, v3_dot(v3_sub(node, own->pin), own->guide));
    }
    own->node = node_near(own, on_plane(own, node), own->at, length);
}

lattice_site_t *field_lay(arena_t *arena, field_t *field, float length)
{
    for (const level_t *level = field->levels + field->count; level-- > field->levels;) {
        checkpoint(field->context, "Laying the quads", 0.4);
        for (patch_t *patch = level->patches.items; patch < level->patches.items + level->patches.count; patch++)
            patch->node = patch->parent < 0 ? patch->at : on_plane(patch, level[1].patches.items[patch->parent].node);
        for (int round = 0; round < rounds_on(field, level); round++)
            for (int p = 0; p < level->patches.count; p++)
                smooth_node(level, round % 2 ? p : level->patches.count - 1 - p, length);
    }
    const level_t *finest = field->levels;
    lattice_site_t *sites = NEW(arena, lattice_site_t, finest->patches.count);
    for (int p = 0; p < finest->patches.count; p++)
        sites[p] = (lattice_site_t){finest->patches.items[p].way, finest->patches.items[p].node};
    return sites;
}
