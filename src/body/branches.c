// After TEASAR (Sato et al. 2000): take the best way out, cover what it accounts for, and repeat.
#include "body/branches.h"

#define BODY_SHARE 0.3f    // a branch ends at the first of two nodes in a row with less
#define SOCKET_DEPTH 0.75f // and begins this many radii from that node's centre

static int step_toward(const limb_graph_t *graph, int from, int to)
{
    return graph->next[from * graph->count + to];
}

// Leaves out the balls that would make the line double back at either end.
curve_t trace_route(const limb_graph_t *graph, const solid_t *solid, vec3 from, vec3 to)
{
    const int first = graph_node_at(graph, solid, from), last = graph_node_at(graph, solid, to);
    curve_t curve = {{from}, 1};
    for (int at = step_toward(graph, first, last); at != last; at = step_toward(graph, at, last)) {
        const ball_t *node = &graph->nodes[at];
        if (lesser(v3_distance(node->centre, from), v3_distance(node->centre, to)) > node->radius)
            curve_add(&curve, node->centre);
    }
    curve_add(&curve, to);
    curve_smooth(&curve);
    return curve;
}

static bool ends_branch(const limb_graph_t *graph, const branch_search_t *search, int node)
{
    return node == search->root ||
           greater(search->shares[node], search->shares[step_toward(graph, node, search->root)]) < BODY_SHARE;
}

static float worth_from(const limb_graph_t *graph, const branch_search_t *search, const bool *covered, int tip)
{
    const ball_t *nodes = graph->nodes;
    float worth = search->shares[tip] * v3_distance(nodes[tip].centre, nodes[tip].far_end);
    for (int at = tip; !ends_branch(graph, search, at) && !covered[at];) {
        const int next = step_toward(graph, at, search->root);
        const float step = v3_distance(nodes[at].centre, nodes[next].centre);
        worth += search->shares[at] * greater(step - greater(nodes[next].radius - nodes[at].radius, 0), 0);
        at = next;
    }
    return worth;
}

static void follow(const limb_graph_t *graph, const branch_search_t *search, bool *covered, branch_t *branch)
{
    const ball_t *nodes = graph->nodes;
    int path[MOST_NODES], count = 0;
    int at = branch->tip;
    for (; !ends_branch(graph, search, at); at = step_toward(graph, at, search->root)) {
        branch->forked = branch->forked || covered[at];
        path[count++] = at;
    }
    branch->base = at;
    const vec3 first = count ? nodes[path[count - 1]].centre : nodes[at].far_end;
    const float socket = lesser(SOCKET_DEPTH * nodes[at].radius, 0.9f * v3_distance(nodes[at].centre, first));
    curve_add(&branch->curve, v3_step(nodes[at].centre, v3_toward(nodes[at].centre, first), socket));
    covered[branch->tip] = true;
    while (count--) {
        const ball_t *node = &nodes[path[count]];
        curve_add(&branch->curve, node->centre);
        for (int n = 0; n < graph->count; n++)
            covered[n] = covered[n] || graph_distance(graph, n, path[count]) <= node->radius + search->breadth;
    }
    curve_add(&branch->curve, nodes[branch->tip].far_end);
    curve_smooth(&branch->curve);
}

int find_branches(const limb_graph_t *graph, const branch_search_t *search, branch_t *branches, int most)
{
    bool covered[MOST_NODES] = {false};
    int count = 0;
    for (; count < most; count++) {
        branch_t best = {.tip = -1, .worth = search->least_worth};
        for (int n = 0; n < graph->count; n++) {
            const float worth =
                covered[n] || search->shares[n] < BODY_SHARE ? 0 : worth_from(graph, search, covered, n);
            if (worth > best.worth) {
                best.tip = n;
                best.worth = worth;
            }
        }
        if (best.tip < 0)
            break;
        follow(graph, search, covered, &best);
        branches[count] = best;
    }
    return count;
}
