// A generated face has no eyelids, no slit between its lips, and often few vertices. So lids and the inside of the
// mouth are thin sheets that unfold over the skin, while the skin itself follows the jaw.
#include "surface/face.h"

#include "doc/freeze.h"
#include "doc/placement.h"
#include "image/pixels.h"

enum { BLINKS = 3, VOWELS = 5, SHAPES = BLINKS + VOWELS, COLUMNS = 17, ROWS = 9, SHEET = COLUMNS * ROWS };
#define LIFT 0.5f // pixels between the skin and a sheet, and between sheets

static const char *const NAMES[SHAPES] = {"blink", "blinkLeft", "blinkRight", "aa", "ih", "ou", "ee", "oh"};

// In half widths of the mouth at rest.
static const struct {
    float width, opening;
} MOUTHS[VOWELS] = {{0.9f, 0.95f}, {1.1f, 0.3f}, {0.5f, 0.45f}, {1.05f, 0.55f}, {0.65f, 0.85f}};

// A band across a feature, between two fractions of the way from its upper edge to its lower.
typedef struct {
    const feature_t *feature;
    float from, to, breadth;
    int layer;
} band_t;

static vec3 in_world(const portrait_t *portrait, float x, float y, float depth)
{
    return v3(portrait->left + x * portrait->step, portrait->bottom + y * portrait->step, depth);
}

// The front of the skin within `reach` pixels, so that a sheet clears what lies between its vertices.
static float skin_depth(const portrait_t *portrait, const feature_t *feature, float x, float y, float reach)
{
    float depth = portrait_at(portrait, feature->x, feature->y)->depth - 2 * feature->half_width * portrait->step;
    for (int i = -2; i <= 2; i++)
        for (int j = -2; j <= 2; j++) {
            const portrait_pixel_t *pixel = portrait_at(portrait, x + reach * (float)i / 2, y + reach * (float)j / 2);
            depth = pixel->covered ? greater(depth, pixel->depth) : depth;
        }
    return depth;
}

static float smooth(float from, float to, float value)
{
    const float t = clamp((value - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

// How a vowel moves the skin at a point: the chin drops, and the corners of the mouth draw in or out.
static vec3 skin_shift(const face_t *face, int vowel, vec3 point)
{
    const portrait_t *portrait = &face->portrait;
    const feature_t *mouth = &face->mouth;
    const float unit = mouth->half_width * portrait->step;
    const vec3 p = v3_scale(
        v3_sub(point, in_world(portrait, mouth->x, mouth->y, portrait_at(portrait, mouth->x, mouth->y)->depth)),
        1 / unit);
    const float front = smooth(-3.5f, -1, p.z),
                lips = front * smooth(1.3f, 0.3f, fabsf(p.y)) * smooth(2.8f, 1, fabsf(p.x));
    const float jaw = front * smooth(0.15f, -0.45f, p.y) * smooth(-4, -2, p.y) * smooth(2.6f, 0.4f, fabsf(p.x));
    const float draw = MOUTHS[vowel].width - 1;
    return v3_scale(v3(0.7f * draw * clamp(p.x, -1, 1) * lips, -0.45f * MOUTHS[vowel].opening * jaw, 0), unit);
}

// `shape` is -1 at rest, where the band has closed up onto the eye's upper edge or the line of the lips.
static vec3 band_point(const face_t *face, const band_t *band, int shape, int vertex)
{
    const portrait_t *portrait = &face->portrait;
    const feature_t *feature = band->feature;
    const int row = vertex / COLUMNS;
    const float angle = (float)M_PI * (float)(vertex % COLUMNS) / (COLUMNS - 1), across = -cosf(angle) * band->breadth;
    const float down = lerp(band->from, band->to, (float)row / (ROWS - 1)),
                lift = LIFT * (float)band->layer * portrait->step;
    const float w = feature->half_width, h = feature->half_height, round = sqrtf(greater(1 - square(across), 0));
    if (feature != &face->mouth) {
        const bool shut = shape == 0 || shape == 1 + (feature != face->eyes);
        const float x = feature->x + 1.2f * w * across, y = feature->y + 1.25f * h * round * (shut ? 1 - 2 * down : 1);
        return in_world(portrait, x, y, skin_depth(portrait, feature, x, y, 0.5f + 0.1f * greater(w, h)) + lift);
    }
    const int vowel = shape - BLINKS;
    const float open = vowel < 0 ? 0 : MOUTHS[vowel].opening * w * round, width = vowel < 0 ? 1 : MOUTHS[vowel].width;
    const float x = feature->x + w * across * width, y = feature->y + open * (0.25f - down);
    float depth = -INFINITY; // the skin under this place may have come from anywhere up to the lips
    for (int i = 0; i <= 2; i++)
        depth = greater(depth, skin_depth(portrait, feature, lerp(x, feature->x + w * across, 0.35f * (float)i),
                                          lerp(y, feature->y, 0.25f * (float)i), 0.5f + 0.08f * w));
    return in_world(portrait, x, y, depth + lift);
}

static attributes_t positions_of(arena_t *arena, const vec3 *points, int count, bool sparse)
{
    array_t *array = array_of(arena, SCALAR_F32, points, count, 3);
    array->sparse = sparse;
    return attributes_with(arena, (attributes_t){0}, "POSITION", array);
}

static primitive_t make_sheet(arena_t *arena, const face_t *face, band_t band, int material, int first, int count)
{
    vec3 *rest = NEW(arena, vec3, SHEET), *normals = NEW(arena, vec3, SHEET);
    int *corners = NEW(arena, int, 6 * SHEET), corner_count = 0;
    for (int v = 0; v < SHEET; v++) {
        const int row = v / COLUMNS;
        rest[v] = band_point(face, &band, -1, v);
        const float outward = (band.feature->x - face->portrait.middle) / PORTRAIT_SIZE;
        normals[v] = v3_unit(v3(outward + 0.6f * ((float)(v % COLUMNS) / (COLUMNS - 1) - 0.5f),
                                0.6f * (0.5f - (float)row / (ROWS - 1)), 1));
        const int quad[6] = {v, v + COLUMNS, v + COLUMNS + 1, v, v + COLUMNS + 1, v + 1};
        for (int k = 0; k < 6 && row + 1 < ROWS && (v + 1) % COLUMNS; k++)
            corners[corner_count++] = quad[k];
    }
    attributes_t *targets = NEW(arena, attributes_t, count);
    for (int t = 0; t < count; t++) {
        vec3 *shifts = NEW(arena, vec3, SHEET);
        for (int v = 0; v < SHEET; v++)
            shifts[v] = v3_sub(band_point(face, &band, first + t, v), rest[v]);
        targets[t] = positions_of(arena, shifts, SHEET, false);
    }
    const attributes_t attributes = attributes_with(arena, positions_of(arena, rest, SHEET, false), "NORMAL",
                                                    array_of(arena, SCALAR_F32, normals, SHEET, 3));
    return (primitive_t){SHAPE_TRIANGLES, SHEET, attributes, targets, corners, corner_count, .material = material};
}

// Shaded as the face is, where that is unlit or toon.
static int add_material(arena_t *arena, document_t *document, const char *name, vec3 srgb, int like)
{
    material_t material = material_plain(name);
    for (int c = 0; c < 3; c++)
        material.color[c] = srgb_to_linear(srgb.at[c]);
    const json_t *shading = like < 0 ? NULL : json_get(document->materials.items[like].source, "extensions");
    if (json_get(shading, "KHR_materials_unlit") || json_get(shading, "VRMC_materials_mtoon")) {
        json_t *source = json_new_object(arena);
        json_put_object(arena, json_put_object(arena, source, "extensions"), "KHR_materials_unlit");
        material.source = source;
    }
    PUSH(arena, document->materials, material);
    return document->materials.count - 1;
}

// Of the pixels round the lower half of the eyes, the one most like the others.
static const portrait_pixel_t *typical_skin(const face_t *face)
{
    enum { SAMPLES = 32 };
    const portrait_pixel_t *samples[SAMPLES], *best = NULL;
    for (int i = 0; i < SAMPLES; i++) {
        const feature_t *eye = &face->eyes[i % 2];
        const float angle = (float)M_PI * (float)i / (SAMPLES - 1);
        samples[i] = portrait_at(&face->portrait, eye->x + 1.4f * eye->half_width * cosf(angle),
                                 eye->y - (1.25f * eye->half_height + 0.25f * eye->half_width) * sinf(angle));
    }
    float least = INFINITY;
    for (int i = 0; i < SAMPLES; i++) {
        float total = 0;
        for (int j = 0; j < SAMPLES; j++)
            total += v3_distance(samples[i]->color, samples[j]->color);
        best = total < least ? samples[i] : best;
        least = lesser(least, total);
    }
    return best;
}

static void add_sheets(arena_t *arena, document_t *document, const face_t *face, bool blink, bool vowels)
{
    const int first = blink ? 0 : BLINKS, count = (vowels ? SHAPES : BLINKS) - first;
    LIST(primitive_t) sheets = {0};
    if (blink) {
        const portrait_pixel_t *skin = typical_skin(face);
        const int like = skin->covered ? skin->material : -1,
                  lid = add_material(arena, document, "Eyelid", skin->color, like);
        const int lash = add_material(arena, document, "Eyelash", v3_scale(skin->color, 0.22f), like);
        for (const feature_t *eye = face->eyes; eye < face->eyes + 2; eye++) {
            PUSH(arena, sheets, make_sheet(arena, face, (band_t){eye, 0, 1, 1, 1}, lid, first, count));
            PUSH(arena, sheets,
                 make_sheet(arena, face,
                            (band_t){eye, 0.66f, 0.66f + clamp(0.08f * eye->half_width / eye->half_height, 0.05f, 0.2f),
                                     0.94f, 2},
                            lash, first, count));
        }
    }
    if (vowels) {
        const band_t bands[] = {
            {&face->mouth, 0, 1, 1, 1}, {&face->mouth, 0.02f, 0.2f, 0.7f, 2}, {&face->mouth, 0.68f, 0.97f, 0.65f, 2}};
        const char *const names[] = {"Mouth", "Teeth", "Tongue"};
        const vec3 colors[] = {v3(0.22f, 0.05f, 0.06f), v3(0.92f, 0.9f, 0.85f), v3(0.7f, 0.3f, 0.32f)};
        for (int i = 0; i < COUNT_OF(bands); i++)
            PUSH(arena, sheets,
                 make_sheet(arena, face, bands[i], add_material(arena, document, names[i], colors[i], -1), first,
                            count));
    }
    mesh_t mesh = {"Expressions", sheets.items, sheets.count, .target_count = count};
    mesh_name_targets(arena, &mesh, NAMES + first);
    PUSH(arena, document->meshes, mesh);
    node_t node = node_plain(mesh.name);
    node.parent = face->portrait.node;
    node.mesh = document->meshes.count - 1;
    mat4 into_head;
    mat4_invert(&tree_of(arena, document).world[node.parent], &into_head);
    document->meshes.items[node.mesh] = place_mesh(arena, &(placement_t){.whole = into_head}, &mesh);
    document_add_node(arena, document, node);
}

// Takes a shift in the world to one in the mesh, for points that the head carries.
static mat4 into_mesh(arena_t *arena, const document_t *document, int node, int head)
{
    const tree_t tree = tree_of(arena, document);
    const placement_t placement = placement_of(arena, document, &tree, node);
    mat4 out = placement.whole, into;
    for (int j = 0; placement.joints && j < document->skins.items[document->nodes.items[node].skin].joint_count; j++)
        if (j == 0 || document->skins.items[document->nodes.items[node].skin].joints[j] == head)
            out = placement.joints[j];
    mat4_invert(&out, &into);
    return into;
}

static bool has_morph_clip(const document_t *document, int node)
{
    for (int c = 0; c < document->clips.count; c++)
        for (int i = 0; i < document->clips.items[c].channel_count; i++)
            if (document->clips.items[c].channels[i].node == node &&
                document->clips.items[c].channels[i].path == PATH_MORPH_WEIGHTS)
                return true;
    return false;
}

static const float *with_vowels(arena_t *arena, const float *weights, int count)
{
    return weights ? memcpy(NEW(arena, float, count + VOWELS), weights, (size_t)count * sizeof *weights) : NULL;
}

// Gives one object the vowels, if they move any of it.
static void add_jaw(arena_t *arena, document_t *document, const face_t *face, int node, int *users)
{
    const gathered_t *gathered = &face->portrait.gathered;
    const mat4 into = into_mesh(arena, document, node, face->portrait.node);
    mesh_t mesh = document->meshes.items[document->nodes.items[node].mesh];
    primitive_t *primitives = COPY(arena, primitive_t, mesh.primitives, mesh.primitive_count);
    bool moves = false;
    for (int p = 0; p < mesh.primitive_count; p++) {
        const span_t *span = gathered->spans, *end = span + gathered->span_count;
        while (span < end && (span->node != node || span->primitive != p))
            span++;
        attributes_t *targets = NEW(arena, attributes_t, mesh.target_count + VOWELS);
        for (int t = 0; t < mesh.target_count; t++)
            targets[t] = primitives[p].targets[t];
        for (int vowel = 0; vowel < VOWELS; vowel++) {
            if (mesh_repeats_vertices(&mesh, p)) {
                targets[mesh.target_count + vowel] = primitives[p - 1].targets[mesh.target_count + vowel];
                continue;
            }
            vec3 *shifts = NEW(arena, vec3, primitives[p].vertex_count);
            for (int v = 0; span < end && v < span->point_count; v++) {
                const vec3 shift = v3_scale(skin_shift(face, vowel, gathered->soup.points[span->first_point + v]),
                                            face->portrait.shares[span->first_point + v]);
                if (v3_length(shift) > 0) {
                    shifts[v] = mat4_direction(&into, shift);
                    moves = true;
                }
            }
            targets[mesh.target_count + vowel] = positions_of(arena, shifts, primitives[p].vertex_count, true);
        }
        primitives[p].targets = targets;
    }
    if (!moves)
        return;
    const char **names = NEW(arena, const char *, mesh.target_count + VOWELS);
    memcpy((void *)(names + mesh.target_count), (const void *)(NAMES + BLINKS), VOWELS * sizeof *names);
    mesh.morph_weights = with_vowels(arena, mesh.morph_weights, mesh.target_count);
    document->nodes.items[node].morph_weights =
        with_vowels(arena, document->nodes.items[node].morph_weights, mesh.target_count);
    mesh.primitives = primitives;
    mesh.target_count += VOWELS;
    mesh_name_targets(arena, &mesh, names);
    node_set_mesh(arena, document, users, node, mesh);
}

void face_add_shapes(arena_t *arena, document_t *document, const face_t *face, bool blink, bool vowels,
                     findings_t *findings)
{
    blink &= face->eyes[0].half_width > 0;
    vowels &= face->mouth.half_width > 0;
    if (!blink && !vowels)
        return;
    const char *fix =
        "look at them; if they are misplaced, mark the eyes and the mouth under \"face\" in a file for --hints";
    findings_add(findings, SEVERITY_INFO, "expressions_built", fix, "shapes were built for %s%s%s",
                 blink ? "a blink" : "", blink && vowels ? " and " : "", vowels ? "five vowels" : "");
    if (face->eyes[0].guessed)
        findings_add(findings, SEVERITY_WARNING, "eyes_guessed", fix,
                     "the face has no painted eyes, so two round pieces of it were taken for eyes");
    if (vowels && face->mouth.guessed)
        findings_add(findings, SEVERITY_WARNING, "mouth_guessed", fix,
                     "no mouth was seen, so it was placed by the face's proportions");
    int *users = mesh_users(arena, document);
    const gathered_t *gathered = &face->portrait.gathered;
    for (int s = 0; s < gathered->span_count && vowels; s++)
        if ((s == 0 || gathered->spans[s].node != gathered->spans[s - 1].node) &&
            !has_morph_clip(document, gathered->spans[s].node))
            add_jaw(arena, document, face, gathered->spans[s].node, users);
    add_sheets(arena, document, face, blink, vowels);
}
