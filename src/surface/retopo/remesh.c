#include "surface/retopo/remesh.h"

#include "surface/retopo/even.h"
#include "surface/retopo/rings.h"
#include "surface/retopo/spans.h"

// In edges of the cage.
static const float WORKING_EDGE = 0.26f, LONGEST_WORKING_EDGE = 0.6f;
static const float SHORTEST_SHARP_LINE = 1;

static const float COARSEST_WORKING_EDGE = 0.02f; // in model sizes
static const float CLOSE_ENOUGH = 0.05f;          // of the budget
static const float NEGLECTED = 0.012f;            // in model sizes: a knot left this far off gets a denser mesh
static const float DENSER = 0.6f, LEAST_SPAN = 0.15f;
static const float MOST_COARSENING = 3; // of the cage's edge, in search of a budget that cannot be met
enum { MOST_LAYINGS = 7, MOST_ATTEMPTS = 2, NORMAL_ROUNDS = 2 };

static int copies_of(const shape_t *shape, int object)
{
    return shape->mirror.halved[object] ? 2 : 1;
}

// The cage's usual edge, were its polygons squares.
static float length_for(const shape_t *shape, const net_t *net, int faces)
{
    double squares = 0;
    for (const knot_t *knot = net->knots.items; knot < net->knots.items + net->knots.count; knot++)
        squares += (float)copies_of(shape, knot->object) * knot->area / square(knot->span);
    return (float)sqrt(4 * squares / faces);
}

static net_t working_net(arena_t *arena, const shape_t *shape, int faces)
{
    arena_t *scratch = arena_open(arena);
    net_t net = net_of(scratch, &shape->facets);
    mirror_mark(&net, &shape->mirror);
    for (int s = 0; s < net.sides.count && !shape->keeps_materials; s++)
        net.sides.items[s].crease &= ~(unsigned)CREASE_MATERIAL;
    net_measure(&net);
    const float length = greater(length_for(shape, &net, faces), 1e-4f);
    if (shape->keeps_sharp)
        net_mark_sharp(&net, SHORTEST_SHARP_LINE * length);
    net_t even = net_even(arena, &net, lesser(WORKING_EDGE * length, COARSEST_WORKING_EDGE));
    arena_close(scratch);
    net_set_spans(&even, shape->guides, length);
    return even;
}

static int count_faces(const shape_t *shape, const cage_t *cage)
{
    int count = 0;
    for (int s = 0; s < cage->net.sides.count; s++)
        count += cage_shows(cage, s) ? copies_of(shape, side_tail(&cage->net, s)->object) : 0;
    return count;
}

// The count goes roughly with the inverse square of the edge, so a few tries find the edge that meets the budget.
static cage_t cage_at_budget(arena_t *arena, const shape_t *shape, const net_t *net, float length, int faces)
{
    field_t *field = field_of(arena, net, shape->guides);
    const float longest = MOST_COARSENING * length;
    cage_t best = {0};
    arena_t *bests = NULL;
    float least = INFINITY;
    for (int laying = 0; laying < MOST_LAYINGS && least > CLOSE_ENOUGH; laying++) {
        arena_t *own = arena_open(arena);
        const cage_t cage = cage_of(own, net, field_lay(own, field, length), length);
        const float share = (float)count_faces(shape, &cage) / (float)faces;
        const bool better = fabsf(share - 1) < least;
        arena_close(better ? bests : own);
        if (better) {
            least = fabsf(share - 1);
            best = cage;
            bests = own;
        }
        if (length == longest && share > 1)
            break;
        length = lesser(length * powf(share, laying ? 0.6f : 0.5f), longest);
    }
    return best;
}

// Also makes the working mesh's spans shorter wherever the result neglects it, and says whether it did.
static bool attempt(arena_t *arena, const shape_t *shape, net_t *working, int faces, remeshed_t *result)
{
    arena_t *scratch = arena_open(arena);
    net_t net = net_copy(scratch, working);
    const float length = greater(length_for(shape, &net, faces), 1e-4f);
    net_refine(&net, LONGEST_WORKING_EDGE * length);
    net_cut_rings(&net, shape->guides, length);
    net_measure(&net);
    net_smooth_normals(&net, NORMAL_ROUNDS);
    const cage_t cage = cage_at_budget(scratch, shape, &net, length, faces);
    *result = (remeshed_t){.quads = quads_of(arena, &cage, &net)};
    const float *misses = quads_fit(scratch, &result->quads, &net, &shape->mirror);
    quads_mirror(arena, &result->quads, &shape->mirror);
    float area = 0;
    for (int k = 0; k < net.knots.count; k++) {
        area += net.knots.items[k].area;
        result->miss += net.knots.items[k].area * fabsf(misses[k]);
        result->worst_at = misses[k] > result->worst ? net.knots.items[k].at : result->worst_at;
        result->worst = greater(result->worst, misses[k]);
    }
    result->miss /= greater(area, 1e-20f);
    for (int k = 0; k < working->knots.count; k++)
        if (misses[k] > NEGLECTED * 0.7f)
            working->knots.items[k].span = greater(DENSER * working->knots.items[k].span, LEAST_SPAN);
    net_grade_spans(working, length);
    arena_close(scratch);
    return result->worst > NEGLECTED;
}

bool is_over_budget(const remeshed_t *remeshed, int faces)
{
    return (float)remeshed->quads.quads.count > (1 + BUDGET_SLACK) * (float)faces;
}

// In units of what is tolerable: lower is better.
static float fault_of(const remeshed_t *result, int faces)
{
    const float off = fabsf((float)result->quads.quads.count / (float)faces - 1);
    return (off > BUDGET_SLACK ? 100 * off : 0) + (float)(result->worst > LOST_DISTANCE) +
           (result->worst + 20 * result->miss) / LOST_DISTANCE;
}

remeshed_t remesh(arena_t *arena, const shape_t *shape, int faces)
{
    arena_t *scratch = arena_open(arena);
    net_t working = working_net(scratch, shape, faces);
    remeshed_t best, other;
    bool neglects = attempt(arena, shape, &working, faces, &best);
    for (int i = 1; i < MOST_ATTEMPTS && neglects && !is_over_budget(&best, faces); i++) {
        neglects = attempt(arena, shape, &working, faces, &other);
        if (fault_of(&other, faces) < fault_of(&best, faces))
            best = other;
    }
    arena_close(scratch);
    return best;
}
