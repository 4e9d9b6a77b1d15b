// Rotations as FBX's default Euler angles: degrees about X, then Y, then Z.
#pragma once

#include "math/quat.h"

// Of all the angles that give the rotation, those nearest to `near`, so that a curve of them has no jumps.
vec3 fbx_angles_near(quat rotation, vec3 near);

quat fbx_angles_rotation(vec3 angles);
