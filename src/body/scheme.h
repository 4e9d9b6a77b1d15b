// Conventions for naming joints, as data: what each calls a role, and which joints it has.
#pragma once

#include "body/skeleton.h"

typedef enum { NAMES_AUTO, NAMES_MIXAMO, NAMES_TRIPO, NAMES_PLAIN, NAMES_COUNT } names_t;

extern const char *const names_choices[NAMES_COUNT + 1]; // ends with NULL

// `role` is matched against a role's text. `*` stands for a word or a number, and a pattern that starts with a dot
// need match only the end. In `name`, these are replaced:
//
//   {i} {I}  the index, from 0 and from 1          {j}  the joint's number
//   {n} {m}  the index and one less, unless 0      {T}  which twist joint, from 1
//   {P} {p}  the pair from 1; unless the first     {b}  the name of the bone that a marker, twist or socket serves
//   {S} {s}  Left, left                            {L}  L or R
//   {F} {f}  Thumb, thumb                          {D}  the digit, from 1
//   {w}      front_, middle_ or hind_              {r}  the pair among limbs of all kinds, from 0
//   {d}      the place in its limb, clavicle included, or in the neck and head, from 0
typedef struct {
    const char *role, *name;
    unsigned plans; // a bit for each plan that the rule holds for; 0 for all
} name_rule_t;

typedef struct {
    const name_rule_t *rules; // the first that matches is used; the last has a NULL role and matches all
    bool as_biped;            // other plans' limbs take the names of the nearest human ones
    bool level_head;          // see `orient_joints`
    bool root, twist;         // it always has these joints
    bool no_fingers, no_markers;
    bool no_extras;    // nor a jaw or eyes
    bool twist_chains; // a bone has two twist joints, one under the other
    bool pelvis_link;  // the legs hang from a joint of their own
    int neck_joints;   // 0 for any number
} scheme_t;

// One scheme for bipeds, and one for the other plans.
typedef struct {
    scheme_t biped, other;
} convention_t;

const scheme_t *scheme_for(names_t names, plan_t plan);
