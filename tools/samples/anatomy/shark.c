// A shark, 2.3 m long.
#include "samples/anatomy.h"

static const coat_t hide = {.colour = 0x55809f, .belly = 0xf1f3f0, .belly_line = -.25}, slate = {.colour = 0x55809f},
                    dusk = {.colour = 0x2f4a60};

// clang-format off
static const chain_t chains[] = {
    {SPINE(0), NO_PARENT, &hide, .002, {.12, 0, 0}, {{0, .5, -.05, .2}, {0, .5, .15, .228}, {0, .5, .35, .232}, {0, .5, .55, .212}}},
    {HEAD, SPINE(2), &hide, 0, {.12, 0, 0}, {{0, .5, .55, .212}, {0, .545, 1.01, .045}}},
    {TAIL(0), SPINE(0), &hide, 0, {.12, 0, 0},
     {{0, .5, -.1, .192}, {0, .505, -.3, .152}, {0, .51, -.5, .108}, {0, .515, -.68, .07}, {0, .52, -.84, .048}, {0, .53, -.95, .035}}},
    {FIN(0, 0), SPINE(2), &slate, .04, {.3, .66, 0}, {{.16, .41, .38, .125}, {.37, .315, .27, .085}, {.58, .22, .1, .028}}},
    {FIN(1, 0), TAIL(0), &slate, .025, {.42, .5, 0}, {{.08, .39, -.25, .07}, {.2, .29, -.38, .022}}},
};

#define GILL(z) {SPINE(2), PAINT, &dusk, .004, {.19, .55, z, .035}, {.195, .46, (z) - .01, .035}, {0, 0, .82}}
static const lump_t lumps[] = {
    {HEAD, ADD, &hide, .02, {0, .503, .62, .19}, {0, .515, .8, .142}, {.1, 0, 0}},
    {SPINE(1), ADD, &slate, .04, {0, .68, .2, .17}, {0, .87, .09, .085}, {.76, 0, 0}},
    {SPINE(1), ADD, &slate, 0, {0, .87, .09, .085}, {0, .99, -.04, .028}, {.7, 0, 0}},
    {TAIL(2), ADD, &slate, .02, {0, .59, -.52, .06}, {0, .69, -.62, .02}, {.6, 0, 0}},
    {TAIL(4), ADD, &slate, .03, {0, .55, -.92, .095}, {0, .92, -1.2, .028}, {.68, 0, 0}},
    {TAIL(4), ADD, &slate, 0, {0, .5, -.92, .085}, {0, .27, -1.1, .028}, {.68, 0, 0}},
    {HEAD, CARVE, PLAIN(0x8c3644), .012, {0, .43, .86, .115}, {0, .43, .82, .125}, {0, .85, 0}},
    GILL(.58), GILL(.535), GILL(.49),
};

EYES(0xf1f3f0, 0x24323e, .098, .57, .83, .038, .85, .527);

static const swing_t swings[] = {
    {TAIL(0), 5, {0, 10, 0}, 0, 0, .08, 0},
    {SPINE(1), 2, {0, -3, 0}, 0, .1, 0, 0},
    {FIN(0, 0), 2, {0, 0, 9}, 0, 0, .1, 0},
};
// clang-format on

static const section_t sections[] = {{0, 0, 0, ROWS(chains), ROWS(lumps)},
                                     {1, 0, 0, ROWS(eye_chains), ROWS(eye_lumps)}};
static const piece_t pieces[] = {{"body", .0105, 0}, {"eyes", .006, .04}};

const anatomy_t SHARK = {"aquatic", PLAN_AQUATIC, false, ROWS(pieces), ROWS(sections), ROWS(swings), NO_ROWS};
