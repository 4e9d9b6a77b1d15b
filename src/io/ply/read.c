#include "base/path.h"
#include "base/text.h"
#include "io/faces.h"
#include "io/ply/ply.h"
#include "io/ply/table.h"
#include "io/stamp.h"

typedef struct {
    reading_t *reading;
    ply_file_t file;
    LIST(vec3) points, normals;
    LIST(face_corner_t) looks; // of each vertex
    int point_count;           // as the header states, since faces may come first
    bool vertex_uvs, vertex_colors, face_uvs, face_colors;
    faces_t *groups; // the faces with no texture, then those of each
} reader_t;

typedef struct {
    const ply_property_t *channels[4];
} color_columns_t;

bool ply_recognise(bytes_t bytes)
{
    if (bytes.size == 0)
        return false;
    lines_t lines = lines_of(bytes);
    return word_is_any_case(lines_any_word(&lines), "ply");
}

static float value_of(const ply_property_t *property)
{
    return (float)property->values.items[0];
}

static vec3 vector_of(const ply_property_t *const axes[3])
{
    return v3(value_of(axes[0]), value_of(axes[1]), value_of(axes[2]));
}

static color_columns_t color_columns(ply_element_t *element)
{
    return (color_columns_t){
        {ply_property(element, "red diffuse_red r", false), ply_property(element, "green diffuse_green g", false),
         ply_property(element, "blue diffuse_blue b", false), ply_property(element, "alpha diffuse_alpha a", false)}};
}

// Fractions run to 1, though some tools put bytes in them; 16-bit channels run to 65535.
static void take_color(const color_columns_t *columns, uint8_t rgba[4])
{
    bool in_bytes = false;
    for (int i = 0; i < 3; i++)
        in_bytes |= columns->channels[i] && value_of(columns->channels[i]) >= 2;
    for (int i = 0; i < 4; i++) {
        const ply_property_t *channel = columns->channels[i];
        if (!channel)
            continue;
        const float full = channel->type == PLY_U16 ? 65535.0f : channel->type < PLY_F32 || in_bytes ? 255.0f : 1.0f;
        const float value = value_of(channel) / full;
        rgba[i] = value > 0 ? (uint8_t)lroundf(255 * lesser(value, 1)) : 0;
    }
}

static void read_vertices(reader_t *reader, ply_element_t *element)
{
    ply_file_t *file = &reader->file;
    const ply_property_t *const place[] = {ply_property(element, "x", false), ply_property(element, "y", false),
                                           ply_property(element, "z", false)};
    const ply_property_t *const normal[] = {ply_property(element, "nx normal_x", false),
                                            ply_property(element, "ny normal_y", false),
                                            ply_property(element, "nz normal_z", false)};
    const ply_property_t *u = ply_property(element, "s u texture_u texture_s", false);
    const ply_property_t *v = ply_property(element, "t v texture_v texture_t", false);
    const color_columns_t colors = color_columns(element);
    if (!place[0] || !place[1] || !place[2])
        ply_fail(file, element, 0, "it lacks x, y or z");
    reader->vertex_uvs = u && v;
    reader->vertex_colors = colors.channels[0] != NULL;
    for (int row = 0; row < element->count; row++) {
        ply_read_row(file, element, row);
        const vec3 point = vector_of(place);
        if (!isfinite(point.x) || !isfinite(point.y) || !isfinite(point.z))
            ply_fail(file, element, row, "its position is not finite");
        face_corner_t look = FACE_CORNER_WHITE;
        take_color(&colors, look.rgba);
        if (u && v) {
            look.uv[0] = value_of(u);
            look.uv[1] = 1 - value_of(v);
        }
        PUSH(file->arena, reader->points, point);
        PUSH(file->arena, reader->looks, look);
        if (normal[0] && normal[1] && normal[2])
            PUSH(file->arena, reader->normals, vector_of(normal));
    }
}

static int point_of(const reader_t *reader, const ply_element_t *element, int row, double index)
{
    if (!(index >= 0 && index < reader->point_count))
        ply_fail(&reader->file, element, row, "it names a vertex that the file lacks");
    return (int)index;
}

static faces_t *group_of(const reader_t *reader, double texture)
{
    return &reader->groups[texture >= 0 && texture < reader->file.textures.count ? (int)texture + 1 : 0];
}

static void read_faces(reader_t *reader, ply_element_t *element)
{
    ply_file_t *file = &reader->file;
    const ply_property_t *indices = ply_property(element, "vertex_indices vertex_index", true);
    const ply_property_t *uvs = ply_property(element, "texcoord", true);
    const ply_property_t *texture = ply_property(element, "texnumber", false);
    const color_columns_t colors = color_columns(element);
    if (!indices)
        ply_fail(file, element, 0, "it lacks vertex_indices");
    reader->face_colors |= colors.channels[0] != NULL;
    LIST(face_corner_t) corners = {0};
    for (int row = 0; row < element->count; row++) {
        ply_read_row(file, element, row);
        const int size = indices->values.count;
        if (size > MOST_FACE_CORNERS)
            ply_fail(file, element, row, "it has too many corners");
        face_corner_t corner = FACE_CORNER_WHITE;
        take_color(&colors, corner.rgba);
        corners.count = 0;
        for (int k = 0; k < size; k++) {
            corner.point = point_of(reader, element, row, indices->values.items[k]);
            if (uvs && uvs->values.count == 2 * size) {
                corner.uv[0] = (float)uvs->values.items[2 * k];
                corner.uv[1] = 1 - (float)uvs->values.items[2 * k + 1];
                reader->face_uvs = true;
            }
            PUSH(file->arena, corners, corner);
        }
        if (size >= 3)
            faces_add(file->arena, reader->reading, group_of(reader, texture ? value_of(texture) : 0), corners.items,
                      size);
        else
            reading_mended(reader->reading, "a face with fewer than three corners was left out");
    }
}

// An index of -1 starts a new strip.
static void read_strips(reader_t *reader, ply_element_t *element)
{
    const ply_property_t *indices = ply_property(element, "vertex_indices vertex_index", true);
    if (!indices)
        ply_fail(&reader->file, element, 0, "it lacks vertex_indices");
    for (int row = 0; row < element->count; row++) {
        ply_read_row(&reader->file, element, row);
        const double *strip = indices->values.items;
        for (int i = 0, run = 0; i < indices->values.count; i++) {
            run = strip[i] == -1 ? 0 : run + 1;
            if (run < 3)
                continue;
            face_corner_t corners[] = {FACE_CORNER_WHITE, FACE_CORNER_WHITE, FACE_CORNER_WHITE};
            for (int k = 0; k < 3; k++)
                corners[run % 2 ? k : 2 - k].point = point_of(reader, element, row, strip[i - 2 + k]);
            faces_add(reader->file.arena, reader->reading, group_of(reader, 0), corners, 3);
        }
    }
}

static void report_skipped(const reader_t *reader, const char *kind, const char *name)
{
    findings_add(reader->reading->findings, SEVERITY_INFO, "data_skipped", NULL, "the %s '%s' was left out", kind,
                 name);
}

static void read_element(reader_t *reader, ply_element_t *element, const ply_element_t *vertices)
{
    if (element == vertices) {
        read_vertices(reader, element);
    } else if (text_equal(element->name, "face")) {
        read_faces(reader, element);
    } else if (text_equal(element->name, "tristrips")) {
        read_strips(reader, element);
    } else {
        for (int row = 0; row < element->count && element->properties.count; row++)
            ply_read_row(&reader->file, element, row);
        report_skipped(reader, "element", element->name);
        return;
    }
    for (int p = 0; p < element->properties.count; p++)
        if (!element->properties.items[p].used)
            report_skipped(reader, "property", element->properties.items[p].name);
}

static ply_element_t *find_element(const ply_file_t *file, const char *name)
{
    for (int e = 0; e < file->elements.count; e++)
        if (file->elements.items[e].count && text_equal(file->elements.items[e].name, name))
            return &file->elements.items[e];
    return NULL;
}

static _Noreturn void fail_without_faces(const ply_file_t *file, ply_element_t *vertices)
{
    context_t *context = arena_context(file->arena);
    if (!vertices)
        fail(context, FAILURE_INPUT, "the PLY file has no vertices; export it again");
    if (ply_property(vertices, "f_dc_0 packed_position", false))
        fail(context, FAILURE_INPUT,
             "this is a Gaussian splat, which has no surface; export a mesh from the tool that made it");
    fail(context, FAILURE_INPUT,
         "this is a point cloud, with no faces; make a mesh of it first, for instance with MeshLab's Poisson "
         "reconstruction");
}

// A face's own UVs win over its vertices', and a vertex's own colour over its faces'.
static void finish_group(const reader_t *reader, faces_t *group)
{
    group->has_uvs = reader->vertex_uvs || reader->face_uvs;
    group->has_colors = reader->vertex_colors || reader->face_colors;
    for (int c = 0; c < group->corners.count && reader->looks.items; c++) {
        face_corner_t *corner = &group->corners.items[c];
        const face_corner_t *look = &reader->looks.items[corner->point];
        if (!reader->face_uvs)
            memcpy(corner->uv, look->uv, sizeof look->uv);
        if (reader->vertex_colors && (!reader->face_colors || memcmp(look->rgba, "\xFF\xFF\xFF", 3) != 0))
            memcpy(corner->rgba, look->rgba, sizeof look->rgba);
    }
}

static int add_material(reading_t *reading, document_t *document, const char *texture)
{
    const char *found = reading_find(reading, reading->path, texture);
    return faces_add_textured_material(reading, document, texture, found ? reading_load(reading, found) : (bytes_t){0});
}

document_t *ply_read(reading_t *reading, bytes_t bytes)
{
    arena_t *arena = reading->arena, *scratch = arena_open(arena);
    reader_t reader = {.reading = reading, .file = ply_open(scratch, bytes)};
    const ply_file_t *file = &reader.file;
    ply_element_t *vertices = find_element(file, "vertex");
    if (!vertices || !(find_element(file, "face") || find_element(file, "tristrips")))
        fail_without_faces(file, vertices);
    reader.point_count = vertices->count;
    const int group_count = file->textures.count + 1;
    reader.groups = NEW(scratch, faces_t, group_count);
    for (int e = 0; e < file->elements.count; e++)
        if (file->elements.items[e].count)
            read_element(&reader, &file->elements.items[e], vertices);

    document_t *document = document_create(arena);
    for (int g = 0; g < group_count; g++) {
        faces_t *group = &reader.groups[g];
        finish_group(&reader, group);
        group->material = g && group->sizes.count ? add_material(reading, document, file->textures.items[g - 1]) : -1;
    }
    const face_points_t points = {reader.points.items, reader.normals.items, reader.point_count, .numbered = true};
    node_t node = node_plain(path_stem(arena, reading->path));
    node.mesh = faces_add_mesh(reading, document, node.name, &points, reader.groups, group_count);
    if (node.mesh < 0)
        fail_without_faces(file, vertices);
    document_add_node(arena, document, node);

    double unit = 1;
    axes_t axes = file->from_blender ? AXES_Z_UP : AXES_Y_UP;
    const char *reason = file->from_blender ? "PLY states neither, and Blender saved it" : "PLY states neither";
    if (stamp_find(file->header, &unit, &axes))
        reason = NULL;
    arena_close(scratch);
    return reading_to_metres(reading, document, unit, axes, reason);
}
