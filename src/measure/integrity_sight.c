// What can be seen from each shell: that tells which way it faces, and whether it is hidden or floats.
#include "measure/integrity_survey.h"

#include "base/pool.h"
#include "geom/sets.h"

enum { FACING_RAYS = 96, HIDING_RAYS = 1024, TOUCHING_RAYS = 64, MOST_HOLES_TRIED = 4096 };
static const float FAR = 4;
static const float FLAT_THICKNESS = 2e-4f; // a closed shell thinner than this has no inside to speak of
static const float UNDER_SKIN = 0.02f;     // how near the surface teeth lie, and an outline to what it draws
static const float SPECK_SIZE = 0.03f;
static const float SPECK_GAP = 0.005f; // a piece this near to another is a part of it

const box_tree_t *survey_tree(arena_t *arena, survey_t *survey)
{
    const surface_t *surface = &survey->surface;
    if (!survey->tree.nodes)
        survey->tree = box_tree_build(
            arena, &(soup_t){surface->points, surface->corners, surface->point_count, surface->triangle_count});
    return &survey->tree;
}

hit_t survey_cast(const survey_t *survey, vec3 from, vec3 direction, float end, int skipped)
{
    hit_t hit = box_tree_cast(&survey->tree, from, direction, end, skipped);
    hit.from_behind = hit.triangle >= 0 && hit.from_behind != survey->flipped[hit.triangle];
    return hit;
}

// Rays from places spread evenly over a shell, in directions spread over the sphere.
typedef struct {
    const survey_t *survey;
    int shell, count;
    int made, next; // rays so far, and the place in `shell_triangles`
    double covered; // the area before that place
    int triangle;   // these describe the latest ray
    vec3 from, direction;
    hit_t hit;
} glance_t;

static glance_t glance_from(const survey_t *survey, int shell, int count)
{
    return (glance_t){survey, shell, count, .next = survey->shell_triangles.starts[shell]};
}

static bool glance_next(glance_t *glance, float end)
{
    enum { SHUFFLE = 37 }; // shares no factor with a count of rays
    const survey_t *survey = glance->survey;
    const int i = glance->made++, last = survey->shell_triangles.starts[glance->shell + 1];
    if (i >= glance->count)
        return false;
    const double wanted = (i + 0.5) / glance->count * survey->shells[glance->shell].area;
    while (glance->covered <= wanted && glance->next < last) {
        glance->triangle = survey->shell_triangles.corners[glance->next++];
        glance->covered += v3_length(triangle_area(&survey->surface, glance->triangle));
    }
    const int c = 3 * glance->triangle;
    const float u = fmodf(0.5f + 0.7548777f * (float)i, 1), v = fmodf(0.5f + 0.5698403f * (float)i, 1);
    glance->from = v3_lerp(survey_point(survey, c),
                           v3_lerp(survey_point(survey, c + 1), survey_point(survey, c + 2), v), sqrtf(u));
    glance->direction = sphere_direction(i * SHUFFLE % glance->count, glance->count);
    glance->hit = survey_cast(survey, glance->from, glance->direction, end, glance->triangle);
    return true;
}

typedef struct {
    survey_t *survey;
    int *answers; // a shell
} asking_t;

typedef enum { FACES_OUT, FACES_IN, FACES_BOTH, FACES_WHAT_IT_OUTLINES } facing_t;

static facing_t find_facing(const survey_t *survey, int s)
{
    const shell_t *shell = &survey->shells[s];
    const purpose_t *purpose = &survey->purposes[shell->span];
    if (!shell->borders && shell->volume > -FLAT_THICKNESS * shell->area / 2)
        return FACES_OUT;
    int seen[2] = {0}, lining = 0; // the back, then the front
    for (glance_t glance = glance_from(survey, s, FACING_RAYS); glance_next(&glance, FAR);) {
        const bool front = v3_dot(glance.direction, survey_normal(survey, glance.triangle)) > 0;
        seen[front] += glance.hit.triangle < 0;
        lining += front && glance.hit.distance < 2 * UNDER_SKIN && !glance.hit.from_behind &&
                  survey_purpose(survey, glance.hit.triangle)->material != purpose->material;
    }
    const bool is_flat = v3_length(shell->facing) > shell->area / 3;
    const bool either_way = shell->borders && (purpose->see_through || (purpose->two_sided && is_flat));
    if (either_way || seen[0] <= (shell->borders ? 6 * seen[1] + FACING_RAYS / 12 : seen[1]))
        return seen[0] > FACING_RAYS / 8 ? FACES_BOTH : FACES_OUT;
    return lining > FACING_RAYS / 4 && !is_flat && !purpose->two_sided ? FACES_WHAT_IT_OUTLINES : FACES_IN;
}

static void ask_facing(void *shared, int begin, int end, int worker)
{
    (void)worker;
    const asking_t *asking = shared;
    for (int s = begin; s < end; s++)
        asking->answers[s] = (int)find_facing(asking->survey, s);
}

void survey_facing(arena_t *arena, survey_t *survey)
{
    if (survey->shell_count > 1 || survey->shells->borders || survey->shells->volume < 0)
        survey_tree(arena, survey);
    asking_t asking = {survey, NEW(arena, int, survey->shell_count)};
    parallel_for(arena, survey->shell_count, 4, ask_facing, &asking);
    for (int s = 0; s < survey->shell_count; s++) {
        survey->shells[s].bare = asking.answers[s] == FACES_BOTH;
        survey->shells[s].outline = asking.answers[s] == FACES_WHAT_IT_OUTLINES;
        for (int i = survey->shell_triangles.starts[s];
             asking.answers[s] == FACES_IN && i < survey->shell_triangles.starts[s + 1]; i++)
            survey->flipped[survey->shell_triangles.corners[i]] ^= true;
    }
}

static bool leaves_by_hole(const glance_t *glance)
{
    const survey_t *survey = glance->survey;
    for (int i = 0; i < survey->loops.count && i < MOST_HOLES_TRIED; i++) {
        const loop_t *loop = &survey->loops.items[i];
        const vec3 offset = v3_sub(loop->centre, glance->from);
        if (loop->is_hole && loop->shell != glance->shell && v3_dot(offset, glance->direction) > 0 &&
            v3_dot(offset, loop->normal) > 0 && v3_length(v3_reject(offset, glance->direction)) < loop->radius)
            return true;
    }
    return false;
}

// A few rays find most shells in sight; one that they do not is given many. A hole is no window, as it will be filled.
static void ask_hidden(void *shared, int begin, int end, int worker)
{
    (void)worker;
    const survey_t *survey = ((const asking_t *)shared)->survey;
    for (int s = begin; s < end; s++) {
        bool hidden = true;
        for (int rays = HIDING_RAYS / 64; hidden && rays <= HIDING_RAYS; rays *= 8)
            for (glance_t glance = glance_from(survey, s, rays); hidden && glance_next(&glance, FAR);) {
                const int met = glance.hit.triangle;
                hidden = met < 0 ? leaves_by_hole(&glance)
                                 : !survey_purpose(survey, met)->see_through &&
                                       !survey->shells[survey->shell_of[met]].outline;
            }
        survey->shells[s].hidden = hidden;
    }
}

// A hidden shell is meant if it lies in a cavity, as teeth do in a mouth, or is made of other stuff than what hides it,
// or is small, near the skin and able to move out.
static bool is_meant_to_hide(const survey_t *survey, int s)
{
    const shell_t *shell = &survey->shells[s];
    const purpose_t *purpose = &survey->purposes[shell->span];
    int walls = 0, fronts = 0, alike = 0;
    float nearest = INFINITY;
    for (glance_t glance = glance_from(survey, s, FACING_RAYS); glance_next(&glance, FAR);) {
        if (glance.hit.triangle < 0 || survey->shells[survey->shell_of[glance.hit.triangle]].hidden)
            continue;
        walls++;
        fronts += !glance.hit.from_behind;
        alike += survey_purpose(survey, glance.hit.triangle)->material == purpose->material;
        nearest = lesser(nearest, glance.hit.distance);
    }
    const bool is_small = v3_largest(v3_sub(shell->high, shell->low)) < 8 * UNDER_SKIN;
    return purpose->feature || 4 * fronts > walls || (purpose->material >= 0 && 2 * alike < walls) ||
           (purpose->deforming && is_small && nearest < UNDER_SKIN);
}

static void ask_meant(void *shared, int begin, int end, int worker)
{
    (void)worker;
    const survey_t *survey = ((const asking_t *)shared)->survey;
    for (int s = begin; s < end; s++)
        survey->shells[s].intended = survey->shells[s].hidden && is_meant_to_hide(survey, s);
}

static bool is_speck_sized(vec3 low, vec3 high)
{
    return v3_largest(v3_sub(high, low)) < SPECK_SIZE;
}

// Small shells that touch form a cluster, as a chain's links do. It floats if it is small and touches nothing large.
static void find_specks(arena_t *arena, survey_t *survey)
{
    const int count = survey->shell_count;
    int *clusters = sets_create(arena, count);
    shell_t *shells = survey->shells, *bounds = COPY(arena, shell_t, shells, count);
    int materials = 0;
    for (int s = 0; s < survey->gathered->span_count; s++)
        materials = survey->purposes[s].material >= materials ? survey->purposes[s].material + 1 : materials;
    bool *on_body = NEW(arena, bool, materials + 1); // by material, from -1
    for (int s = 0; s < count; s++) {
        bool held = !is_speck_sized(shells[s].low, shells[s].high);
        on_body[survey->purposes[shells[s].span].material + 1] |= held;
        const float reach = SPECK_GAP + v3_largest(v3_sub(shells[s].high, shells[s].low)) / 4;
        for (glance_t glance = glance_from(survey, s, TOUCHING_RAYS); !held && glance_next(&glance, reach);) {
            const int other = glance.hit.triangle < 0 ? s : survey->shell_of[glance.hit.triangle];
            sets_join(clusters, s, other);
            held = !is_speck_sized(shells[other].low, shells[other].high);
        }
    }
    for (int s = 0; s < count; s++) {
        shell_t *whole = &bounds[sets_find(clusters, s)];
        whole->low = v3_min(whole->low, shells[s].low);
        whole->high = v3_max(whole->high, shells[s].high);
    }
    double area = 0, floating = 0;
    for (int s = 0; s < count; s++) {
        const shell_t *whole = &bounds[sets_find(clusters, s)];
        shells[s].floating = !shells[s].hidden && is_speck_sized(whole->low, whole->high);
        area += shells[s].area;
        floating += shells[s].floating ? shells[s].area : 0;
    }
    for (int s = 0; s < count; s++) { // specks that make up much of a model are the model: leaves, or a swarm
        const purpose_t *purpose = &survey->purposes[shells[s].span];
        const bool own_material = purpose->material >= 0 && !on_body[purpose->material + 1];
        if (shells[s].floating)
            shells[s].intended = purpose->feature || purpose->see_through || own_material || floating > area / 10;
    }
}

void survey_strays(arena_t *arena, survey_t *survey)
{
    if (survey->shell_count < 2)
        return;
    arena_t *scratch = arena_open(arena);
    asking_t asking = {.survey = survey};
    parallel_for(arena, survey->shell_count, 4, ask_hidden, &asking);
    parallel_for(arena, survey->shell_count, 4, ask_meant, &asking);
    find_specks(scratch, survey);
    arena_close(scratch);
}
