// Whatever the bytes, reading gives a sound document or a message.
#include "models.h"

#include "base/path.h"
#include "doc/gather.h"

#define ONE_MESH(primitive) "'bufferViews':[" TRIANGLE_VIEW "],'meshes':[{'primitives':[" primitive "]}]"
#define PLAIN_MESH ONE_MESH("{'attributes':{'POSITION':0}}")

static void expect_refusal(arena_t *arena, bytes_t bytes, const read_options_t *options, const char *part)
{
    const char *failure = model_try(arena, bytes, options).failure;
    EXPECT_PART(failure, "nowhere/model: ");
    EXPECT_PART(failure, part);
    EXPECT_PART(failure, "; ");
}

TRIAL(bad_input, gltf_errors_name_the_place)
{
    static const char *const CASES[][2] = {
        {TRIANGLE ",'nodes':[{'children':[1]},{'children':[0]}]", "nodes[0]: its ancestors form a cycle"},
        {TRIANGLE ",'nodes':[{'children':[0]}]", "cycle"},
        {TRIANGLE ",'nodes':[{'children':[2]},{'children':[2]},{}]", "nodes[1]: its child nodes[2]"},
        {TRIANGLE ",'nodes':[{'mesh':1}]", "nodes[0]: mesh is 1, which is out of range"},
        {TRIANGLE ",'nodes':[{'scale':[1,NaN,1]}]", "nodes[0]: scale holds NaN"},
        {TRIANGLE ",'extras':{'sinew':{'version':2}}", "a later Sinew"},
        {PLAIN_MESH ",'accessors':[{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3'}]",
         "accessors[0]: its 4 rows run past the end"},
        {PLAIN_MESH ",'accessors':[{'componentType':5126,'count':500000000,'type':'VEC3'}]", "--max-file-mib"},
        {ONE_MESH("{'attributes':{'POSITION':0},'indices':1}") ",'accessors':[" TRIANGLE_ACCESSOR
                                                               ",{'bufferView':0,'byteOffset':12,'componentType':5121,'"
                                                               "count':3,'type':'SCALAR'}]",
         "meshes[0].primitives[0]: index 2 is 128, out of range"},
    };
    for (int i = 0; i < COUNT_OF(CASES); i++)
        expect_refusal(arena, model_glb(arena, CASES[i][0], (bytes_t){0}), NULL, CASES[i][1]);
    static const float POINTS[9] = {[4] = NAN};
    expect_refusal(arena, model_glb(arena, TRIANGLE, BYTES_OF(POINTS)), NULL, "the position of vertex 1 is NaN");
}

TRIAL(bad_input, text_errors_name_the_place)
{
    static const char *const CASES[][2] = {
        {"", "empty"},
        {"Dear reader,\n", "not a model"},
        {"{'name':'package'}", "not a model"},
        {"{'asset':{'version':'1.0'}}", "not glTF 2"},
        {"{'asset':{'version':'21.0'}}", "not glTF 2"},
        {"{'asset':{'version':'2.1','minVersion':'2.1'}}", "needs more than glTF 2.0"},
        {"{'buffers':[{'uri':'gone.bin'}]," TRIANGLE "}", "gone.bin was not found"},
        {"Kaydara FBX Binary  ", "the file is cut short"},
        {"ply\r\nformat ascii 1.0", "expected end_header"},
        {"solid a", "has no facets"},
        {"#usda 1.0", "this is USD"},
        {"v 0 0 0\nv 1 nan 0\n", "line 2: the vertex is NaN"},
        {"v 0,5 0 0\n", "line 1: \"0,5\" is not a number"},
        {"v 0 0 0\r\n\r\nv 1 0", "line 3: it is cut short"},
        {"v 0 0 0\nf 1 1 2\n", "line 2: vertex 2 is out of range"},
        {"v 0 0 0\nf 1 1 -2\n", "line 2: index -2 is out of range"},
        {"v 0 0 0\nf 0 1 1\n", "line 2: index 0 is out of range"},
        {"v 0 0 0\nvt 0 0\nf 1/1 1/2 1/1\n", "line 3: UV 2 is out of range"},
        {"v 0 0 0\nf 1 1", "line 2: the file is cut short"},
    };
    for (int i = 0; i < COUNT_OF(CASES); i++)
        expect_refusal(arena, bytes_of_text(model_quoted(arena, CASES[i][0])), NULL, CASES[i][1]);
}

TRIAL(bad_input, limits_hold_exactly)
{
    const bytes_t twice = model_glb(arena, TRIANGLE ",'nodes':[{'mesh':0},{'mesh':0}]", (bytes_t){0});
    const bytes_t quad = bytes_of_text("v 0 0 0\nf 1 1 1 1\n");
    read_options_t options = {.limits = IO_DEFAULT_LIMITS};
    options.limits.triangles = 2;
    cr_expect(model_try(arena, twice, &options).document && model_try(arena, quad, &options).document);
    options.limits.triangles = 1;
    expect_refusal(arena, twice, &options, "--max-triangles");
    expect_refusal(arena, quad, &options, "--max-triangles");

    const char *chain = "'nodes':[";
    for (int n = 1; n < 10; n++)
        chain = arena_format(arena, "%s{'children':[%d]},", chain, n);
    const bytes_t deep = model_glb(arena, arena_format(arena, "%s{}]", chain), (bytes_t){0});
    options.limits.nesting = 10;
    cr_expect_not_null(model_try(arena, deep, &options).document);
    options.limits.nesting = 9;
    expect_refusal(arena, deep, &options, "--max-nesting");
}

typedef struct {
    arena_t *arena;
    const document_t *document;
    const char *name;
} gathering_t;

static void gather(void *argument)
{
    const gathering_t *gathering = argument;
    document_gather(gathering->arena, gathering->document, gathering->name);
}

TRIAL(bad_input, gathering_needs_triangles_and_a_known_name)
{
    const document_t *document = model_parse(arena, bytes_of_text("o wire\nv 0 0 0\nv 1 0 0\nl 1 2\n"));
    EXPECT_PART(trial_failure(arena, gather, &(gathering_t){arena, document, NULL}), "no triangles");
    EXPECT_PART(trial_failure(arena, gather, &(gathering_t){arena, document, "body"}), "such as \"wire\"");
}

static const char OBJ[] =
    "mtllib a.mtl\r\no a\nv 0 0 0 1 0 0\nv 1 0 \\\n0\nv 1e0 1 0\nv .9 .1 0 # c\nvt 0 1\nvn 0 0 1\n"
    "usemtl m\ng b\nf 1/1/1 2/1/1 -2//1 4/1\nl 1 2 3\np 4\n";

// Returns whether it was read. What is read must also save, and read back.
static bool survives(arena_t *arena, bytes_t bytes)
{
    arena_t *scratch = arena_open(arena);
    const outcome_t outcome = model_try(scratch, bytes, NULL);
    if (outcome.document) {
        trial_failure(scratch, gather, &(gathering_t){scratch, outcome.document, NULL});
        model_parse(scratch, model_save(scratch, outcome.document));
    } else if (!strstr(outcome.failure, "; ")) {
        cr_assert_fail("no remedy in: %s", outcome.failure);
    }
    arena_close(scratch);
    return outcome.document != NULL;
}

TRIAL(bad_input, a_file_cut_at_every_length)
{
    const bytes_t glb = model_save(arena, model_random(arena, 1, true));
    const bytes_t gltf = bytes_of_text(model_quoted(arena, "{'asset':{'version':'2.0'},'nodes':[{'name':'\\u00e9'}]}"));
    int accepted = 0;
    for (size_t size = 0; size < glb.size; size++)
        accepted += survives(arena, (bytes_t){glb.data, size});
    for (size_t size = 0; size < gltf.size; size++)
        accepted += survives(arena, (bytes_t){gltf.data, size});
    cr_expect_eq(accepted, 0);
    for (size_t size = 0; size < sizeof OBJ; size++)
        survives(arena, (bytes_t){(const uint8_t *)OBJ, size});
    cr_expect(survives(arena, glb) && survives(arena, gltf) && survives(arena, bytes_of_text(OBJ)));
}

// A binary file cut in its last padding, or a text between two faces, is still a model.
TRIAL(bad_input, a_file_of_each_other_format_cut_at_every_length)
{
    static const char *const WRITTEN[] = {"a.fbx", "a.ply", "a.stl", "a.3mf"};
    static const char *const TEXTS[] = {"tools/fuzz/seeds/text.fbx", "tools/fuzz/seeds/text.ply",
                                        "tools/fuzz/seeds/text.stl", "tests/stored/1/walk.bvh"};
    const document_t *document = model_parse(arena, bytes_of_text(OBJ));
    const char *folder = trial_folder(arena);
    for (int f = 0; f < COUNT_OF(WRITTEN) + COUNT_OF(TEXTS); f++) {
        const bool written = f < COUNT_OF(WRITTEN);
        const char *path = written ? path_join(arena, folder, WRITTEN[f])
                                   : path_join(arena, SINEW_SOURCE, TEXTS[f - COUNT_OF(WRITTEN)]);
        if (written)
            io_write(arena, document, path, &(findings_t){.arena = arena});
        const bytes_t whole = file_read(arena, path, SIZE_MAX - 1);
        size_t accepted = 0;
        for (size_t size = 0; size < whole.size; size++)
            accepted += survives(arena, (bytes_t){whole.data, size});
        cr_expect(survives(arena, whole) && accepted < whole.size / 2, "%s: %zu of %zu", path, accepted, whole.size);
    }
}

// Digits become other digits, which keeps the syntax and so reaches what lies behind it.
TRIAL(bad_input, a_file_with_its_numbers_changed)
{
    enum { ROUNDS = 200 };
    const bytes_t files[] = {model_save(arena, model_random(arena, 2, true)), bytes_of_text(OBJ)};
    uint32_t seed = 3;
    for (int f = 0; f < COUNT_OF(files); f++) {
        int accepted = 0;
        for (int round = 0; round < ROUNDS; round++) {
            uint8_t *data = COPY(arena, uint8_t, files[f].data, files[f].size);
            for (int changed = 0; changed < 3;) {
                uint8_t *at = data + trial_below(&seed, (int)files[f].size);
                const bool digit = *at >= '0' && *at <= '9';
                if (digit || *at == 0)
                    *at = (uint8_t)(digit ? '0' + trial_below(&seed, 10) : trial_below(&seed, 256));
                changed += digit;
            }
            accepted += survives(arena, (bytes_t){data, files[f].size});
        }
        cr_expect(accepted > 0 && accepted < ROUNDS);
    }
}
