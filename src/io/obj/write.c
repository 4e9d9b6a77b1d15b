// The scene at rest, in world space, as an object a node.
#include "io/obj/obj.h"

#include "base/buffer.h"
#include "base/text.h"
#include "doc/placement.h"
#include "doc/polymesh.h"
#include "geom/key_table.h"
#include "image/pixels.h"
#include "io/obj/writer.h"
#include "io/omissions.h"

static const float WHITE[3] = {1, 1, 1};
static const float COLOR_STEPS = 1e5f; // finer than 16 bits, in five digits

typedef struct {
    buffer_t text;
    obj_library_t library;
    int64_t points, uvs, normals; // how many lines of each there are so far
} obj_writer_t;

// A backslash at the end would join lines, '#' among blanks starts a comment, and readers strip outer blanks.
const char *obj_name(arena_t *arena, json_t *taken, const char *name, const char *fallback)
{
    char *safe = text_valid(arena, name && *name ? name : fallback);
    for (char *at = safe; *at; at++) {
        const bool first = at == safe, last = !at[1];
        if ((unsigned char)*at < ' ' || (*at == ' ' && (first || last)) || (*at == '\\' && last) ||
            (*at == '#' && (first || at[-1] == ' ') && (last || at[1] == ' ')))
            *at = '_';
    }
    const char *unique = safe;
    int number = (int)json_number(json_get(taken, safe), 1);
    while (json_get(taken, unique))
        unique = arena_format(arena, "%s_%d", safe, ++number);
    json_put_int(arena, taken, unique, 1);
    json_put_int(arena, taken, safe, number);
    return unique;
}

// `color` is linear, or NULL.
static void put_point(obj_writer_t *writer, vec3 point, const float *color)
{
    buffer_text(&writer->text, "\nv ");
    buffer_floats(&writer->text, point.at, 3, " ");
    for (int i = 0; color && i < 3; i++) {
        buffer_char(&writer->text, ' ');
        buffer_float(&writer->text, roundf(COLOR_STEPS * linear_to_srgb(color[i])) / COLOR_STEPS);
    }
    writer->points++;
}

// Returns each corner's, counted from the first of them. A point has one colour, so it is split where it has several.
static const int *put_points(arena_t *arena, obj_writer_t *writer, const polymesh_t *polymesh)
{
    const corner_values_t colors = polymesh_corner_values(arena, polymesh, "COLOR_0", 3, WHITE);
    if (!colors.rows) {
        for (int i = 0; i < polymesh->point_count; i++)
            put_point(writer, polymesh->points[i], NULL);
        return polymesh->corner_points;
    }
    key_table_t table = key_table_create(arena, polymesh->corner_count);
    int *numbers = NEW(arena, int, polymesh->corner_count);
    for (int c = 0, count = 0; c < polymesh->corner_count; c++) {
        const int point = polymesh->corner_points[c], row = colors.corner_rows[c];
        numbers[c] = key_table_number(&table, (uint64_t)point << 32U | (uint64_t)row);
        if (numbers[c] == count) {
            put_point(writer, polymesh->points[point], colors.rows + 3 * (size_t)row);
            count++;
        }
    }
    return numbers;
}

static void use_material(obj_writer_t *writer, int material)
{
    if (writer->library.file)
        buffer_format(&writer->text, "\nusemtl %s", writer->library.names[material]);
}

static void put_index(buffer_t *text, const char *before, int64_t first, int index)
{
    buffer_text(text, before);
    buffer_int(text, first + index + 1);
}

static void put_faces(arena_t *arena, obj_writer_t *writer, const polymesh_t *polymesh)
{
    buffer_t *text = &writer->text;
    const int64_t first_point = writer->points;
    const int *points = put_points(arena, writer, polymesh);
    const corner_values_t uvs = polymesh_corner_values(arena, polymesh, "TEXCOORD_0", 2, (float[]){0, 0});
    const corner_values_t normals = polymesh_normals(arena, polymesh);
    for (size_t i = 0; i < (size_t)uvs.row_count; i++) {
        buffer_text(text, "\nvt ");
        buffer_floats(text, (float[]){uvs.rows[2 * i], 1 - uvs.rows[2 * i + 1]}, 2, " ");
    }
    for (size_t i = 0; i < (size_t)normals.row_count; i++) {
        buffer_text(text, "\nvn ");
        buffer_floats(text, normals.rows + 3 * i, 3, " ");
    }
    buffer_text(text, normals.rows ? "\ns 1" : "\ns off");
    for (int f = 0, c = 0; f < polymesh->face_count; f++) {
        if (f == 0 || polymesh->face_materials[f] != polymesh->face_materials[f - 1])
            use_material(writer, polymesh->face_materials[f]);
        buffer_text(text, "\nf");
        for (int k = 0; k < polymesh->face_sizes[f]; k++, c++) {
            put_index(text, " ", first_point, points[c]);
            if (uvs.rows)
                put_index(text, "/", writer->uvs, uvs.corner_rows[c]);
            if (normals.rows)
                put_index(text, uvs.rows ? "/" : "//", writer->normals, normals.corner_rows[c]);
        }
    }
    writer->uvs += uvs.row_count;
    writer->normals += normals.row_count;
}

// Points, or lines.
static void put_strokes(arena_t *arena, obj_writer_t *writer, const primitive_t *primitive)
{
    const vec3 *points = (const vec3 *)array_floats(arena, attributes_find(primitive->attributes, "POSITION"));
    const array_t *colors = attributes_find(primitive->attributes, "COLOR_0");
    const float *rows = colors ? array_floats(arena, colors) : NULL;
    const int64_t first = writer->points;
    for (int v = 0; v < primitive->vertex_count; v++)
        put_point(writer, points[v], colors ? rows + (size_t)v * (size_t)colors->width : NULL);
    use_material(writer, primitive->material);
    for (int c = 0; c < primitive->corner_count; c++) {
        const bool starts = c == 0 || (primitive->shape == SHAPE_LINES && c % 2 == 0);
        put_index(&writer->text,
                  primitive->shape == SHAPE_POINTS ? "\np "
                  : starts                         ? "\nl "
                                                   : " ",
                  first, primitive->corners[c]);
    }
    if (primitive->shape == SHAPE_LINE_LOOP)
        put_index(&writer->text, " ", first, primitive->corners[0]);
}

static void put_object(obj_writer_t *writer, const document_t *document, const tree_t *tree, int node)
{
    arena_t *scratch = arena_open(writer->text.arena);
    const placement_t placement = placement_of(scratch, document, tree, node);
    mesh_t mesh = document->meshes.items[document->nodes.items[node].mesh];
    mesh.target_count = 0;
    mesh = place_mesh(scratch, &placement, &mesh);
    const polymesh_t polymesh = polymesh_of(scratch, &mesh);
    if (polymesh.face_count)
        put_faces(scratch, writer, &polymesh);
    for (int p = 0; p < mesh.primitive_count; p++)
        if (mesh.primitives[p].shape != SHAPE_TRIANGLES)
            put_strokes(scratch, writer, &mesh.primitives[p]);
    arena_close(scratch);
}

pieces_t obj_write(writing_t *writing, const document_t *document)
{
    arena_t *arena = writing->arena;
    writing_drops_for_static(writing, document,
                             HOLDS_COLORS | HOLDS_UVS | HOLDS_COLOR_MAPS | HOLDS_OTHER_MAPS | HOLDS_LINES);
    report_gltf_only(writing, document);
    obj_writer_t writer = {.text = {.arena = arena}, .library = obj_write_materials(writing, document)};
    buffer_text(&writer.text, "# Sinew");
    if (writer.library.file)
        buffer_format(&writer.text, "\nmtllib %s", writer.library.file);
    const tree_t tree = tree_of(arena, document);
    json_t *taken = json_new_object(arena);
    for (int i = 0; i < tree.count; i++) {
        const node_t *node = &document->nodes.items[tree.order[i]];
        if (!tree.shown[tree.order[i]] || node->mesh < 0)
            continue;
        const char *name = node->name ? node->name : document->meshes.items[node->mesh].name;
        buffer_format(&writer.text, "\no %s", obj_name(arena, taken, name, "object"));
        put_object(&writer, document, &tree, tree.order[i]);
    }
    if (!writer.points)
        fail(arena_context(arena), FAILURE_INPUT, "OBJ holds only meshes, and the model has none; save it as .glb");
    buffer_char(&writer.text, '\n');
    return pieces_of(arena, buffer_bytes(&writer.text));
}
