// Welds the source into points and wedges.
#include "surface/lod/reduction.h"

#include "geom/key_table.h"

static const float PARTING = 0.003f;     // vertices that a pose takes further apart, as it does lips, are not welded
static const float UV_WEIGHT = 0.5f;     // a texture's sliding along the surface, against the surface's moving
static const float LARGEST_UV = 1.5f;    // in model sizes: a palette's tiny patches are not to be magnified
static const float COLOR_WEIGHT = 0.02f; // the distance that counts as much as black against white
static const float LIKENESS = 8192;      // values that round alike at so many steps a unit are the same
enum { MOST_PARTINGS = 8 };

typedef struct {
    const vec3 *places[1 + GUIDING_BENDS]; // of the soup's points, in world space
    int *vertices;                         // the first on each point
    int *others;                           // one more than the next point that rests at the same place
} welding_t;

static bool stay_together(const reduction_t *reduction, const welding_t *welding, int a, int b)
{
    for (int pose = 1; pose < reduction->pose_count; pose++)
        if (v3_distance(welding->places[pose][a], welding->places[pose][b]) > PARTING * reduction->frame.size)
            return false;
    return true;
}

static int point_for(reduction_t *reduction, const welding_t *welding, int *link, int corner)
{
    const int vertex = reduction->gathered->soup.corners[corner];
    for (int tried = 1; *link; link = &welding->others[*link - 1], tried++)
        if (tried == MOST_PARTINGS || stay_together(reduction, welding, vertex, welding->vertices[*link - 1]))
            return *link - 1;
    welding->vertices[reduction->point_count] = vertex;
    reduction->point_corners[reduction->point_count] = corner;
    *link = ++reduction->point_count;
    return *link - 1;
}

static void weld_points(arena_t *arena, reduction_t *reduction, const bends_t *bends)
{
    arena_t *scratch = arena_open(arena);
    const soup_t *soup = &reduction->gathered->soup;
    const surface_t surface = surface_weld(scratch, soup);
    reduction->frame = (surface_t){.centre = surface.centre, .size = surface.size};
    welding_t welding = {{soup->points}, NEW(scratch, int, soup->point_count), NEW(scratch, int, soup->point_count)};
    for (int pose = 1; pose < reduction->pose_count; pose++)
        welding.places[pose] =
            points_in_pose(scratch, reduction->document, reduction->gathered, &bends->guiding[pose - 1]);
    int *firsts = NEW(scratch, int, surface.point_count), *known = NEW(scratch, int, soup->point_count);
    for (int c = 0; c < 3 * soup->triangle_count; c++) {
        const int vertex = soup->corners[c];
        if (!known[vertex])
            known[vertex] = 1 + point_for(reduction, &welding, &firsts[surface.point_of[vertex]], c);
        reduction->corners[c] = known[vertex] - 1;
    }
    reduction->points = NEW(arena, posed_point_t, (size_t)reduction->point_count * (size_t)reduction->pose_count);
    for (int p = 0; p < reduction->point_count; p++)
        for (int pose = 0; pose < reduction->pose_count; pose++)
            point_poses(reduction, p)[pose].place =
                surface_from_world(&surface, welding.places[pose][welding.vertices[p]]);
    arena_close(scratch);
}

static uint64_t hash_in(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0xFF51AFD7ED558CCDULL;
    return hash ^ hash >> 31U;
}

static uint64_t hash_row(uint64_t hash, const array_t *array, int vertex)
{
    for (int i = 0; array && i < array->width; i++) {
        const float value = array_value(array, (size_t)vertex * (size_t)array->width + (size_t)i);
        hash = hash_in(hash, (uint64_t)llrintf(clamp(value * LIKENESS, -1e15f, 1e15f)));
    }
    return hash;
}

typedef struct {
    key_table_t wedges, shades;
    int *shade_corners;  // the first corner with each wedge and normal
    int *vertex_corners; // one more than the latest corner that was numbered on each of the soup's points
} numbering_t;

static void number_wedges(reduction_t *reduction, numbering_t *numbering, int s)
{
    const span_t *span = &reduction->gathered->spans[s];
    const attributes_t attributes = span_primitive(reduction->document, span)->attributes;
    const array_t *looks[] = {attributes_find(attributes, "TEXCOORD_0"), attributes_find(attributes, "TEXCOORD_1"),
                              attributes_find(attributes, "COLOR_0")};
    const array_t *normals = attributes_find(attributes, "NORMAL");
    for (int c = 3 * span->first_triangle; c < 3 * (span->first_triangle + span->triangle_count); c++) {
        const int vertex = reduction->gathered->soup.corners[c], earlier = numbering->vertex_corners[vertex] - 1;
        if (earlier >= 3 * span->first_triangle) {
            reduction->source_wedges[c] = reduction->source_wedges[earlier];
            reduction->like_corners[c] = reduction->like_corners[earlier];
            continue;
        }
        uint64_t key = hash_in(1, (uint64_t)s << 32U | (uint64_t)reduction->corners[c]);
        for (int i = 0; i < COUNT_OF(looks); i++)
            key = hash_row(key, looks[i], vertex - span->first_point);
        reduction->source_wedges[c] = key_table_number(&numbering->wedges, key);
        const int known = numbering->shades.count;
        const int shade = key_table_number(&numbering->shades, hash_row(key, normals, vertex - span->first_point));
        if (shade == known)
            numbering->shade_corners[shade] = c;
        reduction->like_corners[c] = numbering->shade_corners[shade];
        numbering->vertex_corners[vertex] = c + 1;
    }
}

// How long one unit of UV is on the span's surface.
static float uv_length(const reduction_t *reduction, const span_t *span, const float *uvs)
{
    double area = 0, uv_area = 0;
    for (int t = span->first_triangle; t < span->first_triangle + span->triangle_count; t++) {
        const float *at[3];
        for (int k = 0; k < 3; k++)
            at[k] = uvs + 2 * (reduction->gathered->soup.corners[3 * t + k] - span->first_point);
        area += v3_length(posed_normal(reduction, t, 0));
        uv_area += fabsf((at[1][0] - at[0][0]) * (at[2][1] - at[0][1]) - (at[1][1] - at[0][1]) * (at[2][0] - at[0][0]));
    }
    return uv_area > 0 ? lesser((float)sqrt(area / uv_area), LARGEST_UV) : 0;
}

static void read_looks(arena_t *arena, reduction_t *reduction, const span_t *span)
{
    arena_t *scratch = arena_open(arena);
    const attributes_t attributes = span_primitive(reduction->document, span)->attributes;
    const array_t *uv_array = attributes_find(attributes, "TEXCOORD_0"),
                  *colors = attributes_find(attributes, "COLOR_0");
    const float *uvs = uv_array ? array_floats(scratch, uv_array) : NULL;
    const float scale = uvs ? UV_WEIGHT * uv_length(reduction, span, uvs) : 0;
    for (int c = 3 * span->first_triangle; c < 3 * (span->first_triangle + span->triangle_count); c++) {
        if (reduction->like_corners[c] != c)
            continue;
        const size_t vertex = (size_t)(reduction->gathered->soup.corners[c] - span->first_point);
        look_channel_t *channels = wedge_channels(reduction, reduction->source_wedges[c]);
        for (size_t i = 0; uvs && i < 2; i++)
            channels[i].value = scale * uvs[2 * vertex + i];
        for (size_t i = 0; colors && i < 3; i++)
            channels[2 + i].value = COLOR_WEIGHT * array_value(colors, vertex * (size_t)colors->width + i);
    }
    arena_close(scratch);
}

static void find_wedges(arena_t *arena, reduction_t *reduction)
{
    const gathered_t *gathered = reduction->gathered;
    int most = 0;
    for (int s = 0; s < gathered->span_count; s++) {
        const span_t *span = &gathered->spans[s];
        const attributes_t attributes = span_primitive(reduction->document, span)->attributes;
        most += clamp_int(span->point_count, 0, 3 * span->triangle_count);
        if (attributes_find(attributes, "COLOR_0"))
            reduction->channel_count = LOOK_CHANNELS;
        else if (attributes_find(attributes, "TEXCOORD_0") && !reduction->channel_count)
            reduction->channel_count = 2;
    }
    arena_t *scratch = arena_open(arena);
    numbering_t numbering = {key_table_create(scratch, most), key_table_create(scratch, most), NEW(scratch, int, most),
                             NEW(scratch, int, gathered->soup.point_count)};
    for (int s = 0; s < gathered->span_count; s++)
        number_wedges(reduction, &numbering, s);
    reduction->wedge_count = numbering.wedges.count;
    arena_close(scratch);
    reduction->wedges = NEW(arena, wedge_t, reduction->wedge_count);
    reduction->channels = NEW(arena, look_channel_t, (size_t)reduction->wedge_count * (size_t)reduction->channel_count);
    for (int s = 0; s < gathered->span_count; s++)
        read_looks(arena, reduction, &gathered->spans[s]);
}

// Leaves out those that welding has closed.
static void list_triangles(reduction_t *reduction)
{
    for (int t = 0; t < reduction->gathered->soup.triangle_count; t++) {
        const int *corners = reduction->corners + 3 * t, kept = reduction->triangle_count;
        if (triangle_is_collapsed(corners))
            continue;
        memmove(reduction->corners + 3 * kept, corners, 3 * sizeof(int));
        memcpy(reduction->corner_wedges + 3 * kept, reduction->source_wedges + 3 * t, 3 * sizeof(int));
        reduction->sources[reduction->triangle_count++] = t;
    }
}

reduction_t *reduction_begin(arena_t *arena, const document_t *document, const gathered_t *gathered,
                             const bends_t *bends)
{
    const int triangles = gathered->soup.triangle_count;
    reduction_t *reduction = NEW(arena, reduction_t, 1);
    *reduction = (reduction_t){document,
                               gathered,
                               .pose_count = bends->deforms ? 1 + GUIDING_BENDS : 1,
                               .point_corners = NEW(arena, int, gathered->soup.point_count),
                               .source_wedges = NEW(arena, int, 3 * triangles),
                               .like_corners = NEW(arena, int, 3 * triangles),
                               .corners = NEW(arena, int, 3 * triangles),
                               .corner_wedges = NEW(arena, int, 3 * triangles),
                               .sources = NEW(arena, int, triangles)};
    weld_points(arena, reduction, bends);
    find_wedges(arena, reduction);
    list_triangles(reduction);
    reduction->areas = NEW(arena, float, reduction->point_count);
    reduction->goals = NEW(arena, int, reduction->point_count);
    reduction->costs = NEW(arena, float, reduction->point_count);
    for (int p = 0; p < reduction->point_count; p++)
        reduction->costs[p] = -1;
    reduction_weigh(arena, reduction);
    return reduction;
}
