// The checks of the surface itself: its soundness, its edges and its looks.
#include "report/checklist_draft.h"

// Shares of the triangles.
static const float RIDDLED = 0.3f; // so many lie at holes or tangles that no surface is left to mend
static const float SLIGHT = 0.15f; // of the faults that no viewer shows

enum { FEWEST_FOR_FLOW = 4000 };       // triangles; below this each is placed by hand, in rows or not
static const float LEAST_FLOW = 0.08f; // as `edge_flow`
static const float MOST_BARE = 0.8f;   // of the joints
static const float MOST_STRETCHED = 0.1f, BADLY_STRETCHED = 0.25f; // of the textured area

typedef enum {
    HARM_SHOWS,   // on screen
    HARM_HINDERS, // rigging and remeshing, so a model that has its rig is past it
    HARM_IF_MANY,
} harm_t;

static const struct {
    const char *title, *one, *many, *options;
    harm_t harm;
} FAULTS[FAULT_KINDS] = {
    [FAULT_HOLES] = {"Holes", "hole", "holes", "", HARM_SHOWS},
    [FAULT_NON_MANIFOLD] = {"Non-manifold edges", "edge has over two faces", "edges have over two faces", "",
                            HARM_HINDERS},
    [FAULT_FLIPPED] = {"Flipped faces", "triangle faces inward", "triangles face inward", "", HARM_SHOWS},
    [FAULT_INTERNAL] = {"Inner shells", "piece is sealed inside", "pieces are sealed inside", "", HARM_HINDERS},
    [FAULT_DEGENERATE] = {"Degenerate faces", "triangle is empty or doubled", "triangles are empty or doubled", "",
                          HARM_HINDERS},
    [FAULT_SELF_INTERSECTIONS] = {"Self-intersections", "place where the surface crosses itself",
                                  "places where the surface crosses itself", "--watertight", HARM_IF_MANY},
    [FAULT_LOOSE] = {"Loose specks", "speck floats free", "specks float free", "", HARM_SHOWS},
    [FAULT_THIN] = {"Thin walls", "sheet has no thickness", "sheets have no thickness", "--solidify", HARM_IF_MANY},
};

static bool shows_both_sides(const checklist_draft_t *draft, const fault_list_t *list)
{
    for (int i = 0; i < list->triangles.count; i++) {
        const span_t *span = &draft->gathered.spans[span_of_triangle(&draft->gathered, list->triangles.items[i])];
        const int material = span_primitive(draft->document, span)->material;
        if (material < 0 || !draft->document->materials.items[material].double_sided)
            return false;
    }
    return true;
}

static verdict_t fault_weight(const checklist_draft_t *draft, fault_kind_t kind)
{
    const float share = (float)draft->integrity.of[kind].triangles.count / (float)draft->list.triangles;
    const bool tangle = kind == FAULT_HOLES || kind == FAULT_NON_MANIFOLD || kind == FAULT_LOOSE;
    if (tangle && share > RIDDLED && draft->list.triangles >= FEWEST_FOR_FLOW)
        return VERDICT_REGENERATE;
    const bool hidden = kind == FAULT_FLIPPED && shows_both_sides(draft, &draft->integrity.of[kind]);
    const harm_t harm = hidden ? HARM_HINDERS : FAULTS[kind].harm;
    const bool unseen = harm == HARM_IF_MANY || (harm == HARM_HINDERS && draft->survey.rigged);
    return unseen && share < SLIGHT ? VERDICT_READY : VERDICT_FIX;
}

void check_integrity(checklist_draft_t *draft)
{
    for (fault_kind_t kind = 0; kind < FAULT_KINDS; kind++) {
        const fault_list_t *list = &draft->integrity.of[kind];
        const int count = list->faults.count;
        vec3 *points = NEW(draft->scratch, vec3, count);
        for (int f = 0; f < count; f++)
            points[f] = list->faults.items[f].place;
        const verdict_t weight = fault_weight(draft, kind);
        const char *options = weight == VERDICT_REGENERATE ? "--watertight" : FAULTS[kind].options;
        checklist_enter(draft, (check_t){fault_id(kind), FAULTS[kind].title, count, weight,
                                         counted(draft->arena, count, FAULTS[kind].one, FAULTS[kind].many), NULL,
                                         checklist_command(draft, "repair", options), points, count,
                                         list->triangles.items, list->triangles.count});
    }
}

static bool lacks_flow(const checklist_draft_t *draft)
{
    return draft->list.triangles >= FEWEST_FOR_FLOW && draft->flow < LEAST_FLOW;
}

void check_topology(checklist_draft_t *draft)
{
    const bool bends = draft->list.kind.kind == KIND_DEFORMING;
    const int triangles = draft->list.triangles, most = bends ? MOST_BENDING_TRIANGLES : MOST_RIGID_TRIANGLES;
    check_t check = {"topology", "Topology", .weight = VERDICT_RETOPOLOGISE,
                     .fix = checklist_command(draft, "retopo", "")};
    if (triangles > most) {
        check.count = triangles - most;
        check.message =
            arena_format(draft->arena, "%d triangles more than the %d that a game can afford", check.count, most);
    } else if (bends && lacks_flow(draft)) {
        check.count = (int)((1 - draft->flow) * (float)draft->survey.surface.used_count);
        check.message = arena_format(
            draft->arena, "%d points lie in no rows of quads, so the skin will crease unevenly", check.count);
    }
    checklist_enter(draft, check);
}

// Artists leave some joints without a loop: under a robe, or where a beast's shoulder and hip lie in its trunk. So a
// mesh whose edges are in rows fails only if hardly any joint has one.
void check_joint_loops(checklist_draft_t *draft)
{
    const skeleton_t *skeleton = &draft->survey.skeleton;
    const char **names = NEW(draft->scratch, const char *, draft->loops.count);
    points_t bare = {0};
    for (int i = 0; i < draft->loops.count; i++) {
        const joint_t *joint = &skeleton->joints.items[draft->loops.items[i].joint];
        if (draft->loops.items[i].loops)
            continue;
        names[bare.count] = joint_words(draft->scratch, skeleton, joint->role);
        PUSH(draft->scratch, bare, joint->position);
    }
    const int count = (float)bare.count > MOST_BARE * (float)draft->loops.count || lacks_flow(draft) ? bare.count : 0;
    checklist_enter(
        draft,
        (check_t){"joint_loops", "Loops at joints", count, lacks_flow(draft) ? VERDICT_RETOPOLOGISE : VERDICT_READY,
                  arena_format(draft->arena, "no closed edge loop at %d of %d joints", count, draft->loops.count),
                  words_joined(draft->arena, names, count), checklist_command(draft, "retopo", ""),
                  .points = bare.items, .point_count = count});
}

typedef enum { LOOK_FINE, LOOK_PLAIN, LOOK_NO_UVS, LOOK_NO_IMAGE } look_t; // from best to worst

static look_t look_of(const document_t *document, const primitive_t *primitive)
{
    if (primitive->material < 0)
        return attributes_find(primitive->attributes, "COLOR_0") ? LOOK_FINE : LOOK_PLAIN;
    const map_t *maps = document->materials.items[primitive->material].maps;
    look_t look = LOOK_FINE;
    for (const map_t *map = maps; map < maps + MAP_COUNT; map++) {
        const int image = map->texture < 0 ? -1 : document->textures.items[map->texture].image;
        if (image >= 0 && document->images.items[image].missing)
            return LOOK_NO_IMAGE;
        if (map->texture >= 0 && !attributes_find_set(primitive->attributes, "TEXCOORD", map->uv_set))
            look = LOOK_NO_UVS;
    }
    return look;
}

static vec3 triangle_middle(const soup_t *soup, int triangle)
{
    const int *corners = &soup->corners[3 * triangle];
    return v3_scale(v3_add(v3_add(soup->points[corners[0]], soup->points[corners[1]]), soup->points[corners[2]]),
                    1.0f / 3);
}

// Reports the objects that have the worst fault; once that is mended, the next shows.
void check_materials(checklist_draft_t *draft)
{
    static const char *const faults[] = {"", "no material or colours", "a texture but no UVs", "a missing texture"};
    const gathered_t *gathered = &draft->gathered;
    const char **names = NEW(draft->scratch, const char *, gathered->span_count);
    points_t points = {0};
    look_t worst = LOOK_PLAIN;
    int last = -1;
    for (const span_t *span = gathered->spans; span < gathered->spans + gathered->span_count; span++) {
        const look_t look = span->triangle_count ? look_of(draft->document, span_primitive(draft->document, span)) : 0;
        if (look < worst || (look == worst && span->node == last))
            continue;
        points.count = look > worst ? 0 : points.count;
        worst = look;
        last = span->node;
        names[points.count] = node_words(draft->scratch, draft->document, span->node);
        PUSH(draft->scratch, points, triangle_middle(&gathered->soup, span->first_triangle));
    }
    const char *fix = worst == LOOK_NO_IMAGE ? checklist_command(draft, "convert", "--assets DIR")
                                             : checklist_command(draft, "unwrap", "");
    checklist_enter(
        draft,
        (check_t){"materials", "Materials", points.count, worst == LOOK_PLAIN ? VERDICT_READY : VERDICT_FIX,
                  arena_format(draft->arena, "%s %s",
                               counted(draft->scratch, points.count, "object has", "objects have"), faults[worst]),
                  words_joined(draft->arena, names, points.count),
                  worst == LOOK_PLAIN ? arena_format(draft->arena, "%s, and paint it", fix) : fix,
                  .points = points.items, .point_count = points.count});
}

void check_uv_stretch(checklist_draft_t *draft)
{
    const uv_stretch_t *stretch = &draft->stretch;
    const int count = stretch->share > MOST_STRETCHED ? stretch->triangles.count : 0;
    vec3 *points = NEW(draft->scratch, vec3, count);
    for (int i = 0; i < count; i++)
        points[i] = triangle_middle(&draft->gathered.soup, stretch->triangles.items[i]);
    const char *message =
        arena_format(draft->arena, "the texture is drawn out over %d times on %s, %d%% of the surface", MOST_STRETCH,
                     counted(draft->scratch, count, "triangle", "triangles"), (int)roundf(100 * stretch->share));
    checklist_enter(draft,
                    (check_t){"uv_stretch", "UV stretch", count,
                              stretch->share > BADLY_STRETCHED ? VERDICT_FIX : VERDICT_READY, message, NULL,
                              checklist_command(draft, "unwrap", ""), points, count, stretch->triangles.items, count});
}
