// Places and amounts, as a person would say them.
#include "base/number.h"
#include "base/text.h"
#include "body/bearings.h"
#include "body/joints.h"
#include "math/basis.h"
#include "report/checklist_draft.h"

enum { MOST_NAMED = 3 };
static const float OUTER_THIRD = 1.0f / 6; // of a box's side, from its middle

const char *counted(arena_t *arena, int count, const char *one, const char *many)
{
    return arena_format(arena, "%d %s", count, count == 1 ? one : many);
}

const char *length_words(arena_t *arena, float metres)
{
    const bool small = metres < 0.1f;
    const double amount = small ? 1000.0 * metres : metres;
    return arena_format(arena, "%s %s", number_from_double(round(100 * amount) / 100).text, small ? "mm" : "m");
}

const char *words_joined(arena_t *arena, const char *const *words, int count)
{
    const char *list = "";
    for (int i = 0; i < count && i < MOST_NAMED; i++)
        list = arena_format(arena, "%s%s%s", list, i ? ", " : "", words[i]);
    return count > MOST_NAMED ? arena_format(arena, "%s and %d more", list, count - MOST_NAMED) : list;
}

const char *node_words(arena_t *arena, const document_t *document, int node)
{
    const char *name = document->nodes.items[node].name;
    return name && *name ? arena_format(arena, "'%s'", name) : arena_format(arena, "node %d", node);
}

// "front left ", with its space.
static const char *limb_words(arena_t *arena, const skeleton_t *skeleton, role_t role)
{
    static const char *const sides[] = {"", "left ", "right "}, *const ranks[] = {"front ", "second ", "third "};
    const bool last = joint_with_role(skeleton, (role_t){role.part, role.pair + 1, .side = role.side}) < 0;
    const char *rank = role.pair < COUNT_OF(ranks) ? ranks[role.pair] : "middle ";
    if (last || role.side == SIDE_MIDDLE)
        rank = role.pair && role.side != SIDE_MIDDLE ? "hind " : "";
    return arena_format(arena, "%s%s", rank, sides[role.side]);
}

const char *bone_words(arena_t *arena, const skeleton_t *skeleton, role_t role)
{
    static const char *const nouns[PART_COUNT][3] = {
        [PART_SPINE] = {"hips", "belly", "chest"},
        [PART_NECK] = {"neck"},
        [PART_HEAD] = {"head"},
        [PART_JAW] = {"jaw"},
        [PART_EYE] = {"eye"},
        [PART_TAIL] = {"tail"},
        [PART_CLAVICLE] = {"shoulder"},
        [PART_ARM] = {"upper arm", "forearm", "hand"},
        [PART_LEG] = {"thigh", "shin", "foot"},
        [PART_WING] = {"wing"},
        [PART_FIN] = {"fin"},
    };
    const bool jointed = skeleton->plan == PLAN_BIPED || skeleton->plan == PLAN_QUADRUPED;
    const char *noun = nouns[role.part][role.digit ? 2 : clamp_int(role.index, 0, 2)];
    if (!jointed && (role.part == PART_SPINE || role.part == PART_LEG))
        noun = role.part == PART_SPINE ? "body" : "leg";
    noun = noun ? noun : nouns[role.part][0];
    return arena_format(arena, "%s%s", limb_words(arena, skeleton, role), noun ? noun : "body");
}

const char *joint_words(arena_t *arena, const skeleton_t *skeleton, role_t role)
{
    static const char *const nouns[2][2] = {{"hip", "knee"}, {"shoulder", "elbow"}};
    const bool fore = role.part == PART_ARM || (skeleton->plan == PLAN_QUADRUPED && role.pair == 0);
    return arena_format(arena, "%s%s", limb_words(arena, skeleton, role), nouns[fore][role.index > 0]);
}

static const joint_t *nearest_bone(const skeleton_t *skeleton, vec3 point)
{
    const joint_t *best = NULL;
    float least = INFINITY;
    for (int j = 0; j < skeleton->joints.count; j++) {
        const joint_t *joint = &skeleton->joints.items[j];
        const role_t role = joint->role;
        const float gap = v3_distance(point, segment_nearest(point, joint->position, joint->tip));
        if (role.part > PART_ROOT && role.part < PART_EXTRA && role.use == USE_BONE && gap < least) {
            least = gap;
            best = joint;
        }
    }
    return best;
}

static const char *region_words(arena_t *arena, const upright_t *upright, vec3 point)
{
    static const char *const names[3][2] = {{" right", " left"}, {" bottom", " top"}, {" back", " front"}};
    static const int order[] = {1, 2, 0};
    const basis_t basis = basis_facing(upright->up, upright->forward, upright->centre);
    const vec3 local = point_into(&basis, point);
    const char *words = "";
    for (const int *axis = order; axis < order + 3; axis++)
        if (fabsf(local.at[*axis]) > OUTER_THIRD * upright->extent.at[*axis])
            words = arena_format(arena, "%s%s", words, names[*axis][local.at[*axis] > 0]);
    return *words ? words + 1 : "middle";
}

const char *checklist_place(const checklist_draft_t *draft, const vec3 *points, int count)
{
    const skeleton_t *skeleton = &draft->survey.skeleton;
    const char **names = NEW(draft->scratch, const char *, count);
    int *tallies = NEW(draft->scratch, int, count), found = 0;
    for (int p = 0; p < count; p++) {
        const joint_t *bone = nearest_bone(skeleton, points[p]);
        const char *name = bone ? bone_words(draft->scratch, skeleton, bone->role)
                                : region_words(draft->scratch, &draft->upright, points[p]);
        int at = text_index(name, names, found);
        at = at < 0 ? found++ : at;
        const int tally = tallies[at] + 1;
        for (; at > 0 && tallies[at - 1] < tally; at--) { // the commonest stay first
            names[at] = names[at - 1];
            tallies[at] = tallies[at - 1];
        }
        names[at] = name;
        tallies[at] = tally;
    }
    return words_joined(draft->arena, names, found);
}
