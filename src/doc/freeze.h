// Freezing objects: their rest shape goes into their vertices, and their nodes come to lie at the origin.
#pragma once

#include "doc/document.h"

// For each mesh, how many nodes show it.
int *mesh_users(arena_t *arena, const document_t *document);

// Changes one node's mesh and no other's, at most once a node, and keeps count in `users`.
void node_set_mesh(arena_t *arena, document_t *document, int *users, int node, mesh_t mesh);

// Takes the `chosen` nodes' meshes off them, with the channels that morph those. A mesh that this leaves unused goes.
void nodes_drop_meshes(arena_t *arena, document_t *document, const bool *chosen);

// Freezes the `chosen` nodes' meshes, and takes their skins off. Each ends on a node of its own with only identities
// above it: a new one, where a camera, a light, a clip or a child needs the old one's transform. Returns, for each
// chosen node, the one that now has its mesh.
const int *freeze_objects(arena_t *arena, document_t *document, const bool *chosen);
