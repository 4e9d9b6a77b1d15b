// Pistons: a round rod that runs well into one end of a round sleeve, and well out of it.
#include "surface/mechanism/finders.h"

static const float SLENDER = 4;   // a rod's length over its diameter, at least
static const float STROKE = 0.2f; // of the rod is inside the sleeve, at least, and as much outside

static bool runs_in(const drum_t *rod, const drum_t *sleeve)
{
    const float apart = fabsf(drum_along(sleeve, rod->centre));
    const float inside = sleeve->half_length + rod->half_length - apart, stroke = 2 * STROKE * rod->half_length;
    return fabsf(v3_dot(rod->axis, sleeve->axis)) > 0.998f && drum_off_axis(sleeve, rod->centre) < 0.2f * rod->radius &&
           rod->half_length > SLENDER * rod->radius && rod->radius < 0.95f * sleeve->radius &&
           rod->radius > 0.35f * sleeve->radius && inside > stroke && inside < 2 * rod->half_length - stroke &&
           inside < 2 * sleeve->half_length;
}

void find_pistons(assembly_t *assembly)
{
    drum_t *drums = NEW(assembly->arena, drum_t, assembly->judged_count); // no radius where it is no tube
    for (int p = 0; p < assembly->judged_count; p++) {
        const piece_t *piece = &assembly->pieces[p];
        drum_t drum;
        if (piece->area < 0.8f * assembly->area && piece_is_free(assembly, piece) &&
            fit_drum(assembly, piece, piece_spread(assembly, piece).axes[0], &drum) > 0.9f &&
            drum.half_length > greater(2 * drum.radius, 0.05f))
            drums[p] = drum;
    }
    for (int r = 0; r < assembly->judged_count; r++) {
        for (int s = 0; s < assembly->judged_count && drums[r].radius > 0; s++) {
            if (drums[s].radius == 0 || !runs_in(&drums[r], &drums[s]))
                continue;
            const vec3 out = v3_scale(drums[s].axis, drum_along(&drums[s], drums[r].centre) > 0 ? 1.0f : -1.0f);
            const vec3 mouth = v3_step(drums[s].centre, out, drums[s].half_length);
            claim_piece(assembly, add_part(assembly, "piston", PART_SLIDE, mouth, out, 0.55f), &assembly->pieces[r]);
            break;
        }
    }
}
