// What the searches for a character's gear share. Each takes parts from what is still the body.
#pragma once

#include "body/skeleton.h"
#include "surface/parts/partition.h"

// Triangles that hang together.
typedef struct {
    int *triangles;
    int count;
    float area;
    extent_t extent;
} piece_t;
typedef LIST(piece_t) pieces_t;

// Of the triangles that are `chosen`; NULL chooses the body's.
pieces_t body_pieces(arena_t *arena, const partition_t *partition, const bool *chosen);

float piece_triangle_area(const partition_t *partition, int triangle); // its area
vec3 piece_triangle_middle(const partition_t *partition, int triangle);

int add_gear(arena_t *arena, partition_t *partition, const char *name, vec3 pivot);
void give_piece(partition_t *partition, const piece_t *piece, int part);

// The character, by its own rig or by one that is thrown away.
typedef struct {
    skeleton_t skeleton;
    const int *joint_of; // for each triangle, the joint that moves it most, or -1
    float height;        // along its up
    pieces_t pieces;
    bool guessed; // the rig is thrown away, and its weights may stray
} wearer_t;

// The bone of the body that a joint hangs from: a hand for a finger, a socket or a sword's own joint.
int carrying_bone(const wearer_t *wearer, int joint);

// The share of a piece's area that a bone carries; with `by_socket`, through a joint that has no other use.
float carried_share(const partition_t *partition, const wearer_t *wearer, const piece_t *piece, int bone,
                    bool by_socket);

// Whether the name of the piece's object or material has one of these words.
bool piece_is_called(const partition_t *partition, const piece_t *piece, const char *const *words);

extern const char *const hat_words[];

void take_base(arena_t *arena, partition_t *partition);
void take_held(arena_t *arena, partition_t *partition, const wearer_t *wearer);
void take_hat(arena_t *arena, partition_t *partition, const wearer_t *wearer);
