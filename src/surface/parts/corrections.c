// Holds a partition to what the hints say of its parts.
#include "surface/parts/partition.h"

#include "base/spelling.h"
#include "base/text.h"
#include "surface/mechanism/mechanism.h"

// An object that has a name keeps it, on its part that is nearest to the body. Returns -1 if none has this one.
static int part_of_object(const partition_t *partition, const char *name)
{
    int found = -1;
    for (int s = 0; s < partition->gathered.span_count; s++) {
        const span_t *span = &partition->gathered.spans[s];
        if (!text_equal(partition->document->nodes.items[span->node].name, name))
            continue;
        for (int t = span->first_triangle; t < span->first_triangle + span->triangle_count; t++)
            found = found < 0 || partition->part_of[t] < found ? partition->part_of[t] : found;
    }
    return found;
}

static int part_named(arena_t *arena, const partition_t *partition, const part_hint_t *hint, const char *name)
{
    const bool is_marked = name == hint->name && (hint->has_box || hint->object);
    int found = partition_find(partition, name);
    found = found < 0 && !is_marked ? part_of_object(partition, name) : found;
    if (found >= 0)
        return found;
    if (is_marked)
        fail(arena_context(arena), FAILURE_INPUT,
             "%s: nothing can be taken off the model there; give a \"box\" round the part alone, in world space",
             hint->place);
    spelling_t spelling = {.word = name};
    for (int p = 0; p < partition->parts.count; p++)
        spelling_offer(&spelling, partition->parts.items[p].name);
    fail(arena_context(arena), FAILURE_INPUT, "%s: no part is named \"%s\"; %s", hint->place, name,
         spelling_advice(arena, &spelling, "mark a new one with \"box\", \"point\" or \"object\""));
}

static bool is_under(const partition_t *partition, int part, int ancestor)
{
    while (part >= 0 && part != ancestor)
        part = partition->parts.items[part].parent;
    return part >= 0;
}

static void find_range(arena_t *arena, partition_t *partition, int p)
{
    static const part_type_t types[] = {[MOVE_HINGE] = PART_HINGE, [MOVE_SPIN] = PART_SPIN, [MOVE_SLIDE] = PART_SLIDE};
    planned_part_t *part = &partition->parts.items[p];
    const soup_t *soup = &partition->gathered.soup;
    bool *moves = NEW(arena, bool, soup->triangle_count);
    for (int t = 0; t < soup->triangle_count; t++)
        moves[t] = is_under(partition, partition->part_of[t], p);
    const moving_part_t moving = {.type = types[part->motion.type], .pivot = part->pivot, .axis = part->motion.axis};
    const part_range_t range = part_free_range(arena, soup, moves, &moving);
    part->motion.low = range.low;
    part->motion.high = range.high;
}

static void correct_motion(arena_t *arena, partition_t *partition, int p, const part_hint_t *hint)
{
    planned_part_t *part = &partition->parts.items[p];
    part->pivot = hint->has_pivot ? hint->pivot : part->pivot;
    part->pivot_pinned = part->pivot_pinned || hint->has_pivot;
    part->motion.type = hint->type ? hint->type : part->motion.type;
    part->motion.axis = v3_length(hint->axis) > 0 ? hint->axis : part->motion.axis;
    if (!part_moves(&part->motion)) {
        part->motion = (node_part_t){.type = part->motion.type};
    } else if (v3_length(part->motion.axis) == 0) {
        fail(arena_context(arena), FAILURE_INPUT, "%s: say which way \"%s\" moves, with \"axis\"", hint->place,
             part->name);
    } else if (hint->has_range) {
        part->motion.low = hint->range[0];
        part->motion.high = hint->range[1];
    } else if (hint->type || hint->has_pivot || v3_length(hint->axis) > 0) {
        find_range(arena, partition, p);
    }
}

static void correct_parent(arena_t *arena, partition_t *partition, int p, const part_hint_t *hint)
{
    const int parent = part_named(arena, partition, hint, hint->parent);
    if (is_under(partition, parent, p))
        fail(arena_context(arena), FAILURE_INPUT, "%s: \"%s\" hangs from \"%s\", so it cannot be its parent",
             hint->place, hint->parent, hint->name);
    planned_part_t *part = &partition->parts.items[p];
    part->parent_pinned = part->parent != parent;
    part->parent = parent;
}

// Leaves the part empty.
static void give_back(partition_t *partition, int p)
{
    const int parent = partition->parts.items[p].parent;
    for (int t = 0; t < partition->gathered.soup.triangle_count; t++)
        partition->part_of[t] = partition->part_of[t] == p ? parent : partition->part_of[t];
}

static void rename_part(arena_t *arena, partition_t *partition, int p, const part_hint_t *hint)
{
    const int other = partition_find(partition, hint->new_name);
    if (other >= 0 && other != p)
        fail(arena_context(arena), FAILURE_INPUT, "%s: another part is named \"%s\"; choose a new name", hint->place,
             hint->new_name);
    partition->parts.items[p].name = hint->new_name;
    partition->parts.items[p].name_pinned = true;
}

void partition_correct(arena_t *arena, partition_t *partition, const hints_t *hints)
{
    int *parts = NEW(arena, int, hints->parts.count);
    for (int h = 0; h < hints->parts.count; h++) {
        const part_hint_t *hint = &hints->parts.items[h];
        const bool marks = hint->has_box || hint->object;
        parts[h] = hint->dropped && marks ? -1 : part_named(arena, partition, hint, hint->name);
        if (parts[h] < 0)
            continue;
        partition->parts.items[parts[h]].name_pinned |= marks;
        if (hint->parent)
            correct_parent(arena, partition, parts[h], hint);
        if (hint->dropped && parts[h] > 0)
            give_back(partition, parts[h]);
        else
            correct_motion(arena, partition, parts[h], hint);
    }
    for (int h = 0; h < hints->parts.count; h++)
        if (parts[h] >= 0 && hints->parts.items[h].new_name)
            rename_part(arena, partition, parts[h], &hints->parts.items[h]);
}
