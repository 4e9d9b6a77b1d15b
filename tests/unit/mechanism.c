// Moving parts of made-up props, in pieces and fused.
#include "surface/mechanism/mechanism.h"
#include "base/text.h"
#include "machines.h"
#include "trial.h"

static mechanism_t found_in(arena_t *arena, const char *name, bool fused)
{
    const machine_t machine = machine_named(arena, name);
    const soup_t soup = fused ? machine_fused(&machine) : machine_pieces(&machine, NULL);
    return find_mechanism(arena, &soup, &(mechanism_hints_t){.skip_ranges = fused});
}

static const moving_part_t *part_named(const mechanism_t *mechanism, const char *name)
{
    for (int p = 0; p < mechanism->part_count; p++)
        if (text_equal(mechanism->parts[p].name, name))
            return &mechanism->parts[p];
    cr_assert_fail("there is no %s among %d parts", name, mechanism->part_count);
    return NULL;
}

// The part's axis must pass within `tolerance` of the point.
static const moving_part_t *expect_joint(const mechanism_t *mechanism, const char *name, part_type_t type, vec3 point,
                                         vec3 axis, float tolerance)
{
    const moving_part_t *part = part_named(mechanism, name);
    cr_expect_eq(part->type, type, "%s", name);
    cr_expect_gt(fabsf(v3_dot(part->axis, v3_unit(axis))), 0.995f, "%s", name);
    const float miss = v3_length(v3_reject(v3_sub(point, part->pivot), part->axis));
    cr_expect_lt(miss, tolerance, "%s is off by %g", name, miss);
    return part;
}

TRIAL(mechanism, a_tank_has_wheels_and_a_turret_that_carries_its_barrel)
{
    for (int fused = 0; fused < 2; fused++) {
        const mechanism_t tank = found_in(arena, "tank", fused);
        cr_expect_eq(tank.part_count, 9);
        const float tolerance = fused ? 0.06f : 0.002f;
        expect_joint(&tank, "wheel_rear_right", PART_SPIN, v3(0, 0.45f, -1.6f), v3(1, 0, 0), tolerance);
        EXPECT_NEAR(part_named(&tank, "wheel_front_left")->pivot, v3(1.4f, 0.45f, 1.6f), tolerance);
        const moving_part_t *turret = expect_joint(&tank, "turret", PART_SPIN, v3(0, 0, -0.3f), v3(0, 1, 0), tolerance);
        const moving_part_t *barrel =
            expect_joint(&tank, "turret_barrel", PART_HINGE, v3(0, 1.75f, 0.6f), v3(1, 0, 0), 0.15f);
        cr_expect_eq(&tank.parts[barrel->parent], turret);
        cr_expect(fused || (barrel->range.low > -0.3f && barrel->range.high > 0.5f), "it dips only as far as the deck");
    }
}

TRIAL(mechanism, a_truck_at_any_heading_with_holes_and_flipped_faces_has_six_wheels)
{
    const machine_t machine = machine_named(arena, "truck");
    soup_t soup = machine_pieces(&machine, NULL);
    const quat turn = quat_from_angle(v3(0, 1, 0), 0.5f);
    vec3 *points = NEW(arena, vec3, soup.point_count);
    int kept = 0;
    for (int t = 0; t < soup.triangle_count; t++)
        for (int k = 0; k < 3 && t % 37; k++)
            points[kept++] = v3_scale(quat_rotate(turn, soup.points[3 * t + (t % 10 ? k : 2 - k)]), 100);
    soup = (soup_t){points, soup.corners, kept, kept / 3};
    const mechanism_t truck = find_mechanism(arena, &soup, NULL);
    cr_expect_eq(truck.part_count, 7);
    const moving_part_t *wheel = expect_joint(&truck, "wheel_middle_left", PART_SPIN,
                                              quat_rotate(turn, v3(100, 50, -90)), quat_rotate(turn, v3(1, 0, 0)), 2);
    cr_expect_gt(wheel->range.high, 3.14f, "sunk in the body, it still turns");
}

TRIAL(mechanism, rotors_are_found_on_their_shafts)
{
    for (int fused = 0; fused < 2; fused++) {
        const mechanism_t helicopter = found_in(arena, "helicopter", fused);
        cr_expect_eq(helicopter.part_count, 3);
        expect_joint(&helicopter, "rotor", PART_SPIN, v3(0, 0, 0), v3(0, 1, 0), 0.04f);
        expect_joint(&helicopter, "tail_rotor", PART_SPIN, v3(0, 1.3f, -4.4f), v3(1, 0, 0), 0.04f);
    }
    const mechanism_t airliner = found_in(arena, "airliner", false), tilted = found_in(arena, "tilted_fan", false);
    expect_joint(&airliner, "propeller_left", PART_SPIN, v3(1.7f, 1.4f, 0), v3(0, 0, 1), 0.02f);
    expect_joint(&tilted, "rotor", PART_SPIN, v3(0, 1.3f, 0.2f), v3(0, 1, 2), 0.01f);
    const mechanism_t fan = found_in(arena, "fan", false);
    cr_expect_str_eq(fan.parts[part_named(&fan, "rotor")->parent].name, "head");
    cr_expect_eq(found_in(arena, "ceiling_fan", false).part_count, 2);
}

TRIAL(mechanism, doors_hinge_away_from_their_handles_and_drawers_pull_out)
{
    const mechanism_t cabinet = found_in(arena, "cabinet", false);
    cr_expect_eq(cabinet.part_count, 4);
    const moving_part_t *left =
        expect_joint(&cabinet, "door_left", PART_HINGE, v3(0.56f, 0, 0.33f), v3(0, 1, 0), 0.01f);
    cr_expect(left->range.low == 0 && left->range.high > 1.5f && left->axis.y > 0);
    cr_expect_eq(left->triangle_count, 16 + 64, "it takes its knob");
    const moving_part_t *drawer = expect_joint(&cabinet, "drawer", PART_SLIDE, v3(0, 1.3f, 0), v3(0, 0, 1), 0.01f);
    cr_expect(drawer->range.low == 0 && drawer->range.high > 0.4f);
    for (int fused = 0; fused < 2; fused++) {
        const mechanism_t door = found_in(arena, "door", fused);
        expect_joint(&door, "door", PART_HINGE, v3(0.43f, 0, 0), v3(0, 1, 0), 0.04f);
    }
}

TRIAL(mechanism, a_lid_hinges_opposite_its_latch)
{
    for (int fused = 0; fused < 2; fused++) {
        const mechanism_t trunk = found_in(arena, "trunk", fused);
        const moving_part_t *lid = expect_joint(&trunk, "lid", PART_HINGE, v3(0, 0.5f, -0.3f), v3(1, 0, 0), 0.02f);
        cr_expect(fused || (lid->range.low > -0.1f && lid->range.high > 1.5f), "%g", lid->range.low);
    }
}

TRIAL(mechanism, a_cannon_elevates_and_a_piston_slides)
{
    const mechanism_t cannon = found_in(arena, "cannon", false), ram = found_in(arena, "ram", false);
    expect_joint(&cannon, "barrel", PART_HINGE, v3(0, 0.9f, 0.4f), v3(1, 0, 0), 0.02f);
    expect_joint(&ram, "piston", PART_SLIDE, v3(0, 0.3f, 0), v3(0, 0, 1), 0.005f);
}

TRIAL(mechanism, only_a_wedge_on_a_wing_is_a_flap)
{
    const machine_t machine = machine_named(arena, "flapped");
    const int *block_of;
    soup_t soup = machine_pieces(&machine, &block_of);
    cr_expect_eq(find_mechanism(arena, &soup, NULL).part_count, 1);
    vec3 *points = COPY(arena, vec3, soup.points, soup.point_count);
    for (int p = 0; p < soup.point_count; p++)
        if (block_of[p / 3] == machine.blocks.count - 1)
            points[p].y = lerp(points[p].y, 1.5f, -3 * points[p].z);
    soup.points = points;
    const mechanism_t plane = find_mechanism(arena, &soup, NULL);
    expect_joint(&plane, "aileron", PART_HINGE, v3(0, 1.5f, 0), v3(1, 0, 0), 0.01f);
}

TRIAL(mechanism, look_alikes_stay_still)
{
    const char *const names[] = {"table",    "chair",   "stool",  "lamp",  "signpost",
                                 "dumbbell", "shelves", "crates", "glider"};
    for (int n = 0; n < COUNT_OF(names); n++)
        cr_expect_eq(found_in(arena, names[n], false).part_count, 1, "%s", names[n]);
    cr_expect_eq(found_in(arena, "dumbbell", true).part_count, 1);
    cr_expect_eq(found_in(arena, "footed", true).part_count, 1);
}

TRIAL(mechanism, flat_and_collapsed_triangles_are_a_body)
{
    const vec3 points[] = {v3(0, 0, 0), v3(1, 0, 0), v3(0, 0, 1), v3(2, 0, 0)};
    const soup_t soup = {points, (const int[]){0, 0, 1, 0, 1, 2, 0, 1, 3}, 4, 3};
    const mechanism_t mechanism = find_mechanism(arena, &soup, NULL);
    cr_expect(mechanism.part_count == 1 && mechanism.parts[0].triangle_count == 3);
}

TRIAL(mechanism, a_name_and_an_origin_make_a_hinge_that_shape_would_not)
{
    const machine_t machine = machine_named(arena, "crates");
    mechanism_hints_t hints = {.object_count = 2};
    const soup_t soup = machine_pieces(&machine, &hints.object_of);
    hints.objects = (mechanism_object_t[]){{"DoorFrame", v3(0, 0, 0)}, {"BigLid.001", v3(0, 0.8f, -0.49f)}};
    const mechanism_t crates = find_mechanism(arena, &soup, &hints);
    cr_assert_eq(crates.part_count, 2);
    cr_expect_eq(crates.parts[1].object, 1);
    EXPECT_NEAR(part_named(&crates, "BigLid.001")->pivot, v3(0, 0.8f, -0.49f), 1e-4f);
}

TRIAL(mechanism, seeds_add_correct_and_remove_parts)
{
    const machine_t machine = machine_named(arena, "truck");
    const soup_t soup = machine_pieces(&machine, NULL);
    const vec3 front = v3(1.16f, 0.5f, 2), rear = v3(1.16f, 0.5f, -2.1f);
    const part_seed_t seeds[] = {
        {NULL, front, front, .type = PART_FIXED, .has_type = true},
        {"drive", rear, rear, .pivot = rear, .has_pivot = true},
        {"cab", v3(-1, 1.55f, 1), v3(1, 3, 3), .type = PART_HINGE, .axis = v3(2, 0, 0), .has_type = true,
         .has_axis = true},
        {"nothing", v3(8, 8, 8), v3(9, 9, 9), .has_type = false},
    };
    const mechanism_t truck = find_mechanism(arena, &soup, &(mechanism_hints_t){.seeds = seeds, .seed_count = 4});
    cr_expect_eq(truck.part_count, 7);
    EXPECT_NEAR(part_named(&truck, "drive")->pivot, rear, 1e-4f);
    cr_expect_eq(part_named(&truck, "cab")->triangle_count, 16);
    EXPECT_NEAR(part_named(&truck, "cab")->axis, v3(1, 0, 0), 1e-5f);
}

TRIAL(mechanism, a_free_range_ends_at_the_obstacle)
{
    const machine_t machine = machine_named(arena, "shelves");
    const int *block_of;
    const soup_t soup = machine_pieces(&machine, &block_of);
    bool *moves = NEW(arena, bool, soup.triangle_count);
    for (int t = 0; t < soup.triangle_count; t++)
        moves[t] = block_of[t] == machine.blocks.count - 1;
    const part_range_t range =
        part_free_range(arena, &soup, moves, &(moving_part_t){.type = PART_SLIDE, .axis = v3(0, 1, 0)});
    cr_expect(fabsf(range.high - 0.12f) < 0.005f && range.low == 0, "%g to %g", range.low, range.high);
}
