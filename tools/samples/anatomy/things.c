// What is not a creature: two things that only bend, and one that should not.
#include "samples/anatomy.h"

static const coat_t cloth = {.colour = 0x2a9d8f}, stem = {.colour = 0x4f9d48}, petal = {.colour = 0xf4c430},
                    glaze = {.colour = 0x3b82d0}, clay = {.colour = 0xf4ead8};

// clang-format off
static const chain_t flag_chains[] = {
    {SPINE(0), NO_PARENT, NULL, 0, ROUND,
     {{0, .3, 0, .01}, {.18, .3, 0, .01}, {.36, .3, 0, .01}, {.54, .3, 0, .01}, {.72, .3, 0, .01}, {.9, .3, 0, .01}}},
};

// Upright strips, so flat and so close that they make one sheet.
#define STRIP(bone, x) {SPINE(bone), ADD, &cloth, 0, {x, .04, 0, .04}, {x, .56, 0, .04}, {0, 0, .75}}
#define STRIPS(bone, x) STRIP(bone, x), STRIP(bone, (x) + .02), STRIP(bone, (x) + .04)
#define PANEL(bone) STRIPS(bone, .18 * (bone) + .02), STRIPS(bone, .18 * (bone) + .08), STRIPS(bone, .18 * (bone) + .14)
static const lump_t flag_lumps[] = {
    {SPINE(0), ADD, &clay, .004, {0, 0, 0, .024}, {0, .6, 0, .024}, ROUND},
    PANEL(0), PANEL(1), PANEL(2), PANEL(3), PANEL(4),
    {SPINE(2), PAINT, &petal, .004, {.13, .3, 0, .1}, {1, .3, 0, .1}, ROUND},
};

static const swing_t flag_swings[] = {{SPINE(1), 4, {0, 18, 0}, 0, 0, .2, 0}};

static const chain_t plant_chains[] = {
    {SPINE(0), NO_PARENT, &stem, .01, ROUND,
     {{0, .022, 0, .022}, {.012, .17, 0, .019}, {.005, .33, 0, .017}, {-.012, .49, 0, .015}, {-.01, .64, .01, .013},
      {0, .78, .04, .013}}},
};

#define PETAL(x, y) {SPINE(4), ADD, &petal, .004, {0, .78, .05, .018}, {x, .78 + (y), .055, .032}, {0, 0, .65}}
static const lump_t plant_lumps[] = {
    {SPINE(1), ADD, &stem, .008, {.012, .22, 0, .016}, {.09, .28, 0, .042}, {0, 0, .7}},
    {SPINE(1), ADD, &stem, 0, {.09, .28, 0, .042}, {.17, .32, 0, .016}, {0, 0, .7}},
    {SPINE(2), ADD, &stem, .008, {0, .39, 0, .016}, {-.08, .45, 0, .038}, {0, 0, .7}},
    {SPINE(2), ADD, &stem, 0, {-.08, .45, 0, .038}, {-.15, .49, 0, .016}, {0, 0, .7}},
    PETAL(0, .08), PETAL(.069, .04), PETAL(.069, -.04), PETAL(0, -.08), PETAL(-.069, -.04), PETAL(-.069, .04),
    {SPINE(4), ADD, PLAIN(0x6e3f1c), .004, {0, .78, .06, .036}, {0, .78, .06, .036}, {0, 0, .4}},
};

static const swing_t plant_swings[] = {{SPINE(1), 4, {0, 0, 6}, 0, 0, .08, 0}};

static const chain_t mug_chains[] = {
    {SPINE(0), NO_PARENT, NULL, 0, ROUND, {{0, .003, 0, .01}, {0, .008, 0, .01}}},
};

static const lump_t mug_lumps[] = {
    {SPINE(0), ADD, &glaze, .002, {0, .008, 0, .04}, {0, .092, 0, .043}, {0, .8, 0}},
    {SPINE(0), ADD, &glaze, .005, {.04, .078, 0, .006}, {.064, .078, 0, .006}, ROUND},
    {SPINE(0), ADD, &glaze, 0, {.064, .078, 0, .006}, {.075, .062, 0, .006}, ROUND},
    {SPINE(0), ADD, &glaze, 0, {.075, .062, 0, .006}, {.069, .039, 0, .006}, ROUND},
    {SPINE(0), ADD, &glaze, 0, {.069, .039, 0, .006}, {.04, .024, 0, .006}, ROUND},
    {SPINE(0), CARVE, &clay, .002, {0, .017, 0, .034}, {0, .12, 0, .038}, {0, .8, 0}},
};

static const swing_t mug_swings[] = {{SPINE(0), 1, {0, 0, 10}, 0, 0, 0, 0}};
// clang-format on

static const piece_t flag_piece[] = {{"body", .008, 0}}, plant_piece[] = {{"body", .004, 0}},
                     mug_piece[] = {{"body", .002, 0}};
static const section_t flag[] = {{0, 0, 0, ROWS(flag_chains), ROWS(flag_lumps)}},
                       plant[] = {{0, 0, 0, ROWS(plant_chains), ROWS(plant_lumps)}},
                       mug[] = {{0, 0, 0, ROWS(mug_chains), ROWS(mug_lumps)}};

const anatomy_t FLAG = {"flag", PLAN_CHAIN, true, ROWS(flag_piece), ROWS(flag), ROWS(flag_swings), NO_ROWS};
const anatomy_t PLANT = {"plant", PLAN_CHAIN, true, ROWS(plant_piece), ROWS(plant), ROWS(plant_swings), NO_ROWS};
const anatomy_t MUG = {"mug", PLAN_CHAIN, true, ROWS(mug_piece), ROWS(mug), ROWS(mug_swings), NO_ROWS};
