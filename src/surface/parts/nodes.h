// Edits to the hierarchy that leave every vertex where it is.
#pragma once

#include "doc/tree.h"

mat4 node_world_now(const document_t *document, int node);                // the identity for -1
bool node_hangs_from(const document_t *document, int node, int ancestor); // or is that one

// The name, with a number if a node has it already.
const char *node_free_name(arena_t *arena, const document_t *document, const char *name);

// Gives a node that no clip moves a parent, or none, and this world matrix. `scenes_follow` afterwards.
void node_hang(arena_t *arena, document_t *document, int node, int parent, const mat4 *world);

// Gives a node a mesh that no other has. An old one that no other node shows is replaced.
void node_give_mesh(arena_t *arena, document_t *document, int node, mesh_t mesh);

// Moves the origin of a node that has a mesh and no skin, and whose children no clip moves.
void node_move_origin(arena_t *arena, document_t *document, int node, vec3 origin);

// Makes the clips that morph one node morph another too.
void node_share_morphs(arena_t *arena, document_t *document, int from, int to);
