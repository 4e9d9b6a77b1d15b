#include "models.h"

#include "doc/influences.h"
#include "doc/tree.h"
#include "image/encoded.h"
#include "io/gltf/gltf.h"

static char *swapped(char *text, char from, char to)
{
    for (char *at = text; (at = strchr(at, from));)
        *at = to;
    return text;
}

char *model_quoted(arena_t *arena, const char *json)
{
    return swapped(arena_format(arena, "%s", json), '\'', '"');
}

static bytes_t joined(arena_t *arena, const bytes_t *pieces, int count)
{
    size_t size = 0;
    for (int i = 0; i < count; i++)
        size += pieces[i].size;
    uint8_t *data = NEW(arena, uint8_t, size), *at = data;
    for (int i = 0; i < count; at += pieces[i++].size)
        memcpy(at, pieces[i].data, pieces[i].size);
    return (bytes_t){data, size};
}

bytes_t model_glb(arena_t *arena, const char *members, bytes_t data)
{
    static const float POINTS[] = {TRIANGLE_DATA};
    data = data.data ? data : BYTES_OF(POINTS);
    const char *json =
        arena_format(arena, "{'asset':{'version':'2.0'},'buffers':[{'byteLength':%zu}],%s}   ", data.size, members);
    const bytes_t text = {(const uint8_t *)model_quoted(arena, json), strlen(json) / 4 * 4};
    const uint32_t head[] = {0x46546C67, 2, (uint32_t)(28 + text.size + data.size), (uint32_t)text.size, 0x4E4F534A};
    const uint32_t middle[] = {(uint32_t)data.size, 0x004E4942};
    return joined(arena, (bytes_t[]){BYTES_OF(head), text, BYTES_OF(middle), data}, 4);
}

void model_check(arena_t *arena, const document_t *document)
{
    const char *broken = document_check(arena, document);
    if (broken)
        cr_assert_fail("%s", broken);
}

typedef struct {
    const char *path; // or NULL to read `bytes`
    bytes_t bytes;
    const read_options_t *options;
    outcome_t outcome;
} attempt_t;

static void read_model(void *argument)
{
    attempt_t *attempt = argument;
    findings_t *findings = &attempt->outcome.findings;
    const read_options_t options = attempt->options ? *attempt->options : (read_options_t){.limits = IO_DEFAULT_LIMITS};
    attempt->outcome.document = attempt->path
                                    ? io_read(findings->arena, attempt->path, &options, findings)
                                    : io_parse(findings->arena, "nowhere/model", attempt->bytes, &options, findings);
    model_check(findings->arena, attempt->outcome.document);
}

static outcome_t run_attempt(arena_t *arena, attempt_t attempt)
{
    attempt.outcome.findings.arena = arena;
    const char *failure = trial_failure(arena, read_model, &attempt);
    attempt.outcome.failure = failure;
    return attempt.outcome;
}

// A copy of exactly its size, so that the sanitizer sees any read past the end.
outcome_t model_try(arena_t *arena, bytes_t bytes, const read_options_t *options)
{
    return run_attempt(arena, (attempt_t){.bytes = joined(arena, &bytes, 1), .options = options});
}

outcome_t model_try_file(arena_t *arena, const char *path, const read_options_t *options)
{
    return run_attempt(arena, (attempt_t){.path = path, .options = options});
}

document_t *model_parse(arena_t *arena, bytes_t bytes)
{
    const outcome_t outcome = model_try(arena, bytes, NULL);
    if (!outcome.document)
        fail(arena_context(arena), FAILURE_INPUT, "%s", outcome.failure);
    return outcome.document;
}

bytes_t model_save(arena_t *arena, const document_t *document)
{
    model_check(arena, document);
    const pieces_t pieces =
        glb_write(&(writing_t){.arena = arena, .findings = &(findings_t){.arena = arena}}, document);
    return joined(arena, pieces.items, pieces.count);
}

document_t *model_reread(arena_t *arena, const document_t *document)
{
    const outcome_t outcome = model_try(arena, model_save(arena, document), NULL);
    cr_assert(outcome.document && outcome.findings.list.count == 0, "%s", outcome.failure);
    return outcome.document;
}

const char *model_saved_json(arena_t *arena, const document_t *document)
{
    const bytes_t glb = model_save(arena, document);
    int size;
    memcpy(&size, glb.data + 12, sizeof size);
    return swapped(arena_format(arena, "%.*s", size, (const char *)glb.data + 20), '"', '\'');
}

const float *model_values(arena_t *arena, const document_t *document, const char *attribute)
{
    const array_t *array = attributes_find(document->meshes.items[0].primitives[0].attributes, attribute);
    if (!array)
        fail(arena_context(arena), FAILURE_INPUT, "there is no %s", attribute);
    return array_floats(arena, array);
}

bytes_t model_png(arena_t *arena, uint8_t grey)
{
    return image_encode_png(arena, &grey, 1, 1, 1);
}

enum { NODES = 12, JOINTS = 3, CORNERS = 4 };

static attributes_t with_floats(arena_t *arena, attributes_t attributes, const char *name, const void *rows, int width)
{
    const float *values = COPY(arena, float, rows, CORNERS *width);
    return attributes_with(arena, attributes, name, array_of(arena, SCALAR_F32, values, CORNERS, width));
}

// A flat quad whose normal is its face's and whose tangent runs along its first edge, and a line on its vertices.
static mesh_t random_mesh(arena_t *arena, uint32_t *seed, bool weighted)
{
    static const int QUAD[] = {0, 1, 2, 0, 2, 3}, SIZES[] = {4}, LINE[] = {1, 3};
    const quat turn = trial_rotation(seed);
    const vec3 along = quat_rotate(turn, v3(1, 0, 0)), across = quat_rotate(turn, v3(0, 1, 0)), at = trial_point(seed);
    const vec3 points[] = {at, v3_add(at, along), v3_add(at, v3_add(along, across)), v3_add(at, across)};
    vec3 normals[CORNERS], shifts[CORNERS];
    quat tangents[CORNERS];
    const influences_t rows = influences_create(arena, CORNERS, JOINTS);
    for (int v = 0; v < CORNERS; v++) {
        normals[v] = v3_cross(along, across);
        tangents[v] = (quat){{along.x, along.y, along.z, 1}};
        shifts[v] = v3_sub(points[(v + 1) % CORNERS], points[v]);
        for (int j = 0; j < JOINTS; j++) {
            rows.joints[JOINTS * v + j] = (uint16_t)j;
            rows.amounts[JOINTS * v + j] = 1.1f + trial_random(seed);
        }
    }
    attributes_t attributes = with_floats(arena, (attributes_t){0}, "POSITION", points, 3);
    attributes = with_floats(arena, with_floats(arena, attributes, "NORMAL", normals, 3), "TANGENT", tangents, 4);
    attributes = weighted ? influences_store(arena, attributes, rows) : attributes;
    const attributes_t target = with_floats(arena, (attributes_t){0}, "POSITION", shifts, 3);
    const attributes_t *targets = COPY(arena, attributes_t, &target, 1);
    const primitive_t primitives[] = {
        {SHAPE_TRIANGLES, CORNERS, attributes, targets, QUAD, 6, SIZES, 1, .material = -1},
        {SHAPE_LINES, CORNERS, attributes, targets, LINE, 2, .material = -1},
    };
    return (mesh_t){.primitives = COPY(arena, primitive_t, primitives, 2), .primitive_count = 2, .target_count = 1};
}

static skin_t random_skin(arena_t *arena, uint32_t *seed, int first_joint)
{
    int *joints = NEW(arena, int, JOINTS);
    float *binds = NEW(arena, float, 16 * JOINTS);
    for (int j = 0; j < JOINTS; j++) {
        const mat4 bind = mat4_from_transform(trial_transform(seed));
        joints[j] = first_joint + JOINTS - 1 - j;
        for (int i = 0; i < 16; i++)
            binds[16 * j + i] = (float)bind.at[i];
    }
    return (skin_t){NULL, joints, array_of(arena, SCALAR_F32, binds, JOINTS, 16), JOINTS, .skeleton = -1};
}

// Moves node 2, and morphs the last node.
static clip_t random_clip(arena_t *arena)
{
    static const float TIMES[] = {0, 1}, PLACES[] = {0, 0, 0, 1, 2, 3};
    const array_t *times = array_of(arena, SCALAR_F32, TIMES, 2, 1);
    const channel_t channels[] = {
        {.node = 2, .path = PATH_TRANSLATION, .times = times, .values = array_of(arena, SCALAR_F32, PLACES, 2, 3)},
        {.node = NODES - 1, .path = PATH_MORPH_WEIGHTS, .times = times, .values = times},
    };
    return (clip_t){.name = "clip", .channels = COPY(arena, channel_t, channels, 2), .channel_count = 2};
}

document_t *model_random(arena_t *arena, uint32_t seed, bool with_skins)
{
    document_t *document = document_create(arena);
    const char *cameras = "{'cameras':[{'type':'perspective','perspective':{'yfov':1,'znear':1}}]}";
    document->source = json_parse(arena, bytes_of_text(model_quoted(arena, cameras)), JSON_DEFAULT_LIMITS);
    for (int m = 0; m < 3; m++)
        PUSH(arena, document->meshes, random_mesh(arena, &seed, with_skins && m == 2));
    for (int s = 0; with_skins && s < 2; s++)
        PUSH(arena, document->skins, random_skin(arena, &seed, 1 + 2 * s));
    for (int n = 0; n < NODES; n++) {
        node_t node = node_plain(arena_format(arena, "node %d", n));
        node.parent = trial_below(&seed, n + 1) - 1;
        node.local = trial_below(&seed, 4) ? trial_transform(&seed) : TRANSFORM_IDENTITY;
        node.mesh = n >= NODES - 2 ? 2 : trial_below(&seed, 4) - 1;
        node.skin = with_skins && node.mesh == 2 ? n % 2 : -1;
        node.camera = n == 7 ? 0 : -1;
        document_add_node(arena, document, node);
    }
    PUSH(arena, document->clips, random_clip(arena));
    skins_join_roots(arena, document);
    scene_show_all(arena, document);
    model_check(arena, document);
    return document;
}
