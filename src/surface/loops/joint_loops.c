#include "surface/loops/joint_loops.h"

#include "body/bearings.h"
#include "body/joints.h"
#include "geom/edges.h"
#include "measure/loops.h"
#include "surface/loops/section.h"

enum { HINGE_LOOPS = 3, ROOT_STEPS = 11 };
// Where a hinge's loops go, in spacings from the joint: the first three, then spares.
static const float HINGE_STATIONS[] = {0, -1, 1, -0.5f, 0.5f, -1.5f, 1.5f};
static const float SPACING = 0.7f, WIDEST_SPACING = 0.25f; // in radii of the limb; in lengths of the shorter bone
static const float ROOT_STEP = 0.05f;                      // in lengths of the bone, outward until the limb is free
static const float REACH = 1, LEAST_REACH = 0.12f;         // in lengths of the longer bone; in model sizes
static const float CROWDED = 0.15f; // in radii: a lesser joint with points so near has no need of a loop

typedef struct {
    vec3 place, in, out; // the joint, and the bones that end and start there
    float reach;
    face_list_t wholes;
} site_t;

static bool bends(role_t role)
{
    const bool in_chain = role.part == PART_ARM || role.part == PART_LEG || role.part == PART_WING ||
                          role.part == PART_NECK || role.part == PART_HEAD || role.part == PART_TAIL;
    return in_chain && role.use == USE_BONE;
}

static face_list_t faces_near(arena_t *arena, const knife_t *knife, const bool *open_spans, vec3 place, float reach)
{
    face_list_t faces = {0};
    for (int f = 0; f < knife->whole_count; f++) {
        const piece_t piece = knife->pieces.items[f];
        const int *corners = knife->soup->corners + 3 * piece.first_triangle;
        vec3 low = knife->soup->points[corners[0]], high = low;
        for (int c = 1; c < 3 * piece.triangle_count; c++) {
            low = v3_min(low, knife->soup->points[corners[c]]);
            high = v3_max(high, knife->soup->points[corners[c]]);
        }
        if (v3_distance_squared(place, v3_min(v3_max(place, low), high)) < square(reach) &&
            open_spans[knife->rework.faces.items[f].span])
            PUSH(arena, faces, f);
    }
    return faces;
}

typedef struct {
    knife_t knife;
    const skeleton_t *skeleton;
    const bool *open_spans; // that may be cut
    float size;
    int cut_count;
} cutting_t;

static site_t site_of(arena_t *arena, const cutting_t *cutting, int j)
{
    const joint_t *joints = cutting->skeleton->joints.items;
    role_t before = joints[j].role;
    before.index--;
    const int above = before.index >= 0 ? joint_with_role(cutting->skeleton, before) : -1;
    site_t site = {joints[j].position, .out = v3_sub(joints[j].tip, joints[j].position)};
    site.in = above >= 0 ? v3_sub(site.place, joints[above].position) : site.out;
    const float longest = greater(v3_length(site.in), v3_length(site.out));
    site.reach = greater(REACH * longest, joints[j].role.digit ? 0 : LEAST_REACH * cutting->size);
    site.wholes = faces_near(arena, &cutting->knife, cutting->open_spans, site.place, site.reach + longest / 2);
    return site;
}

// The plane halves the angle at the joint, and turns towards square with the bone as it moves along one.
static slice_t slice_at(const site_t *site, float along)
{
    const vec3 bone = along < 0 ? site->in : site->out;
    const vec3 middle = v3_unit(v3_add(v3_unit(site->in), v3_unit(site->out)));
    const float turned = along != 0 ? lesser(2 * fabsf(along) / v3_length(bone), 1) : 0;
    return (slice_t){v3_step(site->place, v3_unit(bone), along), v3_unit(v3_lerp(middle, v3_unit(bone), turned)),
                     site->reach};
}

// Only its figures outlive the call.
static section_t probe(const cutting_t *cutting, const site_t *site, float along)
{
    arena_t *scratch = arena_open(cutting->knife.arena);
    const section_t section = section_of(scratch, &cutting->knife, site->wholes, slice_at(site, along));
    arena_close(scratch);
    return (section_t){.ring_count = section.ring_count, .radius = section.radius, .clearance = section.clearance};
}

static bool cut(cutting_t *cutting, const site_t *site, float along)
{
    arena_t *scratch = arena_open(cutting->knife.arena);
    const section_t section = section_of(scratch, &cutting->knife, site->wholes, slice_at(site, along));
    const int before = cutting->knife.pieces.count;
    knife_cut(&cutting->knife, section.faces, &section.notches);
    arena_close(scratch);
    cutting->cut_count += cutting->knife.pieces.count > before;
    return cutting->knife.pieces.count > before;
}

// How many loops ring the joint now; -1 if it is no shoulder, elbow, hip or knee.
static int loops_at(const cutting_t *cutting, const site_t *site, int joint)
{
    const knife_t *knife = &cutting->knife;
    arena_t *scratch = arena_open(knife->arena);
    LIST(int) corners = {0};
    LIST(vec3) points = {0};
    int *numbers = NEW(scratch, int, knife->points.count);
    for (int i = 0; i < site->wholes.count; i++)
        for (int f = site->wholes.items[i]; f >= 0; f = knife->pieces.items[f].next)
            for (int c = 0; c < 3 * (knife->rework.faces.items[f].size - 2); c++) {
                const int point = face_point(knife, f, c % 3 ? c / 3 + c % 3 : 0);
                if (!numbers[point]) {
                    PUSH(scratch, points, v3_scale(knife_place(knife, point), 1 / cutting->size));
                    numbers[point] = points.count;
                }
                PUSH(scratch, corners, numbers[point] - 1);
            }
    const surface_t surface = {points.items,      corners.items, points.count,
                               corners.count / 3, points.count,  .size = cutting->size};
    const loop_counts_t counts = count_joint_loops(scratch, &surface, cutting->skeleton);
    int loops = -1;
    for (int i = 0; i < counts.count; i++)
        loops = counts.items[i].joint == joint ? counts.items[i].loops : loops;
    arena_close(scratch);
    return loops;
}

// Each loop goes where the mesh has most room for it.
static void ring_hinge(cutting_t *cutting, const site_t *site, int joint)
{
    const float widest = WIDEST_SPACING * lesser(v3_length(site->in), v3_length(site->out));
    const section_t middle = probe(cutting, site, 0);
    const float spacing = middle.ring_count ? lesser(SPACING * middle.radius, widest) : widest;
    bool tried[COUNT_OF(HINGE_STATIONS)] = {0};
    for (int round = 0, cuts = 0; round < COUNT_OF(HINGE_STATIONS) && cuts <= HINGE_LOOPS; round++) {
        if (loops_at(cutting, site, joint) >= HINGE_LOOPS)
            return;
        int best = 0;
        float most = -1;
        for (int s = 0; s < (round < HINGE_LOOPS ? HINGE_LOOPS : COUNT_OF(HINGE_STATIONS)); s++) {
            const float room = tried[s] ? -1 : probe(cutting, site, HINGE_STATIONS[s] * spacing).clearance;
            best = room > most ? s : best;
            most = greater(most, room);
        }
        tried[best] = true;
        cuts += cut(cutting, site, HINGE_STATIONS[best] * spacing);
    }
}

static void ring_root(cutting_t *cutting, const site_t *site, int joint)
{
    for (int step = 0, cuts = 0; step < ROOT_STEPS && cuts < 2 && !loops_at(cutting, site, joint); step++)
        cuts += cut(cutting, site, ROOT_STEP * (float)step * v3_length(site->out));
}

static void ring_joint(cutting_t *cutting, int joint)
{
    const joint_t *own = &cutting->skeleton->joints.items[joint];
    if (!bends(own->role) || v3_distance(own->position, own->tip) == 0)
        return;
    arena_t *scratch = arena_open(cutting->knife.arena);
    const site_t site = site_of(scratch, cutting, joint);
    if (own->role.digit || loops_at(cutting, &site, joint) < 0) {
        const section_t section = probe(cutting, &site, 0);
        if (section.clearance > CROWDED * section.radius)
            cut(cutting, &site, 0);
    } else if (own->role.index) {
        ring_hinge(cutting, &site, joint);
    } else {
        ring_root(cutting, &site, joint);
    }
    arena_close(scratch);
}

static loop_figures_t figures_of(const cutting_t *cutting)
{
    const knife_t *knife = &cutting->knife;
    loop_figures_t figures = {.loops = cutting->cut_count};
    int *valences = NEW(knife->arena, int, knife->points.count), used = 0, regular = 0;
    for (int f = 0; f < knife->rework.faces.count; f++) {
        const work_face_t *face = &knife->rework.faces.items[f];
        if (!cutting->open_spans[face->span])
            continue;
        figures.faces++;
        figures.quads += face->size == 4;
        for (int k = 0; k < face->size; k++)
            used += !valences[face_point(knife, f, k)]++;
    }
    for (int p = 0; p < knife->points.count; p++)
        regular += valences[p] == 4;
    figures.regular = (float)regular / greater((float)used, 1);
    return figures;
}

static float size_of(const soup_t *soup)
{
    vec3 low = soup->points[soup->corners[0]], high = low;
    for (int c = 0; c < 3 * soup->triangle_count; c++) {
        low = v3_min(low, soup->points[soup->corners[c]]);
        high = v3_max(high, soup->points[soup->corners[c]]);
    }
    return v3_largest(v3_sub(high, low));
}

document_t *document_add_joint_loops(arena_t *arena, const document_t *document, const skeleton_t *skeleton,
                                     const bool *chosen, loop_figures_t *figures)
{
    arena_t *scratch = arena_open(arena);
    const gathered_t gathered = document_gather(scratch, document, NULL);
    bool *open_spans = NEW(scratch, bool, gathered.span_count), *changed = NEW(scratch, bool, document->nodes.count);
    for (int s = 0; s < gathered.span_count; s++)
        open_spans[s] = chosen[gathered.spans[s].node];
    cutting_t cutting = {knife_of(scratch, document, &gathered), skeleton, open_spans, .size = size_of(&gathered.soup)};
    const rework_t *rework = &cutting.knife.rework;
    const int uncut_corners = rework->corners.count;
    for (int j = 0; j < skeleton->joints.count; j++) {
        checkpoint(arena_context(arena), "Cutting loops", (double)j / skeleton->joints.count);
        ring_joint(&cutting, j);
    }
    for (int f = 0; f < rework->faces.count; f++)
        if (rework->faces.items[f].first_corner >= uncut_corners)
            changed[gathered.spans[rework->faces.items[f].span].node] = true;
    *figures = figures_of(&cutting);
    document_t *result = document_rework(arena, document, &gathered, rework, changed);
    arena_close(scratch);
    return result;
}
