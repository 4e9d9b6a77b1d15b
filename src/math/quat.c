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

quat quat_slerp(quat a, quat b, float t)
{
    const vec3 turn = quat_to_turn(quat_multiply(quat_inverse(a), b));
    return quat_unit(quat_multiply(a, quat_from_turn(v3_scale(turn, t))));
}

quat quat_between(vec3 from, vec3 to)
{
    const vec3 halfway = v3_add(from, to);
    if (v3_length(halfway) < 1e-4f)
        return quat_from_angle(v3_perpendicular(from), (float)M_PI);
    const vec3 axis = v3_cross(from, halfway);
    return quat_unit((quat){{axis.x, axis.y, axis.z, v3_dot(halfway, halfway) / 2}});
}

vec3 quat_to_turn(quat q)
{
    q = quat_beside(q, QUAT_IDENTITY);
    const vec3 axis = v3(q.x, q.y, q.z);
    const float sine = v3_length(axis);
    return v3_scale(axis, sine > 0 ? 2 * atan2f(sine, q.w) / sine : 0);
}

quat quat_from_turn(vec3 turn)
{
    const float angle = v3_length(turn);
    return angle > 0 ? quat_from_angle(v3_scale(turn, 1 / angle), angle) : QUAT_IDENTITY;
}

float quat_angle(quat a, quat b)
{
    return v3_length(quat_to_turn(quat_multiply(quat_inverse(a), b)));
}

quat quat_twist(quat q, vec3 axis)
{
    const vec3 part = v3_scale(axis, v3_dot(v3(q.x, q.y, q.z), axis));
    return quat_unit((quat){{part.x, part.y, part.z, q.w}});
}
