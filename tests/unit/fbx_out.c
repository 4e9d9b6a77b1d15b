#include "doc/polymesh.h"
#include "io/fbx/write_euler.h"
#include "models.h"
#include "pose/deform.h"

static primitive_t triangle_of(arena_t *arena, const vec3 *points, const vec3 *shifts, int material)
{
    static const int CORNERS[] = {0, 1, 2};
    const attributes_t none = {0};
    const attributes_t target = attributes_with(arena, none, "POSITION", array_of(arena, SCALAR_F32, shifts, 3, 3));
    return (primitive_t){.shape = SHAPE_TRIANGLES,
                         .vertex_count = 3,
                         .attributes =
                             attributes_with(arena, none, "POSITION", array_of(arena, SCALAR_F32, points, 3, 3)),
                         .targets = COPY(arena, attributes_t, &target, 1),
                         .corners = CORNERS,
                         .corner_count = 3,
                         .material = material};
}

TRIAL(polymesh, welds_only_vertices_that_move_alike)
{
    const vec3 left[] = {v3(0, 0, 0), v3(1, 0, 0), v3(0, 1, 0)}, right[] = {v3(-0.0f, 1, 0), v3(1, 0, 0), v3(1, 1, 0)};
    const vec3 still[3] = {0}, parted[] = {v3(0, 0, 0), v3(0, 0, 1), v3(0, 0, 0)};
    primitive_t primitives[] = {triangle_of(arena, left, still, 0), triangle_of(arena, right, still, 1)};
    const mesh_t mesh = {.primitives = primitives, .primitive_count = 2, .target_count = 1};
    cr_expect_eq(polymesh_of(arena, &mesh).point_count, 4);
    primitives[1] = triangle_of(arena, right, parted, 1);
    const polymesh_t polymesh = polymesh_of(arena, &mesh);
    cr_expect_eq(polymesh.point_count, 5);
    cr_expect_eq(polymesh.face_materials[1], 1);
    EXPECT_NEAR(polymesh_shifts(arena, &polymesh, 0)[polymesh.corner_points[4]], parted[1], 0);
}

TRIAL(polymesh, no_face_has_a_point_twice)
{
    const vec3 sliver[] = {v3(0, 0, 0), v3(1, 0, 0), v3(1, 0, 0)}, still[3] = {0};
    const primitive_t primitive = triangle_of(arena, sliver, still, -1);
    const mesh_t mesh = {.primitives = &primitive, .primitive_count = 1};
    const polymesh_t polymesh = polymesh_of(arena, &mesh);
    cr_expect_neq(polymesh.corner_points[1], polymesh.corner_points[2]);
    EXPECT_NEAR(polymesh.points[polymesh.corner_points[2]], sliver[2], 0);
}

Test(fbx_out, angles_give_the_rotation_in_and_near_gimbal_lock)
{
    uint32_t seed = 1;
    for (int i = 0; i < 600; i++) {
        vec3 angles = v3_scale(trial_point(&seed), 700);
        if (i % 2)
            angles.y = (i % 4 == 1 ? 90.0f : -90.0f) + trial_random(&seed) * powf(10, (float)-(i % 7));
        const quat rotation = fbx_angles_rotation(angles);
        const vec3 point = trial_point(&seed), found = fbx_angles_near(rotation, v3_scale(point, 400));
        EXPECT_NEAR(quat_rotate(fbx_angles_rotation(found), point), quat_rotate(rotation, point), 1e-4f);
        if (i % 2 == 0)
            EXPECT_NEAR(fbx_angles_near(rotation, angles), angles, 0.05f);
    }
}

// The corners of the scene's triangles, some way into its clip.
static soup_t posed_soup(arena_t *arena, const document_t *document)
{
    const gathered_t gathered = document_gather(arena, document, NULL);
    pose_t pose = pose_at_rest(arena, document);
    pose_play(&pose, &document->clips.items[0], 0.4f);
    soup_t soup = gathered.soup;
    vec3 *points = NEW(arena, vec3, soup.point_count);
    deform_points(deformer_create(arena, document, &gathered), &pose, points);
    soup.points = points;
    return soup;
}

// As a share of how far the first's corners lie from the origin.
static float farthest_corner(const soup_t *from, const soup_t *to)
{
    float farthest = 0, size = 0;
    for (int c = 0; c < 3 * from->triangle_count; c++) {
        const vec3 corner = from->points[from->corners[c]];
        float nearest = INFINITY;
        for (int p = 0; p < to->point_count; p++)
            nearest = lesser(nearest, v3_distance(corner, to->points[p]));
        farthest = greater(farthest, nearest);
        size = greater(size, v3_length(corner));
    }
    return farthest / size;
}

// FBX's bind pose is a pose, so it cannot have the shear that uneven scales on joints and their binds would give.
static const document_t *with_even_joints(arena_t *arena, document_t *document, uint32_t seed)
{
    for (int n = 0; document->skins.count && n < document->nodes.count; n++) {
        vec3 *scale = &document->nodes.items[n].local.scale;
        *scale = v3_scale(v3(1, 1, 1), fabsf(scale->x));
    }
    for (int s = 0; s < document->skins.count; s++) {
        skin_t *skin = &document->skins.items[s];
        float *binds = NEW(arena, float, 16 * skin->joint_count);
        for (int j = 0; j < skin->joint_count; j++) {
            const vec3 place = trial_point(&seed);
            const mat4 bind = mat4_from_transform((transform_t){place, trial_rotation(&seed), v3(1, 1, 1)});
            for (int i = 0; i < 16; i++)
                binds[16 * j + i] = (float)bind.at[i];
        }
        skin->inverse_binds = array_of(arena, SCALAR_F32, binds, skin->joint_count, 16);
    }
    return document;
}

TRIAL(fbx_out, any_scene_comes_back_in_any_unit_and_axes)
{
    for (uint32_t seed = 1; seed <= 24; seed++) {
        const document_t *document = with_even_joints(arena, model_random(arena, seed, seed % 2), seed);
        const write_options_t options = {.unit = seed % 3 ? 0 : 0.0254, .axes = seed % 4 < 2 ? AXES_Z_UP : AXES_Y_UP};
        findings_t findings = {.arena = arena};
        file_set_t files = {0};
        io_encode(arena, document, arena_format(arena, "%s/a.fbx", trial_folder(arena)), &options, &findings, &files);
        const soup_t before = posed_soup(arena, document);
        const soup_t after = posed_soup(arena, model_parse(arena, files.items[0].pieces[0]));
        cr_expect_eq(after.triangle_count, before.triangle_count);
        const float gap = greater(farthest_corner(&before, &after), farthest_corner(&after, &before));
        cr_expect(gap < 1e-3f, "seed %u is off by %g", seed, gap);
    }
}
