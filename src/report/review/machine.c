// Tests a machine: each part is swept through its range, and each clip is played, for collisions.
#include "doc/clip_names.h"
#include "geom/crossings.h"
#include "measure/motion.h"
#include "report/review/examiner.h"

enum { CLIP_INSTANTS = 8, USUAL_YAW = 40 };
static const grades_t OVERRUN = {0.1f, 0.25f, 0}; // the share of its range that a part cannot go
static const grades_t CUT = {0.5f, 2, 0};         // in sizes: the lines on which parts newly cross, in a clip

typedef struct {
    examiner_t *examiner;
    tree_t tree;
    int *owners; // for each triangle, the node that carries it
    deformer_t *deformer;
    vec3 *points;
    float size;
} bench_t;

static int *find_owners(const examiner_t *examiner)
{
    const gathered_t *gathered = &examiner->gathered;
    const found_skeleton_t *found = &examiner->rig.found;
    const rig_weights_t weights = found->joint_count
                                      ? document_weights(examiner->scratch, examiner->document, gathered, found)
                                      : (rig_weights_t){0};
    int *owners = NEW(examiner->scratch, int, gathered->soup.triangle_count);
    for (const span_t *span = gathered->spans; span < gathered->spans + gathered->span_count; span++)
        for (int t = span->first_triangle; t < span->first_triangle + span->triangle_count; t++) {
            const size_t slot = (size_t)gathered->soup.corners[3 * (size_t)t] * (size_t)weights.width;
            const bool skinned =
                examiner->document->nodes.items[span->node].skin >= 0 && weights.width && weights.amounts[slot] > 0;
            owners[t] = skinned ? found->joints[weights.joints[slot]].node : span->node;
        }
    return owners;
}

static bool node_carries(const document_t *document, int carrier, int node)
{
    while (node >= 0 && node != carrier)
        node = document->nodes.items[node].parent;
    return node >= 0;
}

static const char *amount_words(arena_t *arena, bool slides, float amount)
{
    return slides ? length_words(arena, fabsf(amount)) : arena_format(arena, "%.0f degrees", fabsf(amount) * 180 / PI);
}

static void put_part(const examiner_t *examiner, const moving_part_t *part, part_range_t reached)
{
    arena_t *arena = examiner->arena;
    const float unit = part->type == PART_SLIDE ? 1 : 180 / PI;
    json_t *entry = json_put_object(arena, json_open_array(arena, examiner->review.figures, "parts"), NULL);
    json_put_string(arena, entry, "name", part->name);
    json_put_string(arena, entry, "type", move_names[part->type]);
    json_put_floats(arena, entry, "range", (float[]){unit * part->range.low, unit * part->range.high}, 2);
    json_put_floats(arena, entry, "free", (float[]){unit * reached.low, unit * reached.high}, 2);
}

// Returns whether the part falls short of its range. What spins should go all the way round.
static bool judge_range(const examiner_t *examiner, const moving_part_t *part, part_range_t reached, concern_t *concern)
{
    arena_t *arena = examiner->arena;
    const part_range_t wanted = part->type == PART_SPIN ? (part_range_t){-PI, PI} : part->range;
    const float span = wanted.high - wanted.low,
                got = lesser(reached.high, wanted.high) - greater(reached.low, wanted.low);
    const bool slides = part->type == PART_SLIDE, stuck = reached.low == reached.high;
    put_part(examiner, part, reached);
    *concern = (concern_t){
        "part_collides", part->name, .located = true, .point = part->pivot,
        .fix = examiner_command(examiner, "parts", "--hints FILE, with its pivot and axis; or trim what it hits")};
    if (!concern_grade(concern, stuck ? 1 : span > 0 ? 1 - got / span : 0, OVERRUN))
        return false;
    if (part->type == PART_SPIN && part->range.high - part->range.low < 1.1f * got) // its range owns up to this
        concern->status = STATUS_CONDITIONAL;
    concern->message = stuck ? arena_format(arena, "the part '%s' cannot move without hitting the rest", part->name)
                             : arena_format(arena, "the part '%s' collides after %s of its %s", part->name,
                                            amount_words(arena, slides, got), amount_words(arena, slides, span));
    return true;
}

// The crossings between the triangles of different nodes.
static crossings_t collisions_in(arena_t *arena, const bench_t *bench, const pose_t *pose)
{
    soup_t soup = bench->examiner->gathered.soup;
    deform_points(bench->deformer, pose, bench->points);
    soup.points = bench->points;
    const box_tree_t tree = box_tree_build(arena, &soup);
    crossings_t crossings = crossings_find(arena, &tree);
    int kept = 0;
    for (int i = 0; i < crossings.count; i++)
        if (bench->owners[crossings.items[i].a] != bench->owners[crossings.items[i].b])
            crossings.items[kept++] = crossings.items[i];
    crossings.count = kept;
    return crossings;
}

static void sweep_saved_part(const bench_t *bench, int node)
{
    examiner_t *examiner = bench->examiner;
    arena_t *arena = examiner->arena, *scratch = arena_open(examiner->scratch);
    const soup_t *soup = &examiner->gathered.soup;
    const node_t *own = &examiner->document->nodes.items[node];
    const node_part_t placed = part_in_space(own->part, &bench->tree.world[node]);
    const moving_part_t part = {own->name ? own->name : node_words(arena, examiner->document, node),
                                -1,
                                (part_type_t)(placed.type - MOVE_FIXED),
                                mat4_translation(&bench->tree.world[node]),
                                placed.axis,
                                .range = {placed.low, placed.high}};
    bool *moves = NEW(scratch, bool, soup->triangle_count);
    for (int t = 0; t < soup->triangle_count; t++)
        moves[t] = node_carries(examiner->document, node, bench->owners[t]);
    const part_range_t reached = part_free_range(scratch, soup, moves, &part);
    concern_t concern;
    const bool collides = judge_range(examiner, &part, reached, &concern);
    const bool upwards = collides ? placed.high - reached.high >= reached.low - placed.low : placed.high >= -placed.low;
    const float amount = (upwards ? own->part.high : own->part.low) / (placed.type == MOVE_SPIN ? 4.0f : 1.0f);
    trial_t trial = {TRIAL_SWEEP, part.name, arena_format(arena, "with '%s' moved", part.name),
                     pose_at_rest(arena, examiner->document), .yaw = USUAL_YAW};
    trial.pose.locals[node] = part_moved(&own->part, own->local, amount);
    concern.trial = examiner_add_trial(examiner, trial);
    for (int t = 0; collides && t < soup->triangle_count; t++)
        if (moves[t])
            examiner_mark(examiner, concern.trial, t);
    if (collides)
        examiner_raise(examiner, concern);
    arena_close(scratch);
}

// Parts that are only found, and not yet split off, have no range but the one that they can go.
static void sweep_found_parts(const bench_t *bench)
{
    examiner_t *examiner = bench->examiner;
    const soup_t *soup = &examiner->gathered.soup;
    const mechanism_t mechanism = find_mechanism(examiner->arena, soup, NULL);
    for (int p = 1; p < mechanism.part_count; p++) {
        concern_t concern;
        if (mechanism.parts[p].type == PART_FIXED ||
            !judge_range(examiner, &mechanism.parts[p], mechanism.parts[p].range, &concern))
            continue;
        concern.status = STATUS_CONDITIONAL;
        for (int t = 0; t < soup->triangle_count; t++)
            if (mechanism.part_of[t] == p)
                examiner_mark(examiner, concern.trial, t);
        examiner_raise(examiner, concern);
    }
    examiner_raise(examiner,
                   (concern_t){"parts_not_split", NULL, "the model has no parts with pivots, so a game cannot move it",
                               examiner_command(examiner, "parts", ""), STATUS_CONDITIONAL, .trial = -1});
}

static float triangle_side(const soup_t *soup, int triangle)
{
    const int *corners = soup->corners + 3 * (size_t)triangle;
    const vec3 a = soup->points[corners[0]];
    return sqrtf(v3_length(v3_cross(v3_sub(soup->points[corners[1]], a), v3_sub(soup->points[corners[2]], a))) / 2);
}

static float cut_length(const bench_t *bench, const crossings_t *crossings)
{
    const soup_t *soup = &bench->examiner->gathered.soup;
    float length = 0;
    for (int i = 0; i < crossings->count; i++)
        length += lesser(triangle_side(soup, crossings->items[i].a), triangle_side(soup, crossings->items[i].b)) / 2;
    return length / bench->size;
}

static void raise_collision(const bench_t *bench, concern_t concern, trial_t trial, const bool *crossed_at_rest)
{
    examiner_t *examiner = bench->examiner;
    arena_t *arena = examiner->arena, *scratch = arena_open(examiner->scratch);
    const crossings_t crossings = collisions_in(scratch, bench, &trial.pose);
    const crossing_t *shown = crossings.items;
    concern.trial = examiner_add_trial(examiner, trial);
    for (const crossing_t *crossing = crossings.items; crossing < crossings.items + crossings.count; crossing++)
        if (!crossed_at_rest[crossing->a] || !crossed_at_rest[crossing->b]) {
            examiner_mark(examiner, concern.trial, crossing->a);
            examiner_mark(examiner, concern.trial, crossing->b);
            shown = crossing;
        }
    concern.point = shown->place;
    concern.message = arena_format(arena, "in %s, %s runs through %s", trial.title,
                                   node_words(arena, examiner->document, bench->owners[shown->b]),
                                   node_words(arena, examiner->document, bench->owners[shown->a]));
    examiner_raise(examiner, concern);
    arena_close(scratch);
}

static void play_clip(const bench_t *bench, int index, float cut_at_rest, const bool *crossed_at_rest)
{
    examiner_t *examiner = bench->examiner;
    arena_t *arena = examiner->arena;
    const clip_t *clip = &examiner->document->clips.items[index];
    const char *label = clip_label(arena, examiner->document, index);
    pose_t pose = pose_at_rest(arena, examiner->document);
    flaw_t worst = {0};
    for (int i = 1; i <= CLIP_INSTANTS; i++) {
        checkpoint(arena_context(arena), "playing clips", 0.6);
        arena_t *scratch = arena_open(examiner->scratch);
        const float time = clip_duration(clip) * (float)i / CLIP_INSTANTS;
        pose_play(&pose, clip, time);
        const crossings_t crossings = collisions_in(scratch, bench, &pose);
        const float cut = cut_length(bench, &crossings) - cut_at_rest;
        worst = cut > worst.worst ? (flaw_t){cut, .time = time} : worst;
        arena_close(scratch);
    }
    json_t *entry = json_put_object(arena, json_open_array(arena, examiner->review.figures, "clips"), NULL);
    json_put_string(arena, entry, "name", label);
    json_put_float(arena, entry, "collision", worst.worst * bench->size);
    concern_t concern = {"clip_collides", label, .fix = "shorten the part's travel in that clip, or correct its pivot",
                         .located = true};
    if (!concern_grade(&concern, worst.worst, CUT))
        return;
    pose_play(&pose, clip, worst.time);
    const char *title = arena_format(arena, "'%s' at %s", label, time_words(arena, worst.time));
    raise_collision(bench, concern, (trial_t){TRIAL_CLIP, title, title, pose, .yaw = USUAL_YAW}, crossed_at_rest);
}

static void play_clips(const bench_t *bench)
{
    const examiner_t *examiner = bench->examiner;
    const crossings_t at_rest = collisions_in(examiner->scratch, bench, &examiner->review.trials.items[0].pose);
    bool *crossed = NEW(examiner->scratch, bool, examiner->gathered.soup.triangle_count);
    for (int i = 0; i < at_rest.count; i++)
        crossed[at_rest.items[i].a] = crossed[at_rest.items[i].b] = true;
    for (int c = 0; c < examiner->document->clips.count; c++)
        play_clip(bench, c, cut_length(bench, &at_rest), crossed);
}

void examine_machine(examiner_t *examiner)
{
    arena_t *scratch = examiner->scratch;
    const document_t *document = examiner->document;
    const bench_t bench = {examiner,
                           tree_of(scratch, document),
                           find_owners(examiner),
                           deformer_create(scratch, document, &examiner->gathered),
                           NEW(scratch, vec3, examiner->gathered.soup.point_count),
                           surface_weld(scratch, &examiner->gathered.soup).size};
    int saved = 0;
    for (int n = 0; n < document->nodes.count; n++)
        if (part_moves(&document->nodes.items[n].part) && bench.tree.shown[n]) {
            checkpoint(arena_context(scratch), "sweeping parts", 0.4);
            sweep_saved_part(&bench, n);
            saved++;
        }
    if (document->clips.count)
        play_clips(&bench);
    else if (!saved && !examiner->puppet.has_skin)
        sweep_found_parts(&bench);
}
