// Takes off a character what it holds, wears on its head or stands on.
#include "surface/parts/gear.h"

#include "body/fit.h"
#include "body/recover.h"
#include "body/words.h"
#include "skin/bind.h"
#include "skin/rows.h"

#define MOST_GEAR 0.5f // of the triangles: an object that has more is the character, whatever it is called

const char *const hat_words[] = {"hat", "helmet", "helm", "cap", "crown", "headgear", NULL};
static const char *const gear_words[] = {"weapon", "sword",  "shield", "axe",    "bow",    "crossbow", "staff",
                                         "wand",   "spear",  "dagger", "knife",  "mace",   "hammer",   "gun",
                                         "rifle",  "pistol", "club",   "scythe", "plinth", "pedestal", NULL};

static void take_named_objects(arena_t *arena, partition_t *partition)
{
    const gathered_t *gathered = &partition->gathered;
    for (const span_t *span = gathered->spans; span < gathered->spans + gathered->span_count; span++) {
        const char *name = partition->document->nodes.items[span->node].name;
        if (span->primitive > 0 || !name ||
            !(name_find_word(name, gear_words, NULL) || name_find_word(name, hat_words, NULL)))
            continue;
        const span_t *last = span + partition->document->meshes.items[span->mesh].primitive_count - 1;
        const int count = last->first_triangle + last->triangle_count - span->first_triangle;
        if (!count || (float)count > MOST_GEAR * (float)gathered->soup.triangle_count)
            continue;
        const int part = add_gear(arena, partition, name, v3(0, 0, 0));
        for (int t = 0; t < count; t++)
            partition->part_of[span->first_triangle + t] = part;
        partition->parts.items[part].node = span->node;
        partition->parts.items[part].pivot = extent_middle(part_extent(partition, part));
    }
}

// Has all the soup's points, but only the triangles that are still the body's.
static surface_t body_surface(arena_t *arena, const partition_t *partition)
{
    soup_t soup = partition->gathered.soup;
    LIST(int) corners = {0};
    for (int c = 0; c < 3 * soup.triangle_count; c++)
        if (!partition->part_of[c / 3])
            PUSH(arena, corners, soup.corners[c]);
    if (corners.count == 3 * soup.triangle_count)
        return partition->surface;
    soup.corners = corners.items;
    soup.triangle_count = corners.count / 3;
    return surface_weld(arena, &soup);
}

static wearer_t know_wearer(arena_t *arena, const partition_t *partition, pieces_t pieces)
{
    const known_rig_t rig = document_skeleton(arena, partition->document).joint_count
                                ? recover_rig(arena, partition->document)
                                : (known_rig_t){0};
    wearer_t wearer = {rig.skeleton, .pieces = pieces, .guessed = !rig.found.joint_count};
    rig_weights_t weights;
    if (rig.found.joint_count) {
        weights = document_weights(arena, partition->document, &partition->gathered, &rig.found);
    } else {
        const surface_t surface = body_surface(arena, partition);
        wearer.skeleton = fit_skeleton(arena, &surface, &(fit_options_t){.no_fingers = true}).skeleton;
        const weights_t bound = bind_weights(arena, &surface, &wearer.skeleton, 4);
        weights = rows_for_document(&bound);
    }
    const soup_t *soup = &partition->gathered.soup;
    int *joint_of = NEW(arena, int, soup->triangle_count);
    float low = INFINITY, high = -INFINITY;
    for (int t = 0; t < soup->triangle_count; t++) {
        const size_t row = (size_t)soup->corners[3 * t] * (size_t)weights.width;
        joint_of[t] = weights.amounts[row] > 0 ? weights.joints[row] : -1;
        const float level = v3_dot(corner_place(partition, 3 * t), wearer.skeleton.up);
        low = partition->part_of[t] ? low : lesser(low, level);
        high = partition->part_of[t] ? high : greater(high, level);
    }
    wearer.joint_of = joint_of;
    wearer.height = high - low;
    return wearer;
}

void partition_gear(arena_t *arena, partition_t *partition)
{
    take_named_objects(arena, partition);
    take_base(arena, partition);
    const pieces_t pieces = body_pieces(arena, partition, NULL);
    if (!pieces.count)
        return;
    const wearer_t wearer = know_wearer(arena, partition, pieces);
    if (wearer.skeleton.plan != PLAN_BIPED) // a beast's claws and horns look too much like gear
        return;
    take_held(arena, partition, &wearer);
    take_hat(arena, partition, &wearer);
}
