#include "models.h"

#include "doc/gather.h"
#include "doc/polygon.h"

#include <uv.h>

static const char PLAIN[] = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 2 0 0\nvt 0 0\nvt 1 0.25\n"
                            "o my box\nf 1/1 2/1 3/2 4/2\nf 2/2 5/1 3/2\n";

TRIAL(obj, quads_are_still_quads_in_our_glb)
{
    const document_t *document = model_parse(arena, bytes_of_text(PLAIN));
    cr_expect_arr_eq(document->meshes.items[0].primitives[0].source_vertices, ((int[]){0, 1, 2, 3, 1, 4}), 24);
    document = model_parse(arena, model_save(arena, document));
    const primitive_t *primitive = &document->meshes.items[0].primitives[0];
    cr_assert_eq(primitive->face_count, 2);
    cr_expect_arr_eq(primitive->face_sizes, ((int[]){4, 3}), 8);
    cr_expect_arr_eq(primitive_outlines(arena, primitive), ((int[]){0, 1, 2, 3, 4, 5, 2}), 28);
    cr_expect_eq(model_values(arena, document, "TEXCOORD_0")[5], 0.75f);
    cr_expect_str_eq(document->nodes.items[0].name, "my box");
}

TRIAL(obj, face_sizes_that_no_longer_fit_are_dropped)
{
    const char *members =
        "'accessors':[" TRIANGLE_ACCESSOR "],'bufferViews':[" TRIANGLE_VIEW "],'meshes':[{'primitives':"
        "[{'attributes':{'POSITION':0},'extras':{'sinew':{'faces':[4,1]}}}]}]";
    const outcome_t outcome = model_try(arena, model_glb(arena, members, (bytes_t){0}), NULL);
    cr_expect_not_null(findings_find(&outcome.findings, "polygons_lost"));
    EXPECT_NO_PART(model_saved_json(arena, outcome.document), "faces");
}

TRIAL(obj, every_spelling_gives_the_same_model)
{
    static const char *const SPELLINGS[] = {
        "\xEF\xBB\xBFv 0 0 0\r\nv\t1 0 0\r\n  v 1 1 0 \r\nv 0 1 0\r\nv 2 0 0\r\nvt 0 0\r\nvt 1 0.25\r\no my box\r\n"
        "f 1/1 2/1 \\\r\n 3/2 4/2\r\nf 2/2 5/1 3/2\r\n\x1A",
        "# from C:\\art\\\rv 0 0 0 1\rv +1 0 0\rv 1. 1E+0 0\rv 0 1 0 # note\rv 2 0 0\rvt 0\rvt 1 .25 0\ro my box # "
        "note\rs 0\r"
        "f -5/-2 -4/-2 -3/-1 -2/-1\rf 2/2/ 5/1/ 3/2/",
        "o my box\nf 1/1/1 2/1/1 3/2/1 4/2/1\no other\no my box\nf 2/2 5/1 3/2\n"
        "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 2 0 0\nvt 0 0\nvt 1 0.25\n",
    };
    const bytes_t wanted = model_save(arena, model_parse(arena, bytes_of_text(PLAIN)));
    for (int i = 0; i < COUNT_OF(SPELLINGS); i++) {
        const bytes_t saved = model_save(arena, model_parse(arena, bytes_of_text(SPELLINGS[i])));
        cr_expect(saved.size == wanted.size && memcmp(saved.data, wanted.data, saved.size) == 0, "spelling %d", i);
    }
}

TRIAL(obj, groups_colours_and_partial_normals)
{
    const document_t *document =
        model_parse(arena, bytes_of_text("v 0 0 0 255 128 0\nv 1 0 0\nv 0 1 0\nvn 0 3 0\no body\n"
                                         "g head\nf 1//1 2 3\ng foot\nf 1 2 3\nl 1 2 3\n"));
    cr_expect_eq(document_gather(arena, document, "head").soup.triangle_count, 1);
    cr_expect_eq(document_gather(arena, document, "body").soup.triangle_count, 2);
    cr_expect_eq(document->meshes.items[1].primitives[1].corner_count, 4);
    const vec3 *colors = (const vec3 *)model_values(arena, document, "COLOR_0");
    EXPECT_NEAR(colors[0], v3(1, 0.2159f, 0), 1e-3f);
    EXPECT_NEAR(colors[1], v3(1, 1, 1), 0);
    cr_expect_arr_eq(model_values(arena, document, "NORMAL"), ((float[]){0, 1, 0, 0, 0, 1}), 24);
}

TRIAL(obj, smoothing_groups_become_normals)
{
    const char *text = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt 0 0\ns 2\nf 1 2 3\nf 1/1 4 2\ns off\nf 1 3 4\n";
    const vec3 *normals = (const vec3 *)model_values(arena, model_parse(arena, bytes_of_text(text)), "NORMAL");
    EXPECT_NEAR(normals[0], v3_unit(v3(0, 1, 1)), 1e-6f);
    EXPECT_NEAR(normals[3], normals[0], 0);
    EXPECT_NEAR(normals[2], v3(0, 0, 1), 0);
    EXPECT_NEAR(normals[5], v3(1, 0, 0), 0);
}

TRIAL(obj, materials_and_their_textures)
{
    static const uint8_t TGA[21] = {[2] = 2, [12] = 1, [14] = 1, [16] = 24, [20] = 255};
    const char *folder = trial_folder(arena);
    trial_file(arena, folder, "Tex/red skin.tga", BYTES_OF(TGA));
    trial_file(arena, folder, "n.png", model_png(arena, 9));
    trial_file(arena, folder, "my parts.mtl",
               bytes_of_text("newmtl Material #25\r\n\tKd 0 0 0\r\n\tmap_Kd -s 2 2 -clamp on tex\\Red Skin.TGA\r\n"
                             "map_bump -bm 0.5 \"D:\\n.png\"\r\nmap_Ks n.png\r\nnewmtl glass\r\nKd 0.5\r\nTr 0.75\r\n"
                             "Ns 250\r\nNi 1.5\r\nmap_Ke gone.png\r\n"));
    const char *text = "mtllib my parts.mtl\nv 0 0 0\nusemtl Material #25\nf 1 1 1\nusemtl glass\nf 1 1 1\n";
    const outcome_t outcome = model_try_file(arena, trial_file(arena, folder, "a.OBJ", bytes_of_text(text)), NULL);
    cr_assert_not_null(outcome.document, "%s", outcome.failure);
    cr_assert_eq(outcome.document->images.count, 2);
    cr_expect_str_eq(outcome.document->images.items[0].media_type, "image/png");
    const char *saved = model_saved_json(arena, outcome.document);
    EXPECT_PART(saved, "'name':'Material #25'");
    EXPECT_PART(saved, "'baseColorTexture':{'extensions':{'KHR_texture_transform':{'offset':[0,-1],'scale':[2,2]}}");
    EXPECT_PART(saved, "'normalTexture':{'scale':0.5,'index':1}");
    EXPECT_PART(saved, "'extras':{'mtl':{'Ni':'1.5'}},'pbrMetallicRoughness':{'baseColorFactor':[0.5,0.5,0.5,0.25],"
                       "'metallicFactor':0,'roughnessFactor':0.5},'alphaMode':'BLEND'");
    EXPECT_NO_PART(saved, "'baseColorFactor':[0,");
    EXPECT_PART(findings_find(&outcome.findings, "texture_missing")->message, "gone.png");
    EXPECT_PART(findings_find(&outcome.findings, "texture_unused")->message, "map_Ks");
}

TRIAL(obj, a_material_file_outside_the_folder_is_missing)
{
    const char *folder = trial_folder(arena);
    const char *outside = trial_file(arena, folder, "outside.mtl", bytes_of_text("newmtl m\nKd 0 0 0\n"));
    const char *text = arena_format(arena, "mtllib ../outside.mtl %s link.mtl\nv 0 0 0\nusemtl m\nf 1 1 1\n", outside);
    const char *path = trial_file(arena, folder, "model/a.obj", bytes_of_text(text));
    uv_fs_t request;
    cr_assert_eq(uv_fs_symlink(NULL, &request, outside, arena_format(arena, "%s/model/link.mtl", folder), 0, NULL), 0);
    outcome_t outcome = model_try_file(arena, path, NULL);
    cr_expect_not_null(findings_find(&outcome.findings, "material_missing"));
    cr_expect_eq(outcome.document->materials.items[0].color[0], 1);
    outcome = model_try_file(arena, path, &(read_options_t){IO_DEFAULT_LIMITS, .assets = folder});
    cr_expect_eq(outcome.document->materials.items[0].color[0], 0);
}

static vec3 area_of(const vec3 *points, int a, int b, int c)
{
    return v3_cross(v3_sub(points[b], points[a]), v3_sub(points[c], points[a]));
}

TRIAL(obj, concave_faces_are_covered_and_can_be_traced_again)
{
    enum { MOST = 24 };
    uint32_t seed = 5;
    for (int round = 0; round < 200; round++) {
        const int size = 4 + trial_below(&seed, MOST - 3);
        const quat turn = trial_rotation(&seed);
        vec3 points[MOST];
        int outline[MOST], corners[3 * MOST];
        for (int i = 0; i < size; i++) {
            const float angle = 2 * PI * i / size, radius = 1.1f + trial_random(&seed);
            points[i] = quat_rotate(turn, v3(radius * cosf(angle), radius * sinf(angle), 0));
            outline[i] = i;
        }
        polygon_triangulate(arena, points, outline, size, corners);
        for (const int *at = corners; at < corners + 3 * (size - 2); at += 3)
            cr_assert_gt(v3_dot(area_of(points, at[0], at[1], at[2]), quat_rotate(turn, v3(0, 0, 1))), -1e-6f);
        const primitive_t face = {SHAPE_TRIANGLES, .corners = corners, .corner_count = 3 * (size - 2),
                                  .face_sizes = &size, .face_count = 1};
        const int *traced = primitive_outlines(arena, &face);
        cr_assert_not_null(traced);
        for (int i = 0; i < size; i++)
            cr_assert_eq(traced[i], (traced[0] + i) % size);
    }
}
