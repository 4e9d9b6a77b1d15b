// A solid summed up as balls along its middle, linked where their regions touch. A limb is a run of them.
#pragma once

#include "geom/solid.h"

enum { MOST_NODES = 160 };

typedef struct {
    vec3 centre;
    float radius;
    vec3 centroid; // of the node's region: the cells nearer to its ball than to any other
    vec3 far_end;  // the place in the region that lies farthest out along its limb
    float volume, area;
    int parent; // the next node on the way to the root; -1 for the root
} ball_t;

typedef struct {
    ball_t *nodes;
    int count, root; // the root is the most central node
    uint8_t *owner;  // for each cell of the solid, 1 + its node
    // The rest are count x count.
    float *throat;   // the radius of the widest passage between two regions; 0 where they are not linked
    float *distance; // along the cheapest route, which keeps to the middle and shuns glancing contacts
    float *cost;     // of that route
    uint8_t *next;   // its first step
} limb_graph_t;

// The graph is connected: loose pieces are bridged.
limb_graph_t limb_graph_build(arena_t *arena, const solid_t *solid);

static inline float graph_distance(const limb_graph_t *graph, int from, int to)
{
    return graph->distance[from * graph->count + to];
}

static inline bool graph_linked(const limb_graph_t *graph, int a, int b)
{
    return graph->throat[a * graph->count + b] > 0;
}

// The node whose region holds the point, or else whose ball is nearest.
int graph_node_at(const limb_graph_t *graph, const solid_t *solid, vec3 point);

// Lengthens a list of nodes by all that are linked to them through nodes whose share is over a tenth, and sets those
// shares to 0. Returns the new count. `from`, unless NULL, is given the node that each was reached from.
int graph_flood(const limb_graph_t *graph, float *shares, int *nodes, int count, int *from);

// How surely, from 0 to 1, `outer` lies beyond `inner` as seen from the root.
float graph_beyond(const limb_graph_t *graph, int inner, int outer);
