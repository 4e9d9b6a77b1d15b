#include "base/text.h"
#include "surface/mechanism/finders.h"

#include <assert.h>

static const float APART = 0.03f; // like parts this far apart are told apart by where they are

// A word for where a part lies among those of its kind along a direction, or "" if they all lie level.
static const char *place_word(const assembly_t *assembly, int part, vec3 direction, const char *const words[3])
{
    const moving_part_t *parts = assembly->parts.items;
    bool before = false, after = false;
    for (int p = 1; p < assembly->parts.count; p++) {
        const float ahead = v3_dot(v3_sub(parts[p].pivot, parts[part].pivot), direction);
        if (parts[p].triangle_count && text_equal(parts[p].name, parts[part].name)) {
            before = before || ahead > APART;
            after = after || ahead < -APART;
        }
    }
    return before || after ? words[before + (before && !after)] : "";
}

// The front is +Z, as in glTF, or +X for a vehicle whose axles lie along Z. Left is the model's own.
static const char *placed_name(arena_t *arena, const assembly_t *assembly, int part)
{
    static const char *const ROWS[] = {"_front", "_middle", "_rear"}, *const SIDES[] = {"_left", "_centre", "_right"};
    static const char *const TIERS[] = {"_top", "_middle", "_bottom"};
    const basis_t facing = basis_facing(v3(0, 1, 0), unit_axis(assembly->axle == Z ? X : Z, 1), v3(0, 0, 0));
    const moving_part_t *found = &assembly->parts.items[part];
    const char *row = found->type == PART_SLIDE ? place_word(assembly, part, facing.axes[1], TIERS)
                                                : place_word(assembly, part, facing.axes[2], ROWS);
    return arena_format(arena, "%s%s%s", found->name, row, place_word(assembly, part, facing.axes[0], SIDES));
}

static const char *part_name(arena_t *arena, const assembly_t *assembly, const mechanism_hints_t *hints, int part,
                             const mechanism_t *named)
{
    const moving_part_t *found = &assembly->parts.items[part];
    assert(found->seed < 0 || hints->seeds);
    const char *stem = found->seed >= 0 ? hints->seeds[found->seed].name : NULL;
    if (!stem && found->object >= 0 && found->object < hints->object_count)
        stem = hints->objects[found->object].name;
    const char *name = stem = stem && *stem ? arena_format(arena, "%s", stem) : placed_name(arena, assembly, part);
    for (int p = 0, copy = 2; p < named->part_count; p++) {
        if (text_equal(named->parts[p].name, name)) {
            name = arena_format(arena, "%s_%d", stem, copy++);
            p = -1;
        }
    }
    return name;
}

// The parts that have triangles, parents first and in the soup's space.
static mechanism_t publish(arena_t *arena, assembly_t *assembly, const mechanism_hints_t *hints)
{
    const int count = assembly->parts.count, triangle_count = assembly->surface.triangle_count;
    moving_part_t *found = assembly->parts.items;
    for (int t = 0; t < triangle_count; t++)
        found[assembly->part_of[t]].triangle_count++;
    for (int p = 1; p < count; p++)
        while (found[p].parent && !found[found[p].parent].triangle_count)
            found[p].parent = found[found[p].parent].parent;
    mechanism_t mechanism = {NEW(arena, moving_part_t, count), 1, NEW(arena, int, triangle_count)};
    mechanism.parts[0] = found[0];
    mechanism.parts[0].parent = -1;
    mechanism.parts[0].pivot = assembly_to_world(assembly, found[0].pivot);
    int *numbers = NEW(assembly->arena, int, count);
    for (int before = 0; before < mechanism.part_count;) {
        before = mechanism.part_count;
        for (int p = 1; p < count; p++) {
            if (numbers[p] || !found[p].triangle_count || (found[p].parent && !numbers[found[p].parent]))
                continue;
            moving_part_t part = found[p];
            part.name = part_name(arena, assembly, hints, p, &mechanism);
            part.parent = numbers[part.parent];
            part.pivot = assembly_to_world(assembly, part.pivot);
            part.axis = direction_out_of(&assembly->frame, part.axis);
            numbers[p] = mechanism.part_count;
            mechanism.parts[mechanism.part_count++] = part;
        }
    }
    for (int t = 0; t < triangle_count; t++)
        mechanism.part_of[t] = numbers[assembly->part_of[t]];
    return mechanism;
}

mechanism_t find_mechanism(arena_t *arena, const soup_t *soup, const mechanism_hints_t *hints)
{
    const mechanism_hints_t none = {0};
    hints = hints ? hints : &none;
    arena_t *scratch = arena_open(arena);
    assembly_t assembly = assembly_survey(scratch, soup, hints->object_of);
    vec3 underside = extent_middle(assembly.box);
    underside.y = assembly.box.low.y;
    add_part(&assembly, "body", PART_FIXED, underside, v3(0, 0, 0), 1);

    const cells_t cells = cells_fill(scratch, &assembly);
    find_wheels(&assembly);
    find_rotors(&assembly, &cells);
    find_turrets(&assembly, &cells);
    find_cannon(&assembly);
    find_flaps(&assembly);
    find_doors(&assembly);
    find_doorway(&assembly, &cells);
    find_lids(&assembly);
    find_pistons(&assembly);
    heed_objects(&assembly, hints);
    heed_seeds(&assembly, hints);

    mechanism_t mechanism = publish(arena, &assembly, hints);
    arena_close(scratch);
    if (!hints->skip_ranges && mechanism.part_count > 1)
        sweep_parts(arena, soup, &mechanism);
    return mechanism;
}
