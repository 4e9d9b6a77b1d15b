// An ant, a metre long.
#include "samples/anatomy.h"

static const coat_t shell = {.colour = 0xb5432a, .belly = 0xd97b45, .belly_line = -.5}, limb = {.colour = 0x6e2a1c},
                    banded = {.colour = 0x57231a, .mark = 0xb5432a, .mark_pitch = .065, .mark_width = .3};

// clang-format off
static const chain_t chains[] = {
    {SPINE(0), NO_PARENT, &shell, .02, ROUND, {{0, .26, -.06, .052}, {0, .275, .03, .06}, {0, .29, .12, .07}, {0, .3, .15, .06}}},
    {NECK(0), SPINE(2), &limb, .012, ROUND, {{0, .305, .19, .032}, {0, .325, .25, .03}}},
    {HEAD, NECK(0), NULL, 0, ROUND, {{0, .325, .25, .03}, {0, .32, .42, .03}}},
    {TAIL(0), SPINE(0), &banded, .012, ROUND,
     {{0, .26, -.11, .026}, {0, .275, -.17, .028}, {0, .285, -.29, .115}, {0, .265, -.38, .1}, {0, .22, -.5, .018}}},
    {LEG(0, 0), SPINE(2), &limb, .015, ROUND,
     {{.045, .265, .13, .024}, {.17, .33, .22, .018}, {.25, .09, .33, .013}, {.28, .012, .39, .012}}},
    {LEG(1, 0), SPINE(1), &limb, .015, ROUND,
     {{.04, .25, .04, .024}, {.22, .33, .05, .018}, {.35, .09, .05, .013}, {.42, .012, .055, .012}}},
    {LEG(2, 0), SPINE(0), &limb, .015, ROUND,
     {{.035, .24, -.05, .024}, {.21, .34, -.15, .019}, {.32, .09, -.29, .013}, {.37, .012, -.36, .012}}},
    {EXTRA(0, 0), HEAD, &limb, .012, ROUND,
     {{.03, .405, .335, .011}, {.08, .53, .35, .01}, {.125, .555, .44, .01}, {.155, .53, .52, .015}}},
};

static const lump_t lumps[] = {
    {HEAD, ADD, &shell, .012, {0, .345, .31, .088}, {0, .31, .375, .058}, ROUND},
    {HEAD, ADD, &limb, .008, {.035, .285, .405, .018}, {.04, .27, .455, .014}, ROUND},
    {HEAD, ADD, &limb, 0, {.04, .27, .455, .014}, {.018, .265, .485, .008}, ROUND},
};

EYES(0xf7f0dc, 0x3a2a20, .052, .365, .362, .034, .5, .866);

static const swing_t swings[] = {
    {LEG(0, 0), 1, {0, -14, 0}, 0, 0, 0, .5},
    {LEG(1, 0), 1, {0, -14, 0}, 0, .5, 0, .5},
    {LEG(2, 0), 1, {0, -14, 0}, 0, 0, 0, .5},
    {LEG(0, 1), 1, {0, 0, 9}, 1, .25, 0, .5},
    {LEG(1, 1), 1, {0, 0, 9}, 1, .75, 0, .5},
    {LEG(2, 1), 1, {0, 0, 9}, 1, .25, 0, .5},
    {HEAD, 1, {0, 10, 0}, 0, 0, 0, 0},
    {TAIL(0), 2, {0, 6, 0}, 0, 0, .1, 0},
};
// clang-format on

static const section_t sections[] = {{0, 0, 0, ROWS(chains), ROWS(lumps)},
                                     {1, 0, 0, ROWS(eye_chains), ROWS(eye_lumps)}};
static const piece_t pieces[] = {{"body", .006, 0}, {"eyes", .006, .04}};

const anatomy_t ANT = {"hexapod", PLAN_HEXAPOD, false, ROWS(pieces), ROWS(sections), ROWS(swings), NO_ROWS};
