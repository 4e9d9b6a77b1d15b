// Faults of a rig that show at rest: skin that follows a far bone, and joints that are not where their limbs bend.
#pragma once

#include "measure/regions.h"

// An island of a bone's skin that lies far from it, on another bone.
typedef struct {
    int bone, host;
    int point;  // that is pulled most
    float pull; // its weight times its distance from the bone, in sizes: about how far a turn of 60 degrees moves it
    LIST(int) triangles;
} stray_t;
typedef LIST(stray_t) strays_t;

strays_t find_strays(arena_t *arena, const regions_t *regions);

// Each is in lengths of the two bones that meet at the joint, and 0 where it cannot be told.
typedef struct {
    float off_crease; // from the ring of skin that follows both bones alike
    float off_twin;   // from the mirror image of the other side's, in limbs whose ends are mirror images
    vec3 crease;      // the middle of that ring
} joint_fit_t;

// For an elbow or a knee: a bone that has one before it and one after it in its chain.
joint_fit_t joint_fit(const regions_t *regions, int bone);

// The area that moves with a bone and those that it carries.
float carried_area(const regions_t *regions, int bone);
