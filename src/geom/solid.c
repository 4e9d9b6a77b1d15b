#include "geom/solid.h"

static inline int cell_holding(const solid_t *solid, vec3 local)
{
    int cell = 0;
    for (int axis = 2; axis >= 0; axis--)
        cell = cell * solid->size[axis] + clamp_int((int)local.at[axis], 0, solid->size[axis] - 1);
    return cell;
}

// In cells, and within the range of an int.
static vec3 place_in_grid(const solid_t *solid, vec3 point)
{
    const vec3 far = v3(1e6f, 1e6f, 1e6f);
    return v3_min(v3_max(v3_scale(point_into(&solid->basis, point), 1 / solid->cell), v3_scale(far, -1)), far);
}

int solid_cell_at(const solid_t *solid, vec3 point)
{
    return cell_holding(solid, place_in_grid(solid, point));
}

vec3 solid_cell_centre(const solid_t *solid, int cell)
{
    const int row = cell / solid->size[0];
    const int slice = row / solid->size[1];
    const vec3 corner = v3((float)(cell % solid->size[0]), (float)(row % solid->size[1]), (float)slice);
    return point_out_of(&solid->basis, v3_scale(v3_add(corner, v3(0.5f, 0.5f, 0.5f)), solid->cell));
}

float solid_run(const solid_t *solid, vec3 from, vec3 direction, float limit)
{
    const vec3 start = place_in_grid(solid, from);
    const vec3 step = direction_into(&solid->basis, direction);
    for (float run = 0; run * solid->cell < limit;) {
        const int depth = solid->depth[cell_holding(solid, v3_step(start, step, run))];
        if (!depth)
            return run * solid->cell;
        run += depth <= 4 ? 0.5f : sqrtf((float)depth) - 1.5f;
    }
    return limit;
}

vec3 solid_nearest_inside(const solid_t *solid, vec3 point, float reach)
{
    const int span = (int)(reach / solid->cell), side = 2 * span + 1;
    const vec3 start = place_in_grid(solid, point);
    int nearest = -1, least = span * span + 1;
    for (int n = 0; n < side * side * side; n++) {
        const int x = n % side - span, y = n / side % side - span, z = n / side / side - span;
        const int cell = cell_holding(solid, v3_add(start, v3((float)x, (float)y, (float)z)));
        if (solid->inside[cell] && x * x + y * y + z * z < least) {
            least = x * x + y * y + z * z;
            nearest = cell;
        }
    }
    return nearest < 0 || least == 0 ? point : solid_cell_centre(solid, nearest);
}
