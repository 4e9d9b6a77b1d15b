// Which of a scene's triangles make which part, before the document is changed to match. All is in world space.
#pragma once

#include "base/findings.h"
#include "body/hints.h"
#include "doc/gather.h"
#include "geom/surface.h"
#include "math/extent.h"

typedef struct {
    const char *name;
    int parent;         // another part; -1 for the body
    int node;           // the object that it is in the file already, or -1
    node_part_t motion; // with MOVE_NONE, it gets no mark in the document: a character's body
    vec3 pivot;
    bool pivot_pinned, parent_pinned; // by a hint, which wins over the file's origin and hierarchy
    bool name_pinned;
} planned_part_t;

typedef struct {
    const document_t *document;
    gathered_t gathered;
    surface_t surface;
    LIST(planned_part_t) parts; // part 0 is the body
    int *part_of;               // for each of the soup's triangles
} partition_t;

// One fixed body with every triangle, on the middle of its underside.
partition_t partition_whole(arena_t *arena, const document_t *document);

bool document_has_parts(const document_t *document);

// Each of these takes parts from the body of a whole partition.
void partition_as_saved(arena_t *arena, partition_t *partition);
void partition_mechanism(arena_t *arena, partition_t *partition, const hints_t *hints, findings_t *findings);
void partition_gear(arena_t *arena, partition_t *partition);

// Adds the parts that hints mark out, and no others. `partition_mechanism` does that itself.
void partition_add_hinted(arena_t *arena, partition_t *partition, const hints_t *hints);

// Applies all else that the hints say. Fails on one that matches no part.
void partition_correct(arena_t *arena, partition_t *partition, const hints_t *hints);

// Returns the new part's index. A name that another part has gets a number.
int partition_add(arena_t *arena, partition_t *partition, planned_part_t part);
int partition_find(const partition_t *partition, const char *name); // or -1

extent_t part_extent(const partition_t *partition, int part); // NO_EXTENT if it is empty
vec3 part_underside(const partition_t *partition, int part);  // the middle of what it stands on

static inline int node_of_triangle(const partition_t *partition, int triangle)
{
    return partition->gathered.spans[span_of_triangle(&partition->gathered, triangle)].node;
}

static inline vec3 corner_place(const partition_t *partition, int corner)
{
    return partition->gathered.soup.points[partition->gathered.soup.corners[corner]];
}
