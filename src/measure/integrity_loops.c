// Follows borders into loops, and tells holes from the openings that an artist leaves.
#include "measure/integrity_survey.h"

#include "base/pool.h"

enum { PROBES = 24 };
static const float RIM_SHARE = 0.3f;    // a loop that spans this much of its shell's area is the rim of a sheet
static const float CUFF_SHARE = 0.03f;  // two that span this much are the ends of a tube
static const float FOLDED_BACK = -0.8f; // a lid that leans so would lie on the faces that it hangs from
static const float FLAW_SHARE = 0.002f; // a loop smaller than this is a flaw, even where nothing can see it

// The border that leaves the point where this one arrives, found by turning through the faces there.
static int next_border(const survey_t *survey, int side)
{
    for (;;) {
        side = survey->flipped[side / 3] ? previous_corner(side) : next_corner(side);
        if (survey->mates[side] < 0)
            return side;
        side = survey->mates[side];
    }
}

static void add_loop(arena_t *arena, survey_t *survey, const int *sides, int count)
{
    loop_t loop = {survey->loop_sides.count, count, survey->shell_of[sides[0] / 3], .is_hole = count >= 3};
    for (int i = 0; i < count; i++) {
        PUSH(arena, survey->loop_sides, sides[i]);
        loop.centre = v3_step(loop.centre, survey_point(survey, side_start(survey, sides[i])), 1 / (float)count);
    }
    for (int i = 0; i < count; i++) {
        const vec3 from = v3_sub(survey_point(survey, side_start(survey, sides[i])), loop.centre);
        const vec3 to = v3_sub(survey_point(survey, side_end(survey, sides[i])), loop.centre);
        loop.normal = v3_add(loop.normal, v3_cross(to, from));
        loop.area += v3_length(v3_cross(to, from)) / 2;
        loop.radius = greater(loop.radius, v3_length(from));
    }
    loop.normal = v3_unit(loop.normal);
    for (int i = 0; i < count; i++)
        loop.lean += v3_dot(survey_normal(survey, sides[i] / 3), loop.normal) / (float)count;
    PUSH(arena, survey->loops, loop);
}

// Where two holes touch at a point, the walk comes to that point twice, and what lies between is a loop of its own.
static void trace_loops(arena_t *arena, survey_t *survey)
{
    arena_t *scratch = arena_open(arena);
    const int *corners = survey->surface.corners;
    bool *walked = NEW(scratch, bool, 3 * survey->surface.triangle_count);
    int *places = NEW(scratch, int, survey->surface.point_count); // in the path, plus one
    LIST(int) path = {0};
    for (int first = 0; first < 3 * survey->surface.triangle_count; first++) {
        if (survey->mates[first] >= 0 || survey->states[first / 3] != TRIANGLE_LIVE)
            continue;
        for (int side = first; !walked[side]; side = next_border(survey, side)) {
            walked[side] = true;
            PUSH(scratch, path, side);
            places[corners[side_start(survey, side)]] = path.count;
            const int begin = places[corners[side_end(survey, side)]] - 1;
            if (begin < 0)
                continue;
            add_loop(arena, survey, path.items + begin, path.count - begin);
            while (path.count > begin)
                places[corners[side_start(survey, path.items[--path.count])]] = 0;
        }
    }
    arena_close(scratch);
}

// A sheet's widest loop is its rim, and a tube's wide loops are its ends. One missing triangle is neither.
static void excuse_rims(arena_t *arena, survey_t *survey)
{
    int *widest = NEW(arena, int, survey->shell_count), *wide = NEW(arena, int, survey->shell_count);
    loop_t *loops = survey->loops.items;
    for (int i = 0; i < survey->loops.count; i++) {
        const int s = loops[i].shell;
        widest[s] = !widest[s] || loops[i].area > loops[widest[s] - 1].area ? i + 1 : widest[s];
        wide[s] += loops[i].count > 4 && loops[i].area > CUFF_SHARE * survey->shells[s].area;
    }
    for (int i = 0; i < survey->loops.count; i++) {
        shell_t *shell = &survey->shells[loops[i].shell];
        const bool is_rim = widest[loops[i].shell] == i + 1 && loops[i].area >= RIM_SHARE * shell->area;
        const bool is_cuff = wide[loops[i].shell] > 1 && loops[i].count > 4 && loops[i].area > CUFF_SHARE * shell->area;
        shell->sheet = shell->sheet || is_rim || is_cuff;
        if (is_rim || is_cuff || loops[i].lean < FOLDED_BACK || shell->outline ||
            survey->purposes[shell->span].see_through)
            loops[i].is_hole = false;
    }
}

static bool meets_other_shell(const survey_t *survey, const loop_t *loop, hit_t hit)
{
    return hit.triangle >= 0 && survey->shell_of[hit.triangle] != loop->shell;
}

// Another piece passes through a cuff, lies just behind a socket, or covers a buried end.
static bool is_taken_up(const survey_t *survey, const loop_t *loop)
{
    int through = 0, behind = 0, covered = 0, open = 0;
    for (int i = 0; i < PROBES; i++) {
        const int side = survey->loop_sides.items[loop->first + (int)((int64_t)i * loop->count / PROBES)];
        const vec3 rim = v3_lerp(survey_point(survey, side), survey_point(survey, next_corner(side)), 0.4f);
        const vec3 lid = v3_lerp(rim, loop->centre, 0.15f + 0.25f * (float)(i % 4));
        const vec3 out = v3_unit(v3_step(loop->normal, sphere_direction(i * 7 % PROBES, PROBES), 0.9f));
        through += meets_other_shell(survey, loop, survey_cast(survey, rim, v3_sub(loop->centre, rim), 1, side / 3));
        const hit_t back = survey_cast(survey, lid, v3_scale(loop->normal, -1), loop->radius, -1);
        behind += meets_other_shell(survey, loop, back) && !back.from_behind;
        const hit_t front = survey_cast(survey, lid, out, 4, -1);
        covered += meets_other_shell(survey, loop, front) && (front.from_behind || front.distance < loop->radius);
        open += front.triangle < 0;
    }
    return 3 * through > PROBES || 2 * behind > PROBES || (2 * covered > PROBES && 8 * open < PROBES);
}

static void excuse_openings(void *shared, int begin, int end, int worker)
{
    (void)worker;
    const survey_t *survey = shared;
    for (loop_t *loop = survey->loops.items + begin; loop < survey->loops.items + end; loop++) {
        const bool is_flaw = loop->count <= 4 && loop->area < FLAW_SHARE * survey->shells[loop->shell].area;
        if (loop->is_hole && !is_flaw && survey->shell_count > 1)
            loop->is_hole = !is_taken_up(survey, loop);
    }
}

void survey_loops(arena_t *arena, survey_t *survey)
{
    trace_loops(arena, survey);
    excuse_rims(arena, survey);
    parallel_for(arena, survey->loops.count, 16, excuse_openings, survey);
}
