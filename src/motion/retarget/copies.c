// Knows two copies of one skeleton by where their joints lie, so that even joints with no role can be paired.
#include "motion/retarget/pairing.h"

static const float SAME_PLACE = 1e-3f; // as a share of the joints' spread

// Joints that lie in one place are told apart by what is under them.
typedef struct {
    vec3 *places, *below; // a joint of the rig: from the centre, in spreads; and the mean of those under it
    int *bones;
    vec3 centre;
    float spread;
} layout_t;

static layout_t layout_of(arena_t *arena, const mover_t *mover)
{
    const puppet_t *puppet = &mover->puppet;
    const int count = puppet->bone_count;
    layout_t layout = {NEW(arena, vec3, count), NEW(arena, vec3, count), .bones = NEW(arena, int, count)};
    float *sizes = NEW(arena, float, count);
    for (int b = 0; b < count; b++)
        layout.centre = v3_step(layout.centre, puppet->bones[b].head, 1 / (float)count);
    for (int b = 0; b < count; b++)
        layout.spread += v3_distance(puppet->bones[b].head, layout.centre) / (float)count;
    for (int b = 0; b < count && layout.spread > 0; b++) {
        layout.bones[puppet->bones[b].joint] = b;
        layout.places[puppet->bones[b].joint] =
            v3_scale(v3_sub(puppet->bones[b].head, layout.centre), 1 / layout.spread);
    }
    for (int j = 0; j < count; j++)
        for (int above = j; above >= 0; above = mover->rig.found.joints[above].joint.parent)
            layout.below[above] = v3_lerp(layout.below[above], layout.places[j], 1 / ++sizes[above]);
    return layout;
}

// Fills the source's joint for each of the target's.
static bool match(arena_t *arena, const pairing_t *pairing, const layout_t layouts[2], quat turn, int *matches)
{
    const found_joint_t *sources = pairing->source->rig.found.joints, *targets = pairing->target->rig.found.joints;
    const int count = pairing->target->puppet.bone_count;
    bool *taken = NEW(arena, bool, count);
    for (int j = 0; j < count; j++) {
        const int parent = targets[j].joint.parent < 0 ? -1 : matches[targets[j].joint.parent];
        int s = 0;
        while (s < count && (taken[s] || sources[s].joint.parent != parent ||
                             v3_distance(quat_rotate(turn, layouts[0].places[s]), layouts[1].places[j]) > SAME_PLACE ||
                             v3_distance(quat_rotate(turn, layouts[0].below[s]), layouts[1].below[j]) > SAME_PLACE))
            s++;
        if (s == count)
            return false;
        taken[s] = true;
        matches[j] = s;
    }
    return true;
}

static quat outwards(const basis_t *basis)
{
    return quat_from_axes(basis->axes[0], basis->axes[1], basis->axes[2]);
}

// Copies face alike as bodies; or, if their facing was read differently, in the world.
void pair_copies(arena_t *arena, pairing_t *pairing)
{
    const puppet_t *source = &pairing->source->puppet, *target = &pairing->target->puppet;
    if (source->bone_count != target->bone_count)
        return;
    arena_t *scratch = arena_open(arena);
    const layout_t layouts[] = {layout_of(scratch, pairing->source), layout_of(scratch, pairing->target)};
    const quat turns[] = {QUAT_IDENTITY,
                          quat_multiply(quat_inverse(outwards(&target->basis)), outwards(&source->basis))};
    int *matches = NEW(scratch, int, target->bone_count);
    for (int i = 0; i < COUNT_OF(turns) && !pairing->is_copy && layouts[0].spread * layouts[1].spread > 0; i++) {
        if (!match(scratch, pairing, layouts, turns[i], matches))
            continue;
        const float scale = layouts[1].spread / layouts[0].spread;
        pairing->is_copy = true;
        pairing->copy = (similarity_t){turns[i], scale,
                                       v3_step(layouts[1].centre, quat_rotate(turns[i], layouts[0].centre), -scale)};
        for (int j = 0; j < target->bone_count; j++)
            pairing->pairs[layouts[1].bones[j]].from = layouts[0].bones[matches[j]];
    }
    arena_close(scratch);
}
