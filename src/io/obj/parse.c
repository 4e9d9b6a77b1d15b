#include "io/obj/parsed.h"

#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "io/lines.h"

#include <float.h>

typedef struct {
    arena_t *arena; // scratch; names go in the document's
    reading_t *reading;
    document_t *document;
    lines_t lines;
    obj_parsed_t parsed;
    int smoothing_group;
    const char *object, *group, *material; // in force, or NULL
    int part;                              // that they select, or -1 once one of them has changed
    json_t *nodes, *materials, *parts;     // indices by name
} parser_t;

static _Noreturn void fail_line(const parser_t *parser, int line, const char *problem)
{
    fail(arena_context(parser->arena), FAILURE_INPUT, "line %d: %s; correct the line, or export the model again", line,
         problem);
}

static _Noreturn void fail_word(parser_t *parser, word_t word, const char *wanted)
{
    const int length = word.end - word.begin > 40 ? 40 : (int)(word.end - word.begin);
    fail_line(parser, parser->lines.number,
              length ? arena_format(parser->arena, "\"%.*s\" is not %s", length, word.begin, wanted)
                     : arena_format(parser->arena, "it is cut short where %s should be", wanted));
}

static int take_floats(parser_t *parser, float *values, int least, int most)
{
    double numbers[8];
    const int count = lines_numbers(&parser->lines, numbers, most);
    const word_t next = lines_word(&parser->lines);
    if (count < least || (count < most && next.end > next.begin))
        fail_word(parser, next, "a number");
    for (int i = 0; i < count; i++)
        values[i] = fabs(numbers[i]) <= FLT_MAX ? (float)numbers[i] : NAN;
    return count;
}

// x y z, then a weight that only curves use, or r g b, or r g b a.
static void parse_point(parser_t *parser)
{
    obj_parsed_t *parsed = &parser->parsed;
    float values[7];
    const int count = take_floats(parser, values, 3, 7);
    if (isnan(values[0]) || isnan(values[1]) || isnan(values[2]))
        fail_line(parser, parser->lines.number, "the vertex is NaN or infinite");
    if (count >= 6) {
        while (parsed->colors.count < parsed->points.count)
            PUSH(parser->arena, parsed->colors, v3(-1, -1, -1));
        PUSH(parser->arena, parsed->colors, v3_max(v3(values[3], values[4], values[5]), v3(0, 0, 0)));
    }
    PUSH(parser->arena, parsed->points, v3(values[0], values[1], values[2]));
}

// Returns the index under `key`; if there is none, enters and returns `next`.
static int enter(parser_t *parser, json_t *indices, const char *key, int next)
{
    const int index = (int)json_number(json_get(indices, key), next);
    if (index == next)
        json_put_int(parser->arena, indices, key, next);
    return index;
}

static int node_named(parser_t *parser, const char *name, int parent)
{
    arena_t *arena = parser->reading->arena;
    const int count = parser->document->nodes.count;
    const int index = enter(parser, parser->nodes, arena_format(parser->arena, "%d %s", parent, name), count);
    if (index == count) {
        PUSH(arena, parser->document->nodes, node_plain(arena_format(arena, "%s", name)));
        parser->document->nodes.items[index].parent = parent;
    }
    return index;
}

// A group is a child of its object, or an object itself in a file that names none.
static int current_node(parser_t *parser)
{
    const char *object = parser->object, *group = parser->group;
    if (!object && !group)
        return node_named(parser, path_stem(parser->arena, parser->reading->path), -1);
    const int node = object ? node_named(parser, object, -1) : -1;
    return group && !text_equal(group, object) ? node_named(parser, group, node) : node;
}

static int current_material(parser_t *parser)
{
    if (!parser->material)
        return -1;
    arena_t *arena = parser->reading->arena;
    const int count = parser->document->materials.count;
    const int index = enter(parser, parser->materials, parser->material, count);
    if (index == count)
        PUSH(arena, parser->document->materials, material_plain(arena_format(arena, "%s", parser->material)));
    return index;
}

static obj_part_t *current_part(parser_t *parser, primitive_shape_t shape)
{
    enum { PART_COST = 4096 }; // bytes, counted against the limit: a primitive here, and its JSON when it is saved
    obj_parsed_t *parsed = &parser->parsed;
    if (parser->part < 0 || parsed->parts.items[parser->part].shape != shape) {
        const obj_part_t part = {.node = current_node(parser), .material = current_material(parser), .shape = shape};
        const char *key = arena_format(parser->arena, "%d %d %d", part.node, part.material, (int)shape);
        parser->part = enter(parser, parser->parts, key, parsed->parts.count);
        if (parser->part == parsed->parts.count) {
            reading_unpack(parser->reading, PART_COST);
            PUSH(parser->arena, parsed->parts, part);
        }
    }
    return &parsed->parts.items[parser->part];
}

// point, point/uv, point//normal or point/uv/normal. A negative index counts back from the latest.
static obj_corner_t parse_corner(parser_t *parser, word_t word)
{
    const obj_parsed_t *parsed = &parser->parsed;
    const int counts[3] = {parsed->points.count, parsed->uvs.count, parsed->normals.count};
    int indices[3] = {-1, -1, -1};
    const char *at = word.begin;
    for (int k = 0; k < 3 && at < word.end; k++, at += at < word.end) {
        if (k > 0 && *at == '/')
            continue;
        int index;
        at = number_parse_int(at, word.end, &index);
        if (!at || (at < word.end && *at != '/'))
            fail_word(parser, word, "a corner such as 1/2/3");
        if (index < -counts[k] || (index == 0 && k == 0))
            fail_line(parser, parser->lines.number, arena_format(parser->arena, "index %d is out of range", index));
        indices[k] = index < 0 ? counts[k] + index : index - 1;
    }
    return (obj_corner_t){indices[0], indices[1], indices[2]};
}

static void parse_face(parser_t *parser, primitive_shape_t shape, int least_size)
{
    obj_parsed_t *parsed = &parser->parsed;
    obj_face_t face = {.first = parsed->corners.count, .group = parser->smoothing_group, .line = parser->lines.number};
    for (word_t word; word = lines_word(&parser->lines), word.end > word.begin; face.size++) {
        reading_unpack(parser->reading, sizeof(obj_corner_t));
        PUSH(parser->arena, parsed->corners, parse_corner(parser, word));
    }
    if (face.size < least_size && parser->lines.line_end == parser->lines.end)
        fail_line(parser, face.line, "the file is cut short in the middle of a face");
    if (face.size < least_size) {
        reading_mended(parser->reading, "a face or a line with too few corners was dropped");
        return;
    }
    if (shape == SHAPE_TRIANGLES && face.size > MOST_FACE_CORNERS)
        fail_line(parser, face.line, arena_format(parser->arena, "the face has over %d corners", MOST_FACE_CORNERS));
    if (shape == SHAPE_TRIANGLES)
        reading_count_triangles(parser->reading, face.size - 2);
    obj_part_t *part = current_part(parser, shape);
    PUSH(parser->arena, part->faces, face);
}

static const char *take_name(parser_t *parser)
{
    const char *name = lines_rest(parser->arena, &parser->lines);
    parser->part = -1;
    return *name ? name : NULL;
}

static void parse_statement(parser_t *parser)
{
    obj_parsed_t *parsed = &parser->parsed;
    const word_t keyword = parser->lines.keyword;
    vec3 values = {0};
    if (word_is(keyword, "v")) {
        parse_point(parser);
    } else if (word_is(keyword, "f")) {
        parse_face(parser, SHAPE_TRIANGLES, 3);
    } else if (word_is(keyword, "vt")) {
        take_floats(parser, values.at, 1, 3);
        PUSH(parser->arena, parsed->uvs, {values.x, 1 - values.y}); // OBJ's images start at the bottom
    } else if (word_is(keyword, "vn")) {
        take_floats(parser, values.at, 3, 3);
        PUSH(parser->arena, parsed->normals, values);
    } else if (word_is(keyword, "l")) {
        parse_face(parser, SHAPE_LINES, 2);
    } else if (word_is(keyword, "p")) {
        parse_face(parser, SHAPE_POINTS, 1);
    } else if (word_is(keyword, "s")) {
        const word_t group = lines_word(&parser->lines);
        if (!number_parse_int(group.begin, group.end, &parser->smoothing_group))
            parser->smoothing_group = word_is(group, "on");
    } else if (word_is(keyword, "o")) {
        parser->object = take_name(parser);
        parser->group = NULL;
    } else if (word_is(keyword, "g")) {
        parser->group = take_name(parser);
    } else if (word_is(keyword, "usemtl")) {
        parser->material = take_name(parser);
    } else if (word_is(keyword, "mtllib")) {
        PUSH(parser->arena, parsed->libraries, lines_rest(parser->arena, &parser->lines));
    } else if (word_is(keyword, "curv") || word_is(keyword, "surf")) {
        findings_add(parser->reading->findings, SEVERITY_WARNING, "data_dropped", "export them as polygons",
                     "free-form curves and surfaces were left out");
    }
}

// A file may name UVs or normals and hold none at all; its corners then have none.
static void settle_index(const parser_t *parser, int line, int *index, int count, const char *what)
{
    if (*index >= count && (count > 0 || text_equal(what, "vertex")))
        fail_line(parser, line,
                  arena_format(parser->arena, "%s %d is out of range, since the file has %d", what, *index + 1, count));
    if (*index >= count)
        *index = -1;
}

// Left until the end, since a face may come before its vertices.
static void settle_indices(const parser_t *parser, const obj_part_t *part)
{
    const obj_parsed_t *parsed = &parser->parsed;
    for (int f = 0; f < part->faces.count; f++) {
        const obj_face_t face = part->faces.items[f];
        for (int c = face.first; c < face.first + face.size; c++) {
            obj_corner_t *corner = &parsed->corners.items[c];
            settle_index(parser, face.line, &corner->point, parsed->points.count, "vertex");
            settle_index(parser, face.line, &corner->uv, parsed->uvs.count, "UV");
            settle_index(parser, face.line, &corner->normal, parsed->normals.count, "normal");
        }
    }
}

obj_parsed_t obj_parse(arena_t *arena, reading_t *reading, bytes_t bytes, document_t *document)
{
    enum { STATEMENTS_A_CHECKPOINT = 1 << 17 };
    parser_t parser = {.arena = arena,
                       .reading = reading,
                       .document = document,
                       .lines = lines_of(bytes),
                       .part = -1,
                       .nodes = json_new_object(arena),
                       .materials = json_new_object(arena),
                       .parts = json_new_object(arena)};
    for (size_t count = 0; lines_next(&parser.lines); count++) {
        if (count % STATEMENTS_A_CHECKPOINT == 0)
            checkpoint(arena_context(arena), "read", 1 - (double)(parser.lines.end - parser.lines.at) / bytes.size);
        parse_statement(&parser);
    }
    for (int p = 0; p < parser.parsed.parts.count; p++)
        settle_indices(&parser, &parser.parsed.parts.items[p]);
    return parser.parsed;
}
