#include "math/quat.h"

quat quat_unit(quat q)
{
    const double length = sqrt((double)q.x * q.x + (double)q.y * q.y + (double)q.z * q.z + (double)q.w * q.w);
    if (!(length > 0))
        return QUAT_IDENTITY;
    for (int i = 0; i < 4; i++)
        q.at[i] = (float)(q.at[i] / length);
    return q;
}

quat quat_multiply(quat a, quat b)
{
    return (quat){{a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                   a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z}};
}

quat quat_inverse(quat q)
{
    return (quat){{-q.x, -q.y, -q.z, q.w}};
}

vec3 quat_rotate(quat q, vec3 v)
{
    const vec3 axis = v3(q.x, q.y, q.z);
    const vec3 turn = v3_scale(v3_cross(axis, v), 2);
    return v3_add(v3_step(v, turn, q.w), v3_cross(axis, turn));
}

quat quat_from_angle(vec3 axis, float angle)
{
    const vec3 part = v3_scale(axis, sinf(angle / 2));
    return (quat){{part.x, part.y, part.z, cosf(angle / 2)}};
}

// Each row is the quaternion times four times one of its parts; the row of the largest part is the best conditioned.
quat quat_from_axes(vec3 x, vec3 y, vec3 z)
{
    const quat rows[4] = {
        {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y}},
        {{x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z}},
        {{x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x}},
        {{y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}},
    };
    int best = 3;
    for (int i = 0; i < 3; i++)
        if (rows[i].at[i] > rows[best].at[best])
            best = i;
    const quat q = quat_unit(rows[best]);
    return q.w < 0 ? (quat){{-q.x, -q.y, -q.z, -q.w}} : q;
}
