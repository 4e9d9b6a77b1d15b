// The joint of a piece that a name or a hint says moves: from its own symmetry, or else from where it touches the rest.
#include "surface/mechanism/finders.h"

// The axis about which the piece is roundest, or its thinnest direction if it is round about none.
static float find_axle(const assembly_t *assembly, const piece_t *piece, const basis_t *spread, drum_t *best)
{
    const vec3 axes[] = {v3(1, 0, 0), v3(0, 1, 0), v3(0, 0, 1), spread->axes[2], spread->axes[0]};
    float roundest = 0;
    for (int k = 0; k < 5; k++) {
        drum_t drum;
        const float roundness = fit_drum(assembly, piece, axes[k], &drum);
        if (k == 0 || roundness > roundest + 0.01f) {
            roundest = roundness;
            *best = drum;
        }
    }
    if (roundest < ROUND)
        *best = (drum_t){piece->centre, spread->axes[2], 0, 0};
    return roundest;
}

// The bounds, in `frame`, of the piece; and of the rest of the model where that comes nearest to it.
static extent_t find_contact(const assembly_t *assembly, const piece_t *piece, const basis_t *frame, extent_t *own)
{
    arena_t *scratch = arena_open(assembly->arena);
    bool *mine = NEW(scratch, bool, assembly->surface.triangle_count);
    *own = NO_EXTENT;
    for (int c = 0; c < 3 * piece->triangle_count; c++) {
        mine[piece->triangles[c / 3]] = true;
        *own =
            extent_with(*own, point_into(frame, triangle_corner(&assembly->surface, piece->triangles[c / 3], c % 3)));
    }
    extent_t contact = NO_EXTENT;
    for (int doubling = 0; doubling < 9 && contact.low.x > contact.high.x; doubling++) {
        const extent_t near = extent_grown(*own, ldexpf(0.008f, doubling));
        for (int s = 0; s < assembly->speck_count; s++) {
            const vec3 place = point_into(frame, assembly->specks[s].place);
            if (!mine[assembly->specks[s].triangle] && extent_holds(near, place))
                contact = extent_with(contact, v3_min(v3_max(place, own->low), own->high));
        }
    }
    arena_close(scratch);
    return contact.low.x > contact.high.x ? *own : contact;
}

// A piece that touches at one end or along one edge hinges there. One that touches all round is a door if it is
// upright, hinged on the side away from its handle's weight, and a lid if it lies flat, hinged at the back.
static void guess_hinge(const assembly_t *assembly, const piece_t *piece, const basis_t *spread, moving_part_t *part,
                        bool has_axis)
{
    const basis_t square_on = {{v3(1, 0, 0), v3(0, 1, 0), v3(0, 0, 1)}, piece->centre};
    const bool askew = v3_largest(v3_max(spread->axes[2], v3_scale(spread->axes[2], -1))) < 0.97f;
    const basis_t *frame = askew ? spread : &square_on;
    extent_t own;
    const extent_t contact = find_contact(assembly, piece, frame, &own);
    const vec3 size = extent_size(own), touch = extent_size(contact);
    int thin = 0, along = 0;
    for (int k = 1; k < 3; k++) {
        thin = size.at[k] < size.at[thin] ? k : thin;
        along = touch.at[k] > touch.at[along] ? k : along;
    }
    const bool seated = frame == &square_on && touch.y < size.y / 2 && touch.x > size.x / 2 && touch.z > size.z / 2;
    thin = seated ? Y : thin;
    const int u = (thin + 1) % 3, v = (thin + 2) % 3;
    vec3 pivot = extent_middle(contact);
    if (touch.at[u] > size.at[u] / 2 && touch.at[v] > size.at[v] / 2) {
        const bool upright = fabsf(frame->axes[thin].y) < 0.7f;
        if (has_axis)
            along = fabsf(v3_dot(frame->axes[u], part->axis)) > fabsf(v3_dot(frame->axes[v], part->axis)) ? u : v;
        else if (upright)
            along = fabsf(frame->axes[u].y) > fabsf(frame->axes[v].y) ? u : v;
        else
            along = size.at[u] > size.at[v] ? u : v;
        const int across = u + v - along;
        pivot.at[across] = extent_side(own, across, upright && extent_middle(own).at[across] > 0.002f ? 1.0f : -1.0f);
    } else if (touch.at[along] < 0.3f * v3_largest(size)) { // a lever turns across its length
        along = size.at[u] < size.at[v] ? u : v;
    }
    part->pivot = point_out_of(frame, pivot);
    if (!has_axis)
        part->axis = frame->axes[along];
}

// A rod slides along itself; anything else, out of the nearest side of the model.
static vec3 guess_slide(const assembly_t *assembly, const piece_t *piece, const basis_t *spread)
{
    drum_t rod;
    if (fit_drum(assembly, piece, spread->axes[0], &rod) > ROUND && rod.half_length > rod.radius)
        return rod.axis;
    vec3 axis = v3(0, 0, 1);
    float nearest = INFINITY;
    for (int side = 0; side < 4; side++) {
        const int k = side < 2 ? Z : X;
        const float sign = side % 2 ? -1.0f : 1.0f;
        const float gap = fabsf(extent_side(assembly->box, k, sign) - extent_side(piece->box, k, sign));
        if (gap < nearest - 0.001f) {
            nearest = gap;
            axis = unit_axis(k, sign);
        }
    }
    return axis;
}

void guess_joint(const assembly_t *assembly, const piece_t *piece, moving_part_t *part, bool has_type, bool has_axis)
{
    const basis_t spread = piece_spread(assembly, piece);
    drum_t drum;
    const float roundness =
        has_axis ? fit_drum(assembly, piece, part->axis, &drum) : find_axle(assembly, piece, &spread, &drum);
    if (!has_type)
        part->type = roundness > ROUND && drum.half_length < 2 * drum.radius ? PART_SPIN : PART_HINGE;
    if (part->type == PART_HINGE) {
        guess_hinge(assembly, piece, &spread, part, has_axis);
    } else if (part->type == PART_SPIN) {
        part->axis = drum.axis;
        part->pivot = roundness > ROUND ? drum.centre : piece->centre;
    } else {
        part->axis = has_axis ? part->axis : guess_slide(assembly, piece, &spread);
        part->pivot = extent_middle(piece->box);
    }
}
