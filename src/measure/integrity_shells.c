// Decides which faces carry on into which, winds them alike, and parts them into shells.
#include "measure/integrity_survey.h"

#include "geom/sets.h"

#include <stdlib.h>

enum { BORDERS_A_CONTACT = 6 };

// Refuses a join that would give a surface only one side, as a Moebius strip has.
static bool mate(survey_t *survey, int *links, int a, int b)
{
    const int *corners = survey->surface.corners;
    const int first = sets_find_with_parity(links, a / 3),
              second = sets_find_with_parity(links, b / 3) ^ (corners[a] == corners[b]);
    const int later = first > second ? first : second, earlier = first > second ? second : first;
    if (later == (earlier ^ 1))
        return false;
    if (later != earlier)
        links[later >> 1] = earlier ^ (later & 1);
    survey->mates[a] = b;
    survey->mates[b] = a;
    return true;
}

// The greater part of each set, by area, keeps its winding.
static void wind_by_majority(arena_t *arena, survey_t *survey, int *links)
{
    const int count = survey->surface.triangle_count;
    bool any = false;
    for (int t = 0; t < count; t++) {
        links[t] = sets_find_with_parity(links, t);
        any = any || (links[t] & 1);
    }
    double *lead = NEW(arena, double, count);
    for (int t = 0; any && t < count; t++)
        lead[links[t] >> 1] += (links[t] & 1 ? -1.0 : 1.0) * v3_length(triangle_area(&survey->surface, t));
    for (int t = 0; t < count; t++)
        survey->flipped[t] = any && (links[t] & 1) != (lead[links[t] >> 1] < 0);
}

// One of the faces round a crowded edge.
typedef struct {
    int side, node, patch;
    float angle;
    bool opens; // the solid lies on its side of greater angles
} leaf_t;
typedef LIST(leaf_t) leaves_t;

static int compare_leaves(const void *first, const void *second)
{
    const leaf_t *a = first, *b = second;
    if (a->node != b->node)
        return a->node - b->node;
    if (a->angle != b->angle)
        return a->angle < b->angle ? -1 : 1;
    return a->opens != b->opens ? a->opens - b->opens : a->side - b->side;
}

static void list_leaves(arena_t *arena, const survey_t *survey, int *links, int first, leaves_t *leaves)
{
    const vec3 from = survey_point(survey, first), axis = v3_toward(from, survey_point(survey, next_corner(first)));
    const vec3 across = v3_perpendicular(axis), up = v3_cross(axis, across);
    leaves->count = 0;
    for (int c = first; c != first || !leaves->count; c = survey->rings[c]) {
        const vec3 out = v3_sub(survey_point(survey, previous_corner(c)), from);
        PUSH(arena, *leaves,
             {c, survey_purpose(survey, c / 3)->node, sets_find_with_parity(links, c / 3) >> 1,
              atan2f(v3_dot(out, up), v3_dot(out, across)),
              survey->surface.corners[side_start(survey, c)] != survey->surface.corners[first]});
    }
    qsort(leaves->items, (size_t)leaves->count, sizeof(leaf_t), compare_leaves);
}

// Two faces that alone are of one patch go together first; then those that hold solid between them, nearest first.
static void pair_leaves(survey_t *survey, int *links, const leaf_t *leaves, int count)
{
    enum { MOST_PAIRED = 32 };
    for (int i = 0; i < count && count <= MOST_PAIRED; i++) {
        int fellows = 0, fellow = 0;
        for (int j = 0; j < count; j++)
            if (j != i && (leaves[j].patch == leaves[i].patch || count == 2)) {
                fellows++;
                fellow = j;
            }
        if (fellows == 1 && fellow > i)
            mate(survey, links, leaves[i].side, leaves[fellow].side);
    }
    for (int gap = 1; gap < count && gap < MOST_PAIRED; gap++)
        for (int i = 0; i < count; i++) {
            const leaf_t *a = &leaves[i], *b = &leaves[(i + gap) % count];
            if (a->opens && !b->opens && survey->mates[a->side] < 0 && survey->mates[b->side] < 0)
                mate(survey, links, a->side, b->side);
        }
}

// Objects that merely touch along an edge are each sound.
static void pair_busy_edges(arena_t *arena, arena_t *scratch, survey_t *survey, int *links, const int *sides, int count)
{
    leaves_t leaves = {0};
    int *patches = COPY(scratch, int, links, survey->surface.triangle_count);
    for (int e = 0; e < count; e++) {
        list_leaves(scratch, survey, patches, sides[e], &leaves);
        for (int begin = 0, end = 1; begin < leaves.count; begin = end++) {
            while (end < leaves.count && leaves.items[end].node == leaves.items[begin].node)
                end++;
            pair_leaves(survey, links, leaves.items + begin, end - begin);
            if (end - begin > 2)
                PUSH(arena, survey->crowded, leaves.items[begin].side);
        }
    }
}

// Faces that are wound against each other are one surface with a part flipped, unless both belong to sheets that are
// nearly all border: those only touch, and turning either would make it vanish from the side that it was meant for.
static void join_opposed(arena_t *arena, arena_t *scratch, survey_t *survey, int *links, const int *sides, int count)
{
    const int triangles = survey->surface.triangle_count, *rings = survey->rings;
    int *freedom = NEW(scratch, int, triangles); // by root: borders, less what the opposed edges outweigh
    bool *touching = NEW(scratch, bool, count);
    for (int c = 0; c < 3 * triangles; c++)
        if (rings[c] == c || rings[rings[c]] != c)
            freedom[sets_find_with_parity(links, c / 3) >> 1]++;
    for (int i = 0; i < 2 * count; i++)
        freedom[sets_find_with_parity(links, (i % 2 ? rings[sides[i / 2]] : sides[i / 2]) / 3) >> 1] -=
            BORDERS_A_CONTACT;
    for (int i = 0; i < count; i++)
        touching[i] = freedom[sets_find_with_parity(links, sides[i] / 3) >> 1] > 0 &&
                      freedom[sets_find_with_parity(links, rings[sides[i]] / 3) >> 1] > 0;
    for (int i = 0; i < count; i++)
        if (touching[i] || !mate(survey, links, sides[i], rings[sides[i]]))
            PUSH(arena, survey->crowded, sides[i]);
}

static int *join_faces(arena_t *arena, arena_t *scratch, survey_t *survey)
{
    const int count = survey->surface.triangle_count, *rings = survey->rings;
    int *links = NEW(scratch, int, count);
    LIST(int) busy = {0}, opposed = {0};
    for (int t = 0; t < count; t++) {
        links[t] = 2 * t;
        survey->mates[3 * t] = survey->mates[3 * t + 1] = survey->mates[3 * t + 2] = -1;
    }
    for (int c = 0; c < 3 * count; c++) {
        if (rings[c] >= c || survey->states[c / 3] != TRIANGLE_LIVE) // a ring steps down just once
            continue;
        if (rings[rings[c]] != c)
            PUSH(scratch, busy, c);
        else if (survey->surface.corners[c] == survey->surface.corners[rings[c]])
            PUSH(scratch, opposed, c);
        else
            mate(survey, links, c, rings[c]);
    }
    if (opposed.count)
        join_opposed(arena, scratch, survey, links, opposed.items, opposed.count);
    wind_by_majority(scratch, survey, links);
    if (busy.count) {
        pair_busy_edges(arena, scratch, survey, links, busy.items, busy.count);
        wind_by_majority(scratch, survey, links);
    }
    return links;
}

static void measure_shell(const survey_t *survey, int s)
{
    const int *triangles = survey->shell_triangles.corners + survey->shell_triangles.starts[s];
    const int count = survey->shell_triangles.starts[s + 1] - survey->shell_triangles.starts[s];
    const vec3 origin = survey_point(survey, 3 * triangles[0]);
    shell_t shell = {origin, origin, .span = survey->span_of[triangles[0]]};
    double area = 0, volume = 0;
    for (int i = 0; i < count; i++) {
        const int t = triangles[i];
        const vec3 facing = v3_scale(triangle_area(&survey->surface, t), survey->flipped[t] ? -1 : 1);
        area += v3_length(facing);
        volume += v3_dot(facing, v3_sub(survey_point(survey, 3 * t), origin));
        shell.facing = v3_add(shell.facing, facing);
        for (int c = 3 * t; c < 3 * t + 3; c++) {
            shell.low = v3_min(shell.low, survey_point(survey, c));
            shell.high = v3_max(shell.high, survey_point(survey, c));
            shell.borders += survey->mates[c] < 0;
        }
    }
    shell.area = (float)area;
    shell.volume = (float)(volume / 3);
    survey->shells[s] = shell;
}

void survey_shells(arena_t *arena, survey_t *survey)
{
    arena_t *scratch = arena_open(arena);
    const int count = survey->surface.triangle_count;
    survey->mates = NEW(arena, int, 3 * count);
    survey->flipped = NEW(arena, bool, count);
    survey->shell_of = NEW(arena, int, count);
    const int *links = join_faces(arena, scratch, survey);
    for (int t = 0; t < count; t++)
        if (survey->states[t] == TRIANGLE_LIVE)
            survey->shell_of[t] = links[t] >> 1 == t ? survey->shell_count++ : survey->shell_of[links[t] >> 1];
    for (int t = 0; t < count; t++)
        if (survey->states[t] != TRIANGLE_LIVE)
            survey->shell_of[t] = survey->shell_count;
    survey->shell_triangles = point_fans(arena, survey->shell_of, count, survey->shell_count + 1);
    survey->shells = NEW(arena, shell_t, survey->shell_count + 1);
    for (int s = 0; s < survey->shell_count; s++)
        measure_shell(survey, s);
    arena_close(scratch);
}
