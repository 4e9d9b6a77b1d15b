// A snake, 2.3 m long, tabled straight, with its head raised and its mouth open.
#include "samples/anatomy.h"

static const coat_t scales = {0x4f9d48, 0xf0e2a0, -.35, 0x1f4f33, .1, .85, 1},
                    face = {.colour = 0x4f9d48, .belly = 0xe2808a, .belly_line = -.6},
                    chin = {.colour = 0xe2808a, .belly = 0xf0e2a0, .belly_line = .6}, ivory = {.colour = 0xfffdf4};

// clang-format off
static const chain_t chains[] = {
    {SPINE(0), NO_PARENT, &scales, .001, ROUND,
     {{0, .055, 0, .055}, {0, .055, .1, .055}, {0, .055, .2, .055}, {0, .054, .3, .054}, {0, .053, .4, .053},
      {0, .051, .5, .051}, {0, .055, .6, .049}, {0, .09, .69, .046}}},
    {NECK(0), SPINE(6), &scales, 0, ROUND, {{0, .09, .69, .046}, {0, .165, .755, .043}, {0, .245, .8, .04}, {0, .29, .86, .039}}},
    {TAIL(0), SPINE(0), &scales, 0, ROUND,
     {{0, .055, -.01, .055}, {0, .055, -.11, .055}, {0, .054, -.21, .054}, {0, .052, -.31, .052}, {0, .05, -.41, .05},
      {0, .047, -.51, .047}, {0, .043, -.61, .043}, {0, .039, -.71, .039}, {0, .034, -.81, .034}, {0, .028, -.91, .028},
      {0, .022, -1.01, .022}, {0, .015, -1.11, .015}, {0, .008, -1.21, .008}}},
    {HEAD, NECK(2), &face, .02, {0, .38, 0}, {{0, .3, .87, .05}, {0, .33, 1, .036}}},
    {JAW, HEAD, &chin, .012, {0, .45, 0}, {{0, .275, .885, .042}, {0, .228, .985, .028}}},
};

static const lump_t lumps[] = {
    {HEAD, ADD, &face, .015, {.018, .312, .9, .048}, {.008, .325, .96, .038}, {0, .3, 0}},
    {HEAD, ADD, &ivory, .004, {.019, .314, 1, .008}, {.019, .278, 1.006, .005}, ROUND},
    {HEAD, PAINT, PLAIN(0x1f4f33), .003, SPHERE(.013, .342, 1.027, .005)},
};

EYES(0xf4d548, 0xe0a020, .037, .34, .93, .02, .7, .714);

static const swing_t swings[] = {
    {SPINE(1), 6, {0, 7, 0}, 0, 0, -.1, 0},
    {TAIL(0), 12, {0, -10, 0}, 0, 0, .1, 0},
    {JAW, 1, {10, 0, 0}, 0, 0, 0, 0},
};

static const bend_t bends[] = {
    {SPINE(0), 42, 130}, {SPINE(1), -6, 29}, {SPINE(2), -22, 31}, {SPINE(3), -28, 34}, {SPINE(4), -20, 38},
    {SPINE(5), 4, 44}, {SPINE(6), 18, 54}, {NECK(0), 12, 0},
    {TAIL(0), -16, -26}, {TAIL(1), -28, -24}, {TAIL(2), -28, -23}, {TAIL(3), -14, -22}, {TAIL(4), 6, -21},
    {TAIL(5), 22, -20}, {TAIL(6), 30, -19}, {TAIL(7), 24, -18}, {TAIL(8), 6, -17}, {TAIL(9), -16, -17},
    {TAIL(10), -28, -16}, {TAIL(11), -24, -16},
};
// clang-format on

static const section_t sections[] = {{0, 0, 0, ROWS(chains), ROWS(lumps)},
                                     {1, 0, 0, ROWS(eye_chains), ROWS(eye_lumps)}};
static const piece_t pieces[] = {{"body", .005, 0}, {"eyes", .004, .04}};

const anatomy_t SNAKE = {"serpentine", PLAN_SERPENTINE, false, ROWS(pieces), ROWS(sections), ROWS(swings), ROWS(bends)};
