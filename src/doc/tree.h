// The hierarchy of a document's nodes: what follows from their parents, and the edits that change it.
#pragma once

#include "doc/document.h"

// Every array but `order` has an entry a node.
typedef struct {
    const int *order; // depth first, siblings by rank
    int count;        // of `order`; fewer than the nodes if some lie on or under a cycle
    const int *depth; // 0 for a root
    const int *root;
    const mat4 *world;
    const bool *shown; // in the document's scene
} tree_t;

tree_t tree_of(arena_t *arena, const document_t *document);

// For each node, whether any skin has it as a joint.
bool *nodes_in_skins(arena_t *arena, const document_t *document);

// For each node, whether a clip translates, rotates or scales it.
bool *nodes_in_clips(arena_t *arena, const document_t *document);

// Sets a node's local transform. Shear takes two nodes, so it gets a new parent; `scenes_follow` afterwards.
void node_set_matrix(arena_t *arena, document_t *document, int node, const mat4 *local);

// Puts the joints of each skin under one root, adding a node where they are not; `scenes_follow` afterwards.
void skins_join_roots(arena_t *arena, document_t *document);

// Lists the scenes' roots afresh once nodes have changed parents. Each scene shows all that it did in `before`, whose
// nodes have the same indices, and the joints of its skins.
void scenes_follow(arena_t *arena, document_t *document, const document_t *before);

// Makes the document's scene show every node.
void scene_show_all(arena_t *arena, document_t *document);
