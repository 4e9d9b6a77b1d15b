// A fox, 0.5 m at the shoulder.
#include "samples/anatomy.h"

static const coat_t fur = {.colour = 0xdd6f28, .belly = 0xf6ecdc, .belly_line = -.6}, rust = {.colour = 0xdd6f28},
                    face = {.colour = 0xdd6f28, .belly = 0xf6ecdc, .belly_line = -.15}, cream = {.colour = 0xf6ecdc},
                    soot = {.colour = 0x33241f};

// clang-format off
static const chain_t chains[] = {
    {SPINE(0), NO_PARENT, &fur, .02, {.12, 0, 0},
     {{0, .41, -.22, .088}, {0, .415, -.1, .082}, {0, .4, .02, .098}, {0, .39, .13, .112}, {0, .4, .2, .1}}},
    {NECK(0), SPINE(3), &fur, .03, ROUND, {{0, .43, .22, .082}, {0, .49, .275, .068}, {0, .55, .32, .06}}},
    {HEAD, NECK(1), NULL, 0, ROUND, {{0, .55, .32, .06}, {0, .545, .51, .02}}},
    {TAIL(0), SPINE(0), &rust, .02, ROUND,
     {{0, .44, -.29, .028}, {0, .43, -.38, .046}, {0, .41, -.47, .066}, {0, .405, -.56, .07}, {0, .425, -.65, .05},
      {0, .465, -.74, .012}}},
    {LEG(0, 0), SPINE(3), &rust, .025, ROUND,
     {{.062, .38, .18, .052}, {.072, .24, .15, .031}, {.072, .085, .17, .02}, {.072, .024, .182, .022}, {.072, .021, .215, .021}}},
    {LEG(1, 0), SPINE(0), &rust, .025, ROUND,
     {{.055, .39, -.225, .066}, {.078, .255, -.175, .038}, {.078, .135, -.28, .021}, {.078, .024, -.262, .021},
      {.078, .021, -.225, .021}}},
    {EXTRA(0, 0), HEAD, &rust, .015, {0, 0, .55}, {{.048, .625, .325, .04}, {.066, .675, .322, .031}, {.085, .735, .322, .009}}},
};

static const lump_t lumps[] = {
    {HEAD, ADD, &face, .02, {0, .575, .335, .08}, {0, .572, .355, .075}, {0, .08, 0}},
    {HEAD, ADD, &face, .025, {0, .556, .4, .042}, {0, .543, .495, .019}, ROUND},
    {HEAD, ADD, &cream, .02, {.035, .545, .355, .042}, {.1, .535, .32, .01}, ROUND},
    {HEAD, ADD, &soot, .004, SPHERE(0, .551, .511, .014)},
    {NECK(0), ADD, &cream, .02, {0, .48, .305, .052}, {0, .385, .25, .062}, ROUND},
    {EXTRA(0, 1), PAINT, &soot, .015, SPHERE(.087, .74, .32, .04)},
    {EXTRA(0, 0), PAINT, &cream, .008, {.056, .652, .346, .019}, {.072, .695, .338, .009}, ROUND},
    {TAIL(4), PAINT, &cream, .015, SPHERE(0, .46, -.74, .125)},
    {LEG(0, 2), PAINT, &soot, .05, {.072, .11, .168, .05}, {.072, .02, .2, .07}, ROUND},
    {LEG(1, 2), PAINT, &soot, .05, {.078, .09, -.275, .05}, {.078, .02, -.24, .07}, ROUND},
};

EYES(0xf3e6c8, 0x9a5a14, .038, .594, .402, .018, .42, .907);

static const swing_t swings[] = {
    {LEG(0, 0), 1, {-24, 0, 0}, 0, 0, 0, .5},
    {LEG(0, 2), 1, {25, 0, 0}, 1, .25, 0, .5},
    {LEG(1, 0), 1, {-22, 0, 0}, 0, .5, 0, .5},
    {LEG(1, 1), 1, {12, 0, 0}, 1, .75, 0, .5},
    {NECK(0), 2, {0, 6, 0}, 0, 0, .05, 0},
    {TAIL(0), 5, {0, 10, 0}, 0, 0, .08, 0},
};
// clang-format on

static const section_t sections[] = {{0, 0, 0, ROWS(chains), ROWS(lumps)},
                                     {1, 0, 0, ROWS(eye_chains), ROWS(eye_lumps)}};
static const piece_t pieces[] = {{"body", .0065, 0}, {"eyes", .0035, .04}};

const anatomy_t FOX = {"quadruped", PLAN_QUADRUPED, false, ROWS(pieces), ROWS(sections), ROWS(swings), NO_ROWS};
