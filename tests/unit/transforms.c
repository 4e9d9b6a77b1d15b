#include "trial.h"

Test(transforms, quaternions_and_matrices_turn_alike)
{
    uint32_t seed = 1;
    EXPECT_NEAR(quat_rotate(quat_from_angle(v3(0, 0, 1), PI / 2), v3(1, 0, 0)), v3(0, 1, 0), 1e-6f);
    for (int i = 0; i < 200; i++) {
        const quat a = trial_rotation(&seed), b = trial_rotation(&seed), both = quat_multiply(a, b);
        const vec3 point = trial_point(&seed), turned = quat_rotate(a, quat_rotate(b, point));
        const mat4 matrix = mat4_from_transform((transform_t){.rotation = both, .scale = {{1, 1, 1}}});
        const quat again = quat_from_axes(quat_rotate(both, v3(1, 0, 0)), quat_rotate(both, v3(0, 1, 0)),
                                          quat_rotate(both, v3(0, 0, 1)));
        EXPECT_NEAR(mat4_point(&matrix, point), turned, 1e-5f);
        EXPECT_NEAR(quat_rotate(again, point), turned, 1e-5f);
        EXPECT_NEAR(quat_rotate(quat_inverse(both), turned), point, 1e-5f);
    }
}

Test(transforms, any_matrix_splits_into_two_nodes)
{
    uint32_t seed = 2;
    for (int i = 0; i < 400; i++) {
        transform_t first = trial_transform(&seed), outer, inner = TRANSFORM_IDENTITY;
        for (int axis = 0; axis < i % 4; axis++)
            first.scale.at[(axis + i / 4) % 3] = 0;
        const mat4 a = mat4_from_transform(first), b = mat4_from_transform(trial_transform(&seed));
        cr_expect_not(mat4_split(&a, &outer, &inner.rotation));
        const mat4 sheared = mat4_multiply(&a, &b);
        mat4_split(&sheared, &outer, &inner.rotation);
        const mat4 above = mat4_from_transform(outer), below = mat4_from_transform(inner);
        const vec3 point = trial_point(&seed);
        EXPECT_NEAR(mat4_point(&above, mat4_point(&below, point)), mat4_point(&sheared, point), 1e-5f);
        mat4 inverse;
        cr_expect_eq(mat4_invert(&sheared, &inverse), i % 4 == 0);
        if (i % 4 == 0)
            EXPECT_NEAR(mat4_point(&inverse, mat4_point(&sheared, point)), point, 1e-5f);
    }
}
