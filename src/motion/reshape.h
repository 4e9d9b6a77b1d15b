// Moves the skin into a stance with its volume kept: dual quaternions (Kavan and others, 2008), with the bulge that
// they leave at a bent joint taken back (after Kim and Han, 2014).
#pragma once

#include "motion/stance.h"

// For each of the stance's points, in world space.
typedef struct {
    vec3 *points;
    quat *turns;
} reshaped_t;

// A point with no weights stays. Points that coincide, and have much the same weights, still do.
reshaped_t reshape_skin(arena_t *arena, const stance_t *stance, const soup_t *soup, rig_weights_t weights);

// The share of the new surface that is in triangles drawn out to several times their length: webs between parts that
// were joined where they touched.
float reshape_webbing(const soup_t *soup, const reshaped_t *shape);

// Gives the gathered skinned meshes, whose vertices are in world space, their new shape. Normals, tangents and morph
// targets turn with their vertices. Returns, for each node, whether it was reshaped.
const bool *reshape_meshes(arena_t *arena, document_t *document, const gathered_t *gathered, const reshaped_t *shape);
