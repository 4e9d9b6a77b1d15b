// A spider, a metre across.
#include "samples/anatomy.h"

static const coat_t velvet = {.colour = 0x453a5e}, amber = {.colour = 0xf0a030},
                    limb = {.colour = 0x453a5e, .mark = 0xf0a030, .mark_pitch = .135, .mark_width = .22},
                    back = {
                        .colour = 0x453a5e, .mark = 0xf0a030, .mark_pitch = .075, .mark_width = .8, .mark_taper = 1.3};

// clang-format off
static const chain_t chains[] = {
    {SPINE(0), NO_PARENT, &velvet, .02, {0, .25, 0}, {{0, .2, -.02, .085}, {0, .2, .06, .1}, {0, .205, .12, .085}}},
    {HEAD, SPINE(1), &velvet, .02, ROUND, {{0, .22, .15, .07}, {0, .228, .2, .074}}},
    {TAIL(0), SPINE(0), &back, .015, ROUND, {{0, .215, -.09, .04}, {0, .27, -.25, .14}, {0, .265, -.31, .13}}},
    {LEG(0, 0), SPINE(1), &limb, .012, ROUND,
     {{.06, .19, .125, .025}, {.18, .33, .26, .022}, {.26, .2, .42, .017}, {.29, .01, .5, .01}}},
    {LEG(1, 0), SPINE(1), &limb, .012, ROUND,
     {{.075, .19, .075, .025}, {.25, .34, .14, .022}, {.41, .2, .21, .017}, {.48, .01, .24, .01}}},
    {LEG(2, 0), SPINE(0), &limb, .012, ROUND,
     {{.075, .19, .02, .025}, {.25, .34, -.02, .022}, {.41, .2, -.08, .017}, {.48, .01, -.11, .01}}},
    {LEG(3, 0), SPINE(0), &limb, .012, ROUND,
     {{.055, .19, -.03, .025}, {.22, .34, -.15, .022}, {.33, .2, -.32, .017}, {.38, .01, -.42, .01}}},
};

static const lump_t lumps[] = {
    {HEAD, ADD, &amber, .008, {.024, .19, .25, .021}, {.018, .14, .275, .009}, ROUND},
    {HEAD, PAINT, PLAIN(0x101014), .003, SPHERE(.055, .272, .222, .011)},
    {HEAD, PAINT, PLAIN(0x101014), .003, SPHERE(.02, .291, .232, .01)},
};

EYES(0xf7f0dc, 0x2f8f6a, .032, .246, .252, .027, .2, .98);

static const swing_t swings[] = {
    {LEG(0, 0), 1, {0, -10, 0}, 0, 0, 0, .5},
    {LEG(1, 0), 1, {0, -10, 0}, 0, .5, 0, .5},
    {LEG(2, 0), 1, {0, -10, 0}, 0, 0, 0, .5},
    {LEG(3, 0), 1, {0, -10, 0}, 0, .5, 0, .5},
    {LEG(0, 1), 1, {-7, 0, 4}, 1, .25, 0, .5},
    {LEG(1, 1), 1, {0, 0, 8}, 1, .75, 0, .5},
    {LEG(2, 1), 1, {0, 0, 8}, 1, .25, 0, .5},
    {LEG(3, 1), 1, {7, 0, 4}, 1, .75, 0, .5},
    {TAIL(0), 1, {6, 0, 0}, 0, 0, 0, 0},
};
// clang-format on

static const section_t sections[] = {{0, 0, 0, ROWS(chains), ROWS(lumps)},
                                     {1, 0, 0, ROWS(eye_chains), ROWS(eye_lumps)}};
static const piece_t pieces[] = {{"body", .0065, 0}, {"eyes", .005, .04}};

const anatomy_t SPIDER = {"octopod", PLAN_OCTOPOD, false, ROWS(pieces), ROWS(sections), ROWS(swings), NO_ROWS};
