// Has the mechanism found, with all that the file and the hints say of it.
#include "surface/parts/partition.h"

#include "base/text.h"
#include "doc/tree.h"
#include "surface/mechanism/mechanism.h"

#define DOUBTFUL 0.5f    // the confidence under which a part is reported
#define LEAST_TURN 0.02f // radians that a clip must turn a node for it to count as moving
#define SPINNING 4.0f    // radians of travel one way, beyond which a clip's turning is a spin

static const part_type_t TYPE_OF_MOVE[] = {
    [MOVE_FIXED] = PART_FIXED, [MOVE_HINGE] = PART_HINGE, [MOVE_SPIN] = PART_SPIN, [MOVE_SLIDE] = PART_SLIDE};
static const move_t MOVE_OF_TYPE[] = {
    [PART_FIXED] = MOVE_FIXED, [PART_HINGE] = MOVE_HINGE, [PART_SPIN] = MOVE_SPIN, [PART_SLIDE] = MOVE_SLIDE};

// The search's objects are the scene's mesh nodes.
typedef struct {
    tree_t tree;
    LIST(mechanism_object_t) objects;
    LIST(int) nodes; // of each object
    LIST(part_seed_t) seeds;
    int *object_of;
} evidence_t;

static evidence_t list_objects(arena_t *arena, const partition_t *partition)
{
    const gathered_t *gathered = &partition->gathered;
    evidence_t evidence = {tree_of(arena, partition->document),
                           .object_of = NEW(arena, int, gathered->soup.triangle_count)};
    for (const span_t *span = gathered->spans; span < gathered->spans + gathered->span_count; span++) {
        if (span->primitive == 0) {
            PUSH(arena, evidence.nodes, span->node);
            PUSH(arena, evidence.objects,
                 {partition->document->nodes.items[span->node].name,
                  mat4_translation(&evidence.tree.world[span->node])});
        }
        for (int t = 0; t < span->triangle_count; t++)
            evidence.object_of[span->first_triangle + t] = evidence.objects.count - 1;
    }
    return evidence;
}

static int object_named(arena_t *arena, const partition_t *partition, const evidence_t *evidence,
                        const part_hint_t *hint)
{
    for (int o = 0; o < evidence->nodes.count; o++)
        if (object_is_named(partition->document, evidence->nodes.items[o], hint->object))
            return o;
    fail(arena_context(arena), FAILURE_INPUT, "%s: no object is named \"%s\"; mark the part with \"box\" or \"point\"",
         hint->place, hint->object);
}

// To the search, a fixed seed is one that stays with the body.
static void seed_from_hints(arena_t *arena, const partition_t *partition, evidence_t *evidence, const hints_t *hints)
{
    for (const part_hint_t *hint = hints->parts.items; hint != hints->parts.items + hints->parts.count; hint++)
        if (hint->object || hint->has_box)
            PUSH(arena, evidence->seeds,
                 {hint->name, hint->low, hint->high, hint->object ? object_named(arena, partition, evidence, hint) : -1,
                  TYPE_OF_MOVE[hint->type], hint->pivot, hint->axis, .has_object = hint->object != NULL,
                  .has_type = hint->dropped || hint->type > MOVE_FIXED, .has_pivot = hint->has_pivot,
                  .has_axis = v3_length(hint->axis) > 0});
}

// In the space of the node's parent. Its type is MOVE_NONE if the channel moves nothing.
static node_part_t motion_in_channel(arena_t *arena, const channel_t *channel)
{
    const float *values = array_floats(arena, channel->values);
    const int stride = channel->interpolation == INTERPOLATE_CUBIC ? 3 : 1;
    const bool turns = channel->path == PATH_ROTATION;
    vec3 travel = v3(0, 0, 0), farthest = travel;
    for (int k = stride / 2 + stride; k < channel->values->count; k += stride) {
        const quat *turn = (const quat *)values;
        const vec3 *place = (const vec3 *)values;
        travel = v3_add(travel, turns ? quat_to_turn(quat_unit(quat_multiply(turn[k], quat_inverse(turn[k - stride]))))
                                      : v3_sub(place[k], place[k - stride]));
        farthest = v3_length(travel) > v3_length(farthest) ? travel : farthest;
    }
    if (!(v3_length(farthest) > (turns ? LEAST_TURN : 0)))
        return (node_part_t){0};
    const move_t turning = v3_length(farthest) > SPINNING ? MOVE_SPIN : MOVE_HINGE;
    return (node_part_t){.type = turns ? turning : MOVE_SLIDE, .axis = v3_unit(farthest)};
}

// For each node, what clips do to it, in world space. Turning wins over sliding.
static const node_part_t *motions_in_clips(arena_t *arena, const document_t *document, const tree_t *tree)
{
    node_part_t *motions = NEW(arena, node_part_t, tree->count);
    for (int i = 0; i < document->clips.count; i++)
        for (int c = 0; c < document->clips.items[i].channel_count; c++) {
            const channel_t *channel = &document->clips.items[i].channels[c];
            if (channel->path > PATH_ROTATION)
                continue;
            const node_part_t motion = motion_in_channel(arena, channel);
            const int n = channel->node, parent = document->nodes.items[n].parent;
            if (motion.type && (!motions[n].type || motions[n].type == MOVE_SLIDE))
                motions[n] = parent < 0 ? motion : part_in_space(motion, &tree->world[parent]);
        }
    return motions;
}

// What a clip moves is a part, unless that is the whole model.
static void seed_from_clips(arena_t *arena, const document_t *document, evidence_t *evidence)
{
    const node_part_t *motions = motions_in_clips(arena, document, &evidence->tree);
    int *below = NEW(arena, int, document->nodes.count);
    bool *seeded = NEW(arena, bool, document->nodes.count);
    for (int o = 0; o < evidence->nodes.count; o++)
        for (int n = evidence->nodes.items[o]; n >= 0; n = document->nodes.items[n].parent)
            below[n]++;
    for (int o = 0; o < evidence->nodes.count; o++) {
        int n = evidence->nodes.items[o];
        while (n >= 0 && !motions[n].type)
            n = document->nodes.items[n].parent;
        if (n < 0 || seeded[n] || below[n] == evidence->nodes.count)
            continue;
        seeded[n] = true;
        PUSH(arena, evidence->seeds,
             {evidence->objects.items[o].name, .object = o, .type = TYPE_OF_MOVE[motions[n].type],
              .pivot = mat4_translation(&evidence->tree.world[n]), .axis = motions[n].axis, .has_object = true,
              .has_type = true, .has_pivot = true, .has_axis = true});
    }
}

static mechanism_t search(arena_t *arena, const partition_t *partition, const evidence_t *evidence)
{
    const mechanism_hints_t hints = {evidence->objects.items, evidence->object_of, evidence->seeds.items,
                                     evidence->objects.count, .seed_count = evidence->seeds.count};
    return find_mechanism(arena, &partition->gathered.soup, &hints);
}

static planned_part_t planned_from(const evidence_t *evidence, const moving_part_t *part)
{
    return (planned_part_t){part->name,
                            part->parent,
                            part->object < 0 || !evidence->nodes.items ? -1 : evidence->nodes.items[part->object],
                            {MOVE_OF_TYPE[part->type], part->axis, part->range.low, part->range.high},
                            .pivot = part->pivot};
}

void partition_mechanism(arena_t *arena, partition_t *partition, const hints_t *hints, findings_t *findings)
{
    evidence_t evidence = list_objects(arena, partition);
    seed_from_clips(arena, partition->document, &evidence);
    seed_from_hints(arena, partition, &evidence, hints);
    const mechanism_t mechanism = search(arena, partition, &evidence);
    partition->parts.count = 0;
    partition->part_of = mechanism.part_of;
    for (const moving_part_t *part = mechanism.parts; part < mechanism.parts + mechanism.part_count; part++) {
        partition_add(arena, partition, planned_from(&evidence, part));
        if (part->type != PART_FIXED && part->seed < 0 && part->confidence < DOUBTFUL)
            findings_add(findings, SEVERITY_INFO, "part_unsure",
                         "write --save-hints FILE, correct the part there and pass --hints FILE",
                         "\"%s\" may not move as was guessed (confidence %d%%)", part->name,
                         (int)(100 * part->confidence));
    }
    partition->parts.items[0].pivot =
        mechanism.part_count > 1 ? mechanism.parts[0].pivot : part_underside(partition, 0);
}

void partition_add_hinted(arena_t *arena, partition_t *partition, const hints_t *hints)
{
    evidence_t evidence = list_objects(arena, partition);
    seed_from_hints(arena, partition, &evidence, hints);
    if (!evidence.seeds.count)
        return;
    const mechanism_t mechanism = search(arena, partition, &evidence);
    int *added = NEW(arena, int, mechanism.part_count); // 0 until it is
    for (int t = 0; t < partition->gathered.soup.triangle_count; t++) {
        const int found = mechanism.part_of[t];
        if (mechanism.parts[found].seed < 0 || found == 0)
            continue;
        if (!added[found]) {
            planned_part_t part = planned_from(&evidence, &mechanism.parts[found]);
            part.parent = partition->part_of[t];
            added[found] = partition_find(partition, part.name);
            if (added[found] <= 0)
                added[found] = partition_add(arena, partition, part);
        }
        partition->part_of[t] = added[found];
    }
}
