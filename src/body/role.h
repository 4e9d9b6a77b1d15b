// What a joint is for, whatever it is called. Everything that needs to know a body works from roles.
#pragma once

#include <stdbool.h>

typedef enum {
    PART_NONE,     // a joint of a foreign rig
    PART_ROOT,     // root: weightless, on the ground
    PART_SPINE,    // spine[i]: spine[0] is the pelvis
    PART_NECK,     // neck[i]
    PART_HEAD,     // head
    PART_JAW,      // jaw
    PART_EYE,      // eye.left
    PART_TAIL,     // tail[i]
    PART_CLAVICLE, // clavicle[pair].left: carries arm[pair], or a front leg
    PART_ARM,      // arm[pair].left[i]: upper arm, forearm, hand
    PART_LEG,      // leg[pair].left[i]: thigh, shin, foot, toes; a tentacle has more
    PART_WING,     // wing[pair].left[i]
    PART_FIN,      // fin[pair].left[i]
    PART_EXTRA,    // extra[chain][i]: an ear, a trunk, a ponytail, a cape
    PART_COUNT,
} part_t;

typedef enum { SIDE_MIDDLE, SIDE_LEFT, SIDE_RIGHT } side_t; // the creature's own

typedef enum {
    USE_BONE,
    USE_END,    // a weightless marker at the tip of a chain: head.end, leg[0].left.end, arm[0].left.digit[1].end
    USE_TWIST,  // takes part of bone `index`'s roll: arm[0].left[1].twist[0]
    USE_SOCKET, // a weightless attachment point on bone `index`: arm[0].left[2].socket
    USE_LINK,   // a weightless joint that a naming puts between bone `index` and its limbs: spine[0].link
} use_t;

typedef struct {
    part_t part;
    int pair; // of limbs, from the front; or which extra chain
    side_t side;
    int digit; // 0 on the limb itself, else 1 + the finger or toe: arm[0].left.digit[0][i] is the thumb
    int index; // along the chain, from the body outwards; an end marker has the index after the last bone's
    use_t use;
    int twist; // which twist joint of the bone
} role_t;

typedef struct {
    char text[64];
} role_text_t;

role_text_t role_text(role_t role); // "none" for PART_NONE
bool role_parse(const char *text, role_t *role);
bool role_equal(role_t a, role_t b);

// Whether motion turns it: a bone of the body, and no root, marker, socket or twist joint.
static inline bool role_is_posed(role_t role)
{
    return role.use == USE_BONE && role.part != PART_NONE && role.part != PART_ROOT;
}

static inline bool same_chain(role_t a, role_t b)
{
    return a.part == b.part && a.pair == b.pair && a.side == b.side && a.digit == b.digit;
} // compares what the text shows, so not the index of an end marker
