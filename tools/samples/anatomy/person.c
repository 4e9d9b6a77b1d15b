// A person, 1.75 m tall, tabled in a T pose with the palms down.
#include "samples/anatomy.h"

enum { BODY, EYEBALLS, HAT, SWORD };

static const coat_t skin = {.colour = 0xe9b48f}, hair = {.colour = 0x55311f}, shirt = {.colour = 0x2a9d8f},
                    trousers = {.colour = 0x34466b}, leather = {.colour = 0x7a4a2b}, wool = {.colour = 0xc8443a},
                    felt = {.colour = 0x5b4391}, gold = {.colour = 0xe9c46a}, steel = {.colour = 0xcfd6dd};

// clang-format off
static const chain_t chains[] = {
    {SPINE(0), NO_PARENT, &shirt, .02, {0, 0, .27},
     {{0, .96, 0, .115}, {0, 1.06, .004, .128}, {0, 1.17, .006, .138}, {0, 1.28, .004, .155}, {0, 1.42, -.01, .05}}},
    {NECK(0), SPINE(3), &skin, .02, ROUND, {{0, 1.44, -.012, .05}, {0, 1.53, 0, .045}}},
    {HEAD, NECK(0), NULL, 0, ROUND, {{0, 1.53, 0, .1}, {0, 1.75, 0, .1}}},
    {CLAVICLE, SPINE(3), &shirt, .04, ROUND, {{.035, 1.395, -.005, .05}, {.185, 1.385, -.01, .054}}},
    {ARM(0), CLAVICLE, &skin, .012, ROUND, {{.185, 1.385, -.01, .048}, {.46, 1.385, -.025, .037}, {.7, 1.385, -.005, .025}}},
    {ARM(2), ARM(1), &skin, .012, {0, .4, 0}, {{.7, 1.385, -.005, .028}, {.785, 1.385, -.002, .03}}},
    {LEG(0, 0), SPINE(0), &trousers, .02, ROUND, {{.088, .92, 0, .083}, {.11, .51, .018, .056}, {.125, .095, -.015, .038}}},
    {LEG(0, 2), LEG(0, 1), &leather, .015, ROUND, {{.125, .095, -.015, .044}, {.135, .036, .095, .036}, {.139, .03, .15, .03}}},
};

static const lump_t lumps[] = {
    {SPINE(0), ADD, &trousers, .015, {.04, .925, -.01, .112}, {.025, .945, -.002, .112}, {0, 0, .08}},
    {SPINE(0), ADD, &leather, .004, {.045, 1.005, 0, .108}, {.0, 1.005, 0, .112}, {0, .68, 0}},
    {SPINE(0), ADD, &gold, .004, {0, 1.005, .106, .024}, {0, 1.005, .106, .024}, {0, 0, .5}},
    {SPINE(3), ADD, &shirt, .03, {.06, 1.32, .012, .098}, {.04, 1.24, .01, .09}, ROUND},
    {ARM(0), ADD, &shirt, .006, {.195, 1.387, -.01, .058}, {.33, 1.385, -.018, .051}, ROUND},
    {ARM(1), ADD, &skin, .008, {.51, 1.385, -.021, .039}, {.62, 1.385, -.012, .029}, ROUND},
    {ARM(2), ADD, &skin, .012, {.73, 1.385, .008, .026}, {.785, 1.385, .022, .024}, {0, .42, 0}},
    {ARM(2), ADD, &skin, 0, {.73, 1.385, -.016, .024}, {.778, 1.385, -.029, .022}, {0, .42, 0}},
    {LEG(0, 1), ADD, &trousers, .012, {.114, .39, -.002, .058}, {.12, .27, -.008, .045}, ROUND},
    {LEG(0, 1), ADD, &leather, .005, {.121, .23, -.005, .055}, {.125, .1, -.015, .044}, ROUND},
    {LEG(0, 2), ADD, &leather, .02, {.125, .036, -.025, .046}, {.136, .036, .1, .048}, {0, .25, 0}},

    {HEAD, ADD, &skin, .015, {0, 1.64, .008, .102}, {0, 1.565, .04, .062}, {.08, 0, 0}},
    {HEAD, ADD, &skin, .01, {0, 1.625, .102, .008}, {0, 1.598, .112, .014}, ROUND},
    {HEAD, ADD, &skin, .006, {.094, 1.622, .002, .022}, {.088, 1.6, .008, .014}, {0, 0, .35}},
    {HEAD, ADD, &hair, .005, {0, 1.665, -.01, .104}, {0, 1.62, -.025, .088}, {.04, 0, 0}},
    {HEAD, ADD, &hair, .014, {0, 1.722, .058, .042}, {.058, 1.695, .046, .034}, ROUND},
    {HEAD, PAINT, &hair, .003, {.022, 1.663, .103, .005}, {.056, 1.661, .086, .004}, ROUND},
    {HEAD, PAINT, PLAIN(0xe79a82), .02, SPHERE(.06, 1.588, .088, .016)},
    {HEAD, PAINT, PLAIN(0x9c4038), .003, {0, 1.558, .104, .006}, {.027, 1.566, .096, .004}, ROUND},
};

static const chain_t fingers[] = {
    {FINGER(0), ARM(2), &skin, .01, ROUND,
     {{.722, 1.381, .016, .016}, {.744, 1.376, .05, .013}, {.762, 1.372, .076, .0115}, {.776, 1.37, .098, .01}}},
    {FINGER(1), ARM(2), &skin, .004, ROUND,
     {{.797, 1.385, .03, .0115}, {.834, 1.385, .044, .0108}, {.859, 1.383, .053, .01}, {.878, 1.38, .06, .009}}},
    {FINGER(2), ARM(2), &skin, .004, ROUND,
     {{.802, 1.385, .007, .0115}, {.845, 1.385, .01, .0108}, {.873, 1.383, .012, .01}, {.895, 1.38, .013, .009}}},
    {FINGER(3), ARM(2), &skin, .004, ROUND,
     {{.798, 1.385, -.016, .011}, {.837, 1.385, -.025, .0105}, {.863, 1.383, -.031, .01}, {.883, 1.38, -.036, .009}}},
    {FINGER(4), ARM(2), &skin, .004, ROUND,
     {{.787, 1.385, -.037, .0105}, {.814, 1.385, -.054, .01}, {.832, 1.383, -.065, .009}, {.848, 1.38, -.075, .0085}}},
};

static const lump_t mittens[] = {
    {ARM(2), ADD, &wool, .008, {.72, 1.385, -.004, .044}, {.83, 1.385, 0, .054}, {0, .5, 0}},
    {ARM(2), ADD, &wool, .01, {.735, 1.383, .02, .021}, {.772, 1.378, .075, .017}, ROUND},
    {ARM(2), ADD, &wool, .004, {.69, 1.385, -.005, .036}, {.7, 1.385, -.005, .036}, ROUND},
};

static const chain_t ponytail[] = {
    {EXTRA(0, 0), HEAD, &hair, .01, ROUND,
     {{0, 1.69, -.1, .022}, {0, 1.68, -.17, .034}, {0, 1.58, -.215, .04}, {0, 1.46, -.215, .028}, {0, 1.35, -.2, .009}}},
};

static const lump_t robe[] = {
    {SPINE(0), ADD, &felt, .02, {0, .9, -.01, .18}, {0, .88, -.01, .185}, {0, 0, .24}},
    {LEG(0, 0), ADD, &felt, .06, {.06, .86, 0, .118}, {.07, .51, .01, .145}, ROUND},
    {LEG(0, 1), ADD, &felt, 0, {.07, .51, .01, .145}, {.08, .2, 0, .18}, {0, .55, 0}},
};

static const lump_t hat[] = {
    {HEAD, ADD, &felt, .01, {0, 1.725, 0, .2}, {0, 1.725, .005, .2}, {0, .92, 0}},
    {HEAD, ADD, &felt, .015, {0, 1.755, 0, .112}, {0, 1.97, -.03, .014}, {0, .45, 0}},
    {HEAD, PAINT, &gold, .004, {0, 1.762, 0, .135}, {0, 1.762, 0, .135}, {0, .8, 0}},
};

#define RIGHT_HAND {.part = PART_ARM, .side = SIDE_RIGHT, .index = 2}
static const lump_t sword[] = {
    {RIGHT_HAND, ADD, &leather, .004, {-.77, 1.362, -.07, .015}, {-.77, 1.362, .12, .015}, ROUND},
    {RIGHT_HAND, ADD, &gold, .004, SPHERE(-.77, 1.362, -.085, .024)},
    {RIGHT_HAND, ADD, &gold, .004, {-.85, 1.362, .125, .014}, {-.69, 1.362, .125, .014}, ROUND},
    {RIGHT_HAND, ADD, &steel, .004, {-.77, 1.362, .16, .034}, {-.77, 1.362, .68, .028}, {0, .68, 0}},
    {RIGHT_HAND, ADD, &steel, 0, {-.77, 1.362, .68, .028}, {-.77, 1.362, .75, .012}, {0, .68, 0}},
};

EYES(0xf7f4ee, 0x3c6e9c, .037, 1.632, .081, .022, .1, .995);

static const swing_t swings[] = {
    {LEG(0, 0), 1, {-28, 0, 0}, 0.1, 0, 0, .5},
    {LEG(0, 1), 1, {24, 0, 0}, 1, .35, 0, .5},
    {ARM(0), 1, {28, 0, 0}, 0, 0, 0, .5},
    {ARM(1), 1, {-12, -12, 0}, 1.3, .5, 0, .5},
    {SPINE(1), 3, {0, 3, 0}, 0, 0, 0, 0},
    {HEAD, 1, {0, -8, 0}, 0, 0, 0, 0},
    {EXTRA(0, 0), 4, {0, 0, 8}, 0, 0, .1, 0},
};

static const section_t sections[] = {
    {BODY, 0, 0, ROWS(chains), ROWS(lumps)},
    {BODY, 0, WEAR_MITTENS, ROWS(fingers), NO_ROWS},
    {BODY, WEAR_MITTENS, 0, NO_ROWS, ROWS(mittens)},
    {BODY, WEAR_PONYTAIL, 0, ROWS(ponytail), NO_ROWS},
    {BODY, WEAR_ROBE, 0, NO_ROWS, ROWS(robe)},
    {EYEBALLS, 0, 0, ROWS(eye_chains), ROWS(eye_lumps)},
    {HAT, WEAR_HAT, 0, NO_ROWS, ROWS(hat)},
    {SWORD, WEAR_SWORD, 0, NO_ROWS, ROWS(sword)},
};
// clang-format on

static const piece_t pieces[] = {{"body", .0075, 0}, {"eyes", .004, .04}, {"hat", .008, .06}, {"sword", .005, .05}};

const anatomy_t PERSON = {"biped", PLAN_BIPED, false, ROWS(pieces), ROWS(sections), ROWS(swings), NO_ROWS};
