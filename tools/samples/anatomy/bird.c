// A bluebird, standing, with its wings spread to 1.3 m.
#include "samples/anatomy.h"

static const coat_t plumage = {.colour = 0x3b82d0, .belly = 0xf4ead8, .belly_line = -.45}, blue = {.colour = 0x3b82d0},
                    navy = {.colour = 0x24509a}, sky = {.colour = 0x7db8ea}, horn = {.colour = 0xf0b03c};

// clang-format off
static const chain_t chains[] = {
    {SPINE(0), NO_PARENT, &plumage, .02, ROUND, {{0, .29, -.07, .085}, {0, .32, .0, .11}, {0, .36, .06, .11}, {0, .39, .09, .085}}},
    {NECK(0), SPINE(2), &blue, .03, ROUND, {{0, .42, .11, .066}, {0, .47, .135, .054}, {0, .52, .155, .052}}},
    {HEAD, NECK(1), NULL, 0, ROUND, {{0, .52, .155, .05}, {0, .535, .31, .01}}},
    {TAIL(0), SPINE(0), &blue, .04, {0, .55, 0}, {{0, .285, -.13, .06}, {0, .275, -.22, .045}, {0, .27, -.33, .03}}},
    {WING(0), SPINE(2), &blue, .03, {0, .45, 0},
     {{.08, .41, .055, .055}, {.23, .44, .03, .042}, {.4, .46, .075, .034}, {.56, .465, .05, .022}}},
    {LEG(0, 0), SPINE(0), &plumage, .02, ROUND, {{.055, .27, -.04, .048}, {.065, .2, .0, .034}, {.065, .125, -.04, .014}}},
    {LEG(0, 2), LEG(0, 1), &horn, .006, ROUND, {{.065, .125, -.04, .014}, {.065, .014, 0, .012}, {.065, .01, .075, .009}}},
};

#define FEATHER(bone, coat, x, y, z, tip_x, tip_z) \
    {bone, ADD, coat, .004, {x, y, z, .028}, {tip_x, (y) - .008, tip_z, .034}, {0, .7, 0}}
static const lump_t lumps[] = {
    {HEAD, ADD, &plumage, .02, {0, .55, .165, .076}, {0, .55, .18, .072}, ROUND},
    {HEAD, ADD, &horn, .006, {0, .543, .24, .027}, {0, .533, .315, .006}, ROUND},
    {HEAD, ADD, &navy, .015, {0, .605, .17, .024}, {0, .655, .1, .008}, ROUND},
    {SPINE(2), PAINT, PLAIN(0xee8a3c), .04, {0, .44, .2, .06}, {0, .34, .17, .085}, ROUND},
    {LEG(0, 3), ADD, &horn, .005, {.065, .012, 0, .011}, {.107, .009, .055, .008}, ROUND},
    {LEG(0, 3), ADD, &horn, 0, {.065, .012, 0, .011}, {.026, .009, .055, .008}, ROUND},
    {LEG(0, 2), ADD, &horn, 0, {.065, .012, 0, .011}, {.065, .009, -.04, .008}, ROUND},
    FEATHER(WING(0), &sky, .12, .418, .03, .135, -.08),
    FEATHER(WING(0), &navy, .17, .428, .02, .185, -.1),
    FEATHER(WING(1), &sky, .22, .438, .02, .24, -.11),
    FEATHER(WING(1), &navy, .27, .443, .03, .295, -.11),
    FEATHER(WING(1), &sky, .32, .449, .04, .35, -.105),
    FEATHER(WING(1), &navy, .36, .454, .05, .405, -.1),
    FEATHER(WING(2), &sky, .4, .458, .06, .465, -.09),
    FEATHER(WING(2), &navy, .43, .46, .06, .525, -.07),
    FEATHER(WING(2), &sky, .46, .461, .06, .58, -.04),
    FEATHER(WING(2), &navy, .49, .463, .06, .625, .0),
    FEATHER(WING(2), &navy, .52, .466, .06, .65, .055),
    FEATHER(TAIL(1), &navy, 0, .275, -.24, 0, -.41),
    FEATHER(TAIL(1), &sky, .01, .275, -.23, .048, -.395),
    FEATHER(TAIL(1), &navy, .02, .275, -.22, .092, -.365),
};

EYES(0xffffff, 0x4a2c18, .048, .57, .212, .021, .7, .714);

static const swing_t swings[] = {
    {WING(0), 3, {0, 0, 18}, 0, 0, .08, 0},
    {LEG(0, 0), 1, {-14, 0, 0}, 0, 0, 0, .5},
    {NECK(0), 2, {5, 0, 0}, 0, 0, .1, 0},
    {TAIL(0), 2, {8, 0, 0}, 0, .25, .1, 0},
};
// clang-format on

static const section_t sections[] = {{0, 0, 0, ROWS(chains), ROWS(lumps)},
                                     {1, 0, 0, ROWS(eye_chains), ROWS(eye_lumps)}};
static const piece_t pieces[] = {{"body", .006, 0}, {"eyes", .004, .04}};

const anatomy_t BIRD = {"avian", PLAN_AVIAN, false, ROWS(pieces), ROWS(sections), ROWS(swings), NO_ROWS};
