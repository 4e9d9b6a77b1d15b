// A puppet's outline, size, and the thickness and mass of its bones.
#include "geom/rays.h"
#include "pose/puppet.h"

// A bone's outline is its farthest point in each of these directions, which are denser underneath, for soles.
enum { ALL_ROUND = 32, ROUND_SOLE = 8, DIRECTIONS = ALL_ROUND + ROUND_SOLE + 1 };
enum { MOST_POINTS = 1 << 17 }; // of the skin that are looked at; in a denser one, neighbours serve as well
static const float SOLE_TILT = 0.15f;

typedef struct {
    int points[DIRECTIONS];
    float reaches[DIRECTIONS];
    double distance; // from the bone, summed over its points
    int count;
} flesh_t;

static vec3 direction_of(int index)
{
    if (index < ALL_ROUND)
        return sphere_direction(index, ALL_ROUND);
    const float angle = 2 * PI * (float)index / ROUND_SOLE, tilt = index + 1 < DIRECTIONS ? SOLE_TILT : 0;
    return v3(tilt * cosf(angle), -1, tilt * sinf(angle));
}

static skin_point_t skin_point_of(const puppet_t *puppet, const soup_t *soup, rig_weights_t weights, const int *bones,
                                  int point)
{
    skin_point_t own = {.place = point_into(&puppet->basis, soup->points[point])};
    const size_t row = (size_t)point * (size_t)weights.width;
    float total = 0;
    for (int k = 0; k < 4; k++)
        total += weights.amounts[row + k];
    for (int k = 0; k < 4 && total > 0; k++) {
        own.bones[k] = bones[weights.joints[row + k]];
        own.amounts[k] = weights.amounts[row + k] / total;
    }
    return own;
}

static void take_point(flesh_t *flesh, const puppet_bone_t *bone, const vec3 *directions, vec3 place, int point)
{
    for (int d = 0; d < DIRECTIONS; d++) {
        const float reach = v3_dot(place, directions[d]);
        if (!flesh->count || reach > flesh->reaches[d]) {
            flesh->reaches[d] = reach;
            flesh->points[d] = point;
        }
    }
    flesh->distance += v3_distance(place, segment_nearest(place, bone->head, bone->tip));
    flesh->count++;
}

static bool is_first_use(const flesh_t *flesh, int direction)
{
    for (int d = 0; d < direction; d++)
        if (flesh->points[d] == flesh->points[direction])
            return false;
    return true;
}

static void outline_skin(arena_t *arena, puppet_t *puppet, const document_t *document, const known_rig_t *rig)
{
    arena_t *scratch = arena_open(arena);
    const gathered_t gathered = document_gather(scratch, document, NULL);
    const rig_weights_t weights = document_weights(scratch, document, &gathered, &rig->found);
    flesh_t *flesh = NEW(scratch, flesh_t, puppet->bone_count);
    int *bones = NEW(scratch, int, puppet->bone_count);
    vec3 directions[DIRECTIONS];
    for (int d = 0; d < DIRECTIONS; d++)
        directions[d] = direction_of(d);
    for (int b = 0; b < puppet->bone_count; b++)
        bones[puppet->bones[b].joint] = b;
    for (int p = 0; p < gathered.soup.point_count; p += 1 + gathered.soup.point_count / MOST_POINTS) {
        const skin_point_t point = skin_point_of(puppet, &gathered.soup, weights, bones, p);
        if (point.amounts[0] > 0)
            take_point(&flesh[point.bones[0]], &puppet->bones[point.bones[0]], directions, point.place, p);
    }
    for (int b = 0; b < puppet->bone_count; b++) {
        puppet->bones[b].radius = flesh[b].count ? (float)(flesh[b].distance / flesh[b].count) : 0;
        for (int d = 0; d < DIRECTIONS && flesh[b].count; d++)
            if (is_first_use(&flesh[b], d))
                PUSH(arena, puppet->outline, skin_point_of(puppet, &gathered.soup, weights, bones, flesh[b].points[d]));
    }
    arena_close(scratch);
}

skin_points_t puppet_skin(arena_t *arena, const puppet_t *puppet, const document_t *document, int most)
{
    arena_t *scratch = arena_open(arena);
    const found_skeleton_t found = document_skeleton(scratch, document);
    skin_points_t points = {0};
    if (puppet->has_skin && found.joint_count == puppet->bone_count) {
        const gathered_t gathered = document_gather(scratch, document, NULL);
        const rig_weights_t weights = document_weights(scratch, document, &gathered, &found);
        int *bones = NEW(scratch, int, puppet->bone_count);
        for (int b = 0; b < puppet->bone_count; b++)
            bones[puppet->bones[b].joint] = b;
        for (int p = 0; p < gathered.soup.point_count; p += 1 + gathered.soup.point_count / most) {
            const skin_point_t point = skin_point_of(puppet, &gathered.soup, weights, bones, p);
            if (point.amounts[0] > 0)
                PUSH(arena, points, point);
        }
    }
    arena_close(scratch);
    return points;
}

static void outline_joints(arena_t *arena, puppet_t *puppet)
{
    for (int b = 0; b < puppet->bone_count; b++) {
        const puppet_bone_t *bone = &puppet->bones[b];
        if (b != puppet->pelvis && (bone->role.part == PART_NONE || bone->role.part == PART_ROOT))
            continue;
        PUSH(arena, puppet->outline, {bone->head, {b}, {1}});
        if (bone->next < 0 && v3_distance(bone->head, bone->tip) > 0)
            PUSH(arena, puppet->outline, {bone->tip, {b}, {1}});
    }
}

// Each bone is taken for a cylinder. With no skin, the trunk is taken to be twice as thick as a limb.
static void share_mass(puppet_t *puppet)
{
    float total = 0;
    for (int b = 0; b < puppet->bone_count; b++) {
        puppet_bone_t *bone = &puppet->bones[b];
        const part_t part = bone->role.part;
        const float guess =
            part == PART_SPINE || part == PART_HEAD ? 2.0f : (float)(part > PART_ROOT && !bone->role.digit);
        bone->mass = square(puppet->has_skin ? bone->radius / puppet->size : guess) *
                     v3_distance(bone->head, bone->tip) / puppet->size;
        total += bone->mass;
    }
    for (int b = 0; b < puppet->bone_count; b++)
        puppet->bones[b].mass = total > 0 ? puppet->bones[b].mass / total : (float)(b == puppet->pelvis);
}

void puppet_add_flesh(arena_t *arena, puppet_t *puppet, const document_t *document, const known_rig_t *rig)
{
    if (document_triangle_count(arena, document))
        outline_skin(arena, puppet, document, rig);
    puppet->has_skin = puppet->outline.count > 0;
    if (!puppet->has_skin)
        outline_joints(arena, puppet);
    vec3 low = puppet->outline.items[0].place, high = low;
    for (int p = 1; p < puppet->outline.count; p++) {
        low = v3_min(low, puppet->outline.items[p].place);
        high = v3_max(high, puppet->outline.items[p].place);
    }
    puppet->size = v3_largest(v3_sub(high, low)) > 0 ? v3_largest(v3_sub(high, low)) : 1;
    share_mass(puppet);
}
