// The tree is searched against itself. Nearly all triangles whose boxes meet are neighbours, so those are sifted out
// a leaf at a time, in vector code.
#include "geom/crossings.h"

#include "base/pool.h"
#include "math/simd.h"

enum {
    JOB_NODES = 2048,     // a pair of subtrees this small is one thread's work
    FIRST_ROOM = 256,     // crossings that a job has room for, until it is known to need more
    MOST_A_JOB = 1 << 14, // where a job gives up
    KEPT_LEAVES = 256,
};

// How deep a triangle must reach on each side of another, over the tree's size: well above a float's rounding.
static const float LEAST_DEPTH = 2e-6f;

typedef float floats_t __attribute__((vector_size(4 * LEAF_TRIANGLES), aligned(16)));
typedef int ints_t __attribute__((vector_size(4 * LEAF_TRIANGLES), aligned(16)));

typedef struct {
    floats_t low[3], high[3];
    ints_t points[3];
    int node; // plus one
} leaf_t;

typedef struct {
    int a, b;        // nodes
    int room, count; // the count may exceed the room
    crossing_t *found;
    bool done;
} job_t;
typedef LIST(job_t) jobs_t;

typedef struct {
    const box_tree_t *tree;
    float depth;
    job_t *jobs;
} search_t;

typedef struct {
    const search_t *search;
    job_t *job;
    leaf_t leaves[2][KEPT_LEAVES]; // the latest unpacked, for each of a pair
} walk_t;

static vec3 normal_of(const vec3 *corners)
{
    return v3_unit(v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0])));
}

// The two ends of the triangle's cut by a plane, unless it stays on one side of that.
static bool cut_by_plane(const vec3 *corners, vec3 origin, vec3 normal, float depth, vec3 ends[2])
{
    float heights[3];
    for (int k = 0; k < 3; k++)
        heights[k] = v3_dot(v3_sub(corners[k], origin), normal);
    if (lesser(heights[0], lesser(heights[1], heights[2])) > -depth ||
        greater(heights[0], greater(heights[1], heights[2])) < depth)
        return false;
    for (int k = 0, found = 0; k < 3; k++) {
        const int next = (k + 1) % 3;
        if ((heights[k] < 0) != (heights[next] < 0))
            ends[found++] = v3_lerp(corners[k], corners[next], heights[k] / (heights[k] - heights[next]));
    }
    return true;
}

// Each triangle's cut by the other's plane lies on one line; they cross if the cuts overlap (Moller 1997).
static void test_pair(const search_t *search, job_t *job, int first, int second)
{
    const soup_t *soup = &search->tree->soup;
    vec3 a[3], b[3], cut_a[2] = {0}, cut_b[2] = {0};
    for (int k = 0; k < 3; k++) {
        a[k] = soup->points[soup->corners[3 * first + k]];
        b[k] = soup->points[soup->corners[3 * second + k]];
    }
    if (!cut_by_plane(a, b[0], normal_of(b), search->depth, cut_a) ||
        !cut_by_plane(b, a[0], normal_of(a), search->depth, cut_b))
        return;
    const vec3 along = v3_toward(cut_a[0], cut_a[1]);
    const float one = v3_dot(v3_sub(cut_b[0], cut_a[0]), along), other = v3_dot(v3_sub(cut_b[1], cut_a[0]), along);
    const float from = greater(lesser(one, other), 0),
                to = lesser(greater(one, other), v3_distance(cut_a[0], cut_a[1]));
    if (to - from <= search->depth)
        return;
    if (job->count < job->room)
        job->found[job->count] = (crossing_t){first < second ? first : second, first < second ? second : first,
                                              v3_step(cut_a[0], along, (from + to) / 2)};
    job->count++;
}

static const leaf_t *unpack(walk_t *walk, int which, int n)
{
    leaf_t *leaf = &walk->leaves[which][n % KEPT_LEAVES];
    const box_tree_t *tree = walk->search->tree;
    for (int i = 0; leaf->node != n + 1 && i < tree->nodes[n].count; i++) {
        const int *own = tree->soup.corners + 3 * (size_t)tree->order[tree->nodes[n].first + i];
        const vec3 a = tree->soup.points[own[0]], b = tree->soup.points[own[1]], c = tree->soup.points[own[2]];
        for (int k = 0; k < 3; k++) {
            leaf->low[k][i] = lesser(a.at[k], lesser(b.at[k], c.at[k]));
            leaf->high[k][i] = greater(a.at[k], greater(b.at[k], c.at[k]));
            leaf->points[k][i] = own[k];
        }
    }
    leaf->node = n + 1;
    return leaf;
}

// Bit 8j + i is set where the boxes of a's triangle i and b's triangle j meet, and the two share no point.
WIDE_VECTORS static unsigned long long strangers_near(const leaf_t *a, int a_count, const leaf_t *b, int b_count)
{
    ints_t rows = {0};
    for (int i = 0; i < a_count; i++) {
        ints_t near = (ints_t){0} + (1 << i);
        for (int k = 0; k < 3; k++) {
            near &= (a->low[k][i] <= b->high[k]) & (a->high[k][i] >= b->low[k]);
            near &= ~((a->points[0][i] == b->points[k]) | (a->points[1][i] == b->points[k]) |
                      (a->points[2][i] == b->points[k]));
        }
        rows |= near;
    }
    unsigned long long pairs = 0;
    for (unsigned j = 0; j < LEAF_TRIANGLES; j++)
        pairs |= (unsigned long long)rows[j] << (LEAF_TRIANGLES * j);
    return pairs & ~0ULL >> (unsigned)(LEAF_TRIANGLES * (LEAF_TRIANGLES - b_count));
}

static void test_leaves(walk_t *walk, int a, int b)
{
    const box_tree_t *tree = walk->search->tree;
    unsigned long long pairs =
        strangers_near(unpack(walk, 0, a), tree->nodes[a].count, unpack(walk, 1, b), tree->nodes[b].count);
    for (; pairs; pairs &= pairs - 1) {
        const int j = __builtin_ctzll(pairs) / LEAF_TRIANGLES, i = __builtin_ctzll(pairs) % LEAF_TRIANGLES;
        if (a != b || i < j)
            test_pair(walk->search, walk->job, tree->order[tree->nodes[a].first + i],
                      tree->order[tree->nodes[b].first + j]);
    }
}

static bool boxes_meet(const box_node_t *a, const box_node_t *b)
{
    return v3_largest(v3_max(v3_sub(a->low, b->high), v3_sub(b->low, a->high))) <= 0;
}

// The pairs of nodes that stand for this one, which is not of two leaves. Returns how many.
static inline __attribute__((always_inline)) int open_pair(const box_node_t *nodes, int a, int b, int pairs[3][2])
{
    const bool opens_a = nodes[b].count || (!nodes[a].count && v3_largest(v3_sub(nodes[a].high, nodes[a].low)) >
                                                                   v3_largest(v3_sub(nodes[b].high, nodes[b].low)));
    const int opened = opens_a ? a : b, children[2] = {opened + 1, nodes[opened].first};
    int count = 0;
    for (int i = 0; i < (a == b ? 3 : 2); i++) {
        pairs[count][0] = a == b ? children[i / 2] : a;
        pairs[count][1] = a == b ? children[i > 0] : b;
        if (a != b)
            pairs[count][!opens_a] = children[i];
        count += boxes_meet(&nodes[pairs[count][0]], &nodes[pairs[count][1]]);
    }
    return count;
}

static void walk_pair(walk_t *walk, int a, int b)
{
    const box_node_t *nodes = walk->search->tree->nodes;
    int pairs[3][2];
    if (nodes[a].count && nodes[b].count)
        test_leaves(walk, a, b);
    else
        for (int i = 0, count = open_pair(nodes, a, b, pairs); i < count && walk->job->count < MOST_A_JOB; i++)
            walk_pair(walk, pairs[i][0], pairs[i][1]);
}

// A first child's subtree is as many nodes as lie before the second's; that stands for the size of both.
static void add_jobs(arena_t *arena, jobs_t *jobs, const box_node_t *nodes, int a, int b)
{
    int pairs[3][2];
    if ((nodes[a].count || nodes[a].first - a < JOB_NODES) && (nodes[b].count || nodes[b].first - b < JOB_NODES))
        PUSH(arena, *jobs, {a, b, FIRST_ROOM, .found = NEW(arena, crossing_t, FIRST_ROOM)});
    else
        for (int i = 0, count = open_pair(nodes, a, b, pairs); i < count; i++)
            add_jobs(arena, jobs, nodes, pairs[i][0], pairs[i][1]);
}

static void run_jobs(void *shared, int begin, int end, int worker)
{
    (void)worker;
    walk_t walk = {.search = shared};
    for (walk.job = walk.search->jobs + begin; walk.job < walk.search->jobs + end; walk.job++)
        if (!walk.job->done) {
            walk.job->count = 0;
            walk_pair(&walk, walk.job->a, walk.job->b);
            walk.job->done = walk.job->count <= walk.job->room;
        }
}

crossings_t crossings_find(arena_t *arena, const box_tree_t *tree)
{
    crossings_t crossings = {0};
    if (!tree->node_count)
        return crossings;
    arena_t *scratch = arena_open(arena);
    jobs_t jobs = {0};
    add_jobs(scratch, &jobs, tree->nodes, 0, 0);
    search_t search = {tree, LEAST_DEPTH * v3_largest(v3_sub(tree->nodes->high, tree->nodes->low)), jobs.items};
    parallel_for(arena, jobs.count, 4, run_jobs, &search);
    for (int j = 0; j < jobs.count; j++)
        if (!jobs.items[j].done) {
            jobs.items[j].room = jobs.items[j].count;
            jobs.items[j].found = NEW(scratch, crossing_t, jobs.items[j].count);
        }
    parallel_for(arena, jobs.count, 4, run_jobs, &search);
    for (int j = 0; j < jobs.count; j++)
        for (int i = 0; i < jobs.items[j].count; i++)
            PUSH(arena, crossings, jobs.items[j].found[i]);
    arena_close(scratch);
    return crossings;
}
