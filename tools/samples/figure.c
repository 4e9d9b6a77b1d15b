#include "samples/figure.h"

#include <assert.h>

#include "body/joints.h"

#define DEGREE (PI / 180)
#define WIDEST_MOMENT 0.25f // of the test clip, in cycles

// How a bone carries the table's coordinates into the world.
typedef struct {
    vec3 origin, axis; // in the table
    float length, girth;
    float size; // a factor on both, which children inherit
    quat turn;
} frame_t;

typedef struct {
    arena_t *arena;
    const anatomy_t *anatomy;
    const sample_options_t *options;
    figure_t figure;
    LIST(frame_t) frames; // one for each joint
} builder_t;

static vec3 sided(float x, float y, float z, bool mirrored)
{
    return v3(mirrored ? -x : x, y, z);
}

static vec3 centre_of(ball_t ball, bool mirrored)
{
    return sided(ball.x, ball.y, ball.z, mirrored);
}

static role_t sided_role(role_t role, bool mirrored)
{
    if (mirrored && role.side == SIDE_LEFT)
        role.side = SIDE_RIGHT;
    else if (mirrored && role.part == PART_EXTRA)
        role.pair++;
    return role;
}

static quat turn_by(vec3 degrees)
{
    const float angle = v3_length(degrees) * DEGREE;
    return angle > 0 ? quat_from_angle(v3_unit(degrees), angle) : QUAT_IDENTITY;
}

quat figure_swing(const anatomy_t *anatomy, role_t role, float time, float strength)
{
    const bool right = role.side == SIDE_RIGHT;
    vec3 degrees = v3(0, 0, 0);
    for (int i = 0; i < anatomy->swings.count; i++) {
        const swing_t *swing = &anatomy->swings.items[i];
        const int step = role.index - swing->first.index;
        role_t moved = sided_role(swing->first, right && swing->first.side == SIDE_LEFT);
        moved.index = role.index;
        if (step < 0 || step >= swing->count || !role_equal(moved, role))
            continue;
        const float phase = time + swing->phase - swing->lag * step + (right ? swing->right_phase : 0);
        const float flip = right ? -1 : 1;
        const vec3 axis = v3(swing->degrees.x, flip * swing->degrees.y, flip * swing->degrees.z);
        degrees = v3_step(degrees, axis, strength * (swing->bias + sinf(2 * PI * phase)));
    }
    return turn_by(degrees);
}

static quat posture(const builder_t *builder, role_t role)
{
    const sample_options_t *options = builder->options;
    vec3 degrees = v3(0, 0, 0);
    if (role.part == PART_ARM && role.index == 0 && !role.digit)
        degrees.z = role.side == SIDE_LEFT ? -options->arm_angle : options->arm_angle;
    for (int i = 0; i < builder->anatomy->bends.count; i++) {
        const bend_t *bend = &builder->anatomy->bends.items[i];
        if (role_equal(bend->joint, role))
            degrees.y = lerp(bend->relaxed, bend->coiled, options->coil);
    }
    return turn_by(degrees);
}

static bool is_hand(role_t role)
{
    return role.part == PART_ARM && (role.digit || role.index >= 2);
}

static float length_factor(const sample_options_t *options, role_t role)
{
    switch (role.part) {
    case PART_LEG:
        return options->leg_length;
    case PART_ARM:
    case PART_WING:
    case PART_FIN:
        return is_hand(role) ? 1 : options->arm_length;
    case PART_NECK:
        return options->neck_length;
    case PART_TAIL:
        return options->tail_length;
    default:
        return 1;
    }
}

static float girth_factor(const sample_options_t *options, role_t role)
{
    const bool of_head = role.part == PART_HEAD || role.part == PART_JAW || role.part == PART_EYE;
    return of_head || role.part == PART_EXTRA || is_hand(role) ? 1 : options->girth;
}

static vec3 carry(const builder_t *builder, int joint, vec3 point)
{
    const frame_t *frame = &builder->frames.items[joint];
    const vec3 offset = v3_sub(point, frame->origin);
    const vec3 scaled = v3_step(v3_scale(offset, frame->girth), frame->axis,
                                v3_dot(offset, frame->axis) * (frame->length - frame->girth));
    return v3_add(builder->figure.skeleton.joints.items[joint].position, quat_rotate(frame->turn, scaled));
}

static int add_joint(builder_t *builder, role_t role, int parent, vec3 origin, vec3 tip)
{
    const sample_options_t *options = builder->options;
    assert(parent < builder->frames.count);
    const frame_t above = parent < 0 ? (frame_t){.size = 1, .turn = QUAT_IDENTITY} : builder->frames.items[parent];
    const float size = role.part == PART_HEAD ? options->head_size : above.size;
    const quat swing = figure_swing(builder->anatomy, role, WIDEST_MOMENT, options->stride);
    PUSH(builder->arena, builder->frames,
         {.origin = origin,
          .axis = v3_toward(origin, tip),
          .length = size * length_factor(options, role),
          .girth = size * girth_factor(options, role),
          .size = size,
          .turn = quat_multiply(above.turn, quat_multiply(swing, posture(builder, role)))});
    skeleton_t *skeleton = &builder->figure.skeleton;
    PUSH(builder->arena, skeleton->joints,
         {.role = role,
          .parent = parent,
          .position = parent < 0 ? origin : carry(builder, parent, origin),
          .deforms = true});
    const int joint = skeleton->joints.count - 1;
    skeleton->joints.items[joint].tip = carry(builder, joint, tip);
    return joint;
}

static void add_capsule(builder_t *builder, int piece, const lump_t *lump, bool mirrored, float start)
{
    const int joint = joint_with_role(&builder->figure.skeleton, sided_role(lump->bone, mirrored));
    assert(joint >= 0 && joint < builder->frames.count);
    const frame_t *frame = &builder->frames.items[joint];
    PUSH(builder->arena, builder->figure.pieces[piece],
         {.from = carry(builder, joint, centre_of(lump->from, mirrored)),
          .to = carry(builder, joint, centre_of(lump->to, mirrored)),
          .from_radius = lump->from.radius * frame->girth,
          .to_radius = lump->to.radius * frame->girth,
          .thin = quat_rotate(frame->turn, sided(lump->thin.x, lump->thin.y, lump->thin.z, mirrored)),
          .up = quat_rotate(frame->turn, v3(0, 1, 0)),
          .blend = lump->blend * frame->girth,
          .start = start,
          .effect = lump->effect,
          .coat = lump->coat,
          .joint = joint});
}

static void add_chain(builder_t *builder, int piece, const chain_t *chain, bool mirrored)
{
    int joint = joint_with_role(&builder->figure.skeleton, sided_role(chain->parent, mirrored));
    lump_t bone = {.bone = chain->first, .coat = chain->coat, .blend = chain->blend, .thin = chain->thin};
    float start = 0;
    for (int i = 0; i + 1 < MOST_KNOTS && chain->knots[i + 1].radius > 0; i++) {
        bone.from = chain->knots[i];
        bone.to = chain->knots[i + 1];
        joint = add_joint(builder, sided_role(bone.bone, mirrored), joint, centre_of(bone.from, mirrored),
                          centre_of(bone.to, mirrored));
        if (chain->coat)
            add_capsule(builder, piece, &bone, mirrored, start);
        const joint_t *added = &builder->figure.skeleton.joints.items[joint];
        start += v3_distance(added->position, added->tip);
        bone.blend = 0;
        bone.bone.index++;
    }
}

static bool has_twin(const builder_t *builder, role_t role, float from_x, float to_x)
{
    if (role.side != SIDE_MIDDLE)
        return role.side == SIDE_LEFT;
    return !builder->anatomy->lopsided && (from_x != 0 || to_x != 0);
}

static void add_section(builder_t *builder, const section_t *section)
{
    for (int i = 0; i < section->chains.count; i++) {
        const chain_t *chain = &section->chains.items[i];
        add_chain(builder, section->piece, chain, false);
        if (has_twin(builder, chain->first, chain->knots[0].x, chain->knots[1].x))
            add_chain(builder, section->piece, chain, true);
    }
    // Rows that join without a fillet are mirrored together, to stay neighbours.
    for (int first = 0, end; first < section->lumps.count; first = end) {
        const lump_t *lumps = section->lumps.items;
        for (end = first + 1; end < section->lumps.count && lumps[end].blend == 0;)
            end++;
        for (int i = first; i < end; i++)
            add_capsule(builder, section->piece, &lumps[i], false, 0);
        for (int i = first; i < end; i++)
            if (has_twin(builder, lumps[i].bone, lumps[i].from.x, lumps[i].to.x))
                add_capsule(builder, section->piece, &lumps[i], true, 0);
    }
}

static bool needs_marker(const skeleton_t *skeleton, int joint)
{
    const part_t part = skeleton->joints.items[joint].role.part;
    for (int i = joint + 1; i < skeleton->joints.count; i++)
        if (skeleton->joints.items[i].parent == joint && part != PART_HEAD)
            return false;
    return part != PART_EYE && part != PART_JAW;
}

static void add_markers(arena_t *arena, skeleton_t *skeleton)
{
    for (int i = 0, bones = skeleton->joints.count; i < bones; i++) {
        if (!needs_marker(skeleton, i))
            continue;
        const joint_t bone = skeleton->joints.items[i];
        joint_t marker = {.role = bone.role, .parent = i, .position = bone.tip, .tip = bone.tip};
        marker.role.use = USE_END;
        marker.role.index++;
        PUSH(arena, skeleton->joints, marker);
    }
}

figure_t figure_build(arena_t *arena, const anatomy_t *anatomy, const sample_options_t *options)
{
    builder_t builder = {.arena = arena, .anatomy = anatomy, .options = options};
    builder.figure.skeleton = (skeleton_t){.plan = anatomy->plan, .up = v3(0, 1, 0), .forward = v3(0, 0, 1)};
    builder.figure.pieces = NEW(arena, capsule_list_t, anatomy->pieces.count);
    for (int i = 0; i < anatomy->sections.count; i++) {
        const section_t *section = &anatomy->sections.items[i];
        if ((options->wear & section->with) == section->with && !(options->wear & section->without))
            add_section(&builder, section);
    }
    add_markers(arena, &builder.figure.skeleton);
    return builder.figure;
}
