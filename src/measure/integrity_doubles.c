// Finds faces that lie on others: repeats, which are faults, and the backs of cards, which are not.
#include "measure/integrity_survey.h"

#include "geom/sets.h"

enum { MOST_COMPARED = 64 };          // faces on an edge
enum { RIMS_A_CONTACT = 3 };          // a sheet that hangs freer than this is a card, as hair on a scalp is
static const float FLAP_AREA = 2e-4f; // two triangles back to back that are smaller are what a collapse has left

// A triangle of the same object on this side, with this third point, and wound the same way or against it; or -1.
static int find_on_side(const survey_t *survey, int side, int apex, bool same_way)
{
    const int *corners = survey->surface.corners;
    const purpose_t *own = survey_purpose(survey, side / 3);
    for (int c = survey->rings[side], n = 0; c != side && n < MOST_COMPARED; c = survey->rings[c], n++)
        if (corners[previous_corner(c)] == apex && (corners[c] == corners[side]) == same_way &&
            survey_purpose(survey, c / 3)->node == own->node &&
            (!same_way || (c > side && survey_purpose(survey, c / 3)->material == own->material)))
            return c / 3;
    return -1;
}

static bool drop_repeats(survey_t *survey)
{
    bool any = false;
    for (int t = 0; t < survey->surface.triangle_count; t++) {
        if (survey->states[t] == TRIANGLE_COLLAPSED)
            continue;
        const int repeat = find_on_side(survey, 3 * t, survey->surface.corners[3 * t + 2], true);
        if (repeat >= 0) {
            survey->states[repeat] = TRIANGLE_REPEAT;
            any = true;
        }
    }
    for (int t = 0; any && t < survey->surface.triangle_count; t++)
        if (survey->states[t] == TRIANGLE_REPEAT)
            survey_set_aside(survey, t, TRIANGLE_REPEAT);
    return any;
}

static bool is_busy(const survey_t *survey, int side)
{
    return survey->rings[survey->rings[side]] != side;
}

// Whether the side is the diagonal of a flattish quad whose back is cut along the other diagonal.
static bool has_back_cut_across(const survey_t *survey, int side)
{
    const int *corners = survey->surface.corners, other = survey->rings[side];
    if (other == side || is_busy(survey, side))
        return false;
    return find_on_side(survey, next_corner(side), corners[previous_corner(other)], false) >= 0 &&
           find_on_side(survey, previous_corner(side), corners[previous_corner(other)], false) >= 0 &&
           v3_dot(triangle_area(&survey->surface, side / 3), triangle_area(&survey->surface, other / 3)) > 0;
}

typedef enum { BACKED_NOT, BACKED_BY_LATER, BACKED_BY_EARLIER, BACKED_ACROSS } backing_t;

static bool find_backings(const survey_t *survey, uint8_t *backings)
{
    bool any = false;
    for (int t = 0; t < survey->surface.triangle_count; t++) {
        if (survey->states[t] != TRIANGLE_LIVE)
            continue;
        const int twin = find_on_side(survey, 3 * t, survey->surface.corners[3 * t + 2], false);
        if (twin >= 0)
            backings[t] = twin > t ? BACKED_BY_LATER : BACKED_BY_EARLIER;
        else if (is_busy(survey, 3 * t) || is_busy(survey, 3 * t + 1) || is_busy(survey, 3 * t + 2))
            for (int side = 3 * t; side < 3 * t + 3; side++)
                if (has_back_cut_across(survey, side))
                    backings[t] = backings[survey->rings[side] / 3] = BACKED_ACROSS;
        any = any || backings[t];
    }
    return any;
}

// Faces that stand back to back and hang together. Its sides are counted by what else of the object lies on them.
typedef struct {
    int triangles;
    int rims;       // nothing
    int carried_on; // an odd number of faces, so that the surface goes on through one of the two
    int attached;   // an even number
    bool cut_across;
} region_t;

static void add_to_region(const survey_t *survey, const uint8_t *backings, int triangle, region_t *region)
{
    region->triangles++;
    region->cut_across = region->cut_across || backings[triangle] == BACKED_ACROSS;
    for (int side = 3 * triangle; side < 3 * triangle + 3; side++) {
        int others = 0, backed = 0;
        for (int c = survey->rings[side], n = 0; c != side && n < MOST_COMPARED; c = survey->rings[c], n++)
            if (backings[c / 3])
                backed++;
            else
                others += survey_purpose(survey, c / 3)->node == survey_purpose(survey, triangle)->node;
        region->rims += !others && backed == 1;
        region->carried_on += others % 2;
        region->attached += others && others % 2 == 0;
    }
}

// What stays live is a wall between two solids, or a flap on one, and its edges are not manifold.
static triangle_state_t judge_backed(const survey_t *survey, const region_t *region, int triangle, backing_t backing)
{
    const int contacts = region->carried_on + region->attached;
    if (!contacts || region->rims > RIMS_A_CONTACT * contacts ||
        (region->rims && survey_purpose(survey, triangle)->see_through))
        return TRIANGLE_CARD;
    if (region->carried_on > region->rims && !region->cut_across)
        return backing == BACKED_BY_EARLIER ? TRIANGLE_REPEAT : TRIANGLE_LIVE;
    const bool is_scrap = region->triangles == 2 && v3_length(triangle_area(&survey->surface, triangle)) < FLAP_AREA;
    return is_scrap && !region->carried_on ? TRIANGLE_REPEAT : TRIANGLE_LIVE;
}

static void sort_backed(arena_t *arena, survey_t *survey, const uint8_t *backings)
{
    const int count = survey->surface.triangle_count;
    int *sets = sets_create(arena, count);
    region_t *regions = NEW(arena, region_t, count);
    for (int side = 0; side < 3 * count; side++)
        for (int c = survey->rings[side], n = 0; backings[side / 3] && c != side && n < MOST_COMPARED;
             c = survey->rings[c], n++)
            if (backings[c / 3])
                sets_join(sets, side / 3, c / 3);
    for (int t = 0; t < count; t++)
        if (backings[t])
            add_to_region(survey, backings, t, &regions[sets_find(sets, t)]);
    for (int t = 0; t < count; t++) {
        const triangle_state_t state =
            backings[t] ? judge_backed(survey, &regions[sets_find(sets, t)], t, backings[t]) : TRIANGLE_LIVE;
        survey->cards += state == TRIANGLE_CARD && sets[t] == t;
        if (state != TRIANGLE_LIVE)
            survey_set_aside(survey, t, state);
    }
}

void survey_doubles(arena_t *arena, survey_t *survey)
{
    arena_t *scratch = arena_open(arena);
    if (drop_repeats(survey))
        survey_find_rings(arena, survey);
    uint8_t *backings = NEW(scratch, uint8_t, survey->surface.triangle_count);
    if (find_backings(survey, backings)) {
        sort_backed(scratch, survey, backings);
        survey_find_rings(arena, survey);
    }
    arena_close(scratch);
}
