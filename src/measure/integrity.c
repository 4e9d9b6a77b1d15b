#include "measure/integrity.h"

#include "geom/crossings.h"
#include "geom/sets.h"
#include "measure/integrity_survey.h"

static const float THIN_WALL = 1e-3f; // of the model's size: 2 mm on a person
static const float THIN_AREA = 2e-4f; // of its square; any sharp edge has a thin strip smaller than this
enum { THIN_SEEDS = 4096 };

const char *fault_id(fault_kind_t kind)
{
    static const char *const IDS[FAULT_KINDS] = {"holes",      "non_manifold",       "flipped", "internal",
                                                 "degenerate", "self_intersections", "loose",   "thin"};
    return IDS[kind];
}

typedef struct {
    arena_t *arena, *scratch;
    survey_t *survey;
    fault_list_t *lists;
} tally_t;

static void add_fault(const tally_t *tally, fault_kind_t kind, vec3 place)
{
    fault_list_t *list = &tally->lists[kind];
    PUSH(tally->arena, list->faults, {surface_to_world(&tally->survey->surface, place), list->triangles.count, 0});
}

// To the latest fault.
static void add_triangle(const tally_t *tally, fault_kind_t kind, int triangle)
{
    fault_list_t *list = &tally->lists[kind];
    PUSH(tally->arena, list->triangles, triangle);
    list->faults.items[list->faults.count - 1].count++;
}

static void add_lone_triangle(const tally_t *tally, fault_kind_t kind, int triangle)
{
    add_fault(tally, kind, survey_centre(tally->survey, triangle));
    add_triangle(tally, kind, triangle);
}

static void add_shell(const tally_t *tally, fault_kind_t kind, int s)
{
    const survey_t *survey = tally->survey;
    add_fault(tally, kind, v3_lerp(survey->shells[s].low, survey->shells[s].high, 0.5f));
    for (int i = survey->shell_triangles.starts[s]; i < survey->shell_triangles.starts[s + 1]; i++)
        add_triangle(tally, kind, survey->shell_triangles.corners[i]);
}

// Triangles that share points are one fault, placed on the first of them.
static void add_clusters(const tally_t *tally, fault_kind_t kind, const crossings_t *pairs)
{
    const surface_t *surface = &tally->survey->surface;
    if (!pairs->count)
        return;
    int *sets = sets_create(tally->scratch, surface->point_count), *clusters = NEW(tally->scratch, int, pairs->count);
    for (const crossing_t *pair = pairs->items; pair < pairs->items + pairs->count; pair++)
        for (int k = 0; k < 3; k++) {
            sets_join(sets, surface->corners[3 * pair->a], surface->corners[3 * pair->a + k]);
            sets_join(sets, surface->corners[3 * pair->a], surface->corners[3 * pair->b + k]);
        }
    for (int i = 0; i < pairs->count; i++)
        clusters[i] = sets_find(sets, surface->corners[3 * pairs->items[i].a]);
    const fans_t sorted = point_fans(tally->scratch, clusters, pairs->count, surface->point_count);
    bool *listed = NEW(tally->scratch, bool, surface->triangle_count);
    for (int i = 0; i < pairs->count; i++) {
        const crossing_t *pair = &pairs->items[sorted.corners[i]];
        if (i == sorted.starts[clusters[sorted.corners[i]]])
            add_fault(tally, kind, pair->place);
        for (int k = 0, t = pair->a; k < 2; k++, t = pair->b) {
            if (!listed[t])
                add_triangle(tally, kind, t);
            listed[t] = true;
        }
    }
}

static vec3 side_middle(const survey_t *survey, int side)
{
    return v3_lerp(survey_point(survey, side), survey_point(survey, next_corner(side)), 0.5f);
}

static void count_holes(const tally_t *tally)
{
    const survey_t *survey = tally->survey;
    for (int i = 0; i < survey->loops.count; i++) {
        const loop_t *loop = &survey->loops.items[i];
        if (shell_is_stray(&survey->shells[loop->shell]))
            continue;
        tally->lists[FAULT_HOLES].excused += !loop->is_hole;
        if (loop->is_hole)
            add_fault(tally, FAULT_HOLES, loop->centre);
        for (int k = 0; loop->is_hole && k < loop->count; k++)
            add_triangle(tally, FAULT_HOLES, survey->loop_sides.items[loop->first + k] / 3);
    }
    crossings_t cracks = {0};
    for (int i = 0; i < survey->cracks.count; i++) {
        const int side = survey->cracks.items[i];
        PUSH(tally->scratch, cracks, {side / 3, survey->rings[side] / 3, side_middle(survey, side)});
    }
    add_clusters(tally, FAULT_HOLES, &cracks);
}

static void count_edges(const tally_t *tally)
{
    const survey_t *survey = tally->survey;
    tally->lists[FAULT_NON_MANIFOLD].excused = survey->cards;
    for (int i = 0; i < survey->crowded.count; i++) {
        const int side = survey->crowded.items[i];
        add_fault(tally, FAULT_NON_MANIFOLD, side_middle(survey, side));
        add_triangle(tally, FAULT_NON_MANIFOLD, side / 3);
        for (int c = survey->rings[side]; c != side; c = survey->rings[c])
            add_triangle(tally, FAULT_NON_MANIFOLD, c / 3);
    }
}

static void count_triangles(const tally_t *tally)
{
    const survey_t *survey = tally->survey;
    for (int t = 0; t < survey->surface.triangle_count; t++)
        if (survey->states[t] == TRIANGLE_COLLAPSED || survey->states[t] == TRIANGLE_REPEAT)
            add_lone_triangle(tally, FAULT_DEGENERATE, t);
        else if (survey->flipped[t] && !shell_is_stray(&survey->shells[survey->shell_of[t]]))
            add_lone_triangle(tally, FAULT_FLIPPED, t);
    for (int i = 0; i < survey->slivers.count; i++)
        if (survey->states[survey->slivers.items[i] / 3] == TRIANGLE_LIVE)
            add_lone_triangle(tally, FAULT_DEGENERATE, survey->slivers.items[i] / 3);
}

static void count_shells(const tally_t *tally)
{
    const survey_t *survey = tally->survey;
    for (int s = 0; s < survey->shell_count; s++) {
        const shell_t *shell = &survey->shells[s];
        const purpose_t *purpose = &survey->purposes[shell->span];
        const fault_kind_t kind = shell->hidden ? FAULT_INTERNAL : FAULT_LOOSE;
        tally->lists[kind].excused += shell->intended;
        if (shell_is_stray(shell))
            add_shell(tally, kind, s);
        else if (shell->sheet && shell->bare && !purpose->two_sided && !purpose->see_through)
            add_shell(tally, FAULT_THIN, s);
        else
            tally->lists[FAULT_THIN].excused += shell->sheet;
    }
}

static void count_crossings(const tally_t *tally)
{
    const survey_t *survey = tally->survey;
    crossings_t crossings = crossings_find(tally->scratch, &survey->tree);
    int *overlaps = sets_create(tally->scratch, survey->shell_count), kept = 0;
    for (int i = 0; i < crossings.count; i++) {
        const int a = survey->shell_of[crossings.items[i].a], b = survey->shell_of[crossings.items[i].b];
        tally->lists[FAULT_SELF_INTERSECTIONS].excused += sets_join(overlaps, a, b);
        if (a == b && !shell_is_stray(&survey->shells[a]))
            crossings.items[kept++] = crossings.items[i];
    }
    crossings.count = kept;
    add_clusters(tally, FAULT_SELF_INTERSECTIONS, &crossings);
}

// The triangle that forms the far side of a thin wall, or -1.
static int far_side(const survey_t *survey, int triangle)
{
    const vec3 inward = v3_scale(survey_normal(survey, triangle), -1);
    const hit_t hit = survey_cast(survey, survey_centre(survey, triangle), inward, THIN_WALL, triangle);
    const bool is_wall = hit.from_behind && survey->shell_of[hit.triangle] == survey->shell_of[triangle] &&
                         v3_dot(survey_normal(survey, hit.triangle), inward) > 0.9f;
    return is_wall ? hit.triangle : -1;
}

// Some triangles are tried, and each thin one is followed to the ends of its wall.
static void count_thin_walls(const tally_t *tally)
{
    const survey_t *survey = tally->survey;
    const int count = survey->surface.triangle_count;
    bool *tried = NEW(tally->scratch, bool, count);
    LIST(int) waiting = {0}, wall = {0};
    for (int seed = 0; seed < count; seed += count / THIN_SEEDS + 1) {
        if (survey->states[seed] != TRIANGLE_LIVE || shell_is_stray(&survey->shells[survey->shell_of[seed]]))
            continue;
        float area = 0;
        wall.count = 0;
        PUSH(tally->scratch, waiting, seed);
        while (waiting.count) {
            const int t = waiting.items[--waiting.count], other = tried[t] ? -1 : far_side(survey, t);
            tried[t] = true;
            if (other < 0)
                continue;
            PUSH(tally->scratch, wall, t);
            area += v3_length(triangle_area(&survey->surface, t)) / 2;
            PUSH(tally->scratch, waiting, other);
            for (int c = 3 * t; c < 3 * t + 3; c++)
                PUSH(tally->scratch, waiting, survey->mates[c] < 0 ? t : survey->mates[c] / 3);
        }
        if (area > THIN_AREA)
            add_fault(tally, FAULT_THIN, survey_centre(survey, seed));
        for (int i = 0; area > THIN_AREA && i < wall.count; i++)
            add_triangle(tally, FAULT_THIN, wall.items[i]);
    }
}

integrity_t integrity_check(arena_t *arena, const document_t *document, const gathered_t *gathered)
{
    integrity_t integrity = {0};
    arena_t *scratch = arena_open(arena);
    const tally_t tally = {arena, scratch, survey_scene(scratch, document, gathered, 0), integrity.of};
    survey_tree(scratch, tally.survey);
    count_holes(&tally);
    count_edges(&tally);
    count_triangles(&tally);
    count_shells(&tally);
    count_crossings(&tally);
    count_thin_walls(&tally);
    integrity.pieces = tally.survey->shell_count + tally.survey->cards;
    integrity.border_edges = tally.survey->loop_sides.count;
    arena_close(scratch);
    return integrity;
}
