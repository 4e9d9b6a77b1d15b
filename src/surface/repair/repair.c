// Mending one fault can bare another, so the model is surveyed and mended in rounds until a survey finds nothing. That
// last survey is of the very document that is returned, which is why a second repair has nothing to do.
#include "surface/repair/repair.h"

#include "surface/repair/mending.h"

enum { MOST_ROUNDS = 12 };

// What a survey calls for. Of a mesh's instances the first is mended, and the others follow it.
typedef struct {
    const repair_options_t *options;
    const survey_t *survey;
    int *leaders; // for each node, the first that shows its mesh; itself if it is not shown
    LIST(int) faults[MEND_KINDS];
    bool merges;
} plan_t;

static int *find_leaders(arena_t *arena, const document_t *document, const gathered_t *gathered)
{
    int *leaders = NEW(arena, int, document->nodes.count), *firsts = NEW(arena, int, document->meshes.count);
    for (int n = 0; n < document->nodes.count; n++)
        leaders[n] = n;
    for (const span_t *span = gathered->spans; span < gathered->spans + gathered->span_count; span++) {
        firsts[span->mesh] = firsts[span->mesh] ? firsts[span->mesh] : span->node + 1;
        leaders[span->node] = firsts[span->mesh] - 1;
    }
    return leaders;
}

static mend_t stray_kind(const shell_t *shell)
{
    return shell->hidden ? MEND_INTERNAL : MEND_LOOSE;
}

static bool is_doomed(const plan_t *plan, int triangle)
{
    const shell_t *shell = &plan->survey->shells[plan->survey->shell_of[triangle]];
    return shell_is_stray(shell) && !plan->options->skipped[stray_kind(shell)];
}

static void note(arena_t *arena, plan_t *plan, mend_t kind, int fault, int triangle)
{
    const int node = survey_purpose(plan->survey, triangle)->node;
    const bool goes_anyway = kind < MEND_INTERNAL && is_doomed(plan, triangle);
    if (!plan->options->skipped[kind] && plan->leaders[node] == node && !goes_anyway)
        PUSH(arena, plan->faults[kind], fault);
}

// A fault is a side for a crack or an edge, a loop for a hole, a shell for a piece, and otherwise a triangle's corner.
static plan_t plan_round(arena_t *arena, const document_t *document, const survey_t *survey,
                         const repair_options_t *options)
{
    plan_t plan = {options, survey, .leaders = find_leaders(arena, document, survey->gathered)};
    for (int t = 0; t < survey->surface.triangle_count; t++)
        if (survey->states[t] == TRIANGLE_COLLAPSED || survey->states[t] == TRIANGLE_REPEAT)
            note(arena, &plan, MEND_DEGENERATE, 3 * t, t);
        else if (survey->flipped[t])
            note(arena, &plan, MEND_FLIPPED, 3 * t, t);
    for (int i = 0; i < survey->slivers.count; i++)
        if (survey->states[survey->slivers.items[i] / 3] == TRIANGLE_LIVE)
            note(arena, &plan, MEND_DEGENERATE, survey->slivers.items[i], survey->slivers.items[i] / 3);
    for (int i = 0; i < survey->cracks.count; i++)
        note(arena, &plan, MEND_MERGE, survey->cracks.items[i], survey->cracks.items[i] / 3);
    for (int i = 0; i < survey->crowded.count; i++)
        note(arena, &plan, MEND_NON_MANIFOLD, survey->crowded.items[i], survey->crowded.items[i] / 3);
    for (int i = 0; i < survey->loops.count; i++)
        if (survey->loops.items[i].is_hole)
            note(arena, &plan, MEND_HOLES, i, survey->loop_sides.items[survey->loops.items[i].first] / 3);
    for (int s = 0; s < survey->shell_count; s++)
        if (shell_is_stray(&survey->shells[s]))
            note(arena, &plan, stray_kind(&survey->shells[s]), s,
                 survey->shell_triangles.corners[survey->shell_triangles.starts[s]]);
    return plan;
}

static mending_t begin_mending(arena_t *arena, const document_t *document, const plan_t *plan)
{
    const survey_t *survey = plan->survey;
    const soup_t *soup = &survey->gathered->soup;
    const int *point_of = survey->surface.point_of;
    mending_t mending = {arena,
                         document,
                         survey,
                         .points = NEW(arena, int, 3 * soup->triangle_count),
                         .dropped = NEW(arena, bool, soup->triangle_count),
                         .changed = NEW(arena, bool, document->nodes.count),
                         .turning = !plan->options->skipped[MEND_FLIPPED]};
    vec3 *positions = NEW(arena, vec3, survey->surface.point_count);
    for (int p = soup->point_count - 1; p >= 0; p--)
        positions[point_of[p]] = soup->points[p];
    for (int p = 0; p < survey->surface.point_count; p++)
        PUSH(arena, mending.rework.points, {positions[p], {.triangle = -1}});
    for (int c = 0; c < 3 * soup->triangle_count; c++) {
        const int point = mending.points[c] = point_of[soup->corners[c]];
        if (plan->merges && v3_distance(positions[point], soup->points[soup->corners[c]]) > 0)
            mending_touch(&mending, c / 3);
    }
    return mending;
}

static void drop(mending_t *mending, int triangle)
{
    mending->dropped[triangle] = true;
    mending_touch(mending, triangle);
}

static void mend_faults(mending_t *mending, const plan_t *plan, int *mended)
{
    const survey_t *survey = plan->survey;
    for (int kind = MEND_INTERNAL; kind <= MEND_LOOSE; kind++)
        for (int i = 0; i < plan->faults[kind].count; i++, mended[kind]++) {
            const int *bounds = survey->shell_triangles.starts + plan->faults[kind].items[i];
            for (int t = bounds[0]; t < bounds[1]; t++)
                drop(mending, survey->shell_triangles.corners[t]);
        }
    for (int i = 0; i < plan->faults[MEND_FLIPPED].count; i++, mended[MEND_FLIPPED]++)
        mending_touch(mending, plan->faults[MEND_FLIPPED].items[i] / 3);
    if (plan->faults[MEND_NON_MANIFOLD].count)
        split_edges(mending, plan->faults[MEND_NON_MANIFOLD].items, plan->faults[MEND_NON_MANIFOLD].count);
    mended[MEND_NON_MANIFOLD] += plan->faults[MEND_NON_MANIFOLD].count;
    if (plan->faults[MEND_HOLES].count) {
        const surface_t *surface = &survey->surface;
        const fans_t fans =
            point_fans(mending->arena, surface->corners, 3 * surface->triangle_count, surface->point_count);
        for (int i = 0; i < plan->faults[MEND_HOLES].count; i++)
            mended[MEND_HOLES] += fill_hole(mending, &survey->loops.items[plan->faults[MEND_HOLES].items[i]], &fans);
    }
    for (int i = 0; i < plan->faults[MEND_DEGENERATE].count; i++) {
        const int side = plan->faults[MEND_DEGENERATE].items[i];
        const bool is_live = survey->states[side / 3] == TRIANGLE_LIVE;
        if (!is_live)
            drop(mending, side / 3);
        mended[MEND_DEGENERATE] += !is_live || mend_sliver(mending, side);
    }
    mended[MEND_MERGE] += plan->merges ? survey->merged : 0;
}

// Whether a polygon's triangles are all still there, and still hang together and face one way.
static bool is_intact(const mending_t *mending, int first, int count)
{
    const survey_t *survey = mending->survey;
    int inner_sides = 0;
    for (int t = first; t < first + count; t++) {
        if (mending->dropped[t] || survey->flipped[t] != survey->flipped[first])
            return false;
        for (int c = 3 * t; c < 3 * t + 3; c++)
            inner_sides += survey->mates[c] >= 3 * first && survey->mates[c] < 3 * (first + count);
    }
    return inner_sides == 2 * (count - 1) || survey->states[first] == TRIANGLE_CARD;
}

static int origin_corner(spot_t spot)
{
    return 3 * spot.triangle + (spot.shares[1] == 1) + 2 * (spot.shares[2] == 1);
}

static void keep_face(const mending_t *mending, rework_t *rework, int f, int first_triangle)
{
    work_face_t *face = &rework->faces.items[f];
    work_corner_t *corners = rework->corners.items + face->first_corner;
    for (int k = 0; k < face->size; k++)
        corners[k].point = mending->points[origin_corner(corners[k].origin)];
    if (!mending->turning || !mending->survey->flipped[first_triangle])
        return;
    face->shade = SHADE_ALIGN;
    for (int i = 1, j = face->size - 1; i < j; i++, j--) {
        const work_corner_t swapped = corners[i];
        corners[i] = corners[j];
        corners[j] = swapped;
    }
}

// The old faces that are left, in their order, and then the new.
static rework_t all_faces(const mending_t *mending)
{
    arena_t *arena = mending->arena;
    rework_t rework = rework_of(arena, mending->document, mending->survey->gathered);
    rework.points = mending->rework.points;
    for (int f = 0, first = 0, count = rework.faces.count; f < count; f++) {
        const int end = first + rework.faces.items[f].size - 2;
        const bool intact = is_intact(mending, first, end - first);
        if (intact)
            keep_face(mending, &rework, f, first);
        else
            rework.faces.items[f].size = 0;
        for (int t = first; !intact && t < end; t++) {
            if (mending->dropped[t])
                continue;
            PUSH(arena, rework.faces, {rework.corners.count, 3, rework.faces.items[f].span, SHADE_KEEP});
            for (int c = 3 * t; c < 3 * t + 3; c++)
                PUSH(arena, rework.corners, mending_corner(mending, c));
            keep_face(mending, &rework, rework.faces.count - 1, t);
        }
        first = end;
    }
    for (int f = 0; f < mending->rework.faces.count; f++) {
        const work_face_t *face = &mending->rework.faces.items[f];
        PUSH(arena, rework.faces, {rework.corners.count, face->size, face->span, face->shade});
        for (int k = 0; k < face->size; k++)
            PUSH(arena, rework.corners, mending->rework.corners.items[face->first_corner + k]);
    }
    return rework;
}

static document_t *finish_mending(arena_t *arena, const mending_t *mending, const int *leaders)
{
    const rework_t rework = all_faces(mending);
    document_t *alone = document_derive(arena, mending->document);
    for (int n = 0; n < alone->nodes.count; n++)
        if (leaders[n] != n) {
            alone->nodes.items[n].mesh = -1;
            mending->changed[n] = false;
        }
    document_t *result = document_rework(arena, alone, mending->survey->gathered, &rework, mending->changed);
    for (int n = 0; n < alone->nodes.count; n++) {
        node_t *node = &result->nodes.items[n];
        node->mesh = result->nodes.items[leaders[n]].mesh;
        if (leaders[n] != n && node->mesh < 0) {
            node->skin = -1;
            node->morph_weights = NULL;
        }
    }
    return result;
}

static void count_kept(const survey_t *survey, repaired_t *repaired)
{
    repaired->openings = repaired->pieces = 0;
    for (int i = 0; i < survey->loops.count; i++)
        repaired->openings += !survey->loops.items[i].is_hole;
    for (int s = 0; s < survey->shell_count; s++)
        repaired->pieces += survey->shells[s].intended;
}

repaired_t document_repair(arena_t *arena, const document_t *document, const repair_options_t *options)
{
    repaired_t repaired = {.document = document_derive(arena, document)};
    for (int round = 0, wanted = 1; wanted && round <= MOST_ROUNDS; round++) {
        arena_t *scratch = arena_open(arena);
        const float distance = round ? 0 : options->merge_distance;
        const gathered_t gathered = document_gather(scratch, repaired.document, NULL);
        const survey_t *survey = survey_scene(scratch, repaired.document, &gathered, distance);
        if (distance > survey->surface.size / 4 || (!survey->shell_count && !survey->cards))
            fail(arena_context(arena), FAILURE_INPUT,
                 "merging would leave nothing of the model's shape; give a smaller --merge-distance");
        plan_t plan = plan_round(scratch, repaired.document, survey, options);
        wanted = plan.merges = plan.faults[MEND_MERGE].count || (distance > 0 && survey->merged);
        for (int kind = 0; kind < MEND_KINDS; kind++) {
            repaired.left[kind] = plan.faults[kind].count;
            wanted += repaired.left[kind];
        }
        count_kept(survey, &repaired);
        if (wanted && round < MOST_ROUNDS) {
            mending_t mending = begin_mending(scratch, repaired.document, &plan);
            mend_faults(&mending, &plan, repaired.mended);
            repaired.document = finish_mending(arena, &mending, plan.leaders);
        }
        arena_close(scratch);
    }
    return repaired;
}
