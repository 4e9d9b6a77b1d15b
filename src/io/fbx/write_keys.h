// A channel as keys that FBX can join with straight lines, which is the one interpolation that all importers honour.
#pragma once

#include "pose/pose.h"

typedef struct {
    LIST(float) times;  // seconds, rising
    LIST(float) values; // `width` a key
    int width;
} fbx_keys_t;

// Keeps the channel's own keys, and adds more where a straight line would stray from it. A rotation becomes three
// angles: what is left of it after `pre_rotation`.
fbx_keys_t fbx_keys_of(arena_t *arena, const channel_t *channel, quat pre_rotation);
