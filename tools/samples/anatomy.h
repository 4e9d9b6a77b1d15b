// The tables that describe a sample, in metres, in its rest pose. They hold the middle and the left side (+X): a row
// on a left joint, or off the middle of a middle joint, is mirrored.
#pragma once

#include "samples/sample.h"

#define TABLE(type)                                                                                                    \
    struct {                                                                                                           \
        const type *items;                                                                                             \
        int count;                                                                                                     \
    }

typedef struct {
    float x, y, z;
} triple_t;

typedef struct {
    float x, y, z, radius;
} ball_t;

// Colours are 0xRRGGBB in sRGB.
typedef struct {
    unsigned colour;
    unsigned belly;   // on the underside; 0 for none
    float belly_line; // how far up the belly reaches, from -1 (not at all) through 0 (half way) to 1
    unsigned mark;    // of bands that repeat along a chain or lump; 0 for none
    float mark_pitch; // metres from one to the next
    float mark_width; // as a share of the pitch
    float mark_taper; // how fast they narrow down the flanks: 0 gives rings, 1 diamonds
} coat_t;

enum { MOST_KNOTS = 16 };

// Joints in a row, with a tapered capsule on each bone.
typedef struct {
    role_t first, parent;
    const coat_t *coat;       // NULL for joints without flesh of their own
    float blend;              // metres over which it melts into what came before
    triple_t thin;            // squashes it along this direction, by the share that is its length
    ball_t knots[MOST_KNOTS]; // the joints, then the last bone's tip; ends at a radius of 0
} chain_t;

typedef enum {
    ADD,
    CARVE, // takes away from all that came before
    PAINT, // only colours, with `blend` as the width of its edge
} effect_t;

// A tapered capsule that moves with one bone.
typedef struct {
    role_t bone;
    effect_t effect;
    const coat_t *coat;
    float blend; // 0 joins it to the row above with no fillet, and both melt into the rest as one
    ball_t from, to;
    triple_t thin;
} lump_t;

// Rows that are present or absent together. Chains are laid down before lumps.
typedef struct {
    int piece;
    unsigned with, without; // WEAR_ bits that must be set, and clear
    TABLE(chain_t) chains;
    TABLE(lump_t) lumps;
} section_t;

// A separate mesh. The first is the body, which gets the triangles that the others leave.
typedef struct {
    const char *name;
    float cell;  // metres: the coarsest grid that keeps its finest feature
    float share; // of the triangles
} piece_t;

// Joints of a chain that rock in the test clip, by degrees * (bias + sin(2 pi (time + phase - lag * joint))).
typedef struct {
    role_t first;
    int count;
    triple_t degrees; // about the world's axes; mirrored on the right
    float bias, phase, lag;
    float right_phase; // added on the right: 0.5 to alternate
} swing_t;

// A joint's turn about +Y, in degrees, with `coil` at 0 and at 1.
typedef struct {
    role_t joint;
    float relaxed, coiled;
} bend_t;

typedef struct {
    const char *name;
    plan_t plan;
    bool lopsided; // nothing is mirrored
    TABLE(piece_t) pieces;
    TABLE(section_t) sections;
    TABLE(swing_t) swings;
    TABLE(bend_t) bends;
} anatomy_t;

extern const anatomy_t PERSON, FOX, ANT, SPIDER, BIRD, SNAKE, SHARK, FLAG, PLANT, MUG;

const anatomy_t *anatomy_of(sample_kind_t kind);

// clang-format off
#define ROWS(table) {table, COUNT_OF(table)}
#define NO_ROWS {NULL, 0}
#define ROUND {0, 0, 0}

#define NO_PARENT {.part = PART_NONE}
#define SPINE(i) {.part = PART_SPINE, .index = (i)}
#define NECK(i) {.part = PART_NECK, .index = (i)}
#define HEAD {.part = PART_HEAD}
#define JAW {.part = PART_JAW}
#define EYE {.part = PART_EYE, .side = SIDE_LEFT}
#define TAIL(i) {.part = PART_TAIL, .index = (i)}
#define CLAVICLE {.part = PART_CLAVICLE, .side = SIDE_LEFT}
#define ARM(i) {.part = PART_ARM, .side = SIDE_LEFT, .index = (i)}
#define FINGER(finger) {.part = PART_ARM, .side = SIDE_LEFT, .digit = (finger) + 1}
#define LEG(which, i) {.part = PART_LEG, .pair = (which), .side = SIDE_LEFT, .index = (i)}
#define WING(i) {.part = PART_WING, .side = SIDE_LEFT, .index = (i)}
#define FIN(which, i) {.part = PART_FIN, .pair = (which), .side = SIDE_LEFT, .index = (i)}
// The mirror image of an extra chain takes the next number.
#define EXTRA(chain, i) {.part = PART_EXTRA, .pair = (chain), .index = (i)}

#define PLAIN(rgb) (&(const coat_t){.colour = (rgb)})
#define SPHERE(x, y, z, r) {x, y, z, r}, {x, y, z, r}, ROUND

// An eyeball's joint, and its four lumps. It looks along the level unit vector (dx, 0, dz).
#define EYE_CHAIN(x, y, z, r, dx, dz) \
    {EYE, HEAD, NULL, 0, ROUND, {{x, y, z, r}, {(x) + (r) * (dx), y, (z) + (r) * (dz), r}}}
#define EYE_SPOT(rgb, x, y, z, r, dx, dz, size) \
    {EYE, PAINT, PLAIN(rgb), (r) / 20, SPHERE((x) + (r) * (dx), y, (z) + (r) * (dz), (r) * (size))}
#define EYE_LUMPS(white, iris, x, y, z, r, dx, dz) \
    {EYE, ADD, PLAIN(white), (r) / 20, SPHERE(x, y, z, r)}, \
    EYE_SPOT(iris, x, y, z, r, dx, dz, 0.62), \
    EYE_SPOT(0x101014, x, y, z, r, dx, dz, 0.38), \
    EYE_SPOT(0xffffff, x, (y) + 0.3 * (r), z, r, dx, dz, 0.15)
// Defines `eye_chains` and `eye_lumps`.
#define EYES(white, iris, ...) \
    static const chain_t eye_chains[] = {EYE_CHAIN(__VA_ARGS__)}; \
    static const lump_t eye_lumps[] = {EYE_LUMPS(white, iris, __VA_ARGS__)}
// clang-format on
