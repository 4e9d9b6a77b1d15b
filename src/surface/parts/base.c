// A base is one slab at the bottom, with a level top, about as broad as the body that stands on it.
#include "surface/parts/gear.h"

#define THICKEST 0.25f // of the whole height
#define LEVEL 0.85f    // the least upward part of a normal on the slab's top
#define TOPPED 0.5f    // the share of its footprint that the top must cover
#define NARROWS 0.4f   // the most of its footprint that goes on upwards, as feet
#define BROAD 0.9f     // its footprint, over the body's largest section
#define SLAB 0.4f      // its greatest thickness, over the root of its footprint

enum { LAYERS = 200, LOOKAHEAD = 3 };

// By layer of height. A closed surface's section is the area that faces up above it, less what faces down.
typedef struct {
    float sections[LAYERS + 1], tops[LAYERS + 1];
    float floor, step;
} profile_t;

static vec3 area_vector(const partition_t *partition, int triangle)
{
    const vec3 a = corner_place(partition, 3 * triangle);
    return v3_scale(v3_cross(v3_sub(corner_place(partition, 3 * triangle + 1), a),
                             v3_sub(corner_place(partition, 3 * triangle + 2), a)),
                    0.5f);
}

static int layer_of(const partition_t *partition, const profile_t *profile, int triangle)
{
    return (int)clamp((piece_triangle_middle(partition, triangle).y - profile->floor) / profile->step, 0, LAYERS - 1);
}

static profile_t profile_of(const partition_t *partition, extent_t extent)
{
    profile_t profile = {.floor = extent.low.y, .step = (extent.high.y - extent.low.y) / LAYERS};
    for (int t = 0; t < partition->gathered.soup.triangle_count; t++) {
        if (partition->part_of[t])
            continue;
        const vec3 area = area_vector(partition, t);
        const int layer = layer_of(partition, &profile, t);
        profile.sections[layer] += area.y;
        profile.tops[layer] += v3_unit(area).y > LEVEL ? area.y : 0;
    }
    for (int layer = LAYERS - 1; layer >= 0; layer--)
        profile.sections[layer] += profile.sections[layer + 1];
    return profile;
}

// The first layer above the slab, or 0. Sets `footprint`.
static int find_top(const profile_t *profile, float *footprint)
{
    float topped = 0;
    for (int layer = 1; layer < (int)(THICKEST * LAYERS); layer++) {
        topped += profile->tops[layer - 1];
        *footprint = greater(*footprint, greater(profile->sections[layer - 1], profile->sections[layer]));
        const float drop = profile->sections[layer] - profile->sections[layer + LOOKAHEAD];
        if (!(*footprint > 0) || profile->sections[layer] > NARROWS * *footprint || topped < TOPPED * *footprint ||
            drop > 0.1f * NARROWS * *footprint)
            continue;
        float broadest = 0;
        for (int above = layer; above < LAYERS; above++)
            broadest = greater(broadest, profile->sections[above]);
        return *footprint > BROAD * broadest && (float)layer * profile->step < SLAB * sqrtf(*footprint) ? layer : 0;
    }
    return 0;
}

static const piece_t *largest_piece(const pieces_t *pieces, float below)
{
    const piece_t *best = NULL;
    for (int p = 0; p < pieces->count; p++)
        if (pieces->items[p].extent.high.y <= below && (!best || pieces->items[p].area > best->area))
            best = &pieces->items[p];
    return best;
}

void take_base(arena_t *arena, partition_t *partition)
{
    const extent_t extent = part_extent(partition, 0);
    if (!(extent.high.y - extent.low.y > 1e-3f * partition->surface.size))
        return;
    const profile_t profile = profile_of(partition, extent);
    float footprint = 0;
    const int top = find_top(&profile, &footprint);
    if (!top)
        return;
    pieces_t pieces = body_pieces(arena, partition, NULL);
    const piece_t *slab = largest_piece(&pieces, lerp(extent.low.y, extent.high.y, THICKEST));
    if (!slab || slab->area < footprint) { // it is fused to the feet
        bool *low = NEW(arena, bool, partition->gathered.soup.triangle_count);
        for (int t = 0; t < partition->gathered.soup.triangle_count; t++)
            low[t] = !partition->part_of[t] && layer_of(partition, &profile, t) < top;
        pieces = body_pieces(arena, partition, low);
        slab = largest_piece(&pieces, INFINITY);
    }
    float covered = 0;
    for (int i = 0; slab && i < slab->count; i++)
        covered += greater(area_vector(partition, slab->triangles[i]).y, 0);
    if (covered <= TOPPED * footprint) // as each of two big feet is
        return;
    const int part = add_gear(arena, partition, "base", v3(0, 0, 0));
    give_piece(partition, slab, part);
    partition->parts.items[part].pivot = part_underside(partition, part);
}
