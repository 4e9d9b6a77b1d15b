// What the file's objects and the user's hints say of the parts.
#include "base/text.h"
#include "geom/nearest.h"
#include "surface/mechanism/finders.h"

#include <string.h>

static const float SAME = 0.5f;   // of a part and of a piece: with more in common, they are one thing
static const float WHOLE = 0.99f; // of the model: a larger object is all of it, however large a part of it moves

// A name's last telling word decides: `door_frame` stays, `turret_barrel` hinges and `wheel_arch` stays.
static const char *const WORDS[] = {
    [PART_FIXED] = " frame arch well fender guard housing mount base body hull wall post jamb handle knob hinge cage "
                   "stand track tracks spare support holder bracket cover way ",
    [PART_HINGE] = " door lid hatch gate flap aileron elevator rudder lever shutter bonnet hood tailgate pedal ",
    [PART_SPIN] = " wheel tire tyre rotor propeller fan turret gear cog sprocket turntable crank ",
    [PART_SLIDE] = " drawer piston slider plunger ",
};

// Words end at what is no letter, and where a capital follows a small letter.
static part_type_t type_in_name(arena_t *arena, const char *name, bool *is_turret)
{
    part_type_t type = PART_FIXED;
    for (const char *at = name ? name : ""; *at;) {
        int length = 0;
        while (is_letter(at[length]) && !(length && at[length] <= 'Z' && at[length - 1] >= 'a'))
            length++;
        const char *word = text_lower(arena, arena_format(arena, " %.*s ", length, at));
        const bool after_turret = *is_turret;
        for (int kind = PART_FIXED; kind <= PART_SLIDE && length; kind++) {
            if (strstr(WORDS[kind], word)) {
                type = (part_type_t)kind;
                *is_turret = text_equal(word, " turret ");
            }
        }
        if (after_turret && strstr(" barrel gun cannon ", word)) {
            type = PART_HINGE;
            *is_turret = false;
        }
        at += length ? length : 1;
    }
    return type;
}

// The part that has most of the piece, and whether the two are much the same thing.
static int owner_of(const assembly_t *assembly, const piece_t *piece, bool *same)
{
    arena_t *scratch = arena_open(assembly->arena);
    float *shared = NEW(scratch, float, assembly->parts.count), whole = 0;
    int owner = 0;
    for (int i = 0; i < piece->triangle_count; i++)
        shared[assembly->part_of[piece->triangles[i]]] += assembly->areas[piece->triangles[i]];
    for (int p = 1; p < assembly->parts.count; p++)
        owner = shared[p] > shared[owner] ? p : owner;
    for (int t = 0; t < assembly->surface.triangle_count && owner; t++)
        whole += assembly->part_of[t] == owner ? assembly->areas[t] : 0;
    *same = owner && shared[owner] > SAME * greater(whole, piece->area) && piece->area < WHOLE * assembly->area;
    arena_close(scratch);
    return owner;
}

static void give(assembly_t *assembly, int part, const piece_t *piece)
{
    for (int i = 0; i < piece->triangle_count; i++)
        assembly->part_of[piece->triangles[i]] = part;
}

// An artist's origin is the pivot where it lies on the object, unless it is only the model's own origin or, for a
// hinge, the object's middle. A measured axle is kept if the origin is off it.
static void heed_origin(const assembly_t *assembly, const piece_t *piece, vec3 origin, bool measured,
                        moving_part_t *part)
{
    const vec3 place = assembly_from_world(assembly, origin);
    const float size = v3_largest(extent_size(piece->box));
    if (v3_length(origin) == 0 || !extent_holds(extent_grown(piece->box, 0.05f * size), place))
        return;
    const float off_axis = v3_length(v3_reject(v3_sub(place, part->pivot), part->axis));
    const float off_middle = v3_length(v3_reject(v3_sub(place, extent_middle(piece->box)), part->axis));
    if (part->type == PART_HINGE ? off_middle > 0.1f * size : !measured || off_axis < 0.03f * size)
        part->pivot = place;
}

static void heed_object(assembly_t *assembly, const mechanism_object_t *object, int number, const piece_t *piece)
{
    bool same, is_turret = false;
    int part = owner_of(assembly, piece, &same);
    const part_type_t type = type_in_name(assembly->arena, object->name, &is_turret);
    if (same && assembly->parts.items[part].object >= 0)
        return;
    if (!same) {
        const moving_part_t *owner = &assembly->parts.items[part];
        if (type == PART_FIXED || piece->area > 0.8f * assembly->area || (type == owner->type && !is_turret))
            return;
        const int parent = part;
        part = add_part(assembly, "part", type, piece->centre, v3(0, 1, 0), 0.7f);
        assembly->parts.items[part].parent = parent;
        guess_joint(assembly, piece, &assembly->parts.items[part], true, is_turret);
        give(assembly, part, piece);
    }
    for (int i = 0; i < piece->triangle_count; i++) // its children keep what they have
        if (assembly->part_of[piece->triangles[i]] == assembly->parts.items[part].parent)
            assembly->part_of[piece->triangles[i]] = part;
    moving_part_t *found = &assembly->parts.items[part];
    found->object = number;
    found->confidence = type == found->type ? (1 + found->confidence) / 2 : found->confidence;
    heed_origin(assembly, piece, object->origin, same, found);
}

void heed_objects(assembly_t *assembly, const mechanism_hints_t *hints)
{
    if (!hints->object_of)
        return;
    LIST(int) *lists = arena_alloc(assembly->arena, (size_t)hints->object_count, sizeof *lists);
    for (int t = 0; t < assembly->surface.triangle_count; t++)
        if (hints->object_of[t] >= 0)
            PUSH(assembly->arena, lists[hints->object_of[t]], t);
    for (int o = 0; o < hints->object_count; o++) {
        if (lists[o].count) {
            const piece_t piece = piece_of_triangles(assembly, lists[o].items, lists[o].count);
            heed_object(assembly, &hints->objects[o], o, &piece);
        }
    }
}

// A point picks the part that it lies on, or else the piece there with its trim, unless that is the whole body.
static void pick_at(const assembly_t *assembly, vec3 point, bool *picked)
{
    const surface_t *surface = &assembly->surface;
    const soup_t soup = {surface->points, surface->corners, surface->point_count, surface->triangle_count};
    arena_t *scratch = arena_open(assembly->arena);
    const nearest_t nearest = nearest_find(nearest_tree_build(scratch, &soup), point);
    arena_close(scratch);
    const int part = assembly->part_of[nearest.triangle];
    const piece_t *piece = &assembly->pieces[assembly->piece_of[nearest.triangle]];
    if (nearest.distance > 0.25f || (!part && piece->area > 0.9f * assembly->area))
        return;
    const extent_t room = extent_grown(piece->box, 0.15f * v3_largest(extent_size(piece->box)));
    for (int t = 0; t < surface->triangle_count; t++) {
        const piece_t *other = &assembly->pieces[assembly->piece_of[t]];
        const bool is_trim = other->area < piece->area / 4 && extent_encloses(room, other->box) &&
                             extent_gap(other->box, piece->box) < 0.001f;
        picked[t] = assembly->part_of[t] == part && (part || other == piece || is_trim);
    }
}

// A box picks the pieces that lie in it; if those are little of what it holds, it cuts.
static void pick_within(const assembly_t *assembly, extent_t box, bool *picked)
{
    float *held = NEW(assembly->arena, float, assembly->piece_count), total = 0, whole = 0;
    for (int t = 0; t < assembly->surface.triangle_count; t++) {
        picked[t] = extent_holds(box, assembly_to_world(assembly, assembly->middles[t]));
        held[assembly->piece_of[t]] += picked[t] ? assembly->areas[t] : 0;
    }
    for (int p = 0; p < assembly->piece_count; p++) {
        total += held[p];
        held[p] = held[p] > 0.9f * assembly->pieces[p].area ? held[p] : 0;
        whole += held[p];
    }
    for (int t = 0; t < assembly->surface.triangle_count && whole > total / 3; t++)
        picked[t] = held[assembly->piece_of[t]] > 0;
}

static void heed_seed(assembly_t *assembly, const part_seed_t *seed, int number, const piece_t *piece)
{
    if (seed->has_type && seed->type == PART_FIXED) {
        give(assembly, 0, piece);
        return;
    }
    bool same;
    const int owner = owner_of(assembly, piece, &same);
    const int index = same ? owner : add_part(assembly, "part", PART_HINGE, piece->centre, v3(0, 1, 0), 1);
    moving_part_t *part = &assembly->parts.items[index];
    const bool has_axis = seed->has_axis && v3_length(seed->axis) > 0;
    const vec3 axis = has_axis ? v3_unit(direction_into(&assembly->frame, seed->axis)) : part->axis;
    const bool agrees =
        same && (!seed->has_type || seed->type == part->type) && fabsf(v3_dot(axis, part->axis)) > 0.95f;
    give(assembly, index, piece);
    part->parent = same ? part->parent : owner;
    part->type = seed->has_type ? seed->type : part->type;
    part->axis = axis;
    if (!agrees)
        guess_joint(assembly, piece, part, same || seed->has_type, has_axis);
    if (seed->has_pivot)
        part->pivot = assembly_from_world(assembly, seed->pivot);
    part->object = seed->has_object ? seed->object : part->object;
    part->seed = number;
    part->confidence = 1;
}

void heed_seeds(assembly_t *assembly, const mechanism_hints_t *hints)
{
    const int count = assembly->surface.triangle_count;
    for (int s = 0; s < hints->seed_count; s++) {
        const part_seed_t *seed = &hints->seeds[s];
        arena_t *scratch = arena_open(assembly->arena);
        bool *picked = NEW(scratch, bool, count);
        if (seed->has_object) {
            for (int t = 0; t < count && hints->object_of; t++)
                picked[t] = hints->object_of[t] == seed->object;
        } else if (v3_distance(seed->low, seed->high) == 0) {
            pick_at(assembly, assembly_from_world(assembly, seed->low), picked);
        } else {
            pick_within(assembly, (extent_t){v3_min(seed->low, seed->high), v3_max(seed->low, seed->high)}, picked);
        }
        LIST(int) triangles = {0};
        for (int t = 0; t < count; t++)
            if (picked[t])
                PUSH(scratch, triangles, t);
        if (triangles.count) {
            const piece_t piece = piece_of_triangles(assembly, triangles.items, triangles.count);
            heed_seed(assembly, seed, s, &piece);
        }
        arena_close(scratch);
    }
}
