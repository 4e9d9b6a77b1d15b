#include "io/still.h"

#include "doc/placement.h"
#include "geom/key_table.h"
#include "image/pixels.h"
#include "io/faces.h"

#include <limits.h>

// Points are welded on a grid of this share of the object's size: a few roundings of a float.
static const float WELD_STEP = 1.0f / (1 << 20);

static const float *uvs_of(arena_t *arena, const primitive_t *primitive, const map_t *map)
{
    const json_t *change = json_get(json_get(map->source, "extensions"), "KHR_texture_transform");
    const array_t *set = attributes_find_set(primitive->attributes, "TEXCOORD", map->uv_set);
    if (!set)
        return NULL;
    const json_t *offset = json_get(change, "offset"), *scale = json_get(change, "scale");
    const double angle = json_number(json_get(change, "rotation"), 0), sine = sin(angle), cosine = cos(angle);
    const double shift[] = {json_number(json_at(offset, 0), 0), json_number(json_at(offset, 1), 0)};
    const double stretch[] = {json_number(json_at(scale, 0), 1), json_number(json_at(scale, 1), 1)};
    float *uvs = array_copy_floats(arena, set);
    for (float *uv = uvs; uv < uvs + 2 * set->count; uv += 2) {
        const double u = uv[0] * stretch[0], v = uv[1] * stretch[1];
        uv[0] = (float)(shift[0] + cosine * u + sine * v);
        uv[1] = (float)(1 - (shift[1] - sine * u + cosine * v));
    }
    return uvs;
}

static still_surface_t surface_of(arena_t *arena, const document_t *document, const primitive_t *primitive)
{
    const material_t *material = primitive->material >= 0 ? &document->materials.items[primitive->material] : NULL;
    const map_t map = material ? material->maps[MAP_COLOR] : (map_t){.texture = -1};
    const array_t *normals = attributes_find(primitive->attributes, "NORMAL");
    const float *uvs = uvs_of(arena, primitive, &map);
    return (still_surface_t){.primitive = primitive,
                             .points =
                                 (const vec3 *)array_floats(arena, attributes_find(primitive->attributes, "POSITION")),
                             .normals = normals ? (const vec3 *)array_floats(arena, normals) : NULL,
                             .uvs = uvs,
                             .material = material,
                             .image = uvs && map.texture >= 0 ? document->textures.items[map.texture].image : -1};
}

still_t still_of(writing_t *writing, const document_t *document)
{
    arena_t *arena = writing->arena;
    const tree_t tree = tree_of(arena, document);
    still_t still = {0};
    int64_t size = 0;
    for (int i = 0; i < tree.count; i++) {
        const node_t *node = &document->nodes.items[tree.order[i]];
        if (!tree.shown[tree.order[i]] || node->mesh < 0)
            continue;
        const placement_t placement = placement_of(arena, document, &tree, tree.order[i]);
        const mesh_t mesh = place_mesh(arena, &placement, &document->meshes.items[node->mesh]);
        const int before = still.surfaces.count;
        for (int p = 0; p < mesh.primitive_count; p++)
            if (primitive_triangle_count(&mesh.primitives[p])) {
                PUSH(arena, still.surfaces, surface_of(arena, document, &mesh.primitives[p]));
                size += (int64_t)mesh.primitives[p].vertex_count + mesh.primitives[p].corner_count;
            }
        if (still.surfaces.count > before)
            PUSH(arena, still.objects, {node->name ? node->name : mesh.name, NULL, still.surfaces.count - before});
        if (size > INT_MAX / 4)
            fail(arena_context(arena), FAILURE_LIMIT, "the scene is too large for %s; split or simplify it",
                 writing->format);
    }
    if (!still.objects.count)
        fail(arena_context(arena), FAILURE_INPUT, "%s holds only surfaces, and the model has none; save it as .glb",
             writing->format);
    for (int o = 0, first = 0; o < still.objects.count; first += still.objects.items[o++].surface_count)
        still.objects.items[o].surfaces = still.surfaces.items + first;
    return still;
}

void still_color(const still_surface_t *surface, int vertex, uint8_t rgba[4])
{
    const array_t *colors = vertex >= 0 ? attributes_find(surface->primitive->attributes, "COLOR_0") : NULL;
    for (int i = 0; i < 4; i++) {
        float value = surface->material ? surface->material->color[i] : 1;
        if (colors && i < colors->width)
            value *= array_value(colors, (size_t)vertex * (size_t)colors->width + (size_t)i);
        rgba[i] = (uint8_t)lroundf(255 * clamp(i < 3 ? linear_to_srgb(value) : value, 0, 1));
    }
}

static const vec3 *snapped(arena_t *arena, const vec3 *points, int count)
{
    vec3 low = points[0], high = points[0], *cells = NEW(arena, vec3, count);
    for (int p = 0; p < count; p++) {
        low = v3_min(low, points[p]);
        high = v3_max(high, points[p]);
    }
    const float step = WELD_STEP * v3_largest(v3_sub(high, low));
    for (int p = 0; p < count && step > 0; p++)
        for (int axis = 0; axis < 3; axis++)
            cells[p].at[axis] = roundf(points[p].at[axis] / step);
    return cells;
}

soup_t still_weld(arena_t *arena, const still_surface_t *surfaces, int count)
{
    int corner_count = 0, point_count = 0;
    for (int s = 0; s < count; s++)
        corner_count += surfaces[s].primitive->corner_count;
    vec3 *points = NEW(arena, vec3, corner_count), *at = points;
    for (int s = 0; s < count; s++)
        for (int c = 0; c < surfaces[s].primitive->corner_count; c++)
            *at++ = surfaces[s].points[surfaces[s].primitive->corners[c]];
    const int *corners = number_places(arena, snapped(arena, points, corner_count), corner_count);
    for (int c = 0; c < corner_count; c++)
        if (corners[c] == point_count)
            points[point_count++] = points[c];
    return (soup_t){points, corners, point_count, corner_count / 3};
}

void still_check_closed(writing_t *writing, const soup_t *welded, const char *name)
{
    arena_t *scratch = arena_open(writing->arena);
    key_table_t edges = key_table_create(scratch, 3 * welded->triangle_count);
    int *balance = NEW(scratch, int, 3 * welded->triangle_count), open = 0; // uses one way less uses the other
    for (int t = 0; t < welded->triangle_count; t++) {
        const int *corners = welded->corners + 3 * t;
        for (int k = 0; k < 3 && !triangle_is_collapsed(corners); k++) {
            const uint64_t a = (uint64_t)corners[k], b = (uint64_t)corners[(k + 1) % 3];
            balance[key_table_number(&edges, a < b ? a << 32U | b : b << 32U | a)] += a < b ? 1 : -1;
        }
    }
    for (int e = 0; e < edges.count; e++)
        open += balance[e] != 0;
    arena_close(scratch);
    if (open)
        findings_add(writing->findings, SEVERITY_INFO, "not_watertight",
                     "before printing, close it with `sinew repair`", "'%s' has %d edges at holes or flipped faces",
                     name, open);
}
