// A hat is a piece of its own that covers the crown, and stands clear of the head, as hair seldom does.
#include "surface/parts/gear.h"

#include "body/bearings.h"
#include "body/joints.h"

#define WHOLLY 0.9f       // the share of a piece that the head must carry
#define SKULL_SHARE 0.12f // the least area of the head itself, over that of the largest thing on it
#define TALLEST 2.0f      // in heights of the head: what is taller is a skull, over its jaw
#define BROW 0.75f        // how far up it the face ends
#define HAT_WIDE 0.8f     // its least width, both ways, in widths of the head
#define CLEAR 0.1f        // how far it rises above the head, or juts out on every side, likewise
#define SITS_HIGH 0.1f    // how far above the head's bottom it ends, in heights of the head

// Along the character's left, up and forward. With a `bone`, only of what that carries.
static extent_t upright_extent(const partition_t *partition, const wearer_t *wearer, const piece_t *piece, int bone)
{
    const vec3 up = wearer->skeleton.up, forward = wearer->skeleton.forward, left = v3_cross(up, forward);
    extent_t extent = NO_EXTENT;
    for (int i = 0; i < 3 * piece->count; i++) {
        const vec3 place = corner_place(partition, 3 * piece->triangles[i / 3] + i % 3);
        const vec3 seen = v3(v3_dot(place, left), v3_dot(place, up), v3_dot(place, forward));
        if (bone < 0 || carrying_bone(wearer, wearer->joint_of[piece->triangles[i / 3]]) == bone)
            extent = extent_with(extent, seen);
    }
    return extent;
}

static float distance_to(const partition_t *partition, const piece_t *piece, vec3 place)
{
    float least = INFINITY;
    for (int i = 0; i < piece->count; i++)
        least = lesser(least, v3_distance(piece_triangle_middle(partition, piece->triangles[i]), place));
    return least;
}

// Of the large pieces on the head, its own surface is the one that comes nearest to the neck.
static const piece_t *find_skull(arena_t *arena, const partition_t *partition, const wearer_t *wearer, int head)
{
    const pieces_t *pieces = &wearer->pieces;
    float *areas = NEW(arena, float, pieces->count), largest = 0, nearest = INFINITY;
    for (int p = 0; p < pieces->count; p++) {
        areas[p] = carried_share(partition, wearer, &pieces->items[p], head, false) * pieces->items[p].area;
        largest = greater(largest, areas[p]);
    }
    const piece_t *best = NULL;
    for (int p = 0; p < pieces->count; p++) {
        if (areas[p] <= SKULL_SHARE * largest)
            continue;
        const float distance = distance_to(partition, &pieces->items[p], wearer->skeleton.joints.items[head].position);
        best = distance < nearest ? &pieces->items[p] : best;
        nearest = lesser(nearest, distance);
    }
    return best;
}

static bool sits_like_hat(extent_t hat, extent_t skull)
{
    const vec3 size = v3_sub(skull.high, skull.low), own = v3_sub(hat.high, hat.low);
    const vec3 middle = v3_lerp(skull.low, skull.high, 0.5f);
    const vec3 jut = v3_min(v3_sub(hat.high, skull.high), v3_sub(skull.low, hat.low));
    const float width = lesser(size.x, size.z);
    return own.y < TALLEST * size.y && lesser(own.x, own.z) > HAT_WIDE * width && hat.low.x < middle.x &&
           hat.high.x > middle.x && hat.high.y > skull.high.y && hat.low.y > skull.low.y + SITS_HIGH * size.y &&
           (hat.high.y - skull.high.y > CLEAR * width || lesser(jut.x, jut.z) > CLEAR * width);
}

// Bands, buckles and plumes: what lies in the hat's box, and more on the hat than on the head.
static void take_trimmings(partition_t *partition, const wearer_t *wearer, int head, extent_t hat, extent_t skull,
                           int part)
{
    for (const piece_t *piece = wearer->pieces.items; piece < wearer->pieces.items + wearer->pieces.count; piece++) {
        if (partition->part_of[piece->triangles[0]] || carried_share(partition, wearer, piece, head, false) < WHOLLY)
            continue;
        const extent_t own = upright_extent(partition, wearer, piece, -1);
        const bool off_head = v3_largest(v3_max(v3_sub(own.high, skull.high), v3_sub(skull.low, own.low))) > 0;
        if (off_head && own.high.y > lerp(skull.low.y, skull.high.y, BROW) && own.low.y >= hat.low.y &&
            v3_largest(v3_max(v3_sub(own.low, hat.high), v3_sub(hat.low, own.high))) < 0)
            give_piece(partition, piece, part);
    }
}

void take_hat(arena_t *arena, partition_t *partition, const wearer_t *wearer)
{
    static const char *const hair_words[] = {"hair", "fur", "wig", "mane", NULL};
    const int head = joint_with_role(&wearer->skeleton, (role_t){.part = PART_HEAD});
    const piece_t *skull = head < 0 ? NULL : find_skull(arena, partition, wearer, head), *hat = NULL;
    if (!skull)
        return;
    const extent_t under = upright_extent(partition, wearer, skull, head);
    for (const piece_t *piece = wearer->pieces.items; piece < wearer->pieces.items + wearer->pieces.count; piece++)
        if (piece != skull && (!hat || piece->area > hat->area) && !partition->part_of[piece->triangles[0]] &&
            carried_share(partition, wearer, piece, head, false) > WHOLLY &&
            !piece_is_called(partition, piece, hair_words) &&
            (piece_is_called(partition, piece, hat_words) ||
             sits_like_hat(upright_extent(partition, wearer, piece, -1), under)))
            hat = piece;
    if (!hat)
        return;

    const extent_t over = upright_extent(partition, wearer, hat, -1);
    const vec3 up = wearer->skeleton.up, forward = wearer->skeleton.forward,
               middle = v3_lerp(under.low, under.high, 0.5f);
    const vec3 seat = v3_step(v3_step(v3_scale(v3_cross(up, forward), middle.x), up, over.low.y), forward, middle.z);
    const int part = add_gear(arena, partition, "hat", seat);
    give_piece(partition, hat, part);
    take_trimmings(partition, wearer, head, over, under, part);
}
