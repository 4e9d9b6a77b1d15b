#include "measure/binding.h"

#include "geom/sets.h"

static const float FELT_WEIGHT = 0.05f;
static const float FAR = 0.1f;     // in sizes: an island that comes nearer to its bone, or to its other skin, is its
static const float NEARER = 3;     // times as near to another bone, which is then its host
static const float IN_LIMB = 0.9f; // of a point's weight, for it to be the limb's own and no skirt's
static const float CREASE_PLAY = 0.5f; // of the ring's radius: how far off its middle artists put a joint

typedef struct {
    float gap; // of its nearest point, from its bone
    float pull;
    int point, nearest;
    int stray;   // one more than its place among the strays
    bool joined; // to skin that follows other bones
} island_t;

// A slot is one influence on one welded point.
static int slot_of(const regions_t *regions, int point, int bone)
{
    const point_bones_t *own = &regions->points[point];
    for (int k = 0; k < REGION_INFLUENCES; k++)
        if (own->bones[k] == bone && own->amounts[k] > 0)
            return point * REGION_INFLUENCES + k;
    return -1;
}

static int *join_islands(arena_t *arena, const regions_t *regions)
{
    int *sets = sets_create(arena, regions->soup.point_count * REGION_INFLUENCES);
    for (int c = 0; c < 3 * regions->soup.triangle_count; c++) {
        const int point = regions->soup.corners[c], next = regions->soup.corners[c % 3 == 2 ? c - 2 : c + 1];
        const point_bones_t *own = &regions->points[point];
        for (int k = 0; k < REGION_INFLUENCES && own->amounts[k] > 0; k++) {
            const int others[] = {slot_of(regions, next, own->bones[k]),
                                  slot_of(regions, regions->welded[point], own->bones[k]),
                                  slot_of(regions, point, own->bones[k])};
            for (int i = 0; i < COUNT_OF(others); i++)
                if (others[i] >= 0)
                    sets_join(sets, point * REGION_INFLUENCES + k, others[i]);
        }
    }
    return sets;
}

static void measure_islands(const regions_t *regions, const int *island_of, island_t *islands)
{
    for (int c = 0; c < 3 * regions->soup.triangle_count; c++) {
        const int point = regions->soup.corners[c], next = regions->soup.corners[c % 3 == 2 ? c - 2 : c + 1];
        const point_bones_t *own = &regions->points[point];
        for (int k = 0; k < REGION_INFLUENCES && own->amounts[k] > 0; k++) {
            island_t *island = &islands[island_of[point * REGION_INFLUENCES + k]];
            const float gap =
                bone_distance(regions->puppet, own->bones[k], regions->soup.points[point]) / regions->puppet->size;
            if (island->gap == 0 || gap < island->gap) {
                island->gap = greater(gap, 1e-9f);
                island->nearest = point;
            }
            if (own->amounts[k] > FELT_WEIGHT && gap * own->amounts[k] > island->pull) {
                island->pull = gap * own->amounts[k];
                island->point = point;
            }
            island->joined |= regions->points[next].bones[0] != own->bones[k];
        }
    }
}

static int nearest_bone(const puppet_t *puppet, vec3 point)
{
    int best = puppet->pelvis;
    for (int b = 0; b < puppet->bone_count; b++)
        if (bone_is_anatomy(&puppet->bones[b]) && bone_distance(puppet, b, point) < bone_distance(puppet, best, point))
            best = b;
    return best;
}

// A loose piece far from its bone may be a hat's feather or a sword's jewel. It is astray only if it clothes a bone
// that has no other skin.
static int host_of(const regions_t *regions, const island_t *island, int bone)
{
    const puppet_t *puppet = regions->puppet;
    if (island->gap < FAR || island->pull == 0)
        return -1;
    const vec3 place = regions->soup.points[island->nearest];
    const int host = nearest_bone(puppet, place), twin = puppet->bones[host].twin;
    const bool bare = puppet->bones[host].radius == 0 && twin >= 0 && puppet->bones[twin].radius > 0;
    const bool kin = puppet->bones[host].parent == bone || puppet->bones[bone].parent == host;
    const bool nearer = NEARER * bone_distance(puppet, host, place) < island->gap * puppet->size;
    return nearer && !kin && (island->joined || bare) ? host : -1;
}

strays_t find_strays(arena_t *arena, const regions_t *regions)
{
    arena_t *scratch = arena_open(arena);
    int *island_of = join_islands(scratch, regions);
    island_t *islands = NEW(scratch, island_t, sets_number(island_of, regions->soup.point_count * REGION_INFLUENCES));
    measure_islands(regions, island_of, islands);
    strays_t strays = {0};
    for (int c = 0; c < 3 * regions->soup.triangle_count; c++)
        for (int k = 0; k < REGION_INFLUENCES; k++) {
            const int point = regions->soup.corners[c], bone = regions->points[point].bones[k];
            island_t *island = &islands[island_of[point * REGION_INFLUENCES + k]];
            const int host = island->stray ? -1 : host_of(regions, island, bone);
            if (host >= 0)
                PUSH(arena, strays, {bone, host, island->point, island->pull, {0}});
            if (!island->stray)
                island->stray = host >= 0 ? strays.count : -1;
            if (island->stray > 0 && island->stray <= strays.count)
                PUSH(arena, strays.items[island->stray - 1].triangles, c / 3);
        }
    arena_close(scratch);
    return strays;
}

// The line across a triangle of a limb on which half of the weight is beyond the bone's joint.
static bool crease_in(const regions_t *regions, int triangle, int bone, vec3 ends[2])
{
    const int *corners = regions->soup.corners + 3 * (size_t)triangle;
    float shares[3];
    for (int k = 0; k < 3; k++)
        shares[k] = point_share(regions, corners[k], bone) - 0.5f;
    int found = 0;
    for (int k = 0; k < 3; k++) {
        const int next = (k + 1) % 3;
        if ((shares[k] < 0) == (shares[next] < 0))
            continue;
        if (point_share(regions, corners[shares[k] < 0 ? k : next], regions->puppet->bones[bone].parent) < IN_LIMB)
            return false;
        ends[found++] = v3_lerp(regions->soup.points[corners[k]], regions->soup.points[corners[next]],
                                shares[k] / (shares[k] - shares[next]));
    }
    return found == 2;
}

static vec3 mirrored(vec3 point)
{
    return v3(-point.x, point.y, point.z);
}

static float off_twin(const puppet_t *puppet, const puppet_bone_t *bone)
{
    if (bone->twin < 0 || puppet->bones[bone->twin].next < 0)
        return 0;
    const puppet_bone_t *bones = puppet->bones, *twin = &bones[bone->twin];
    const vec3 top = bones[bone->parent].head, twin_top = bones[twin->parent].head;
    const vec3 end = v3_sub(bones[bone->next].head, top), twin_end = v3_sub(bones[twin->next].head, twin_top);
    const float middles = v3_distance(v3_sub(bone->head, top), mirrored(v3_sub(twin->head, twin_top)));
    return greater(middles - NEARER * v3_distance(end, mirrored(twin_end)), 0);
}

joint_fit_t joint_fit(const regions_t *regions, int bone)
{
    const puppet_t *puppet = regions->puppet;
    const puppet_bone_t *own = &puppet->bones[bone];
    const vec3 head = bone_head_in_world(puppet, bone);
    const float limb =
        v3_distance(own->head, puppet->bones[own->parent].head) + v3_distance(own->head, puppet->bones[own->next].head);
    vec3 sum = v3(0, 0, 0), ends[2];
    float length = 0, squares = 0;
    for (int t = 0; t < regions->soup.triangle_count; t++)
        if (crease_in(regions, t, bone, ends)) {
            const vec3 middle = v3_sub(v3_lerp(ends[0], ends[1], 0.5f), head);
            const float own_length = v3_distance(ends[0], ends[1]);
            sum = v3_step(sum, middle, own_length);
            squares += own_length * v3_dot(middle, middle);
            length += own_length;
        }
    if (limb == 0)
        return (joint_fit_t){.crease = head};
    const vec3 offset = length > 0 ? v3_scale(sum, 1 / length) : sum;
    const float radius = length > 0 ? sqrtf(greater(squares / length - v3_dot(offset, offset), 0)) : 0;
    return (joint_fit_t){greater(v3_length(offset) - CREASE_PLAY * radius, 0) / limb, off_twin(puppet, own) / limb,
                         v3_add(head, offset)};
}

float carried_area(const regions_t *regions, int bone)
{
    float area = 0;
    for (int t = 0; t < regions->soup.triangle_count; t++)
        area += regions->patches[t].area * point_share(regions, regions->soup.corners[3 * (size_t)t], bone);
    return area;
}
