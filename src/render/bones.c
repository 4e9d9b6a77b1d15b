// Which nodes are drawn as joints, and solid bones for a document that has nothing else to show.
#include "body/role.h"
#include "render/subject.h"

enum { BONE_POINTS = 6, BONE_TRIANGLES = 8, SIDES = 3 };  // a bone is a long octahedron
static const float BONE_WAIST = 0.2f, BONE_GIRTH = 0.11f; // of its length: where it is widest, and a usual one's radius
static const float MIDDLE =
    0.02f; // a joint this near to the first one's plane, of the furthest's distance, has no side

// By role, or else by where a joint lies at rest.
static void tell_sides(subject_t *subject)
{
    const mat4 *world = subject->tree.world;
    drawn_joint_t *joints = subject->joints.items;
    float reach = 0;
    for (int j = 0; j < subject->joints.count; j++)
        reach = greater(
            reach, v3_distance(mat4_translation(&world[joints[j].node]), mat4_translation(&world[joints[0].node])));
    for (int j = 0; j < subject->joints.count; j++) {
        const float x = mat4_translation(&world[joints[j].node]).x - mat4_translation(&world[joints[0].node]).x;
        const char *saved = subject->document->nodes.items[joints[j].node].role;
        role_t role;
        if (saved && role_parse(saved, &role) && role.part != PART_NONE && role.part != PART_EXTRA)
            joints[j].side = (role.side == SIDE_LEFT) - (role.side == SIDE_RIGHT);
        else
            joints[j].side = (x > MIDDLE * reach) - (x < -MIDDLE * reach);
    }
}

// Those of the skins; with no skin, what clips move; with no mesh, every node.
void find_joints(arena_t *arena, subject_t *subject)
{
    const document_t *document = subject->document;
    const bool *chosen = document->skins.count ? nodes_in_skins(arena, document) : nodes_in_clips(arena, document);
    int *nearest = NEW(arena, int, document->nodes.count);
    for (int i = 0; i < subject->tree.count; i++) {
        const int node = subject->tree.order[i], parent = document->nodes.items[node].parent;
        nearest[node] = parent < 0 ? -1 : nearest[parent];
        if (subject->tree.shown[node] && (chosen[node] || !document->meshes.count)) {
            PUSH(arena, subject->joints, {.node = node, .parent = nearest[node]});
            nearest[node] = node;
        }
    }
    tell_sides(subject);
}

static void add_bone(subject_t *subject, const drawn_joint_t *joint, int *corners)
{
    const int first = subject->soup.point_count;
    for (int t = 0; t < BONE_TRIANGLES; t++) {
        const int triangle = subject->soup.triangle_count++, end = t % 2;
        corners[3 * triangle] = first + end;
        corners[3 * triangle + 1] = first + 2 + (t / 2 + !end) % 4;
        corners[3 * triangle + 2] = first + 2 + (t / 2 + end) % 4;
        subject->triangle_coats[triangle] = joint->side + 1;
    }
    subject->soup.point_count += BONE_POINTS;
    const mat4 *world = subject->tree.world;
    subject->usual_bone += v3_distance(mat4_translation(&world[joint->node]), mat4_translation(&world[joint->parent])) /
                           (float)subject->joints.count;
}

void build_bones(arena_t *arena, subject_t *subject)
{
    static const vec3 COLORS[SIDES] = {{{0.85f, 0.2f, 0.08f}}, {{0.2f, 0.2f, 0.22f}}, {{0.06f, 0.3f, 0.85f}}};
    const int most = BONE_TRIANGLES * subject->joints.count;
    int *corners = NEW(arena, int, 3 * most);
    finish_t *finishes = NEW(arena, finish_t, SIDES);
    subject->soup.corners = corners;
    subject->triangle_coats = NEW(arena, int, most);
    subject->diagonals = NEW(arena, uint8_t, most);
    subject->coats = NEW(arena, coat_t, SIDES);
    for (int side = 0; side < SIDES; side++) {
        finishes[side] = finish_plain(COLORS[side]);
        subject->coats[side].finish = &finishes[side];
    }
    for (int j = 0; j < subject->joints.count; j++)
        if (subject->joints.items[j].parent >= 0)
            add_bone(subject, &subject->joints.items[j], corners);
    if (!subject->soup.triangle_count)
        fail(arena_context(arena), FAILURE_INPUT,
             "the model has no triangles and no bones to draw; export it as a mesh with faces");
}

void pose_bones(subject_t *subject)
{
    vec3 *points = subject->points;
    for (int j = 0; j < subject->joints.count; j++) {
        const drawn_joint_t *joint = &subject->joints.items[j];
        if (joint->parent < 0)
            continue;
        const mat4 *frame = &subject->worlds[joint->parent];
        const vec3 head = mat4_translation(frame), tail = mat4_translation(&subject->worlds[joint->node]);
        // The waist turns with the joint, so that twist shows.
        const vec3 along = v3_toward(head, tail), x = v3_unit(mat4_direction(frame, v3(1, 0, 0)));
        const vec3 hint = fabsf(v3_dot(x, along)) < 0.8f ? x : mat4_direction(frame, v3(0, 0, 1));
        vec3 out = v3_scale(v3_unit(v3_reject(hint, along)),
                            BONE_GIRTH * sqrtf(v3_distance(head, tail) * subject->usual_bone));
        *points++ = head;
        *points++ = tail;
        for (int k = 0; k < 4; k++) {
            *points++ = v3_add(v3_lerp(head, tail, BONE_WAIST), out);
            out = v3_cross(along, out);
        }
    }
}
