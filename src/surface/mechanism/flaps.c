// Ailerons, elevators and rudders: a wedge let into the edge of a wing, hinged along its thick side.
#include "surface/mechanism/finders.h"

static const float THIN = 0.3f;  // a wing's thickness over its chord, at most
static const float WEDGE = 0.6f; // a flap's thickness at its free edge over that at its hinge, at most

typedef struct {
    int span, chord, thickness; // axes
    float aft;                  // the sign of the free edge's side
} lie_t;

static bool is_let_into(const piece_t *flap, const piece_t *wing, lie_t lie)
{
    const vec3 small = extent_size(flap->box), large = extent_size(wing->box);
    const float beyond =
        lie.aft * (extent_side(flap->box, lie.chord, lie.aft) - extent_side(wing->box, lie.chord, lie.aft));
    vec3 middle = flap->centre;
    middle.at[lie.chord] = wing->centre.at[lie.chord];
    return large.at[lie.thickness] < THIN * greater(large.at[lie.chord], large.at[lie.span] / 2) &&
           small.at[lie.chord] < 0.6f * large.at[lie.chord] && small.at[lie.span] < 1.05f * large.at[lie.span] &&
           beyond > -0.3f * large.at[lie.chord] && extent_gap(flap->box, wing->box) < 0.01f &&
           extent_holds(extent_grown(wing->box, 0.002f), middle);
}

// The corners of one end of the flap: the middle of the foremost ones, and how thick it is there and aft.
static vec3 measure_end(const assembly_t *assembly, const piece_t *flap, lie_t lie, float end, float thick[2])
{
    const float middle = extent_middle(flap->box).at[lie.span], quarter = extent_size(flap->box).at[lie.span] / 4;
    extent_t all = NO_EXTENT, edges[2] = {NO_EXTENT, NO_EXTENT};
    for (int pass = 0; pass < 2; pass++) {
        for (int c = 0; c < 3 * flap->triangle_count; c++) {
            const vec3 point = triangle_corner(&assembly->surface, flap->triangles[c / 3], c % 3);
            if (end * (point.at[lie.span] - middle) < quarter)
                continue;
            all = extent_with(all, point);
            for (int edge = 0; edge < 2 && pass; edge++)
                if (fabsf(point.at[lie.chord] - extent_side(all, lie.chord, edge ? lie.aft : -lie.aft)) <=
                    0.2f * extent_size(all).at[lie.chord])
                    edges[edge] = extent_with(edges[edge], point);
        }
    }
    for (int edge = 0; edge < 2; edge++)
        thick[edge] += extent_size(edges[edge]).at[lie.thickness];
    return extent_middle(edges[0]);
}

static const char *flap_kind(const assembly_t *assembly, const piece_t *wing, lie_t lie)
{
    if (lie.span == Y)
        return "rudder";
    const float reach = fabsf(wing->centre.at[lie.span] - extent_middle(assembly->box).at[lie.span]) +
                        extent_size(wing->box).at[lie.span] / 2;
    return reach > 0.4f * extent_size(assembly->box).at[lie.span] ? "aileron" : "elevator";
}

static void try_flap(assembly_t *assembly, int p, lie_t lie)
{
    const piece_t *flap = &assembly->pieces[p];
    const vec3 size = extent_size(flap->box);
    if (!piece_is_free(assembly, flap) || size.at[lie.span] < greater(0.06f, 1.3f * size.at[lie.chord]) ||
        size.at[lie.thickness] > 0.7f * size.at[lie.chord])
        return;
    for (const piece_t *wing = assembly->pieces; wing < flap; wing++) {
        if (!piece_is_free(assembly, wing) || !is_let_into(flap, wing, lie))
            continue;
        float thick[2] = {0};
        const vec3 from = measure_end(assembly, flap, lie, -1, thick), to = measure_end(assembly, flap, lie, 1, thick);
        if (thick[1] >= WEDGE * thick[0] || thick[0] < 0.002f)
            return;
        const int part = add_part(assembly, flap_kind(assembly, wing, lie), PART_HINGE, v3_lerp(from, to, 0.5f),
                                  v3_toward(from, to), 0.75f);
        claim_piece(assembly, part, flap);
        return;
    }
}

void find_flaps(assembly_t *assembly)
{
    for (int p = 1; p < assembly->judged_count; p++) {
        for (int way = 0; way < 8; way++) {
            const int chord = way & 1 ? X : Z, side = other_level_axis(chord);
            try_flap(assembly, p, (lie_t){way & 2 ? Y : side, chord, way & 2 ? side : Y, way & 4 ? 1.0f : -1.0f});
        }
    }
}
