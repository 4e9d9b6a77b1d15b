// Lids: the top of a box, hinged along the side opposite its latch.
#include "surface/mechanism/finders.h"

static const float MATCH = 0.14f;  // of the box's side: how far the lid's outline may stray from it
static const float LATCH = 0.008f; // how far a latch stands out of its wall, at least

// The share of a box's four walls that the specks fill, half-way up. Legs and round things have little.
static float walled(const assembly_t *assembly, extent_t box)
{
    enum { SPOTS = 8 };
    bool filled[4 * SPOTS] = {0};
    const vec3 middle = extent_middle(box), size = extent_size(box);
    for (int s = 0; s < assembly->speck_count; s++) {
        const speck_t *speck = &assembly->specks[s];
        const vec3 place = v3_sub(speck->place, middle);
        const int axis = fabsf(speck->normal.x) > fabsf(speck->normal.z) ? X : Z, along = other_level_axis(axis);
        if (fabsf(place.y) < size.y / 4 && fabsf(speck->normal.at[axis]) > 0.94f &&
            fabsf(place.at[axis]) > 0.33f * size.at[axis] && extent_holds(extent_grown(box, 0.002f), speck->place))
            filled[(axis + (place.at[axis] > 0)) * SPOTS +
                   clamp_int((int)((place.at[along] / size.at[along] + 0.5f) * SPOTS), 0, SPOTS - 1)] = true;
    }
    int count = 0;
    for (int spot = 0; spot < 4 * SPOTS; spot++)
        count += filled[spot];
    return (float)count / (4 * SPOTS);
}

// What stands out of the middle of one wall, further than the wall on either hand and than the opposite wall.
// Returns the wall's outward direction, or zero.
static vec3 find_latch(const assembly_t *assembly, extent_t box, float low, float high, extent_t *latch)
{
    const vec3 middle = extent_middle(box), size = extent_size(box);
    vec3 front = {0};
    float best = LATCH;
    for (int axis = X; axis <= Z; axis += 2) {
        const int along = other_level_axis(axis);
        float reach[2][2] = {0}; // by side; in the middle, then beside it
        for (int s = 0; s < assembly->speck_count; s++) {
            const vec3 place = v3_sub(assembly->specks[s].place, middle);
            const float aside = fabsf(place.at[along]) / size.at[along], y = assembly->specks[s].place.y;
            if (y < low || y > high || (aside > 0.06f && (aside < 0.18f || aside > 0.24f)))
                continue;
            float *most = &reach[place.at[axis] > 0][aside > 0.1f];
            *most = greater(*most, fabsf(place.at[axis]));
        }
        for (int side = 0; side < 2; side++) {
            const float proud = reach[side][0] - reach[side][1] - greater(reach[!side][0] - reach[!side][1], 0);
            if (proud <= best || proud > 0.25f * size.at[axis] || reach[side][1] < 0.3f * size.at[axis])
                continue;
            best = proud;
            front = unit_axis(axis, side ? 1.0f : -1.0f);
            *latch = NO_EXTENT;
            for (int s = 0; s < assembly->speck_count; s++) {
                const vec3 place = assembly->specks[s].place, arm = v3_sub(place, middle);
                if (place.y >= low && place.y <= high && v3_dot(arm, front) > reach[side][1] + proud / 3 &&
                    fabsf(arm.at[along]) < 0.18f * size.at[along])
                    *latch = extent_with(*latch, place);
            }
        }
    }
    return front;
}

// Whether the piece has a floor above its underside, and no top.
static bool is_hollow(const piece_t *box)
{
    const vec3 middle = extent_middle(box->box), size = extent_size(box->box);
    float floor = -INFINITY;
    for (int s = 0; s < box->speck_count; s++) {
        const vec3 place = box->specks[s].place;
        if (fabsf(place.x - middle.x) < size.x / 4 && fabsf(place.z - middle.z) < size.z / 4)
            floor = greater(floor, place.y);
    }
    return floor > box->box.low.y + 0.005f && floor < middle.y + size.y / 4;
}

static int add_lid(assembly_t *assembly, extent_t box, float seam, vec3 front, float confidence)
{
    vec3 pivot = v3_step(extent_middle(box), front, -fabsf(v3_dot(extent_size(box), front)) / 2);
    pivot.y = seam;
    return add_part(assembly, "lid", PART_HINGE, pivot, v3_cross(front, v3(0, 1, 0)), confidence);
}

static bool covers(const piece_t *lid, const piece_t *box)
{
    const vec3 size = extent_size(box->box);
    for (int axis = X; axis <= Z; axis += 2)
        if (fabsf(lid->box.low.at[axis] - box->box.low.at[axis]) > MATCH * size.at[axis] ||
            fabsf(lid->box.high.at[axis] - box->box.high.at[axis]) > MATCH * size.at[axis])
            return false;
    const float sunk = box->box.high.y - lid->box.low.y;
    return sunk > -0.02f && sunk < 0.3f * size.y && lid->box.high.y > box->box.high.y &&
           extent_size(lid->box).y < 1.6f * size.y;
}

static bool try_lid(assembly_t *assembly, const piece_t *lid, const piece_t *box)
{
    const vec3 size = extent_size(box->box);
    const float seam = lid->box.low.y;
    if (lid->box.high.y < assembly->box.high.y - 0.15f || walled(assembly, box->box) < 0.75f)
        return false;
    extent_t latch = NO_EXTENT;
    vec3 front = find_latch(assembly, box->box, seam - 0.25f * size.y, seam + 0.2f * size.y, &latch);
    const bool latched = v3_length(front) > 0 && latch.high.y > seam - 0.12f * size.y;
    if (!latched && !is_hollow(box))
        return false;
    if (!latched)
        front = unit_axis(size.z <= 1.05f * size.x ? Z : X, 1);
    const int part = add_lid(assembly, box->box, seam, front, latched ? 0.85f : 0.6f);
    claim_piece(assembly, part, lid);
    for (int p = 0; p < assembly->piece_count; p++) {
        const piece_t *trim = &assembly->pieces[p];
        if (trim != box && extent_middle(trim->box).y > seam && extent_gap(trim->box, lid->box) < 0.01f &&
            trim->box.high.y > box->box.high.y)
            claim_piece(assembly, part, trim);
    }
    return true;
}

// Where the outline of the box changes most, within the heights that the latch spans.
static float find_seam(const assembly_t *assembly, extent_t latch, float *step)
{
    enum { LEVELS = 16 };
    float ledges[LEVELS] = {0}; // the area that faces up or down
    const float low = latch.low.y, height = extent_size(latch).y + 0.02f;
    int best = LEVELS / 2;
    for (int s = 0; s < assembly->speck_count; s++) {
        const speck_t *speck = &assembly->specks[s];
        const float level = (speck->place.y - low) / height * LEVELS;
        if (level >= 0 && level < LEVELS && fabsf(speck->normal.y) > 0.5f &&
            !extent_holds(extent_grown(latch, 0.03f), speck->place))
            ledges[(int)level] += assembly->area / (float)assembly->speck_count;
    }
    for (int level = 0; level < LEVELS; level++)
        best = ledges[level] > ledges[best] ? level : best;
    *step = ledges[best];
    return low + height * ((float)best + 0.5f) / LEVELS;
}

// Whether the model covers the box's whole plan above the seam, alike to the left and right of its front.
static bool is_roofed(const assembly_t *assembly, extent_t box, float seam, int along)
{
    enum { SPOTS = 8 };
    float tops[SPOTS][SPOTS] = {0}, unlike = 0; // above the seam
    const vec3 size = extent_size(box);
    const int deep = other_level_axis(along);
    for (int s = 0; s < assembly->speck_count; s++) {
        const vec3 place = v3_sub(assembly->specks[s].place, box.low);
        float *top = &tops[clamp_int((int)(place.at[deep] / size.at[deep] * SPOTS), 0, SPOTS - 1)]
                          [clamp_int((int)(place.at[along] / size.at[along] * SPOTS), 0, SPOTS - 1)];
        *top = greater(*top, assembly->specks[s].place.y - seam);
    }
    int bare = 0;
    for (int row = 0; row < SPOTS; row++) {
        for (int column = 0; column < SPOTS; column++) {
            bare += tops[row][column] == 0;
            unlike += fabsf(tops[row][column] - tops[row][SPOTS - 1 - column]) / (SPOTS * SPOTS);
        }
    }
    return bare <= SPOTS / 2 && unlike < 0.015f;
}

// A lid may overhang its latch, so the wall is searched band by band. A latch is short, and well off the ground.
static vec3 find_lone_latch(const assembly_t *assembly, extent_t box, extent_t *latch)
{
    enum { BANDS = 14 };
    const float height = extent_size(assembly->box).y, band = 0.85f * height / BANDS;
    vec3 front = {0};
    for (int b = 1; b < BANDS; b++) {
        extent_t found = NO_EXTENT;
        const float low = box.low.y + band * (float)b;
        const vec3 side = find_latch(assembly, box, low, low + band, &found);
        if (v3_length(side) > 0 && (v3_length(front) == 0 || v3_dot(side, front) > 0)) {
            front = side;
            *latch = extent_joined(*latch, found);
        }
    }
    const float length = extent_size(*latch).y;
    return latch->low.y > box.low.y + 0.2f * height && length < 0.45f * height && length > 0.05f * height ? front
                                                                                                          : v3(0, 0, 0);
}

// A chest in one shell, or in many planks, is known by its walls, its latch, and a ledge or groove that runs round it.
static void cut_lid(assembly_t *assembly)
{
    const vec3 size = extent_size(assembly->box);
    extent_t lower = NO_EXTENT, latch = NO_EXTENT;
    for (int s = 0; s < assembly->speck_count; s++)
        if (assembly->specks[s].place.y < assembly->box.low.y + 0.3f * size.y)
            lower = extent_with(lower, assembly->specks[s].place);
    if (size.y > 0.95f || lesser(size.x, size.z) < 0.3f || !(lower.high.y > lower.low.y) ||
        walled(assembly, lower) < 0.75f)
        return;
    const vec3 front = find_lone_latch(assembly, lower, &latch);
    if (v3_length(front) == 0)
        return;
    float step;
    const float seam = find_seam(assembly, latch, &step);
    if (step < 0.004f * (size.x + size.z) || !is_roofed(assembly, lower, seam, front.x != 0 ? Z : X))
        return;
    extent_t top = extent_grown(assembly->box, 0.01f);
    top.low.y = seam;
    claim_region(assembly, add_lid(assembly, lower, seam, front, 0.55f), in_extent, &top);
}

void find_lids(assembly_t *assembly)
{
    enum { MOST_TRIED = 12 };
    if (assembly->parts.count > 1)
        return;
    const int count = clamp_int(assembly->judged_count, 0, MOST_TRIED);
    for (int b = 0; b < count; b++) {
        const piece_t *box = &assembly->pieces[b];
        if (box->area < 0.15f * assembly->area || box->box.low.y > assembly->box.low.y + 0.12f)
            continue;
        for (int l = 0; l < count; l++)
            if (l != b && covers(&assembly->pieces[l], box) && try_lid(assembly, &assembly->pieces[l], box))
                return;
    }
    cut_lid(assembly);
}
