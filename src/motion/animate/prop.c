// Performs a clip file on a model with no skeleton: it moves as a whole, and its parts within their free ranges.
#include "base/text.h"
#include "doc/rig.h"
#include "motion/animate/action_score.h"
#include "pose/take.h"
#include "surface/parts/detach.h"

static const char CARRIER[] = "Hover";           // the node that moves the whole model
static const float WIDEST_OPEN = 105 * PI / 180; // a hinge that could go further stops here

static subject_t subject_of(const node_part_t *part)
{
    if (part->type == MOVE_SPIN)
        return SUBJECT_ROTOR;
    return part->type == MOVE_HINGE ? SUBJECT_HINGE : SUBJECT_SLIDE;
}

// A part opens towards the side where it has more room.
static float amount_of(const node_part_t *part, float value)
{
    if (part->type == MOVE_SPIN)
        return 2 * PI * value;
    const float widest = part->type == MOVE_HINGE ? WIDEST_OPEN : INFINITY;
    const float open = part->high >= -part->low ? lesser(part->high, widest) : greater(part->low, -widest);
    return clamp(value * open, part->low, part->high);
}

// Wheels on parallel axles turn the same way, whichever way their axes point: those along X roll towards +Z.
static float spin_sense(const node_part_t *part, const mat4 *world)
{
    const vec3 axis = part_in_space(*part, world).axis;
    return part->type == MOVE_SPIN && axis.x + axis.y - axis.z < 0 ? -1 : 1;
}

// A turret, or the head of a mill, only aims the part that it carries. It stays, unless nothing else spins.
static bool *find_movers(arena_t *arena, const document_t *document)
{
    const node_t *nodes = document->nodes.items;
    bool *carries = NEW(arena, bool, document->nodes.count), *moves = NEW(arena, bool, document->nodes.count);
    for (int n = 0; n < document->nodes.count; n++)
        for (int above = nodes[n].parent; above >= 0 && part_moves(&nodes[n].part); above = nodes[above].parent)
            carries[above] = true;
    bool has_rotor = false;
    for (int n = 0; n < document->nodes.count; n++)
        has_rotor |= nodes[n].part.type == MOVE_SPIN && !carries[n];
    for (int n = 0; n < document->nodes.count; n++)
        moves[n] = part_moves(&nodes[n].part) && !(nodes[n].part.type == MOVE_SPIN && carries[n] && has_rotor);
    return moves;
}

// Parts of a kind start one after another, over their delay. Returns how many move.
static int move_parts(arena_t *arena, const document_t *document, const score_t *score, take_t *take)
{
    const tree_t tree = tree_of(arena, document);
    const bool *moves = find_movers(arena, document);
    int totals[SUBJECT_COUNT] = {0}, ranks[SUBJECT_COUNT] = {0}, moved = 0;
    for (int n = 0; n < document->nodes.count; n++)
        totals[subject_of(&document->nodes.items[n].part)] += moves[n];
    for (int n = 0; n < document->nodes.count; n++) {
        const node_t *node = &document->nodes.items[n];
        if (!moves[n])
            continue;
        const subject_t subject = subject_of(&node->part);
        const track_t track = score_track(arena, score, (chain_name_t){.subject = subject},
                                          subject == SUBJECT_ROTOR ? CONTROL_SPIN : CONTROL_OPEN, v3(0, 0, 0));
        const float along = (float)ranks[subject]++ / (float)totals[subject];
        const float sense = spin_sense(&node->part, &tree.world[n]);
        for (int f = 0; f < take->frame_count; f++) {
            const float value = track_at(&track, score_written_time(score, (float)f / take->rate), along).x;
            take->frames[f].locals[n] = part_moved(&node->part, node->local, sense * amount_of(&node->part, value));
        }
        moved += track_moves(&track);
    }
    return moved;
}

static bool is_for_parts(const score_t *score)
{
    bool found = false;
    for (int c = 0; c < score->cues.count; c++)
        found |= score->cues.items[c].chain.subject >= SUBJECT_HINGE;
    for (int p = 0; p < score->pulses.count; p++)
        found |= score->pulses.items[p].chain.subject >= SUBJECT_HINGE;
    return found;
}

static void find_parts(arena_t *arena, arena_t *scratch, document_t *document, findings_t *findings)
{
    if (document_has_parts(document) || document_skeleton(scratch, document).joint_count)
        return;
    partition_t partition = partition_whole(scratch, document_derive(arena, document));
    partition_mechanism(scratch, &partition, &(hints_t){0}, findings);
    int caps = 0;
    if (partition.parts.count > 1)
        *document = *detach_parts(arena, &partition, findings, &caps);
}

static int carrier_of(arena_t *arena, document_t *document)
{
    const scene_t scene = document->scenes.items[document->scene];
    if (scene.root_count == 1 && text_equal(document->nodes.items[scene.roots[0]].name, CARRIER))
        return scene.roots[0];
    const document_t *before = document_derive(arena, document);
    const int carrier = document_add_node(arena, document, node_plain(CARRIER));
    for (int r = 0; r < scene.root_count; r++)
        document->nodes.items[scene.roots[r]].parent = carrier;
    scenes_follow(arena, document, before);
    return carrier;
}

// It turns about the middle of its box, and shifts in units of the box's longest side.
static void move_whole(arena_t *arena, const document_t *document, int carrier, const track_t *turn,
                       const track_t *shift, take_t *take)
{
    const soup_t soup = document_gather(arena, document, NULL).soup;
    vec3 low = soup.point_count ? soup.points[0] : v3(0, 0, 0), high = low;
    for (int p = 0; p < soup.point_count; p++) {
        low = v3_min(low, soup.points[p]);
        high = v3_max(high, soup.points[p]);
    }
    const vec3 middle = v3_lerp(low, high, 0.5f);
    const transform_t rest = document->nodes.items[carrier].local;
    for (int f = 0; f < take->frame_count; f++) {
        const float time = score_written_time(turn->score, (float)f / take->rate);
        const quat rotation = turn_of_angles(track_at(turn, time, 0));
        const vec3 place = v3_add(middle, quat_rotate(rotation, v3_sub(rest.translation, middle)));
        take->frames[f].locals[carrier] =
            (transform_t){v3_step(place, track_at(shift, time, 0), v3_largest(v3_sub(high, low))),
                          quat_multiply(rotation, rest.rotation), rest.scale};
    }
}

clip_t perform_prop(arena_t *arena, document_t *document, const script_t *script, const intent_t *intent,
                    findings_t *findings)
{
    arena_t *scratch = arena_open(arena);
    const score_t score = score_read(scratch, script, intent, findings);
    const chain_name_t body = {.subject = SUBJECT_BODY};
    const track_t turn = score_track(scratch, &score, body, CONTROL_TURN, v3(0, 0, 0));
    const track_t shift = score_track(scratch, &score, body, CONTROL_SHIFT, v3(0, 0, 0));
    if (is_for_parts(&score))
        find_parts(arena, scratch, document, findings);
    const int carrier = track_moves(&turn) || track_moves(&shift) ? carrier_of(arena, document) : -1;
    take_t take = take_at_rest(scratch, document, (int)lroundf(score_seconds(&score) * intent->rate) + 1, intent->rate);
    if (!move_parts(scratch, document, &score, &take) && carrier < 0)
        fail(arena_context(arena), FAILURE_INPUT,
             "no part was found that '%s' would move; mark one with 'sinew parts --hints FILE'", intent->name);
    if (carrier >= 0)
        move_whole(scratch, document, carrier, &turn, &shift, &take);
    clip_t clip = clip_of_take(arena, document, &take, arena_format(arena, "%s", intent->name));
    clip_terms_t terms = script->terms;
    terms.travel = TRAVEL_IN_PLACE;
    score_time_terms(scratch, &score, &terms);
    clip.terms = kept_terms(arena, scratch, &terms);
    arena_close(scratch);
    return clip;
}
