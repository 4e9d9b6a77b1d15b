#include "doc/gather.h"
#include "doc/placement.h"
#include "doc/transform.h"
#include "surface/shell/shell.h"

static const float LARGEST_PRINT = 0.3f, SMALLEST_PRINT = 0.005f; // metres along the longest side, on a desktop printer
static const float BASE_HEIGHT = 0.03f, BASE_MARGIN = 1.15f; // of the figure's height; of the radius that it stands on
static const float FOOT_HEIGHT = 0.08f;                      // of the figure's height: what the base must lie under
static const float SINKING = 0.25f;                          // of the base's height: how deep the figure stands in it
enum { BASE_SIDES = 96 };

typedef struct {
    vec3 low, high;
} bounds_t;

// Of what lies no higher than `ceiling`.
static bounds_t bounds_of(const soup_t *soup, float ceiling)
{
    bounds_t bounds = {v3(INFINITY, INFINITY, INFINITY), v3(-INFINITY, -INFINITY, -INFINITY)};
    for (int c = 0; c < 3 * soup->triangle_count; c++) {
        const vec3 point = soup->points[soup->corners[c]];
        if (point.y <= ceiling)
            bounds = (bounds_t){v3_min(bounds.low, point), v3_max(bounds.high, point)};
    }
    return bounds;
}

static bounds_t scene_bounds(arena_t *arena, const document_t *document)
{
    arena_t *scratch = arena_open(arena);
    const gathered_t gathered = document_gather(scratch, document, NULL);
    const bounds_t bounds = bounds_of(&gathered.soup, INFINITY);
    arena_close(scratch);
    return bounds;
}

static void add_object(arena_t *arena, document_t *document, const char *name, mesh_t mesh)
{
    node_t node = node_plain(name);
    node.mesh = document->meshes.count;
    PUSH(arena, document->meshes, mesh);
    document_add_node(arena, document, node);
}

// The scene's triangles and their materials, and nothing else, as one object.
static document_t *statue_of(arena_t *arena, const document_t *document)
{
    const document_t *looks = document_derive(arena, document);
    document_t *statue = document_create(arena);
    statue->materials = looks->materials;
    statue->textures = looks->textures;
    statue->images = looks->images;
    statue->history = looks->history;
    statue->source = looks->source;
    const tree_t tree = tree_of(arena, document);
    LIST(primitive_t) primitives = {0};
    for (int i = 0; i < tree.count; i++) {
        const int n = tree.order[i], mesh = document->nodes.items[n].mesh;
        if (!tree.shown[n] || mesh < 0)
            continue;
        const placement_t placement = placement_of(arena, document, &tree, n);
        const mesh_t placed = place_mesh(arena, &placement, &document->meshes.items[mesh]);
        for (int p = 0; p < placed.primitive_count; p++)
            if (primitive_triangle_count(&placed.primitives[p]))
                PUSH(arena, primitives, placed.primitives[p]);
    }
    if (primitives.count)
        add_object(arena, statue, NULL, (mesh_t){.primitives = primitives.items, .primitive_count = primitives.count});
    return statue;
}

// Scales it, and sets it over the origin with its lowest point at `level`.
static document_t *stand(arena_t *arena, const document_t *document, bounds_t bounds, float scale, float level)
{
    vec3 shift = v3_scale(v3_add(bounds.low, bounds.high), -scale / 2);
    shift.y = level - scale * bounds.low.y;
    return document_transform(arena, document, (similarity_t){scale, TRANSFORM_IDENTITY.rotation, shift});
}

// A printer's bed is the positive octant once Z is up, which puts our +Z at its front.
static document_t *onto_bed(arena_t *arena, const document_t *document, bounds_t bounds, float scale)
{
    const vec3 shift = v3_scale(v3(bounds.low.x, bounds.low.y, bounds.high.z), -scale);
    return document_transform(arena, document, (similarity_t){scale, TRANSFORM_IDENTITY.rotation, shift});
}

static mesh_t disc_mesh(arena_t *arena, vec3 centre, float radius, float height, int material)
{
    enum { FLOOR = 2 * BASE_SIDES, TOP, POINTS };
    vec3 *points = NEW(arena, vec3, POINTS);
    LIST(int) corners = {0};
    for (int p = 0; p < POINTS; p++) {
        const int side = p / 2;
        const float angle = 2 * PI * (float)side / BASE_SIDES, reach = p < FLOOR ? radius : 0;
        points[p] = v3(centre.x + reach * sinf(angle), p % 2 ? height : 0, centre.z + reach * cosf(angle));
    }
    for (int a = 0; a < FLOOR; a += 2) {
        const int b = (a + 2) % FLOOR, wedge[] = {FLOOR, b, a, a, b, b + 1, a, b + 1, a + 1, TOP, a + 1, b + 1};
        for (int k = 0; k < COUNT_OF(wedge); k++)
            PUSH(arena, corners, wedge[k]);
    }
    const primitive_t disc = {
        SHAPE_TRIANGLES,
        POINTS,
        attributes_with(arena, (attributes_t){0}, "POSITION", array_of(arena, SCALAR_F32, points, POINTS, 3)),
        .corners = corners.items,
        .corner_count = corners.count,
        .material = material};
    return (mesh_t){"base", COPY(arena, primitive_t, &disc, 1), .primitive_count = 1};
}

// It lies under the feet and under the middle of the figure, so that the print does not topple.
static void add_base(arena_t *arena, document_t *document, float height)
{
    arena_t *scratch = arena_open(arena);
    const gathered_t gathered = document_gather(scratch, document, NULL);
    const bounds_t whole = bounds_of(&gathered.soup, INFINITY);
    const bounds_t feet = bounds_of(&gathered.soup, lerp(whole.low.y, whole.high.y, FOOT_HEIGHT));
    arena_close(scratch);
    const float core = v3_largest(v3_sub(whole.high, whole.low)) / 8;
    const vec3 low = v3_min(feet.low, v3(-core, 0, -core)), high = v3_max(feet.high, v3(core, 0, core));
    material_t grey = material_plain("base");
    grey.color[0] = grey.color[1] = grey.color[2] = 0.2f;
    PUSH(arena, document->materials, grey);
    const float radius = BASE_MARGIN * hypotf(high.x - low.x, high.z - low.z) / 2;
    add_object(arena, document, "base",
               disc_mesh(arena, v3_lerp(low, high, 0.5f), radius, height, document->materials.count - 1));
}

static void check_size(bounds_t bounds, bool sized, findings_t *findings)
{
    const vec3 sides = v3_scale(v3_sub(bounds.high, bounds.low), 1000);
    const float longest = v3_largest(sides) / 1000;
    if (longest > LARGEST_PRINT || longest < SMALLEST_PRINT)
        findings_add(findings, sized ? SEVERITY_INFO : SEVERITY_WARNING,
                     longest > LARGEST_PRINT ? "too_large_to_print" : "too_small_to_print",
                     "set its size, as with --height 120mm",
                     "it is %.4g mm wide, %.4g deep and %.4g high; desktop printers suit %.0f to %.0f mm", sides.x,
                     sides.z, sides.y, 1000 * SMALLEST_PRINT, 1000 * LARGEST_PRINT);
}

static float standing_height(arena_t *arena, bounds_t bounds)
{
    const vec3 sides = v3_sub(bounds.high, bounds.low);
    if (!(sides.y > v3_largest(sides) / 1000))
        fail(arena_context(arena), FAILURE_INPUT, "the model lies flat, so --height cannot size it; stand it upright");
    return sides.y;
}

document_t *document_at_height(arena_t *arena, const document_t *document, float height)
{
    const float scale = height / standing_height(arena, scene_bounds(arena, document));
    return document_transform(arena, document, (similarity_t){scale, .rotation = TRANSFORM_IDENTITY.rotation});
}

document_t *document_for_print(arena_t *arena, const document_t *document, print_options_t options,
                               findings_t *findings)
{
    document_t *statue = statue_of(arena, document);
    const bounds_t given = scene_bounds(arena, statue);
    const float tall = options.height > 0 ? standing_height(arena, given) : given.high.y - given.low.y;
    const float size = v3_largest(v3_sub(given.high, given.low));
    const float height = options.height > 0 ? options.height : tall;
    const float base = options.base ? greater(BASE_HEIGHT * height, 2 * options.wall) : 0, level = (1 - SINKING) * base;
    // Thickening may add half a wall at each end. The last scaling then only enlarges, which thins no wall.
    const float room = height - level - options.wall, scale = options.height > 0 ? room / tall : 1;
    if (!(scale > 0) || options.wall > scale * size / 2)
        fail(arena_context(arena), FAILURE_INPUT,
             "a wall of %.3g mm leaves nothing of so small a print; raise --height or lower --min-wall",
             1000 * options.wall);
    statue = stand(arena, statue, given, scale, level);
    if (options.base)
        add_base(arena, statue, base);
    statue = document_watertight(arena, statue_of(arena, statue),
                                 (wrap_options_t){.wall = options.wall, .bridged = true}, findings);
    const bounds_t wrapped = scene_bounds(arena, statue);
    statue = onto_bed(arena, statue, wrapped, options.height > 0 ? height / (wrapped.high.y - wrapped.low.y) : 1);
    check_size(scene_bounds(arena, statue), options.height > 0, findings);
    return statue;
}
