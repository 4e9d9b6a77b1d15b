#include "machines.h"

#include "base/text.h"
#include "math/quat.h"

#include <assert.h>

enum { FACETS = 16, CELLS = 110 };
#define AXIS_X v3(1, 0, 0)
#define AXIS_Y v3(0, 1, 0)
#define AXIS_Z v3(0, 0, 1)

// By its middle and half its sides.
static void box(machine_t *m, vec3 middle, vec3 half)
{
    PUSH(m->arena, m->blocks, (block_t){{{AXIS_X, AXIS_Y, AXIS_Z}, middle}, half, false});
}

static void drum(machine_t *m, vec3 middle, vec3 axis, float radius, float half)
{
    const vec3 unit = v3_unit(axis);
    PUSH(m->arena, m->blocks,
         (block_t){basis_facing(v3_perpendicular(unit), unit, middle), v3(radius, radius, half), true});
}

static void blades(machine_t *m, vec3 hub, vec3 axis, int count, float radius, float half_width)
{
    const vec3 unit = v3_unit(axis);
    drum(m, hub, unit, 0.14f * radius, 0.06f * radius);
    for (int b = 0; b < count; b++) {
        const vec3 out =
            quat_rotate(quat_from_angle(unit, 0.3f + 2 * PI * (float)b / (float)count), v3_perpendicular(unit));
        PUSH(m->arena, m->blocks,
             (block_t){basis_facing(out, unit, v3_step(hub, out, 0.55f * radius)),
                       v3(half_width, 0.45f * radius, 0.025f * radius), false});
    }
}

static void wheel_pair(machine_t *m, vec3 left, float radius, float half)
{
    drum(m, left, AXIS_X, radius, half);
    drum(m, v3(-left.x, left.y, left.z), AXIS_X, radius, half);
}

static void legs(machine_t *m, vec3 corner, float half)
{
    for (int k = 0; k < 4; k++)
        box(m, v3(k & 1 ? corner.x : -corner.x, corner.y / 2, k & 2 ? corner.z : -corner.z),
            v3(half, corner.y / 2, half));
}

static void truck(machine_t *m)
{
    box(m, v3(0, 1.1f, 0), v3(0.9f, 0.6f, 3));
    box(m, v3(0, 2, 2), v3(0.85f, 0.4f, 0.7f));
    wheel_pair(m, v3(1, 0.5f, 2), 0.5f, 0.16f);
    wheel_pair(m, v3(1, 0.5f, -0.9f), 0.5f, 0.16f);
    wheel_pair(m, v3(1, 0.5f, -2.1f), 0.5f, 0.16f);
}

static void tank(machine_t *m)
{
    box(m, v3(0, 0.9f, 0), v3(1.3f, 0.45f, 2.6f));
    for (int k = -1; k <= 1; k++)
        wheel_pair(m, v3(1.4f, 0.45f, 1.6f * (float)k), 0.45f, 0.2f);
    drum(m, v3(0, 1.7f, -0.3f), AXIS_Y, 0.9f, 0.37f);
    drum(m, v3(0, 1.75f, 1.9f), AXIS_Z, 0.11f, 1.5f);
    drum(m, v3(0.3f, 2.1f, -0.4f), AXIS_Y, 0.3f, 0.06f);
}

static void helicopter(machine_t *m)
{
    box(m, v3(0, 1, 0.3f), v3(0.7f, 0.7f, 1.5f));
    drum(m, v3(0, 1.3f, -2.8f), AXIS_Z, 0.18f, 1.8f);
    drum(m, v3(0, 2, 0), AXIS_Y, 0.12f, 0.4f);
    drum(m, v3(0.25f, 1.3f, -4.4f), AXIS_X, 0.08f, 0.2f);
    blades(m, v3(0, 2.4f, 0), AXIS_Y, 2, 3.4f, 0.16f);
    blades(m, v3(0.5f, 1.3f, -4.4f), AXIS_X, 3, 0.75f, 0.08f);
    box(m, v3(0.65f, 0.2f, 0.3f), v3(0.08f, 0.15f, 1.4f));
    box(m, v3(-0.65f, 0.2f, 0.3f), v3(0.08f, 0.15f, 1.4f));
}

static void glider(machine_t *m)
{
    drum(m, v3(0, 1, 0), AXIS_Z, 0.5f, 3);
    box(m, v3(0, 1.5f, 0.6f), v3(4, 0.08f, 0.6f));
    box(m, v3(0, 1.9f, -2.6f), v3(0.06f, 0.6f, 0.35f));
    box(m, v3(0, 2.5f, -2.6f), v3(1.2f, 0.05f, 0.3f));
}

static void flapped(machine_t *m)
{
    glider(m);
    box(m, v3(2.8f, 1.5f, -0.15f), v3(1, 0.06f, 0.15f));
}

// Its feet are carved stars, which touch a circle all round without being round.
static void footed(machine_t *m)
{
    box(m, v3(0, 0.6f, 0), v3(0.5f, 0.3f, 0.8f));
    for (int k = 0; k < 4; k++) {
        const vec3 middle = v3(k & 1 ? 0.45f : -0.45f, 0.2f, k & 2 ? 0.6f : -0.6f);
        for (int turn = 0; turn < 2; turn++)
            PUSH(m->arena, m->blocks,
                 (block_t){basis_facing(v3_unit(v3(0, 1, (float)turn)), AXIS_X, middle), v3(0.14f, 0.14f, 0.06f),
                           false});
    }
}

static void airliner(machine_t *m)
{
    glider(m);
    for (int side = -1; side <= 1; side += 2) {
        drum(m, v3(1.7f * (float)side, 1.4f, 1), AXIS_Z, 0.2f, 0.6f);
        blades(m, v3(1.7f * (float)side, 1.4f, 1.63f), AXIS_Z, 4, 0.8f, 0.08f);
    }
}

static void fan(machine_t *m)
{
    drum(m, v3(0, 0.05f, 0), AXIS_Y, 0.4f, 0.05f);
    drum(m, v3(0, 0.6f, -0.1f), AXIS_Y, 0.05f, 0.55f);
    drum(m, v3(0, 1.2f, 0), AXIS_Z, 0.12f, 0.2f);
    blades(m, v3(0, 1.2f, 0.22f), AXIS_Z, 5, 0.5f, 0.07f);
}

static void tilted_fan(machine_t *m)
{
    drum(m, v3(0, 0.05f, 0), AXIS_Y, 0.4f, 0.05f);
    drum(m, v3(0, 0.6f, -0.1f), AXIS_Y, 0.05f, 0.55f);
    drum(m, v3(0, 1.2f, 0), v3(0, 1, 2), 0.12f, 0.2f);
    blades(m, v3(0, 1.3f, 0.2f), v3(0, 1, 2), 3, 0.5f, 0.08f);
}

static void ceiling_fan(machine_t *m)
{
    drum(m, v3(0, 0.5f, 0), AXIS_Y, 0.15f, 0.04f);
    drum(m, v3(0, 0.25f, 0), AXIS_Y, 0.03f, 0.25f);
    blades(m, v3(0, 0, 0), AXIS_Y, 4, 1, 0.1f);
}

static void cannon(machine_t *m)
{
    box(m, v3(0, 0.45f, -0.4f), v3(0.3f, 0.15f, 0.9f));
    box(m, v3(0, 0.2f, -1.2f), v3(0.15f, 0.2f, 0.1f));
    wheel_pair(m, v3(0.38f, 0.5f, 0.2f), 0.5f, 0.06f);
    drum(m, v3(0, 0.9f, 0.4f), v3(0, 1, 4), 0.17f, 0.9f);
}

static void cabinet(machine_t *m)
{
    box(m, v3(0, 0.8f, 0), v3(0.6f, 0.8f, 0.3f));
    for (int side = -1; side <= 1; side += 2) {
        box(m, v3(0.285f * (float)side, 0.55f, 0.315f), v3(0.275f, 0.5f, 0.015f));
        drum(m, v3(0.08f * (float)side, 0.7f, 0.35f), AXIS_Z, 0.025f, 0.025f);
    }
    box(m, v3(0, 1.3f, 0.06f), v3(0.55f, 0.15f, 0.27f));
    box(m, v3(0, 1.3f, 0.35f), v3(0.12f, 0.015f, 0.025f));
}

static void door(machine_t *m)
{
    box(m, v3(0, 1, 0), v3(0.45f, 1, 0.025f));
    drum(m, v3(-0.35f, 1, 0), AXIS_Z, 0.04f, 0.09f);
    box(m, v3(0.56f, 1.01f, 0), v3(0.1f, 1.01f, 0.1f));
    box(m, v3(-0.56f, 1.01f, 0), v3(0.1f, 1.01f, 0.1f));
    box(m, v3(0, 2.11f, 0), v3(0.68f, 0.1f, 0.11f));
}

static void trunk(machine_t *m)
{
    box(m, v3(0, 0.25f, 0), v3(0.5f, 0.25f, 0.3f));
    box(m, v3(0, 0.58f, 0), v3(0.52f, 0.08f, 0.32f));
    box(m, v3(0, 0.5f, 0.33f), v3(0.05f, 0.07f, 0.03f));
}

static void ram(machine_t *m)
{
    box(m, v3(0, 0.1f, 0), v3(0.3f, 0.1f, 0.5f));
    drum(m, v3(0, 0.3f, 0), AXIS_Z, 0.12f, 0.45f);
    drum(m, v3(0, 0.3f, 0.55f), AXIS_Z, 0.06f, 0.4f);
}

static void table(machine_t *m)
{
    box(m, v3(0, 0.75f, 0), v3(0.8f, 0.03f, 0.5f));
    box(m, v3(0, 0.66f, 0), v3(0.74f, 0.06f, 0.44f));
    legs(m, v3(0.7f, 0.7f, 0.4f), 0.05f);
}

static void chair(machine_t *m)
{
    box(m, v3(0, 0.45f, 0), v3(0.25f, 0.03f, 0.25f));
    box(m, v3(0, 0.75f, -0.22f), v3(0.24f, 0.3f, 0.02f));
    legs(m, v3(0.21f, 0.44f, 0.21f), 0.025f);
}

static void stool(machine_t *m)
{
    blades(m, v3(0, 0.03f, 0), AXIS_Y, 5, 0.4f, 0.03f);
    drum(m, v3(0, 0.35f, 0), AXIS_Y, 0.03f, 0.33f);
    drum(m, v3(0, 0.7f, 0), AXIS_Y, 0.25f, 0.04f);
}

static void lamp(machine_t *m)
{
    drum(m, v3(0, 0.2f, 0), AXIS_Y, 0.25f, 0.2f);
    drum(m, v3(0, 1.6f, 0), AXIS_Y, 0.06f, 1.3f);
    box(m, v3(0, 2.9f, 0), v3(0.7f, 0.04f, 0.04f));
    drum(m, v3(0.65f, 2.72f, 0), AXIS_Y, 0.14f, 0.15f);
    drum(m, v3(-0.65f, 2.72f, 0), AXIS_Y, 0.14f, 0.15f);
}

static void signpost(machine_t *m)
{
    box(m, v3(0, 1, 0), v3(0.05f, 1, 0.05f));
    box(m, v3(0, 1.7f, 0.08f), v3(0.5f, 0.08f, 0.03f));
}

static void dumbbell(machine_t *m)
{
    wheel_pair(m, v3(0.4f, 0.25f, 0), 0.25f, 0.08f);
    drum(m, v3(0, 0.25f, 0), AXIS_X, 0.04f, 0.55f);
}

static void shelves(machine_t *m)
{
    box(m, v3(0, 1, -0.2f), v3(0.5f, 1, 0.02f));
    box(m, v3(0.52f, 1, 0), v3(0.025f, 1.01f, 0.23f));
    box(m, v3(-0.52f, 1, 0), v3(0.025f, 1.01f, 0.23f));
    for (int k = 0; k < 5; k++)
        box(m, v3(0, 0.03f + 0.485f * (float)k, 0), v3(0.5f, 0.02f, 0.2f));
    box(m, v3(0.2f, 0.7f, 0), v3(0.04f, 0.16f, 0.12f));
}

static void crates(machine_t *m)
{
    box(m, v3(0, 0.4f, 0), v3(0.5f, 0.4f, 0.5f));
    box(m, v3(0.02f, 1.2f, 0), v3(0.49f, 0.4f, 0.49f));
}

machine_t machine_named(arena_t *arena, const char *name)
{
#define MACHINE(name)                                                                                                  \
    {                                                                                                                  \
#name, name                                                                                                    \
    }
    static const struct {
        const char *name;
        void (*build)(machine_t *machine);
    } MACHINES[] = {MACHINE(truck),      MACHINE(tank),        MACHINE(helicopter), MACHINE(glider),
                    MACHINE(flapped),    MACHINE(footed),      MACHINE(airliner),   MACHINE(fan),
                    MACHINE(tilted_fan), MACHINE(ceiling_fan), MACHINE(cannon),     MACHINE(cabinet),
                    MACHINE(door),       MACHINE(trunk),       MACHINE(ram),        MACHINE(table),
                    MACHINE(chair),      MACHINE(stool),       MACHINE(lamp),       MACHINE(signpost),
                    MACHINE(dumbbell),   MACHINE(shelves),     MACHINE(crates)};
    machine_t machine = {.arena = arena};
    for (int k = 0; k < COUNT_OF(MACHINES); k++)
        if (text_equal(MACHINES[k].name, name))
            MACHINES[k].build(&machine);
    assert(machine.blocks.count);
    return machine;
}

typedef LIST(vec3) points_t;

static soup_t soup_of(arena_t *arena, const points_t *points)
{
    int *corners = NEW(arena, int, points->count);
    for (int c = 0; c < points->count; c++)
        corners[c] = c;
    return (soup_t){points->items, corners, points->count, points->count / 3};
}

static vec3 rim_point(const block_t *block, int corner, float end)
{
    const int sides = block->round ? FACETS : 4;
    const float angle = 2 * PI * ((float)(corner % sides) + 0.5f) / (float)sides, scale = block->round ? 1 : sqrtf(2);
    return point_out_of(&block->frame, v3(block->half.x * scale * cosf(angle), block->half.y * scale * sinf(angle),
                                          end * block->half.z));
}

soup_t machine_pieces(const machine_t *machine, const int **block_of)
{
    points_t points = {0};
    LIST(int) blocks = {0};
    for (int b = 0; b < machine->blocks.count; b++) {
        const block_t *block = &machine->blocks.items[b];
        const vec3 top = point_out_of(&block->frame, v3(0, 0, block->half.z)),
                   bottom = point_out_of(&block->frame, v3(0, 0, -block->half.z));
        for (int side = 0; side < (block->round ? FACETS : 4); side++) {
            const vec3 p = rim_point(block, side, -1), q = rim_point(block, side + 1, -1);
            const vec3 r = rim_point(block, side + 1, 1), s = rim_point(block, side, 1);
            const vec3 corners[] = {p, q, r, p, r, s, s, r, top, q, p, bottom};
            for (int c = 0; c < COUNT_OF(corners); c++)
                PUSH(machine->arena, points, corners[c]);
            while (3 * blocks.count < points.count)
                PUSH(machine->arena, blocks, b);
        }
    }
    if (block_of)
        *block_of = blocks.items;
    return soup_of(machine->arena, &points);
}

static float distance_to(const machine_t *machine, vec3 point)
{
    float least = INFINITY;
    for (const block_t *block = machine->blocks.items; block < machine->blocks.items + machine->blocks.count; block++) {
        const vec3 p = point_into(&block->frame, point);
        const float aside = block->round ? sqrtf(p.x * p.x + p.y * p.y) - block->half.x
                                         : greater(fabsf(p.x) - block->half.x, fabsf(p.y) - block->half.y);
        least = lesser(least, greater(aside, fabsf(p.z) - block->half.z));
    }
    return least;
}

// The middle of a cell, brought to the surface by one step down the gradient.
static vec3 settled(const machine_t *machine, vec3 point, float cell)
{
    vec3 slope;
    for (int k = 0; k < 3; k++) {
        vec3 step = {0};
        step.at[k] = cell / 2;
        slope.at[k] = distance_to(machine, v3_add(point, step)) - distance_to(machine, v3_sub(point, step));
    }
    return v3_step(point, v3_unit(slope), cell / 2 - distance_to(machine, point));
}

// Surface nets (Gibson 1998), half a cell outside the blocks so that thin ones survive.
soup_t machine_fused(const machine_t *machine)
{
    const soup_t pieces = machine_pieces(machine, NULL);
    assert(pieces.points);
    vec3 low = pieces.points[0], high = low;
    for (int p = 0; p < pieces.point_count; p++) {
        low = v3_min(low, pieces.points[p]);
        high = v3_max(high, pieces.points[p]);
    }
    const float cell = v3_largest(v3_sub(high, low)) / CELLS;
    low = v3_step(low, v3(1, 1, 1), -2.3f * cell);
    const int wide = (int)((high.x - low.x) / cell) + 4, tall = (int)((high.y - low.y) / cell) + 4;
    const int strides[] = {1, wide, wide * tall}, count = strides[2] * ((int)((high.z - low.z) / cell) + 4);
    bool *inside = NEW(machine->arena, bool, count);
    vec3 *places = NEW(machine->arena, vec3, count);
    points_t points = {0};
    for (int at = 0; at < count; at++) {
        const int x = at % wide, y = at / wide % tall, z = at / strides[2];
        places[at] = v3_step(low, v3((float)x, (float)y, (float)z), cell);
        inside[at] = distance_to(machine, places[at]) < cell / 2;
        for (int k = 0; k < 3 && x && y && z; k++) {
            if (inside[at] == inside[at - strides[k]])
                continue;
            const int u = strides[(k + 1 + inside[at]) % 3], v = strides[(k + 2 - inside[at]) % 3];
            const int corners[] = {at, at - u, at - u - v, at, at - u - v, at - v};
            for (int c = 0; c < COUNT_OF(corners); c++) {
                const vec3 middle = v3_step(places[corners[c] - strides[k]], v3(1, 1, 1), cell / 2);
                PUSH(machine->arena, points, settled(machine, middle, cell));
            }
        }
    }
    return soup_of(machine->arena, &points);
}
