// What follows from a rig's roles: its anatomical chains, where its bones end, and which way it stands.
#pragma once

#include "body/skeleton.h"

// Ends each bone that has a role at the next of its chain, whatever their parents are.
void tips_from_roles(skeleton_t *skeleton);

// Sets `up` and `forward` from the roles and the plan. Each is a world axis where one is near.
void bearings_from_roles(skeleton_t *skeleton);
