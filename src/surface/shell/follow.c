#include "surface/shell/follow.h"

#include "base/pool.h"
#include "geom/divide.h"
#include "surface/shell/seams.h"

enum { CUTTING_ROUNDS = 3, MOST_HALVINGS = 10 };
static const float SLACK = 0.15f;      // of the fineness: how far short of a place a walk may stop, and have reached it
static const float LEAST_PIECE = 0.3f; // of the fineness: the shortest part of a cut edge
static const float SAME_FACING = 0.75f;   // cosine, below which the source's normals do not suit a face
static const float SAME_DISTANCE = 1e-3f; // of the fineness

typedef struct {
    arena_t *arena;
    seams_t seams;
    float fineness;
    LIST(vec3) points;
    LIST(nearest_t) feet; // of the points
    int *corners;
    int triangle_count;
    int first_new; // the points from here on were made in the last round
    float *cuts;   // for each side, how far along it is to be cut, or 0
    rework_t rework;
    const gathered_t *gathered;
} following_t;

static bool reaches(const following_t *following, int triangle, vec3 point, float distance)
{
    const float enough = distance + SLACK * following->fineness;
    return seams_walk(&following->seams, triangle, point, enough).distance <= enough;
}

// How far along an edge the first seam lies, or 0.
static float find_cut(const following_t *following, int from, int to)
{
    const vec3 a = following->points.items[from], b = following->points.items[to];
    const nearest_t start = following->feet.items[from], end = following->feet.items[to];
    const float length = v3_distance(a, b), least = LEAST_PIECE * following->fineness / length;
    if (!(least < 0.3f) || lesser(start.distance, end.distance) > 2 * following->fineness ||
        reaches(following, start.triangle, b, end.distance) || reaches(following, end.triangle, a, start.distance))
        return 0;
    float low = 0, high = 1;
    for (int i = 0; i < MOST_HALVINGS && (high - low) * length > SLACK * following->fineness; i++) {
        const float middle = (low + high) / 2;
        const vec3 point = v3_lerp(a, b, middle);
        const float distance = nearest_find(following->seams.tree, point).distance;
        *(reaches(following, start.triangle, point, distance) ? &low : &high) = middle;
    }
    return clamp(low, least, 1 - least);
}

static void find_cuts(void *shared, int begin, int end, int worker)
{
    (void)worker;
    const following_t *following = shared;
    for (int c = begin; c < end; c++) {
        const int from = following->corners[c], to = following->corners[next_corner(c)];
        if (from < to && to >= following->first_new)
            following->cuts[c] = find_cut(following, from, to);
    }
}

static void find_feet(void *shared, int begin, int end, int worker)
{
    (void)worker;
    const following_t *following = shared;
    for (int p = following->first_new + begin; p < following->first_new + end; p++)
        following->feet.items[p] = nearest_find(following->seams.tree, following->points.items[p]);
}

static void add_point(following_t *following, vec3 point)
{
    PUSH(following->arena, following->points, point);
    PUSH(following->arena, following->feet, {0});
}

static void cut_at_seams(following_t *following)
{
    arena_t *scratch = arena_open(following->arena);
    const int count = 3 * following->triangle_count, *corners = following->corners;
    const int *ring = edge_rings(scratch, corners, following->triangle_count, following->points.count);
    int *middles = NEW(scratch, int, count);
    following->cuts = NEW(scratch, float, count);
    parallel_for(scratch, count, 1024, find_cuts, following);
    following->first_new = following->points.count;
    for (int c = 0; c < count; c++)
        if (following->cuts[c] > 0) {
            middles[c] = middles[ring[c]] = following->points.count;
            add_point(following, v3_lerp(following->points.items[corners[c]],
                                         following->points.items[corners[next_corner(c)]], following->cuts[c]));
        }
    const int added = following->points.count - following->first_new;
    parallel_for(scratch, added, 1024, find_feet, following);
    following->triangle_count += 2 * added;
    int *out = following->corners = NEW(following->arena, int, 3 * following->triangle_count);
    for (int c = 0; c < count; c += 3)
        out = triangle_divide(corners + c, middles + c, out);
    arena_close(scratch);
}

static vec3 facing_of(const vec3 *points, const int *corners)
{
    const vec3 a = points[corners[0]];
    return v3_unit(v3_cross(v3_sub(points[corners[1]], a), v3_sub(points[corners[2]], a)));
}

// A corner takes its point's own foot where it can, so that faces on one side of a seam share their vertices.
static nearest_t corner_origin(const following_t *following, int span, int triangle, int point)
{
    const nearest_t own = following->feet.items[point];
    const float enough = own.distance + SAME_DISTANCE * following->fineness;
    const vec3 place = following->points.items[point];
    const nearest_t found = seams_walk(&following->seams, triangle, place, enough);
    const bool same = found.distance <= enough && seams_touch(&following->seams, found.triangle, own.triangle);
    if (same && span_of_triangle(following->gathered, own.triangle) == span)
        return own;
    return span_of_triangle(following->gathered, found.triangle) == span
               ? found
               : nearest_on_triangle(following->seams.soup, triangle, place);
}

static void dress_faces(void *shared, int begin, int end, int worker)
{
    (void)worker;
    const following_t *following = shared;
    const soup_t *source = following->seams.soup;
    for (int t = begin; t < end; t++) {
        const int *corners = following->corners + 3 * t;
        vec3 middle = v3(0, 0, 0);
        for (int k = 0; k < 3; k++)
            middle = v3_step(middle, following->points.items[corners[k]], 1.0f / 3);
        const nearest_t under = nearest_find(following->seams.tree, middle);
        const int span = span_of_triangle(following->gathered, under.triangle);
        const float facing = v3_dot(facing_of(following->points.items, corners),
                                    facing_of(source->points, source->corners + 3 * under.triangle));
        following->rework.faces.items[t] =
            (work_face_t){3 * t, 3, span, fabsf(facing) > SAME_FACING ? SHADE_ALIGN : SHADE_FLAT};
        for (int k = 0; k < 3; k++)
            following->rework.corners.items[3 * t + k] = (work_corner_t){
                corners[k], spot_of_nearest(corner_origin(following, span, under.triangle, corners[k]))};
    }
}

rework_t rework_following(arena_t *arena, const document_t *document, const gathered_t *gathered, const soup_t *shell,
                          float fineness)
{
    arena_t *scratch = arena_open(arena);
    following_t following = {scratch,
                             seams_of(scratch, document, gathered),
                             fineness,
                             .corners = COPY(scratch, int, shell->corners, 3 * shell->triangle_count),
                             .triangle_count = shell->triangle_count,
                             .gathered = gathered};
    for (int p = 0; p < shell->point_count; p++)
        add_point(&following, shell->points[p]);
    parallel_for(scratch, shell->point_count, 1024, find_feet, &following);
    for (int round = 0; round < CUTTING_ROUNDS; round++)
        cut_at_seams(&following);
    rework_t *rework = &following.rework;
    for (int p = 0; p < following.points.count; p++)
        PUSH(arena, rework->points, {following.points.items[p], spot_of_nearest(following.feet.items[p])});
    for (int c = 0; c < 3 * following.triangle_count; c++)
        PUSH(arena, rework->corners, {0});
    for (int t = 0; t < following.triangle_count; t++)
        PUSH(arena, rework->faces, {0});
    parallel_for(scratch, following.triangle_count, 1024, dress_faces, &following);
    arena_close(scratch);
    return *rework;
}
