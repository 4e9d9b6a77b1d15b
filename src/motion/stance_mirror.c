// Symmetry that joints alone do not give: joints fitted to a body in action are never quite each other's mirror images,
// and say nothing of which way a head is turned.
#include "motion/stance.h"

static const float MOST_MISMATCH = 0.1f;  // in sizes: limbs that differ by more were made unlike
static const float CLEARLY_BETTER = 0.7f; // the share of a head's lopsidedness that a turn may leave
static const float LOPSIDED = 0.002f;     // in sizes: a head with less is straight
static const float COARSE_TURN = 8 * DEGREES;
enum { HEAD_POINTS = 1500, HEAD_PROBES = 100, LEAST_HEAD_POINTS = 24, COARSE_STEPS = 8, FINE_ROUNDS = 4 };

typedef struct {
    vec3 points[HEAD_POINTS]; // from their middle, as the head is turned so far
    int count;
} head_t;

static void sample_head(const stance_t *stance, int bone, head_t *head)
{
    int total = 0, seen = 0;
    for (int v = 0; v < stance->flesh_count; v++)
        total += stance_carries(stance, bone, stance->owners[v]);
    const quat turn = stance_turn(stance, bone);
    const int stride = total / HEAD_POINTS + 1;
    vec3 middle = {{0}};
    for (int v = 0; v < stance->flesh_count; v++) {
        if (!stance_carries(stance, bone, stance->owners[v]))
            continue;
        const vec3 point = quat_rotate(turn, v3_sub(stance->flesh[v], stance->bones[bone].head));
        if (seen++ % stride == 0)
            head->points[head->count++] = point;
        middle = v3_lerp(middle, point, 1 / (float)seen);
    }
    for (int i = 0; i < head->count; i++)
        head->points[i] = v3_sub(head->points[i], middle);
}

// The mean distance from a point's mirror image to the nearest point.
static float lopsidedness(const head_t *head, vec3 across)
{
    float sum = 0;
    for (int i = 0; i < HEAD_PROBES; i++) {
        const vec3 point = head->points[i * head->count / HEAD_PROBES];
        const vec3 image = v3_step(point, across, -2 * v3_dot(point, across));
        float least = INFINITY;
        for (int k = 0; k < head->count; k++)
            least = lesser(least, v3_distance_squared(image, head->points[k]));
        sum += sqrtf(least);
    }
    return sum / HEAD_PROBES;
}

static void try_plane(const head_t *head, vec3 across, vec3 *best, float *least)
{
    const float cost = lopsidedness(head, across);
    if (cost < *least) {
        *least = cost;
        *best = across;
    }
}

void stance_face_forward(stance_t *stance, int bone)
{
    head_t head = {0};
    sample_head(stance, bone, &head);
    const float before = head.count >= LEAST_HEAD_POINTS ? lopsidedness(&head, BODY_LEFT) : 0;
    if (before <= LOPSIDED * stance->size)
        return;
    vec3 best = BODY_LEFT;
    float least = before;
    for (int yaw = -COARSE_STEPS; yaw <= COARSE_STEPS; yaw++)
        for (int tilt = -2; tilt <= 2; tilt++) {
            const float angle = (float)yaw * COARSE_TURN;
            try_plane(&head, v3_unit(v3(cosf(angle), (float)tilt * COARSE_TURN, sinf(angle))), &best, &least);
        }
    for (int round = 1; round <= FINE_ROUNDS; round++)
        for (int i = 0; i < 4; i++) {
            const float step = ldexpf(i % 2 ? COARSE_TURN : -COARSE_TURN, -round);
            try_plane(&head, v3_unit(v3_step(best, i < 2 ? BODY_UP : v3_cross(best, BODY_UP), step)), &best, &least);
        }
    if (least < CLEARLY_BETTER * before)
        stance_add_turn(stance, bone, quat_between(best, BODY_LEFT));
}

// Where a limb ends, as if it were on the left: its wrist or ankle, and for a leg the height of its sole.
static vec3 limb_end(const stance_t *stance, int first)
{
    int end = first;
    for (int step = 0; step < 2 && stance->bones[end].next >= 0; step++)
        end = stance->bones[end].next;
    const role_t role = stance->bones[first].role;
    vec3 place = stance->bones[end].placed;
    for (int v = 0; role.part == PART_LEG && v < stance->flesh_count; v++) {
        const int owner = stance->owners[v];
        if (!stance_carries(stance, end, owner))
            continue;
        const stance_bone_t *bone = &stance->bones[owner];
        place.y = lesser(place.y, bone->placed.y +
                                      quat_rotate(stance_turn(stance, owner), v3_sub(stance->flesh[v], bone->head)).y);
    }
    place.x -= stance->bones[stance->pelvis].placed.x;
    return on_side(place, role.side);
}

static void shift_limb(stance_t *stance, int first, vec3 shift)
{
    for (int b = 0; b < stance->count; b++)
        if (stance_carries(stance, first, b))
            stance->bones[b].placed = v3_add(stance->bones[b].placed, shift);
}

void stance_match_sides(stance_t *stance)
{
    for (int b = 0; b < stance->count; b++) {
        const stance_bone_t *bone = &stance->bones[b];
        const role_t role = bone->role;
        if (bone->twin < 0 || role.side != SIDE_LEFT || role.index || role.digit ||
            (role.part != PART_ARM && role.part != PART_LEG))
            continue;
        const vec3 apart = v3_sub(limb_end(stance, bone->twin), limb_end(stance, b));
        if (v3_length(apart) > MOST_MISMATCH * stance->size)
            continue;
        shift_limb(stance, b, v3_scale(apart, 0.5f));
        shift_limb(stance, bone->twin, on_side(v3_scale(apart, -0.5f), SIDE_RIGHT));
    }
}
