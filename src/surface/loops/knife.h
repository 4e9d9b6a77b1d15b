// A scene's faces, to be cut. No old point moves, and each new corner lies on the face that it was cut from.
#pragma once

#include "doc/rework.h"
#include "geom/key_table.h"

#include <assert.h>

// What the knife knows of a face, beside the rework's own.
typedef struct {
    int first_triangle, triangle_count; // of the soup, that the uncut face had
    int next;                           // another piece of that face, or -1
} piece_t;

typedef struct {
    int weld;    // the first point that lies at the same place
    float slack; // of that first point: a plane this near goes through it, rather than leave a sliver
} knife_point_t;

typedef struct {
    arena_t *arena;
    const soup_t *soup;
    rework_t rework;
    LIST(piece_t) pieces;       // one a face
    LIST(knife_point_t) points; // one a point
    int whole_count;            // the first so many faces each begin the list of an uncut face's pieces
} knife_t;

typedef LIST(int) face_list_t;

// Where a cut meets the net of edges: between two welded points, the lower first, or on one, which is then both.
typedef struct {
    int from, to;
    float share;
    bool chosen;
} notch_t;

typedef struct {
    key_table_t table; // numbers the items by their `notch_key`
    notch_t *items;
} notches_t;

knife_t knife_of(arena_t *arena, const document_t *document, const gathered_t *gathered);

// Puts a point at each chosen notch, and splits each of the faces that has two.
void knife_cut(knife_t *knife, face_list_t faces, const notches_t *notches);

// The welded point at a face's k-th corner, counting on past the last.
static inline int face_point(const knife_t *knife, int face, int k)
{
    const work_face_t *own = &knife->rework.faces.items[face];
    assert(own->size >= 3);
    return knife->points.items[knife->rework.corners.items[own->first_corner + k % own->size].point].weld;
}

static inline vec3 knife_place(const knife_t *knife, int point)
{
    return knife->rework.points.items[point].position;
}

static inline vec3 notch_place(const knife_t *knife, const notch_t *notch)
{
    return v3_lerp(knife_place(knife, notch->from), knife_place(knife, notch->to), notch->share);
}

static inline uint64_t notch_key(int a, int b)
{
    return (uint64_t)(a < b ? a : b) << 32U | (uint64_t)(a < b ? b : a);
}

// Its number, or -1.
int notch_find(const notches_t *notches, int a, int b);
