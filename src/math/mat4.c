#include "math/mat4.h"

// The cosine between two axes under which they count as square to each other. Matrices printed to six places are.
static const double SHEAR = 2e-6;
enum { JACOBI_SWEEPS = 12 };

static double dot(const double *a, const double *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const double *a, const double *b, double *result)
{
    result[0] = a[1] * b[2] - a[2] * b[1];
    result[1] = a[2] * b[0] - a[0] * b[2];
    result[2] = a[0] * b[1] - a[1] * b[0];
}

mat4 mat4_from_transform(transform_t transform)
{
    const quat q = transform.rotation;
    const double x = q.x, y = q.y, z = q.z, w = q.w, k = 2 / (x * x + y * y + z * z + w * w);
    const double axes[3][3] = {
        {1 - k * (y * y + z * z), k * (x * y + z * w), k * (x * z - y * w)},
        {k * (x * y - z * w), 1 - k * (x * x + z * z), k * (y * z + x * w)},
        {k * (x * z + y * w), k * (y * z - x * w), 1 - k * (x * x + y * y)},
    };
    mat4 m = MAT4_IDENTITY;
    for (int column = 0; column < 3; column++) {
        for (int row = 0; row < 3; row++)
            m.at[4 * column + row] = axes[column][row] * transform.scale.at[column];
        m.at[12 + column] = transform.translation.at[column];
    }
    return m;
}

mat4 mat4_multiply(const mat4 *a, const mat4 *b)
{
    mat4 product = {0};
    for (int column = 0; column < 4; column++)
        for (int k = 0; k < 4; k++)
            for (int row = 0; row < 4; row++)
                product.at[4 * column + row] += a->at[4 * k + row] * b->at[4 * column + k];
    return product;
}

double mat4_determinant(const mat4 *m)
{
    double normal[3];
    cross(m->at, m->at + 4, normal);
    return dot(normal, m->at + 8);
}

bool mat4_is_identity(const mat4 *m)
{
    for (int i = 0; i < 16; i++)
        if (m->at[i] != (i % 5 == 0))
            return false;
    return true;
}

static mat4 cofactors(const mat4 *m)
{
    mat4 result = MAT4_IDENTITY;
    for (int i = 0; i < 3; i++)
        cross(m->at + 4 * ((i + 1) % 3), m->at + 4 * ((i + 2) % 3), result.at + 4 * i);
    return result;
}

bool mat4_invert(const mat4 *m, mat4 *inverse)
{
    const double determinant = mat4_determinant(m);
    const double box = sqrt(dot(m->at, m->at) * dot(m->at + 4, m->at + 4) * dot(m->at + 8, m->at + 8));
    const bool solid = fabs(determinant) > 1e-12 * box;
    const mat4 rows = cofactors(m);
    mat4 result = MAT4_IDENTITY;
    for (int row = 0; solid && row < 3; row++) {
        for (int column = 0; column < 3; column++)
            result.at[4 * column + row] = rows.at[4 * row + column] / determinant;
        result.at[12 + row] = -dot(rows.at + 4 * row, m->at + 12) / determinant;
    }
    *inverse = result;
    return solid;
}

mat4 mat4_for_normals(const mat4 *m)
{
    mat4 result = cofactors(m);
    const double *a = result.at;
    const double size = sqrt(dot(a, a) + dot(a + 4, a + 4) + dot(a + 8, a + 8));
    const double factor = size > 0 ? copysign(1 / size, mat4_determinant(m)) : 0;
    for (int i = 0; i < 12; i++)
        result.at[i] *= factor;
    return result;
}

static void turn_columns(mat4 *m, int i, int j, double angle)
{
    const double c = cos(angle), s = sin(angle);
    for (int row = 0; row < 3; row++) {
        const double a = m->at[4 * i + row], b = m->at[4 * j + row];
        m->at[4 * i + row] = c * a + s * b;
        m->at[4 * j + row] = c * b - s * a;
    }
}

// One sweep of one-sided Jacobi rotations, which `turns` collects. Returns whether any was needed.
static bool square_columns(mat4 *m, mat4 *turns, double tolerance)
{
    bool turned = false;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3;
        const double *a = m->at + 4 * i, *b = m->at + 4 * j;
        if (fabs(dot(a, b)) <= tolerance * sqrt(dot(a, a) * dot(b, b)))
            continue;
        const double gap = dot(a, a) - dot(b, b);
        const double angle = atan2(copysign(2, gap) * dot(a, b), fabs(gap)) / 2; // the smaller of the two, to converge
        turn_columns(m, i, j, angle);
        turn_columns(turns, i, j, angle);
        turned = true;
    }
    return turned;
}

static vec3 unit_column(const mat4 *m, int column)
{
    const double *a = m->at + 4 * column, length = sqrt(dot(a, a));
    return length > 0 ? v3((float)(a[0] / length), (float)(a[1] / length), (float)(a[2] / length)) : v3(0, 0, 0);
}

// The rotation of a matrix whose columns are square to each other. The shortest column is not trusted, since it may
// have no length or point the mirrored way.
static quat rotation_of(const mat4 *m)
{
    int last = 0;
    for (int i = 1; i < 3; i++)
        if (dot(m->at + 4 * i, m->at + 4 * i) < (1 - SHEAR) * dot(m->at + 4 * last, m->at + 4 * last))
            last = i;
    const int a = (last + 1) % 3, b = (last + 2) % 3;
    vec3 axes[3] = {unit_column(m, 0), unit_column(m, 1), unit_column(m, 2)};
    if (v3_length(axes[a]) == 0)
        axes[a] = v3_perpendicular(axes[b]);
    axes[b] = v3_reject(axes[b], axes[a]);
    axes[b] = v3_length(axes[b]) > 0.5f ? v3_unit(axes[b]) : v3_perpendicular(axes[a]);
    axes[last] = v3_cross(axes[a], axes[b]);
    return quat_from_axes(axes[0], axes[1], axes[2]);
}

bool mat4_split(const mat4 *m, transform_t *outer, quat *inner)
{
    mat4 squared = *m, turns = MAT4_IDENTITY;
    const bool sheared = square_columns(&squared, &turns, SHEAR);
    for (int sweep = 0; sheared && sweep < JACOBI_SWEEPS; sweep++)
        square_columns(&squared, &turns, 1e-12);
    *inner = sheared ? quat_inverse(rotation_of(&turns)) : QUAT_IDENTITY;
    *outer = TRANSFORM_IDENTITY;
    outer->rotation = rotation_of(&squared);
    const mat4 axes = mat4_from_transform(*outer);
    for (int i = 0; i < 3; i++)
        outer->scale.at[i] = (float)dot(squared.at + 4 * i, axes.at + 4 * i);
    outer->translation = mat4_translation(m);
    return sheared;
}

vec3 mat4_axis_into(const mat4 *m, vec3 axis)
{
    mat4 back;
    if (!mat4_invert(m, &back))
        return v3(0, 0, 0);
    return v3_scale(v3_unit(mat4_direction(&back, axis)), mat4_determinant(m) < 0 ? -1 : 1);
}
