// Creatures whose true joints and weights are known, for tests, demos and benchmarks.
// Metres, +Y up, facing +Z, with the lowest point at y = 0.
#pragma once

#include "body/skeleton.h"
#include "geom/soup.h"
#include "skin/weights.h"

// The creatures have their plan's number, so a plan_t below PLAN_CHAIN casts to its sample.
typedef enum {
    SAMPLE_BIPED,      // a person
    SAMPLE_QUADRUPED,  // a fox
    SAMPLE_HEXAPOD,    // an ant
    SAMPLE_OCTOPOD,    // a spider
    SAMPLE_AVIAN,      // a bird with spread wings
    SAMPLE_SERPENTINE, // a snake with an open mouth
    SAMPLE_AQUATIC,    // a shark
    SAMPLE_FLAG,       // a chain along +X from its pole edge
    SAMPLE_PLANT,      // a chain up from its foot
    SAMPLE_MUG,        // nothing that a rig suits; it has one joint
    SAMPLE_COUNT,
} sample_kind_t;

// What the biped may wear, as bits.
enum {
    WEAR_MITTENS = 1U << 0U, // in place of fingers
    WEAR_HAT = 1U << 1U,     // a separate piece, rigid on the head
    WEAR_SWORD = 1U << 2U,   // a separate piece, rigid on the right hand
    WEAR_PONYTAIL = 1U << 3U,
    WEAR_ROBE = 1U << 4U, // fills the gap between the legs, down to the ankles
};

// Start from `sample_defaults`. What a body has no use for is ignored.
typedef struct {
    float leg_length, arm_length, neck_length, tail_length; // factors, 0.5 to 2; wings and fins count as arms
    float girth, head_size;                                 // factors from 0.5, to 1.5 and to 2
    float arm_angle; // degrees below level: 0 is a T pose, 45 an A pose, and at 85 the upper arms merge with the ribs
    float stride;    // 0 at rest, 1 at the widest moment of the test clip
    float coil;      // 0 for a snake in a gentle wave, 1 for a flat spiral
    int triangles;   // met to within a few percent, from 2,000 up
    unsigned wear;
} sample_options_t;

// A run of triangles that shares no point with the others: "body", "eyes", "hat" or "sword".
typedef struct {
    const char *name;
    int first_triangle, triangle_count;
    int first_point, point_count;
} sample_piece_t;

typedef struct {
    sample_kind_t kind;
    soup_t soup;         // closed shells, wound outwards, with no seams
    skeleton_t skeleton; // roles, positions and tips, with end markers, but no names or axes
    weights_t weights;   // four slots for each of the soup's points
    LIST(sample_piece_t) pieces;
    const struct field **fields; // the solid that each piece is the surface of
} sample_t;

sample_options_t sample_defaults(void);
const char *sample_name(sample_kind_t kind); // the plan's name, or "flag", "plant" or "mug"
sample_t sample_make(arena_t *arena, sample_kind_t kind, const sample_options_t *options);

// Metres from the point to the nearest piece's surface, roughly, and negative inside. Far away, just large.
float sample_distance(const sample_t *sample, vec3 point);
