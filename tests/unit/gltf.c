// What the glTF reader takes in, and what the writer keeps.
#include "models.h"

#include "doc/gather.h"

#include <meshoptimizer.h>

static document_t *parse_glb(arena_t *arena, const char *members, bytes_t data)
{
    return model_parse(arena, model_glb(arena, members, data));
}

static float signed_area(soup_t soup, int triangle)
{
    const int *at = soup.corners + 3 * triangle;
    const vec3 *p = soup.points;
    return v3_cross(v3_sub(p[at[1]], p[at[0]]), v3_sub(p[at[2]], p[at[0]])).z / 2;
}

TRIAL(gltf, interleaved_quantised_and_sparse_rows)
{
    static const struct {
        struct {
            int16_t position[3];
            uint8_t uv[2];
        } rows[3];
        int16_t patch[3], place;
    } DATA = {{{{0, 0, 0}, {0, 255}}, {{32767, 0, 0}, {51, 0}}, {{1, 1, 1}, {0, 0}}}, {0, -32768, 0}, 2};
    const document_t *document = parse_glb(
        arena,
        "'bufferViews':[{'buffer':0,'byteLength':24,'byteStride':8},{'buffer':0,'byteOffset':24,'byteLength':8}],"
        "'accessors':[{'bufferView':0,'componentType':5122,'normalized':true,'count':3,'type':'VEC3','sparse':"
        "{'count':1,'values':{'bufferView':1},'indices':{'bufferView':1,'byteOffset':6,'componentType':5123}}},"
        "{'bufferView':0,'byteOffset':6,'componentType':5121,'normalized':true,'count':3,'type':'VEC2'}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1}}]}]",
        BYTES_OF(DATA));
    EXPECT_PART(model_saved_json(arena, document), "'extensionsRequired':['KHR_mesh_quantization']");
    EXPECT_PART(model_saved_json(arena, document), "'min':[0,-32768,0],'max':[32767,0,0]");
    for (int pass = 0; pass < 2; pass++, document = model_reread(arena, document)) {
        const soup_t soup = document_gather(arena, document, NULL).soup;
        EXPECT_NEAR(soup.points[1], v3(1, 0, 0), 0);
        EXPECT_NEAR(soup.points[2], v3(0, -1, 0), 0);
        cr_expect_eq(model_values(arena, document, "TEXCOORD_0")[2], 0.2f);
    }
}

TRIAL(gltf, strips_and_fans_keep_their_winding)
{
    static const float POINTS[2][12] = {{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}, {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}};
    for (int i = 0; i < 2; i++) {
        const char *members = arena_format(arena,
                                           "'bufferViews':[{'buffer':0,'byteLength':48}],'accessors':[{'bufferView':0,"
                                           "'componentType':5126,'count':4,'type':'VEC3'}],"
                                           "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'mode':%d}]}]",
                                           5 + i);
        const soup_t soup = document_gather(arena, parse_glb(arena, members, BYTES_OF(POINTS[i])), NULL).soup;
        cr_assert_eq(soup.triangle_count, 2);
        cr_expect(signed_area(soup, 0) == 0.5f && signed_area(soup, 1) == 0.5f);
    }
}

// A rectangle 2 by 1 whose UVs span the square, from draco_encoder.
TRIAL(gltf, draco_in_a_data_uri)
{
    const char *text =
        "{'asset':{'version':'2.0'},'extensionsRequired':['KHR_draco_mesh_compression'],'buffers':[{'byteLength':145,"
        "'uri':'data:application/octet-stream;base64,RFJBQ08CAgEBAAAABAIBAgAAAR//ARH/AREC/"
        "wAAAAAAAQAJAwAAAgEDCQIAAQIBAQE"
        "ADAMBIAEQHwEQAwAUkAjA/wEgAAAAAAD/BwAAAAAAAAAAAAAAAAAAAAAAQAsFAQEACwMBIB8BIAMAIIQMgMwAvAwCAAAAgAKAcAAAAAD/"
        "AwAAAA"
        "AAAAAAAAAAAIA/Cg=='}],'bufferViews':[{'buffer':0,'byteLength':%d}],"
        "'accessors':[{'componentType':5126,'count':4,'type':'VEC3'},{'componentType':5126,'count':4,'type':'VEC2'},"
        "{'componentType':5123,'count':6,'type':'SCALAR'}],'meshes':[{'primitives':[{'indices':2,'attributes':"
        "{'POSITION':0,'TEXCOORD_0':1},'extensions':{'KHR_draco_mesh_compression':{'bufferView':0,'attributes':"
        "{'POSITION':0,'TEXCOORD_0':1}}}}]}]}";
    const document_t *document = model_parse(arena, bytes_of_text(model_quoted(arena, arena_format(arena, text, 145))));
    const soup_t soup = document_gather(arena, document, NULL).soup;
    cr_assert_eq(soup.triangle_count, 2);
    cr_expect(fabsf(signed_area(soup, 0) + signed_area(soup, 1) - 2) < 0.01f);
    for (int v = 0; v < 4; v++)
        cr_expect(fabsf(2 * model_values(arena, document, "TEXCOORD_0")[2 * v] - soup.points[v].x) < 0.01f);
    EXPECT_NO_PART(model_saved_json(arena, document), "draco");
    const bytes_t cut = bytes_of_text(model_quoted(arena, arena_format(arena, text, 60)));
    EXPECT_PART(model_try(arena, cut, NULL).failure, "meshes[0].primitives[0]: its Draco data is damaged");
}

TRIAL(gltf, meshopt_streams)
{
    static const float POINTS[] = {TRIANGLE_DATA};
    static const unsigned CORNERS[] = {0, 2, 1};
    uint8_t data[1024] = {0};
    const size_t points_size = meshopt_encodeVertexBuffer(data, 512, POINTS, 3, 12);
    const size_t corners_size = meshopt_encodeIndexBuffer(data + 512, 512, CORNERS, 3);
    const char *members = arena_format(
        arena,
        "'bufferViews':[{'buffer':1,'byteLength':36,'extensions':{'EXT_meshopt_compression':{'buffer':0,"
        "'byteLength':%zu,'byteStride':12,'count':3,'mode':'ATTRIBUTES'}}},{'buffer':1,'byteLength':6,'extensions':"
        "{'EXT_meshopt_compression':{'buffer':0,'byteOffset':512,'byteLength':%zu,'byteStride':2,'count':3,"
        "'mode':'TRIANGLES'}}}],'accessors':[" TRIANGLE_ACCESSOR ",{'bufferView':1,'componentType':5123,'count':3,"
        "'type':'SCALAR'}],'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}]",
        points_size, corners_size);
    const document_t *document = parse_glb(arena, members, BYTES_OF(data));
    cr_expect_eq(signed_area(document_gather(arena, document, NULL).soup, 0), -0.5f);
    EXPECT_NO_PART(model_saved_json(arena, document), "meshopt");
    data[0] = 0;
    EXPECT_PART(model_try(arena, model_glb(arena, members, BYTES_OF(data)), NULL).failure,
                "bufferViews[0]: its meshopt");
}

TRIAL(gltf, instances_under_a_mirrored_and_sheared_parent)
{
    const document_t *document = parse_glb(
        arena,
        TRIANGLE ",'scenes':[{'nodes':[0]}],'nodes':[{'matrix':[-1,0,0,0, 1,1,0,0, 0,0,1,0, 0,0,5,1],'children':[1]},"
                 "{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':0}}}}]",
        (bytes_t){0});
    for (int pass = 0; pass < 2; pass++, document = model_reread(arena, document)) {
        const soup_t soup = document_gather(arena, document, NULL).soup;
        cr_assert_eq(soup.triangle_count, 3);
        EXPECT_NEAR(soup.points[4], v3(-2, 0, 5), 1e-5f);
        EXPECT_NEAR(soup.points[8], v3(2, 2, 5), 1e-5f);
        cr_expect_gt(signed_area(soup, 2), 0);
        EXPECT_NO_PART(model_saved_json(arena, document), "matrix");
    }
}

TRIAL(gltf, what_is_not_modelled_survives)
{
    static const char *const KEPT[] = {
        "'cameras':[{'type':'perspective','perspective':{'yfov':0.7,'znear':0.01}}]",
        "'samplers':[{'wrapS':33071}]",
        "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'point'}]}}",
        ("'materials':[{'name':'\xE2\x9D\xA4','extensions':{'KHR_materials_unlit':{}},'pbrMetallicRoughness':"
         "{'extras':[1],'baseColorFactor':[0.1,0.2,0.3,0.4]},'alphaMode':'MASK','alphaCutoff':0.25,'doubleSided':true}"
         "]"),
        "'scenes':[{'name':'a','nodes':[0]},{'nodes':[3]}]",
        "'scene':1",
        "'nodes':[{'extras':{'k':[]},'children':[2,1]},{'camera':0},{},{'translation':[0.1,0,0],'mesh':0}]",
    };
    const char *members = TRIANGLE ",'extras':'text'";
    for (int i = 0; i < COUNT_OF(KEPT); i++)
        members = arena_format(arena, "%s,%s", members, KEPT[i]);
    const char *saved = model_saved_json(arena, parse_glb(arena, members, (bytes_t){0}));
    for (int i = 0; i < COUNT_OF(KEPT); i++)
        EXPECT_PART(saved, KEPT[i]);
    EXPECT_PART(saved, "'extras':{'value':'text','sinew':{'version':1}}");
    EXPECT_PART(saved, "'extensionsUsed':['KHR_materials_unlit','KHR_lights_punctual']");
}

TRIAL(gltf, an_unknown_extension_finds_its_data_at_the_same_indices)
{
    static const float DATA[] = {TRIANGLE_DATA, 7, 8};
    const document_t *document = parse_glb(
        arena,
        "'bufferViews':[" TRIANGLE_VIEW ",{'buffer':0,'byteOffset':36,'byteLength':4},{'buffer':0,'byteOffset':40,"
        "'byteLength':4}],'accessors':[{'bufferView':2,'componentType':5126,'count':1,'type':'SCALAR'}"
        "," TRIANGLE_ACCESSOR
        "],'meshes':[{'primitives':[{'attributes':{'POSITION':1}}]}],'extensions':{'ACME_x':{'view':1,'accessor':0}}",
        BYTES_OF(DATA));
    const bytes_t once = model_save(arena, document);
    document = model_parse(arena, once);
    cr_assert_str_eq(document->foreign.extension, "ACME_x");
    cr_expect_eq(array_value(document->foreign.accessors[0], 0), 8);
    cr_expect_eq(*(const float *)document->foreign.views[1].data, 7);
    cr_expect_eq(model_save(arena, document).size, once.size);
}

TRIAL(gltf, saving_is_a_fixed_point)
{
    for (uint32_t seed = 0; seed < 10; seed++) {
        document_t *document = model_random(arena, seed, seed % 2);
        json_t *options = json_new_object(arena);
        json_put_int(arena, options, "influences", 4);
        document_record(arena, document, "rig", options);
        const bytes_t once = model_save(arena, document);
        const outcome_t again = model_try(arena, once, NULL);
        const bytes_t twice = model_save(arena, again.document);
        cr_expect(once.size == twice.size && memcmp(once.data, twice.data, once.size) == 0, "seed %u", seed);
        cr_expect_eq(again.findings.list.count, 0);
        EXPECT_PART(model_saved_json(arena, again.document), "'history':[{'stage':'rig','options':{'influences':4}}]");
    }
}

TRIAL(gltf, broken_rules_are_mended)
{
    static const struct {
        float points[9], normals[9], weights[12], times[3];
        uint8_t joints[12];
    } DATA = {{TRIANGLE_DATA},
              {0, 2, 0, 0, 0, 0, NAN, 0, 0},
              {1, 1, 2, 0, 0, 0, 0, 0, -1, 3, 0, 0},
              {-1, 2, 2},
              {1, 1, 0, 9, 0, 0, 0, 0, 0, 1, 0, 0}};
    const char *members =
        "'bufferViews':[{'buffer':0,'byteLength':144}],'accessors':[" TRIANGLE_ACCESSOR ","
        "{'bufferView':0,'byteOffset':36,'componentType':5126,'count':3,'type':'VEC3'},"
        "{'bufferView':0,'byteOffset':72,'componentType':5126,'count':3,'type':'VEC4'},"
        "{'bufferView':0,'byteOffset':120,'componentType':5126,'count':3,'type':'SCALAR'},"
        "{'bufferView':0,'byteOffset':132,'componentType':5121,'count':3,'type':'VEC4'}],"
        "'meshes':[{'primitives':[]},{'primitives':[{'material':0,'attributes':{'POSITION':0,'NORMAL':1,'WEIGHTS_0':2,"
        "'JOINTS_0':4,'HEAT':3}}]}],'materials':[{'emissiveFactor':[5,0,0],'occlusionTexture':{'index':0}}],"
        "'textures':[{'sampler':-1}],'samplers':[{'magFilter':9987}],"
        "'cameras':[{'perspective':{'yfov':1,'znear':0,'zfar':0}}],'skins':[{'joints':[1,2],'skeleton':1}],'scenes':[{'"
        "nodes':[0]}],"
        "'nodes':[{'mesh':1,'skin':0},{'rotation':[0,0,0,3],'children':[]},{'mesh':0}],'animations':[{'samplers':"
        "[{'input':3,'output':2}],'channels':[{'sampler':0,'target':{'node':1,'path':'rotation'}},"
        "{'sampler':0,'target':{'node':1,'path':'rotation'}},{'sampler':0,'target':{'node':1,'path':'weights'}}]}]";
    const outcome_t outcome = model_try(arena, model_glb(arena, members, BYTES_OF(DATA)), NULL);
    cr_assert_not_null(outcome.document, "%s", outcome.failure);
    cr_expect_not_null(findings_find(&outcome.findings, "input_mended"));
    const outcome_t again = model_try(arena, model_save(arena, outcome.document), NULL);
    cr_expect_eq(again.findings.list.count, 0);
    cr_expect_arr_eq(model_values(arena, again.document, "NORMAL"), ((float[]){0, 1, 0, 0, 0, 1, 0, 0, 1}), 36);
    cr_expect_arr_eq(model_values(arena, again.document, "WEIGHTS_0"),
                     ((float[]){0.5f, 0.5f, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}), 48);
    cr_expect_eq(again.document->clips.items[0].channel_count, 1);
    const char *saved = model_saved_json(arena, again.document);
    EXPECT_PART(saved, "'_HEAT':");
    EXPECT_PART(saved, "'TEXCOORD_0':");
    EXPECT_PART(saved, "'emissiveFactor':[1,0,0]");
    EXPECT_PART(saved, "'samplers':[{}],'cameras':[{'type':'perspective','perspective':{'yfov':1,'znear':0.01}}]");
    EXPECT_NO_PART(saved, "[]");
    EXPECT_NO_PART(saved, "skeleton");
    EXPECT_NO_PART(saved, "'sampler':-1");
}

TRIAL(gltf, files_are_found_only_where_they_may_be)
{
    static const float POINTS[] = {TRIANGLE_DATA};
    const char *folder = trial_folder(arena);
    trial_file(arena, folder, "model/a b\xE2\x9D\xA4.bin", BYTES_OF(POINTS));
    trial_file(arena, folder, "model/near.png", model_png(arena, 1));
    trial_file(arena, folder, "textures/far.png", model_png(arena, 2));
    trial_file(arena, folder, "model/w.webp", bytes_of_text("RIFF....WEBPVP8L................"));
    const char *text =
        "{'asset':{'version':'2.0'},'buffers':[{'uri':'a%20b%E2%9D%A4.bin','byteLength':36}]," TRIANGLE
        ",'images':[{'uri':'C:\\\\art\\\\NEAR.PNG'},{'uri':'../textures/far.png'},{'uri':'w.webp'}],"
        "'textures':[{'source':0},{'source':1},{'source':2}],'materials':[{'normalTexture':{'index':1}}]}";
    const char *path = trial_file(arena, folder, "model/m.gltf", bytes_of_text(model_quoted(arena, text)));
    outcome_t outcome = model_try_file(arena, path, NULL);
    cr_assert_not_null(outcome.document, "%s", outcome.failure);
    cr_expect(!outcome.document->images.items[0].missing && outcome.document->images.items[1].missing);
    EXPECT_PART(findings_find(&outcome.findings, "texture_missing")->message, "../textures/far.png");
    EXPECT_NO_PART(model_saved_json(arena, outcome.document), "normalTexture");
    EXPECT_PART(model_saved_json(arena, outcome.document), "{'extensions':{'EXT_texture_webp':{'source':2}}}");

    outcome = model_try_file(
        arena, path, &(read_options_t){IO_DEFAULT_LIMITS, .assets = arena_format(arena, "%s/textures", folder)});
    cr_expect_eq(outcome.findings.list.count, 0);
    const bytes_t kept = model_reread(arena, outcome.document)->images.items[1].bytes, far = model_png(arena, 2);
    cr_expect(kept.size == far.size && memcmp(kept.data, far.data, far.size) == 0);
}
