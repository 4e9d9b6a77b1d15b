#include "skin/inpaint.h"

#include "geom/key_table.h"
#include "geom/sets.h"
#include "math/sparse.h"
#include "skin/rows.h"

// Cotangents are kept positive, so that no weight overshoots, and finite on slivers.
static const float WEAKEST_LINK = 0.02f, STRONGEST_LINK = 20;

typedef struct {
    int ends[2]; // points
    float strength;
} link_t;

typedef struct {
    int *row_of; // for each point, or -1 if it is not solved for
    int row_count;
    link_t *links; // each edge that touches a row, once
    int link_count;
    int *column_of, *joint_of; // between joints and the columns of those that the border has
    int column_count;
} problem_t;

static void number_rows(arena_t *arena, const surface_t *surface, const bool *known, problem_t *problem)
{
    int *pieces = sets_create(arena, surface->point_count);
    for (size_t c = 0; c < 3 * (size_t)surface->triangle_count; c++)
        sets_join(pieces, surface->corners[c], surface->corners[c - c % 3]);
    bool *anchored = NEW(arena, bool, surface->point_count);
    for (int p = 0; p < surface->point_count; p++)
        anchored[sets_find(pieces, p)] |= known[p];
    problem->row_of = NEW(arena, int, surface->point_count);
    for (int p = 0; p < surface->point_count; p++)
        problem->row_of[p] = !known[p] && anchored[sets_find(pieces, p)] ? problem->row_count++ : -1;
}

static float cotangent(vec3 apex, vec3 a, vec3 b)
{
    const vec3 u = v3_sub(a, apex), v = v3_sub(b, apex);
    return clamp(v3_dot(u, v) / (v3_length(v3_cross(u, v)) + 1e-20f), WEAKEST_LINK, STRONGEST_LINK);
}

static void find_links(arena_t *arena, const surface_t *surface, problem_t *problem)
{
    key_table_t edges = key_table_create(arena, 3 * surface->triangle_count);
    problem->links = NEW(arena, link_t, 3 * surface->triangle_count);
    for (int c = 0; c < 3 * surface->triangle_count; c++) {
        const int *corners = &surface->corners[c - c % 3], a = corners[(c + 1) % 3], b = corners[(c + 2) % 3];
        if (problem->row_of[a] < 0 && problem->row_of[b] < 0)
            continue;
        const uint64_t key = (uint64_t)(a < b ? a : b) << 32U | (uint64_t)(a < b ? b : a);
        link_t *link = &problem->links[key_table_number(&edges, key)];
        const float added = cotangent(surface->points[corners[c % 3]], surface->points[a], surface->points[b]);
        *link = problem->row_of[a] >= 0 ? (link_t){{a, b}, link->strength + added}
                                        : (link_t){{b, a}, link->strength + added};
    }
    problem->link_count = edges.count;
}

// A link's first end is always a row. If its second is not, it crosses the border.
static bool crosses_border(const problem_t *problem, const link_t *link)
{
    return problem->row_of[link->ends[1]] < 0;
}

static void number_columns(arena_t *arena, const weights_t *weights, int joint_count, problem_t *problem)
{
    bool *seen = NEW(arena, bool, joint_count);
    problem->column_of = NEW(arena, int, joint_count);
    problem->joint_of = NEW(arena, int, joint_count);
    for (const link_t *link = problem->links; link < problem->links + problem->link_count; link++) {
        const blend_t border = row_read(weights, link->ends[1]);
        for (int k = 0; k < border.count && crosses_border(problem, link); k++)
            seen[border.bones[k]] = true;
    }
    for (int j = 0; j < joint_count; j++)
        if (seen[j]) {
            problem->column_of[j] = problem->column_count;
            problem->joint_of[problem->column_count++] = j;
        }
}

static sparse_t inner_links(arena_t *arena, const problem_t *problem)
{
    const link_t *const end = problem->links + problem->link_count;
    sparse_t matrix = {problem->row_count, NEW(arena, int, problem->row_count + 1),
                       NEW(arena, int, 2 * problem->link_count), NEW(arena, float, 2 * problem->link_count)};
    for (const link_t *link = problem->links; link < end; link++)
        for (int side = 0; side < 2 && !crosses_border(problem, link); side++)
            matrix.starts[problem->row_of[link->ends[side]]]++;
    for (int row = 0; row < problem->row_count; row++)
        matrix.starts[row + 1] += matrix.starts[row];
    for (const link_t *link = problem->links; link < end; link++)
        for (int side = 0; side < 2 && !crosses_border(problem, link); side++) {
            const int entry = --matrix.starts[problem->row_of[link->ends[side]]];
            matrix.columns[entry] = problem->row_of[link->ends[!side]];
            matrix.values[entry] = link->strength;
        }
    return matrix;
}

// Rows by columns.
static float *solve(arena_t *arena, const problem_t *problem, const weights_t *weights)
{
    float *diagonal = NEW(arena, float, problem->row_count);
    float *values = NEW(arena, float, (size_t)problem->row_count * problem->column_count);
    for (const link_t *link = problem->links; link < problem->links + problem->link_count; link++) {
        if (!crosses_border(problem, link))
            continue;
        const size_t row = (size_t)problem->row_of[link->ends[0]];
        const blend_t border = row_read(weights, link->ends[1]);
        diagonal[row] += link->strength;
        for (int k = 0; k < border.count; k++)
            values[row * problem->column_count + problem->column_of[border.bones[k]]] +=
                link->strength * border.amounts[k];
    }
    const sparse_t links = inner_links(arena, problem);
    factor_solve(arena, factor_laplacian(arena, &links, diagonal), values, problem->column_count);
    return values;
}

static void take_solution(const problem_t *problem, const float *values, weights_t *weights)
{
    for (int p = 0; p < weights->vertex_count; p++) {
        if (problem->row_of[p] < 0)
            continue;
        const float *row = &values[(size_t)problem->row_of[p] * problem->column_count];
        blend_t blend = {.count = 0};
        for (int column = 0; column < problem->column_count; column++)
            if (row[column] > 0)
                blend_offer(&blend, problem->joint_of[column], row[column], weights->width);
        if (blend.count)
            row_write(weights, p, &blend, weights->width);
    }
}

void inpaint_weights(arena_t *arena, const surface_t *surface, const bool *known, int joint_count, weights_t *weights)
{
    arena_t *scratch = arena_open(arena);
    problem_t problem = {0};
    number_rows(scratch, surface, known, &problem);
    if (problem.row_count) {
        find_links(scratch, surface, &problem);
        number_columns(scratch, weights, joint_count, &problem);
        take_solution(&problem, solve(scratch, &problem, weights), weights);
    }
    arena_close(scratch);
}
