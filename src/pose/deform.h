// Moves a scene's vertices into a pose, as a viewer does: morph targets, then the skin or the node's transform.
#pragma once

#include "pose/pose.h"

typedef struct deformer deformer_t;

// Does the unpacking once, for any number of poses. The document and `gathered` must outlive it.
deformer_t *deformer_create(arena_t *arena, const document_t *document, const gathered_t *gathered);

// Fills a point for each of the gathered soup's. Allocates nothing; one deformer serves one thread at a time.
void deform_points(deformer_t *deformer, const pose_t *pose, vec3 *points);

// Each node's world matrix in the pose that was last deformed.
const mat4 *deformer_worlds(const deformer_t *deformer);

// Turns a direction for each point from its mesh's space into that pose, in place. They come out of unit length.
void deform_directions(const deformer_t *deformer, bool are_normals, vec3 *directions);
