#include "io/fbx/write_euler.h"

#include "math/mat4.h"

static const double DEGREE = M_PI / 180;

// The cosine of the Y angle under which X and Z turn about one axis, as far as a float's rounding can tell.
static const double GIMBAL_LOCK = 1e-5;

static float unwrap(double degrees, float near)
{
    return (float)(degrees + 360 * round((near - degrees) / 360));
}

vec3 fbx_angles_near(quat rotation, vec3 near)
{
    const mat4 matrix = mat4_from_transform((transform_t){.rotation = rotation, .scale = {{1, 1, 1}}});
    const double *m = matrix.at, cos_y = hypot(m[0], m[1]);
    const double turn = cos_y > GIMBAL_LOCK ? atan2(m[1], m[0]) : near.z * DEGREE, s = sin(turn), c = cos(turn);
    // X takes up whatever Z leaves, so the three agree however ill-defined Z is.
    const double x = atan2(s * m[8] - c * m[9], c * m[5] - s * m[4]) / DEGREE;
    const double y = atan2(-m[2], cos_y) / DEGREE, z = turn / DEGREE;
    const vec3 upright = v3(unwrap(x, near.x), unwrap(y, near.y), unwrap(z, near.z));
    const vec3 flipped = v3(unwrap(x + 180, near.x), unwrap(180 - y, near.y), unwrap(z + 180, near.z));
    return v3_distance_squared(upright, near) <= v3_distance_squared(flipped, near) ? upright : flipped;
}

quat fbx_angles_rotation(vec3 angles)
{
    quat rotation = QUAT_IDENTITY;
    for (int i = 0; i < 3; i++) {
        vec3 axis = {0};
        axis.at[i] = 1;
        rotation = quat_multiply(quat_from_angle(axis, (float)(remainder(angles.at[i], 360) * DEGREE)), rotation);
    }
    return rotation;
}
