// The eight checks of a mesh's soundness: how many of each fault a scene has, and where.
#pragma once

#include "doc/gather.h"

// What one fault is, and what is excused as an artist's intent.
typedef enum {
    FAULT_HOLES,              // a loop of border edges, or a crack. Excused: cuffs, sockets, rims and buried ends.
    FAULT_NON_MANIFOLD,       // an edge with over two faces of one object. Excused: cards with a face on each side.
    FAULT_FLIPPED,            // a triangle that faces inward, or against its neighbours
    FAULT_INTERNAL,           // a piece sealed inside another. Excused: eyes, teeth and what lies in a cavity.
    FAULT_DEGENERATE,         // a triangle that has no area, or repeats another
    FAULT_SELF_INTERSECTIONS, // a place where a piece passes through itself. Excused: where two pieces overlap.
    FAULT_LOOSE,              // a tiny piece that touches nothing. Excused: one with a material or a name for it.
    FAULT_THIN,               // a sheet that vanishes from behind, or a wall of next to no thickness. Excused: cards.
    FAULT_KINDS,
} fault_kind_t;

typedef struct {
    vec3 place;       // world space
    int first, count; // its run of the list's `triangles`
} fault_t;

typedef struct {
    LIST(fault_t) faults; // `faults.count` is the check's count
    LIST(int) triangles;  // of the gathered soup; for a hole, those round it
    int excused;
} fault_list_t;

typedef struct {
    fault_list_t of[FAULT_KINDS];
    int pieces;       // that hang together across edges
    int border_edges; // 0 if every piece is closed
} integrity_t;

// "holes", "non_manifold" and so on.
const char *fault_id(fault_kind_t kind);

// Fails if no triangle has any area.
integrity_t integrity_check(arena_t *arena, const document_t *document, const gathered_t *gathered);
