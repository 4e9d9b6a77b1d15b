#include "surface/retopo/retopo.h"

#include "surface/retopo/dress.h"
#include "surface/retopo/facets.h"
#include "surface/retopo/remesh.h"

static const float BUDGET_STEP = 1.15f; // the smallest budget that works is found to within this
enum { MOST_FACES_TRIED = 200000, ROUNDING = 10 };

// What is given up, in this order, to meet a budget.
typedef enum { YIELD_NOTHING, YIELD_CREASES, YIELD_PIECES, YIELD_COUNT } yield_t;

typedef struct {
    facets_t facets;
    guides_t guides;
    mirror_t mirror;
    bool is_prop;
} subject_t;

typedef struct {
    remeshed_t remeshed;
    yield_t yield;
} outcome_t;

static bool works(const remeshed_t *remeshed, int faces)
{
    return !is_over_budget(remeshed, faces) && remeshed->worst <= LOST_DISTANCE;
}

static remeshed_t remesh_yielding(arena_t *arena, const subject_t *subject, int faces, yield_t yield)
{
    arena_t *scratch = arena_open(arena);
    const facets_t whole = yield == YIELD_PIECES ? facets_wrap(scratch, &subject->facets, faces) : subject->facets;
    const shape_t shape = {mirror_halve(scratch, &whole, &subject->mirror), subject->mirror, &subject->guides,
                           subject->is_prop && yield == YIELD_NOTHING, yield == YIELD_NOTHING};
    const remeshed_t remeshed = remesh(arena, &shape, faces);
    arena_close(scratch);
    return remeshed;
}

static bool has_creases(const subject_t *subject)
{
    const facet_t *facets = subject->facets.facets.items;
    for (int f = 1; f < subject->facets.facets.count; f++)
        if (facets[f].object == facets[f - 1].object && facets[f].material != facets[f - 1].material)
            return true;
    return subject->is_prop;
}

static outcome_t remesh_within(arena_t *arena, const subject_t *subject, int faces)
{
    outcome_t best = {remesh_yielding(arena, subject, faces, YIELD_NOTHING), YIELD_NOTHING};
    for (yield_t yield = has_creases(subject) ? YIELD_CREASES : YIELD_PIECES;
         yield < YIELD_COUNT && is_over_budget(&best.remeshed, faces); yield++) {
        const remeshed_t other = remesh_yielding(arena, subject, faces, yield);
        if (!is_over_budget(&other, faces))
            best = (outcome_t){other, yield};
    }
    return best;
}

static bool budget_works(arena_t *arena, const subject_t *subject, int faces)
{
    arena_t *scratch = arena_open(arena);
    const outcome_t outcome = remesh_within(scratch, subject, faces);
    arena_close(scratch);
    return works(&outcome.remeshed, faces);
}

static int rounded(float faces)
{
    return ROUNDING * (int)ceilf(faces / ROUNDING);
}

// Every budget that it names has been tried. 0 if none works.
static int least_budget(arena_t *arena, const subject_t *subject, int failed)
{
    int enough = rounded(2 * (float)failed);
    for (; !budget_works(arena, subject, enough); enough *= 2) {
        failed = enough;
        if (2 * enough > MOST_FACES_TRIED)
            return 0;
    }
    while ((float)enough > BUDGET_STEP * (float)failed + 2 * ROUNDING) {
        const int between = rounded(sqrtf((float)failed * (float)enough));
        *(budget_works(arena, subject, between) ? &enough : &failed) = between;
    }
    return enough;
}

static float regular_share(arena_t *arena, const quads_t *quads)
{
    int *faces = NEW(arena, int, quads->points.count), regular = 0;
    for (int c = 0; c < 4 * quads->quads.count; c++)
        faces[quads->quads.items[c / 4].points[c % 4]]++;
    for (int p = 0; p < quads->points.count; p++)
        regular += faces[p] == (quads->points.items[p].creases & CREASE_BORDER ? 2 : 4);
    return (float)regular / (float)quads->points.count;
}

static void report_yield(yield_t yield, findings_t *findings)
{
    if (yield == YIELD_CREASES)
        findings_add(findings, SEVERITY_WARNING, "creases_dropped", "give more --faces",
                     "the budget has no room to follow every sharp edge and border between materials");
    if (yield == YIELD_PIECES)
        findings_add(findings, SEVERITY_WARNING, "pieces_merged",
                     "give more --faces, or --keep the object with the most",
                     "the budget has no room for every piece and hole, so each object was wrapped in one shell");
}

static void report_budget(const remeshed_t *remeshed, const surface_t *surface, int faces, int least,
                          findings_t *findings)
{
    const char *fix = least ? arena_format(findings->arena, "the smallest budget found to work is --faces %d", least)
                            : "no budget was found to work; --keep the finest objects";
    const vec3 at = surface_to_world(surface, remeshed->worst_at);
    if (is_over_budget(remeshed, faces))
        findings_add(findings, SEVERITY_WARNING, "budget_too_small", fix,
                     "this shape cannot be made of %d faces, and has %d", faces, remeshed->quads.quads.count);
    else
        findings_add(findings, SEVERITY_WARNING, "budget_too_small", fix,
                     "%d faces lose part of the shape: near (%.3g, %.3g, %.3g) it is %.3g mm from the new mesh", faces,
                     at.x, at.y, at.z, 1000 * remeshed->worst * surface->size);
}

document_t *document_retopologise(arena_t *arena, const document_t *document, const retopo_options_t *options,
                                  retopo_figures_t *figures, findings_t *findings)
{
    arena_t *scratch = arena_open(arena);
    const gathered_t gathered = document_gather(scratch, document, NULL);
    const surface_t surface = surface_weld(scratch, &gathered.soup);
    subject_t subject = {facets_gather(scratch, document, &gathered, &surface, options->chosen),
                         guides_of(scratch, &surface, options->skeleton, &options->face),
                         .is_prop = !options->skeleton->joints.count};
    if (!subject.facets.facets.count)
        fail(arena_context(arena), FAILURE_INPUT, "nothing is left to rebuild; name fewer objects with --keep");
    subject.mirror = mirror_find(scratch, &subject.facets, document->nodes.count,
                                 subject.is_prop ? v3(0, 1, 0) : options->skeleton->up);
    const outcome_t outcome = remesh_within(scratch, &subject, options->faces);
    const remeshed_t *remeshed = &outcome.remeshed;
    *figures = (retopo_figures_t){remeshed->quads.quads.count, regular_share(scratch, &remeshed->quads),
                                  remeshed->miss * surface.size, .worst = remeshed->worst * surface.size};
    for (int n = 0; n < document->nodes.count; n++)
        figures->symmetric = figures->symmetric || subject.mirror.halved[n];
    report_yield(outcome.yield, findings);
    if (!works(remeshed, options->faces)) {
        const float hopeless = greater((float)options->faces, (1 - BUDGET_SLACK) * (float)figures->faces);
        figures->least_faces = least_budget(scratch, &subject, (int)hopeless);
        report_budget(remeshed, &surface, options->faces, figures->least_faces, findings);
    }
    const rework_t rework = quads_dress(scratch, document, &gathered, &surface, &remeshed->quads, options->keeps_uvs);
    document_t *result = document_rework(arena, document, &gathered, &rework, options->chosen);
    arena_close(scratch);
    return result;
}
