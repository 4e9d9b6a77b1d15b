#include "base/path.h"
#include "base/text.h"
#include "io/faces.h"
#include "io/lines.h"
#include "io/stamp.h"
#include "io/stl/stl.h"

// Nobody prints a model of fewer millimetres than this, so a smaller one came from a tool that works in metres.
static const float SMALLEST_PRINT = 3;

enum { COLOR_FLAG = 0x8000 }; // the top bit of a facet's spare bytes; the rest are three channels of five bits

typedef struct {
    arena_t *scratch;
    reading_t *reading;
    document_t *document;
    LIST(vec3) points; // of the solid at hand: one a corner
    faces_t faces;
    float size; // of the largest solid
} solids_t;

static size_t stated_size(bytes_t bytes)
{
    uint32_t count = 0;
    if (bytes.size >= STL_FIRST_FACET)
        memcpy(&count, bytes.data + STL_HEADER_SIZE, sizeof count);
    return STL_FIRST_FACET + STL_FACET_SIZE * (size_t)count;
}

// Binary files may begin with "solid" too, but their count has a zero byte unless it is huge, and then gives their
// size.
static bool is_text(bytes_t bytes)
{
    if (!bytes.size || bytes.size == stated_size(bytes) ||
        (bytes.size >= STL_FIRST_FACET && memchr(bytes.data + STL_HEADER_SIZE, 0, sizeof(uint32_t))))
        return false;
    lines_t lines = lines_of(bytes);
    return word_is_any_case(lines_any_word(&lines), "solid");
}

// A binary one has no mark, but its count gives its size, give or take some padding.
bool stl_recognise(bytes_t bytes)
{
    const size_t stated = stated_size(bytes);
    return bytes_match(bytes, 0, "solid") || is_text(bytes) || bytes.size == stated ||
           (stated > STL_FIRST_FACET && bytes.size > stated && bytes.size - stated < STL_FIRST_FACET);
}

// Makes a face of the last three points.
static void end_facet(solids_t *solids, face_corner_t corner)
{
    faces_add(solids->scratch, solids->reading, &solids->faces, (face_corner_t[]){corner, corner, corner}, 3);
}

// Facets repeat their corners, so these are welded. The stated normals are left: viewers shade the faces flat.
static void end_solid(solids_t *solids, const char *name)
{
    vec3 *points = solids->points.items;
    if (!solids->faces.sizes.count || !points)
        return;
    const int *places = number_places(solids->scratch, points, solids->faces.corners.count);
    face_points_t welded = {.points = points};
    vec3 low = points[0], high = points[0];
    for (int c = 0; c < solids->faces.corners.count; c++) {
        solids->faces.corners.items[c].point = places[c];
        low = v3_min(low, points[c]);
        high = v3_max(high, points[c]);
        if (places[c] == welded.point_count)
            points[welded.point_count++] = points[c];
    }
    solids->size = greater(solids->size, v3_largest(v3_sub(high, low)));
    arena_t *arena = solids->reading->arena;
    node_t node = node_plain(text_valid(arena, *name ? name : path_stem(arena, solids->reading->path)));
    node.mesh = faces_add_mesh(solids->reading, solids->document, node.name, &welded, &solids->faces, 1);
    document_add_node(arena, solids->document, node);
    solids->points.count = solids->faces.corners.count = solids->faces.sizes.count = 0;
}

static _Noreturn void fail_at_line(const solids_t *solids, const lines_t *lines, const char *problem)
{
    fail(arena_context(solids->scratch), FAILURE_INPUT, "line %d: %s; export the STL file again", lines->number,
         problem);
}

static void take_vertex(solids_t *solids, lines_t *lines)
{
    vec3 point;
    for (int axis = 0; axis < 3; axis++) {
        double value;
        if (!word_number(lines_any_word(lines), &value) || !isfinite((float)value))
            fail_at_line(solids, lines, "a vertex needs three finite numbers");
        point.at[axis] = (float)value;
    }
    PUSH(solids->scratch, solids->points, point);
}

static void read_text(solids_t *solids, bytes_t bytes)
{
    lines_t lines = lines_of(bytes);
    const char *name = "";
    bool open = false;
    for (word_t word; word = lines_any_word(&lines), word.begin < word.end;) {
        const int loose = solids->points.count - solids->faces.corners.count;
        if (word_is_any_case(word, "vertex")) {
            take_vertex(solids, &lines);
        } else if (word_is_any_case(word, "endloop")) {
            if (loose != 3)
                fail_at_line(solids, &lines, "a facet needs three vertices");
            end_facet(solids, FACE_CORNER_WHITE);
        } else if (word_is_any_case(word, "solid") || word_is_any_case(word, "endsolid")) {
            end_solid(solids, name);
            name = lines_rest(solids->scratch, &lines);
            open = word_is_any_case(word, "solid");
        }
    }
    if (solids->points.count > solids->faces.corners.count)
        fail_at_line(solids, &lines, "the file ends within a facet");
    if (open && solids->points.count)
        findings_add(solids->reading->findings, SEVERITY_WARNING, "file_cut_short", "copy or export it again",
                     "the last solid has no endsolid, so facets may be missing");
    end_solid(solids, name);
}

// Materialise's files give a default colour in the header, put red lowest, and clear the flag on a facet with its own.
// VisCAM's and SolidView's put blue lowest, and set it.
static bool facet_color(unsigned spare, const uint8_t *materialise_default, uint8_t rgba[4])
{
    const bool flagged = spare & COLOR_FLAG;
    if (materialise_default && flagged)
        memcpy(rgba, materialise_default, 3);
    else if (materialise_default || flagged)
        for (unsigned i = 0; i < 3; i++)
            rgba[materialise_default ? i : 2 - i] = (uint8_t)(((spare >> 5 * i & 31U) * 255 + 15) / 31);
    return materialise_default || flagged;
}

static void read_binary(solids_t *solids, bytes_t bytes)
{
    context_t *context = arena_context(solids->scratch);
    const size_t stated = stated_size(bytes);
    if (bytes.size < stated)
        fail(context, FAILURE_INPUT, "the STL file has %zu of its %zu bytes; copy or export it again", bytes.size,
             stated);
    const uint8_t *default_color = NULL;
    for (size_t at = 0; at + strlen("COLOR=rgba") <= STL_HEADER_SIZE; at++)
        if (bytes_match(bytes, at, "COLOR="))
            default_color = bytes.data + at + strlen("COLOR=");
    for (size_t at = STL_FIRST_FACET; at < stated; at += STL_FACET_SIZE) {
        vec3 facet[4];
        uint16_t spare;
        memcpy(facet, bytes.data + at, sizeof facet);
        memcpy(&spare, bytes.data + at + STL_FACET_SPARE, sizeof spare);
        for (int k = 1; k < 4; k++) {
            if (!isfinite(facet[k].x) || !isfinite(facet[k].y) || !isfinite(facet[k].z))
                fail(context, FAILURE_INPUT, "byte %zu: a facet's corner is not finite; export the STL file again", at);
            PUSH(solids->scratch, solids->points, facet[k]);
        }
        face_corner_t corner = FACE_CORNER_WHITE;
        solids->faces.has_colors |= facet_color(spare, default_color, corner.rgba);
        end_facet(solids, corner);
    }
    end_solid(solids, "");
}

document_t *stl_read(reading_t *reading, bytes_t bytes)
{
    solids_t solids = {arena_open(reading->arena), reading, document_create(reading->arena), .faces.material = -1};
    const bool text = is_text(bytes);
    (text ? read_text : read_binary)(&solids, bytes);
    arena_close(solids.scratch);
    if (!solids.document->meshes.count)
        fail(arena_context(reading->arena), FAILURE_INPUT, "the STL file has no facets; export it again");
    const bool tiny = solids.size < SMALLEST_PRINT;
    double unit = tiny ? 1 : 0.001;
    axes_t axes = AXES_Z_UP;
    const char *reason = tiny ? "STL states neither, and the model is too small to be in millimetres"
                              : "STL states neither, and that is what slicers assume";
    if (!text && stamp_find((bytes_t){bytes.data, STL_HEADER_SIZE}, &unit, &axes))
        reason = NULL;
    return reading_to_metres(reading, solids.document, unit, axes, reason);
}
